/* The story as one graph over variables with finitely many values. Calls are inlined, so a node
 * stands for a place and its whole call stack.
 *
 * Nodes are in program order: every edge leads forward except the one that closes a loop, and a
 * loop is a run of consecutive nodes. */
#pragma once

#include "check/symbolic/term.h"
#include "story/route.h"

#define NO_NODE UINT32_MAX

typedef enum {
    NODE_FORK,   /* The player or chance picks one of the successors that holds. */
    NODE_BRANCH, /* Exactly one of the successors holds. */
    NODE_ASSUME, /* Follows those two: passed only where `term` is `truth`. */
    NODE_JOIN,
    NODE_ASSIGN, /* All at once. */
    NODE_STEP,
    NODE_ENTER, /* A scene begins. */
    NODE_GOAL,  /* A wanted step or spot, with the wanted condition true. */
    /* These have no successors. */
    NODE_END,
    NODE_FAULT,
    NODE_CUT, /* A recursion goes deeper than was inlined. */
} NodeKind;

/* As the `site` of a fork. */
enum { FORK_ENTRY = UINT32_MAX - 2, FORK_ARGUMENT };

typedef struct {
    uint32_t variable;
    const Term *term;
} Assignment;

typedef struct {
    NodeKind kind;
    bool truth;        /* Of a fault: that it is in the wanted condition. */
    uint32_t previous; /* Of a join, its immediate dominator. */
    /* Or the function, of NODE_ENTER. Of the head of a `for`, its counter plus one. Of NODE_CUT,
     * how many calls on the stack were made from the same place. */
    uint32_t site;
    Span span;        /* Of a sink, or of a branch that the author wrote. */
    const Term *term; /* Of a step, its Option<Render>. */
    union {
        uint64_t answer;   /* Of an assumption after a fork. */
        uint64_t context;  /* Of a cut: a hash of the calls on the stack. */
        IndexList sources; /* Of a join. */
        LIST(Assignment) assignments;
        IndexList locals; /* Of a step: the local variables that are part of its state. */
    };
} Node;

#define INTERVAL_LIMIT ((int64_t)1 << 33)

typedef struct {
    int64_t low, high;
} NumberRange;

typedef struct {
    const Term *term;
    Value initial;      /* Of a story variable. Others are set before they are read. */
    const Shape *shape; /* If it is known. */
    IndexList writers;  /* Nodes, in order. */
    uint32_t birth;     /* How many nodes there were when it was declared. */
    /* See domains.c. */
    ValueList domain;
    Map positions; /* In the domain, plus one. */
    bool has_domain, is_too_wide;
    /* See intervals.c. */
    NumberRange interval;
    bool has_numbering, is_interval;
} Variable;

/* What to mark with a NODE_GOAL. */
typedef struct {
    const bool *sites;         /* Or NULL. The steps. */
    const Map *spots;          /* Or NULL. By function and instruction; these have ROUTE_OPEN. */
    const Function *condition; /* Or NULL. An instant procedure that gives a bool. */
} Wanted;

/* Where a node stands in the graph; see graph.c. */
typedef struct {
    uint32_t first_successor, successor_count;
    uint32_t order, order_end;     /* Its subtree of the dominator tree, in preorder. */
    uint32_t frontier;             /* The first link of its dominance frontier, plus one. */
    uint32_t loop;                 /* The head of the innermost loop that it is in, or NO_NODE. */
    uint32_t loop_end, outer_loop; /* Of a head. */
    /* The nearest dominator that bears on whether it is reached: counting only branches that can
     * pass it by, or also the tests of loops and of faults. */
    uint32_t guard, weak_guard;
    uint32_t distance; /* To an ending. */
} Placement;

typedef struct {
    uint32_t join, next;
} FrontierLink;

typedef struct {
    Terms terms;
    LIST(Node) nodes;
    LIST(Variable) variables;
    Placement *places;
    IndexList successors;
    uint32_t *by_order;
    LIST(FrontierLink) frontiers;
    Map term_values;
    /* Why the story could not be modelled, if it could not. */
    const char *obstacle;
    Span obstacle_span;
    Span growing_text; /* The first that may get too large, for which no node tests. */
    Arena arena;
} Model;

/* `wanted` may be NULL. A recursive call within another is cut, unless `depths` has its context:
 * then so many calls in a row from that place are written out. False if there is an obstacle.
 * Destroy it either way. */
bool model_build(Model *model, Vm *vm, const Wanted *wanted, const Map *depths);
void model_destroy(Model *model);
const Term *model_add_variable(Model *model, uint32_t mentions, Value initial);

/* graph.c */
void model_place_nodes(Model *model);

static inline bool dominates(const Model *model, uint32_t a, uint32_t b) {
    return model->places[a].order <= model->places[b].order &&
           model->places[b].order < model->places[a].order_end;
}

/* Whether a slice, or a run, can begin here. */
static inline bool can_be_floor(const Model *model, uint32_t node) {
    NodeKind kind = model->nodes.items[node].kind;
    return kind != NODE_ASSIGN && kind != NODE_ASSUME;
}

static inline IndexList sources_of(const Model *model, uint32_t node) {
    Node *n = &model->nodes.items[node];
    return n->kind == NODE_JOIN ? n->sources : (IndexList){&n->previous, n->previous != NO_NODE, 0};
}

static inline const uint32_t *successors_of(const Model *model, uint32_t node) {
    return model->successors.items + model->places[node].first_successor;
}

/* By node from the floor on, whether some way leads from it to the goal. Free it. */
bool *find_ways_to(const Model *model, uint32_t floor, uint32_t goal);
/* The nearest dominator of a node that can be a floor and is no later than `latest`. */
uint32_t floor_before(const Model *model, uint32_t node, uint32_t latest);
/* Of the loops around a node, or the node itself if there are none. */
uint32_t outermost_head(const Model *model, uint32_t node);
/* Appends the last node of each way out of a loop, in order. */
void find_exits(const Model *model, uint32_t head, IndexList *exits);
/* The last node that a way from `from` to `to`, which it dominates, can pass. */
uint32_t window_end(const Model *model, uint32_t from, uint32_t to);
/* Where the first item greater than `after` is in a sorted list. */
uint32_t first_after(const IndexList *sorted, uint32_t after);

/* domains.c: the values that can occur if every assignment can run in any order. */
void variable_admit(Variable *variable, Value value);
/* False if there are too many to list. */
bool variable_find_domain(Model *model, uint32_t variable);
/* NULL if there are too many to list. */
const ValueList *term_values(Model *model, const Term *term);

/* intervals.c. Numbers a variable's values, by their interval or else by its domain. False if
 * neither will do. */
bool variable_find_numbering(Model *model, uint32_t index);
/* Of the values that it has where it does not fail. False unless they are numbers, and within
 * INTERVAL_LIMIT. */
bool term_interval(Model *model, const Term *term, NumberRange *interval);
/* A sum, a difference, a clamp, or an operation with a number in the instruction. */
bool is_arithmetic(const Term *term);

static inline uint32_t count_positions(const Variable *variable) {
    return variable->is_interval ? (uint32_t)(variable->interval.high - variable->interval.low + 1)
                                 : variable->domain.count;
}

static inline Value value_at(const Variable *variable, uint32_t position) {
    return variable->is_interval ? value_from_int(variable->interval.low + position)
                                 : variable->domain.items[position];
}

/* Plus one, or 0 if the variable never has that value. */
static inline uint32_t position_of(const Variable *variable, Value value) {
    if (!variable->is_interval) return (uint32_t)map_get(&variable->positions, (uint64_t)value);
    uint64_t position = (uint64_t)value_int(value) - (uint64_t)variable->interval.low;
    return value_is_int(value) && position < count_positions(variable) ? (uint32_t)position + 1 : 0;
}
