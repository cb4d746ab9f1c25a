/* The values that each part of the screen can have after each node, if every branch can be taken.
 * Parts are kept apart, so twenty accessories cost twenty sets and not a million screens. */
#pragma once

#include "check/symbolic/question.h"
#include "check/symbolic/renders.h"

typedef struct {
    Renders renders;
    Prover *prover;
    /* Both hold arrays in order: of values, and of parts with their sets. Set 0 stands for the
     * part's initial value alone, and such parts are left out. */
    Interner sets, screens;
    uint32_t *after; /* By node: a screen plus one, or 0 if nothing gets there. */
    Map rendered, joined, casts;
    int64_t work;
    IndexList ignored; /* Renders that are taken to do nothing, after a report. */
    bool has_failed, must_restart;
} ScreenSets;

/* False, leaving a question undecided, if the sets are too large. Destroy it either way. */
bool screen_sets_find(ScreenSets *sets, Prover *prover);
void screen_sets_destroy(ScreenSets *sets);
/* A view of the values of a part after a node that is reached. */
ValueList screen_sets_values(const ScreenSets *sets, uint32_t node, uint32_t part);
/* Adds the parts that can have several values there, in order. */
void screen_sets_list_varied(const ScreenSets *sets, uint32_t node, Arena *arena, IndexList *parts);
/* As render_term, for a step that is reached. */
const Term *screen_sets_term(ScreenSets *sets, uint32_t step, uint32_t part);
