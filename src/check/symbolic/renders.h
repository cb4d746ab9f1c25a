/* What a render does, part by part of the screen. It is learnt by running the render and watching
 * what it reads: the result is a tree that asks for one part after another and ends in writes. */
#pragma once

#include "check/symbolic/model.h"
#include "stage/screen.h"

typedef struct {
    ScreenPart address;
    const Term *variable;
    Value initial;     /* On `Screen::empty()`. */
    Value blank;       /* While its entity is absent. */
    IndexList writers; /* Steps, in order. */
    uint32_t sibling;  /* The part of the same owner that was met before it, plus one. */
} Part;

typedef struct {
    uint32_t part;
    Value value;
} PartValue;

typedef LIST(PartValue) PartValues;

/* The owners that a screen may have changed from `Screen::empty()`, as a number from 1. A render
 * that lists a plane's entities is learnt apart for each, so it need not ask after all those of the
 * game. */
typedef uint32_t Cast;

/* What leads from the root of a tree to one of its nodes. */
typedef struct {
    PartValues reads;
    Cast cast; /* 0 above a listing. */
} Known;

typedef enum {
    EFFECT_READS,
    EFFECT_LISTS, /* What follows depends on the cast. */
    EFFECT_WRITES,
    EFFECT_FAILS,
    EFFECT_IMPOSSIBLE, /* No screen has the values that lead here. */
    EFFECT_OPAQUE,     /* It does something that cannot be told part by part. */
} EffectKind;

typedef struct {
    Value value;
    struct Effect *effect;
} EffectCase;

typedef struct Effect {
    EffectKind kind;
    uint32_t part; /* That it reads. */
    LIST(EffectCase) cases;
    /* What it reads next if that part has its initial value, as it did in the run. May be NULL. */
    struct Effect *if_initial;
    PartValues writes;
    LIST(OwnerId) removed;
    bool is_keyframe; /* Every part that it does not write becomes blank. */
    DiagCode fault;   /* With which it fails. */
} Effect;

typedef struct {
    Model *model;
    Stage *stage;
    LIST(Part) parts;
    Map by_address, by_variable; /* To a part plus one. */
    Map by_owner;                /* To the last of its parts, plus one. */
    IndexList never_blank;       /* Parts whose initial value is not their blank one. */
    Interner casts;              /* Arrays of OwnerId. */
    Map effects;                 /* By function. */
    Map listings;                /* By an effect that lists, and a cast. */
    Cast cast;                   /* Of the render that is running, */
    IndexList reads;             /* and the parts that it has read. */
    Arena arena;
} Renders;

void renders_destroy(Renders *renders);
/* Adds the part if it is new. */
uint32_t renders_find_part(Renders *renders, ScreenPart address);
/* The root of a render's tree. */
Effect *render_effect(Renders *renders, uint32_t render);
/* What follows when the part that `effect` reads has the last value in `known`. */
Effect *effect_case(Renders *renders, uint32_t render, Effect *effect, const Known *known);
/* What follows an effect that lists, for the cast in `known`. */
Effect *effect_listing(Renders *renders, uint32_t render, const Effect *effect, const Known *known);
/* The cast of those parts' owners. */
Cast renders_cast(Renders *renders, const IndexList *parts);
/* The value that a leaf gives a part. False if it leaves it alone. */
bool effect_writes(const Renders *renders, const Effect *leaf, uint32_t part, Value *value);

enum { RENDER_FAILS = UINT32_MAX };
/* What a step's render makes of a part, or with RENDER_FAILS the code of its fault or 0, as far as
 * the trees have been explored. */
const Term *render_term(Renders *renders, const Term *render, Cast cast, uint32_t part);
/* Adds the parts that it may write, some more than once. */
void render_list_writes(Renders *renders, const Term *render, Cast cast, IndexList *parts);
