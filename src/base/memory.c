#include "base/memory.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { FIRST_CHUNK = 512, HUGE_PAGE = 2 << 20, SPARE_LIMIT = 32 };

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t size; /* With this header. */
    _Alignas(ARENA_ALIGNMENT) char bytes[];
} ArenaChunk;

static void *or_die(void *block) {
    if (block) return block;
    fputs("butai: out of memory\n", stderr);
    abort();
}

void *memory_alloc(size_t size) {
    return or_die(calloc(1, size ? size : 1));
}

void *memory_resize(void *block, size_t size) {
    return or_die(realloc(block, size ? size : 1));
}

void memory_free(void *block) {
    free(block);
}

/* Faulting a large game's trees in 4 KiB at a time took a third of its compile time. */
static void *allocate_huge_pages(size_t size) {
#ifdef __linux__
    void *block = or_die(aligned_alloc(HUGE_PAGE, size));
    madvise(block, size, MADV_HUGEPAGE);
    return block;
#else
    return memory_resize(NULL, size);
#endif
}

/* Chunks of one huge page that no arena holds. A fresh page costs the system more than filling it
 * costs us, and an editor compiles the whole game again at each key. */
static _Atomic(ArenaChunk *) spares[SPARE_LIMIT];

static ArenaChunk *take_spare(void) {
    ArenaChunk *chunk = NULL;
    for (size_t i = 0; i < SPARE_LIMIT && !chunk; i++) chunk = atomic_exchange(&spares[i], NULL);
    return chunk;
}

static void release_chunk(ArenaChunk *chunk) {
#ifndef __SANITIZE_ADDRESS__ /* Reuse would hide a use after release. */
    for (size_t i = 0; i < SPARE_LIMIT && chunk->size == HUGE_PAGE; i++) {
        ArenaChunk *none = NULL;
        if (atomic_compare_exchange_strong(&spares[i], &none, chunk)) return;
    }
#endif
    memory_free(chunk);
}

void arena_grow(Arena *arena, size_t needed) {
    size_t size = arena->chunks ? MIN(arena->chunks->size * 4, HUGE_PAGE) : FIRST_CHUNK;
    size = MAX(size, sizeof(ArenaChunk) + needed);
    bool is_huge = size >= HUGE_PAGE;
    if (is_huge) size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    ArenaChunk *chunk = size == HUGE_PAGE ? take_spare() : NULL;
    if (!chunk) chunk = is_huge ? allocate_huge_pages(size) : memory_resize(NULL, size);
    chunk->older = arena->chunks;
    chunk->size = size;
    *arena = (Arena){chunk, chunk->bytes, (char *)chunk + size};
    ASAN_POISON_MEMORY_REGION(arena->next, (size_t)(arena->end - arena->next));
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *block = arena_take(arena, size);
    return size ? memcpy(block, data, size) : block;
}

static void free_chunks(ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *older = chunk->older;
        release_chunk(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena) {
    if (!arena->chunks) return;
    free_chunks(arena->chunks->older);
    arena->chunks->older = NULL;
    ASAN_POISON_MEMORY_REGION(arena->chunks->bytes, (size_t)(arena->next - arena->chunks->bytes));
    arena->next = arena->chunks->bytes;
}

void arena_destroy(Arena *arena) {
    free_chunks(arena->chunks);
    *arena = (Arena){0};
}
