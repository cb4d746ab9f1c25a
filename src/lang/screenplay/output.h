/* Kagari text in the making, each piece linked to what it stands for. A zeroed Output is empty. */
#pragma once

#include "base/diag.h"

typedef struct {
    Buffer text;
    LIST(SourceLink) links;
    LIST(Rewording) rewordings; /* Their extents count from the start of the text. */
    uint32_t depth;
} Output;

/* What is added from now on stands for `origin`. */
void output_link(Output *out, Span origin);
/* Begins an indented line. One that ends with `{` indents those after it, up to one that begins
 * with `}`. A span that points nowhere keeps the link. */
void output_line(Output *out, Span origin, const char *format, ...) PRINTF_LIKE(3, 4);
void output_new_line(Output *out, Span origin);
static inline void output_add(Output *out, const char *text) {
    buffer_add(&out->text, str_from(text));
}
/* As a string literal. */
void output_string(Output *out, Str text);
void output_append(Output *out, const Output *more);
/* Covers what was added since the text had `start` bytes. */
void output_reword(Output *out, size_t start, Rewording rewording);
void output_clear(Output *out);
/* Makes it a source named after `file`, and frees it. NULL after a report. */
Source *output_finish(Output *out, const char *file, Diagnostics *diags);
void output_free(Output *out);
