/* A field's live state as bytes, for saves and rollback. */
#include "field/wire_space.h"
#include "stage/field_parts.h"

enum { LIVE_VERSION = 1 };

static void write_member(const Member *member, Buffer *out) {
    const Body *body = &member->body;
    wire_add_number(out, (uint64_t)(member->id - FIRST_WALKER));
    wire_add_word(out, member->spot);
    for (OrderKind kind = 0; kind < ORDER_KIND_COUNT; kind++)
        wire_add_number(out, member->obeyed[kind]);
    wire_add_point(out, body->at);
    wire_add_real(out, body->heading);
    wire_add_number(out, body->way.count - body->next);
    for (uint32_t i = body->next; i < body->way.count; i++) wire_add_point(out, body->way.items[i]);
    wire_add_number(out, !isnan(body->last_heading));
    if (!isnan(body->last_heading)) wire_add_real(out, body->last_heading);
}

void field_play_write(const FieldPlay *play, Buffer *out) {
    if (!play->terrain) return;
    wire_add_number(out, LIVE_VERSION);
    wire_add_word(out, play->terrain->hash);
    for (Nudge nudge = 0; nudge < NUDGE_COUNT; nudge++) {
        wire_add_real(out, play->nudges[nudge]);
        wire_add_number(out, play->yields[nudge]);
    }
    LIST_EACH (member, play->members) {
        if (member->is_placed) write_member(member, out);
    }
}

/* Another build may have sent them to another spot, and then that holds. */
static bool still_fits(const FieldPlay *play, const Member *member, const Member *saved) {
    const Lane *lane = member->orders[ORDERS_TO_GO];
    if (lane && saved->obeyed[ORDERS_TO_GO] < lane->written_count) return true;
    ScreenPart part = {member->id, property_key(PROPERTY_PLACEMENT, 0)};
    return saved->spot ==
           value_hash(screen_part_value(play->stage, play->timeline->desc.screen, part));
}

/* On a map that has been edited, the others go to their spots, which may have moved. The player
 * stays if they could have walked there from theirs. */
static bool survives_edit(const FieldPlay *play, const Member *member, Body *saved) {
    ScreenPart part = {member->id, property_key(PROPERTY_PLACEMENT, 0)};
    Value name = value_field(screen_part_value(play->stage, play->timeline->desc.screen, part), 0);
    const MapPlace *spot =
        member == field_play_player(play) ? field_find_place(play, PLACE_SPOT, name, NULL) : NULL;
    if (!spot) return false;
    const Surface *surface = &play->terrain->surface;
    Goal goal = {.kind = GOAL_POINT, .at = saved->at};
    double heading = saved->heading;
    body_place(saved, surface, spot->at, 0);
    bool is_reached = body_move_to(saved, surface, &goal, PATH_THOROUGH);
    body_place(saved, surface, goal.at, heading);
    return is_reached;
}

static void read_member(FieldPlay *play, Wire *wire, bool is_same_map) {
    Member *member = field_play_member(play, FIRST_WALKER + (OwnerId)wire_number(wire, UINT16_MAX));
    Member saved = member ? *member : (Member){0};
    Body *body = &saved.body;
    *body = (Body){.speed = body->speed};
    saved.spot = wire_word(wire);
    for (OrderKind kind = 0; kind < ORDER_KIND_COUNT; kind++)
        saved.obeyed[kind] = (uint32_t)wire_number(wire, CUE_LIMIT);
    body->at = body->before = wire_point(wire);
    body->heading = wire_real(wire);
    for (uint32_t left = wire_count(wire); left && !wire->failed; left--)
        LIST_PUSH(body->way, wire_point(wire));
    body->last_heading = wire_number(wire, 1) ? wire_real(wire) : NAN;
    saved.level = body->at.y;
    saved.is_placed = true;
    bool fits = member && !wire->failed && still_fits(play, member, &saved) &&
                (is_same_map || survives_edit(play, member, body));
    body_free(fits ? &member->body : body);
    if (fits) *member = saved;
}

void field_play_read(FieldPlay *play, Str bytes) {
    Wire wire = {.rest = bytes};
    if (!play->terrain || wire_number(&wire, LIVE_VERSION) != LIVE_VERSION) return;
    bool is_same_map = wire_word(&wire) == play->terrain->hash;
    for (Nudge nudge = 0; nudge < NUDGE_COUNT; nudge++) {
        double most = nudge == NUDGE_ZOOM ? ZOOM_RANGE : 180, saved = wire_real(&wire);
        play->nudges[nudge] = fmin(fmax(saved, -most), most);
        play->yields[nudge] = wire_number(&wire, 1);
    }
    while (wire.rest.size && !wire.failed) read_member(play, &wire, is_same_map);
}
