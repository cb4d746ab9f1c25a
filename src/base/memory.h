/* Allocation. Every size that a user controls is bounded before it gets here, so running out of
 * memory is fatal rather than a status that each caller must carry. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed memory; release it with memory_free. */
NEVER_NULL void *memory_alloc(size_t size);
/* Like realloc: new bytes are not zeroed. */
NEVER_NULL void *memory_resize(void *block, size_t size);
void memory_free(void *block);

#define NEW(Type) ((Type *)memory_alloc(sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)memory_alloc(sizeof(Type) * (size_t)(count)))

/* Memory that is released all at once. A zeroed Arena is empty and ready. */
typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next, *end;
} Arena;

/* The sanitizer sees an overrun only where there are poisoned bytes between two blocks. */
#ifdef __SANITIZE_ADDRESS__
enum { ARENA_ALIGNMENT = 16, ARENA_GAP = 1 };
#else
enum { ARENA_ALIGNMENT = 16, ARENA_GAP = 0 };
#endif

/* Starts a chunk with room for `needed` bytes. */
void arena_grow(Arena *arena, size_t needed);

/* Aligned for any type, but not zeroed. */
static inline NEVER_NULL void *arena_take(Arena *arena, size_t size) {
    size_t room = (size + ARENA_GAP + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (UNLIKELY(!arena->next || (size_t)(arena->end - arena->next) < room))
        arena_grow(arena, room);
    void *block = arena->next;
    arena->next += room;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

/* Zeroed. */
static inline NEVER_NULL void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_take(arena, size), 0, size);
}

NEVER_NULL void *arena_copy(Arena *arena, const void *data, size_t size);
/* Forgets every allocation but keeps a chunk, for arenas that are refilled in a loop. */
void arena_reset(Arena *arena);
void arena_destroy(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
