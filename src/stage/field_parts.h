/* Shared by the files behind field_play.h. */
#pragma once

#include "stage/field_play.h"
#include "stage/timeline_parts.h"

/* The fields and variants of std/screen/field.kis. */
enum { WALKER_ID, WALKER_NAME, WALKER_SHEET, WALKER_HEIGHT, WALKER_SPEED };
enum { SHEET_IMAGE, SHEET_FRAMES, SHEET_DIAGONALS, SHEET_INDEX };
enum { TRIGGER_TALK, TRIGGER_EXAMINE, TRIGGER_ENTER };
enum { FOCUS_ORIGIN, FOCUS_POINT, FOCUS_SPOT, FOCUS_WALKER };
enum { ORDER_MANNER = TWEEN_DELAY + 1 };
enum { MANNER_PLACE, MANNER_WARP, MANNER_WALK };
enum { FACING_UNCHANGED, FACING_HEADING, FACING_TOWARD };

#define ZOOM_RANGE 0.7 /* About half to twice the distance. */

static inline OwnerId walker_owner(Value id) {
    return FIRST_WALKER + (uint16_t)value_int(id);
}

/* For a value that is a `Walker`, an `Actor` or a `Text`. */
static inline bool value_is_walker(Value value) {
    return value_count(value) == WALKER_SPEED + 1 && value_is_int(value_field(value, WALKER_ID));
}

static inline Value field_property(const FieldPlay *play, Property property) {
    return screen_get(play->stage, play->timeline->desc.screen, property);
}

static inline const Lane *field_lane(const FieldPlay *play, OwnerId owner, Property property) {
    return timeline_slot(play->timeline, owner, property_key(property, 0)).lane;
}

/* NULL unless the path is that of a map. */
Terrain *field_terrain(FieldPlay *play, Str path);
/* By a name that is a Text. NULL, with the reason added to `problem` if that is given and empty. */
const MapPlace *field_find_place(const FieldPlay *play, PlaceKind kind, Value name,
                                 Buffer *problem);
/* How much is left of the player's nudge while a render takes the camera back. */
double field_nudge_share(const FieldPlay *play, Nudge nudge, double now);
