/* Questions about the model, and what answering them shares.
 *
 * A question is put to a slice: the few nodes that write the variables it tracks, and the branches
 * around them. Everything else is taken to allow anything, so "impossible" is always true of the
 * story. "Possible" may not be, so it counts only once a route has been played on the real VM; if
 * none can be, the slice is widened and the question is put again. */
#pragma once

#include "check/reports.h"
#include "check/symbolic/hops.h"
#include "check/symbolic/projections.h"
#include "check/symbolic/track.h"

/* An assignment that happens at a node although the model does not have it. */
typedef struct {
    uint32_t node;
    Assignment assignment;
} ExtraWrite;

/* One node of a diagram that outlives its slice. `low` and `high` are false, true, or two more than
 * the index of an earlier test. */
typedef struct {
    uint32_t variable, bit, low, high;
} BitTest;

typedef struct {
    uint32_t goal;
    const Term *condition; /* Must hold on arriving there. */
    LIST(BitTest) states;  /* If there are any, the last must hold too. */
    IndexList exits;       /* Further nodes that it is enough to pass. Not owned. */
    /* If given, the question is whether two arrivals in one state can differ in this. */
    const Term *varying;
    const Term **formula; /* If given, and they cannot: what it is, in terms of the state. */
    IndexList tracked;
    /* If given, by variable: what it is known to stay within. Such a one is not tracked. */
    const NumberRange *assumed;
    LIST(ExtraWrite) writes;
    IndexList forced; /* Assumptions that a failed run has shown to matter. */
    /* A dominator of the goal at which to start with nothing known, or 0 for the real start. */
    uint32_t floor;
    /* The head of a loop that is not to be gone round, or 0. "Impossible" is then not final. */
    uint32_t unlapped;
    bool takes_weak_guards;
    bool needs_no_domains; /* The slice is not for diagrams, so no variable is too wide for it. */
    bool takes_every_test; /* The last resort, which makes the slice the whole story. */
    bool is_pessimist;  /* A test that is not tracked turns out for the worst, and not for the best.
                         */
    IndexList compared; /* Set by answering it: the variables that the last slice needed. */
    /* Set with two routes: later steps of a loop, which may be where the difference came in. */
    ShowingList suspects[2];
} Query;

#define NOT_ASSUMED ((NumberRange){1, 0})

static inline bool is_assumed(NumberRange range) {
    return range.low <= range.high;
}

void query_free(Query *query);
void query_track(Query *query, const Term *term);

enum { METHOD_COUNT = 7 };

/* How one way of answering has fared. */
typedef struct {
    int64_t usual_cost; /* When it wins. */
    int favour;
} Standing;

typedef struct Tours Tours;

typedef struct {
    Model model;
    Findings *findings;
    uint32_t open_cut; /* A NODE_CUT that may be reached, or 0 if the model is the whole story. */
    int64_t work;      /* Left for all questions. */
    Standing standings[2][METHOD_COUNT]; /* By is_plain. */
    uint32_t contests;
    /* Scratch space for slices, valid where it carries the current stamp. */
    struct NodeMark *marks;
    LIST(struct VariableMark) variable_marks;
    uint32_t stamp;
    Projections projections;
    Track track;
    Hops hops;
    Tours *tours;            /* NULL until there are any. */
    uint32_t steps_found;    /* How many the track has been the first to show. */
    ValueList run_values[2]; /* Where the two runs of the latest comparison ended. */
} Prover;

/* With the arguments of model_build, and its result. Destroy it either way. */
bool prover_build(Prover *prover, Findings *findings, const Wanted *wanted, const Map *depths);
void prover_destroy(Prover *prover);

/* Leaves it no more than so much work. Returns the rest, to be given back. */
static inline int64_t work_allow(Prover *prover, int64_t allowed) {
    int64_t reserve = MAX(prover->work - allowed, 0);
    prover->work -= reserve;
    return reserve;
}

/* Whether all that it asks is to reach a node. */
static inline bool is_plain(const Prover *prover, const Query *query) {
    return !query->varying && !query->states.count && query->condition == prover->model.terms.truth;
}

typedef enum { VERDICT_IMPOSSIBLE, VERDICT_POSSIBLE, VERDICT_UNDECIDED } Verdict;

/* With VERDICT_POSSIBLE, fills one route, or two if the query has `varying`. Free them. Without
 * `varying`, `routes` may be NULL. */
Verdict query_answer(Prover *prover, Query *query, Route *routes);
/* With VERDICT_POSSIBLE, plays the routes, which reports whatever is wrong on them, and frees them.
 */
Verdict confirm_verdict(Prover *prover, Verdict verdict, Route *routes, uint32_t count);
/* Those two together. */
Verdict query_confirm(Prover *prover, Query *query);
/* Whether a node can be reached at all; `route` is as above. */
Verdict ask_whether_reached(Prover *prover, uint32_t node, Route *route);
/* Whether one of the query's first so many slices shows it impossible. */
bool query_is_refuted(Prover *prover, Query *query, int rounds);

/* Whether a variable's value is part of the story's state at a step. */
static inline bool is_in_state(const Model *model, uint32_t step, uint32_t variable) {
    return !(model->variables.items[variable].term->mentions & MENTIONS_LOCAL) ||
           (model->nodes.items[step].kind == NODE_STEP &&
            list_holds(&model->nodes.items[step].locals, variable));
}
