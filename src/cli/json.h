/* The JSON that commands print. docs/commands.md fixes the keys. */
#pragma once

#include <jansson.h>

#include "story/story.h"

/* Prints one line to stdout, and releases the value. */
void json_print_line(json_t *value);

json_t *json_of_diagnostic(const Diagnostic *diag);
json_t *json_of_place(Sources *sources, Span span);
json_t *json_of_step(const Story *story, Sources *sources);
/* Unit is null; bools, integers and lists are themselves; anything else is its source spelling. */
json_t *json_of_value(const Program *program, const Shape *shape, Value value);
