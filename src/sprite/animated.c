#include "sprite/animated.h"

#include <math.h>

enum {
    BLINK_FRAME_MS = 50,
    /* After a longer gap, as when the machine has slept, the rest of it never happened. */
    CATCH_UP_MS = 10 * 60 * 1000,
    CATCH_UP_TICKS = 1000,
};

bool image_is_animated(SpriteLibrary *library, Str path) {
    return recipe_parts(path).size || sprite_library_find(library, path);
}

static int64_t pause_between_blinks(Animated *a) {
    uint32_t mean = a->flipbook.number;
    return mean / 2 + 1 + (int64_t)random_up_to(&a->random, mean);
}

static void read_recipe(Animated *a) {
    Str parts = recipe_parts(buffer_str(&a->path));
    for (RecipePart part; recipe_next_part(&parts, &part);) {
        if (part.images.size) a->flipbook = part;
        if (part.kind >= RECIPE_MOUTH) LIST_PUSH(a->lips, part);
    }
    for (Str images = a->flipbook.images; images.size;)
        LIST_PUSH(a->frames, recipe_take(&images, RECIPE_FIELD));
    if (a->frames.count < 2 || a->flipbook.kind == RECIPE_MOUTH) return;
    a->frame_due =
        a->flipbook.kind == RECIPE_BLINK ? pause_between_blinks(a) : MAX(a->flipbook.number, 1);
}

void animated_init(Animated *a, const AnimatedHost *host, Str path, double now, uint64_t seed) {
    *a = (Animated){
        .host = host, .born = now, .random = random_seeded(seed), .frame_due = SPRITE_NEVER};
    buffer_add(&a->path, path);
    a->cel.base = recipe_image(buffer_str(&a->path));
    read_recipe(a);
    SpriteImage *image = a->frames.count ? NULL : sprite_library_find(host->sprites.library, path);
    a->has_sprite = image != NULL;
    if (image) sprite_init(&a->sprite, &host->sprites, image, seed);
    if (recipe_window(path).width) animated_set_window(a, recipe_window(path));
}

void animated_free(Animated *a) {
    sprite_free(&a->sprite);
    LIST_FREE(a->frames);
    LIST_FREE(a->lips);
    buffer_free(&a->path);
    buffer_free(&a->name);
}

int64_t animated_age(const Animated *a, double now) {
    /* A wake-up that was asked for at a whole millisecond must not be rounded to just before it. */
    return (int64_t)fmin(floor(now - a->born + 1e-6), 0x1p60);
}

static void show_frame(Animated *a, uint32_t frame) {
    if (frame >= a->frames.count || frame == a->frame) return;
    a->frame = frame;
    a->cel.base = a->frames.items[frame];
    a->name.size = 0;
}

/* A blink runs through the images and back, and stays on the last for twice as long. */
static void turn_frames(Animated *a, int64_t age) {
    int64_t last = (int64_t)a->frames.count - 1;
    if (a->frame_due <= age && a->flipbook.kind == RECIPE_LOOP) {
        int64_t each = MAX(a->flipbook.number, 1);
        show_frame(a, (uint32_t)(age / each % (last + 1)));
        a->frame_due = (age / each + 1) * each;
    }
    while (a->frame_due <= age) {
        int64_t step = a->blink_step = (a->blink_step + 1) % (2 * last);
        show_frame(a, (uint32_t)(step <= last ? step : 2 * last - step));
        a->frame_due +=
            step ? (int64_t)BLINK_FRAME_MS * (step == last ? 2 : 1) : pause_between_blinks(a);
    }
}

static void run_until(Animated *a, double now) {
    int64_t age = animated_age(a, now);
    turn_frames(a, age);
    if (a->has_sprite) sprite_advance(&a->sprite, age);
}

static bool is_speaker(const RecipePart *lips, const SpokenLine *line) {
    return line->speaker.size && (!lips->speaker.size || str_equal(lips->speaker, line->speaker));
}

static void move_mouth(Animated *a, float level) {
    /* Uneven, as syllables are. */
    static const float CHATTER[] = {0.4f, 1, 0.5f, 0, 0.9f, 0.4f, 0, 0.5f, 1, 1, 0.3f, 0};
    if (level < 0) level = CHATTER[a->tick % (int64_t)COUNT_OF(CHATTER)];
    show_frame(a, (uint32_t)ceilf(fminf(level, 1) * (float)(a->frames.count - 1)));
}

static void move_tied_segment(Animated *a, const RecipePart *tie, bool speaks) {
    const AsdLabel *label = asd_find_label(a->sprite.image->file, tie->label);
    Segment *segment = sprite_segment(&a->sprite, (uint8_t)tie->number);
    if (segment && segment->start == label)
        segment->is_stopping = !speaks;
    else if (!segment && label && speaks)
        sprite_start(&a->sprite, (uint8_t)tie->number, label);
}

/* Several speakers can share a segment, so those that are silent have their say first. */
static void move_lips(Animated *a, bool is_silent) {
    const SpokenLine *line = &a->host->line;
    LIST_EACH (lips, a->lips) {
        if (lips->kind == RECIPE_MOUTH && a->frames.count) move_mouth(a, 0);
        if (lips->kind == RECIPE_TIE && a->has_sprite && a->is_speaking)
            move_tied_segment(a, lips, false);
    }
    a->is_speaking = false;
    LIST_EACH (lips, a->lips) {
        float level =
            !is_silent && is_speaker(lips, line) ? line->level(line->context, a->tick) : 0;
        if (level == 0) continue;
        a->is_speaking = true;
        if (lips->kind == RECIPE_MOUTH && a->frames.count) move_mouth(a, level);
        if (lips->kind == RECIPE_TIE && a->has_sprite) move_tied_segment(a, lips, true);
    }
}

static int64_t next_tick(const Animated *a) {
    const SpokenLine *line = &a->host->line;
    if (a->is_speaking) return a->tick;
    LIST_EACH (lips, a->lips)
        if (is_speaker(lips, line)) return line->next_tick(line->context, a->tick);
    return SPRITE_NEVER;
}

static double tick_time(const Animated *a, int64_t tick) {
    return tick == SPRITE_NEVER ? INFINITY : a->host->line.origin + (double)tick * SPEECH_TICK_MS;
}

static void follow_line(Animated *a, double now) {
    const SpokenLine *line = &a->host->line;
    if (a->line_serial != line->serial) {
        a->line_serial = line->serial;
        a->tick = 0;
        run_until(a, fmin(line->origin, now));
        move_lips(a, true);
    }
    double earliest = fmax(a->born, now - CATCH_UP_TICKS * SPEECH_TICK_MS);
    a->tick = MAX(a->tick, (int64_t)ceil((earliest - line->origin) / SPEECH_TICK_MS));
    for (int64_t tick; tick_time(a, tick = next_tick(a)) <= now + 1e-6; a->tick++) {
        a->tick = tick;
        run_until(a, tick_time(a, tick));
        move_lips(a, false);
    }
}

void animated_prefetch(const Animated *a) {
    __builtin_prefetch(a->sprite.segments.items);
    __builtin_prefetch(a->sprite.cel.patches.items);
    __builtin_prefetch(a->name.data);
}

void animated_advance(Animated *a, double now) {
    int64_t due = MIN(a->frame_due, sprite_next_change(&a->sprite));
    int64_t lag = due == SPRITE_NEVER ? 0 : animated_age(a, now) - due;
    if (lag > CATCH_UP_MS) a->born += (double)(lag - CATCH_UP_MS);
    if (a->lips.count) follow_line(a, now);
    run_until(a, now);
}

double animated_next_change(const Animated *a) {
    int64_t due = MIN(a->frame_due, sprite_next_change(&a->sprite));
    double next = due == SPRITE_NEVER ? INFINITY : a->born + (double)due;
    return a->lips.count ? fmin(next, tick_time(a, next_tick(a))) : next;
}

Str animated_picture(Animated *a) {
    if (a->name.size && !a->sprite.has_changed) return buffer_str(&a->name);
    a->sprite.has_changed = false;
    buffer_truncate(&a->name, 0);
    cel_name(a->has_sprite ? &a->sprite.cel : &a->cel, a->host->localize, a->host->context,
             &a->name);
    return buffer_str(&a->name);
}

void animated_set_window(Animated *a, CelRect window) {
    a->cel.window = window;
    a->name.size = 0;
    if (a->has_sprite) sprite_set_window(&a->sprite, window);
}
