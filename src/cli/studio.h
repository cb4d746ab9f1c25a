/* What `butai translate` and `butai voices` both begin with. */
#pragma once

#include "cli/game.h"
#include "studio/languages.h"

/* It must stay where it is. */
typedef struct {
    Game game;
    Languages languages;
    Edition *edition; /* The one that was asked for; its sheet, if any, is open. */
} Studio;

/* Compiles the game and brings butai.ids up to date. `language` may be NULL for the script's own;
 * one that the game lacks is added only if `is_translating`. Prints what stops it. Close it
 * whatever this returns. */
ExitStatus studio_open(Studio *studio, const ProjectDesc *desc, const char *language,
                       bool is_translating);
void studio_close(Studio *studio);
