/* The object heap: mark and sweep, with no object ever moved. Allocating never collects; only the
 * interpreter does, between instructions. So C code may hold values freely until it next runs
 * bytecode, and must root those that it wants afterwards (see vm.h). */
#pragma once

#include "base/list.h"
#include "vm/value.h"

enum { HEAP_SIZE_CLASSES = 16 };

typedef LIST(Value) ValueList;

/* A zeroed Heap is ready. */
typedef struct {
    Object *free[HEAP_SIZE_CLASSES];
    LIST(struct HeapPage *) pages; /* Those that are still swept. */
    Arena page_memory;
    LIST(Object *) large;
    ValueList unscanned;
    ValueList permanent_cells; /* They can change, so what they hold is marked afresh each time. */
    uint64_t allocated;        /* Bytes, ever. */
    uint64_t collect_at;
    size_t live;    /* Bytes that survived the last collection. */
    size_t retired; /* Bytes in pages that are no longer swept. */
} Heap;

/* Has room for `words`, none of them initialised; `count` is zero. */
NEVER_NULL Object *heap_alloc(Heap *heap, ObjectKind kind, uint32_t words);
Value heap_object(Heap *heap, ObjectKind kind, uint32_t tag, const Value *items, uint32_t count);
Value heap_bytes(Heap *heap, ObjectKind kind, Str bytes);
/* An unshared copy with room for `capacity` items. */
NEVER_NULL Object *heap_clone(Heap *heap, const Object *object, uint32_t capacity);

static inline Value heap_record(Heap *heap, uint32_t tag, const Value *items, uint32_t count) {
    return heap_object(heap, OBJECT_RECORD, tag, items, count);
}

static inline Value heap_some(Heap *heap, Value value) {
    return heap_record(heap, TAG_SOME, &value, 1);
}

/* HEAP_RECORD(heap, tag, item, ...) */
#define HEAP_RECORD(heap, tag, ...)                                                                \
    heap_record(heap, tag, (const Value[]){__VA_ARGS__}, COUNT_OF(((const Value[]){__VA_ARGS__})))

/* Makes the object in `slot` safe to change, and returns it. */
static inline Object *heap_own(Heap *heap, Value *slot) {
    Object *object = value_object(*slot);
    if (UNLIKELY(object->flags & OBJECT_SHARED)) {
        object = heap_clone(heap, object, object->count);
        *slot = value_from_object(object);
    }
    return object;
}

/* Replaces `removed` items of the record in `slot`, from `at`, with `added` new ones. */
void heap_splice(Heap *heap, Value *slot, uint32_t at, uint32_t removed, const Value *items,
                 uint32_t added);
/* Where a reference points, with everything above the target made safe to change. NULL if the
 * target has gone. */
Value *heap_reference_slot(Heap *heap, Value reference);

/* Keeps a value, and all that it holds, for the life of the heap. Returns it. */
Value heap_freeze(Heap *heap, Value value);

static inline bool heap_wants_collection(const Heap *heap) {
    return heap->allocated >= heap->collect_at;
}

/* A collection marks each root, then sweeps once. */
void heap_mark(Heap *heap, Value root);
void heap_sweep(Heap *heap);
void heap_destroy(Heap *heap);
