#include "base/encode.h"

#include <unicode/ucnv.h>

#include "base/unicode.h"

static bool decodes_to(Str bytes, const char *legacy, const Str *expected) {
    Buffer text = {0};
    bool does = unicode_decode(bytes, legacy, &text) &&
                (!expected || str_equal(buffer_str(&text), *expected));
    buffer_free(&text);
    return does;
}

bool encode_like(Str text, Str original, const char *legacy, Buffer *bytes) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark = 0;
    const char *encoding =
        ucnv_detectUnicodeSignature(original.data, (int32_t)original.size, &mark, &status);
    if (!encoding) encoding = decodes_to(original, NULL, NULL) ? "UTF-8" : legacy;

    int32_t room = (int32_t)original.size * 4 + 1;
    char *plain = memory_alloc((size_t)room);
    int32_t size = ucnv_convert("UTF-8", encoding, plain, room, original.data,
                                (int32_t)original.size, &status);
    const char *feed = U_SUCCESS(status) ? memchr(plain, '\n', (size_t)size) : NULL;
    bool has_returns = feed && feed > plain && feed[-1] == '\r';
    memory_free(plain);

    Buffer lines = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (has_returns && text.data[i] == '\n') buffer_add_char(&lines, '\r');
        buffer_add_char(&lines, text.data[i]);
    }
    buffer_add(bytes, (Str){original.data, (size_t)mark});
    room = (int32_t)MIN(lines.size * 4 + 1, INT32_MAX);
    buffer_reserve(bytes, (size_t)room);
    size = ucnv_convert(encoding, "UTF-8", bytes->data + bytes->size, room, buffer_str(&lines).data,
                        (int32_t)lines.size, &status);
    buffer_free(&lines);
    if (U_FAILURE(status)) return false;
    buffer_truncate(bytes, bytes->size + (size_t)size);
    return decodes_to(buffer_str(bytes), legacy, &text);
}
