/* One language's sheet, matched with the script. The compiler and `butai translate` match in the
 * same way, so a game plays the same before a refresh as after it. */
#pragma once

#include "formats/sheet_table.h"
#include "studio/corpus.h"

typedef enum {
    COLUMN_ID,
    COLUMN_SPEAKER,
    COLUMN_SOURCE,
    COLUMN_TRANSLATION,
    COLUMN_STATUS,
    COLUMN_WIDTH,
    COLUMN_LIMIT,
    COLUMN_CONTEXT,
    COLUMN_NOTES,
    COLUMN_OLD_SOURCE,
    COLUMN_OLD_TRANSLATION,
    COLUMN_COUNT,
} TranslationColumn;

/* Rows are indices plus one; zero is none. */
typedef struct {
    uint32_t row;   /* The text's own. */
    uint32_t donor; /* The one whose translation it takes: its own, or that of the same words. */
    bool is_stale;
    Str old_source; /* What a stale translation was made from. */
    Str template;   /* Empty if there is no usable translation. */
    const char *error;
} Match;

typedef struct {
    const Corpus *corpus;
    const char *name; /* Of its file, within the project. */
    Workbook book;
    Table table;
    Match *matches; /* One for each text. */
} Translation;

/* Set `corpus` and `name` first. Both keep everything in the workbook's arena. */
bool translation_find_table(Translation *translation, Problem *problem); /* In `book`. */
void translation_create(Translation *translation, const char *code);
/* Fills in the matches, and reports what is wrong in the sheet. */
void translation_match(Translation *translation, Diagnostics *diags);

static inline SheetRow *translation_row(const Translation *translation, uint32_t number) {
    return &translation->table.sheet->rows.items[number - 1];
}

/* Equal for the texts that share one translation. */
static inline uint64_t repeat_key(Str speaker, Str source) {
    return hash_mix(hash_mix(0, hash_bytes(speaker)), hash_bytes(source));
}

/* A text's width in pixels, and what its box holds; 0 where that is not known. */
typedef struct {
    float width, limit;
    bool overflows;
} Extent;

typedef struct {
    uint32_t total, translated, repeats, stale, faulty, overflowing, unused;
} Tally;

/* Brings the sheet up to date with the texts that are wanted, which have an extent each. The
 * matches are of no use afterwards. */
Tally translation_refresh(Translation *translation, Sources *sources, const bool *is_wanted,
                          const Extent *extents);
