#include "check/symbolic/tour_account.h"

#include "check/symbolic/tours.h"

enum { FREE_TOURS = 6, LEAST_QUESTION_COST = 2000, CREDIT_PER_STEP = 100 };

TourAccount tour_account_open(const Prover *prover) {
    uint32_t sites = prover->model.terms.vm->program.sites.count;
    TourAccount account = {.question_cost = LEAST_QUESTION_COST, .tour_cost = sites};
    for (uint32_t site = 0; site < sites; site++)
        account.credit += prover->findings->steps[site] == REACH_UNKNOWN ? CREDIT_PER_STEP : 0;
    return account;
}

void tour_account_earn(TourAccount *account, int64_t work) {
    account->credit += work;
    account->question_cost += (work - account->question_cost) / 4;
}

void tour_account_spend(TourAccount *account, Prover *prover) {
    while (account->credit > account->tour_cost && prover->work > 0) {
        int64_t reserve = work_allow(prover, longest_tour(prover));
        int64_t spent = prover->work;
        uint32_t found = prover->steps_found;
        tour_freely(prover);
        spent -= prover->work;
        prover->work += reserve;
        account->tour_cost = spent;
        int64_t saved = (prover->steps_found - found) * account->question_cost;
        if (saved && account->on_find) account->on_find(account->context, prover);
        account->misses = saved > spent ? 0 : account->misses + 1;
        account->credit += MIN(saved, FREE_TOURS * spent) - spent * (1 + account->misses / 2);
    }
}
