/* Hot reload: following the edits to a game's files while `butai run` plays it. */
#pragma once

#include "cli/game.h"
#include "player/reload.h"

/* It takes over the game, which was made with NEW and opened from `project`, and may close it while
 * its player runs. */
Editing *editing_create(Game *game, const ProjectDesc *project);
/* Destroy the player first. */
void editing_destroy(Editing *editing);
/* Closes and frees such a game, or NULL, that has not been taken over. */
void editing_discard(Game *game);
