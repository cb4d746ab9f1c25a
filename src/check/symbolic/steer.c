/* Turns "the slice allows it" into a route, by running the whole model with real values. */
#include "check/symbolic/slice.h"

enum { BLAMED_LIMIT = 16, NODES_PER_NODE = 40, SPARE_NODES = 200000 };

typedef struct {
    Prover *prover;
    const Slice *slice; /* Or else there is a chooser. */
    Chooser chooser;
    uint32_t goal;
    Model *model;
    bool *levels;
    Value *values;
    Route *route;
    Map visits; /* To each fork, and to the goal's step since the last decision. */
    uint32_t recent[BLAMED_LIMIT];
    uint32_t recent_count;
} Run;

static const SliceNode *sliced(const Run *run, uint32_t node) {
    return run->slice ? slice_find(run->slice, node) : NULL;
}

static bool holds(const Run *run, uint32_t assumption) {
    const Node *node = &run->model->nodes.items[assumption];
    return term_evaluate(&run->model->terms, node->term, run->values) ==
           value_from_int(node->truth);
}

/* How soon the current state joined the node's set, if it did. */
static uint64_t rank(const Run *run, const SliceNode *node) {
    LIST_EACH (growth, node->history) {
        if (bdd_holds(&run->slice->bdds, growth->states, run->levels)) return growth->time;
    }
    return OPTION_REFUSED;
}

/* Where the slice has no view, heads for an ending, and wanders if that has led back here. Both
 * runs of a comparison choose alike, so that they differ in no more than they must. */
static uint32_t pick_option(Run *run, uint32_t fork) {
    const Model *model = run->model;
    const uint32_t *options = successors_of(model, fork);
    bool is_steered = sliced(run, options[0]) != NULL;
    if (is_steered) slice_encode(run->slice, run->values, run->levels);
    uint64_t visits = map_get(&run->visits, fork);
    map_put(&run->visits, fork, visits + 1);
    uint32_t best = NO_NODE;
    uint64_t best_cost = OPTION_REFUSED;
    for (uint32_t i = 0; i < model->places[fork].successor_count; i++) {
        const SliceNode *option = sliced(run, options[i]);
        uint64_t cost = !run->slice
                            ? run->chooser.cost(run->chooser.context, options[i], run->values)
                        : option ? rank(run, option)
                        : visits ? hash_mix(visits, options[i]) % UINT32_MAX
                                 : MIN(model->places[options[i]].distance, UINT32_MAX - 1);
        if (cost >= best_cost || !holds(run, options[i])) continue;
        best = options[i];
        best_cost = cost;
    }
    return best;
}

static void record(Run *run, const Node *fork, uint64_t answer) {
    Route *route = run->route;
    if (fork->site == FORK_ENTRY)
        route->entry = &run->model->terms.vm->program.entries.items[answer];
    else if (fork->site == FORK_ARGUMENT)
        route->arguments += answer;
    else
        LIST_PUSH(route->decisions, (Decision){fork->site, answer});
    route->visits = 0;
}

static uint32_t next_node(Run *run, uint32_t at) {
    const Model *model = run->model;
    const Node *node = &model->nodes.items[at];
    const uint32_t *successors = successors_of(model, at);
    uint32_t count = model->places[at].successor_count;
    if (!count || node->kind > NODE_BRANCH) return count ? successors[0] : NO_NODE;
    uint32_t next = node->kind == NODE_FORK ? pick_option(run, at) : NO_NODE;
    for (uint32_t i = 0; node->kind == NODE_BRANCH && i < count && next == NO_NODE; i++) {
        if (holds(run, successors[i])) next = successors[i];
    }
    if (next == NO_NODE) return next;
    /* The way out of a choice with no arms is no decision. */
    if (node->kind == NODE_FORK && model->nodes.items[next].truth)
        record(run, node, model->nodes.items[next].answer);
    if (!sliced(run, next)) run->recent[run->recent_count++ % BLAMED_LIMIT] = next;
    return next;
}

static void assign_all(Run *run, const Assignment *assignments, uint32_t count) {
    Value few[8];
    Value *results = count <= COUNT_OF(few) ? few : NEW_ARRAY(Value, count);
    for (uint32_t i = 0; i < count; i++)
        results[i] = term_evaluate(&run->model->terms, assignments[i].term, run->values);
    for (uint32_t i = 0; i < count; i++) run->values[assignments[i].variable] = results[i];
    if (results != few) memory_free(results);
}

static bool has_arrived(const Run *run) {
    const Slice *slice = run->slice;
    if (!slice) return true;
    slice_encode(slice, run->values, run->levels);
    return bdd_holds(&slice->bdds, slice->goal, run->levels) &&
           term_evaluate(&run->model->terms, slice->query->condition, run->values) ==
               value_from_int(true);
}

/* The site of the step that the goal is, or belongs to. */
static uint32_t final_site(const Model *model, uint32_t goal) {
    const Node *node = &model->nodes.items[goal];
    return node->kind == NODE_STEP || node->kind == NODE_GOAL ? node->site : ROUTE_OPEN;
}

static bool run_to_goal(Run *run) {
    const Model *model = run->model;
    Findings *findings = run->prover->findings;
    Route *route = run->route;
    *route = (Route){.site = final_site(model, run->goal)};
    for (uint32_t i = 0; i < model->variables.count; i++)
        run->values[i] = model->variables.items[i].initial;
    int64_t allowed = (int64_t)model->nodes.count * NODES_PER_NODE + SPARE_NODES;
    int64_t left = allowed;
    uint32_t at = 0;
    for (; at != NO_NODE && left > 0; at = next_node(run, at), left--) {
        const Node *node = &model->nodes.items[at];
        const SliceNode *extra = sliced(run, at);
        if (node->kind == NODE_STEP) findings->steps[node->site] = REACH_SOMETIMES;
        if (node->kind == NODE_ENTER) findings->scenes[node->site] = REACH_SOMETIMES;
        route->visits += node->kind == NODE_STEP && node->site == route->site;
        if (at == run->goal && has_arrived(run)) break;
        if (node->kind == NODE_ASSIGN)
            assign_all(run, node->assignments.items, node->assignments.count);
        /* What the query adds is never at the same node as the model's own assignments. */
        else if (extra)
            assign_all(run, extra->assignments.items, extra->assignments.count);
    }
    run->prover->work -= (allowed - left) / 2;
    map_free(&run->visits);
    return at != NO_NODE && left > 0;
}

bool steer(const Slice *slice, bool *target, Route *route, Value *values, IndexList *blamed) {
    Run run = {.prover = slice->prover,
               .slice = slice,
               .goal = slice->query->goal,
               .model = &slice->prover->model,
               .levels = target,
               .values = values,
               .route = route};
    if (run_to_goal(&run)) return true;
    for (uint32_t i = 0; i < MIN(run.recent_count, BLAMED_LIMIT); i++)
        LIST_PUSH(*blamed, run.recent[i]);
    return false;
}

bool steer_by_cost(Prover *prover, uint32_t goal, Chooser chooser, Route *route, Value *values) {
    return run_to_goal(&(Run){.prover = prover,
                              .chooser = chooser,
                              .goal = goal,
                              .model = &prover->model,
                              .values = values,
                              .route = route});
}
