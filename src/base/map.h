/* Hash tables. Zeroed ones are empty. Neither offers iteration in hash order, so that no output
 * can come to depend on it. */
#pragma once

#include "base/list.h"
#include "base/str.h"

uint64_t hash_bytes(Str bytes);

/* `hash` must be a hash already, or zero: two plain numbers would cancel, bit by bit. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word ^ (word >> 32)) * 0x9E3779B97F4A7C15u + 0x632BE59BD9B4E019u;
    return hash ^ (hash >> 29);
}

/* Words to words. Zero means absent, so store an index plus one. */
typedef struct {
    struct MapSlot *slots;
    uint32_t count, capacity;
} Map;

uint64_t map_get(const Map *map, uint64_t key);
/* `value` must not be zero. */
void map_put(Map *map, uint64_t key, uint64_t value);
void map_free(Map *map);

static inline void *map_get_pointer(const Map *map, uint64_t key) {
    return (void *)(uintptr_t)map_get(map, key);
}

static inline void map_put_pointer(Map *map, uint64_t key, const void *value) {
    map_put(map, key, (uintptr_t)value);
}

static inline uint64_t map_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* Numbers distinct byte strings from 0, in order of first appearance, and keeps a NUL-terminated,
 * aligned copy of each. */
typedef struct {
    LIST(Str) strings;
    Map by_hash;
    Arena arena;
} Interner;

/* A result equal to the earlier `strings.count` means that the string is new. */
uint32_t interner_add(Interner *interner, Str bytes);
void interner_free(Interner *interner);
