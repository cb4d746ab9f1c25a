#include "check/states.h"
#include "check/symbolic/demands.h"
#include "check/symbolic/slice.h"

enum {
    ROUND_LIMIT = 16,
    DIFFERENCES_TAKEN = 8,
    /* In nodes before the goal. */
    FIRST_WINDOW = 32,
    LAST_WINDOW = 20000,
    WINDOW_GROWTH = 5,

    /* Diagram operations for the whole story: a base, and so many for each node. */
    BASE_WORK = 150000000,
    WORK_PER_NODE = 1500,
};

bool prover_init(Prover *prover, Findings *findings, const Wanted *wanted) {
    *prover = (Prover){.findings = findings};
    if (!model_build(&prover->model, findings->desc->runtime->vm, wanted)) return false;
    prover->marks = NEW_ARRAY(NodeMark, prover->model.nodes.count);
    prover->work = BASE_WORK + (int64_t)prover->model.nodes.count * WORK_PER_NODE;
    return true;
}

void prover_destroy(Prover *prover) {
    model_destroy(&prover->model);
    memory_free(prover->marks);
    LIST_FREE(prover->variable_marks);
    for (int i = 0; i < 2; i++) LIST_FREE(prover->run_values[i]);
}

void query_free(Query *query) {
    LIST_FREE(query->tracked);
    LIST_FREE(query->writes);
    LIST_FREE(query->states);
    LIST_FREE(query->forced);
    LIST_FREE(query->compared);
}

void query_track(Query *query, const Term *term) {
    term_variables(term, &query->tracked);
}

static bool track_if_new(const Slice *slice, Query *query, uint32_t variable) {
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

typedef enum { RUNS_AGREE, RUNS_DIFFER, RUNS_DIFFER_NEWLY } Agreement;

/* Two runs that end in different states show which variables the comparison was missing. */
static Agreement compare_runs(const Slice *slice, Query *query) {
    const Prover *prover = slice->prover;
    Agreement agreement = RUNS_AGREE;
    for (uint32_t i = prover->model.variables.count, taken = 0;
         i-- > 0 && taken < DIFFERENCES_TAKEN;) {
        if (prover->run_values[0].items[i] == prover->run_values[1].items[i] ||
            !is_in_state(&prover->model, query->goal, i))
            continue;
        taken += track_if_new(slice, query, i);
        agreement = taken ? RUNS_DIFFER_NEWLY : RUNS_DIFFER;
    }
    return agreement;
}

/* True with the routes filled. Otherwise `widened` tells whether the query has gained anything. */
static bool find_routes(const Slice *slice, Query *query, bool *targets[2], Route routes[2],
                        IndexList *blamed, bool *widened) {
    Prover *prover = slice->prover;
    bool found = true;
    routes[0] = routes[1] = (Route){0};
    for (int i = 0; i < (query->varying ? 2 : 1) && found; i++) {
        LIST_RESERVE(prover->run_values[i], prover->model.variables.count + 1);
        found = steer(slice, targets[i], &routes[i], prover->run_values[i].items, blamed);
    }
    Agreement agreement = found && query->varying ? compare_runs(slice, query) : RUNS_AGREE;
    *widened |= agreement == RUNS_DIFFER_NEWLY;
    if (found && agreement == RUNS_AGREE) return true;
    for (int i = 0; i < 2; i++) route_free(&routes[i]);
    return false;
}

static bool widen_further(Query *query, const IndexList *blamed) {
    if (!query->takes_weak_guards) return query->takes_weak_guards = true;
    uint32_t before = query->forced.count;
    LIST_EACH (assumption, *blamed) {
        if (!list_holds(&query->forced, *assumption)) LIST_PUSH(query->forced, *assumption);
    }
    return query->forced.count > before;
}

static Verdict solve(Prover *prover, Query *query, Slice *slice, bool *targets[2]) {
    slice_build(slice, prover, query);
    query->compared.count = 0;
    LIST_EACH (field, slice->fields) LIST_PUSH(query->compared, field->variable);
    return slice_solve(slice, targets);
}

static uint32_t floor_before(const Model *model, uint32_t node, uint32_t latest) {
    while (node && (node > latest || model->nodes.items[node].kind == NODE_ASSIGN ||
                    model->nodes.items[node].kind == NODE_ASSUME))
        node = model->nodes.items[node].previous;
    return node;
}

/* Most goals are settled by what comes shortly before them, whatever came earlier. Looking there
 * first keeps the cost of a question from growing with the story. It gets half of what going back
 * to the start has lately cost, so little is lost where it does not help. */
static Verdict answer_nearby(Prover *prover, Query *query, Route routes[2]) {
    uint32_t tracked = query->tracked.count;
    Verdict verdict = VERDICT_POSSIBLE;
    bool found = false;
    IndexList blamed = {0};
    int64_t reserve = MAX(prover->work - prover->usual_cost / 2, 0);
    prover->work -= reserve;
    query->floor = query->goal;
    query->takes_weak_guards = true;
    for (uint32_t window = FIRST_WINDOW;
         verdict == VERDICT_POSSIBLE && !found && window < MIN(LAST_WINDOW, query->goal / 2);
         window *= WINDOW_GROWTH) {
        if (query->floor <= query->goal - window) continue;
        query->floor = floor_before(&prover->model, query->floor, query->goal - window);
        query->tracked.count = tracked;
        for (bool widened = query->floor != 0; widened && prover->work > 0;) {
            Slice slice;
            bool *targets[2];
            verdict = solve(prover, query, &slice, targets);
            widened = verdict == VERDICT_POSSIBLE && track_guards(&slice, query);
            /* A run that comes by any way will do, if the earlier state does not matter. */
            if (verdict == VERDICT_POSSIBLE && !widened && slice.is_certain && !query->varying &&
                !query->writes.count)
                found = find_routes(&slice, query, targets, routes, &blamed, &widened);
            slice_destroy(&slice);
        }
    }
    LIST_FREE(blamed);
    prover->work += reserve;
    query->takes_weak_guards = false;
    query->floor = 0;
    query->tracked.count = tracked;
    return found || verdict == VERDICT_IMPOSSIBLE ? verdict : VERDICT_UNDECIDED;
}

static Verdict answer_from_start(Prover *prover, Query *query, Route routes[2]) {
    Verdict verdict = VERDICT_UNDECIDED;
    IndexList blamed = {0};
    for (int round = 0; round < ROUND_LIMIT && prover->work > 0; round++) {
        Slice slice;
        bool *targets[2];
        verdict = solve(prover, query, &slice, targets);
        bool widened = verdict == VERDICT_POSSIBLE && track_guards(&slice, query);
        /* A run costs the whole story. Most comparisons are refuted once the nearest guards are
         * tracked, and there are thousands of them, so they wait for that. */
        bool runs = verdict == VERDICT_POSSIBLE && !(query->varying && widened && round < 2);
        blamed.count = 0;
        bool is_settled = verdict != VERDICT_POSSIBLE ||
                          (runs && find_routes(&slice, query, targets, routes, &blamed, &widened));
        slice_destroy(&slice);
        if (is_settled) break;
        verdict = VERDICT_UNDECIDED;
        if (!widened && !widen_further(query, &blamed)) break;
    }
    LIST_FREE(blamed);
    return verdict;
}

Verdict query_answer(Prover *prover, Query *query, Route routes[2]) {
    const char *task = query->varying ? "comparing screens"
                       : prover->model.nodes.items[query->goal].kind == NODE_FAULT
                           ? "looking for faults"
                           : "looking for routes";
    tell_progress(prover->findings, task, query->goal, prover->model.nodes.count);
    routes[0] = routes[1] = (Route){0};
    bool is_plain =
        !query->varying && !query->states.count && query->condition == prover->model.terms.truth;
    Verdict verdict =
        is_plain ? answer_by_counting(prover, query->goal, routes) : VERDICT_UNDECIDED;
    if (verdict == VERDICT_UNDECIDED) verdict = answer_nearby(prover, query, routes);
    if (verdict != VERDICT_UNDECIDED) return verdict;
    int64_t before = prover->work;
    verdict = answer_from_start(prover, query, routes);
    prover->usual_cost += (before - prover->work - prover->usual_cost) / 4;
    return verdict;
}

Verdict query_confirm(Prover *prover, Query *query) {
    Route routes[2];
    Verdict verdict = query_answer(prover, query, routes);
    if (verdict != VERDICT_POSSIBLE) return verdict;
    if (!confirm_routes(prover->findings, routes, query->varying ? 2 : 1))
        verdict = VERDICT_UNDECIDED;
    prover->work -= prover->model.nodes.count;
    for (int i = 0; i < 2; i++) route_free(&routes[i]);
    return verdict;
}

bool query_is_refuted(Prover *prover, Query *query) {
    Slice slice;
    bool *targets[2];
    bool refuted = solve(prover, query, &slice, targets) == VERDICT_IMPOSSIBLE;
    slice_destroy(&slice);
    return refuted;
}
