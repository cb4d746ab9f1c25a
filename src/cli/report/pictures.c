/* A screen is drawn once, and screens that look the same, as when only the music differs, share a
 * file. */
#include "cli/report/report.h"
#include "formats/jpeg_writer.h"
#include "player/still.h"

enum { THUMBNAIL_SIDE = 384, LARGE_SIDE = 800, QUALITY = 85 };

void pictures_open(Report *r) {
    PlayerDesc desc = {.runtime = r->game->runtime, .diags = &r->game->diags};
    if (r->screen_limit && player_create(&desc, &r->player, &r->gpu_failure) == RUN_FINISHED)
        player_start(r->player, (NativeWindow){0}, &r->gpu_failure);
}

void pictures_close(Report *r) {
    player_destroy(r->player);
    map_free(&r->by_screen);
    map_free(&r->by_pixels);
    buffer_free(&r->gpu_failure);
}

/* Returns the hash of its pixels, or 0 if there are none. */
static uint64_t draw(Report *r, const Story *story, uint32_t side, Image *image) {
    if (!r->player || r->gpu_failure.size || r->install.failure ||
        !player_take_still(r->player, story, side, image, &r->gpu_failure) || !image->pixels)
        return 0;
    return hash_bytes(
               (Str){(const char *)image->pixels, (size_t)image->width * image->height * 4}) |
           1;
}

static void write_jpeg(Report *r, const Image *image, const char *name) {
    Buffer jpeg = {0};
    image_encode_jpeg(image, QUALITY, &jpeg);
    report_write_file(r, name, buffer_str(&jpeg));
    buffer_free(&jpeg);
}

uint32_t picture_of(Report *r, const Story *story) {
    if (!r->player) return 0;
    uint64_t key = value_hash(story->screen), picture = map_get(&r->by_screen, key);
    if (picture) return (uint32_t)picture;
    r->has_more_screens |= r->screens_drawn == r->screen_limit;
    if (r->has_more_screens) return 0;
    r->screens_drawn++;
    Image image = {0};
    uint64_t pixels = draw(r, story, THUMBNAIL_SIDE, &image);
    if (pixels && (picture = map_get(&r->by_pixels, pixels)) == 0) {
        picture = ++r->picture_count;
        map_put(&r->by_pixels, pixels, picture);
        write_jpeg(r, &image, str_format(&r->arena, "pictures/%u.jpg", r->picture_count));
    }
    if (picture) map_put(&r->by_screen, key, picture);
    image_free(&image);
    return (uint32_t)picture;
}

uint64_t picture_write_large(Report *r, const Story *story, const char *name) {
    Image image = {0};
    uint64_t pixels = draw(r, story, LARGE_SIDE, &image);
    if (pixels) write_jpeg(r, &image, name);
    image_free(&image);
    return pixels;
}
