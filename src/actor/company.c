#include "actor/company.h"

#include "stage/field_parts.h"

void company_init(Company *company, FieldPlay *field, CompanyHost host) {
    *company = (Company){.field = field, .host = host};
    repertoire_init(&company->repertoire, field->stage->vm);
    troupe_init(&company->troupe, &company->repertoire);
    company->performers = NEW_ARRAY(Performer, company->repertoire.actors.count + 1);
}

void company_destroy(Company *company) {
    memory_free(company->performers);
    troupe_destroy(&company->troupe);
    repertoire_destroy(&company->repertoire);
}

bool company_start(Company *company, uint64_t seed) {
    memset(company->performers, 0, company->repertoire.actors.count * sizeof(Performer));
    company->random = random_seeded(seed);
    company->addressed = 0;
    company->has_strays = false;
    return troupe_start(&company->troupe);
}

static const Member *find_body(const FieldPlay *field, Value body) {
    if (!field->terrain || value_tag(body) == BODY_NOBODY) return NULL;
    if (value_tag(body) == BODY_PLAYER) return field_play_player(field);
    Value id = value_field(body, 0);
    if (value_tag(body) == BODY_PARTY) {
        Value party = field_property(field, PROPERTY_FIELD_PARTY);
        if ((uint64_t)value_int(id) >= value_count(party)) return NULL;
        id = value_field(party, (uint32_t)value_int(id));
    }
    return field_play_member(field, walker_owner(id));
}

bool company_enter(Company *company, const CompanyEntrance *entrance) {
    if (!entrance->follows_on && !company_start(company, entrance->seed)) return false;
    bool has_obeyed = company_read(company, entrance->live);
    for (uint32_t actor = 0; actor < company->repertoire.actors.count; actor++) {
        Value body = value_field(company->repertoire.actors.items[actor], ACTOR_BODY);
        const Member *member = find_body(company->field, body);
        Performer *performer = &company->performers[actor];
        performer->member = member ? (uint32_t)(member - company->field->members.items) + 1 : 0;
        performer->is_absent = !member && value_tag(body) != BODY_NOBODY;
    }
    if (has_obeyed) return true;
    LIST_EACH (value, *entrance->orders) {
        Order order;
        if (!repertoire_read_order(&company->repertoire, *value, &order) ||
            !troupe_obey(&company->troupe, order))
            return false;
        if (order.tag == ORDER_EXPLORE) company->addressed = 0;
    }
    return true;
}

static bool rests(const Company *company, uint32_t actor, const Errand *top) {
    if (top->level != IDLE_LEVEL) return false;
    const Member *member = company_member(company, actor);
    return company->performers[actor].is_absent || (member && member->id == company->addressed);
}

static void hand_over(Company *company, uint32_t actor, uint32_t ticket) {
    Performer *performer = &company->performers[actor];
    Member *member = company_member(company, actor);
    if (performer->is_walking && member) body_stop(&member->body);
    performer->is_walking = false;
    performer->ticket = ticket;
}

/* Does the deeds that take no time, up to an action. The end of a task takes the rest of the tick,
 * and so does an interruption. */
static bool go_to_action(Company *company, uint32_t actor) {
    Troupe *troupe = &company->troupe;
    uint32_t number = troupe->tops[actor];
    for (uint32_t done = 0; troupe->tops[actor] == number && troupe_can_move(troupe, actor);
         done++) {
        const Deed *deed = errand_deed(troupe, troupe_top(troupe, actor));
        if (deed_is_action(deed)) return true;
        if (done > GAME_DEED_LIMIT)
            return vm_fail(company->repertoire.vm, E8202, "a task goes round without blocking");
        bool ends = deed->kind == DEED_END;
        uint64_t outcome =
            deed->kind == DEED_DRAW ? random_up_to(&company->random, deed->ticks - 1) : 0;
        if (!troupe_step(troupe, actor, (uint32_t)outcome)) return false;
        if (ends) break;
    }
    company->performers[actor].ticket = 0;
    return true;
}

static bool take_turn(Company *company, uint32_t actor, Errand *top) {
    Troupe *troupe = &company->troupe;
    Performer *performer = &company->performers[actor];
    const Deed *deed = errand_deed(troupe, top);
    if (UNLIKELY(performer->ticket != top->ticket)) {
        hand_over(company, actor, top->ticket);
        /* A walk is found afresh, from wherever the interruption has left them. */
        if (deed->kind == DEED_MOVE) top->ticks = 0;
    }
    if (top->ticks && !--top->ticks) {
        performer->is_walking = false;
        top->deed = deed->next;
        deed = errand_deed(troupe, top);
    }
    if (UNLIKELY(!deed_is_action(deed))) {
        if (!go_to_action(company, actor)) return false;
        if (!performer->ticket) return true;
        top = troupe_top(troupe, actor);
        deed = errand_deed(troupe, top);
    }
    top->has_begun = true;
    if (deed->kind == DEED_GLIDE) {
        Member *member = company_member(company, actor);
        if (member) member->body.at = vec3_add(member->body.at, deed->offset);
        company->has_strays = true;
    }
    if (!top->ticks)
        top->ticks = deed->kind == DEED_GLIDE || deed->kind == DEED_WAIT
                         ? deed->ticks
                         : company_begin_action(company, actor, deed);
    return true;
}

bool company_tick(Company *company) {
    for (uint32_t actor = 0, count = company->repertoire.actors.count; actor < count; actor++) {
        Errand *top = troupe_top(&company->troupe, actor);
        if (!top) continue;
        if (rests(company, actor, top))
            hand_over(company, actor, 0);
        else if (!take_turn(company, actor, top))
            return false;
    }
    return true;
}

uint32_t company_quiet_ticks(Company *company) {
    uint32_t quiet = UINT32_MAX;
    for (uint32_t actor = 0; actor < company->repertoire.actors.count && quiet; actor++) {
        const Errand *top = troupe_top(&company->troupe, actor);
        uint32_t ticket = company->performers[actor].ticket;
        if (!top ||
            (rests(company, actor, top) ? !ticket : !troupe_can_move(&company->troupe, actor)))
            continue;
        DeedKind kind = errand_deed(&company->troupe, top)->kind;
        bool is_still = kind == DEED_WAIT || kind == DEED_SAY || kind == DEED_PLAY_SOUND;
        quiet = is_still && top->ticks && ticket == top->ticket ? MIN(quiet, top->ticks - 1) : 0;
    }
    return quiet;
}

bool company_prompt(Company *company, uint32_t actor, uint32_t habit) {
    Job job;
    return !actor_habit(&company->repertoire, actor, habit, &job) ||
           troupe_request(&company->troupe, job);
}

bool company_feel(Company *company, const Member *player) {
    for (uint32_t actor = 0; actor < company->repertoire.actors.count; actor++) {
        const Member *member = company_member(company, actor);
        Performer *performer = &company->performers[actor];
        if (!member || member == player) continue;
        /* They part further off than they meet, so that leaning on someone is one touch. */
        bool was_touched = performer->is_touched;
        performer->is_touched =
            fabs(member->body.at.y - player->body.at.y) < 1 &&
            level_distance(member->body.at, player->body.at) < (was_touched ? 5 : 3) * BODY_RADIUS;
        if (performer->is_touched && !was_touched &&
            !company_prompt(company, actor, ACTOR_ON_TOUCH))
            return false;
    }
    return true;
}

bool company_dismiss_lines(Company *company) {
    bool found = false;
    for (uint32_t actor = 0; actor < company->repertoire.actors.count; actor++) {
        const Deed *deed = company_action(company, actor);
        if (!deed || deed->kind != DEED_SAY) continue;
        troupe_top(&company->troupe, actor)->ticks = 1;
        found = true;
    }
    return found;
}
