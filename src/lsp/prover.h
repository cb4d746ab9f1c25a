/* The other process's side of a check; see workspace.h. */
#pragma once

#include "lang/project.h"

/* The flag of `butai lsp` that makes it that process. The game's root follows. */
#define PROVER_FLAG "--prove"

/* Reads the unsaved files from stdin, into the arena. */
DraftList prover_read_drafts(Arena *arena);
/* Call it after compiling and, if that succeeds, after proving. */
void prover_report(Diagnostics *diags, const Project *project, const char *root, bool has_proved);
