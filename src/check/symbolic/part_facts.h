/* What has been settled about the parts of the screen so far, and how a question builds on it. */
#pragma once

#include "check/symbolic/screen_sets.h"

/* At `step`, a part is a function of some variables, or is taken to be after a report. */
typedef struct {
    uint32_t step;
    uint32_t lasts_until; /* The first node after that to write one of them. */
    IndexList locals;     /* Those that can leave the state. */
} Explanation;

typedef struct {
    LIST(Explanation) explanations; /* The later ones are the nearer. */
    LIST(ExtraWrite) mendings;      /* As if each reported merge had set the part. */
    const Term *stand_in;           /* See make_stand_in. */
    int fresh_starts;
} PartFacts;

typedef struct {
    Model *model;
    ScreenSets sets;
    PartFacts *of_parts;
    Map formulas; /* By node and part: its value there, in terms of the state; see formula.h. */
    uint64_t stand_in_at; /* A node and a part whose value is taken to be its stand-in, or 0. */
    Arena arena;
} ScreenFacts;

/* After the node, without looking further back. NULL if that is not known. */
const Term *known_value(const ScreenFacts *facts, uint32_t node, uint32_t part);
/* Gives the query the writes of the parts in `term`, back to the nearest dominator after which each
 * is known. Returns that dominator. */
uint32_t add_screen_writes(ScreenFacts *facts, Query *query, const Term *term);

/* By those of the variables that are in the state, and those of `earlier` if it is given. */
void explain(ScreenFacts *facts, uint32_t step, uint32_t part, IndexList variables,
             const Explanation *earlier);
/* The nearest, if its variables still have at the step the values that they had there. */
const Explanation *lasting_explanation(ScreenFacts *facts, uint32_t step, uint32_t part);
/* Whether there is one, and the part has not been written since. */
bool is_explained(ScreenFacts *facts, uint32_t step, uint32_t part);
/* A story variable that nothing writes, to stand for the part's value at a lasting explanation. Two
 * runs that end in one state agree on that value, however many variables it took to explain. */
void make_stand_in(ScreenFacts *facts, uint32_t part);
void take_as_mended(ScreenFacts *facts, uint32_t step, uint32_t part, const Term *value);
