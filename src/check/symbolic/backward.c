#include "check/symbolic/backward.h"

#include "check/symbolic/steer.h"
#include "check/symbolic/tours.h"

enum {
    ROUND_LIMIT = 32,
    TESTS_PAIRED = 5,
    REFUTING_WORK = 5000000,
    /* In nodes before the goal. */
    FIRST_WINDOW = 32,
    LAST_WINDOW = 20000,
    WINDOW_GROWTH = 5,
};

bool track_if_new(const Slice *slice, Query *query, uint32_t variable) {
    if (slice_field(slice, variable) || list_holds(&query->tracked, variable)) return false;
    LIST_PUSH(query->tracked, variable);
    return true;
}

bool track_guards(const Slice *slice, Query *query) {
    bool grew = false;
    IndexList variables = {0};
    LIST_EACH (guard, slice->guards) {
        variables.count = 0;
        term_variables(slice->prover->model.nodes.items[*guard].term, &variables);
        LIST_EACH (variable, variables) grew |= track_if_new(slice, query, *variable);
    }
    LIST_FREE(variables);
    return grew;
}

static bool widen_further(Query *query, const IndexList *blamed) {
    if (!query->takes_weak_guards) return query->takes_weak_guards = true;
    uint32_t before = query->forced.count;
    LIST_EACH (assumption, *blamed) {
        if (!list_holds(&query->forced, *assumption)) LIST_PUSH(query->forced, *assumption);
    }
    if (query->forced.count > before) return true;
    return !query->takes_every_test && (query->takes_every_test = true);
}

static Verdict solve(Prover *prover, Query *query, Slice *slice, bool *targets[2]) {
    slice_build(slice, prover, query);
    Verdict verdict = slice_solve(slice, targets);
    query->compared.count = 0;
    LIST_EACH (field, slice->fields) {
        if (!field->is_needless) LIST_PUSH(query->compared, field->variable);
    }
    return verdict;
}

static bool suits_slice(void *slice, const Value *values) {
    return slice_solve_from(slice, values, (bool *[2]){0});
}

/* Tries the state in which some run happens to reach the floor. Within a loop that is the first of
 * many, and the least eventful, so once the slice can get no wider, tours look for a better. */
static bool find_from_floor(Slice *slice, Query *query, Witness *witness) {
    Prover *prover = slice->prover;
    /* The screen is known only from the first of these on. */
    if (query->writes.count && query->writes.items[0].node < query->floor) return false;
    /* The questions that follow will start from here too, so the way is not this one's to pay. */
    int64_t work = prover->work;
    int64_t reserve = work_allow(prover, work / 8);
    bool is_there = approach(prover, query->floor);
    prover->work += reserve;
    if (is_there) prover->work = work;
    if (is_there && slice_solve_from(slice, prover->track.values.items, witness->targets))
        return witness_find(slice, query, witness);
    if (is_plain(prover, query) ||
        (is_there && (witness->has_widened || prover->model.places[query->floor].loop == NO_NODE)))
        return false;
    reserve = work_allow(prover, prover->work / 2);
    is_there = witness->may_tour &&
               tour_to(prover, (Destination){query->floor, 0, query->goal, suits_slice, slice});
    prover->work += reserve;
    witness->wants_work |= !is_there;
    if (is_there) track_start_over(&prover->track, &prover->model, query->floor);
    return is_there && slice_solve_from(slice, prover->track.values.items, witness->targets) &&
           witness_find(slice, query, witness);
}

Verdict answer_nearby(Prover *prover, Query *query, Witness *witness) {
    uint32_t tracked = query->tracked.count;
    Verdict verdict = VERDICT_POSSIBLE;
    bool found = false;
    uint32_t end = window_end(&prover->model, 0, query->goal);
    query->floor = query->goal;
    query->takes_weak_guards = true;
    for (uint32_t window = FIRST_WINDOW; verdict == VERDICT_POSSIBLE && !found &&
                                         window < MIN(LAST_WINDOW, end / 2) && query->floor;
         window *= WINDOW_GROWTH) {
        uint32_t latest = query->goal - MIN(window, query->goal);
        if (query->floor <= latest) continue;
        query->floor = floor_before(&prover->model, query->floor, latest);
        query->tracked.count = tracked;
        for (bool widened = query->floor != 0; widened && !found && prover->work > 0;) {
            Slice slice;
            verdict = solve(prover, query, &slice, witness->targets);
            witness->has_widened = verdict == VERDICT_POSSIBLE && track_guards(&slice, query);
            found = verdict == VERDICT_POSSIBLE && find_from_floor(&slice, query, witness);
            widened = witness->has_widened;
            slice_destroy(&slice);
        }
    }
    return found || verdict == VERDICT_IMPOSSIBLE ? verdict : VERDICT_UNDECIDED;
}

static uint32_t test_before(const Model *model, uint32_t node) {
    uint32_t guard = model->places[node].guard;
    return guard != NO_NODE && model->nodes.items[guard].kind == NODE_ASSUME ? guard : 0;
}

/* The last test is the likeliest to be in the way, and may be so by itself. In a loop, where each
 * counter multiplies the cost, it is tried with each of the few before it too. */
Verdict answer_by_few(Prover *prover, Query *query, Witness *witness) {
    const Model *model = &prover->model;
    uint32_t last = test_before(model, query->goal);
    uint32_t tracked = query->tracked.count;
    int tries = model->places[query->goal].loop == NO_NODE ? 1 : TESTS_PAIRED;
    int64_t share = prover->work / tries;
    bool is_refuted = false;
    for (uint32_t other = last; other && tries-- && !is_refuted;
         other = test_before(model, model->nodes.items[other].previous)) {
        query_track(query, model->nodes.items[last].term);
        query_track(query, model->nodes.items[other].term);
        int64_t reserve = work_allow(prover, share);
        is_refuted = query_is_refuted(prover, query, 1);
        witness->wants_work |= prover->work <= 0;
        prover->work += reserve;
        query->tracked.count = tracked;
    }
    return is_refuted ? VERDICT_IMPOSSIBLE : VERDICT_UNDECIDED;
}

Verdict answer_from_start(Prover *prover, Query *query, Witness *witness) {
    for (int round = 0; round < ROUND_LIMIT && prover->work > 0; round++) {
        Slice slice;
        Verdict verdict = solve(prover, query, &slice, witness->targets);
        witness->has_widened = verdict == VERDICT_POSSIBLE && track_guards(&slice, query);
        /* A run costs the whole story. Most comparisons are refuted once the nearest guards are
         * tracked, and there are thousands of them, so they wait for that. */
        bool runs = !(query->varying && witness->has_widened && round < 2);
        bool is_settled =
            verdict != VERDICT_POSSIBLE || (runs && witness_find(&slice, query, witness));
        slice_destroy(&slice);
        if (is_settled) return verdict;
        if (!witness->has_widened && !widen_further(query, &witness->blamed)) break;
    }
    return VERDICT_UNDECIDED;
}

bool query_is_refuted(Prover *prover, Query *query, int rounds) {
    int64_t reserve = work_allow(prover, REFUTING_WORK);
    Verdict verdict;
    for (bool widened = true; widened;) {
        Slice slice;
        verdict = solve(prover, query, &slice, (bool *[2]){0});
        widened = verdict == VERDICT_POSSIBLE && --rounds && track_guards(&slice, query);
        slice_destroy(&slice);
    }
    prover->work += reserve;
    return verdict == VERDICT_IMPOSSIBLE;
}
