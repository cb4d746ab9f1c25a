/* The typed tree of one body. Names are resolved, forms and sugar are expanded, and every borrow
 * and dereference is explicit. A generic function gets a fresh tree for each instance, so the
 * types in a tree that reaches the code generator are all concrete. */
#pragma once

#include "lang/types/types.h"

typedef struct Ir Ir;
typedef struct Routine Routine;

typedef struct Local {
    Name name;
    Type *type;
    Routine *routine;
    struct Local *shadowed, *captured_from;
    bool is_mut, may_be_unset;
    bool borrows;     /* Bound through a reference, so it refers to the part that it matched. */
    bool is_hidden;   /* Made by the compiler. */
    bool is_receiver; /* A method is called on it somewhere. */
    bool is_boxed;    /* Something takes its address. */
    bool is_constant;
    uint32_t influence_node;
    /* For the code generator. */
    const void *emitter;
    uint32_t reg;
    bool has_value;
    Value value;
} Local;

typedef LIST(Local *) LocalList;

typedef enum {
    PAT_WILD,
    PAT_BIND,    /* local */
    PAT_RANGE,   /* range, of integers or bools */
    PAT_RECORD,  /* tag; parts: one for each field */
    PAT_DEREF,   /* parts: the target's pattern */
    PAT_OR,      /* parts */
    PAT_EQUAL,   /* low: a constant that covers only itself */
    PAT_BETWEEN, /* low, high, inclusive: bounds whose values are not known yet */
} PatKind;

typedef struct Pat {
    PatKind kind;
    Span span;
    Type *type;
    Local *local;
    Interval range;
    uint32_t tag, count;
    struct Pat **parts;
    Ir *low, *high;
    bool inclusive;
    bool check_fit;     /* Its literals must be values of the type. */
    bool is_on_literal; /* Nothing has stated the range of what it matches. */
    LocalList locals;   /* Of a whole pattern: all that it binds. */
} Pat;

/* Operands are in square brackets. */
typedef enum {
    IR_ERROR,
    IR_INTEGER,  /* integer; also a bool */
    IR_VALUE,    /* value */
    IR_LOCAL,    /* local */
    IR_GLOBAL,   /* item: a story variable */
    IR_ITEM,     /* item: a constant, or a static's handle */
    IR_FUNCTION, /* item: a function or a constructor */
    IR_CLOSURE,  /* routine */
    IR_ASSET, /* op: 1 for a system font, or ASSET_OP_DATA [path]; becomes IR_VALUE when finished */
    IR_RECORD,   /* record [fields, in the order written] */
    IR_REPEAT,   /* [item] */
    IR_FIELD,    /* index [base] */
    IR_INDEX,    /* [base, index] */
    IR_DEREF,    /* [reference] */
    IR_BORROW,   /* [place or temporary] */
    IR_OPERATOR, /* op [one or two] */
    IR_CONVERT,  /* op: whether it saturates [integer] */
    IR_LENGTH,   /* [vector] */
    IR_LINE,     /* [text] */
    IR_SF,       /* [a signal function, or a closure] */
    IR_CALL,     /* index: for the code generator, of a signal function [callee, arguments...] */
    IR_BLOCK,    /* [statements..., result] */
    IR_LET,      /* pattern, op: a LetKind [value, if any] */
    IR_IF,       /* [condition, then, otherwise] */
    IR_MATCH,    /* op: whether it stands for `if let` or `?` [subject, arms...] */
    IR_ARM,      /* pattern [body, guard if any] */
    /* From here on, never constant. */
    IR_ASSIGN,   /* [place, value] */
    IR_COMPOUND, /* op [place, value] */
    IR_PUSH,     /* [place, item] */
    IR_STEP,     /* op: a StepManner [step] */
    IR_DRAW,     /* [the handle, if it reads a meta field] */
    IR_LOOP,     /* [body] */
    IR_FOR,      /* pattern [body, iterable] or, with op, [body, start, end] */
    IR_BREAK,    /* loop [value, if any] */
    IR_CONTINUE, /* loop */
    IR_RETURN,   /* op: whether it jumps to the scene that it calls [value] */
} IrKind;

enum {
    IR_IS_CONSTANT = 1,
    IR_HAS_EFFECTS = 2,  /* Evaluating it may change a variable. */
    IR_IS_DISCARDED = 4, /* A statement that throws its value away. */
    /* Of statements in signal code; see codegen/signals.h. */
    IR_IS_LATE = 8,    /* A peek leaves it out. */
    IR_IS_PEEKED = 16, /* In a `rec`, it uses names that come after it. */
};

typedef enum { STEP_IS_SHOWN, STEP_PASSES, STEP_WAITS } StepManner;

typedef enum { LET_PLAIN, LET_OPENS_REC, LET_IN_REC } LetKind;

struct Ir {
    uint8_t kind, op, flags;
    uint32_t count;
    Span span;
    Type *type;
    Ir **operands;
    union {
        Int128 integer;
        Value value;
        Local *local;
        struct {
            Def *def;
            Type *arguments; /* A tuple. */
        } item;
        Routine *routine;
        struct {
            uint32_t tag;
            const uint32_t *slots; /* The field that each operand fills; NULL if in order. */
        } record;
        uint32_t index;
        Pat *pattern;
        const Ir *loop;
    };
};

/* A function, a closure or an initializer. */
struct Routine {
    FunctionKind kind;
    Span span;
    Routine *outer;
    LIST(Pat *) parameters;
    LocalList captures;
    Type *type; /* Its pointer or closure type. */
    Ir *body;
    bool is_signal;
    /* For the code generator, of a closure. */
    uint32_t function; /* Its index plus one. */
    struct Signal *signal;
};

static inline bool routine_is_story(const Routine *routine) {
    return routine->kind >= KIND_INSTANT;
}

static inline bool ir_is_constant(const Ir *ir) {
    return ir->flags & IR_IS_CONSTANT;
}

static inline bool ir_continues_rec(const Ir *ir) {
    return ir->kind == IR_LET && ir->op == LET_IN_REC;
}

static inline bool ir_is_projection(const Ir *ir) {
    return ir->kind == IR_FIELD || ir->kind == IR_INDEX;
}

/* The variable, dereference or temporary that a place is part of. */
static inline Ir *ir_root(Ir *place) {
    while (ir_is_projection(place)) place = place->operands[0];
    return place;
}

/* Which known function a call names directly, if any. */
static inline Known ir_known_callee(const Ir *call) {
    return call->operands[0]->kind == IR_FUNCTION ? call->operands[0]->item.def->known : KNOWN_NONE;
}

static inline bool is_signal_call(const Ir *ir) {
    return ir->kind == IR_CALL && ir->operands[0]->kind == IR_FUNCTION &&
           ir->operands[0]->item.def->attributes & ATTRIBUTE_SIGNAL;
}

/* Its first argument is then a place, which it changes, rather than a reference. */
static inline bool is_advance(const Ir *ir) {
    return ir->kind == IR_CALL &&
           (ir_known_callee(ir) == KNOWN_ADVANCE || ir_known_callee(ir) == KNOWN_ADVANCE_ALL);
}

/* The operand of a record that fills a field. */
static inline Ir *ir_record_field(const Ir *record, uint32_t field) {
    uint32_t at = 0;
    while ((record->record.slots ? record->record.slots[at] : at) != field) at++;
    return record->operands[at];
}

/* The fields of `Say`, `Choice` and `ChoiceArm` that the compiler reads. */
enum { CHOICE_ID, CHOICE_RENDER, CHOICE_ARMS, CHOICE_MINIGAME = 6 };
enum { CHOICE_ARM_VALUE = 2, CHOICE_ARM_HOTSPOT, CHOICE_ARM_TIME_LIMIT };
