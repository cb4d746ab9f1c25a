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
} Part;

typedef struct {
    uint32_t part;
    Value value;
} PartValue;

typedef LIST(PartValue) PartValues;

typedef enum {
    EFFECT_READS,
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
    PartValues writes;
    LIST(OwnerId) removed;
    bool is_keyframe; /* Every part that it does not write becomes blank. */
} Effect;

typedef struct {
    Model *model;
    Stage *stage;
    LIST(Part) parts;
    Map by_address, by_variable; /* To a part plus one. */
    Map effects;                 /* By function. */
    /* A render has listed a plane's entities, so its tree holds only while no new one is met. */
    bool lists_entities;
    IndexList reads; /* Of the render that is running. */
    Arena arena;
} Renders;

void renders_destroy(Renders *renders);
/* Adds the part if it is new. */
uint32_t renders_find_part(Renders *renders, ScreenPart address);
/* The root of a render's tree. */
Effect *render_effect(Renders *renders, uint32_t render);
/* What follows when the part that `effect` reads has the last value in `known`, which holds every
 * read from the root down. */
Effect *effect_case(Renders *renders, uint32_t render, Effect *effect, const PartValues *known);
/* The value that a leaf gives a part. False if it leaves it alone. */
bool effect_writes(const Renders *renders, const Effect *leaf, uint32_t part, Value *value);

enum { RENDER_FAILS = UINT32_MAX };
/* What a step's render makes of a part, or with RENDER_FAILS whether it fails, as far as the trees
 * have been explored. */
const Term *render_term(Renders *renders, const Term *render, uint32_t part);
