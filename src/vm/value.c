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

Equality value_compare(Value a, Value b, int64_t *work) {
    LIST(Comparison) waiting = {0};
    Comparison current;
    Equality result = compare_surface(a, b, &current);
    while (result == VALUES_EQUAL && (current.count || waiting.count)) {
        if (!current.count) current = LIST_POP(waiting);
        Comparison inner;
        current.count--;
        result = compare_surface(*current.a++, *current.b++, &inner);
        if (!inner.count) continue;
        if (current.count) LIST_PUSH(waiting, current);
        current = inner;
        *work -= 1 + inner.count / 64;
        if (*work < 0) result = VALUES_TOO_LARGE;
    }
    LIST_FREE(waiting);
    return result;
}

bool value_equal(Value a, Value b) {
    int64_t work = INT64_MAX;
    return a == b || value_compare(a, b, &work) == VALUES_EQUAL;
}

static uint64_t hash_to_depth(Value value, int depth) {
    if (value_is_int(value)) return (uint64_t)value;
    const Object *object = value_object(value);
    uint64_t hash = hash_mix(object->kind, object->tag);
    if (!object_holds_values(object)) return hash_mix(hash, hash_bytes(object_bytes(object)));
    for (uint32_t i = 0; depth > 0 && i < compared_count(object); i++) {
        hash = hash_mix(hash, hash_to_depth(object->items[i], depth - 1));
    }
    return hash;
}

uint64_t value_hash(Value value) {
    /* Deeper than any screen or text. */
    return hash_to_depth(value, 100);
}
