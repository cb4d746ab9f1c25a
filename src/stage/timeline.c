/* Placing a step's cues in time. Marks can arrive late and clicks cut things short, so times are
 * worked out afresh, in one pass over the cues, whenever either has happened. */
#include "base/sort.h"
#include "stage/timeline_parts.h"

#include <stdlib.h>

static void time_transition(TimedCue *cue) {
    Value kind = value_field(cue->how, TRANSITION_KIND);
    cue->easing = easing_from_value(value_field(cue->how, TRANSITION_EASING));
    cue->delay = duration_ms(value_field(cue->how, TRANSITION_DELAY));
    if (value_tag(kind) == FRAME_CUT) return;
    cue->length = duration_ms(value_field(cue->how, TRANSITION_DURATION));
    if (value_tag(kind) == FRAME_THROUGH_COLOR) cue->length += duration_ms(value_field(kind, 1));
}

static void time_change(TimedCue *cue) {
    if (property_is_layer(key_property(cue->key))) {
        time_transition(cue);
    } else if (key_property(cue->key) == PROPERTY_TRACK) {
        SoundEvent change = cue_sound_event(cue);
        cue->length = change.overlap ? fmax(change.fade_out_ms, change.fade_in_ms)
                                     : change.fade_out_ms + change.fade_in_ms;
    } else {
        cue->easing = easing_from_value(value_field(cue->how, TWEEN_EASING));
        cue->delay = duration_ms(value_field(cue->how, TWEEN_DELAY));
        cue->length = duration_ms(value_field(cue->how, TWEEN_DURATION));
    }
}

static void time_motion(TimedCue *cue) {
    Value keys = value_field(cue->value, MOTION_KEYS);
    double cycle =
        duration_ms(value_field(value_field(keys, value_count(keys) - 1), MOTION_KEY_AT));
    cue->delay = duration_ms(value_field(cue->value, MOTION_DELAY));
    cue->length = cycle * (uint32_t)value_int(value_field(cue->value, MOTION_REPEAT));
}

/* Only a barrier cares how long a sound is, and finding out may mean opening its file. */
static void time_sound(const TimelineDesc *desc, TimedCue *cue, bool precedes_barrier) {
    cue->delay = duration_ms(value_field(cue->value, SOUND_DELAY));
    if (!precedes_barrier || !desc->sound_length_ms) return;
    SoundEvent sound = cue_sound_event(cue);
    double file_end = desc->sound_length_ms(desc->context, sound.path);
    if (isfinite(file_end)) cue->length = fmax(fmin(sound.end_ms, file_end) - sound.start_ms, 0);
}

static TimedCue read_cue(const TimelineDesc *desc, Value written, bool precedes_barrier) {
    TimedCue cue = {.kind = value_tag(written), .value = value_field(written, 0)};
    switch (cue.kind) {
    case CUE_CHANGE:
        cue.owner = value_int(value_field(written, 0));
        cue.key = (PropertyKey)value_int(value_field(written, 1));
        cue.value = value_field(written, 2);
        cue.how = value_field(written, 3);
        time_change(&cue);
        break;
    case CUE_MOTION:
        cue.owner = value_int(value_field(written, 0));
        cue.key = MOTIONS_KEY;
        cue.value = value_field(written, 1);
        time_motion(&cue);
        break;
    case CUE_PLAY: time_sound(desc, &cue, precedes_barrier); break;
    case CUE_STOP_SOUNDS:
    case CUE_WAIT: cue.length = duration_ms(cue.value); break;
    default: break;
    }
    if (desc->animations_off) cue.delay = cue.length = 0;
    return cue;
}

static Value track_of(const Timeline *timeline, Value screen, uint8_t channel) {
    return owner_get(timeline->desc.stage, owners_find(screen_owners(screen), WHOLE_SCREEN),
                     property_key(PROPERTY_TRACK, channel));
}

static bool changes_track(const TimedCue *cue) {
    return cue->kind == CUE_CHANGE && key_property(cue->key) == PROPERTY_TRACK;
}

/* Changes to the track that a channel already has are left out. A channel that ends up different
 * without a cue, as after a keyframe, switches on entry. */
static void read_cues(Timeline *timeline) {
    Value written = screen_cues(timeline->desc.screen);
    uint32_t last_barrier = 0;
    for (uint32_t i = 0; i < value_count(written); i++) {
        if (value_tag(value_field(written, i)) == CUE_BARRIER) last_barrier = i;
    }
    LIST_RESERVE_IN(&timeline->arena, timeline->cues, value_count(written) + 1 + CHANNEL_COUNT);
    Value tracks[CHANNEL_COUNT];
    for (int i = 0; i < CHANNEL_COUNT; i++)
        tracks[i] = timeline->playing[i] = track_of(timeline, timeline->desc.before, (uint8_t)i);

    /* Room for those switches, which come first so that `replay_bgm` finds their result. */
    for (int i = 0; i < CHANNEL_COUNT; i++)
        LIST_ADD(&timeline->arena, timeline->cues, (TimedCue){.kind = CUE_AT_ENTRY});
    for (uint32_t i = 0; i < value_count(written); i++) {
        TimedCue cue = read_cue(&timeline->desc, value_field(written, i), i < last_barrier);
        if (cue.kind == CUE_CHANGE && key_property(cue.key) >= PROPERTY_COUNT) continue;
        if (changes_track(&cue)) {
            uint8_t channel = key_index(cue.key);
            if (channel >= CHANNEL_COUNT || value_equal(tracks[channel], cue.value)) continue;
            tracks[channel] = cue.value;
        }
        LIST_ADD(&timeline->arena, timeline->cues, cue);
    }
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        Value track = track_of(timeline, timeline->desc.screen, (uint8_t)i);
        if (value_equal(tracks[i], track)) continue;
        timeline->cues.items[i] = (TimedCue){.kind = CUE_CHANGE,
                                             .owner = WHOLE_SCREEN,
                                             .key = property_key(PROPERTY_TRACK, (uint8_t)i),
                                             .value = track};
    }
}

static int compare_by_lane(const void *left, const void *right) {
    const TimedCue *a = *(const TimedCue *const *)left;
    const TimedCue *b = *(const TimedCue *const *)right;
    ORDER_BY(a->owner, b->owner);
    ORDER_BY(a->key, b->key);
    ORDER_BY(a, b);
    return 0;
}

static int compare_by_time(const void *left, const void *right) {
    const TimedCue *a = *(const TimedCue *const *)left;
    const TimedCue *b = *(const TimedCue *const *)right;
    ORDER_BY(a->start, b->start);
    ORDER_BY(a, b);
    return 0;
}

/* An entity that was not on display starts as it is spawned, and the background has defaults of
 * its own. */
Value timeline_value_before(const Timeline *timeline, OwnerId id, PropertyKey key) {
    const Stage *stage = timeline->desc.stage;
    Value owner = owners_find(screen_owners(timeline->desc.before), id);
    if (!value_is_some(owner)) owner = owners_find(screen_owners(stage->empty), id);
    return owner_get(stage, owner, key);
}

static void sort_cues(Timeline *timeline) {
    Arena *arena = &timeline->arena;
    TimedCue **written = ARENA_ARRAY(arena, TimedCue *, timeline->cues.count);
    TimedCue **played = ARENA_ARRAY(arena, TimedCue *, timeline->cues.count);
    uint32_t count = 0;
    LIST_EACH (cue, timeline->cues) {
        cue->hurried_at = INFINITY;
        if (changes_track(cue) || cue->kind == CUE_PLAY || cue->kind == CUE_STOP_SOUNDS ||
            cue->kind == CUE_REPLAY_MUSIC)
            LIST_ADD(arena, timeline->sounds, cue);
        else if (cue->kind == CUE_CHANGE || cue->kind == CUE_MOTION)
            written[count++] = cue;
    }
    qsort(written, count, sizeof *written, compare_by_lane);
    for (uint32_t i = 0; i < count; i++) {
        const TimedCue *cue = written[i];
        if (i == 0 || cue->owner != written[i - 1]->owner || cue->key != written[i - 1]->key) {
            LIST_ADD(arena, timeline->lanes,
                     (Lane){.owner = cue->owner,
                            .key = cue->key,
                            .initial = timeline_value_before(timeline, cue->owner, cue->key),
                            .written = &written[i],
                            .played = &played[i]});
        }
        LIST_LAST(timeline->lanes).written_count++;
    }
}

Timeline *timeline_create(const TimelineDesc *desc) {
    Timeline *timeline = NEW(Timeline);
    timeline->desc = *desc;
    value_share(desc->before);
    value_share(desc->screen);
    vm_add_root(desc->stage->vm, (Root){timeline, &timeline->desc.before, 1, NULL});
    vm_add_root(desc->stage->vm, (Root){timeline, &timeline->desc.screen, 1, NULL});
    timeline->reveal_end = INFINITY;
    for (size_t i = 0; i < COUNT_OF(timeline->marks); i++) timeline->marks[i] = NAN;
    read_cues(timeline);
    sort_cues(timeline);
    timeline_prepare_picture(timeline);
    if (desc->previous) timeline_inherit_clocks(timeline, desc->previous, desc->previous_ms);
    timeline->desc.previous = NULL;
    return timeline;
}

void timeline_destroy(Timeline *timeline) {
    if (!timeline) return;
    vm_remove_roots(timeline->desc.stage->vm, timeline);
    map_free(&timeline->origins);
    arena_destroy(&timeline->arena);
    memory_free(timeline);
}

/* The cursor, and the end of everything that it has passed. */
typedef struct {
    double at, horizon;
} Cursor;

/* Sets the cue's times, and moves the cursor as the cue says. */
static void place_cue(const Timeline *timeline, Cursor *cursor, TimedCue *cue) {
    if (cue->kind == CUE_AT_ENTRY) cursor->at = 0;
    if (cue->kind == CUE_BARRIER) cursor->at = fmax(cursor->at, cursor->horizon);
    if (cue->kind == CUE_AT_MARK) {
        double mark = timeline->marks[(uint8_t)value_int(value_field(cue->value, 0))];
        cursor->at = isnan(mark) ? timeline->reveal_end : mark;
    }
    cue->start = fmin(cursor->at + cue->delay, cue->hurried_at);
    cue->end = fmin(cue->start + cue->length, cue->hurried_at);
    if (cue->kind == CUE_WAIT) cursor->at = cue->end;
    if (cue->kind != CUE_AT_MARK) cursor->horizon = fmax(cursor->horizon, cue->end);
}

/* The text cannot wait for its own marks, so here a barrier ignores whatever is anchored to one. */
static void place_text(Timeline *timeline) {
    Cursor cursor = {0};
    bool is_on_mark = false;
    timeline->text_start = 0;
    LIST_EACH (cue, timeline->cues) {
        if (cue->kind == CUE_AT_MARK || cue->kind == CUE_AT_ENTRY)
            is_on_mark = cue->kind == CUE_AT_MARK;
        cue->is_on_mark = is_on_mark;
        if (is_on_mark) continue;
        place_cue(timeline, &cursor, cue);
        if (cue->kind == CUE_BEGIN_TEXT) timeline->text_start = cue->start;
    }
}

/* A change that would start after one written later is dropped: the last word must be the logical
 * value's. */
static void choose_played(Lane *lane) {
    lane->played_count = 0;
    for (uint32_t i = 0; i < lane->written_count; i++) {
        TimedCue *cue = lane->written[i];
        while (lane->played_count && lane->played[lane->played_count - 1]->start > cue->start)
            lane->played_count--;
        cue->from =
            lane->played_count ? lane->played[lane->played_count - 1]->value : lane->initial;
        bool shows_anyway =
            property_is_layer(key_property(lane->key))
                ? value_tag(value_field(cue->how, TRANSITION_KIND)) == FRAME_THROUGH_COLOR
                : cue_is_travel(cue);
        cue->is_still = !shows_anyway && value_equal(cue->from, cue->value);
        lane->played[lane->played_count++] = cue;
    }
    lane->last = cue_glide(lane->played[lane->played_count - 1]);
}

void timeline_place(Timeline *timeline) {
    if (timeline->is_placed) return;
    timeline->is_placed = true;
    place_text(timeline);
    Cursor cursor = {0};
    timeline->end = 0;
    LIST_EACH (cue, timeline->cues) {
        place_cue(timeline, &cursor, cue);
        if (cue->kind != CUE_AT_MARK)
            timeline->end = fmax(timeline->end, cue->kind == CUE_PLAY ? cue->start : cue->end);
    }
    LIST_EACH (lane, timeline->lanes) {
        if (lane->key == MOTIONS_KEY) continue;
        choose_played(lane);
        if (timeline->has_effects) lane_set_clocks(timeline, lane);
    }
    LIST_SORT(timeline->sounds, compare_by_time);
    timeline->next_sound = 0;
}

double timeline_text_start(Timeline *timeline) {
    timeline_place(timeline);
    return timeline->text_start;
}

double timeline_end(Timeline *timeline) {
    timeline_place(timeline);
    return timeline->end;
}

static void set_time(Timeline *timeline, double *time, double ms) {
    if (*time != ms) timeline->is_placed = false;
    *time = ms;
}

void timeline_set_mark(Timeline *timeline, uint8_t mark, double ms) {
    set_time(timeline, &timeline->marks[mark], ms);
}

void timeline_set_reveal_end(Timeline *timeline, double ms) {
    set_time(timeline, &timeline->reveal_end, ms);
}

static void hurry(Timeline *timeline, double now, bool even_if_unknown) {
    timeline_place(timeline);
    LIST_EACH (cue, timeline->cues) {
        if (isinf(cue->start) && !even_if_unknown) continue;
        /* A mark reached just now was reached by this click. */
        bool has_started = cue->is_on_mark ? cue->start < now : cue->start <= now;
        if (cue->kind == CUE_PLAY && !has_started) cue->is_spent = true;
        cue->hurried_at = fmin(cue->hurried_at, now);
    }
    timeline->is_placed = false;
}

void timeline_hurry(Timeline *timeline, double now) {
    hurry(timeline, now, false);
}

void timeline_finish(Timeline *timeline, double now) {
    hurry(timeline, now, true);
}

LaneRange timeline_lanes_of(const Timeline *timeline, OwnerId owner) {
    uint32_t first = 0;
    for (uint32_t high = timeline->lanes.count; first < high;) {
        uint32_t middle = first + (high - first) / 2;
        if (timeline->lanes.items[middle].owner < owner)
            first = middle + 1;
        else
            high = middle;
    }
    uint32_t end = first;
    while (end < timeline->lanes.count && timeline->lanes.items[end].owner == owner) end++;
    return end > first ? (LaneRange){&timeline->lanes.items[first], end - first} : (LaneRange){0};
}

static uint32_t count_started(const Lane *lane, double now) {
    uint32_t count = 0;
    while (count < lane->played_count && lane->played[count]->start <= now) count++;
    return count;
}

const TimedCue *lane_cue_at(const Lane *lane, double now) {
    uint32_t started = count_started(lane, now);
    return started ? lane->played[started - 1] : NULL;
}

double lane_next_change(const Lane *lane, double now) {
    double next = INFINITY;
    if (lane->key == MOTIONS_KEY) {
        for (uint32_t i = 0; i < lane->written_count; i++) {
            if (now < lane->written[i]->end) next = fmin(next, fmax(now, lane->written[i]->start));
        }
        return next;
    }
    uint32_t started = count_started(lane, now);
    const TimedCue *current = started ? lane->played[started - 1] : NULL;
    if (current && now < current->end && !current->is_still) return now;
    return started < lane->played_count ? lane->played[started]->start : next;
}
