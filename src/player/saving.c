/* Saving from the game loop. The small picture is made beforehand, while the player reads, and the
 * profile's own thread does the writing, so a save holds no frame. */
#include <time.h>

#include "base/trace.h"
#include "formats/jpeg_writer.h"
#include "player/player_private.h"
#include "player/still.h"

enum { THUMBNAIL_SIDE = 384, THUMBNAIL_QUALITY = 85 };

/* 2026-01-01 00:00:00, UTC. */
#define SCRIPTED_TIME_MS INT64_C(1767225600000)

int64_t saving_time_ms(const Player *player) {
    struct timespec now;
    if (!player->desc.is_live || !timespec_get(&now, TIME_UTC)) return SCRIPTED_TIME_MS;
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* All that the picture of a finished step depends on. Never zero. */
static uint64_t picture_key(const Player *player) {
    uint64_t key = value_hash(player->system.narrative.story->screen);
    Buffer live = {0};
    field_play_write(&player->roaming.field, &live);
    key = hash_mix(key, hash_bytes(buffer_str(&live)));
    buffer_free(&live);
    return hash_mix(hash_mix(key, player->system.locale_revision), player->desc.runtime->revision) |
           1;
}

static bool is_stage_settled(const Player *player) {
    return player->performance.now >= timeline_end(player->performance.timeline);
}

/* It is of the story's screen alone, whatever stands over that. */
static void update_thumbnail(Player *player) {
    uint64_t key = picture_key(player);
    if (key == player->thumbnail_key) return;
    player->thumbnail_key = is_stage_settled(player) ? key : 0;
    Buffer *jpeg = &player->thumbnail;
    buffer_truncate(jpeg, 0);
    Image image;
    Buffer error = {0};
    /* If the GPU has failed, the next picture says so, and the save is wanted all the more. */
    if (player_draw_stage(player, THUMBNAIL_SIDE, &image, &error) && image.pixels)
        image_encode_jpeg(&image, THUMBNAIL_QUALITY, jpeg);
    image_free(&image);
    buffer_free(&error);
}

static bool has_step(const Player *player) {
    const Story *story = player->system.narrative.story;
    return player->performance.timeline && story && story_is_at_step(story);
}

void saving_prepare(Player *player) {
    /* On a field it would be out of date with the next footstep. */
    if (!has_step(player) || player->system.narrative.is_exploring || roaming_still_ms(player) == 0)
        return;
    if (player->desc.is_live && player->system.narrative.mode != PLAY_SKIP &&
        player->performance.now >= performance_rest(&player->performance) &&
        is_stage_settled(player))
        update_thumbnail(player);
}

bool saving_save(Player *player, Slot slot) {
    if (!has_step(player) || !profile_has_slot(player->system.profile, slot)) return false;
    trace(slot.kind == SLOT_AUTO ? "autosave-begin" : "save-begin");
    update_thumbnail(player);
    const char *reason =
        session_save(player->system.session, slot,
                     &(SaveDesc){saving_time_ms(player), buffer_str(&player->thumbnail)});
    if (reason) player_complain(player, "セーブできませんでした。", reason);
    trace(slot.kind == SLOT_AUTO ? "autosave-end" : "save-end");
    return !reason;
}

void saving_autosave(Player *player) {
    if (player->desc.data_folder) saving_save(player, profile_next_auto(player->system.profile));
}
