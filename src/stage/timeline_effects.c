/* Effects at a given time, and their clocks.
 *
 * A slot's clock is kept as its origin: the time at which it read zero. That is negative for one
 * that has run on from an earlier step. */
#include "stage/timeline_parts.h"

static Value behavior_of(Value local_motion) {
    return value_field(value_field(local_motion, 0), LOCAL_MOTION_BEHAVIOR);
}

/* Whether a change between these two values lets the clock run on. */
static bool share_clock(Property property, Value a, Value b) {
    if (!property_holds_effect(property, a) || !property_holds_effect(property, b) ||
        !str_equal(effect_path(held_effect(a)), effect_path(held_effect(b))))
        return false;
    if (property == PROPERTY_LOCAL_MOTION) return value_equal(behavior_of(a), behavior_of(b));
    return property_is_effect(property) ||
           str_equal(effect_path(paint_mask(a)), effect_path(paint_mask(b)));
}

static uint64_t origin_key(OwnerId owner, PropertyKey key) {
    return (uint64_t)owner << 16 | key;
}

/* The map holds the bits of each origin. One that is absent is therefore zero. */
static double inherited_origin(const Timeline *timeline, OwnerId owner, PropertyKey key) {
    uint64_t bits = map_get(&timeline->origins, origin_key(owner, key));
    double origin;
    memcpy(&origin, &bits, sizeof origin);
    return origin;
}

static void set_inherited_origin(Timeline *timeline, OwnerId owner, PropertyKey key,
                                 double origin) {
    uint64_t bits;
    memcpy(&bits, &origin, sizeof bits);
    if (bits) map_put(&timeline->origins, origin_key(owner, key), bits);
}

static double origin_at(const Timeline *timeline, const StageSlot *slot, double now) {
    const TimedCue *cue = slot->lane ? lane_cue_at(slot->lane, now) : NULL;
    if (cue) return cue->origin;
    /* Without a cue, a keyframe may still have put something else there. */
    bool runs_on =
        slot->lane || share_clock(key_property(slot->key), slot->content,
                                  timeline_value_before(timeline, slot->owner, slot->key));
    return runs_on ? inherited_origin(timeline, slot->owner, slot->key) : 0;
}

void timeline_inherit_clocks(Timeline *timeline, Timeline *previous, double previous_ms) {
    if (!timeline->has_effects || !previous->has_effects) return;
    timeline_finish(previous, previous_ms);
    timeline_place(previous);
    Value owners = screen_owners(previous->desc.screen);
    for (uint32_t i = 0; i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        for (uint32_t j = 0; j < owner_property_count(owner); j++) {
            PropertyKey key = owner_key_at(owner, j);
            if (!property_holds_effect(key_property(key), owner_value_at(owner, j))) continue;
            StageSlot slot = timeline_slot(previous, owner_id(owner), key);
            set_inherited_origin(timeline, slot.owner, key,
                                 origin_at(previous, &slot, previous_ms) - previous_ms);
        }
    }
}

void lane_set_clocks(const Timeline *timeline, const Lane *lane) {
    double origin = inherited_origin(timeline, lane->owner, lane->key);
    for (uint32_t i = 0; i < lane->played_count; i++) {
        TimedCue *cue = lane->played[i];
        cue->from_origin = origin;
        if (!share_clock(key_property(lane->key), cue->from, cue->value)) origin = cue->start;
        cue->origin = origin;
    }
}

static double clock_ms(const Timeline *timeline, double origin, double now) {
    return timeline->desc.animations_off ? 0 : fmax(now - origin, 0);
}

/* NULL for VALUE_NONE. */
static const FrameEffect *sample_steady(const Timeline *timeline, ShaderRole role, Value effect,
                                        double ms, Arena *arena) {
    if (!value_is_some(effect)) return NULL;
    FrameEffect *sampled = effect_between(timeline->desc.stage, role, effect, effect, 1, arena);
    sampled->seconds = frame_number(ms / 1000);
    return sampled;
}

const FrameEffect *slot_sample_effect(const Timeline *timeline, const StageSlot *slot, double now,
                                      Arena *arena) {
    Property property = key_property(slot->key);
    SlotState state = slot_state_at(slot, now);
    if (!value_is_some(state.value)) return NULL;
    bool eases = state.cue && share_clock(property, state.cue->from, state.value);
    FrameEffect *effect =
        effect_between(timeline->desc.stage, property_role(property),
                       held_effect(eases ? state.cue->from : state.value), held_effect(state.value),
                       eases ? cue_progress(state.cue, now) : 1, arena);
    effect->seconds = frame_number(clock_ms(timeline, origin_at(timeline, slot, now), now) / 1000);
    return effect;
}

static FrameContent sample_paint(const Timeline *timeline, Value content, double ms, Arena *arena) {
    Numbers size =
        property_numbers(PROPERTY_FILL_SIZE, value_field(value_field(content, 0), PAINT_SIZE));
    FramePaint paint = {sample_steady(timeline, ROLE_TEXTURE, held_effect(content), ms, arena),
                        sample_steady(timeline, ROLE_MASK, paint_mask(content), ms, arena),
                        frame_number(size.at[0]), frame_number(size.at[1])};
    return (FrameContent){.kind = CONTENT_PAINT, .paint = arena_copy(arena, &paint, sizeof paint)};
}

void slot_sample_layer_effects(const Timeline *timeline, const StageSlot *slot, double now,
                               Arena *arena, FrameLayer *layer) {
    SlotState state = slot_state_at(slot, now);
    const TimedCue *cue = state.cue;
    if (property_holds_paint(layer->property, state.value)) {
        double ms = clock_ms(timeline, origin_at(timeline, slot, now), now);
        layer->to = sample_paint(timeline, state.value, ms, arena);
    }
    if (!cue) return;
    if (property_holds_paint(layer->property, cue->from))
        layer->from =
            sample_paint(timeline, cue->from, clock_ms(timeline, cue->from_origin, now), arena);
    layer->transition.shader =
        sample_steady(timeline, ROLE_MASK, transition_mask(cue->how), now - cue->start, arena);
}

/* When a local motion's time stops; INFINITY if it never does. */
static double stalls_at(Value behavior) {
    bool repeats =
        value_tag(behavior) == BEHAVIOR_PERIODIC && duration_ms(value_field(behavior, 1)) > 0;
    return repeats ? INFINITY : duration_ms(value_field(behavior, 0));
}

static double local_ms(Value behavior, double ms) {
    double after = duration_ms(value_field(behavior, 0));
    if (ms <= after || isfinite(stalls_at(behavior))) return fmin(ms, after);
    return after + fmod(ms - after, duration_ms(value_field(behavior, 1)));
}

/* A later change of position ends a travel. One of scale or rotation takes only that from it. */
static void sample_travel(const Timeline *timeline, LaneRange lanes, double now, Arena *arena,
                          FrameEffects *effects) {
    for (uint32_t i = 0; i < lanes.count; i++) {
        Property property = key_property(lanes.items[i].key);
        const TimedCue *cue =
            property_is_tweened(property) ? lane_cue_at(&lanes.items[i], now) : NULL;
        if (!cue || now >= cue->end || !cue_is_travel(cue)) continue;
        pose_set(&effects->start, property, property_numbers(property, cue->from));
        pose_set(&effects->end, property, property_numbers(property, cue->value));
        if (property != PROPERTY_POSITION) continue;
        effects->progress = frame_number(cue_progress(cue, now));
        effects->travel =
            sample_steady(timeline, ROLE_TRANSITIONAL_MOTION, value_field(cue->how, TRAVEL_EFFECT),
                          now - cue->start, arena);
    }
}

FrameEffects *subject_sample_effects(const Timeline *timeline, const Subject *subject, double now,
                                     FramePose pose, Arena *arena) {
    FrameEffects effects = {.start = pose, .end = pose, .motions.scale = 1};
    if (subject->travels) sample_travel(timeline, subject->lanes, now, arena, &effects);
    bool has_any = effects.travel;
    for (uint32_t i = 0; i < subject->slot_count; i++) {
        const StageSlot *slot = &timeline->slots.items[subject->first_slot + i];
        Property property = key_property(slot->key);
        const FrameEffect *effect =
            property_is_effect(property) ? slot_sample_effect(timeline, slot, now, arena) : NULL;
        if (!effect) continue;
        has_any = true;
        if (property == PROPERTY_FILTER) effects.filter = effect;
        if (property == PROPERTY_MIX) effects.mix = effect;
        if (property == PROPERTY_MASK) effects.mask = effect;
        if (property != PROPERTY_LOCAL_MOTION) continue;
        double ms = clock_ms(timeline, origin_at(timeline, slot, now), now);
        effects.local_motion = effect;
        effects.local_seconds =
            frame_number(local_ms(behavior_of(slot_state_at(slot, now).value), ms) / 1000);
    }
    return has_any ? arena_copy(arena, &effects, sizeof effects) : NULL;
}

static bool reads_clock(Value effect) {
    return value_field(value_field(effect, EFFECT_SHADER), SHADER_READS_CLOCK) != 0;
}

bool slot_is_alive(const Timeline *timeline, const StageSlot *slot, double now) {
    Property property = key_property(slot->key);
    Value value = slot_state_at(slot, now).value;
    if (!property_holds_effect(property, value)) return false;
    if (reads_clock(held_effect(value))) return true;
    if (property == PROPERTY_LOCAL_MOTION)
        return now - origin_at(timeline, slot, now) < stalls_at(behavior_of(value));
    return property_holds_paint(property, value) && reads_clock(paint_mask(value));
}
