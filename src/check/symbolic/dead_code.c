/* Which steps and scenes are reached. Playthroughs show most, so only the rare and the dead ones
 * are asked about. */
#include "check/symbolic/dead_code.h"

#include "check/symbolic/tour_account.h"
#include "check/symbolic/tours.h"

static Verdict ask_about_place(Prover *prover, uint32_t node, TourAccount *account) {
    int64_t spent = prover->work;
    Verdict verdict = ask_whether_reached(prover, node, NULL);
    if (verdict == VERDICT_IMPOSSIBLE) return verdict;
    spent -= prover->work;
    if (verdict == VERDICT_POSSIBLE) tour_onward(prover, node);
    tour_account_earn(account, spent);
    return verdict;
}

/* A node that a dead one dominates is dead, and one that an undecided one does is not asked about.
 */
void ask_about_dead_code(Prover *prover) {
    const Model *model = &prover->model;
    Findings *findings = prover->findings;
    const Program *program = &model->terms.vm->program;
    uint8_t *verdicts = NEW_ARRAY(uint8_t, model->nodes.count);
    Map doubtful = {0};
    TourAccount account = tour_account_open(prover);
    verdicts[0] = VERDICT_POSSIBLE;
    for (uint32_t at = 1; at < model->nodes.count; at++) {
        const Node *node = &model->nodes.items[at];
        verdicts[at] = verdicts[node->previous];
        if (node->kind != NODE_STEP && node->kind != NODE_ENTER) continue;
        bool is_step = node->kind == NODE_STEP;
        const uint8_t *reach = &(is_step ? findings->steps : findings->scenes)[node->site];
        if (*reach != REACH_SOMETIMES && verdicts[at] == VERDICT_POSSIBLE)
            tour_account_spend(&account, prover);
        if (*reach == REACH_SOMETIMES) continue;
        if (verdicts[at] == VERDICT_POSSIBLE &&
            (verdicts[at] = (uint8_t)ask_about_place(prover, at, &account)) == VERDICT_UNDECIDED) {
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
    /* The routes that are reported next should not begin with a tour's wanderings. */
    track_rewind(&prover->track, model, 0);
    map_free(&doubtful);
    memory_free(verdicts);
}
