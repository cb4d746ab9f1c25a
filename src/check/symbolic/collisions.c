#include "check/symbolic/collisions.h"

#include "base/random.h"
#include "check/symbolic/steer.h"

enum {
    RUNS_PER_FAMILY = 48,
    STRONGEST_TASTE = 16, /* In doublings of an option's odds. */
    LAP_DOUBLINGS = 5,
    DECISION_LIMIT = 2000,
    ARRIVAL_LIMIT = 500000,
    FIRST_WINDOW = 200,
    WINDOW_GROWTH = 8,
};

typedef struct {
    uint32_t run, lap;
    Value shown;
} Arrival;

typedef struct {
    Prover *prover;
    const Query *query;
    const bool *leads_to_goal;
    LIST(Arrival) arrivals;
    Map by_state; /* An arrival, plus one. */
    Arrival met[2];
    bool has_met;
    /* Of the current run. */
    Arrival now;
    uint32_t last_lap, decisions;
    uint64_t tastes;
    Random random;
} Collider;

/* The runs of a family share their tastes, so they keep to a few options and are likelier to meet.
 */
static uint64_t cost_of_option(void *context, uint32_t option, const Value *values) {
    Collider *c = context;
    (void)values;
    if (!c->leads_to_goal[option] || c->now.lap > c->last_lap || c->decisions > DECISION_LIMIT)
        return OPTION_REFUSED;
    uint64_t strongest = c->tastes % 3 * STRONGEST_TASTE / 2;
    return random_next(&c->random) >> 32 >> (hash_mix(c->tastes, option) >> 32) % (strongest + 1);
}

static void count_decision(void *context, uint32_t option) {
    (void)option;
    ((Collider *)context)->decisions++;
}

static bool note_arrival(void *context, const Value *values) {
    Collider *c = context;
    Model *model = &c->prover->model;
    if (c->has_met) return c->now.lap++ == c->last_lap;
    uint64_t state = c->prover->track.hashes[0];
    LIST_EACH (local, model->nodes.items[c->query->goal].locals)
        state += hash_variable(*local, values[*local]);
    c->now.shown = term_evaluate(&model->terms, c->query->varying, values);
    uint64_t known = map_get(&c->by_state, state);
    if (!known) {
        LIST_PUSH(c->arrivals, c->now);
        map_put(&c->by_state, state, c->arrivals.count);
    } else if (c->arrivals.items[known - 1].shown != c->now.shown) {
        c->met[0] = c->arrivals.items[known - 1];
        c->met[1] = c->now;
        return c->has_met = true;
    }
    c->now.lap++;
    return false;
}

/* A run is fixed by its number, so it can be made again. */
static bool make_run(Collider *c, const Slice *slice, uint32_t run, uint32_t last_lap) {
    c->now = (Arrival){.run = run};
    c->last_lap = last_lap;
    c->decisions = 0;
    c->tastes = hash_mix(0, run / RUNS_PER_FAMILY) >> 8;
    c->random = random_seeded(run);
    c->prover->work--;
    return steer_slice_by_cost(slice,
                               (Chooser){cost_of_option, c, count_decision, note_arrival, false});
}

static bool collide_from_floor(Prover *prover, Query *query, Witness *witness) {
    if (!approach(prover, query->floor)) return false;
    Slice slice;
    slice_build(&slice, prover, query);
    bool *leads_to_goal = find_ways_to(&prover->model, query->floor, query->goal);
    Collider c = {.prover = prover, .query = query, .leads_to_goal = leads_to_goal};
    for (uint32_t run = 0; !c.has_met && prover->work > 0 && c.arrivals.count < ARRIVAL_LIMIT;
         run++)
        make_run(&c, &slice, run, 2u << run / RUNS_PER_FAMILY % LAP_DOUBLINGS);
    /* They are known to arrive, so they may have more work than is left. */
    prover->work += INT32_MAX;
    for (int i = 0; c.has_met && i < 2; i++) {
        route_free(&witness->routes[i]);
        c.has_met = make_run(&c, &slice, c.met[i].run, c.met[i].lap);
        if (c.has_met) witness_keep_run(prover, query, witness, i);
    }
    prover->work -= INT32_MAX;
    memory_free(leads_to_goal);
    LIST_FREE(c.arrivals);
    map_free(&c.by_state);
    slice_destroy(&slice);
    return c.has_met;
}

/* Runs that part earlier can meet too, so each window gets half of the work that is left. */
Verdict answer_by_colliding(Prover *prover, Query *query, Witness *witness) {
    const Model *model = &prover->model;
    uint32_t first = query->writes.items[0].node;
    bool has_met = false;
    query->needs_no_domains = true;
    query->floor = floor_before(model, first, first);
    for (uint32_t window = FIRST_WINDOW; !has_met; window *= WINDOW_GROWTH) {
        int64_t reserve = work_allow(prover, query->floor ? prover->work / 2 : prover->work);
        has_met = collide_from_floor(prover, query, witness);
        prover->work += reserve;
        if (!query->floor || window > prover->work) break;
        query->floor = floor_before(model, query->floor, first - MIN(window, first));
    }
    witness->wants_work = true;
    return has_met ? VERDICT_POSSIBLE : VERDICT_UNDECIDED;
}
