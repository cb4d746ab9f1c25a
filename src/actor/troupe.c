#include "actor/troupe.h"

void troupe_init(Troupe *troupe, Repertoire *repertoire) {
    *troupe = (Troupe){.repertoire = repertoire,
                       .tops = NEW_ARRAY(uint32_t, repertoire->actors.count + 1)};
    /* Room for everyone to idle. */
    troupe->errands.capacity = repertoire->actors.count + 1;
    troupe->errands.items = NEW_ARRAY(Errand, troupe->errands.capacity);
    troupe_forget(troupe);
}

void troupe_destroy(Troupe *troupe) {
    memory_free(troupe->tops);
    LIST_FREE(troupe->errands);
}

void troupe_forget(Troupe *troupe) {
    troupe->errands.count = 1;
    troupe->spare = troupe->requested = troupe->last_ticket = 0;
    troupe->story = (StoryWait){0};
}

void troupe_copy_errands(const Troupe *from, Troupe *to) {
    LIST_RESERVE(to->errands, from->errands.count);
    memcpy(to->errands.items, from->errands.items, from->errands.count * sizeof(Errand));
    to->errands.count = from->errands.count;
    to->spare = from->spare;
    to->last_ticket = from->last_ticket;
    to->requested = from->requested;
    to->story = from->story;
}

bool troupe_start(Troupe *troupe) {
    const Repertoire *repertoire = troupe->repertoire;
    troupe_forget(troupe);
    memset(troupe->tops, 0, repertoire->actors.count * sizeof *troupe->tops);
    for (uint32_t actor = 0; actor < repertoire->actors.count; actor++) {
        Job idle;
        if (actor_habit(repertoire, actor, ACTOR_IDLE, &idle) && !troupe_request(troupe, idle))
            return false;
    }
    return true;
}

uint32_t troupe_insert(Troupe *troupe, uint32_t actor, uint32_t above, Errand errand) {
    uint32_t number = troupe->spare ? troupe->spare : troupe->errands.count;
    if (troupe->spare)
        troupe->spare = troupe->errands.items[number].below;
    else
        LIST_PUSH(troupe->errands, errand);
    uint32_t *link = above ? &troupe->errands.items[above].below : &troupe->tops[actor];
    errand.below = *link;
    troupe->errands.items[number] = errand;
    *link = number;
    troupe->requested += errand.level != IDLE_LEVEL;
    return number;
}

uint32_t troupe_request(Troupe *troupe, Job job) {
    Task task;
    if (!repertoire_task(troupe->repertoire, job.task, &task)) return 0;
    uint32_t above = 0;
    EACH_ERRAND (errand, troupe, job.actor) {
        if (errand->level > job.level) break;
        if (errand->level == job.level && !errand->has_begun && errand->deed == task.first)
            return errand->ticket;
        above = (uint32_t)(errand - troupe->errands.items);
    }
    troupe->last_ticket = troupe->last_ticket % UINT32_MAX + 1;
    troupe_insert(
        troupe, job.actor, above,
        (Errand){.deed = task.first, .ticket = troupe->last_ticket, .level = (uint8_t)job.level});
    return troupe->last_ticket;
}

bool troupe_obey(Troupe *troupe, Order order) {
    troupe->story = (StoryWait){.joins = order.tag == ORDER_JOIN};
    if (order.tag >= ORDER_JOIN) return true;
    uint32_t ticket = troupe_request(troupe, order.job);
    if (order.tag == ORDER_REQUEST_AND_WAIT)
        troupe->story = (StoryWait){.actor = order.job.actor, .ticket = ticket};
    return ticket;
}

static void finish(Troupe *troupe, uint32_t actor) {
    uint32_t number = troupe->tops[actor];
    Errand *errand = &troupe->errands.items[number];
    troupe->tops[actor] = errand->below;
    errand->below = troupe->spare;
    troupe->spare = number;
    troupe->requested--;
}

bool troupe_step(Troupe *troupe, uint32_t actor, uint32_t outcome) {
    uint32_t number = troupe->tops[actor];
    Errand *errand = &troupe->errands.items[number];
    const Deed *deed = errand_deed(troupe, errand);
    errand->has_begun = true;
    errand->ticks = 0;
    if (deed->kind == DEED_END && errand->level != IDLE_LEVEL) {
        finish(troupe, actor);
        return true;
    }
    bool waits = deed->kind == DEED_REQUEST_AND_WAIT;
    if (!waits) errand->deed = deed_after(troupe->repertoire, deed, outcome);
    if (!deed_is_request(deed)) return true;
    uint32_t ticket = troupe_request(troupe, deed_job(deed, actor));
    if (waits) troupe->errands.items[number].awaited = ticket;
    return ticket;
}

uint32_t troupe_position(const Troupe *troupe, uint32_t actor, uint32_t ticket) {
    uint32_t position = 1;
    EACH_ERRAND (errand, troupe, actor) {
        if (errand->ticket == ticket) return position;
        position++;
    }
    return 0;
}

bool troupe_errand_waits(Troupe *troupe, uint32_t actor, Errand *errand) {
    if (!errand->awaited) return false;
    const Deed *deed = errand_deed(troupe, errand);
    if (troupe_position(troupe, deed_job(deed, actor).actor, errand->awaited)) return true;
    errand->awaited = 0;
    errand->deed = deed->next;
    return false;
}

bool troupe_story_waits(Troupe *troupe) {
    StoryWait wait = troupe->story;
    if (wait.joins ? troupe->requested
                   : wait.ticket && troupe_position(troupe, wait.actor, wait.ticket))
        return true;
    troupe->story = (StoryWait){0};
    return false;
}

bool troupe_can_move(Troupe *troupe, uint32_t actor) {
    Errand *top = troupe_top(troupe, actor);
    if (!top || troupe_errand_waits(troupe, actor, top)) return false;
    return top->level != IDLE_LEVEL || !deed_is_request(errand_deed(troupe, top)) ||
           !troupe_story_waits(troupe);
}

bool troupe_is_stuck(Troupe *troupe) {
    for (uint32_t actor = 0; actor < troupe->repertoire->actors.count; actor++) {
        if (troupe_can_move(troupe, actor) && troupe_top(troupe, actor)->level != IDLE_LEVEL)
            return false;
    }
    return troupe->requested;
}

void troupe_run_down(Troupe *troupe, Random *random) {
    enum { TURNS = 20 * TASK_DEED_LIMIT };
    uint32_t count = troupe->repertoire->actors.count;
    for (uint32_t turn = 0, still = 0; turn < TURNS && still < count; turn++) {
        uint32_t actor = turn % count;
        if (!troupe_can_move(troupe, actor) || troupe_top(troupe, actor)->level == IDLE_LEVEL) {
            still++;
            continue;
        }
        uint32_t outcomes = deed_outcomes(errand_deed(troupe, troupe_top(troupe, actor)));
        troupe_step(troupe, actor, outcomes > 1 ? (uint32_t)random_up_to(random, outcomes - 1) : 0);
        still = 0;
    }
}

bool troupe_runs_for_ever(const Troupe *troupe) {
    Troupe copy;
    troupe_init(&copy, troupe->repertoire);
    troupe_copy_errands(troupe, &copy);
    memcpy(copy.tops, troupe->tops, troupe->repertoire->actors.count * sizeof *copy.tops);
    Random random = random_seeded(1);
    troupe_run_down(&copy, &random);
    bool waits = troupe_story_waits(&copy);
    troupe_destroy(&copy);
    return waits;
}
