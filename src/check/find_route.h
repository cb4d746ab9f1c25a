/* Routes to wanted steps, each played on a real Story before it is given out. */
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
/* The same for a route that runs one of some instructions of story code, given by function and
 * position, with the condition true before it. It ends on the next step, or with the story. It has
 * not been played yet. */
SearchResult find_route_through(const RouteSearch *search, const Map *spots,
                                const Function *condition, Route *route);

/* A test, or the guard of a choice's arm, that routes come to and none gets by. */
typedef struct {
    Span span;
    bool is_arm;
} Block;

typedef LIST(Block) Blocks;

/* After either of those has proved that there is none, with NULL for what the other takes. It may
 * find no test to blame. Free them. */
Blocks find_blocks(const RouteSearch *search, const bool *sites, const Map *spots,
                   const Function *condition);

typedef struct {
    LIST(Route) routes;
    IndexList missed; /* Sites of the steps that no route shows. */
    bool is_complete; /* Those are proved unreachable. */
} Cover;

/* A few routes that together show every reachable step. None of them can be left out. */
Cover find_cover(const RouteSearch *search);
void cover_free(Cover *cover);
