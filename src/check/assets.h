/* Checks the contents of the files that a program names. */
#pragma once

#include "base/diag.h"
#include "vm/program.h"

/* Reports E1034 for each asset that cannot be used as its kind. It reads every file once and
 * decodes as little as it can; docs/assets.md says what that leaves to be found later. */
void check_assets(const Program *program, Diagnostics *diags);
