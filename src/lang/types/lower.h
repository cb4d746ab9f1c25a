/* From written types and paths to types and definitions, and the types of items. */
#pragma once

#include "lang/types/infer.h"

struct Local;

/* Where something is written. */
typedef struct {
    Scope *scope;
    Def *owner;                   /* The item whose generic parameters are in scope. */
    Type *const *arguments;       /* What they stand for; NULL for themselves. */
    Inference *infer;             /* NULL in a signature, where nothing can be left out. */
    const NearMiss *local;        /* See Lookup. */
    struct Local *const *visible; /* In a body: the variable of each name, by symbol. */
} Env;

static inline bool env_has_local(const Env *env, const Path *path) {
    return env->visible && path->segments.count == 1 &&
           env->visible[path->segments.items->name.symbol];
}

static inline Env env_of(Def *def) {
    return (Env){.scope = def->scope, .owner = def->kind == DEF_VARIANT ? def->parent : def};
}

/* What a path names: a generic parameter, or else a definition. `Self` gives its impl. */
typedef struct {
    Def *def;
    const Generic *generic;
    Type *owner; /* The type before the last `::`, if one is. */
} Resolution;

Resolution resolve_path(Types *types, const Env *env, const Path *path, Namespace space);
/* The type that a resolved segment names. `arguments` are those written on it. */
Type *resolution_type(Types *types, const Env *env, Resolution resolution, const Segment *segment);
Type *lower_type(Types *types, const Env *env, const TypeExpr *syntax);
/* A type-level integer. With `quiet`, NULL instead of a report if it is not one. */
Type *lower_constant(Types *types, const Env *env, const Expr *expr, bool quiet);

/* Fills `arguments` from index `first` on, from what is written or with variables. */
void lower_arguments(Types *types, const Env *env, const Def *def, const Segment *segment,
                     uint32_t first, Type **arguments);
/* Records that the arguments must meet their parameters' bounds. */
void require_bounds(Types *types, const Env *env, const Def *def, Type *const *arguments,
                    Span span);

/* Reports here a type that has grown past the limit, or proved impossible, since the last call. */
void check_overgrowth(Types *types, Span span);

/* A function's pointer type, a constant's or static's type, an alias's meaning, an impl's subject.
 */
Type *def_type(Types *types, Def *def);
Type **variant_fields(Types *types, Def *variant);
/* A function or constant that an impl gives to `type`, or an integer's method. NULL if none. */
Def *find_associated(Types *types, Type *type, Symbol name);
/* Whether something already reported may have been an associated item of this name. */
bool may_be_lost(const Types *types, Symbol name);
/* Reports it if it is private to somewhere else. */
void check_associated_privacy(Types *types, const Env *env, const Def *def, Span span);
void offer_associated(Types *types, const Type *type, NearMiss *search);

/* Attaches impls to their types, then checks everything about items but their bodies. */
void check_items(Types *types);
