/* Turns items into bytecode, one instance at a time, and evaluates constants on the way.
 *
 * Only story code has its constants evaluated while it is being compiled, and no constant can run
 * story code. So everything else is compiled first, without evaluating anything, and evaluation
 * never meets a function that is half compiled. */
#pragma once

#include "lang/sema/sema.h"

/* An item with its generic arguments chosen. */
typedef struct {
    Def *def;
    Type *arguments;
    uint32_t function; /* For a constant or a static, the one that computes it. */
    uint32_t constant;
    uint32_t depth; /* How many instances asked for one another to get here. */
    Span wanted_at;
    Progress evaluation;
    struct Signal *signal; /* Of a signal function, whose `function` then gives it as an `Sf`. */
} Instance;

typedef struct {
    Instance *instance;
    Routine *closure; /* NULL to compile the instance itself. */
} Job;

typedef struct {
    Sema *sema;
    Types *types;
    Vm *vm;
    Diagnostics *diags;
    Map instances, by_constant;
    Map instantiated, broken_templates; /* Sets of definitions. */
    Map bounds;    /* Where an integer type's least and greatest values are among the constants. */
    Map tabulated; /* Calls already tried with every argument. */
    Map work_resets; /* By module: the function that resets its `#[work]` variables. */
    LIST(Job) plain_jobs, story_jobs;
    LIST(Instance *) constants;
    LIST(Arena) kept_trees;
    Arena spare_tree;
    Instance *current;
    uint32_t generic_instances, signal_depth;
    uint32_t scratch; /* The function that stands for an expression while it is evaluated. */
} Codegen;

void codegen_init(Codegen *codegen, Sema *sema);
void codegen_destroy(Codegen *codegen);

/* Finds the instance, or else declares it and queues it to be compiled. */
Instance *instance_get(Codegen *codegen, Def *def, Type *arguments, Span wanted_at);
/* Declares a closure's function, and compiles it or queues it. Returns its index. */
uint32_t closure_function(Codegen *codegen, Routine *closure);
/* A number that is equal for the function types that can hold the same functions. */
uint32_t signature_number(Codegen *codegen, const Type *type);
void codegen_check_template(Codegen *codegen, Def *def);
void compile_plain_jobs(Codegen *codegen);
/* Compiles all that is queued and evaluates every constant. */
void codegen_finish(Codegen *codegen);

/* work_variables.c. Call it once the story variables are declared. */
void compile_work_resets(Codegen *codegen);

/* evaluate.c */

typedef struct {
    Value callee;
    const Value *args;
    uint32_t count;
    uint32_t depth_limit;
    int64_t *steps; /* If given, the steps used are added to it. */
} Evaluation;

/* Runs a call, evaluating the constants that it needs. On failure `vm->fault` is the call's own
 * fault, or has no code if the cause is already reported. */
bool evaluate_call(Codegen *codegen, Evaluation evaluation, Value *result);
void evaluate_constant(Codegen *codegen, Instance *constant);
