#include "stage/field_parts.h"
#include "vm/number.h"
#include "vm/text.h"

#define TURN_PER_TICK 1.5
#define ZOOM_PER_TICK 0.015
/* Someone in a doorway gives way after this many ticks, so nobody can block what was proved open.
 */
enum { PUSHING_LIMIT = 30 };

static const Property NUDGED[NUDGE_COUNT] = {PROPERTY_FIELD_YAW, PROPERTY_FIELD_DISTANCE};

Terrain *field_terrain(FieldPlay *play, Str path) {
    if (!path.size) return NULL;
    Terrain *terrain = map_get_pointer(&play->terrains, hash_bytes(path));
    if (!terrain) {
        terrain = NEW(Terrain);
        map_put_pointer(&play->terrains, hash_bytes(path), terrain);
        LIST_PUSH(play->loaded, terrain);
        Str bytes = field_map_attachment(&play->stage->vm->program, path);
        terrain->hash = hash_bytes(bytes);
        terrain->is_sound = field_map_read(&terrain->map, bytes);
        if (terrain->is_sound) surface_init(&terrain->surface, &terrain->map);
    }
    return terrain->is_sound ? terrain : NULL;
}

void field_play_reset(FieldPlay *play) {
    while (play->members.count) body_free(&LIST_POP(play->members).body);
    play->timeline = NULL;
    play->terrain = NULL;
    play->pushing = 0;
    memset(play->nudges, 0, sizeof play->nudges);
}

void field_play_free(FieldPlay *play) {
    field_play_reset(play);
    LIST_EACH (terrain, play->loaded) {
        surface_free(&(*terrain)->surface);
        field_map_free(&(*terrain)->map);
        memory_free(*terrain);
    }
    LIST_FREE(play->members);
    LIST_FREE(play->loaded);
    for (size_t i = 0; i < COUNT_OF(play->figures); i++) LIST_FREE(play->figures[i]);
    map_free(&play->terrains);
    interner_free(&play->sheets);
    buffer_free(&play->problem);
}

Member *field_play_member(const FieldPlay *play, OwnerId id) {
    for (uint32_t low = 0, high = play->members.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        Member *member = &play->members.items[middle];
        if (member->id == id) return member;
        if (member->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

Member *field_play_player(const FieldPlay *play) {
    Value id = play->terrain ? field_property(play, PROPERTY_FIELD_PLAYER) : VALUE_NONE;
    return value_is_some(id) ? field_play_member(play, walker_owner(value_field(id, 0))) : NULL;
}

static const char *map_name(const FieldPlay *play) {
    return value_str(value_field(field_property(play, PROPERTY_FIELD), 0)).data;
}

const MapPlace *field_find_place(const FieldPlay *play, PlaceKind kind, Value name,
                                 Buffer *problem) {
    Buffer words = {0};
    text_flatten(name, &words);
    const FieldMap *map = &play->terrain->map;
    const MapPlace *place = field_map_find(map, kind, buffer_str(&words));
    if (!place && problem && !problem->size) {
        NearMiss search = {.word = buffer_str(&words)};
        LIST_EACH (other, map->places) {
            if (other->kind == kind) near_miss_offer(&search, other->name);
        }
        buffer_format(problem, "`%s` has no %s `%s`", map_name(play),
                      kind == PLACE_AREA ? "area" : "spot", search.word.data);
        if (search.best.data) buffer_format(problem, "; did you mean `%s`?", search.best.data);
    }
    buffer_free(&words);
    return place;
}

const Member *field_play_addressed(const FieldPlay *play, Value trigger) {
    if (value_tag(trigger) != TRIGGER_TALK) return NULL;
    return field_play_member(play, walker_owner(value_field(value_field(trigger, 0), WALKER_ID)));
}

bool field_play_goal(const FieldPlay *play, Value trigger, Goal *goal, Buffer *problem) {
    Value subject = value_field(trigger, 0);
    if (value_tag(trigger) == TRIGGER_TALK) {
        const Member *other = field_play_addressed(play, trigger);
        bool is_player = other && other == field_play_player(play);
        if (other && other->is_placed && !is_player) {
            *goal = (Goal){.kind = GOAL_WALKER, .at = other->body.at};
            return true;
        }
        if (!problem) return false;
        text_flatten(value_field(subject, WALKER_NAME), problem);
        buffer_add(problem, str_from(is_player ? " is the player" : " is not on the field"));
        return false;
    }
    bool is_area = value_tag(trigger) == TRIGGER_ENTER;
    const MapPlace *place =
        field_find_place(play, is_area ? PLACE_AREA : PLACE_SPOT, subject, problem);
    if (place) *goal = (Goal){is_area ? GOAL_AREA : GOAL_THING, place->at, place};
    return place;
}

bool field_play_expects(const FieldPlay *play, Value trigger) {
    if (value_tag(trigger) != TRIGGER_TALK) return field_play_goal(play, trigger, &(Goal){0}, NULL);
    const Member *other = field_play_addressed(play, trigger);
    return member_is_expected(other) && other != field_play_player(play);
}

/* `spot` is an Option of its name. */
static void send(FieldPlay *play, Member *member, Value spot, uint32_t manner, bool at_once) {
    uint64_t hash = value_hash(spot);
    if (!value_is_some(spot) ||
        (manner == MANNER_PLACE && member->is_placed && hash == member->spot))
        return;
    const MapPlace *place =
        field_find_place(play, PLACE_SPOT, value_field(spot, 0), &play->problem);
    if (!place) return;
    const Surface *surface = &play->terrain->surface;
    Body *body = &member->body;
    Goal goal = {.kind = GOAL_POINT, .at = place->at};
    member->spot = hash;
    if (manner == MANNER_WALK && member->is_placed) {
        surface_settle(surface, &goal.at);
        if (!body_move_to(body, surface, &goal, PATH_THOROUGH) && !play->problem.size)
            buffer_format(&play->problem, "there is no way to walk to the spot `%s` of `%s`",
                          place->name.data, map_name(play));
        body_turn_to(body, place->heading);
        if (!at_once) return;
        body_arrive(body);
    } else {
        body_place(body, surface, place->at, place->heading);
    }
    member->is_placed = true;
    member->level = body->at.y;
}

static void face(const FieldPlay *play, Body *body, Value facing) {
    Value operand = value_field(facing, 0);
    if (value_tag(facing) == FACING_HEADING)
        body_turn_to(body, property_numbers(PROPERTY_ROTATION, operand).at[0]);
    const Member *other = field_play_member(play, walker_owner(operand));
    if (value_tag(facing) == FACING_TOWARD && other && other->is_placed)
        body_turn_to(body,
                     heading_of(vec3_sub(body_destination(&other->body), body_destination(body))));
}

static double decimal_within(Value number, double low, double high) {
    return fmin(fmax(number_to_double(number), low), high);
}

static void dress(FieldPlay *play, Member *member, Value walker) {
    Value sheet = value_field(walker, WALKER_SHEET), index = value_field(sheet, SHEET_INDEX);
    uint32_t number = interner_add(&play->sheets, value_str(value_field(sheet, SHEET_IMAGE)));
    member->sheet = play->sheets.strings.items[number];
    member->layout = (SheetLayout){(uint8_t)value_int(value_field(sheet, SHEET_FRAMES)),
                                   value_field(sheet, SHEET_DIAGONALS) != 0, value_is_some(index),
                                   (uint8_t)value_int(value_field(index, 0))};
    member->height = (float)decimal_within(value_field(walker, WALKER_HEIGHT), 0.001, 100);
    member->body.speed = decimal_within(value_field(walker, WALKER_SPEED), 0.1, 60);
}

/* Makes the members those of the screen, and keeps the bodies of those who stay. */
static void gather_cast(FieldPlay *play, bool is_same_map) {
    Value owners = screen_owners(play->timeline->desc.screen);
    __typeof__(play->members) cast = {0};
    uint32_t first = owners_position(owners, FIRST_WALKER);
    cast.capacity = value_count(owners) - first + 1;
    cast.items = NEW_ARRAY(Member, cast.capacity);
    for (uint32_t i = first; i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        OwnerId id = owner_id(owner);
        Value walker = owner_get(play->stage, owner, property_key(PROPERTY_WALKER, 0));
        if (!value_is_some(walker) || (cast.count && id <= LIST_LAST(cast).id)) continue;
        Member *known = field_play_member(play, id), member = known ? *known : (Member){.id = id};
        if (known) known->body = (Body){0};
        dress(play, &member, walker);
        const Lane *lane = field_lane(play, id, PROPERTY_PLACEMENT);
        member.orders[ORDERS_TO_GO] = lane;
        member.orders[ORDERS_TO_FACE] = field_lane(play, id, PROPERTY_FACING);
        memset(member.obeyed, 0, sizeof member.obeyed);
        if (!lane)
            send(play, &member, owner_get(play->stage, owner, property_key(PROPERTY_PLACEMENT, 0)),
                 MANNER_PLACE, true);
        else if (!member.is_placed && is_same_map)
            send(play, &member, lane->initial, MANNER_PLACE, true);
        LIST_PUSH(cast, member);
    }
    LIST_EACH (member, play->members) body_free(&member->body);
    LIST_FREE(play->members);
    play->members = cast;
    play->has_orders = true;
}

void field_play_enter(FieldPlay *play, Timeline *timeline) {
    const TimelineDesc *desc = &timeline->desc;
    Value content = screen_get(play->stage, desc->screen, PROPERTY_FIELD);
    Terrain *terrain = field_terrain(play, value_str(value_field(content, 0)));
    if (terrain != play->terrain) {
        __typeof__(play->figures[0]) spare = play->figures[1];
        play->views[1] = play->views[0];
        play->figures[1] = play->figures[0];
        play->views[0] = (FieldView){0};
        play->figures[0] = spare;
        field_play_reset(play);
    }
    play->timeline = timeline;
    play->terrain = terrain;
    buffer_truncate(&play->problem, 0);
    if (!terrain) return;
    gather_cast(play, value_equal(content, screen_get(play->stage, desc->before, PROPERTY_FIELD)));
    for (Nudge nudge = 0; nudge < NUDGE_COUNT; nudge++) {
        play->yields[nudge] = field_property(play, PROPERTY_FIELD_LOCK) ||
                              !value_equal(field_property(play, NUDGED[nudge]),
                                           screen_get(play->stage, desc->before, NUDGED[nudge]));
    }
    Value target = field_property(play, PROPERTY_FIELD_TARGET);
    if (value_tag(target) == FOCUS_SPOT)
        field_find_place(play, PLACE_SPOT, value_field(target, 0), &play->problem);
}

double field_nudge_share(const FieldPlay *play, Nudge nudge, double now) {
    if (!play->yields[nudge]) return 1;
    const Lane *lane = field_lane(play, WHOLE_SCREEN, NUDGED[nudge]);
    const TimedCue *cue = lane ? lane->played[0] : NULL;
    return !cue || now >= cue->end ? 0 : now < cue->start ? 1 : 1 - cue_progress(cue, now);
}

/* In the order written, even if a mark has put a later one earlier. */
static const TimedCue *next_order(const Member *member, OrderKind kind) {
    const Lane *lane = member->orders[kind];
    return lane && member->obeyed[kind] < lane->written_count ? lane->written[member->obeyed[kind]]
                                                              : NULL;
}

void field_play_obey(FieldPlay *play, double now, bool at_once) {
    if (!play->terrain) return;
    timeline_place(play->timeline);
    /* Everyone moves first, so that there is someone to turn toward. */
    bool are_left = false;
    for (OrderKind kind = 0; kind < ORDER_KIND_COUNT && play->has_orders; kind++) {
        LIST_EACH (member, play->members) {
            for (const TimedCue *cue; (cue = next_order(member, kind)) && cue->start <= now;) {
                member->obeyed[kind]++;
                if (kind == ORDERS_TO_FACE)
                    face(play, &member->body, cue->value);
                else
                    send(play, member, cue->value, value_tag(value_field(cue->how, ORDER_MANNER)),
                         at_once);
            }
            are_left |= next_order(member, kind) != NULL;
        }
    }
    play->has_orders = are_left;
    for (Nudge nudge = 0; nudge < NUDGE_COUNT; nudge++) {
        if (field_nudge_share(play, nudge, now) != 0) continue;
        play->nudges[nudge] = 0;
        play->yields[nudge] = false;
    }
}

void field_play_finish(FieldPlay *play, double now) {
    field_play_obey(play, now, true);
    LIST_EACH (member, play->members) {
        body_arrive(&member->body);
        member->level = member->body.at.y;
    }
}

/* Whoever the body has just walked into. */
static const Body *find_bumped(const FieldPlay *play, const Body *body) {
    LIST_EACH (member, play->members) {
        const Body *other = &member->body;
        double distance = level_distance(body->at, other->at);
        if (other != body && member->is_placed && fabs(other->at.y - body->at.y) < 1 &&
            distance < 2.4 * BODY_RADIUS && distance < level_distance(body->before, other->at))
            return other;
    }
    return NULL;
}

static void steer(FieldPlay *play, Body *body, double heading) {
    const Surface *surface = &play->terrain->surface;
    body_steer(body, surface, heading);
    const Body *other = find_bumped(play, body);
    play->pushing = other ? play->pushing + 1 : 0;
    if (!other || play->pushing > PUSHING_LIMIT) return;
    body->at = body->before;
    double toward = heading_of(vec3_sub(other->at, body->at)),
           aside = remainder(heading - toward, 360);
    if (fabs(aside) < 35) return;
    body_steer(body, surface, toward + copysign(90, aside));
    body->heading = remainder(heading, 360);
}

void field_play_tick(FieldPlay *play, double now, Steering steering) {
    if (!play->terrain) return;
    field_play_obey(play, now, false);
    if (!field_property(play, PROPERTY_FIELD_LOCK)) {
        double *nudges = play->nudges, zoom = nudges[NUDGE_ZOOM] + steering.zoom * ZOOM_PER_TICK;
        nudges[NUDGE_YAW] = remainder(nudges[NUDGE_YAW] + steering.turn * TURN_PER_TICK, 360);
        nudges[NUDGE_ZOOM] = fmin(fmax(zoom, -ZOOM_RANGE), ZOOM_RANGE);
    }
    const Member *steered =
        steering.right != 0 || steering.ahead != 0 ? field_play_player(play) : NULL;
    LIST_EACH (member, play->members) {
        if (member == steered && member->is_placed)
            steer(play, &member->body,
                  field_play_camera(play, now, 0).yaw +
                      heading_of((Vec3){steering.right, 0, -steering.ahead}));
        else if (body_is_moving(&member->body))
            body_tick(&member->body, &play->terrain->surface);
        else
            member->body.before = member->body.at;
        double behind = member->level - member->body.at.y;
        member->level = member->body.at.y + (fabs(behind) > 0.002 ? behind * 0.85 : 0);
    }
}

bool field_play_is_busy(const FieldPlay *play) {
    LIST_EACH (member, play->members) {
        if (body_is_moving(&member->body) || member->level != member->body.at.y) return true;
        for (OrderKind kind = 0; kind < ORDER_KIND_COUNT && play->has_orders; kind++) {
            const TimedCue *order = next_order(member, kind);
            if (order && isfinite(order->start)) return true;
        }
    }
    return false;
}
