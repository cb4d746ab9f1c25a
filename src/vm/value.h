/* Values. One is a word: a 63-bit integer shifted left once, or an object's address plus one.
 *
 * Integers, bools, unit, fieldless variants and function pointers are immediate. Structs, tuples,
 * arrays, vectors and variants with fields are all records. Every value has exactly one
 * representation, so equality, hashing and saving need no types.
 *
 * The language copies on assignment; the VM copies on write. Whoever duplicates a value calls
 * value_share, and whoever is about to change a shared record replaces it with a clone. */
#pragma once

#include "base/str.h"

typedef int64_t Value;

typedef enum {
    OBJECT_FREE,
    /* These hold `count` bytes. */
    OBJECT_STRING,
    OBJECT_ASSET, /* Its path within the game. */
    OBJECT_INTEGER,
    OBJECT_DECIMAL,
    OBJECT_RAT,
    OBJECT_POISON, /* Comparing it to anything else is a fault. */
    /* These hold `count` values. */
    OBJECT_RECORD,
    OBJECT_ANNOTATED, /* Only the first item counts for equality and hashing. */
    OBJECT_CLOSURE,   /* The function, then its captures. */
    OBJECT_CELL,      /* A reference: the variable itself. */
    OBJECT_PATH,      /* A reference: a cell, then the steps down to the target. */
} ObjectKind;

enum { OBJECT_SHARED = 1, OBJECT_MARKED = 2, OBJECT_PERMANENT = 4 };

typedef struct {
    uint8_t kind, flags;
    uint16_t tag; /* Which variant a record is. */
    uint32_t count;
    uint32_t capacity; /* In words. */
    uint32_t line;     /* Of a text: its line id, or 0. Equality ignores it. */
    Value items[];
} Object;

#define VALUE_UNIT ((Value)0)
#define VALUE_NONE ((Value)0)
#define VALUE_INT_MAX (INT64_MAX >> 1)
#define VALUE_INT_MIN (INT64_MIN >> 1)
enum { TAG_SOME = 1 };
/* On an annotated object: comparing it is a fault, as with poison. */
enum { TAG_UNCOMPARABLE = 1 };

/* One list may take 128 MiB. */
enum { LIST_LENGTH_LIMIT = 1 << 24 };

static inline bool value_is_int(Value value) {
    return (value & 1) == 0;
}

static inline Value value_from_int(int64_t number) {
    return (Value)((uint64_t)number << 1);
}

static inline Value value_from_object(const Object *object) {
    return (Value)((uintptr_t)object + 1);
}

static inline Object *value_object(Value value) {
    return (Object *)(uintptr_t)(value - 1);
}

static inline bool value_is(Value value, ObjectKind kind) {
    return !value_is_int(value) && value_object(value)->kind == kind;
}

static inline bool object_holds_values(const Object *object) {
    return object->kind >= OBJECT_RECORD;
}

static inline Value value_share(Value value) {
    if (!value_is_int(value)) value_object(value)->flags |= OBJECT_SHARED;
    return value;
}

/* The readers below accept any value and give zero for the wrong kind, so that the engine can
 * take apart what untrusted bytecode hands it. */

static inline int64_t value_int(Value value) {
    return value_is_int(value) ? value >> 1 : 0;
}

static inline uint32_t value_count(Value value) {
    return !value_is_int(value) && object_holds_values(value_object(value))
               ? value_object(value)->count
               : 0;
}

static inline Value value_field(Value value, uint32_t index) {
    return index < value_count(value) ? value_object(value)->items[index] : 0;
}

/* The variant index of an enum value. */
static inline uint32_t value_tag(Value value) {
    return value_is_int(value) ? (uint32_t)(value >> 1) : value_object(value)->tag;
}

/* The bytes of a string or the path of an asset. A NUL follows them. */
static inline Str value_str(Value value) {
    if (!value_is(value, OBJECT_STRING) && !value_is(value, OBJECT_ASSET)) return (Str){"", 0};
    return (Str){(const char *)value_object(value)->items, value_object(value)->count};
}

static inline bool value_is_some(Value option) {
    return option != VALUE_NONE;
}

/* A step of a path: the item, and the variant that its parent must still be. */
static inline Value path_step(uint32_t tag, uint32_t index) {
    return value_from_int((int64_t)tag << 32 | index);
}

/* The item that a step names within `parent`, or NULL if it is no longer there. */
static inline Value *path_step_into(Value parent, Value step) {
    uint32_t index = (uint32_t)value_int(step);
    if (!value_is(parent, OBJECT_RECORD)) return NULL;
    Object *record = value_object(parent);
    return index < record->count && record->tag == value_int(step) >> 32 ? &record->items[index]
                                                                         : NULL;
}

/* Where a reference points, for reading. NULL if the target has gone. */
const Value *reference_target(Value reference);

typedef enum { VALUES_EQUAL, VALUES_DIFFER, VALUES_POISONED, VALUES_TOO_LARGE } Equality;

/* Structural, through references. Takes one from `work` for each object and gives up at zero. */
Equality value_compare(Value a, Value b, int64_t *work);
/* For values without references. */
bool value_equal(Value a, Value b);
/* Agrees with value_equal, and is the same on every machine. */
uint64_t value_hash(Value value);
