#include "base/str.h"

#include <stdio.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/ascii.h"

bool str_ends_with(Str text, const char *suffix) {
    size_t size = strlen(suffix);
    return text.size >= size && memcmp(text.data + text.size - size, suffix, size) == 0;
}

size_t str_count_characters(Str text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) count += !U8_IS_TRAIL(text.data[i]);
    return count;
}

size_t str_display_width(Str text) {
    size_t width = 0;
    for (size_t at = 0; at < text.size;) {
        UChar32 c;
        U8_NEXT_OR_FFFD((const uint8_t *)text.data, at, text.size, c);
        int32_t kind = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
        if (U_GET_GC_MASK(c) & (U_GC_MN_MASK | U_GC_CF_MASK)) continue;
        width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
    }
    return width;
}

bool str_to_unsigned(Str text, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c < '0' || c > '9' || __builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, c - '0', value)) {
            return false;
        }
    }
    return text.size > 0;
}

char *str_copy(Arena *arena, Str text) {
    char *copy = arena_take(arena, text.size + 1);
    copy[text.size] = '\0';
    return text.size ? memcpy(copy, text.data, text.size) : copy;
}

enum { SHORT_TEXT = 256 };

/* Returns the whole length. Most texts fit, and need no second pass. */
PRINTF_LIKE(2, 0)
static size_t format_short(char text[SHORT_TEXT], const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int size = vsnprintf(text, SHORT_TEXT, format, copy);
    va_end(copy);
    return (size_t)MAX(size, 0);
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
    char text[SHORT_TEXT];
    size_t size = format_short(text, format, arguments);
    if (size < SHORT_TEXT) {
        buffer_add(buffer, (Str){text, size});
        return;
    }
    buffer_reserve(buffer, size);
    vsnprintf(buffer->data + buffer->size, size + 1, format, arguments);
    buffer->size += size;
}

char *str_vformat(Arena *arena, const char *format, va_list arguments) {
    char text[SHORT_TEXT];
    size_t size = format_short(text, format, arguments);
    if (size < SHORT_TEXT) return str_copy(arena, (Str){text, size});
    char *whole = arena_take(arena, size + 1);
    vsnprintf(whole, size + 1, format, arguments);
    return whole;
}

char *str_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = str_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

enum { LONGEST_WORD = 64 };

/* Edits, swaps of neighbours included, that turn one word into the other. Case is free. */
static size_t edit_distance(Str a, Str b) {
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = cost[i - 1][j - 1] +
                       (ascii_to_lower(a.data[i - 1]) != ascii_to_lower(b.data[j - 1]));
                best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] &&
                a.data[i - 2] == b.data[j - 1]) {
                best = MIN(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.size][b.size];
}

void near_miss_offer(NearMiss *search, Str candidate) {
    Str word = search->word;
    size_t allowed = word.size / 3;
    size_t longer = MAX(word.size, candidate.size);
    if (longer > LONGEST_WORD || longer - MIN(word.size, candidate.size) > allowed) return;
    if (str_equal(word, candidate)) return;
    size_t distance = edit_distance(word, candidate);
    if (distance <= allowed && (!search->best.data || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
    }
}

void buffer_reserve(Buffer *buffer, size_t extra) {
    size_t needed = buffer->size + extra + 1;
    if (buffer->data && needed <= buffer->capacity) return;
    buffer->capacity = MAX(MAX(buffer->capacity * 2, needed), 64);
    buffer->data = memory_resize(buffer->data, buffer->capacity);
    buffer->data[buffer->size] = '\0';
}

void buffer_add_code_point(Buffer *buffer, uint32_t code_point) {
    uint8_t bytes[U8_MAX_LENGTH];
    size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, code_point);
    buffer_add(buffer, (Str){(const char *)bytes, size});
}

void buffer_add_printable(Buffer *buffer, Str text) {
    for (size_t at = 0; at < text.size;) {
        UChar32 c;
        U8_NEXT_OR_FFFD((const uint8_t *)text.data, at, text.size, c);
        if (c == '\t') c = ' ';
        buffer_add_code_point(buffer, c != '\n' && u_isISOControl(c) ? 0xFFFD : (uint32_t)c);
    }
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_truncate(Buffer *buffer, size_t size) {
    buffer->size = size;
    if (buffer->data) buffer->data[size] = '\0';
}

char *buffer_finish(Buffer *buffer, Arena *arena) {
    char *text = str_copy(arena, buffer_str(buffer));
    buffer_free(buffer);
    return text;
}

void buffer_free(Buffer *buffer) {
    memory_free(buffer->data);
    *buffer = (Buffer){0};
}
