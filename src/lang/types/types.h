/* Types. They are interned, so two that are equal and free of variables are one pointer. The
 * integers in types (bounds, lengths, const arguments) are types too, and are inferred alike. */
#pragma once

#include "lang/names/names.h"

typedef enum {
    TYPE_ERROR, /* Already reported: agrees with everything. */
    TYPE_NEVER,
    TYPE_BOOL,
    TYPE_MACHINE,   /* detail: its Rep */
    TYPE_INT,       /* parts: the bounds */
    TYPE_TUPLE,     /* parts */
    TYPE_ARRAY,     /* parts: the element and the length */
    TYPE_NAMED,     /* def; parts: its arguments */
    TYPE_REFERENCE, /* detail: whether mutable; parts: the target */
    TYPE_POINTER,   /* detail: its FunctionKind; parts: the parameters, then the result */
    TYPE_CLOSURE,   /* the same; value: 1 if it is known to capture nothing */
    TYPE_PARAMETER, /* generic */
    TYPE_VARIABLE,  /* detail: whether it stands for an integer; value: its index in an Inference */
    TYPE_CONSTANT,  /* value */
    TYPE_FORMULA,   /* detail: an Operator; parts: operands that are not all known yet */
    TYPE_OUTPUT,    /* parts: a step that is not known yet */
} TypeKind;

enum { TYPE_HAS_VARIABLE = 1, TYPE_HAS_PARAMETER = 2, TYPE_HAS_ERROR = 4 };

/* Something that a type may hold at any depth, fields included. */
typedef enum {
    HOLDS_INFINITE,
    HOLDS_INCOMPARABLE,
    HOLDS_REFERENCE,
    HOLDS_CLOSURE,
    HOLDS_TEXT,
    HOLDS_COUNT
} Holding;

struct Type {
    uint8_t kind, detail, flags;
    uint8_t holdings_known; /* A bit for each Holding in `held`. */
    uint32_t id, size, count;
    Type **parts;
    union {
        Def *def;
        const Generic *generic;
    };
    Int128 value;
    Type *held[HOLDS_COUNT];
    uint32_t visit;
    const Shape *shape;
};

/* A type must implement a trait. */
typedef struct {
    Type *type;
    Known trait;
    Span span;
} Obligation;

typedef LIST(Obligation) ObligationList;

typedef struct {
    Names *names;
    Diagnostics *diags;
    Arena *arena;
    struct Observer *observer; /* Only for an editor. */
    Map interned, associated;
    Type *error, *never, *boolean, *unit, *text, *decimal, *render, *say, *machine[REP_INT];
    LIST(Def *) associated_defs;
    ObligationList obligations; /* From signatures, checked once all items are known. */
    bool overgrown;             /* A type has passed TYPE_SIZE_LIMIT and become an error. */
    const Type *impossible; /* So has this one: its bounds are reversed, or its length is wrong. */
    uint32_t visit, depth, generic_shapes;
} Types;

/* Parts in one type. Without a limit, forty `let`s could build one of 2^40. */
enum { TYPE_SIZE_LIMIT = 2000 };

void types_init(Types *types, Names *names);
void types_destroy(Types *types);

/* Interns a type described by kind, detail, parts, def and value, working out any formula. */
Type *type_make(Types *types, Type description);
Type *type_with_parts(Types *types, const Type *type, Type **parts);
Type *type_constant(Types *types, Int128 value);
Type *type_int(Types *types, Int128 low, Int128 high);
Type *type_tuple(Types *types, Type **parts, uint32_t count);
Type *type_array(Types *types, Type *element, Type *length);
Type *type_reference(Types *types, Type *target, bool is_mut);
/* The same closure type, without the promise that it captures nothing. */
Type *type_any_closure(Types *types, const Type *closure);
/* For a Generic's bounds. */
static inline uint64_t trait_bit(Known trait) {
    return trait >= KNOWN_EQ && trait <= KNOWN_VECTOR ? (uint64_t)1 << (trait - KNOWN_EQ) : 0;
}

Type *type_known(Types *types, Known known, Type **arguments);
typedef Type *TypeMapper(void *context, Type *part);
/* The same type with each part replaced. */
Type *type_map(Types *types, Type *type, TypeMapper *mapper, void *context);
/* Replaces each parameter by the argument at its index; with no arguments, by itself. */
Type *type_substitute(Types *types, Type *type, Type *const *arguments);
/* False on overflow or division by zero. */
bool constant_apply(Operator op, Int128 a, Int128 b, Int128 *result);

static inline bool type_is(const Type *type, Known known) {
    return type->kind == TYPE_NAMED && type->def->known == known;
}

static inline bool type_is_function(const Type *type) {
    return type->kind == TYPE_POINTER || type->kind == TYPE_CLOSURE;
}

static inline Type *type_result(const Type *function) {
    return function->parts[function->count - 1];
}

/* An `Int` whose bounds are plain numbers. */
static inline bool type_is_known_int(const Type *type) {
    return type->kind == TYPE_INT && type->parts[0]->kind == TYPE_CONSTANT &&
           type->parts[1]->kind == TYPE_CONSTANT;
}

typedef struct {
    Int128 low, high;
} Interval;

/* The values of an integer type, as far as i128 reaches. False if they are not known. */
bool type_interval(const Type *type, Interval *interval);
Rep type_rep(const Type *type);
const char *type_name(Types *types, const Type *type);
const char *int128_text(Arena *arena, Int128 number);

/* The type of a field of a tuple, or of a variant of a named type. */
Type *type_field(Types *types, Type *type, uint32_t variant, uint32_t field);
bool type_is_opaque(const Type *type);
bool type_is_plain_enum(const Type *type);
/* The first part of `type` that is of that sort, or NULL. */
Type *type_holds(Types *types, Type *type, Holding holding);
bool type_implements(Types *types, Type *type, Known trait);
/* Reports the obligation if it is not met. */
void obligation_check(Types *types, Obligation obligation);
/* Reports a value that story code cannot hold. `subject` is such as "this parameter". */
void report_infinite(Types *types, Span span, Type *type, const char *subject);
const Shape *type_shape(Types *types, Arena *arena, Type *type);
