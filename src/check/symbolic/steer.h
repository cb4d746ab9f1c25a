/* Turns "the slice allows it" into a route, by moving the prover's track through the model. Steps
 * that it passes are recorded as reachable. After a success, the track stands at the goal. */
#pragma once

#include "check/symbolic/slice.h"

/* Takes the track to a node that can be a floor, by any way. It does not try hard. */
bool approach(Prover *prover, uint32_t node);

typedef struct {
    bool *target;      /* The levels that fix what is to hold at the goal. */
    const Map *detour; /* If given: by fork outside the slice, the option to take the first time. */
    IndexList *blamed; /* After a miss, gets the last assumptions passed outside the slice. */
} Steering;

/* From the slice's floor, which the track must have passed, it chooses by the slice. */
bool steer(const Slice *slice, Steering steering);

/* Goes on from the node at which the track stands. Gives the step that it comes to, or NO_NODE. */
uint32_t steer_to_next_step(Prover *prover, uint32_t node);

#define OPTION_REFUSED UINT64_MAX

typedef struct {
    uint64_t (*cost)(void *context, uint32_t option, const Value *values);
    void *context;
    /* These may be NULL. The second says whether an arrival at the goal counts. */
    void (*take)(void *context, uint32_t option);
    bool (*accepts)(void *context, const Value *values);
    bool is_patient; /* It goes round loops for as long as the prover has work. */
} Chooser;

/* From a node that the track has passed, with no slice: at each fork it takes the cheapest option
 * that is open. The goal may be NO_NODE. */
bool steer_by_cost(Prover *prover, uint32_t start, uint32_t goal, Chooser chooser);
/* The same from the slice's floor to its goal, for the sake of the query's own writes. */
bool steer_slice_by_cost(const Slice *slice, Chooser chooser);
