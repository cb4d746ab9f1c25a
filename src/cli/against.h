/* `butai check --against`: which saves of an earlier build the game now breaks. */
#pragma once

#include "cli/game.h"

/* Adds warnings to the game's diagnostics. It fails only if the old build cannot be opened. */
ExitStatus check_against(Game *game, const char *old_build);
