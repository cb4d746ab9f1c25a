#include "player/still.h"

#include "player/player_private.h"

bool player_take_still(Player *player, const Story *story, uint32_t side, Image *image,
                       Buffer *error) {
    performance_enter(&player->performance, &(PerformanceDesc){.story = story,
                                                               .ui = &player->system.context,
                                                               .entrance = ENTRANCE_RESTORED});
    uint32_t longest = MAX(player->width, player->height);
    player_sample_frame(player);
    paint_screen(&(PaintDesc){.canvas = renderer_begin(player->renderer,
                                                       MAX(player->width * side / longest, 1),
                                                       MAX(player->height * side / longest, 1)),
                              .context = &player->system.context,
                              .frame = &player->frame,
                              .cache = &player->paint_cache});
    bool is_drawn = renderer_end(player->renderer, image, error);
    performance_drop(&player->performance);
    return is_drawn;
}
