/* One slice of the model, and for each of its nodes the states from which the goal can be reached.
 */
#pragma once

#include "check/symbolic/bdd.h"
#include "check/symbolic/question.h"

typedef struct NodeMark {
    uint32_t stamp, chain_stamp;
    uint32_t index; /* In the slice. */
} NodeMark;

typedef struct VariableMark {
    uint32_t stamp;
    uint32_t field; /* Its index plus one, or 0 if it is too wide to track. */
} VariableMark;

/* How a tracked variable is spelt in bits. One that is part of the state being compared has a twin
 * one level below each bit, which holds its value at the goal. */
typedef struct {
    uint32_t variable, bit_count;
    uint32_t *levels; /* Most significant first. */
    bool has_twin;
    bool is_needless; /* See formula.h. */
    bool is_index;    /* It picks among other variables. */
} Field;

/* The set only grows. The later a state joins it, the further that is from the goal. */
typedef struct {
    Bdd states;
    uint32_t time;
} Growth;

typedef struct {
    uint32_t node;
    LIST(Assignment) assignments;
    IndexList successors, predecessors; /* In the slice. */
    LIST(Growth) history;
    bool is_stale, is_exit;
} SliceNode;

typedef struct {
    Prover *prover;
    const Query *query;
    LIST(SliceNode) nodes; /* In program order; the first is the floor. */
    LIST(Field) fields;
    IndexList guards; /* The assumptions that something in the slice depends on. */
    Arena arena;

    Bdds bdds;
    Bdd goal; /* What must hold on arriving there. */
    uint32_t level_count;
    Field varying;
    uint32_t outcome_count; /* Of that. */
    Bdd *by_outcome;        /* The twins' values that each can come with, as last solved. */
    Map outcomes, words;
} Slice;

/* slice.c. The prover can hold one slice at a time. */
void slice_build(Slice *slice, Prover *prover, const Query *query);
void slice_destroy(Slice *slice);

static inline SliceNode *slice_find(const Slice *slice, uint32_t node) {
    const NodeMark *mark = &slice->prover->marks[node];
    return mark->stamp == slice->prover->stamp ? &slice->nodes.items[mark->index] : NULL;
}

static inline Field *slice_field(const Slice *slice, uint32_t variable) {
    const VariableMark *mark = &slice->prover->variable_marks.items[variable];
    return mark->stamp == slice->prover->stamp && mark->field
               ? &slice->fields.items[mark->field - 1]
               : NULL;
}

/* reach.c. With VERDICT_POSSIBLE, `targets` are one or two settings of the levels that fix what is
 * to hold at the goal, in the slice's arena. */
Verdict slice_solve(Slice *slice, bool *targets[2]);
/* After solving: the same, given the values of the variables at the floor. */
bool slice_solve_from(Slice *slice, const Value *values, bool *targets[2]);
/* After solving: gives `query` the states at the goal that were not found. False if there are none.
 */
bool slice_export_others(Slice *slice, Query *query);
/* encode.c. Sets the levels of the tracked variables. */
void slice_encode(const Slice *slice, const Value *values, bool *levels);

/* backward.c. True if the slice's guards test a variable that was not tracked. */
bool track_guards(const Slice *slice, Query *query);
bool track_if_new(const Slice *slice, Query *query, uint32_t variable);
