/* What each option of a fork is good for, judging by the code that comes soon after it. A player
 * who goes by this may well be wrong, which costs only time. */
#pragma once

#include "check/symbolic/demands.h"

typedef struct {
    uint32_t counter;
    int64_t change;
} Gain;

typedef struct {
    LIST(Gain) gains;
    LIST(Assignment) flags; /* What it sets or clears. */
    uint32_t closes;        /* The head of the outermost loop that it may end, or 0. */
    /* Tours fill these in. */
    uint32_t times_tried;
    bool has_failed; /* It was the last option of a run that ended in a fault. */
} Promise;

typedef struct {
    Promise *promises;
    uint32_t *counts; /* By node: how many options come before it, which numbers them. */
    Arena arena;
} Options;

Options options_find(Model *model);

static inline Promise *promise_of(const Options *options, uint32_t option) {
    return &options->promises[options->counts[option]];
}

/* How many would pass now or, if `promise` is given, once it is kept. The values are put back. */
uint32_t wishes_met(const Wishes *wishes, Model *model, Value *values, const Promise *promise);
