/* Terms: values that depend on the story's variables. They are interned, as are the values in
 * them, so equal ones are one pointer or one word. An operation keeps its instruction and is worked
 * out by the real VM, so the checker has no arithmetic of its own to get wrong. */
#pragma once

#include "base/map.h"
#include "vm/vm.h"

typedef enum {
    TERM_CONSTANT, /* value */
    TERM_VARIABLE, /* number */
    TERM_RECORD,   /* number: the tag; parts */
    TERM_SELECT,   /* parts: an index, then what each index gives */
    TERM_APPLY,    /* instruction; parts: what it reads. See term_apply. */
    TERM_FAULTS,   /* parts: one term. True where working it out fails. */
    /* These exist only while the model is built. */
    TERM_CLOSURE,   /* number: the function; parts: the captures */
    TERM_REFERENCE, /* parts: the root, which is a tree of variables, then indexes */
    TERM_ALIAS,     /* the same, but changing it changes the target; the root may be a register */
} TermKind;

enum {
    MENTIONS_MUTABLE = 1, /* A story variable, or a local whose address is taken. */
    MENTIONS_LOCAL = 2,   /* Anything that is not always part of the story's state. */
    MENTIONS_ADDRESS = 4,
};

typedef struct Term {
    TermKind kind;
    uint32_t id, number, count;
    uint32_t mentions;
    uint32_t size;  /* As a tree, which is what walking it costs. */
    uint64_t boxed; /* Of a call: a bit for each part that is passed by reference. */
    Instruction instruction;
    Value value;
    const struct Term *const *parts;
} Term;

typedef struct {
    Vm *vm;
    Fiber *fiber;
    Value fault; /* What an operation gives when it fails, and so does whatever uses that. */
    const Term *falsehood, *truth;
    Map terms, values;
    struct TermMemo *memos;
    Arena arena;
} Terms;

void terms_init(Terms *terms, Vm *vm);
void terms_destroy(Terms *terms);
Value value_intern(Terms *terms, Value value);

/* Interns a term, first simplifying it if its parts allow. */
const Term *term_make(Terms *terms, Term description);
const Term *term_constant(Terms *terms, Value value);
/* For a jump, whether it is taken. For a call with `boxed` parts, a record of the result and then
 * of what each reference holds afterwards. */
const Term *term_apply(Terms *terms, Instruction instruction, const Term *const *parts,
                       uint32_t count);
const Term *term_equals(Terms *terms, const Term *term, Value value);
const Term *term_if(Terms *terms, const Term *condition, const Term *then, const Term *otherwise);
/* How many items a record plainly has; 0 if that is not known. */
uint32_t term_length(const Term *term);
const Term *term_item(Terms *terms, const Term *record, const Term *index);
const Term *term_field(Terms *terms, const Term *record, uint32_t index);
/* With the item at the end of a path of indexes replaced. */
const Term *term_with_item(Terms *terms, const Term *record, const Term *const *path,
                           uint32_t count, const Term *item);

/* The value of a record, an application or a fault test, given the values of its parts. */
Value term_combine(Terms *terms, const Term *term, const Value *parts);
/* `variables` holds a value for each variable. */
Value term_evaluate(Terms *terms, const Term *term, const Value *variables);
/* Appends the variables that it mentions and that are not in the list yet. */
void term_variables(const Term *term, IndexList *variables);
bool list_holds(const IndexList *list, uint32_t item);
