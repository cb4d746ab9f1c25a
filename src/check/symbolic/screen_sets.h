/* The values that each part of the screen can have after each node, if every branch can be taken.
 * Parts are kept apart, so twenty accessories cost twenty sets and not a million screens. */
#pragma once

#include "check/symbolic/question.h"
#include "check/symbolic/renders.h"

typedef struct {
    Renders renders;
    Prover *prover;
    /* Both hold arrays: of values in order, and of a set for each part. Set 0 stands for the part's
     * initial value alone, and an array leaves out the zeros at its end. */
    Interner sets, screens;
    uint32_t *after; /* By node: a screen plus one, or 0 if nothing gets there. */
    Map rendered, joined;
    int64_t work;
    IndexList ignored; /* Renders that are taken to do nothing, after a report. */
    bool has_failed, must_restart;
} ScreenSets;

/* False, leaving a question undecided, if the sets are too large. Destroy it either way. */
bool screen_sets_find(ScreenSets *sets, Prover *prover);
void screen_sets_destroy(ScreenSets *sets);
/* A view of the values of a part after a node that is reached. */
ValueList screen_sets_values(const ScreenSets *sets, uint32_t node, uint32_t part);
