/* Makes the story keep, in one more variable, the set of states that a cone's actors may be in, and
 * fail with E8201 at an order that leads to a deadlock. Either checker can then look for that. */
#pragma once

#include "check/actors/timings.h"

typedef struct {
    Timings timings;
    uint32_t start;
    /* Where each order has led from each set that it was really given in. */
    IndexList outcomes;
    Map by_set_and_order;
    /* The symbolic checker must get the same answers all through a proof, and asks about sets that
     * no route has. So it is told only the first so many outcomes, and the rest fail. */
    uint32_t told;
    bool has_told;

    Vm *vm;
    int32_t native; /* Takes a set and an order. */
    Function *direct, original;
    Instruction code[6];
    Span spans[6];
} Monitor;

/* It must stay where it is. */
void monitor_init(Monitor *monitor, Repertoire *repertoire, const Cone *cone, uint32_t state_cap,
                  int64_t work);
/* The program is changed until it leaves. */
void monitor_enter_story(Monitor *monitor);
void monitor_leave_story(Monitor *monitor);
void monitor_destroy(Monitor *monitor);

uint32_t monitor_follow(Monitor *monitor, uint32_t set, Order order);
/* Ends a proof. True if it met outcomes that it had not been told, and so must be done again. */
bool monitor_has_learnt(Monitor *monitor);
