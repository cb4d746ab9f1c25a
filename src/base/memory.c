#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 16 << 10, LARGEST_CHUNK = 1 << 20, ALIGNMENT = 16 };

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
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

static void arena_grow(Arena *arena, size_t needed) {
    size_t size = arena->chunks ? MIN(arena->chunks->size * 2, LARGEST_CHUNK) : FIRST_CHUNK;
    size = MAX(size, needed);
    ArenaChunk *chunk = memory_resize(NULL, sizeof *chunk + size);
    chunk->older = arena->chunks;
    chunk->size = size;
    *arena = (Arena){chunk, chunk->bytes, chunk->bytes + size};
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (UNLIKELY(!arena->next || (size_t)(arena->end - arena->next) < size)) {
        arena_grow(arena, size);
    }
    void *block = arena->next;
    arena->next += size;
    return memset(block, 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *block = arena_alloc(arena, size);
    return size ? memcpy(block, data, size) : block;
}

static void free_chunks(ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *older = chunk->older;
        memory_free(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena) {
    if (!arena->chunks) return;
    free_chunks(arena->chunks->older);
    arena->chunks->older = NULL;
    arena->next = arena->chunks->bytes;
}

void arena_destroy(Arena *arena) {
    free_chunks(arena->chunks);
    *arena = (Arena){0};
}
