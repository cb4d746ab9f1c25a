/* Routes to wanted steps. Each one that is given out has been played on a real Story. */
#pragma once

#include "story/route.h"
#include "story/runtime.h"

typedef struct {
    Runtime *runtime;
    Sources *sources;
    uint32_t state_cap;
} RouteSearch;

typedef enum {
    SEARCH_FOUND,
    SEARCH_UNDECIDED,
    /* The three proofs that there is no route. */
    SEARCH_EXHAUSTED, /* Every state of the story was visited. */
    SEARCH_UNCALLED,  /* Nothing leads to the steps, whatever the variables hold. */
    SEARCH_REFUTED,   /* The conditions on each way to them never all hold. */
} SearchResult;

/* Looks for a route that ends on any of `sites`, which has a flag for each site of the program.
 * Unless `condition` is NULL, that instant procedure must give true there; it must change no
 * story variable. Free the route either way. */
SearchResult find_route(const RouteSearch *search, const bool *sites, const Function *condition,
                        Route *route);

typedef struct {
    LIST(Route) routes;
    IndexList missed; /* Sites of the steps that no route shows. */
    bool is_complete; /* Those are proved unreachable. */
} Cover;

/* A few routes that together show every reachable step. None of them can be left out. */
Cover find_cover(const RouteSearch *search);
void cover_free(Cover *cover);
