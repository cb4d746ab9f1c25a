/* Validating a game's own shaders, for `check` and `build`. */
#pragma once

#include "base/diag.h"
#include "vm/program.h"

/* Starts the GPU only if the game has any. */
void check_shaders(const Program *program, Diagnostics *diags);
