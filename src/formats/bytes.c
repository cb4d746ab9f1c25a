#include "formats/bytes.h"

#include <stdio.h>

size_t cursor_read(Cursor *cursor, void *out, size_t size) {
    Str rest = bytes_from(cursor->bytes, cursor->at);
    size = MIN(size, rest.size);
    if (size) memcpy(out, rest.data, size);
    cursor->at += size;
    return size;
}

int64_t cursor_seek(Cursor *cursor, int64_t offset, int whence) {
    size_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? cursor->at : cursor->bytes.size;
    int64_t at;
    if (__builtin_add_overflow((int64_t)base, offset, &at) || at < 0) return -1;
    cursor->at = (size_t)at;
    return at;
}
