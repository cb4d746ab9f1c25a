/* The first half of layout, for this layer alone: runs become one endless line of cells, a cell to
 * each grapheme. Glyphs are placed relative to their cell, so breaking lines only moves cells. */
#pragma once

#include <hb.h>
#include <unicode/ubrk.h>

#include "text/layout.h"

typedef struct {
    uint32_t offset, run;
    UChar32 first; /* Its first code point. */
    Font *face;    /* The font that has it, or that font's bold face. */
    hb_script_t script;
    float advance, spacing; /* The letter spacing follows the advance. */
    float ruby_height;      /* Above the em box. */
    bool is_blank;          /* It has no glyph. */
    bool is_joined;         /* A ligature in an earlier cell draws it. */
    bool may_start_line;
} Cell;

typedef LIST(PlacedGlyph) GlyphList;

typedef struct {
    Buffer text;
    LIST(Cell) cells;
    IndexList run_starts;
    bool is_western; /* It has no full-width character. */
    /* In order of cell, with x from the cell's left edge and y from the baseline. */
    GlyphList glyphs;
} Shaped;

struct Typesetter {
    Font *default_font;
    UBreakIterator *characters, *lines;
    hb_buffer_t *buffer;
    Shaped base, reading;
    GlyphList ruby; /* Placed relative to the cells of `base`. */
};

void shape_runs(Typesetter *typesetter, const TextRun *runs, uint32_t run_count, Shaped *shaped);
/* Sets each cell's `may_start_line`. */
void find_line_breaks(Typesetter *typesetter, Shaped *shaped);
/* Shapes the readings of `base` into `ruby`, and widens the cells under those that are too long. */
void attach_ruby(Typesetter *typesetter, const TextLayoutDesc *desc);

/* Keeps every length finite. */
static inline float bounded(float length, float least) {
    return length > 1e6f ? 1e6f : length > least ? length : least;
}

static inline float run_size(const TextRun *run) {
    return bounded(run->style.size, 0);
}

static inline Font *run_font(const Typesetter *typesetter, const TextRun *run) {
    return run->style.font ? run->style.font : typesetter->default_font;
}

/* How much of the em box is above the baseline, by the convention of Japanese fonts. */
#define EM_ASCENT 0.88f
