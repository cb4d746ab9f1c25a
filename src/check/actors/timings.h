/* All that a cone's actors may be doing after the story's orders so far, under any timing. Each
 * such set of states has a number, and an order leads from one set to the next, so to the story
 * they are one more variable. */
#pragma once

#include "check/actors/strides.h"

#define DEADLOCKED UINT32_MAX

typedef struct {
    Strider strider;
    Interner states, sets;
    IndexList visits;   /* By state: its place in the latest search, if it has one there. */
    uint32_t state_cap; /* For one order. */
    bool is_cut;        /* Some states are missing. */
} Timings;

void timings_init(Timings *timings, Repertoire *repertoire, const Cone *cone, uint32_t state_cap,
                  int64_t work);
void timings_destroy(Timings *timings);

/* Whether the order can make any difference. */
bool timings_heed(const Timings *timings, Order order);

/* These give a set, or DEADLOCKED if it holds a state from which some wait can never end. */
uint32_t timings_start(Timings *timings);
uint32_t timings_follow(Timings *timings, uint32_t set, Order order);

/* For orders that end in DEADLOCKED, and the set in which each is given: adds the strides to such a
 * state, with a MOVE_ORDER for each order. */
void timings_trace(Timings *timings, const OrderList *orders, const IndexList *sets,
                   StrideList *strides);
