/* Checks one body at a time and gives its typed tree. A body needs only the signatures of other
 * items, so bodies can be checked in any order. */
#pragma once

#include "lang/sema/ir.h"
#include "vm/vm.h"

/* One body, checked for one set of generic arguments. */
typedef struct {
    Def *def;
    Routine *routine;
    bool is_sound; /* No error touches it, so code can be made from it. */
    Arena arena;   /* Holds the tree. */
} Body;

/* Which story variables flow into what; see influence.c. */
typedef struct {
    uint32_t from, to;
} InfluenceEdge;

typedef struct {
    LIST(InfluenceEdge) edges;
    Map nodes;
    uint32_t node_count;
} Influence;

typedef struct {
    Types *types;
    Vm *vm;
    /* Runs a constant body now. Only story code asks, and nothing constant can depend on that. */
    bool (*evaluate)(void *context, Body *body, Value *value);
    void *context;
    Local **visible; /* The innermost local of each name, by symbol. */
    Map assets, asset_listings;
    Map pattern_constants; /* The bodies of constants that are used as patterns. */
    LIST(Body *) kept;
    uint32_t nesting;
    Influence influence;
} Sema;

void sema_init(Sema *sema, Types *types, Vm *vm);
void sema_destroy(Sema *sema);

/* Fills `body`, whose arena the caller owns. Without `arguments`, a generic item is checked once
 * for all of its instances, and the result is not sound. */
void sema_check(Sema *sema, Def *def, Type *const *arguments, Body *body);
/* The pointer type of a function, or of a tuple variant's constructor. */
Type *sema_signature(Types *types, Def *def);
/* W5010, once every story function has been checked. */
void sema_report_idle_variables(Sema *sema);
