/* W5004 for a screenplay: the names that its writer uses, and fixes that are its commands. Each
 * function does nothing, and returns false, if the place or the part is not a screenplay's. */
#pragma once

#include "stage/screen.h"

/* Labels the report and offers fixes. `first` and `second` are what its step can show. */
bool explain_merge_to_writer(Stage *stage, Diagnostic *diag, Span step, Value first, Value second,
                             ScreenPart part);
/* Notes the command, among those of a render, that gave `part` its value on `screen`. */
bool note_writers_command(Stage *stage, Diagnostic *diag, const char *lead, Span render,
                          Value screen, ScreenPart part);
