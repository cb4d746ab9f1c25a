/* Runs through the model by players of several tempers. One run shows many steps at once, and gets
 * deep into a story whose every part waits on another, where a question would have to track them
 * all. Runs move the prover's track, and never prove that anything is impossible. */
#pragma once

#include "check/symbolic/question.h"

void tours_destroy(Tours *tours);

static inline int64_t longest_tour(const Prover *prover) {
    return (int64_t)prover->model.nodes.count * 400;
}

/* From the start, until the story ends or nothing new turns up. */
void tour_freely(Prover *prover);
/* On from the step or scene at which the track stands, while that shows new steps. */
void tour_onward(Prover *prover, uint32_t node);

/* Sees to it that a way to the node is known, if one can be found. */
void learn_way_to(Prover *prover, uint32_t node);

typedef struct {
    uint32_t node;
    uint32_t start;  /* A dominator that the track has passed. */
    uint32_t beyond; /* If not 0, a node whose known way is worth trying. */
    bool (*accepts)(void *context, const Value *values); /* NULL if any arrival will do. */
    void *context;
} Destination;

/* Until one arrives, which leaves the track there, or the prover has no work left. */
bool tour_to(Prover *prover, Destination destination);
