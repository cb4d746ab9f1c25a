#include "vm/value.h"

#include "base/map.h"

const Value *reference_target(Value reference) {
    if (value_is(reference, OBJECT_CELL)) return value_object(reference)->items;
    if (!value_is(reference, OBJECT_PATH)) return NULL;
    const Object *path = value_object(reference);
    const Value *target = value_object(path->items[0])->items;
    for (uint32_t i = 1; target && i < path->count; i++) {
        target = path_step_into(*target, path->items[i]);
    }
    return target;
}

static uint32_t compared_count(const Object *object) {
    return object->kind == OBJECT_ANNOTATED ? MIN(object->count, 1) : object->count;
}

static Str object_bytes(const Object *object) {
    return (Str){(const char *)object->items, object->count};
}

/* Items of two objects that remain to be compared. */
typedef struct {
    const Value *a, *b;
    uint32_t count;
} Comparison;

/* Compares what lies at the top of two values, and says in `inner` what lies below. */
static Equality compare_surface(Value a, Value b, Comparison *inner) {
    *inner = (Comparison){0};
    if (a == b) return VALUES_EQUAL;
    if (value_is(a, OBJECT_POISON) || value_is(b, OBJECT_POISON)) return VALUES_POISONED;
    if (value_is_int(a) || value_is_int(b)) return VALUES_DIFFER;
    const Object *x = value_object(a);
    const Object *y = value_object(b);
    if (x->kind == OBJECT_ANNOTATED && (x->tag | y->tag) == TAG_UNCOMPARABLE)
        return VALUES_POISONED;
    if (x->kind >= OBJECT_CELL) {
        const Value *targets[] = {reference_target(a), reference_target(b)};
        if (!targets[0] || !targets[1]) return VALUES_DIFFER;
        *inner = (Comparison){targets[0], targets[1], 1};
        return VALUES_EQUAL;
    }
    if (x->kind != y->kind || x->tag != y->tag || compared_count(x) != compared_count(y)) {
        return VALUES_DIFFER;
    }
    if (!object_holds_values(x)) {
        return str_equal(object_bytes(x), object_bytes(y)) ? VALUES_EQUAL : VALUES_DIFFER;
    }
    *inner = (Comparison){x->items, y->items, compared_count(x)};
    return VALUES_EQUAL;
}

static bool was_begun(Map *begun, Comparison items) {
    uint64_t key = hash_mix(hash_mix(0, (uintptr_t)items.a), (uintptr_t)items.b);
    if (map_get(begun, key)) return true;
    map_put(begun, key, 1);
    return false;
}

/* With `begun`, no two objects are compared twice. */
static inline Equality compare(Value a, Value b, int64_t *work, Map *begun) {
    LIST(Comparison) waiting = {0};
    Comparison current;
    Equality result = compare_surface(a, b, &current);
    while (result == VALUES_EQUAL && (current.count || waiting.count)) {
        if (!current.count) current = LIST_POP(waiting);
        Comparison inner;
        current.count--;
        result = compare_surface(*current.a++, *current.b++, &inner);
        if (!inner.count || (begun && was_begun(begun, inner))) continue;
        if (current.count) LIST_PUSH(waiting, current);
        current = inner;
        *work -= 1 + inner.count / 64;
        if (*work < 0) result = VALUES_TOO_LARGE;
    }
    LIST_FREE(waiting);
    return result;
}

Equality value_compare(Value a, Value b, int64_t *work) {
    return compare(a, b, work, NULL);
}

/* Shared parts can make a small value endless to walk, and so can damaged code that puts a record
 * inside itself. Past this many objects, a walk allows for that. */
enum { PLAIN_WALK_LIMIT = 1 << 20 };

bool value_equal(Value a, Value b) {
    if (a == b) return true;
    Equality result = value_compare(a, b, &(int64_t){PLAIN_WALK_LIMIT});
    if (result != VALUES_TOO_LARGE) return result == VALUES_EQUAL;
    Map begun = {0};
    result = compare(a, b, &(int64_t){INT64_MAX}, &begun);
    map_free(&begun);
    return result == VALUES_EQUAL;
}

static uint64_t hash_to_depth(Value value, int depth, int64_t *work) {
    if (value_is_int(value)) return (uint64_t)value;
    const Object *object = value_object(value);
    uint64_t hash = hash_mix(object->kind, object->tag);
    if (!object_holds_values(object)) return hash_mix(hash, hash_bytes(object_bytes(object)));
    if (--*work < 0) return hash;
    for (uint32_t i = 0; depth > 0 && i < compared_count(object); i++) {
        hash = hash_mix(hash, hash_to_depth(object->items[i], depth - 1, work));
    }
    return hash;
}

uint64_t value_hash(Value value) {
    /* Deeper than any screen or text. */
    return hash_to_depth(value, 100, &(int64_t){PLAIN_WALK_LIMIT});
}
