/* Which of the story's orders can follow which, if every condition could go either way. A cone that
 * is safe even then needs no closer look, and most are: an event is over before the next begins. */
#pragma once

#include "check/actors/monitor.h"

/* Node 0 is the start. */
typedef struct {
    LIST(OrderList) nodes; /* The orders, of which each gives one. Where ways only meet, none. */
    Neighbours next;
    bool is_known; /* Otherwise the story recurses, or cannot be modelled. */
    Arena arena;
} OrderFlow;

void order_flow_init(OrderFlow *flow, Repertoire *repertoire);
void order_flow_destroy(OrderFlow *flow);

/* False if it cannot tell. */
bool order_flow_is_safe(const OrderFlow *flow, Monitor *monitor);
