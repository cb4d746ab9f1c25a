#include "base/list.h"

#include <assert.h>
#include <string.h>

void *list_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    size_t old = *capacity;
    size_t grown = MAX(MAX(old * 2, needed), arena ? 2 : 8);
    assert(grown <= UINT32_MAX);
    *capacity = (uint32_t)grown;
    if (!arena) return memory_resize(items, grown * item_size);
    void *moved = arena_alloc(arena, grown * item_size);
    return old ? memcpy(moved, items, old * item_size) : moved;
}
