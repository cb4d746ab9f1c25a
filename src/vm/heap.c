#include "vm/heap.h"

#ifdef __SANITIZE_ADDRESS__
/* Collect often, so that the tests notice a missing root. */
enum { LEAST_GROWTH = 16 << 10, SPARE_GROWTH = LEAST_GROWTH };
#else
enum { LEAST_GROWTH = 1 << 20, SPARE_GROWTH = 4 << 20 };
#endif

enum { PAGE_BYTES = (16 << 10) - 32 };

/* Objects of one size. Those of class n have room for 2n + 2 words. */
typedef struct HeapPage {
    uint32_t size_class;
    _Alignas(16) char bytes[PAGE_BYTES];
} HeapPage;

static size_t object_size(uint32_t words) {
    return sizeof(Object) + words * sizeof(Value);
}

static uint32_t class_words(uint32_t size_class) {
    return 2 * size_class + 2;
}

static void release(Heap *heap, Object *object, uint32_t size_class) {
    *object = (Object){.kind = OBJECT_FREE};
    /* The free list runs through the header, so that all of the body can be poisoned. */
    memcpy(&object->capacity, &heap->free[size_class], sizeof(Object *));
    heap->free[size_class] = object;
    ASAN_POISON_MEMORY_REGION(object->items, class_words(size_class) * sizeof(Value));
}

static void add_page(Heap *heap, uint32_t size_class) {
    HeapPage *page = ARENA_NEW(&heap->page_memory, HeapPage);
    page->size_class = size_class;
    LIST_PUSH(heap->pages, page);
    size_t size = object_size(class_words(size_class));
    for (size_t slot = PAGE_BYTES / size; slot-- > 0;) {
        release(heap, (Object *)(page->bytes + slot * size), size_class);
    }
}

Object *heap_alloc(Heap *heap, ObjectKind kind, uint32_t words) {
    uint32_t size_class = words ? (words - 1) / 2 : 0;
    Object *object;
    if (LIKELY(size_class < HEAP_SIZE_CLASSES)) {
        if (UNLIKELY(!heap->free[size_class])) add_page(heap, size_class);
        object = heap->free[size_class];
        memcpy(&heap->free[size_class], &object->capacity, sizeof(Object *));
        words = class_words(size_class);
        ASAN_UNPOISON_MEMORY_REGION(object->items, words * sizeof(Value));
    } else {
        object = memory_resize(NULL, object_size(words));
        LIST_PUSH(heap->large, object);
    }
    heap->allocated += object_size(words);
    *object = (Object){.kind = (uint8_t)kind, .capacity = words};
    return object;
}

Value heap_object(Heap *heap, ObjectKind kind, uint32_t tag, const Value *items, uint32_t count) {
    Object *object = heap_alloc(heap, kind, count);
    object->tag = (uint16_t)tag;
    object->count = count;
    for (uint32_t i = 0; i < count; i++) object->items[i] = items[i];
    return value_from_object(object);
}

Value heap_bytes(Heap *heap, ObjectKind kind, Str bytes) {
    Object *object = heap_alloc(heap, kind, (uint32_t)(bytes.size / sizeof(Value) + 1));
    object->count = (uint32_t)bytes.size;
    object->items[bytes.size / sizeof(Value)] = 0;
    if (bytes.size) memcpy(object->items, bytes.data, bytes.size);
    return value_from_object(object);
}

Object *heap_clone(Heap *heap, const Object *object, uint32_t capacity) {
    Object *clone = heap_alloc(heap, object->kind, capacity);
    clone->tag = object->tag;
    clone->count = object->count;
    clone->line = object->line;
    for (uint32_t i = 0; i < object->count; i++) clone->items[i] = value_share(object->items[i]);
    return clone;
}

void heap_splice(Heap *heap, Value *slot, uint32_t at, uint32_t removed, const Value *items,
                 uint32_t added) {
    Object *record = value_object(*slot);
    uint32_t count = record->count - removed + added;
    if (count > record->capacity || record->flags & OBJECT_SHARED) {
        uint32_t room = added > removed ? count * 2 : record->count;
        record = heap_clone(heap, record, room);
        *slot = value_from_object(record);
    }
    uint32_t after = record->count - at - removed;
    if (after && added != removed) {
        memmove(record->items + at + added, record->items + at + removed, after * sizeof(Value));
    }
    for (uint32_t i = 0; i < added; i++) record->items[at + i] = items[i];
    record->count = count;
}

Value *heap_reference_slot(Heap *heap, Value reference) {
    if (value_is(reference, OBJECT_CELL)) return value_object(reference)->items;
    if (!reference_target(reference)) return NULL;
    const Object *path = value_object(reference);
    Value *slot = value_object(path->items[0])->items;
    for (uint32_t i = 1; i < path->count; i++) {
        slot = &heap_own(heap, slot)->items[(uint32_t)value_int(path->items[i])];
    }
    return slot;
}

static inline void flag_object(Heap *heap, Value value, uint8_t flags) {
    if (value_is_int(value)) return;
    Object *object = value_object(value);
    if (object->flags & (OBJECT_MARKED | OBJECT_PERMANENT)) return;
    object->flags |= flags;
    if (object->kind == OBJECT_CELL && flags & OBJECT_PERMANENT) {
        LIST_PUSH(heap->permanent_cells, value);
    } else if (object_holds_values(object)) {
        LIST_PUSH(heap->unscanned, value);
    }
}

static void flag_reachable(Heap *heap, Value root, uint8_t flags) {
    flag_object(heap, root, flags);
    while (heap->unscanned.count) {
        const Object *object = value_object(LIST_POP(heap->unscanned));
        for (uint32_t i = 0; i < object->count; i++) flag_object(heap, object->items[i], flags);
    }
}

Value heap_freeze(Heap *heap, Value value) {
    flag_reachable(heap, value, OBJECT_PERMANENT | OBJECT_SHARED);
    return value;
}

void heap_mark(Heap *heap, Value root) {
    flag_reachable(heap, root, OBJECT_MARKED);
}

static bool survives(Heap *heap, Object *object) {
    if (!(object->flags & (OBJECT_MARKED | OBJECT_PERMANENT))) return false;
    object->flags &= (uint8_t)~OBJECT_MARKED;
    heap->live += object_size(object->capacity);
    return true;
}

/* A page of little but constants is left out of later sweeps, with whatever room it still has.
 * Otherwise every collection would visit all the text of the game. */
static bool sweep_page(Heap *heap, HeapPage *page) {
    Object *free_before = heap->free[page->size_class];
    size_t live_before = heap->live;
    size_t size = object_size(class_words(page->size_class));
    size_t permanent = 0;
    for (size_t slot = PAGE_BYTES / size; slot-- > 0;) {
        Object *object = (Object *)(page->bytes + slot * size);
        if (object->flags & OBJECT_PERMANENT) permanent += size;
        if (!survives(heap, object)) release(heap, object, page->size_class);
    }
    if (heap->live - live_before > permanent || permanent < PAGE_BYTES / 2) return true;
    heap->free[page->size_class] = free_before;
    heap->live = live_before;
    heap->retired += PAGE_BYTES;
    return false;
}

void heap_sweep(Heap *heap) {
    LIST_EACH (cell, heap->permanent_cells) heap_mark(heap, value_field(*cell, 0));
    heap->live = 0;
    memset(heap->free, 0, sizeof heap->free);
    uint32_t kept = 0;
    LIST_EACH (page, heap->pages) {
        if (sweep_page(heap, *page)) heap->pages.items[kept++] = *page;
    }
    heap->pages.count = kept;
    kept = 0;
    LIST_EACH (object, heap->large) {
        if (survives(heap, *object))
            heap->large.items[kept++] = *object;
        else
            memory_free(*object);
    }
    heap->large.count = kept;
    /* Sweeping visits every page, so wait for enough new objects to pay for the visit. */
    size_t swept = (size_t)heap->pages.count * PAGE_BYTES;
    /* A small heap can afford to grow several times over, and so be marked less often. */
    size_t growth = heap->live + MIN(2 * heap->live, (size_t)SPARE_GROWTH);
    heap->collect_at = heap->allocated + MAX(MAX(growth, swept / 4), LEAST_GROWTH);
}

void heap_destroy(Heap *heap) {
    arena_destroy(&heap->page_memory);
    LIST_EACH (object, heap->large) memory_free(*object);
    LIST_FREE(heap->pages);
    LIST_FREE(heap->large);
    LIST_FREE(heap->unscanned);
    LIST_FREE(heap->permanent_cells);
}
