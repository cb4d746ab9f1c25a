#include "player/still.h"

#include "player/player_private.h"

bool player_draw_stage(Player *player, uint32_t side, Image *image, Buffer *error) {
    uint32_t longest = MAX(player->width, player->height);
    uint32_t width = MAX(player->width * side / longest, 1);
    uint32_t height = MAX(player->height * side / longest, 1);
    player_sample_frame(player);
    paint_screen(&(PaintDesc){.canvas = renderer_begin(player->renderer, width, height),
                              .context = &player->system.context,
                              .frame = &player->frame,
                              .cache = &player->paint_cache});
    return renderer_end(player->renderer, image, error);
}

bool player_take_still(Player *player, const Story *story, uint32_t side, Image *image,
                       Buffer *error) {
    performance_enter(&player->performance, &(PerformanceDesc){.story = story,
                                                               .ui = &player->system.context,
                                                               .entrance = ENTRANCE_RESTORED});
    FieldPlay *field = &player->roaming.field;
    field_play_reset(field);
    field_play_enter(field, player->performance.timeline);
    field_play_finish(field, 0);
    bool is_drawn = player_draw_stage(player, side, image, error);
    field_play_reset(field);
    performance_drop(&player->performance);
    return is_drawn;
}
