/* The state of checking one body, shared by the files in this folder. */
#pragma once

#include "lang/sema/sema.h"
#include "lang/types/observer.h"

/* An integer operation or conversion that is judged again once the ranges are known. */
typedef struct {
    Operator op;        /* OPERATOR_ASSIGN: `left` must widen to `result`. */
    Type *left, *right; /* `right` is NULL without a second operand. */
    Type *result;
    Span span;
} Deferred;

/* Something mutable, in whose type there may be integers that nothing gives a type. */
typedef struct {
    Type *type;
    Span span;
    bool in_story, accumulates;
} Counter;

typedef struct LoopScope {
    struct LoopScope *outer;
    Symbol label;
    Ir *ir;
    bool takes_value;
    Type *expected;
    LIST(Ir *) values; /* Of its `break`s. */
} LoopScope;

typedef struct {
    Sema *sema;
    Types *types;
    Diagnostics *diags;
    Arena *arena;
    Def *def;
    Env env;
    Inference infer;
    Routine *routine;
    LIST(Routine *) routines; /* The body's own, then its closures. */
    LoopScope *loop;
    LocalList locals; /* In scope, innermost last. */
    uint32_t local_uses;
    bool diverges; /* Control cannot reach what is checked next. */
    bool is_template, is_tainted;
    bool has_open_ranges; /* An integer variable has met an `Int` with a parameter in its bounds. */
    uint32_t errors_before;
    LIST(Deferred) deferred;
    LIST(Counter) counters;
} Checker;

#define REPORT(c, ...) diag_report((c)->diags, __VA_ARGS__)

static inline Type *shallow(Checker *c, Type *type) {
    return infer_shallow(&c->infer, type);
}

static inline const char *name_text(const Checker *c, Name name) {
    return symbol_text(&c->types->names->symbols, name.symbol);
}

static inline Str written(const Checker *c, Span span) {
    return sources_text(c->diags->sources, span);
}

/* body.c */
Ir *ir_create(Checker *c, IrKind kind, Span span, Type *type, uint32_t count);
Ir *ir_unary(Checker *c, IrKind kind, Span span, Type *type, Ir *operand);
Ir *ir_binary(Checker *c, IrKind kind, Span span, Type *type, Ir *left, Ir *right);
Ir *ir_error(Checker *c, Span span);
Ir *ir_unit(Checker *c, Span span);
Ir *ir_integer(Checker *c, Span span, Type *type, Int128 integer);
Ir *ir_item(Checker *c, IrKind kind, Span span, Type *type, Def *def, Type *arguments);
Ir *ir_local(Checker *c, Span span, Local *local);
Ir *ir_value(Checker *c, Span span, Type *type, Value value);
const char *describe(Checker *c, Type *type);
Local *local_create(Checker *c, Name name, Type *type);
void locals_reveal(Checker *c, const Pat *pattern);
void locals_hide(Checker *c, uint32_t count);
/* Captures it if it belongs to an enclosing routine. */
Local *local_find(Checker *c, Symbol name);
Routine *routine_create(Checker *c, FunctionKind kind, Span span);
void note_declared_result(Checker *c, Diagnostic *mismatch);
/* Binds the parameters to the types in `routine->type`. */
void check_parameters(Checker *c, Routine *routine, const ParameterList *parameters);
/* The initializer of a constant; NULL if it has errors or needs this very pattern. */
const Ir *constant_initializer(Checker *c, Def *def);
/* Whether `expr`, which names no local, is a constant with a value. For story code only. */
bool evaluate_now(Checker *c, const Expr *expr, Value *value);

/* coerce.c */
bool try_coerce(Checker *c, Ir *ir, Type *wanted);
/* Returns the report if the value does not fit. */
Diagnostic *coerce(Checker *c, Ir *ir, Type *wanted);
Diagnostic *report_mismatch(Checker *c, Span span, Type *wanted, Type *found);
/* The one type of several branches or elements; `Int` ranges join as their hull. */
Type *join(Checker *c, Ir **values, uint32_t count, Type *expected, Span span);
/* What to expect of a later branch or element, given the first. */
Type *sibling_hint(Checker *c, Type *expected, Ir *sibling);
/* A new integer variable into which `source` flows. */
Type *flexible_copy(Checker *c, Type *source, bool is_derived, Span span);
bool integer_range(Checker *c, Type *type, Interval *range);
bool int_contains(const Type *outer, const Type *inner);
void note_counter(Checker *c, Type *type, Span span, bool accumulates);
/* Reports a type that is still unknown where its shape matters. */
Type *require_known(Checker *c, Ir *ir);

/* check_expr.c. `expected` may be NULL; it guides inference, and the caller coerces. */
Ir *check_expr(Checker *c, const Expr *expr, Type *expected);
Ir *check_coerced(Checker *c, const Expr *expr, Type *wanted);
Ir *dereference_fully(Checker *c, Ir *ir);
Ir *borrow(Checker *c, Ir *place, bool is_mut, Span span);
void require_mutable(Checker *c, Ir *place, bool is_assignment);

/* check_path.c */
Ir *check_path(Checker *c, const Expr *expr, bool is_callee);
/* `owner` is the type that it is reached through, if any. NULL if it does not apply to that. */
Ir *instantiate(Checker *c, Def *def, Type *owner, const Segment *segment, Span span);
/* The variant or struct that a path names, and its type. NULL, and no report, if it names neither.
 */
Def *resolved_variant(Checker *c, Resolution named, const Path *path, Type **type);

/* check_record.c */
Ir *check_struct(Checker *c, const Expr *expr, Type *expected);
Ir *check_tuple(Checker *c, const Expr *expr, Type *expected);
Ir *check_array(Checker *c, const Expr *expr, Type *expected);
Ir *check_repeat(Checker *c, const Expr *expr, Type *expected);
Ir *check_field(Checker *c, const Expr *expr);
Ir *check_index(Checker *c, const Expr *expr);
/* The index of a variant's field, or -1 after a report. */
int32_t find_field(Checker *c, Type *type, const Def *variant, Name name);
void require_integer(Checker *c, Ir *ir, const char *role);
/* Lets an expected type decide the arguments of an aggregate that will have to match it. */
void adopt_expected(Checker *c, Type *type, Type *expected);

/* check_operator.c */
Ir *check_unary(Checker *c, const Expr *expr, Type *expected);
Ir *check_binary(Checker *c, const Expr *expr, Type *expected);
Ir *check_compound(Checker *c, const Expr *expr);
/* The type of an arithmetic operation, or of the variable that runs over a range. */
Type *numeric_result(Checker *c, Operator op, Ir *left, Ir *right, Span span);

/* intervals.c */
typedef enum { INTERVAL_OK, INTERVAL_OVERFLOW, INTERVAL_ZERO_DIVISOR } IntervalStatus;
IntervalStatus interval_apply(Operator op, Interval a, Interval b, Interval *result);
/* The type of an operation on settled types, or the error type after a report. */
Type *settled_result(Checker *c, Operator op, Type *left, Type *right, Span span);

/* check_call.c */
Ir *check_call(Checker *c, const Expr *expr, Type *expected);
Ir *check_method_call(Checker *c, const Expr *expr, Type *expected);

/* lower_call.c: what a call of a constructor or a known builtin stands for. */
Ir *lower_call(Checker *c, Ir *call);
/* The handle that a plain static's `setting(..)` or `meta(..)` makes. */
Ir *lower_handle(Checker *c, Ir *initializer);

/* lower_story.c: the same for std::story. */
Ir *lower_goto(Checker *c, Ir *call);
Ir *lower_meta_read(Checker *c, Ir *call);
/* `render` may be NULL. */
Ir *ir_wordless_step(Checker *c, Span span, Ir *render, StepManner manner);

/* lower_actor.c */
/* False if the usual rule of kinds is to judge a call of this builtin. */
bool check_order_caller(Checker *c, Known builtin, Span span);
Ir *lower_order(Checker *c, Ir *call, Known builtin);
/* Tells the actors, before the step, that the player may now talk to them. */
Ir *announce_exploration(Checker *c, Ir *step);

/* lower_minigame.c */
Ir *lower_minigame(Checker *c, Ir *call);

/* reals.c */
/* Whether a decimal literal that nothing else decides is an `f64`. */
bool prefers_reals(const Checker *c);
/* Makes a `Decimal` expression an `f64` one, if it is made of literals alone. */
bool adopt_real(Checker *c, Ir *ir);
/* NULL unless it is an operation of `f64` or `Vec2`. `right` may be NULL. */
Type *real_result(Checker *c, Operator op, Ir *left, Ir *right);

/* check_signal.c */
Ir *signal_as_value(Checker *c, Ir *function);
Ir *check_signal_closure(Checker *c, const Expr *expr, Type *expected);
/* Gives a node for each statement of the block. Their names stay in scope. */
void check_rec(Checker *c, const Block *block, Ir **lets);

/* check_control.c */
Ir *check_block(Checker *c, const Expr *expr, Type *expected);
Ir *check_if(Checker *c, const Expr *expr, Type *expected);
Ir *check_match(Checker *c, const Expr *expr, Type *expected);
Ir *check_try(Checker *c, const Expr *expr);
Ir *check_return(Checker *c, const Expr *expr);
Ir *check_closure(Checker *c, const Expr *expr, Type *expected);
Ir *check_closure_as(Checker *c, const Expr *expr, Type *expected, bool is_signal);
/* `if condition { then } else { otherwise }`, where the condition may be a `let`. The caller
 * supplies the branch taken when it fails, and the type. */
Ir *check_conditional(Checker *c, const Expr *condition, const Expr *then, Type *expected);
Ir **conditional_branch(Ir *conditional, bool taken);

/* check_loop.c */
Ir *check_loop(Checker *c, const Expr *expr, Type *expected);
Ir *check_for(Checker *c, const Expr *expr);
Ir *check_loop_jump(Checker *c, const Expr *expr);

/* check_pattern.c */
Pat *check_pattern(Checker *c, const Pattern *pattern, Type *type);
Pat *pat_create(Checker *c, PatKind kind, Span span, Type *type, uint32_t count);
Pat *pat_hidden_binding(Checker *c, Span span, Type *type);

/* check_step.c */
Ir *check_step(Checker *c, const Expr *expr);
/* The code for its misuse, or DIAG_NONE unless only a scene can call it. */
DiagCode scene_builtin_code(Known builtin);
void require_scene(Checker *c, Span span, Known builtin);

/* After inference. */
void settle_integers(Checker *c);                  /* settle.c */
void finish_routine(Checker *c, Routine *routine); /* finish.c */
void check_match_coverage(Checker *c, Ir *match);  /* exhaustive.c */
void check_irrefutable(Checker *c, Pat *pattern, const char *role);
void resolve_asset(Checker *c, Ir *ir);               /* assets.c */
void check_story_rules(Checker *c, Routine *routine); /* story_rules.c */
void trace_influence(Checker *c, Routine *routine);   /* influence.c */
