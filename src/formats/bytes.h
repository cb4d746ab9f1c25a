/* Reading untrusted bytes. Everything past the end reads as zero, so no offset is unsafe. */
#pragma once

#include "base/str.h"

static inline uint32_t bytes_at(Str bytes, size_t at) {
    return at < bytes.size ? (uint8_t)bytes.data[at] : 0;
}

static inline uint32_t bytes_big_endian(Str bytes, size_t at, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | bytes_at(bytes, at + i);
    return value;
}

static inline uint32_t bytes_little_endian(Str bytes, size_t at, size_t size) {
    uint32_t value = 0;
    while (size--) value = value << 8 | bytes_at(bytes, at + size);
    return value;
}

static inline Str bytes_from(Str bytes, size_t at) {
    return at < bytes.size ? (Str){bytes.data + at, bytes.size - at} : (Str){"", 0};
}

static inline bool bytes_match(Str bytes, size_t at, const char *text) {
    return str_starts_with(bytes_from(bytes, at), text);
}

/* A file in memory, for libraries that read through callbacks. */
typedef struct {
    Str bytes;
    size_t at;
} Cursor;

size_t cursor_read(Cursor *cursor, void *out, size_t size);
/* Like lseek: the new position, or -1 if that would be before the start. */
int64_t cursor_seek(Cursor *cursor, int64_t offset, int whence);
