/* A job outside the cone is run only when it is in the way, and then straight to its end. */
#include "check/actors/rehearsal.h"

#define ANY_END UINT32_MAX

enum { MOVE_LIMIT = 2000000 };

typedef struct {
    Troupe *troupe;
    const Cone *cone;
    Schedule *schedule;
    Map distances; /* By job and goal. */
    LIST(uint32_t *) owned;
} Rehearsal;

static bool make(Rehearsal *r, Move move) {
    LIST_PUSH(*r->schedule, move);
    return r->schedule->count < MOVE_LIMIT && troupe_make_move(r->troupe, move);
}

static const uint32_t *distances_to(Rehearsal *r, Job job, Task task, uint32_t goal) {
    uint64_t key = hash_mix(hash_mix(0, job_key(job)), goal);
    if (map_get(&r->distances, key)) return map_get_pointer(&r->distances, key);
    Repertoire *repertoire = r->troupe->repertoire;
    IndexList goals = {0};
    for (uint32_t i = task.first; i < task.first + task.count; i++) {
        if (goal == ANY_END ? repertoire->deeds.items[i].kind == DEED_END : i == goal)
            LIST_PUSH(goals, i - task.first);
    }
    LIST_PUSH(r->owned, unnoticed_distances(r->cone, repertoire, job, &goals));
    map_put_pointer(&r->distances, key, LIST_LAST(r->owned));
    LIST_FREE(goals);
    return LIST_LAST(r->owned);
}

/* One move of the actor's running errand. `done` gets the deed that it did. */
static bool move_toward(Rehearsal *r, uint32_t actor, uint32_t goal, uint32_t *done) {
    Repertoire *repertoire = r->troupe->repertoire;
    const Errand *top = troupe_top(r->troupe, actor);
    Job job = errand_job(r->troupe, actor, top);
    Task task;
    repertoire_task(repertoire, job.task, &task);
    const uint32_t *distances = distances_to(r, job, task, goal);
    if (distances[top->deed - task.first] == UNREACHED) return false;
    const Deed *deed = errand_deed(r->troupe, top);
    while (deed_is_action(deed)) deed = &repertoire->deeds.items[deed->next];
    *done = (uint32_t)(deed - repertoire->deeds.items);
    uint32_t best = 0;
    for (uint32_t outcome = 1; outcome < deed_outcomes(deed); outcome++) {
        if (distances[deed_after(repertoire, deed, outcome) - task.first] <
            distances[deed_after(repertoire, deed, best) - task.first])
            best = outcome;
    }
    return make(r, (Move){MOVE_RUN, actor, best});
}

static bool is_in_cone(const Rehearsal *r, uint32_t actor) {
    return cone_holds(r->cone, errand_job(r->troupe, actor, troupe_top(r->troupe, actor)));
}

/* Moves the actor's running errand, or whichever that waits for, one nearer to its end. */
static bool hurry(Rehearsal *r, uint32_t actor) {
    Troupe *troupe = r->troupe;
    for (uint32_t hops = 0; hops <= troupe->repertoire->actors.count; hops++) {
        Errand *top = troupe_top(troupe, actor);
        if (!troupe_errand_waits(troupe, actor, top))
            return !is_in_cone(r, actor) && move_toward(r, actor, ANY_END, &(uint32_t){0});
        actor = deed_job(errand_deed(troupe, top), actor).actor;
    }
    return false;
}

/* Until their first errand of the cone can move. */
static bool clear_way(Rehearsal *r, uint32_t actor) {
    while (!is_in_cone(r, actor) ||
           troupe_errand_waits(r->troupe, actor, troupe_top(r->troupe, actor))) {
        if (!hurry(r, actor)) return false;
    }
    return true;
}

static bool release_story(Rehearsal *r) {
    Troupe *troupe = r->troupe;
    for (uint32_t actor = troupe->story.actor; troupe_story_waits(troupe);) {
        const Errand *top = troupe_top(troupe, actor);
        if (!top || top->level == IDLE_LEVEL)
            actor = (actor + 1) % troupe->repertoire->actors.count;
        else if (!hurry(r, actor))
            return false;
    }
    return true;
}

static bool run_to(Rehearsal *r, uint32_t actor, uint32_t goal) {
    Troupe *troupe = r->troupe;
    for (uint32_t done = ANY_END; done != goal;) {
        if (!clear_way(r, actor)) return false;
        const Errand *top = troupe_top(troupe, actor);
        if (top->deed == goal &&
            !deed_is_noticed(r->cone, errand_job(troupe, actor, top), errand_deed(troupe, top)))
            return true;
        if (top->level == IDLE_LEVEL && troupe_story_waits(troupe)
                ? !release_story(r)
                : !move_toward(r, actor, goal, &done))
            return false;
    }
    return true;
}

static bool take(Rehearsal *r, Stride stride, const Order **order) {
    if (stride.kind == MOVE_RUN) return run_to(r, stride.actor, stride.deed);
    if (stride.kind != MOVE_ORDER)
        return (stride.kind != MOVE_BEGIN || clear_way(r, stride.actor)) &&
               make(r, (Move){stride.kind, stride.actor, 0});
    if (!release_story(r)) return false;
    LIST_PUSH(*r->schedule, (Move){.kind = MOVE_ORDER});
    return troupe_obey(r->troupe, *(*order)++);
}

bool rehearse(Troupe *troupe, const Cone *cone, const OrderList *orders, const StrideList *strides,
              Schedule *schedule) {
    Rehearsal r = {.troupe = troupe, .cone = cone, .schedule = schedule};
    const Order *order = orders->items;
    bool is_possible = true;
    LIST_EACH (stride, *strides) is_possible = is_possible && take(&r, *stride, &order);
    LIST_EACH (distances, r.owned) memory_free(*distances);
    LIST_FREE(r.owned);
    map_free(&r.distances);
    return is_possible;
}
