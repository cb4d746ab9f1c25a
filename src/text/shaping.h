/* The first half of layout, for this layer alone: runs become one endless line of cells, a cell to
 * each grapheme. Glyphs are placed relative to their cell, so breaking lines only moves cells.
 *
 * Vertical text is set like horizontal text whose baseline runs through the middle of the em, and
 * the finished lines are turned clockwise. So x is always along the line, and "above" is the side
 * where ruby goes. */
#pragma once

#include <hb.h>
#include <math.h>
#include <unicode/ubidi.h>
#include <unicode/ubrk.h>

#include "base/map.h"
#include "text/layout.h"

typedef enum {
    STANCE_FLAT, /* As in horizontal text. In vertical text that is sideways. */
    STANCE_UPRIGHT,
    STANCE_COMBINED, /* Upright and side by side with the next cell, in one em: tate-chu-yoko. */
} Stance;

typedef struct {
    uint32_t offset, run;
    UChar32 first; /* Its first code point. */
    Font *face;    /* The font that has it, in the nearest weight and slant. */
    hb_script_t script;
    Stance stance;
    float advance, spacing; /* The spacing follows the advance, unless the line ends there. */
    /* Added before it if it starts a line, and after it if it ends one. They may be negative. */
    float head_extra, tail_extra;
    float ruby_height; /* Above the em box. */
    float x;           /* Its left edge, once its line is placed. */
    UBiDiLevel level;  /* Odd for right-to-left. */
    bool in_right_to_left_paragraph;
    bool is_wide;   /* It is East Asian. */
    bool is_blank;  /* It has no glyph. */
    bool is_joined; /* A ligature in an earlier cell draws it. */
    bool is_tied;   /* To the cell before, with which it shares a reading. */
    bool ends_paragraph;
    bool may_start_line;
} Cell;

typedef LIST(PlacedGlyph) GlyphList;

typedef struct {
    Buffer text;
    LIST(Cell) cells;
    IndexList run_starts;
    bool is_vertical, is_reading; /* Set these before shaping. */
    bool is_western;              /* It has no East Asian character. */
    bool has_right_to_left;
    /* In order of cell, with x from the cell's left edge and y from the baseline. */
    GlyphList glyphs;
} Shaped;

typedef LIST(Font *) FontList;

struct Typesetter {
    Font *default_font;
    TypesetterSetup setup; /* Its language and the language's fonts are in the fields below. */
    hb_language_t language;
    bool language_is_right_to_left, language_is_western;
    FontList language_fonts;
    FontList spares;           /* Those that have been asked for so far. */
    Map faces, vertical_forms; /* Answers that were slow to find. */
    struct Estimator *estimator;

    UBreakIterator *characters, *lines;
    UBiDi *bidi;
    hb_buffer_t *buffer;
    Shaped base, reading;
    GlyphList ruby; /* Placed relative to the cells of `base`. */
    IndexList missing;
    LIST(UChar) bidi_text;
    LIST(UBiDiLevel) levels;
    LIST(int32_t) order;
};

enum { SOFT_HYPHEN = 0xAD };

/* shaping.c */
void shape_runs(Typesetter *typesetter, const TextRun *runs, uint32_t run_count, Shaped *shaped);
/* Points an iterator at UTF-8 text. */
void start_breaking(UBreakIterator *breaks, Str text);
bool is_east_asian_wide(UChar32 code_point);

/* font_choice.c */
/* The first choice, whose measures place the baseline whatever font draws a character. */
Font *leading_font(Typesetter *typesetter, const RunStyle *style);
Font *choose_face(Typesetter *typesetter, const RunStyle *style, Str grapheme);
/* The first of the grapheme's code points that the font cannot show, or else U_SENTINEL. */
UChar32 first_uncovered(const Font *font, Str grapheme);

/* direction.c */
void resolve_directions(Typesetter *typesetter, Shaped *shaped);
/* Of each place from the left, which of the cells is there. It lasts until the next call. */
const int32_t *visual_order(Typesetter *typesetter, const Cell *cells, uint32_t count);

/* vertical.c */
void choose_stances(Typesetter *typesetter, Shaped *shaped);

/* spacing.c: the spaces that Japanese adds and removes between characters. */
void adjust_spacing(Shaped *shaped, const TextRun *runs);
/* The most that it adds between two characters, in ems. */
#define SCRIPT_GAP_EMS 0.25f
/* Whether a line may be stretched between this cell and the one before. */
bool may_stretch_before(const Cell *cell);

/* line_breaks.c */
void find_line_breaks(Typesetter *typesetter, Shaped *shaped);
/* The cell after the line that starts at `first`. */
uint32_t find_line_end(const Shaped *shaped, uint32_t first, double room);
bool opens_speech(UChar32 code_point);

/* ruby.c: shapes the readings of `base` into `ruby`, and makes room for those that are too long. */
void attach_ruby(Typesetter *typesetter, const TextLayoutDesc *desc);

/* A run's reading, as a run of its own. */
TextRun reading_run(const TextRun *run);
/* The room that an emphasis dot takes beside the text, in ems. */
#define DOT_ROOM 0.3f

/* ellipsis.c: `layout` is that of the whole text, and has too many lines. */
void cut_to_max_lines(Typesetter *typesetter, const TextLayoutDesc *desc, TextLayout *layout);

/* estimate.c. Accepts NULL. */
void estimator_destroy(struct Estimator *estimator);

static inline UChar32 next_code_point(Str text, int32_t *at) {
    UChar32 code_point;
    U8_NEXT_OR_FFFD((const uint8_t *)text.data, *at, (int32_t)text.size, code_point);
    return code_point;
}

/* Keeps every length finite. */
static inline float bounded(float length, float least) {
    return length > 1e6f ? 1e6f : length > least ? length : least;
}

static inline float run_size(const TextRun *run) {
    return bounded(run->style.size, 0);
}

/* A side of the box, if it is fixed. */
static inline float side_or(float side, float otherwise) {
    return side > 0 && isfinite(side) ? side : otherwise;
}

static inline float line_height_of(const TextLayoutDesc *desc) {
    return desc->line_height > 0 ? bounded(desc->line_height, 0) : 1.5f;
}

/* How much of the em box is above the baseline, by the convention of Japanese fonts. */
#define EM_ASCENT 0.88f

static inline float ems_above_baseline(const Shaped *shaped) {
    return shaped->is_vertical ? 0.5f : EM_ASCENT;
}
