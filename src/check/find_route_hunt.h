/* What finding one route and finding a cover share: asking both checkers for ways to steps. */
#pragma once

#include "check/find_route.h"

typedef struct Hunt {
    const RouteSearch *search;
    bool *wanted; /* By site. */
    uint32_t wanted_count;
    const Function *condition; /* May be NULL. */
    /* Plays a route that should end on a wanted step, and strikes off whatever that satisfies. */
    void (*try_route)(struct Hunt *hunt, const Route *route);
    void *context;
    bool wants_all; /* Rather than any one of the steps. */
} Hunt;

/* SEARCH_FOUND once nothing is wanted. Any other result is about the steps that still are. */
SearchResult hunt_run(Hunt *hunt);

/* find_route.c. For the story variables as they stand. A condition that faults does not hold. */
bool hunt_condition_holds(const Hunt *hunt);
/* find_route_vary.c. Plays variations of a route to a wanted step, until one also meets the
 * condition and is given to the hunt, or the effort is spent. */
void hunt_vary_route(Hunt *hunt, const Route *route);

static inline void hunt_strike_off(Hunt *hunt, uint32_t site) {
    hunt->wanted_count -= hunt->wanted[site];
    hunt->wanted[site] = false;
}
