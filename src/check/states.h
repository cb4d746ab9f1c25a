/* Every state that the story can be in while it shows a step, and which follows which. A state is
 * the step, the story variables, the call stack with its live locals, and the entry's arguments.
 * Screens play no part: the story cannot see them. */
#pragma once

#include "check/check.h"
#include "story/step.h"

#define NO_STATE UINT32_MAX
#define NO_SITE UINT32_MAX

typedef struct {
    uint32_t site;   /* NO_SITE for a beginning: an entry and its arguments, before any step. */
    uint32_t render; /* Its function plus one, or 0. */
    /* How it was first reached, which is by a shortest route. */
    uint32_t parent, parent_arm;
    uint32_t first_edge, edge_count;
    uint32_t beginning, globals, stack; /* Indexes of a state and of two snapshots. */
} State;

typedef struct {
    const CheckDesc *desc;
    Vm *vm;
    LIST(State) states;
    IndexList edges;
    bool is_complete; /* Nothing was left unexplored, so what is not here cannot happen. */
    bool *entered;    /* By function. */

    Interner keys, snapshots;
    Fiber *fiber;
} StateGraph;

/* Reports E5003, the faults of story code, and W5006 or W5007 if it cannot finish. */
void states_explore(StateGraph *graph);
void states_destroy(StateGraph *graph);

/* Puts the Vm's story variables and `graph->fiber` in that state, and gives its step. */
Step state_restore(StateGraph *graph, uint32_t state);
/* Adds a note that tells the choices by which a state is first reached. */
void state_note_route(StateGraph *graph, Diagnostic *diag, uint32_t state);
/* Reports that a limit stopped the search, and marks the graph incomplete. */
void states_give_up(StateGraph *graph, Span span, const char *question);

static inline const Site *state_site(const StateGraph *graph, uint32_t state) {
    return &graph->vm->program.sites.items[graph->states.items[state].site];
}

/* screens.c: runs every render on every screen that reaches it. Reports their faults, W5004 and
 * E5005. */
void check_screens(StateGraph *graph);
/* Reports the fault that a step's render has just met. */
Diagnostic *report_render_fault(const CheckDesc *desc, const Site *site, uint32_t render);
const char *render_name(const Program *program, uint32_t render, Buffer *space);
