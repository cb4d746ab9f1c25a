/* From a solved slice to routes that the real story follows. */
#pragma once

#include "check/symbolic/slice.h"

typedef struct {
    bool *targets[2]; /* As slice_solve gives them. */
    Route *routes;    /* Two; NULL if it is enough to know that they exist. */
    IndexList blamed; /* See Steering. */
    bool has_widened; /* A failure has given the query more variables to track. */
    bool wants_work;  /* Some search stopped only because its share of the work ran out. */
    bool may_tour;    /* Not at the first try, since a tour costs a run through the story. */
} Witness;

/* The track must have passed the slice's floor. */
bool witness_find(const Slice *slice, Query *query, Witness *witness);
/* Takes the track, which stands at the goal, as run `i` of a comparison. */
void witness_keep_run(Prover *prover, Query *query, Witness *witness, int i);
