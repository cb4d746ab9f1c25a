#include "check/states.h"
#include "check/symbolic/demands.h"
#include "check/symbolic/forward.h"
#include "check/symbolic/steer.h"

enum {
    ROUND_LIMIT = 32,
    /* In nodes before the goal. */
    FIRST_WINDOW = 32,
    LAST_WINDOW = 20000,
    WINDOW_GROWTH = 5,

    /* Diagram operations for the whole story: a base, and so many for each node. */
    BASE_WORK = 150000000,
    WORK_PER_NODE = 1500,
    /* For one way of answering one question: at first, and at most. */
    LEAST_WORK = 20000,
    QUESTION_WORK = 40000000,
    WORK_GROWTH = 8,
};

bool prover_build(Prover *prover, Findings *findings, const Wanted *wanted, const Map *depths) {
    *prover = (Prover){.findings = findings};
    if (!model_build(&prover->model, findings->desc->runtime->vm, wanted, depths)) return false;
    prover->marks = NEW_ARRAY(NodeMark, prover->model.nodes.count);
    prover->work = BASE_WORK + (int64_t)prover->model.nodes.count * WORK_PER_NODE;
    return true;
}

void prover_destroy(Prover *prover) {
    model_destroy(&prover->model);
    track_destroy(&prover->track);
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
    query->compared.count = 0;
    LIST_EACH (field, slice->fields) LIST_PUSH(query->compared, field->variable);
    return slice_solve(slice, targets);
}

static uint32_t floor_before(const Model *model, uint32_t node, uint32_t latest) {
    while (node && (node > latest || !can_be_floor(model, node)))
        node = model->nodes.items[node].previous;
    return node;
}

/* Tries the state in which some run happens to reach the floor. */
static bool find_from_floor(Slice *slice, Query *query, Witness *witness) {
    Prover *prover = slice->prover;
    /* The screen is known only from the first of these on. */
    if (query->writes.count && query->writes.items[0].node < query->floor) return false;
    /* The questions that follow will start from here too, so the way is not this one's to pay. */
    int64_t work = prover->work;
    bool is_there = approach(prover, query->floor);
    prover->work = work;
    return is_there && slice_solve_from(slice, prover->track.values.items, witness->targets) &&
           witness_find(slice, query, witness);
}

/* Most goals are settled by what comes shortly before them. Looking there first keeps the cost of a
 * question from growing with the story. */
static Verdict answer_nearby(Prover *prover, Query *query, Witness *witness) {
    uint32_t tracked = query->tracked.count;
    Verdict verdict = VERDICT_POSSIBLE;
    bool found = false;

    query->floor = query->goal;
    query->takes_weak_guards = true;
    for (uint32_t window = FIRST_WINDOW;
         verdict == VERDICT_POSSIBLE && !found && window < MIN(LAST_WINDOW, query->goal / 2);
         window *= WINDOW_GROWTH) {
        if (query->floor <= query->goal - window) continue;
        query->floor = floor_before(&prover->model, query->floor, query->goal - window);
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

static Verdict answer_from_start(Prover *prover, Query *query, Witness *witness) {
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

typedef struct {
    Verdict (*answer)(Prover *prover, Query *query, Witness *witness);
    int64_t allowed, spent;
    bool is_hopeless; /* It gave up with work to spare. */
} Method;

static Verdict try_method(Prover *prover, Query *query, Witness *witness, Method *method) {
    if (method->is_hopeless) return VERDICT_UNDECIDED;
    uint32_t tracked = query->tracked.count;
    int64_t reserve = work_allow(prover, MIN(method->allowed, QUESTION_WORK));
    method->spent = prover->work;
    Verdict verdict = method->answer(prover, query, witness);
    method->spent -= prover->work;
    method->is_hopeless = prover->work > 0 || method->allowed >= QUESTION_WORK || !reserve;
    method->allowed *= WORK_GROWTH;
    prover->work += reserve;
    query->takes_weak_guards = query->takes_every_test = query->needs_no_domains = false;
    query->floor = query->forced.count = 0;
    query->tracked.count = tracked;
    return verdict;
}

static bool is_plain(const Prover *prover, const Query *query) {
    return !query->varying && !query->states.count && query->condition == prover->model.terms.truth;
}

/* Nothing tells in advance which way is cheap, so they take turns, with ever more work. Going back
 * to the start gets what it has lately needed, and the others a part of that. */
static Verdict answer_in_turns(Prover *prover, Query *query, Witness *witness) {
    int64_t share = MAX(prover->usual_cost / 2, LEAST_WORK);
    bool goes_forward = is_plain(prover, query);
    Method methods[] = {
        {.answer = answer_nearby, .allowed = share},
        {.answer = answer_from_start, .allowed = WORK_GROWTH * share},
        {.answer = answer_by_playing, .allowed = 2 * share, .is_hopeless = !goes_forward},
        {.answer = answer_by_visiting,
         .allowed = share * 4 * WORK_GROWTH,
         .is_hopeless = !goes_forward}};
    for (bool has_hope = true; has_hope;) {
        has_hope = false;
        for (Method *method = methods; method < methods + COUNT_OF(methods); method++) {
            Verdict verdict = try_method(prover, query, witness, method);
            has_hope |= !method->is_hopeless;
            if (verdict == VERDICT_UNDECIDED) continue;
            if (method->answer == answer_from_start)
                prover->usual_cost += (method->spent - prover->usual_cost) / 4;
            return verdict;
        }
    }
    return VERDICT_UNDECIDED;
}

Verdict query_answer(Prover *prover, Query *query, Route *routes) {
    const char *task = query->varying ? "comparing screens"
                       : prover->model.nodes.items[query->goal].kind == NODE_FAULT
                           ? "looking for faults"
                           : "looking for routes";
    tell_progress(prover->findings, task, query->goal, prover->model.nodes.count);
    for (int i = 0; routes && i < (query->varying ? 2 : 1); i++) routes[i] = (Route){0};
    Witness witness = {.routes = routes};
    query->floor = 0;
    Verdict verdict =
        is_plain(prover, query) ? answer_by_counting(prover, query->goal) : VERDICT_UNDECIDED;
    if (verdict == VERDICT_POSSIBLE && routes)
        *routes = track_route(&prover->track, &prover->model, query->goal);
    if (verdict == VERDICT_UNDECIDED) verdict = answer_in_turns(prover, query, &witness);
    LIST_FREE(witness.blamed);
    return verdict;
}

static bool can_hold(Model *model, const Node *assumption) {
    const ValueList *values = term_values(model, assumption->term);
    for (uint32_t i = 0; values && i < values->count; i++) {
        if (values->items[i] == value_from_int(assumption->truth)) return true;
    }
    return !values;
}

Verdict ask_whether_reached(Prover *prover, uint32_t node, Route *route) {
    Model *model = &prover->model;
    const Node *previous = &model->nodes.items[model->nodes.items[node].previous];
    if (previous->kind == NODE_ASSUME && !can_hold(model, previous)) return VERDICT_IMPOSSIBLE;
    Query query = {.goal = node, .condition = model->terms.truth};
    Verdict verdict = query_answer(prover, &query, route);
    query_free(&query);
    return verdict;
}

Verdict confirm_verdict(Prover *prover, Verdict verdict, Route *routes, uint32_t count) {
    if (verdict != VERDICT_POSSIBLE) return verdict;
    if (!confirm_routes(prover->findings, routes, count)) verdict = VERDICT_UNDECIDED;
    prover->work -= prover->model.nodes.count;
    for (uint32_t i = 0; i < count; i++) route_free(&routes[i]);
    return verdict;
}

Verdict query_confirm(Prover *prover, Query *query) {
    Route routes[2];
    return confirm_verdict(prover, query_answer(prover, query, routes), routes,
                           query->varying ? 2 : 1);
}

bool query_is_refuted(Prover *prover, Query *query) {
    Slice slice;
    bool *targets[2];
    int64_t reserve = work_allow(prover, QUESTION_WORK / WORK_GROWTH);
    bool refuted = solve(prover, query, &slice, targets) == VERDICT_IMPOSSIBLE;
    prover->work += reserve;
    slice_destroy(&slice);
    return refuted;
}
