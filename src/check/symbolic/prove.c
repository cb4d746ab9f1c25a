/* The questions about the story itself. Random playthroughs show most steps to be reachable, so
 * only the rare and the dead ones are asked about. */
#include "check/symbolic/prove.h"

#include "check/states.h"
#include "check/symbolic/merges.h"
#include "check/symbolic/recursion.h"
#include "check/symbolic/sample.h"
#include "check/symbolic/traps.h"
#include "vm/text.h"

/* The work is about what enumerating a story of that size costs, if that can be done at all. */
enum { SHORT_STORY_NODES = 20000, BRIEF_WORK = 3000000 };

static void ask_about_faults(Prover *prover) {
    Map settled = {0};
    for (uint32_t at = 0; at < prover->model.nodes.count; at++) {
        const Node *node = &prover->model.nodes.items[at];
        if (node->kind != NODE_FAULT || map_get(&settled, node->span.start)) continue;
        Route route;
        Verdict verdict =
            confirm_verdict(prover, ask_whether_reached(prover, at, &route), &route, 1);
        if (verdict != VERDICT_IMPOSSIBLE && !is_precondition(prover->model.terms.vm, node->span))
            map_put(&settled, node->span.start, 1);
        if (verdict != VERDICT_UNDECIDED) continue;
        bool is_choice =
            prover->model.nodes.items[prover->model.nodes.items[node->previous].previous].kind ==
            NODE_FORK;
        leave_undecided(prover->findings, node->span,
                        is_choice ? "whether this choice can be reached with every arm hidden"
                                  : "whether this can fail");
    }
    map_free(&settled);
}

/* A node that a dead one dominates is dead, and one that an undecided one does is not asked about.
 */
static void ask_about_dead_code(Prover *prover) {
    const Model *model = &prover->model;
    Findings *findings = prover->findings;
    const Program *program = &model->terms.vm->program;
    uint8_t *verdicts = NEW_ARRAY(uint8_t, model->nodes.count);
    Map doubtful = {0};
    verdicts[0] = VERDICT_POSSIBLE;
    for (uint32_t at = 1; at < model->nodes.count; at++) {
        const Node *node = &model->nodes.items[at];
        verdicts[at] = verdicts[node->previous];
        if (node->kind != NODE_STEP && node->kind != NODE_ENTER) continue;
        bool is_step = node->kind == NODE_STEP;
        if ((is_step ? findings->steps : findings->scenes)[node->site] == REACH_SOMETIMES) continue;
        if (verdicts[at] == VERDICT_POSSIBLE &&
            (verdicts[at] = (uint8_t)ask_whether_reached(prover, at, NULL)) == VERDICT_UNDECIDED) {
            leave_undecided(findings,
                            is_step ? program->sites.items[node->site].span
                                    : program->functions.items[node->site]->span,
                            "whether this %s can be reached", is_step ? "step" : "scene");
        }
        if (verdicts[at] == VERDICT_UNDECIDED) map_put(&doubtful, map_pair(is_step, node->site), 1);
    }
    for (uint32_t site = 0; site < program->sites.count; site++) {
        if (findings->steps[site] == REACH_UNKNOWN && !map_get(&doubtful, map_pair(true, site)))
            findings->steps[site] = REACH_NEVER;
    }
    for (uint32_t scene = 0; scene < program->functions.count; scene++) {
        if (findings->scenes[scene] == REACH_UNKNOWN && !map_get(&doubtful, map_pair(false, scene)))
            findings->scenes[scene] = REACH_NEVER;
    }
    map_free(&doubtful);
    memory_free(verdicts);
}

bool prove_story(Findings *findings, bool is_brief) {
    Prover prover;
    bool is_cut_short = false;
    sample_story(findings);
    if (prover_init(&prover, findings, NULL)) {
        bool is_whole = !prover.open_cut;
        is_brief &= prover.model.nodes.count <= SHORT_STORY_NODES;
        if (is_brief) work_allow(&prover, BRIEF_WORK);
        if (!is_whole && !report_endless_recursion(&prover))
            leave_undecided(
                findings, prover.model.nodes.items[prover.open_cut].span,
                "what can happen after this call, because it may recurse too deeply to follow");
        ask_about_faults(&prover);
        /* No route of a likely length gets there, so it does not hold up a build. */
        if (prover.model.growing_text.start && !findings->story_can_fail)
            leave_warning_undecided(findings, prover.model.growing_text,
                                    "whether this text stays within %d KiB and %d levels, because "
                                    "a loop may keep adding to it or to one of its pieces",
                                    TEXT_SIZE_LIMIT >> 10, TEXT_DEPTH_LIMIT);
        if (!findings->wants_only_faults) {
            if (is_whole && !findings->story_can_fail) ask_about_dead_code(&prover);
            prove_screens(&prover);
            if (is_whole && !findings->desc->diags->error_count) prove_loops_can_end(&prover);
        }
        is_cut_short = is_brief && findings->undecided.count;
    } else {
        leave_undecided(findings, prover.model.obstacle_span,
                        "what the story can do from here on, because %s", prover.model.obstacle);
    }
    prover_destroy(&prover);
    return is_cut_short;
}
