/* The state of turning bytecode into a Model. Registers hold terms, so a computation makes no node
 * until its result is tested or stored. */
#pragma once

#include "check/symbolic/text_bounds.h"

typedef struct {
    Model *model;
    Terms *terms;
    const Program *program;
    const Wanted *wanted;
    const Term **globals; /* Each a tree of variables. */
    const Map *depths;
    const uint32_t *circles; /* By function: one number for all that can call one another. */
    Map traits;              /* By function. */
    BuiltTexts texts;
    const Map *doubted_pieces; /* By call: what an earlier model showed must be tested. */
    uint64_t work;
    Arena scratch;
} Builder;

/* One way through a function, so far. */
typedef struct {
    uint32_t node; /* NO_NODE once it has ended. */
    const Term **registers;
} Flow;

typedef LIST(Flow) FlowList;

/* One inlined call. */
typedef struct Activation {
    const struct Activation *caller;
    const Function *function;
    const Function *called; /* The same, or the scene that has jumped to it. */
    struct Region *region;  /* If it can jump, or has been jumped to. */
    uint32_t depth;
    /* Of the call that made it; see model_build. */
    uint64_t place, context;
    uint32_t spare_depth;
    bool is_in_recursion;
    IndexList held_locals; /* The variables that the callers hold. */
    Map waiting;           /* By instruction, a FlowList. */
    bool *is_awaited;      /* By instruction: whether there is one. */
    bool has_loops;
    FlowList returns; /* With the result in register 0. */
    uint32_t pc;
    Flow flow;
} Activation;

enum { TRAIT_LOOPS = 1, TRAIT_JUMPS = 2, TRAITS_KNOWN = 4 };

/* build_flow.c */
/* Remembered, since a long function may be called from thousands of places. */
bool function_has(Builder *b, const Function *function, int trait);
uint32_t node_add(Builder *b, NodeKind kind, uint32_t previous);
uint32_t assume(Builder *b, uint32_t branch, const Term *condition, bool truth);
uint32_t fork_add(Builder *b, uint32_t previous, uint32_t site);
uint32_t option_add(Builder *b, uint32_t fork, const Term *condition, uint64_t answer);
/* The innermost place that the author wrote. */
Span current_span(const Activation *a);
void end_flow(Builder *b, Activation *a, NodeKind kind);
void refuse(Builder *b, const Activation *a, const char *obstacle);
bool is_live(const Builder *b, const Activation *a, uint32_t pc, uint32_t reg);
Flow flow_copy(Builder *b, const Activation *a, uint32_t node);
/* Leaves a flow to wait at `pc`, or as far beyond it as its constants take it. */
void send(Builder *b, Activation *a, Flow flow, uint32_t pc);
/* One flow for several. Registers that are not live at `pc` are dropped; with NO_NODE, all but 0.
 */
Flow merge(Builder *b, Activation *a, FlowList flows, uint32_t pc);
/* Closes a loop. */
void go_round(Builder *b, uint32_t node, uint32_t head);
/* Gives the result of these returns, and the node that follows them. */
const Term *join_returns(Builder *b, Activation *a, FlowList returns, uint32_t *node);
/* Runs the function from `flow` until it returns or jumps, and gives its result. */
const Term *inline_function(Builder *b, Activation *a, uint32_t *node);

/* build_jumps.c */
/* The same, but it goes on through the scenes that are jumped to. */
const Term *inline_call(Builder *b, Activation *callee, uint32_t *node);
void translate_tail_call(Builder *b, Activation *a, Instruction in);

/* build_values.c */
void assign(Builder *b, uint32_t *node, uint32_t *open, const Term *variable, const Term *term);
/* Copies into new variables whatever in `term` has one of these Mentions. */
const Term *detach(Builder *b, uint32_t *node, uint32_t *open, const Term *term, uint32_t mentions);
/* Makes the live registers say exactly what is in the state, and lists the locals among that. */
void pin_registers(Builder *b, Activation *a, uint32_t pc, uint32_t limit, uint32_t mentions,
                   IndexList *locals);
void check_for_fault(Builder *b, Activation *a, const Term *term);
const Term *load(Builder *b, Activation *a, const Term *address);
void store(Builder *b, Activation *a, const Term *address, const Term *value);
/* Any instruction that neither jumps, calls nor waits. */
void translate_operation(Builder *b, Activation *a, Instruction in);
/* The condition under which a conditional jump is taken. */
const Term *jump_condition(Builder *b, const Flow *flow, Instruction in);

/* build_calls.c */
enum { OUTCOME_LIMIT = 4096 }; /* Of a draw, or of one argument of an entry: each gets a node. */
void translate_call(Builder *b, Activation *a, Instruction in);
void translate_wait(Builder *b, Activation *a, Instruction in);
void mark_goal(Builder *b, Activation *a, uint32_t site, IndexList held);
