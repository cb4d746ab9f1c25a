/* A TrueType font built in memory, so that tests know every measure: each of "!" to "~" is a filled
 * em square, 0.8 above the baseline and 0.2 below, and a space is an em wide. "AV" is kerned by a
 * quarter of an em. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *tag;
    const int *words; /* Of 16 bits. */
    size_t count;
} FontTable;

#define FONT_TABLE(tag, ...)                                                                       \
    { tag, (const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})) }

static inline void add_word(Buffer *out, size_t word) {
    buffer_add_char(out, (char)(word >> 8 & 255));
    buffer_add_char(out, (char)(word & 255));
}

/* The glyphs are the missing one, the space, the square, and "V". */
static inline Buffer square_font(bool in_collection) {
    /* clang-format off */
    const FontTable tables[] = {
        FONT_TABLE("cmap", 0, 1, 3, 10, 0, 12, 13, 0, 0, 64, 0, 0, 0, 4,
                   0, ' ', 0, ' ', 0, 1,  0, '!', 0, 'U', 0, 2,
                   0, 'V', 0, 'V', 0, 3,  0, 'W', 0, '~', 0, 2),
        FONT_TABLE("glyf",
                   1, 0, -200, 1000, 800, 3, 0, 0x101, 0x101, 0, 0, 1000, 0, -200, 1000, 0, -1000,
                   1, 0, -200, 1000, 800, 3, 0, 0x101, 0x101, 0, 0, 1000, 0, -200, 1000, 0, -1000),
        FONT_TABLE("head", 1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0,
                   0, -200, 1000, 800, 0, 8, 2, 0, 0),
        FONT_TABLE("hhea", 1, 0, 800, -200, 0, 1000, 0, 0, 1000, 1, 0, 0, 0, 0, 0, 0, 0, 4),
        FONT_TABLE("hmtx", 1000, 0, 1000, 0, 1000, 0, 1000, 0),
        FONT_TABLE("kern", 0, 1, 0, 20, 1, 1, 6, 0, 0, 2, 3, -250),
        FONT_TABLE("loca", 0, 0, 0, 17, 34),
        FONT_TABLE("maxp", 1, 0, 4, 4, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0),
    };
    /* clang-format on */
    Buffer out = {0};
    if (in_collection) buffer_add(&out, (Str){"ttcf\0\1\0\0\0\0\0\1\0\0\0\20", 16});
    buffer_add(&out, (Str){"\0\1\0\0\0\10\0\200\0\3\0\0", 12});
    size_t offset = out.size + 16 * COUNT_OF(tables);
    for (const FontTable *table = tables; table < tables + COUNT_OF(tables); table++) {
        buffer_add(&out, str_from(table->tag));
        size_t entry[] = {0, 0, 0, offset, 0, 2 * table->count};
        for (size_t i = 0; i < COUNT_OF(entry); i++) add_word(&out, entry[i]);
        offset += 2 * table->count;
    }
    for (const FontTable *table = tables; table < tables + COUNT_OF(tables); table++) {
        for (size_t i = 0; i < table->count; i++) add_word(&out, (size_t)table->words[i]);
    }
    return out;
}
