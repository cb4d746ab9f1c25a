/* Where many steps are wanted, tours get a share of the work that questions have taken. It shrinks
 * while they are the slower way to find steps. */
#pragma once

#include "check/symbolic/question.h"

typedef struct {
    int64_t credit, question_cost, tour_cost;
    int misses;
    /* If given, it is called after each tour that finds a step, with the track at its end. */
    void (*on_find)(void *context, Prover *prover);
    void *context;
} TourAccount;

/* With some credit for each step that is not known to be reached. */
TourAccount tour_account_open(const Prover *prover);
/* For a question that took so much work, and did not show its step to be dead. */
void tour_account_earn(TourAccount *account, int64_t work);
void tour_account_spend(TourAccount *account, Prover *prover);
