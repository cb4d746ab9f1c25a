#include "base/unicode.h"

#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

/* No encoding turns one byte into more than this many bytes of UTF-8. */
enum { WORST_EXPANSION = 4 };

static bool convert(Str bytes, const char *encoding, Buffer *text) {
    UErrorCode status = U_ZERO_ERROR;
    UConverter *from = ucnv_open(encoding, &status);
    UConverter *to = ucnv_open("UTF-8", &status);
    ucnv_setToUCallBack(from, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    ucnv_setFromUCallBack(to, UCNV_FROM_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    buffer_reserve(text, bytes.size * WORST_EXPANSION + 1);
    char *out = text->data + text->size;
    const char *in = bytes.data;
    char *end = text->data + text->capacity - 1;
    UChar pivot[1024];
    UChar *read = pivot;
    UChar *written = pivot;
    ucnv_convertEx(to, from, &out, end, &in, in + bytes.size, pivot, &read, &written,
                   pivot + COUNT_OF(pivot), true, true, &status);
    /* What came just before a bad byte is still in the pivot, and it locates the error. */
    ucnv_fromUnicode(to, &out, end, (const UChar **)&read, written, NULL, true,
                     &(UErrorCode){U_ZERO_ERROR});
    buffer_truncate(text, (size_t)(out - text->data));
    ucnv_close(from);
    ucnv_close(to);
    return U_SUCCESS(status);
}

static void unify_line_ends(Buffer *text, size_t start) {
    char *end = text->data + text->size;
    char *out = memchr(text->data + start, '\r', text->size - start);
    if (!out) return;
    for (const char *in = out; in < end; in++) {
        if (*in == '\r' && in[1] == '\n') continue;
        *out++ = (char)(*in == '\r' ? '\n' : *in);
    }
    buffer_truncate(text, (size_t)(out - text->data));
}

bool unicode_decode(Str bytes, const char *legacy, Buffer *text) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark = 0;
    const char *marked =
        ucnv_detectUnicodeSignature(bytes.data, (int32_t)bytes.size, &mark, &status);
    Str body = {bytes.data + mark, bytes.size - (size_t)mark};
    size_t start = text->size;
    bool valid = convert(body, marked ? marked : "UTF-8", text);
    if (!valid && !marked && legacy) {
        buffer_truncate(text, start);
        valid = convert(body, legacy, text);
    }
    unify_line_ends(text, start);
    return valid;
}

bool unicode_knows_encoding(const char *name) {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_close(ucnv_open(name, &status));
    return *name && U_SUCCESS(status);
}

static bool is_unseen(UChar32 c) {
    enum { END_OF_FILE = 0x1A, ZERO_WIDTH_SPACE = 0x200B, BYTE_ORDER_MARK = 0xFEFF };
    return c == END_OF_FILE || c == ZERO_WIDTH_SPACE || c == BYTE_ORDER_MARK;
}

static bool is_blank(UChar32 c) {
    return is_unseen(c) || (c < 0x80 ? c == ' ' || (c >= '\t' && c <= '\r') : u_isUWhiteSpace(c));
}

static size_t size_if(bool (*is_wanted)(UChar32), Str text) {
    if (!text.size) return 0;
    int32_t size = 0;
    UChar32 c;
    U8_NEXT((const uint8_t *)text.data, size, (int32_t)MIN(text.size, U8_MAX_LENGTH), c);
    return is_wanted(c) ? (size_t)size : 0;
}

size_t unicode_unseen_size(Str text) {
    return size_if(is_unseen, text);
}

size_t unicode_blank_size(Str text) {
    return size_if(is_blank, text);
}

Str unicode_trim(Str text) {
    for (size_t size; (size = unicode_blank_size(text)) != 0;)
        text = (Str){text.data + size, text.size - size};
    for (int32_t end = (int32_t)text.size; end; text.size = (size_t)end) {
        UChar32 c;
        U8_PREV((const uint8_t *)text.data, 0, end, c);
        if (!is_blank(c)) break;
    }
    return text;
}

static const char *normalize(Arena *arena, Str text, bool fold_case) {
    /* Longer than any file name; longer text simply equals only itself. */
    enum { CAPACITY = 1024 };
    UChar wide[CAPACITY];
    UChar composed[CAPACITY];
    char narrow[CAPACITY * 3];
    UErrorCode status = U_ZERO_ERROR;
    int32_t size = 0;
    u_strFromUTF8(wide, CAPACITY, &size, text.data, (int32_t)text.size, &status);
    if (fold_case) size = u_strFoldCase(wide, CAPACITY, wide, size, U_FOLD_CASE_DEFAULT, &status);
    size =
        unorm2_normalize(unorm2_getNFCInstance(&status), wide, size, composed, CAPACITY, &status);
    u_strToUTF8(narrow, sizeof narrow, &size, composed, size, &status);
    return str_copy(arena, U_SUCCESS(status) ? (Str){narrow, (size_t)size} : text);
}

const char *unicode_fold(Arena *arena, Str text) {
    return normalize(arena, text, true);
}

const char *unicode_compose(Arena *arena, Str text) {
    return normalize(arena, text, false);
}
