/* Pictures of the steps of a Story that somebody else moves. */
#pragma once

#include "player/player.h"

/* The story's screen alone, once the step has settled, at most `side` pixels each way. The player
 * must have started, and is good for nothing else afterwards. Otherwise it is like renderer_end. */
bool player_take_still(Player *player, const Story *story, uint32_t side, Image *image,
                       Buffer *error);
