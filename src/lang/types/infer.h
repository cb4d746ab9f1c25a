/* Inference variables and unification, for one body.
 *
 * An integer literal gets an integer variable, which carries the range of the values that flow
 * into it. Integer variables that meet in an operation join a family, and a family becomes one
 * machine type or stays `Int` as a whole, while each member keeps a range of its own. */
#pragma once

#include "lang/types/types.h"

typedef struct {
    Type *binding;
    bool is_integer;
    Span span;
    Interval range;
    /* Its range follows from other values, so a use may widen a copy but cannot demand another. */
    bool is_derived;
    bool keeps_growing; /* Its range feeds on itself, as after `n = n + 1`. */
    uint32_t family;    /* Another member, or itself if it speaks for the family. */
    /* Of the family: */
    Type *machine;
    bool is_int;
} Variable;

/* Two types that could not be compared yet. */
typedef struct {
    Type *left, *right;
    Span span;
} Equation;

typedef struct {
    Types *types;
    Arena *arena;
    LIST(Variable) variables;
    LIST(Equation) equations;
    ObligationList obligations;
    Span span;     /* What is being checked, for the equations that it leaves. */
    uint32_t work; /* Left to the current walk. */
} Inference;

Type *infer_fresh(Inference *infer, Span span);
Type *infer_fresh_integer(Inference *infer, Interval range, Span span);

static inline bool type_is_flexible(const Type *type) {
    return type->kind == TYPE_VARIABLE && type->detail;
}

static inline bool type_is_unknown(const Type *type) {
    return type->kind == TYPE_VARIABLE && !type->detail;
}

/* These pointers last until the next variable is made. */
static inline Variable *infer_variable(const Inference *infer, const Type *variable) {
    return &infer->variables.items[(uint32_t)variable->value];
}
Variable *infer_family(const Inference *infer, const Type *variable);
void infer_join_families(Inference *infer, const Type *a, const Type *b);

static inline Interval interval_hull(Interval a, Interval b) {
    return (Interval){MIN(a.low, b.low), MAX(a.high, b.high)};
}

Type *infer_follow(Inference *infer, Type *type);
/* Resolves the outermost layer only. */
static inline Type *infer_shallow(Inference *infer, Type *type) {
    return type->flags & TYPE_HAS_VARIABLE ? infer_follow(infer, type) : type;
}
/* Resolves every layer, as far as is known. */
Type *infer_resolve(Inference *infer, Type *type);
bool infer_unify(Inference *infer, Type *a, Type *b);
