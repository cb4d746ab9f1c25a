/* W5013. A loop is left from every state that leaves it however the untracked tests turn out, and
 * from none that fails to even if they all turn out well. What remains is which a route leads to.
 */
#include "check/symbolic/traps.h"

#include "check/symbolic/milestones.h"
#include "check/symbolic/steer.h"

enum { LOOP_WORK = 1000000 };

/* The first step within a loop that may be shown; NULL if none. */
static const Site *step_of_loop(const Prover *prover, uint32_t head) {
    const Model *model = &prover->model;
    for (uint32_t at = head; at <= model->places[head].loop_end; at++) {
        const Node *node = &model->nodes.items[at];
        if (node->kind == NODE_STEP && prover->findings->steps[node->site] != REACH_NEVER)
            return &model->terms.vm->program.sites.items[node->site];
    }
    return NULL;
}

Query query_to_leave(Prover *prover, uint32_t head, IndexList exits, bool is_pessimist) {
    return (Query){.goal = head,
                   .condition = prover->model.terms.falsehood,
                   .floor = prover->model.nodes.items[head].previous,
                   .exits = exits,
                   .takes_weak_guards = true,
                   .is_pessimist = is_pessimist};
}

bool find_trapped_states(Prover *prover, Query *leaving, int rounds, Query *trapped) {
    bool has_any = leaving->is_pessimist;
    Query unwanted = {0};
    for (bool widened = true; widened && rounds-- && prover->work > 0;) {
        Slice slice;
        bool *targets[2];
        slice_build(&slice, prover, leaving);
        widened = slice_solve(&slice, targets) != VERDICT_UNDECIDED;
        if (widened) has_any = slice_export_others(&slice, trapped ? trapped : &unwanted);
        widened = widened && (has_any || !leaving->is_pessimist) && track_guards(&slice, leaving);
        slice_destroy(&slice);
    }
    query_free(&unwanted);
    return has_any;
}

static Verdict ask_about_trap(Prover *prover, uint32_t head, IndexList exits, bool is_pessimist) {
    Query leaving = query_to_leave(prover, head, exits, is_pessimist);
    Query trapped = {.goal = head, .condition = prover->model.terms.truth};
    int64_t reserve = work_allow(prover, LOOP_WORK);
    bool has_any = !exits.count || find_trapped_states(prover, &leaving, INT32_MAX, &trapped);
    bool is_rough = prover->work <= 0;
    prover->work += reserve;
    /* States that a rough slice cannot clear are nearly always reached, and may be dear to ask
     * about. */
    if (has_any && is_pessimist && is_rough && milestones_lead_out(prover, head, exits))
        has_any = false;
    Verdict verdict = has_any ? query_answer(prover, &trapped, NULL) : VERDICT_IMPOSSIBLE;
    query_free(&leaving);
    query_free(&trapped);
    return verdict;
}

/* The track stands in the trap. */
static bool report_trap(Prover *prover, uint32_t head) {
    const CheckDesc *desc = prover->findings->desc;
    uint32_t step = steer_to_next_step(prover, head);
    if (step == NO_NODE) return false;
    Route route = track_route(&prover->track, &prover->model, step);
    tell_route(desc, report_no_ending(desc, &desc->runtime->vm->program.sites.items[route.site]),
               "the player gets there", &route);
    route_free(&route);
    return true;
}

void prove_loops_can_end(Prover *prover) {
    const Model *model = &prover->model;
    IndexList exits = {0};
    for (uint32_t head = 1; head < model->nodes.count; head++) {
        const Site *step = step_of_loop(prover, head);
        if (!step) continue;
        exits.count = 0;
        find_exits(model, head, &exits);
        if (ask_about_trap(prover, head, exits, true) == VERDICT_IMPOSSIBLE) continue;
        /* The loops inside a reported one would only tell of the same trap. */
        if (ask_about_trap(prover, head, exits, false) == VERDICT_POSSIBLE &&
            report_trap(prover, head))
            head = model->places[head].loop_end;
        else
            leave_warning_undecided(prover->findings, step->span,
                                    "whether the loop around this can always end");
    }
    LIST_FREE(exits);
}
