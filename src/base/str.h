/* Borrowed strings, and a buffer to build them in. All text is UTF-8. */
#pragma once

#include <stdarg.h>
#include <string.h>

#include "base/memory.h"

/* Not necessarily NUL-terminated. */
typedef struct {
    const char *data;
    size_t size;
} Str;

/* For "%.*s". */
#define STR_ARG(str) (int)(str).size, (str).data

static inline Str str_from(const char *text) {
    return (Str){text, strlen(text)};
}

static inline bool str_equal(Str a, Str b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool str_is(Str a, const char *b) {
    return str_equal(a, str_from(b));
}

static inline bool str_starts_with(Str text, const char *prefix) {
    size_t size = strlen(prefix);
    return text.size >= size && memcmp(text.data, prefix, size) == 0;
}

bool str_ends_with(Str text, const char *suffix);
size_t str_count_characters(Str text);
/* Terminal columns: East Asian wide characters take two, combining marks none. */
size_t str_display_width(Str text);
/* Parses decimal digits and nothing else. */
bool str_to_unsigned(Str text, uint64_t *value);

NEVER_NULL char *str_copy(Arena *arena, Str text);
NEVER_NULL char *str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
NEVER_NULL char *str_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Finds the candidate that a misspelt word most likely meant. Set `word`, offer, read `best`. */
typedef struct {
    Str word, best;
    size_t distance;
} NearMiss;

void near_miss_offer(NearMiss *search, Str candidate);

/* Growable bytes, NUL-terminated once anything is added. A zeroed Buffer is empty. */
typedef struct {
    char *data;
    size_t size, capacity;
} Buffer;

void buffer_reserve(Buffer *buffer, size_t extra);

static inline void buffer_add(Buffer *buffer, Str text) {
    if (UNLIKELY(!buffer->data || buffer->size + text.size >= buffer->capacity))
        buffer_reserve(buffer, text.size);
    char *end = buffer->data + buffer->size;
    buffer->size += text.size;
    if (text.size) memcpy(end, text.data, text.size);
    end[text.size] = '\0';
}

static inline void buffer_add_char(Buffer *buffer, char c) {
    buffer_add(buffer, (Str){&c, 1});
}

void buffer_add_code_point(Buffer *buffer, uint32_t code_point);
/* Replaces control characters other than newline, so that text cannot command a terminal. */
void buffer_add_printable(Buffer *buffer, Str text);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void buffer_truncate(Buffer *buffer, size_t size);
/* Moves the contents into an arena and frees the buffer. */
NEVER_NULL char *buffer_finish(Buffer *buffer, Arena *arena);
void buffer_free(Buffer *buffer);

static inline Str buffer_str(const Buffer *buffer) {
    return (Str){buffer->data ? buffer->data : "", buffer->size};
}
