/* Which steps and scenes are reached. Playthroughs show most, so only the rare and the dead ones
 * are asked about. */
#include "check/symbolic/dead_code.h"

#include "check/symbolic/tours.h"

enum { FREE_TOURS = 6, LEAST_QUESTION_COST = 2000, CREDIT_PER_STEP = 100 };

/* Tours get a share of the work that questions have taken, which shrinks while they are the slower
 * way to find steps. */
typedef struct {
    int64_t credit, question_cost, tour_cost;
    int misses;
} TourAccount;

static void tour_on_credit(Prover *prover, TourAccount *account) {
    while (account->credit > account->tour_cost && prover->work > 0) {
        int64_t reserve = work_allow(prover, longest_tour(prover));
        int64_t spent = prover->work;
        uint32_t found = prover->steps_found;
        tour_freely(prover);
        spent -= prover->work;
        prover->work += reserve;
        account->tour_cost = spent;
        int64_t saved = (prover->steps_found - found) * account->question_cost;
        account->misses = saved > spent ? 0 : account->misses + 1;
        account->credit +=
            MIN(saved, FREE_TOURS * spent) - spent * (1 + account->misses / FREE_TOURS);
    }
}

static Verdict ask_about_place(Prover *prover, uint32_t node, TourAccount *account) {
    int64_t spent = prover->work;
    Verdict verdict = ask_whether_reached(prover, node, NULL);
    if (verdict == VERDICT_IMPOSSIBLE) return verdict;
    spent -= prover->work;
    if (verdict == VERDICT_POSSIBLE) tour_onward(prover, node);
    account->credit += spent;
    account->question_cost += (spent - account->question_cost) / 4;
    tour_on_credit(prover, account);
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
    TourAccount account = {.question_cost = LEAST_QUESTION_COST, .tour_cost = program->sites.count};
    for (uint32_t site = 0; site < program->sites.count; site++)
        account.credit += findings->steps[site] == REACH_UNKNOWN ? CREDIT_PER_STEP : 0;
    tour_on_credit(prover, &account);
    verdicts[0] = VERDICT_POSSIBLE;
    for (uint32_t at = 1; at < model->nodes.count; at++) {
        const Node *node = &model->nodes.items[at];
        verdicts[at] = verdicts[node->previous];
        if (node->kind != NODE_STEP && node->kind != NODE_ENTER) continue;
        bool is_step = node->kind == NODE_STEP;
        if ((is_step ? findings->steps : findings->scenes)[node->site] == REACH_SOMETIMES) continue;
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
