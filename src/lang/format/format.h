/* The formatter. It changes only the white space between tokens, and never joins or splits a line.
 */
#pragma once

#include "base/diag.h"

enum { INDENT_WIDTH = 4 };

/* Whether the name is that of a Kagari file or a screenplay. */
bool format_takes(const char *file);
/* Appends the source as it should be laid out. False, after a report, if it does not parse. */
bool format_source(Source *source, Diagnostics *diags, Buffer *out);

/* For format_source. */
void format_screenplay(Source *source, Diagnostics *diags, Buffer *out);
/* Ends the line, if there is one, leaves at most one blank line, and indents the next. */
void format_new_line(Buffer *out, uint32_t line_breaks, uint32_t depth);
