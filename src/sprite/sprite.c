#include "sprite/sprite.h"

#include "sprite/segment.h"

/* A tag or an operation takes one unit of fuel. It comes back with time, so no file can take more
 * than a small share of a core. */
enum { FUEL_CAPACITY = 20000, FUEL_PER_MS = 50 };

Diagnostic *sprite_report(const SpriteEvent *event, Diagnostics *diags) {
    AsdFile *file = event->place.file;
    Span span = asd_span(file, &file->tags.items[event->place.tag], diags->sources);
    return diag_report(diags, event->problem->code, span, "%s", event->problem->message);
}

void sprite_init(Sprite *sprite, const SpriteHost *host, SpriteImage *image, uint64_t seed) {
    *sprite = (Sprite){.host = *host,
                       .image = image,
                       .random = random_seeded(seed),
                       .fuel = FUEL_CAPACITY,
                       .cel.base = str_from(image->path),
                       .has_changed = true};
    LIST_PUSH(sprite->segments, (Segment){.place.file = image->file});
}

void sprite_copy(Sprite *copy, const Sprite *sprite) {
    *copy = *sprite;
    LIST_UNSHARE(copy->segments);
    LIST_UNSHARE(copy->variables);
    LIST_UNSHARE(copy->cel.patches);
    LIST_EACH (segment, copy->segments) *segment = segment_copy(segment);
}

void sprite_free(Sprite *sprite) {
    LIST_EACH (segment, sprite->segments) segment_free(segment);
    LIST_FREE(sprite->segments);
    LIST_FREE(sprite->variables);
    LIST_FREE(sprite->cel.patches);
}

int64_t sprite_next_change(const Sprite *sprite) {
    int64_t next = SPRITE_NEVER;
    LIST_EACH (segment, sprite->segments) next = MIN(next, segment->wake_at);
    return next;
}

static void pass_time(Sprite *sprite, int64_t ms) {
    if (ms <= sprite->now) return;
    sprite->fuel =
        MIN(sprite->fuel + MIN(ms - sprite->now, FUEL_CAPACITY) * FUEL_PER_MS, FUEL_CAPACITY);
    sprite->now = ms;
}

static void run(Sprite *sprite, Segment *segment) {
    while (segment->wake_at == sprite->now) segment_step(sprite, segment, NULL);
    /* One that was stopped for using it all must not take the others with it. */
    if (sprite->fuel < 0 && segment->wake_at == SPRITE_NEVER) sprite->fuel = FUEL_CAPACITY;
}

void sprite_advance(Sprite *sprite, int64_t ms) {
    for (int64_t next; (next = sprite_next_change(sprite)) <= ms;) {
        pass_time(sprite, next);
        LIST_EACH (segment, sprite->segments) run(sprite, segment);
    }
    pass_time(sprite, ms);
}

void sprite_set_window(Sprite *sprite, CelRect window) {
    SpriteImage *image = sprite->image;
    sprite->cel.window = window;
    if (sprite_library_measure(sprite->host.library, image))
        sprite->cel.window = cel_window(&sprite->cel, image->width, image->height);
    sprite->has_changed = true;
}

void sprite_start(Sprite *sprite, uint8_t number, const AsdLabel *label) {
    uint32_t at = 0;
    while (at < sprite->segments.count && sprite->segments.items[at].number < number) at++;
    if (at < sprite->segments.count && sprite->segments.items[at].number == number) {
        segment_free(&sprite->segments.items[at]);
    } else {
        LIST_PUSH(sprite->segments, (Segment){0});
        memmove(sprite->segments.items + at + 1, sprite->segments.items + at,
                (sprite->segments.count - 1 - at) * sizeof(Segment));
    }
    sprite->segments.items[at] = (Segment){.number = number,
                                           .place = {sprite->image->file, label ? label->tag : 0},
                                           .start = label,
                                           .wake_at = sprite->now};
    run(sprite, &sprite->segments.items[at]);
}

Segment *sprite_segment(const Sprite *sprite, uint8_t number) {
    LIST_EACH (segment, sprite->segments)
        if (segment->number == number && segment->wake_at != SPRITE_NEVER) return segment;
    return NULL;
}

void sprite_stop(Sprite *sprite, uint8_t number) {
    Segment *segment = sprite_segment(sprite, number);
    if (segment) segment->is_stopping = true;
}

bool sprite_is_awaited(const Sprite *sprite, uint8_t number) {
    const Segment *segment = sprite_segment(sprite, number);
    return segment && (!segment->loops || segment->is_stopping);
}
