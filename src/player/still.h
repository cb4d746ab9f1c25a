/* Small pictures of the story's screen, without the interface. */
#pragma once

#include "player/player.h"

/* The step on display as it is now, at most `side` pixels each way. Otherwise like renderer_end. */
bool player_draw_stage(Player *player, uint32_t side, Image *image, Buffer *error);
/* The same for the step of a Story that somebody else moves, once it has settled. The player must
 * have started, and is good for nothing else afterwards. */
bool player_take_still(Player *player, const Story *story, uint32_t side, Image *image,
                       Buffer *error);
