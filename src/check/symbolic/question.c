#include "check/states.h"
#include "check/symbolic/slice.h"
#include "check/symbolic/tours.h"

/* Diagram operations for the whole story: a base, and so many for each node. */
enum { BASE_WORK = 150000000, WORK_PER_NODE = 1500 };

bool prover_build(Prover *prover, Findings *findings, const Wanted *wanted, const Map *depths) {
    *prover = (Prover){.findings = findings};
    if (!model_build(&prover->model, findings->desc->runtime->vm, wanted, depths)) return false;
    prover->marks = NEW_ARRAY(NodeMark, prover->model.nodes.count);
    prover->work = BASE_WORK + (int64_t)prover->model.nodes.count * WORK_PER_NODE;
    return true;
}

void prover_destroy(Prover *prover) {
    model_destroy(&prover->model);
    projections_destroy(&prover->projections);
    track_destroy(&prover->track);
    tours_destroy(prover->tours);
    memory_free(prover->marks);
    memory_free(prover->hops.by_node);
    LIST_FREE(prover->variable_marks);
    for (int i = 0; i < 2; i++) LIST_FREE(prover->run_values[i]);
}

void query_free(Query *query) {
    LIST_FREE(query->tracked);
    LIST_FREE(query->writes);
    LIST_FREE(query->states);
    LIST_FREE(query->forced);
    LIST_FREE(query->compared);
    for (int i = 0; i < 2; i++) LIST_FREE(query->suspects[i]);
}

void query_track(Query *query, const Term *term) {
    term_variables(term, &query->tracked);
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
