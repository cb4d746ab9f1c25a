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
} Hunt;

/* SEARCH_FOUND once nothing is wanted. Any other result is about the steps that still are. */
SearchResult hunt_run(Hunt *hunt);

static inline void hunt_strike_off(Hunt *hunt, uint32_t site) {
    hunt->wanted_count -= hunt->wanted[site];
    hunt->wanted[site] = false;
}
