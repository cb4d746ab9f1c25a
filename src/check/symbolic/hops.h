/* A loop that holds a whole game tests hundreds of rooms or events on each lap, and enters few.
 * Once a run has walked from one simple test to the next, it hops there on later laps. */
#pragma once

#include "check/symbolic/model.h"

/* A branch on whether a variable lies within a range. */
typedef struct Hop {
    uint32_t stamp; /* Of the run that filled it in. */
    uint32_t variable;
    int32_t low, high;
    uint32_t landings[2]; /* By the answer; 0 until it is known. */
} Hop;

typedef struct {
    Hop *by_node;
    uint32_t stamp;
    uint32_t *open; /* The landing that the walk is looking for, if any. */
} Hops;

void hops_begin_run(Hops *hops, const Model *model);
/* Call it at each node that is walked. Gives the node to go on from, and counts the hops made. No
 * hop passes over the goal, a step, a fork or an assignment. */
uint32_t hops_take(Hops *hops, const Model *model, uint32_t at, uint32_t goal, const Value *values,
                   int64_t *count);
