/* What a goal demands of counters, as linear inequalities. Diagrams grow with the product of the
 * counters' ranges, so a goal that tests several is first tried by arithmetic. */
#pragma once

#include "check/symbolic/question.h"

enum { COUNTER_LIMIT = 12, DEMAND_LIMIT = 16 };

/* A constant, plus so many of each counter. */
typedef struct {
    int64_t constant, factors[COUNTER_LIMIT];
} Sum;

/* What the last few tests before a goal ask of story variables, each side of an `&&` by itself. It
 * is only a hint: the variables may be written after the test. */
typedef struct {
    struct {
        const Term *term;
        bool truth;
    } tests[12];
    uint32_t count;
} Wishes;

typedef struct {
    const Model *model;
    uint32_t goal;
    uint32_t counters[COUNTER_LIMIT], counter_count;
    Sum sums[DEMAND_LIMIT]; /* None is negative on any arrival at the goal. */
    uint32_t count;
    Wishes wishes;
} Demands;

/* demands.c. It may leave some out. */
Demands demands_of(const Model *model, uint32_t goal);
/* Only those since the last choice. */
Demands demands_since_fork(const Model *model, uint32_t goal);
/* A story variable that holds a number too wide for diagrams to be cheap. */
bool is_counter(const Model *model, uint32_t variable);
/* True if the assignment adds `*change` to its variable, saturating. */
bool counts_by(const Model *model, Assignment assignment, int64_t *change);

/* The same, of a counter. */
static inline bool is_increment(const Model *model, Assignment assignment, int64_t *change) {
    return counts_by(model, assignment, change) && is_counter(model, assignment.variable);
}

/* counters.c */
/* With VERDICT_POSSIBLE, the track stands at the goal. */
Verdict count_toward(Prover *prover, uint32_t goal);
