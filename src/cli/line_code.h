/* The story code that a line stands for, when it is no step. */
#pragma once

#include "cli/game.h"

/* Fills `spots`, by function and instruction, with where the line's code begins, or the block that
 * its test opens. A line without code stands for the next that has some. Gives the line that it
 * took, or 0 if this one is in no scene or procedure. */
uint32_t find_line_code(Game *game, SourceLine line, Map *spots);
