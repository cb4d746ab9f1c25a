#include "stage/animator.h"

#include "base/sort.h"
#include "stage/screen_sprite.h"
#include "stage/timeline_parts.h"

/* An `anim_wait` for a segment that runs longer than this is taken to be for an endless one. The
 * second bounds the work of a step that is full of them. */
enum { WAIT_LIMIT_MS = 10 * 60 * 1000, WAITS_PER_STEP = 64 };

typedef struct Shown {
    uint64_t key, round;
    Animated animated;
    bool is_directed;      /* A render has clipped it, or started or stopped a segment. */
    LIST(uint8_t) logical; /* The segments that the logical screen has it running. */
} Shown;

/* A cue that concerns an animated image: its arrival in a layer, or a SpriteCue. */
typedef struct SpriteOrder {
    uint32_t cue;
    uint32_t arrival; /* The cue that brought the image, if it is this step's; otherwise `cue`. */
    Shown *shown;
    bool is_timed;
} SpriteOrder;

/* What an image showed in the last frame. These lie in the order of drawing, so a frame in which
 * few change reads one stretch of memory, rather than a dozen places for each sprite. */
typedef struct Glimpse {
    uint64_t key;
    Shown *shown; /* NULL for a still image. */
    double next_change;
    Str picture;
    bool has_lips;
    char copy[87]; /* Of the picture's name, if it fits. */
} Glimpse;

static void free_shown(Shown *shown) {
    animated_free(&shown->animated);
    LIST_FREE(shown->logical);
    memory_free(shown);
}

static void sweep(ShownSet *set) {
    uint32_t kept = 0;
    LIST_EACH (shown, set->all) {
        if ((*shown)->round == set->round)
            set->all.items[kept++] = *shown;
        else
            free_shown(*shown);
    }
    if (kept < set->all.count) {
        set->all.count = kept;
        map_free(&set->by_key);
        LIST_EACH (shown, set->all) map_put_pointer(&set->by_key, (*shown)->key, *shown);
    }
    set->round++;
}

static void clear(ShownSet *set) {
    set->round++;
    sweep(set);
}

void animator_free(Animator *animator) {
    clear(&animator->layers);
    clear(&animator->interface);
    LIST_FREE(animator->layers.all);
    LIST_FREE(animator->interface.all);
    LIST_FREE(animator->orders);
    LIST_FREE(animator->glimpses);
}

static void set_going(Animator *animator, Shown *shown, Str path, double now) {
    Animated old = shown->animated;
    animated_init(&shown->animated, &animator->host, path, now,
                  hash_mix(hash_mix(animator->seed, shown->key), (uint64_t)now));
    animated_free(&old);
    shown->is_directed = false;
    shown->logical.count = 0;
}

static Shown *use(Animator *animator, ShownSet *set, uint64_t key, Str path, double now) {
    Shown *shown = map_get_pointer(&set->by_key, key);
    if (!shown) {
        shown = NEW(Shown);
        shown->key = key;
        set_going(animator, shown, path, now);
        LIST_PUSH(set->all, shown);
        map_put_pointer(&set->by_key, key, shown);
    }
    shown->round = set->round;
    return shown;
}

static uint64_t layer_key(ScreenPart part, Str path) {
    return hash_mix(hash_mix(hash_bytes(path), (uint64_t)part.owner), part.key);
}

static bool holds_images(PropertyKey key) {
    return key_property(key) == PROPERTY_IMAGE || key_property(key) == PROPERTY_SIDE_IMAGE;
}

/* NULL if the content is still. */
static Shown *use_layer(Animator *animator, ScreenPart part, Value content) {
    Str path = content_path(content);
    bool moves =
        path.size && holds_images(part.key) &&
        (value_count(content) > 1 || image_is_animated(animator->host.sprites.library, path));
    return moves ? use(animator, &animator->layers, layer_key(part, path), path, animator->origin)
                 : NULL;
}

/* Starts the segments that the content has and stops those that it no longer has. */
static void conform_segments(Shown *shown, Value content) {
    Sprite *sprite = &shown->animated.sprite;
    uint32_t known = shown->logical.count;
    LIST_EACH (number, shown->logical)
        if (!value_is_some(content_label(content, *number))) sprite_stop(sprite, *number);
    for (uint32_t i = CONTENT_SEGMENTS; i < value_count(content); i += 2) {
        uint8_t number = (uint8_t)value_int(value_field(content, i));
        const AsdLabel *label = sprite_label(sprite->image, value_field(content, i + 1));
        const Segment *running = sprite_segment(sprite, number);
        bool was_known = known && memchr(shown->logical.items, number, known);
        if (label && (running ? running->start != label || !was_known : !was_known))
            sprite_start(sprite, number, label);
    }
}

static void remember_segments(Shown *shown, Value content) {
    shown->logical.count = 0;
    for (uint32_t i = CONTENT_SEGMENTS; i < value_count(content); i += 2)
        LIST_PUSH(shown->logical, (uint8_t)value_int(value_field(content, i)));
}

static void conform(Shown *shown, Value content, double now) {
    Animated *animated = &shown->animated;
    if (content_window(content).width && !shown->is_directed)
        animated_set_window(animated, content_window(content));
    shown->is_directed |= value_count(content) > 1;
    if (!animated->has_sprite ||
        (!shown->logical.count && value_count(content) <= CONTENT_SEGMENTS))
        return;
    animated_advance(animated, now);
    conform_segments(shown, content);
    remember_segments(shown, content);
}

/* Keeps every animated layer of these owners and, given a time, brings it into line with them. */
static void use_owners(Animator *animator, Value owners, double conform_at) {
    for (uint32_t i = 0; i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        for (uint32_t j = 0; j < owner_property_count(owner); j++) {
            Value content = owner_value_at(owner, j);
            Shown *shown =
                use_layer(animator, (ScreenPart){owner_id(owner), owner_key_at(owner, j)}, content);
            if (shown && !isnan(conform_at)) conform(shown, content, conform_at);
        }
    }
}

static SpriteUseKind action_of(const TimedCue *cue) {
    return value_tag(value_field(cue->value, SPRITE_CUE_ACTION));
}

static void take_orders(Animator *animator, const Timeline *timeline) {
    Map arrivals = {0};
    for (uint32_t i = 0; i < timeline->cues.count; i++) {
        const TimedCue *cue = &timeline->cues.items[i];
        bool arrives = cue->kind == CUE_CHANGE && holds_images(cue->key);
        if (!arrives && cue->kind != CUE_SPRITE) continue;
        ScreenPart part =
            arrives ? (ScreenPart){cue->owner, cue->key} : sprite_cue_part(cue->value);
        Value content = arrives ? cue->value : value_field(cue->value, SPRITE_CUE_CONTENT);
        uint64_t key = layer_key(part, content_path(content));
        Shown *shown = use_layer(animator, part, content);
        if (!shown) shown = map_get_pointer(&animator->layers.by_key, key);
        if (arrives) map_put(&arrivals, key, i + 1);
        uint32_t arrival = (uint32_t)map_get(&arrivals, key);
        if (shown && shown->round == animator->layers.round)
            LIST_PUSH(animator->orders, (SpriteOrder){i, arrival ? arrival - 1 : i, shown, false});
    }
    map_free(&arrivals);
}

/* An order waits for its image, whose change may be delayed. */
static double order_time(const Timeline *timeline, const SpriteOrder *order) {
    return fmax(timeline->cues.items[order->cue].start, timeline->cues.items[order->arrival].start);
}

static void direct(Sprite *sprite, const TimedCue *cue) {
    uint8_t number = (uint8_t)value_int(value_field(cue->value, SPRITE_CUE_SEGMENT));
    if (action_of(cue) == USE_STOP) sprite_stop(sprite, number);
    const AsdLabel *label =
        action_of(cue) == USE_START
            ? sprite_label(sprite->image, value_field(cue->value, SPRITE_CUE_LABEL))
            : NULL;
    if (label) sprite_start(sprite, number, label);
}

/* An image that is shown again, and that nothing has directed, goes on as it was. */
static void carry_out(Animator *animator, Shown *shown, const TimedCue *cue, double at) {
    Animated *animated = &shown->animated;
    if (cue->kind == CUE_CHANGE) {
        if (shown->is_directed || animated->born >= animator->origin)
            set_going(animator, shown, content_path(cue->value), at);
        return;
    }
    Value content = value_field(cue->value, SPRITE_CUE_CONTENT);
    if (action_of(cue) == USE_WAIT) return;
    shown->is_directed = true;
    /* A window comes before the tags of its own instant, as the attributes of KAG's image tag do.
     */
    animated_advance(animated, action_of(cue) == USE_CLIP ? at - 1 : at);
    if (action_of(cue) == USE_CLIP) animated_set_window(animated, content_window(content));
    if (animated->has_sprite) direct(&animated->sprite, cue);
    remember_segments(shown, content);
    uint8_t number = (uint8_t)value_int(value_field(cue->value, SPRITE_CUE_SEGMENT));
    /* A stop's content is from before it. */
    LIST_EACH (held, shown->logical)
        if (action_of(cue) == USE_STOP && *held == number) *held = LIST_POP(shown->logical);
}

/* Plays a copy of the sprite, through the orders that come before the wait, until the segment ends.
 */
static double wait_length(Animator *animator, const Timeline *timeline, const SpriteOrder *wait) {
    const Animated *real = &wait->shown->animated;
    const TimedCue *wait_cue = &timeline->cues.items[wait->cue];
    double begins = animator->origin + order_time(timeline, wait);
    Animator rehearsal = {
        .host = animator->host, .seed = animator->seed, .origin = animator->origin};
    rehearsal.host.sprites.observe = NULL;
    Shown copy = {.key = wait->shown->key,
                  .is_directed = wait->shown->is_directed,
                  .animated = {.host = &rehearsal.host,
                               .born = real->born,
                               .has_sprite = true,
                               .frame_due = SPRITE_NEVER}};
    Sprite *sprite = &copy.animated.sprite;
    sprite_copy(sprite, &real->sprite);
    sprite->host.observe = NULL;
    for (const SpriteOrder *order = animator->orders.items; order < wait; order++) {
        double at = animator->origin + order_time(timeline, order);
        if (order->shown == wait->shown && at <= begins)
            carry_out(&rehearsal, &copy, &timeline->cues.items[order->cue], at);
    }
    uint8_t number = (uint8_t)value_int(value_field(wait_cue->value, SPRITE_CUE_SEGMENT));
    int64_t start = animated_age(&copy.animated, begins);
    sprite_advance(sprite, start);
    while (sprite_is_awaited(sprite, number) && sprite->now < start + WAIT_LIMIT_MS)
        sprite_advance(sprite, sprite_next_change(sprite));
    double ends =
        sprite->now < start + WAIT_LIMIT_MS ? copy.animated.born + (double)sprite->now : begins;
    animated_free(&copy.animated);
    LIST_FREE(copy.logical);
    return fmax(ends, begins) - animator->origin - wait_cue->start;
}

/* The cue after a wait's SpriteCue is the one that moves the cursor. */
static void time_waits(Animator *animator, Timeline *timeline) {
    uint32_t timed = 0;
    timeline_place(timeline);
    LIST_EACH (order, animator->orders) {
        TimedCue *cue = &timeline->cues.items[order->cue];
        if (order->is_timed || cue->kind != CUE_SPRITE || action_of(cue) != USE_WAIT ||
            isinf(order_time(timeline, order)))
            continue;
        order->is_timed = true;
        if (timeline->desc.animations_off || !order->shown->animated.has_sprite ||
            order->cue + 1 == timeline->cues.count || ++timed > WAITS_PER_STEP)
            continue;
        cue[1].length = wait_length(animator, timeline, order);
        timeline->is_placed = false;
        timeline_place(timeline);
    }
}

void animator_enter(Animator *animator, Timeline *timeline, double previous_ms,
                    AnimatorEntrance entrance) {
    const TimelineDesc *desc = &timeline->desc;
    animator->origin += previous_ms;
    animator->host.line.origin = animator->origin;
    animator->host.line.serial++;
    animator->orders.count = 0;
    animator->is_in_step_with_screen = false;
    if (entrance != ANIMATOR_GOES_ON) clear(&animator->layers);
    if (entrance != ANIMATOR_RESTORES)
        use_owners(animator, screen_owners(desc->before), animator->origin);
    use_owners(animator, screen_owners(desc->screen), NAN);
    if (entrance != ANIMATOR_RESTORES) take_orders(animator, timeline);
    sweep(&animator->layers);
    time_waits(animator, timeline);
}

typedef struct {
    double at;
    SpriteOrder order;
} DueOrder;

static int compare_due(const void *left, const void *right) {
    const DueOrder *a = left;
    const DueOrder *b = right;
    ORDER_BY(a->at, b->at);
    ORDER_BY(a->order.cue, b->order.cue);
    return 0;
}

static void carry_out_due(Animator *animator, Timeline *timeline, double now) {
    time_waits(animator, timeline);
    LIST(DueOrder) due = {0};
    uint32_t kept = 0;
    LIST_EACH (order, animator->orders) {
        double at = order_time(timeline, order);
        if (at <= now) {
            LIST_PUSH(due, (DueOrder){at, *order});
        } else {
            animator->orders.items[kept++] = *order;
            animator->next_change = fmin(animator->next_change, animator->origin + at);
        }
    }
    animator->orders.count = kept;
    LIST_SORT(due, compare_due);
    LIST_EACH (each, due)
        carry_out(animator, each->order.shown, &timeline->cues.items[each->order.cue],
                  animator->origin + each->at);
    LIST_FREE(due);
}

static void take_glimpse(Glimpse *glimpse, double now) {
    Animated *animated = &glimpse->shown->animated;
    animated_advance(animated, now);
    glimpse->next_change = animated_next_change(animated);
    glimpse->has_lips = animated->lips.count;
    Str picture = animated_picture(animated);
    if (picture.data && picture.size <= sizeof glimpse->copy)
        picture.data = memcpy(glimpse->copy, picture.data, picture.size);
    glimpse->picture = picture;
}

static bool is_stale(const Glimpse *glimpse, double now) {
    /* A click can change when lips next move. */
    return glimpse->shown && (glimpse->next_change <= now + 1e-6 || glimpse->has_lips);
}

/* A crowd is out of the cache by the next frame. Fetched together, its sprites wait for memory once
 * rather than each in turn. */
static void prefetch_stale(const Animator *animator, double now) {
    enum { CACHE_LINE = 64 };
    LIST_EACH (glimpse, animator->glimpses) {
        for (size_t at = 0; is_stale(glimpse, now) && at < sizeof(Animated); at += CACHE_LINE)
            __builtin_prefetch((const char *)&glimpse->shown->animated + at);
    }
    LIST_EACH (glimpse, animator->glimpses)
        if (is_stale(glimpse, now)) animated_prefetch(&glimpse->shown->animated);
}

/* `seen` counts the frame's images so far. */
static void show_image(Animator *animator, uint64_t key, Str *path, double now, bool is_visible,
                       uint32_t *seen) {
    Glimpse *glimpse = &animator->glimpses.items[(*seen)++];
    if (*seen > animator->glimpses.count || glimpse->key != key) {
        *glimpse =
            (Glimpse){key, map_get_pointer(&animator->layers.by_key, key), .next_change = now};
        animator->glimpses.count = MAX(animator->glimpses.count, *seen);
    }
    if (!glimpse->shown) return;
    if (is_stale(glimpse, now)) take_glimpse(glimpse, now);
    *path = glimpse->picture;
    if (is_visible) animator->next_change = fmin(animator->next_change, glimpse->next_change);
}

static void show_layer(Animator *animator, OwnerId owner, FrameLayer *layer, double now,
                       bool is_visible, uint32_t *seen) {
    ScreenPart part = {owner, property_key(layer->property, layer->part)};
    FrameContent *sides[] = {&layer->to, &layer->from};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (sides[i]->kind == CONTENT_IMAGE)
            show_image(animator, layer_key(part, sides[i]->path), &sides[i]->path, now, is_visible,
                       seen);
    }
}

void animator_show(Animator *animator, Timeline *timeline, double now, StageFrame *frame) {
    animator->next_change = INFINITY;
    if (!animator->layers.all.count) return;
    uint32_t most = 2 * (frame->layers.count + 1);
    if (!animator->is_in_step_with_screen || most > animator->glimpses.capacity)
        animator->glimpses.count = 0;
    LIST_RESERVE(animator->glimpses, most);
    if (animator->orders.count) carry_out_due(animator, timeline, now);
    if (!animator->orders.count && !animator->is_in_step_with_screen) {
        animator->is_in_step_with_screen = true;
        use_owners(animator, screen_owners(timeline->desc.screen), animator->origin);
    }
    now += animator->origin;
    prefetch_stale(animator, now);
    uint32_t seen = 0;
    LIST_EACH (entity, frame->entities) {
        for (uint32_t i = 0; i < entity->layer_count; i++)
            show_layer(animator, entity->id, (FrameLayer *)&entity->layers[i], now,
                       entity->opacity > 0, &seen);
    }
    show_layer(animator, WHOLE_SCREEN, &frame->hud.side_image, now, true, &seen);
}

double animator_next_change(const Animator *animator) {
    return animator->next_change - animator->origin;
}

Str animator_show_element(Animator *animator, uint64_t identity, Str path, double now,
                          double step_now) {
    if (!image_is_animated(animator->host.sprites.library, path)) return path;
    Shown *shown =
        use(animator, &animator->interface, hash_mix(hash_bytes(path), identity), path, now);
    animator->interface_host = animator->host;
    animator->interface_host.line.origin = now - step_now;
    shown->animated.host = &animator->interface_host;
    animated_advance(&shown->animated, now);
    return animated_picture(&shown->animated);
}

double animator_end_picture(Animator *animator) {
    double next = INFINITY;
    sweep(&animator->interface);
    LIST_EACH (shown, animator->interface.all)
        next = fmin(next, animated_next_change(&(*shown)->animated));
    return next;
}

void animator_rename(Animator *animator) {
    animator->glimpses.count = 0;
    LIST_EACH (shown, animator->layers.all) (*shown)->animated.name.size = 0;
    LIST_EACH (shown, animator->interface.all) (*shown)->animated.name.size = 0;
}
