/* A slice allows more than the story does, so a state from which even the slice cannot leave a loop
 * is a trap for certain. What remains is whether a route leads to one. */
#include "check/symbolic/traps.h"

#include "check/symbolic/slice.h"

enum { LOOP_WORK = 1000000 };

/* The last node of each way out, in order. */
static void find_exits(const Model *model, uint32_t head, IndexList *exits) {
    uint32_t end = model->places[head].loop_end;
    for (uint32_t node = head; node <= end; node++) {
        for (uint32_t i = 0; i < model->places[node].successor_count; i++) {
            uint32_t next = successors_of(model, node)[i];
            if (next > end || next < head)
                LIST_PUSH(*exits, model->nodes.items[next].kind == NODE_ASSUME ? next : node);
        }
    }
}

/* A step on every lap if there is one, else any; NO_NODE for a loop that shows nothing. */
static uint32_t step_of_loop(const Model *model, uint32_t head) {
    uint32_t end = model->places[head].loop_end;
    uint32_t first = NO_NODE;
    for (uint32_t node = head; node <= end; node++) {
        if (model->nodes.items[node].kind != NODE_STEP) continue;
        if (dominates(model, node, end)) return node;
        first = MIN(first, node);
    }
    return first;
}

/* Sets `trapped->states` to those at its goal that take none of the exits. False if there are none.
 */
static bool find_trapped_states(Prover *prover, uint32_t head, IndexList exits, Query *trapped) {
    Query leaving = {.goal = trapped->goal,
                     .condition = prover->model.terms.falsehood,
                     .floor = prover->model.nodes.items[head].previous,
                     .exits = exits,
                     .takes_weak_guards = true};
    int64_t reserve = MAX(prover->work - LOOP_WORK, 0);
    prover->work -= reserve;
    bool has_any = false;
    for (bool widened = true; widened && prover->work > 0;) {
        Slice slice;
        bool *targets[2];
        slice_build(&slice, prover, &leaving);
        widened = slice_solve(&slice, targets) != VERDICT_UNDECIDED;
        if (widened) has_any = slice_export_others(&slice, trapped);
        widened = widened && track_guards(&slice, &leaving);
        slice_destroy(&slice);
    }
    prover->work += reserve;
    query_free(&leaving);
    return has_any;
}

static void ask_about_trap(Prover *prover, Query *trapped) {
    const CheckDesc *desc = prover->findings->desc;
    const Site *site =
        &desc->runtime->vm->program.sites.items[prover->model.nodes.items[trapped->goal].site];
    Route routes[2];
    Verdict verdict = query_answer(prover, trapped, routes);
    if (verdict == VERDICT_UNDECIDED)
        leave_warning_undecided(prover->findings, site->span,
                                "whether the loop around this can always end");
    if (verdict != VERDICT_POSSIBLE) return;
    tell_route(desc, report_no_ending(desc, site), "the player gets there", routes);
    route_free(routes);
}

void prove_loops_can_end(Prover *prover) {
    const Model *model = &prover->model;
    IndexList exits = {0};
    for (uint32_t head = 1; head < model->nodes.count; head++) {
        uint32_t step = model->places[head].loop_end ? step_of_loop(model, head) : NO_NODE;
        if (step == NO_NODE ||
            prover->findings->steps[model->nodes.items[step].site] == REACH_NEVER)
            continue;
        exits.count = 0;
        find_exits(model, head, &exits);
        Query trapped = {.goal = step, .condition = model->terms.truth};
        if (!exits.count || find_trapped_states(prover, head, exits, &trapped))
            ask_about_trap(prover, &trapped);
        query_free(&trapped);
    }
    LIST_FREE(exits);
}
