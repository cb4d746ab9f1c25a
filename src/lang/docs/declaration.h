/* What a declaration says of itself, for an editor and for the reference. */
#pragma once

#include "lang/names/names.h"

/* Appends the `///` comment above the line that `span` begins, without its slashes. */
void add_doc_comment(const Sources *sources, Span span, Buffer *out);
/* Appends the `//!` comment at the top of the file that holds `span`. */
void add_file_comment(const Sources *sources, Span span, Buffer *out);
/* Appends text of the source on one line, without its comments. */
void add_flattened(const Sources *sources, Span span, Buffer *out);
/* Appends the head of an item or a variant, on one line. */
void add_signature(const Names *names, const Def *def, Buffer *out);
/* Appends the comment of an item, a variant or a module. */
void add_docs(const Names *names, const Def *def, Buffer *out);
