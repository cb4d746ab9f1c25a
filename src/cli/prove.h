/* Everything that is checked about a game once it has compiled. */
#pragma once

#include "check/check.h"
#include "cli/game.h"

typedef struct {
    CheckerKind checker;
    bool may_hide_error; /* Set if a question that could be an error was left undecided. */
} ProofOptions;

/* The part of game_prove that a game with errors can have too, if it has a runtime. */
void game_check_files(Game *game);
/* For a game that game_open accepted. Adds to its diagnostics, and shows progress on a terminal. */
ExitStatus game_prove(Game *game, ProofOptions *options);
