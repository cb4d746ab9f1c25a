/* What each action does to a walker. For an actor without one, or with a target that is not there,
 * it only takes its time. */
#include "actor/company.h"
#include "stage/field_parts.h"
#include "vm/number.h"

/* Of a search for a way: it covers a map of some 200 tiles a side. */
enum { WALK_EFFORT = 10 * PATH_QUICK };

typedef struct {
    Goal goal;
    double heading; /* NAN unless it is a spot. */
} Target;

static bool find_target(const Company *company, uint32_t actor, const Deed *deed, Target *target) {
    const FieldPlay *field = company->field;
    uint32_t other = deed_job(deed, actor).actor;
    if (value_is_actor(deed->subject) || value_is_walker(deed->subject)) {
        const Member *member =
            other != NO_ACTOR ? company_member(company, other)
            : value_is_walker(deed->subject)
                ? field_play_member(field, walker_owner(value_field(deed->subject, WALKER_ID)))
                : NULL;
        if (!member || !member->is_placed) return false;
        Vec3 at = deed->kind == DEED_TURN ? member->body.at : body_destination(&member->body);
        *target = (Target){{.kind = GOAL_WALKER, .at = at}, NAN};
    } else {
        const MapPlace *spot = field_find_place(field, PLACE_SPOT, deed->subject, NULL);
        if (!spot) return false;
        *target = (Target){{.kind = GOAL_POINT, .at = spot->at}, spot->heading};
    }
    if (deed->has_offset)
        *target =
            (Target){{.kind = GOAL_POINT, .at = vec3_add(target->goal.at, deed->offset)}, NAN};
    return true;
}

static uint32_t walk(Company *company, uint32_t actor, Body *body, Target target) {
    const Surface *surface = &company->field->terrain->surface;
    if (target.goal.kind == GOAL_POINT) surface_settle(surface, &target.goal.at);
    body_move_to(body, surface, &target.goal, WALK_EFFORT);
    if (!isnan(target.heading)) body_turn_to(body, target.heading);
    company->performers[actor].is_walking = true;
    double length = 0;
    for (uint32_t i = 0; i < body->way.count; i++)
        length += level_distance(i ? body->way.items[i - 1] : body->at, body->way.items[i]);
    return (uint32_t)fmin(length / body->speed * FIELD_TICKS_PER_SECOND, 1e9) + 1;
}

uint32_t company_begin_action(Company *company, uint32_t actor, const Deed *deed) {
    const CompanyHost *host = &company->host;
    if (deed->kind == DEED_SAY) return host->say(host->context, actor, deed);
    if (deed->kind == DEED_PLAY_SOUND || deed->kind == DEED_START_SOUND) {
        uint32_t ticks = host->play_sound(host->context, deed->subject);
        return deed->kind == DEED_PLAY_SOUND ? MAX(ticks, 1) : 1;
    }
    Member *member = company_member(company, actor);
    if (!member) return deed->ticks;
    Body *body = &member->body;
    if (deed->kind == DEED_FACE)
        body_turn_to(body, property_numbers(PROPERTY_ROTATION, deed->subject).at[0]);
    Target target;
    if (!deed_has_target(deed) || !find_target(company, actor, deed, &target)) return deed->ticks;
    if (deed->kind == DEED_MOVE) return walk(company, actor, body, target);
    if (deed->kind == DEED_WARP) {
        body_place(body, &company->field->terrain->surface, target.goal.at,
                   isnan(target.heading) ? body->heading : target.heading);
        member->level = body->at.y;
        company->has_strays = true;
    } else if (level_distance(target.goal.at, body->at) > 1e-6) {
        body_turn_to(body, heading_of(vec3_sub(target.goal.at, body->at)));
    }
    return deed->ticks;
}

void company_show(const Company *company, double lag) {
    FieldPlay *field = company->field;
    for (uint32_t actor = 0; actor < company->repertoire.actors.count; actor++) {
        const Deed *deed = company_action(company, actor);
        const Member *member = deed ? company_member(company, actor) : NULL;
        if (!member || member->figure >= field->figures[0].count) continue;
        Figure *figure = &field->figures[0].items[member->figure];
        double left = troupe_top(&company->troupe, actor)->ticks - 1 + lag;
        double progress = fmin(fmax(1 - left / deed->ticks, 0), 1);
        if (deed->kind == DEED_HOP) {
            double height = fmin(fmax(number_to_double(deed->subject), -100), 100);
            figure->at.y += 4 * height * progress * (1 - progress);
        } else if (deed->kind == DEED_POSE) {
            uint32_t frames = MAX((uint8_t)value_int(value_field(deed->subject, 1)), 1);
            figure->sheet = value_str(value_field(deed->subject, 0));
            figure->frame =
                (SheetFrame){MIN((uint32_t)(progress * frames), frames - 1), 0, frames, 1};
        }
    }
}
