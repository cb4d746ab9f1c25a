/* The questions about a story, in the order in which they are asked. */
#include "check/symbolic/prove.h"

#include "check/states.h"
#include "check/symbolic/dead_code.h"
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
