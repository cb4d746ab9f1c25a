/* What a field looks like at one instant: the timeline's camera and light, with the live state. */
#include "stage/field_parts.h"
#include "vm/number.h"

/* The camera looks at this part of a walker's height. */
#define CHEST 0.6

static double number_at(const FieldPlay *play, Property property, double now) {
    return fmin(fmax(timeline_screen_numbers(play->timeline, property, 0, now).at[0], -1e9), 1e9);
}

static Vec3 drawn_at(const Member *member, double lag) {
    return vec3_mix(member->body.at, member->body.before, lag);
}

static double coordinate(Value focus, uint32_t axis) {
    return fmin(fmax(number_to_double(value_field(focus, axis)), -MAP_EXTENT), MAP_EXTENT);
}

/* Leaves the point alone if the focus is on something that is not there. */
static bool find_focus(const FieldPlay *play, Value focus, double lag, Vec3 *point) {
    if (value_tag(focus) == FOCUS_WALKER) {
        const Member *member = field_play_member(play, walker_owner(value_field(focus, 0)));
        if (!member || !member->is_placed) return false;
        *point = drawn_at(member, lag);
        point->y = member->level + member->height * CHEST;
    } else if (value_tag(focus) == FOCUS_SPOT) {
        const MapPlace *spot =
            play->terrain ? field_find_place(play, PLACE_SPOT, value_field(focus, 0), NULL) : NULL;
        if (!spot) return false;
        *point = spot->at;
    } else {
        *point = (Vec3){coordinate(focus, 0), coordinate(focus, 1), coordinate(focus, 2)};
    }
    return true;
}

/* Both ends of a glide may be moving. If its start has gone, it is a cut; if its end has, the
 * camera stays where it was. */
static Vec3 target_at(const FieldPlay *play, double now, double lag) {
    StageSlot slot =
        timeline_slot(play->timeline, WHOLE_SCREEN, property_key(PROPERTY_FIELD_TARGET, 0));
    SlotState state = slot_state_at(&slot, now);
    Vec3 to = play->views[0].camera.target, from;
    find_focus(play, state.value, lag, &to);
    if (!state.cue || !find_focus(play, state.cue->from, lag, &from)) return to;
    return vec3_mix(from, to, cue_progress(state.cue, now));
}

FieldCamera field_play_camera(const FieldPlay *play, double now, double lag) {
    timeline_place(play->timeline);
    double nudges[NUDGE_COUNT];
    for (Nudge i = 0; i < NUDGE_COUNT; i++)
        nudges[i] = play->nudges[i] * field_nudge_share(play, i, now);
    return (FieldCamera){.target = target_at(play, now, lag),
                         .yaw = number_at(play, PROPERTY_FIELD_YAW, now) + nudges[NUDGE_YAW],
                         .pitch = number_at(play, PROPERTY_FIELD_PITCH, now),
                         .distance = number_at(play, PROPERTY_FIELD_DISTANCE, now) *
                                     exp(nudges[NUDGE_ZOOM]),
                         .view = number_at(play, PROPERTY_FIELD_VIEW, now),
                         .is_orthographic = field_property(play, PROPERTY_FIELD_PROJECTION) != 0};
}

static FieldLight light_at(const FieldPlay *play, double now) {
    FieldLight light = {.sun_heading = number_at(play, PROPERTY_SUN_HEADING, now),
                        .sun_elevation = number_at(play, PROPERTY_SUN_ELEVATION, now),
                        .fog = fmax(number_at(play, PROPERTY_FOG, now), 0)};
    for (Tint tint = 0; tint < TINT_COUNT; tint++) {
        Numbers color = timeline_screen_numbers(play->timeline, PROPERTY_SUNLIGHT + tint, 0, now);
        for (int i = 0; i < 4; i++) light.tints[tint][i] = (float)color.at[i];
    }
    return light;
}

static void show_cast(FieldPlay *play, FieldView *view, double lag) {
    play->figures[0].count = 0;
    LIST_EACH (member, play->members) {
        member->figure = play->figures[0].count;
        if (member->is_placed)
            LIST_PUSH(play->figures[0],
                      (Figure){drawn_at(member, lag), member->height, member->sheet,
                               body_frame(&member->body, member->layout, view->camera.yaw)});
    }
    view->figures = play->figures[0].items;
    view->figure_count = play->figures[0].count;
    play->views[0] = *view;
}

/* A map that is on its way out stays as it was last seen. */
static const FieldView *view_of(FieldPlay *play, Str path, double now, double lag, Arena *arena) {
    const Terrain *terrain = field_terrain(play, path);
    if (!terrain) return NULL;
    if (terrain != play->terrain && play->views[1].map == &terrain->map) return &play->views[1];
    FieldView *view = ARENA_NEW(arena, FieldView);
    *view = (FieldView){.map = &terrain->map,
                        .camera = field_play_camera(play, now, lag),
                        .light = light_at(play, now),
                        .smoothing = play->smoothing};
    if (terrain == play->terrain) show_cast(play, view, lag);
    return view;
}

void field_play_show(FieldPlay *play, double now, double lag, StageFrame *frame) {
    FrameContent *sides[] = {&frame->field.from, &frame->field.to};
    for (size_t i = 0; i < COUNT_OF(sides) && play->timeline; i++) {
        if (sides[i]->kind == CONTENT_MAP)
            sides[i]->field = view_of(play, sides[i]->path, now, lag, &frame->arena);
    }
}
