#include "base/map.h"

#include <assert.h>
#include <xxhash.h>

typedef struct MapSlot {
    uint64_t key, value;
} MapSlot;

uint64_t hash_bytes(Str bytes) {
    return XXH3_64bits(bytes.data, bytes.size);
}

static MapSlot *find_slot(const Map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)(hash_mix(0, key) >> 24) & mask;
    while (map->slots[at].value && map->slots[at].key != key) at = (at + 1) & mask;
    return &map->slots[at];
}

uint64_t map_get(const Map *map, uint64_t key) {
    return map->count ? find_slot(map, key)->value : 0;
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = NEW_ARRAY(MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value) *find_slot(map, old.slots[i].key) = old.slots[i];
    }
    memory_free(old.slots);
}

void map_put(Map *map, uint64_t key, uint64_t value) {
    assert(value != 0);
    if (map->count >= map->capacity / 4 * 3) grow(map);
    MapSlot *slot = find_slot(map, key);
    map->count += slot->value == 0;
    *slot = (MapSlot){key, value};
}

void map_free(Map *map) {
    memory_free(map->slots);
    *map = (Map){0};
}

uint32_t interner_add(Interner *interner, Str bytes) {
    /* Strings whose hashes collide take the following keys. */
    uint64_t key = hash_bytes(bytes);
    for (uint64_t found; (found = map_get(&interner->by_hash, key)) != 0; key++) {
        if (str_equal(interner->strings.items[found - 1], bytes)) return (uint32_t)(found - 1);
    }
    LIST_PUSH(interner->strings, (Str){str_copy(&interner->arena, bytes), bytes.size});
    map_put(&interner->by_hash, key, interner->strings.count);
    return interner->strings.count - 1;
}

void interner_free(Interner *interner) {
    LIST_FREE(interner->strings);
    map_free(&interner->by_hash);
    arena_destroy(&interner->arena);
}
