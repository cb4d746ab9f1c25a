/* States that the story can be in while it shows a step, and which follows which. A state is the
 * step, the story variables, the call stack with its live locals, and the entry's arguments.
 * Screens play no part: the story cannot see them. */
#pragma once

#include "check/reports.h"
#include "story/step.h"

#define NO_STATE UINT32_MAX
#define NO_SITE UINT32_MAX
#define NO_EDGE UINT32_MAX

typedef struct {
    uint32_t site;   /* NO_SITE for a beginning: an entry and its arguments, before any step. */
    uint32_t render; /* Its function plus one, or 0. */
    uint32_t way_in; /* The edge that first reached it, on a shortest route. */
    uint32_t first_edge, edge_count;
    uint32_t beginning, globals, stack; /* Indexes into `beginnings` and `snapshots`. */
} State;

/* The last of the decisions made between two steps. Trails are numbered from 1; 0 is none. */
typedef struct {
    Decision decision;
    uint32_t before;
} Trail;

typedef struct {
    uint32_t from, to, trail;
} Edge;

/* Zero it, then set the first two fields. */
typedef struct {
    Findings *findings;
    Vm *vm;
    LIST(State) states;
    LIST(Edge) edges;
    LIST(Trail) trails;
    LIST(Route) beginnings;
    IndexList last_states; /* Those that an ending can follow at once. */
    bool is_cut;           /* Some states are missing. */
    Interner keys, snapshots;
} StateGraph;

/* states.c: visits up to `cap` states. Reports E5003 and the faults of story code. */
void states_explore(StateGraph *graph, uint32_t cap);
/* The same, from the last state of a graph that holds one route. `fiber` waits in that state. */
void states_explore_beyond(StateGraph *graph, Fiber *fiber, uint32_t cap);
void states_destroy(StateGraph *graph);
uint32_t trail_add(StateGraph *graph, Trail trail);
/* The route along a path, whose edges are given last first. Free it. */
Route route_along(const StateGraph *graph, const IndexList *edges);
/* Gives `diag` the route that ends with this edge. */
void tell_shortest_route(StateGraph *graph, Diagnostic *diag, uint32_t edge);

static inline const Site *state_site(const StateGraph *graph, uint32_t state) {
    return &graph->vm->program.sites.items[graph->states.items[state].site];
}

static inline uint32_t render_number(Value option) {
    return value_is_some(option) ? (uint32_t)value_int(value_field(option, 0)) + 1 : 0;
}

/* screens.c: runs every render on every screen that reaches it. Reports their faults, W5004 and
 * E5005. */
void check_screens(StateGraph *graph);

/* endings.c: reports W5013, unless states are missing or the story has errors. */
void check_endings(StateGraph *graph);

/* keyframes.c: both report W5011. */
void check_visited_keyframes(const StateGraph *graph);
void check_named_keyframes(Findings *findings, bool all_visited);

/* decide.c: has either checker, or both, go through the story. True if enumeration had the last
 * word. With a state cap of at most QUICK_STATE_CAP, it does not go back to enumeration. */
enum { QUICK_STATE_CAP = 2000 };
bool decide_story(Findings *findings);

/* confirm.c: plays one or two routes and reports whatever is wrong along them, as if they were the
 * whole story. True if each arrives where it claims to and, for two, in the same state. */
bool confirm_routes(Findings *findings, const Route *routes, uint32_t count);
/* Plays a route, and checks the screens of the states that closely follow it. */
void confirm_beyond(Findings *findings, const Route *route);
