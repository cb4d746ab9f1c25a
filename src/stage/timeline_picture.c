/* Filling frames. Each entity is read and sorted once, as it will be at rest; a frame is a copy of
 * that with the animated properties written over it. */
#include "base/sort.h"
#include "stage/timeline_parts.h"

void pose_set(FramePose *pose, Property property, Numbers numbers) {
    float first = frame_number(numbers.at[0]);
    switch (property) {
    case PROPERTY_POSITION:
    case PROPERTY_CAMERA_OFFSET:
        pose->x = first;
        pose->y = frame_number(numbers.at[1]);
        break;
    case PROPERTY_SCALE:
    case PROPERTY_CAMERA_ZOOM: pose->scale = first; break;
    case PROPERTY_ROTATION:
    case PROPERTY_CAMERA_ROTATION: pose->rotation = first; break;
    default: break;
    }
}

static void set_tweened(FrameEntity *entity, Property property, Numbers numbers) {
    switch (property) {
    case PROPERTY_OPACITY: entity->opacity = (float)numbers.at[0]; break;
    case PROPERTY_FILL: entity->fill = frame_color(numbers); break;
    case PROPERTY_STRETCH:
        entity->stretch_x = frame_number(numbers.at[0]);
        entity->stretch_y = frame_number(numbers.at[1]);
        break;
    default: pose_set(&entity->pose, property, numbers); break;
    }
}

static Value get(const Stage *stage, Value owner, Property property) {
    return owner_get(stage, owner, property_key(property, 0));
}

static FrameEntity entity_at_rest(const Stage *stage, Value owner) {
    enum { FLIP_HORIZONTAL = 1, FLIP_VERTICAL = 2 }; /* `Both` is 3. */
    uint32_t flip = value_tag(get(stage, owner, PROPERTY_FLIP));
    Numbers anchor = property_numbers(PROPERTY_ANCHOR, get(stage, owner, PROPERTY_ANCHOR));
    Value fill_size = get(stage, owner, PROPERTY_FILL_SIZE);
    Numbers fill = property_numbers(PROPERTY_FILL_SIZE, value_field(fill_size, 0));
    Value width = get(stage, owner, PROPERTY_LABEL_WIDTH);
    FrameEntity entity = {
        .id = owner_id(owner),
        .plane = MIN(value_tag(get(stage, owner, PROPERTY_PLANE)), PLANE_OVER_WINDOW),
        .z = (int32_t)value_int(get(stage, owner, PROPERTY_Z)),
        .anchor_x = frame_number(anchor.at[0]),
        .anchor_y = frame_number(anchor.at[1]),
        .flip_x = flip & FLIP_HORIZONTAL,
        .flip_y = flip & FLIP_VERTICAL,
        .has_fill_size = value_is_some(fill_size),
        .fill_width = frame_number(fill.at[0]),
        .fill_height = frame_number(fill.at[1]),
        .label_style = get(stage, owner, PROPERTY_LABEL_STYLE),
        .label_width =
            value_is_some(width) ? (float)(uint32_t)value_int(value_field(width, 0)) : INFINITY,
    };
    for (Property property = PROPERTY_POSITION; property <= PROPERTY_STRETCH; property++)
        set_tweened(&entity, property, property_numbers(property, get(stage, owner, property)));
    return entity;
}

static FrameContent read_content(Value content) {
    Value inner = value_field(content, 0);
    switch (value_tag(content)) {
    case CONTENT_IMAGE: return (FrameContent){.kind = CONTENT_IMAGE, .path = value_str(inner)};
    case CONTENT_MAP: return (FrameContent){.kind = CONTENT_MAP, .path = value_str(inner)};
    case CONTENT_LABEL: return (FrameContent){.kind = CONTENT_LABEL, .text = inner};
    default: return (FrameContent){.kind = CONTENT_NOTHING};
    }
}

static bool slot_has_effects(const StageSlot *slot) {
    Property property = key_property(slot->key);
    const Lane *lane = slot->lane;
    if (property_holds_effect(property, lane ? lane->initial : slot->content)) return true;
    for (uint32_t i = 0; lane && i < lane->written_count; i++) {
        const TimedCue *cue = lane->written[i];
        if (property_holds_effect(property, cue->value) ||
            (property_is_layer(property) && value_is_some(transition_mask(cue->how))))
            return true;
    }
    return false;
}

static void add_slot(Timeline *timeline, StageSlot slot) {
    Property property = key_property(slot.key);
    if (property != PROPERTY_IMAGE && property != PROPERTY_LABEL && !property_is_effect(property))
        return;
    const Lane *lane = slot.lane;
    slot.at_rest =
        read_content(lane ? lane->written[lane->written_count - 1]->value : slot.content);
    LIST_ADD(&timeline->arena, timeline->slots, slot);
    timeline->has_effects |= slot_has_effects(&slot);
}

static bool has_travel(LaneRange lanes) {
    for (uint32_t i = 0; i < lanes.count; i++) {
        for (uint32_t j = 0; j < lanes.items[i].written_count; j++) {
            if (cue_is_travel(lanes.items[i].written[j])) return true;
        }
    }
    return false;
}

/* Merges the owner's properties with its lanes. Key order is drawing order. */
static void add_slots(Timeline *timeline, Value owner, LaneRange lanes) {
    uint32_t count = owner_property_count(owner);
    uint32_t at = 0;
    for (uint32_t i = 0; i <= lanes.count; i++) {
        PropertyKey key = i < lanes.count ? lanes.items[i].key : MOTIONS_KEY;
        for (; at < count && owner_key_at(owner, at) <= key; at++) {
            if (owner_key_at(owner, at) != key)
                add_slot(timeline, (StageSlot){owner_id(owner), owner_key_at(owner, at),
                                               .content = owner_value_at(owner, at)});
        }
        if (i < lanes.count)
            add_slot(timeline, (StageSlot){owner_id(owner), key, .lane = &lanes.items[i]});
    }
}

static void add_subjects(Timeline *timeline, Value owners, bool are_despawned) {
    const Stage *stage = timeline->desc.stage;
    OwnerId last = WHOLE_SCREEN;
    for (uint32_t i = 0; i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        if (owner_id(owner) <= last) continue;
        last = owner_id(owner);
        if (value_is_some(get(stage, owner, PROPERTY_WALKER))) continue;
        Subject subject = {.at_rest = entity_at_rest(stage, owner),
                           .lanes = timeline_lanes_of(timeline, last),
                           .first_slot = timeline->slots.count,
                           .gate = get(stage, owner, PROPERTY_GATE),
                           .is_despawned = are_despawned};
        subject.travels = has_travel(subject.lanes);
        add_slots(timeline, owner, subject.lanes);
        subject.slot_count = timeline->slots.count - subject.first_slot;
        LIST_ADD(&timeline->arena, timeline->subjects, subject);
    }
}

static int compare_by_depth(const void *left, const void *right) {
    const FrameEntity *a = &((const Subject *)left)->at_rest;
    const FrameEntity *b = &((const Subject *)right)->at_rest;
    ORDER_BY(a->plane, b->plane);
    ORDER_BY(a->z, b->z);
    ORDER_BY(a->id, b->id);
    return 0;
}

/* Those of the screen as a whole that can hold an effect. */
static const Property SCREEN_SLOTS[] = {PROPERTY_FILTER, PROPERTY_FIELD, PROPERTY_SIDE_IMAGE};

StageSlot timeline_slot(const Timeline *timeline, OwnerId owner, PropertyKey key) {
    Value found = owners_find(screen_owners(timeline->desc.screen), owner);
    StageSlot slot = {owner, key, .content = owner_get(timeline->desc.stage, found, key)};
    LaneRange lanes = timeline_lanes_of(timeline, owner);
    for (uint32_t i = 0; i < lanes.count; i++) {
        if (lanes.items[i].key == key) slot.lane = &lanes.items[i];
    }
    return slot;
}

static StageSlot screen_slot(const Timeline *timeline, Property property) {
    return timeline_slot(timeline, WHOLE_SCREEN, property_key(property, 0));
}

void timeline_prepare_picture(Timeline *timeline) {
    for (size_t i = 0; i < COUNT_OF(SCREEN_SLOTS); i++) {
        StageSlot slot = screen_slot(timeline, SCREEN_SLOTS[i]);
        timeline->has_effects |= slot_has_effects(&slot);
    }
    Value present = screen_owners(timeline->desc.screen);
    Value despawned = screen_despawned(timeline->desc.screen);
    LIST_RESERVE_IN(&timeline->arena, timeline->subjects,
                    value_count(present) + value_count(despawned));
    add_subjects(timeline, present, false);
    add_subjects(timeline, despawned, true);
    LIST_SORT(timeline->subjects, compare_by_depth);
}

static double subject_gone_at(const Subject *subject) {
    if (!subject->is_despawned) return INFINITY;
    double end = -INFINITY;
    for (uint32_t i = 0; i < subject->lanes.count; i++) {
        const Lane *lane = &subject->lanes.items[i];
        /* A property is done when its last change is; motions all run their course. */
        uint32_t first = lane->key == MOTIONS_KEY ? 0 : lane->written_count - 1;
        for (uint32_t j = first; j < lane->written_count; j++)
            end = fmax(end, lane->written[j]->end);
    }
    return end;
}

SlotState slot_state_at(const StageSlot *slot, double now) {
    if (!slot->lane) return (SlotState){slot->content, NULL};
    const TimedCue *cue = lane_cue_at(slot->lane, now);
    if (!cue) return (SlotState){slot->lane->initial, NULL};
    return (SlotState){cue->value, now < cue->end && !cue->is_still ? cue : NULL};
}

static FrameLayer sample_layer(const Timeline *timeline, const StageSlot *slot, double now,
                               Arena *arena) {
    FrameLayer layer = {.property = key_property(slot->key),
                        .part = key_index(slot->key),
                        .to = slot->at_rest,
                        .transition = {.kind = FRAME_CUT, .progress = 1}};
    if (slot->owner == WHOLE_SCREEN || (slot->lane && now < slot->lane->last.end)) {
        SlotState state = slot_state_at(slot, now);
        layer.to = read_content(state.value);
        if (state.cue) layer.from = read_content(state.cue->from);
        if (state.cue) layer.transition = cue_transition_at(state.cue, now);
    }
    if (timeline->has_effects) slot_sample_layer_effects(timeline, slot, now, arena, &layer);
    return layer;
}

/* Motions that overlap add up. */
static void add_motions(LaneRange lanes, double now, FramePose *pose) {
    const Lane *last = lanes.count ? &lanes.items[lanes.count - 1] : NULL;
    if (!last || last->key != MOTIONS_KEY) return;
    for (uint32_t i = 0; i < last->written_count; i++) cue_add_motion(last->written[i], now, pose);
}

static void sample_subject(const Timeline *timeline, const Subject *subject, double now,
                           StageFrame *frame) {
    FrameEntity *entity = &frame->entities.items[frame->entities.count++];
    *entity = subject->at_rest;
    for (uint32_t i = 0; i < subject->lanes.count; i++) {
        const Lane *lane = &subject->lanes.items[i];
        if (property_is_tweened(key_property(lane->key)))
            set_tweened(entity, key_property(lane->key), lane_numbers_at(lane, now));
    }
    if (timeline->has_effects || subject->travels) {
        FrameEffects *effects =
            subject_sample_effects(timeline, subject, now, entity->pose, &frame->arena);
        if (effects && effects->travel) add_motions(subject->lanes, now, &effects->motions);
        entity->effects = effects;
    }
    add_motions(subject->lanes, now, &entity->pose);
    entity->layers = &frame->layers.items[frame->layers.count];
    for (uint32_t i = 0; i < subject->slot_count; i++) {
        const StageSlot *slot = &timeline->slots.items[subject->first_slot + i];
        if (property_is_effect(key_property(slot->key))) continue;
        FrameLayer layer = sample_layer(timeline, slot, now, &frame->arena);
        if (layer.from.kind == CONTENT_NOTHING && layer.to.kind == CONTENT_NOTHING &&
            layer.transition.kind != FRAME_THROUGH_COLOR)
            continue;
        frame->layers.items[frame->layers.count++] = layer;
        entity->layer_count++;
    }
}

Numbers timeline_screen_numbers(const Timeline *timeline, Property property, uint8_t index,
                                double now) {
    StageSlot slot = timeline_slot(timeline, WHOLE_SCREEN, property_key(property, index));
    return slot.lane ? lane_numbers_at(slot.lane, now) : property_numbers(property, slot.content);
}

static void sample_screen(const Timeline *timeline, double now, StageFrame *frame) {
    for (Property each = PROPERTY_CAMERA_OFFSET; each <= PROPERTY_CAMERA_ROTATION; each++)
        pose_set(&frame->camera, each, timeline_screen_numbers(timeline, each, 0, now));
    add_motions(timeline_lanes_of(timeline, WHOLE_SCREEN), now, &frame->camera);
    StageSlot filter = screen_slot(timeline, PROPERTY_FILTER);
    frame->filter = slot_sample_effect(timeline, &filter, now, &frame->arena);
    StageSlot field = screen_slot(timeline, PROPERTY_FIELD);
    frame->field = sample_layer(timeline, &field, now, &frame->arena);
    StageSlot side_image = screen_slot(timeline, PROPERTY_SIDE_IMAGE);
    frame->hud = (FrameHud){
        .text_window = (float)timeline_screen_numbers(timeline, PROPERTY_TEXT_WINDOW, 0, now).at[0],
        .quick_menu = (float)timeline_screen_numbers(timeline, PROPERTY_QUICK_MENU, 0, now).at[0],
        .side_image = sample_layer(timeline, &side_image, now, &frame->arena),
    };
}

static bool is_on_stage(const Timeline *timeline, const Subject *subject, double now) {
    const TimelineDesc *desc = &timeline->desc;
    bool is_shut = value_is_some(subject->gate) && desc->is_gate_open &&
                   !desc->is_gate_open(desc->context, value_field(subject->gate, 0));
    return !is_shut && now < subject_gone_at(subject);
}

void timeline_sample(Timeline *timeline, double now, StageFrame *frame) {
    timeline_place(timeline);
    arena_reset(&frame->arena);
    frame->entities.count = frame->layers.count = 0;
    /* Entities point into the layers, which therefore must not move. */
    LIST_RESERVE(frame->entities, timeline->subjects.count);
    LIST_RESERVE(frame->layers, timeline->slots.count + 1);
    LIST_EACH (subject, timeline->subjects) {
        if (is_on_stage(timeline, subject, now)) sample_subject(timeline, subject, now, frame);
    }
    sample_screen(timeline, now, frame);
}

static bool is_transparent(const Subject *subject, double now) {
    for (uint32_t i = 0; i < subject->lanes.count; i++) {
        const Lane *lane = &subject->lanes.items[i];
        if (key_property(lane->key) == PROPERTY_OPACITY)
            return lane_numbers_at(lane, now).at[0] <= 0;
    }
    return subject->at_rest.opacity <= 0;
}

/* Whether anything in sight moves by an effect's clock. */
static bool shows_life(const Timeline *timeline, double now) {
    for (size_t i = 0; i < COUNT_OF(SCREEN_SLOTS); i++) {
        StageSlot slot = screen_slot(timeline, SCREEN_SLOTS[i]);
        if (slot_is_alive(timeline, &slot, now)) return true;
    }
    LIST_EACH (subject, timeline->subjects) {
        for (uint32_t i = 0; i < subject->slot_count; i++) {
            if (slot_is_alive(timeline, &timeline->slots.items[subject->first_slot + i], now) &&
                is_on_stage(timeline, subject, now) && !is_transparent(subject, now))
                return true;
        }
    }
    return false;
}

double timeline_next_picture(Timeline *timeline, double now) {
    timeline_place(timeline);
    if (timeline->has_effects && !timeline->desc.animations_off && shows_life(timeline, now))
        return now;
    double next = INFINITY;
    LIST_EACH (lane, timeline->lanes) {
        if (key_property(lane->key) != PROPERTY_VOLUME)
            next = fmin(next, lane_next_change(lane, now));
        if (next == now) return now;
    }
    LIST_EACH (subject, timeline->subjects) {
        double gone_at = subject_gone_at(subject);
        if (gone_at > now) next = fmin(next, gone_at);
    }
    return next;
}
