/* Ruby, after JLREQ. A short reading is spread over its base, with half a gap at each end. A long
 * one hangs over the kana and punctuation beside it, never over kanji, and the base is spread to
 * make up the rest. Western words, and the reading of a single character, are centred instead. */
#include <math.h>
#include <unicode/uchar.h>

#include "text/shaping.h"

/* Some cells of a shaped text, and their glyphs. */
typedef struct {
    Cell *cells;
    uint32_t first, end;
    PlacedGlyph *glyphs;
    uint32_t glyph_count;
} Stretch;

typedef struct {
    Typesetter *typesetter;
    const TextLayoutDesc *desc;
    /* What the last reading left free at the end of its base. */
    float free_after_previous;
} Annotator;

static float stretch_width(Stretch stretch) {
    float width = -stretch.cells[stretch.end - 1].spacing;
    for (uint32_t i = stretch.first; i < stretch.end; i++)
        width += stretch.cells[i].advance + stretch.cells[i].spacing;
    return width;
}

static bool can_spread(Stretch stretch) {
    for (uint32_t i = stretch.first; i < stretch.end; i++) {
        if (!stretch.cells[i].is_wide || stretch.cells[i].is_joined) return false;
    }
    return stretch.end - stretch.first > 1;
}

/* Sets each cell's x from the stretch's left edge. */
static void line_up(Typesetter *typesetter, Stretch stretch) {
    Cell *cells = stretch.cells + stretch.first;
    const int32_t *order = visual_order(typesetter, cells, stretch.end - stretch.first);
    float x = 0;
    for (uint32_t i = 0; i < stretch.end - stretch.first; i++) {
        Cell *cell = &cells[order[i]];
        cell->x = x;
        x += cell->advance + cell->spacing;
    }
}

static void pad_cell(Stretch stretch, uint32_t index, float left, float right) {
    stretch.cells[index].advance += left + right;
    for (uint32_t i = 0; i < stretch.glyph_count; i++) {
        if (stretch.glyphs[i].grapheme == index) stretch.glyphs[i].x += left;
    }
}

static void pad(Stretch stretch, float left, float right) {
    bool is_reversed = stretch.cells[stretch.first].level & 1;
    pad_cell(stretch, is_reversed ? stretch.end - 1 : stretch.first, left, 0);
    pad_cell(stretch, is_reversed ? stretch.first : stretch.end - 1, 0, right);
}

/* Puts `side` more on both sides of every cell. */
static void spread(Stretch stretch, float side) {
    for (uint32_t i = stretch.first; i < stretch.end; i++) stretch.cells[i].advance += 2 * side;
    for (uint32_t i = 0; i < stretch.glyph_count; i++) stretch.glyphs[i].x += side;
}

static void widen_base(Stretch base, float left, float right) {
    float even = can_spread(base) ? MIN(left, right) : 0;
    spread(base, even / (float)(base.end - base.first));
    pad(base, left - even, right - even);
}

/* Gives where the reading then starts. The gaps at its ends are at most one of its characters. */
static float spread_reading(Stretch reading, float room, float size) {
    float count = (float)(reading.end - reading.first), end_gap = MIN(room / count / 2, size);
    float side = (room - 2 * end_gap) / (count - 1) / 2;
    spread(reading, side);
    return end_gap - side;
}

TextRun reading_run(const TextRun *run) {
    TextRun small = {.text = run->reading, .style = run->style};
    small.style.size = run->reading_size > 0 ? bounded(run->reading_size, 0) : run_size(run) / 2;
    small.style.letter_spacing = 0;
    return small;
}

/* It lasts until the next call. */
static Stretch shape_reading(Typesetter *typesetter, const TextRun *run) {
    TextRun small = reading_run(run);
    Shaped *shaped = &typesetter->reading;
    shaped->is_vertical = typesetter->base.is_vertical;
    shape_runs(typesetter, &small, 1, shaped);
    return (Stretch){shaped->cells.items, 0, shaped->cells.count, shaped->glyphs.items,
                     shaped->glyphs.count};
}

static bool may_be_overhung(const TextRun *runs, const Cell *cell) {
    const TextRun *run = &runs[cell->run];
    bool is_kana = cell->first >= u'ぁ' && cell->first <= u'ヿ';
    bool is_mark = u_ispunct(cell->first) || u_isUWhiteSpace(cell->first);
    return (is_kana || is_mark) && !run->reading.size && !run->style.dots && !(cell->level & 1);
}

/* How far a reading may reach over the cell beside its base, which is `way` (1 or -1) from `edge`.
 * Two readings with one character between them stay apart. */
static float room_beside(const Annotator *annotator, uint32_t edge, int way, float size) {
    const Shaped *shaped = &annotator->typesetter->base;
    const TextRun *runs = annotator->desc->runs;
    uint32_t at = edge + way, beyond = at + way;
    if (at >= shaped->cells.count || !may_be_overhung(runs, &shaped->cells.items[at])) return 0;
    const Cell *cell = &shaped->cells.items[at];
    bool is_shared =
        beyond < shaped->cells.count && runs[shaped->cells.items[beyond].run].reading.size;
    float half = (cell->advance + MIN(cell->spacing, 0)) / 2;
    return fmaxf(MIN(size, half) - (is_shared ? size / 2 : 0), 0);
}

/* What the next character of the same word leaves free before its own reading. */
static float free_before_next(const Annotator *annotator, uint32_t run) {
    Typesetter *typesetter = annotator->typesetter;
    const uint32_t *starts = typesetter->base.run_starts.items;
    const TextRun *next = &annotator->desc->runs[run + 1];
    if (run + 1 == annotator->desc->run_count || !next->continues_word ||
        starts[run + 1] == starts[run + 2])
        return 0;
    uint32_t missing = typesetter->missing.count;
    float reading = next->reading.size ? stretch_width(shape_reading(typesetter, next)) : 0;
    typesetter->missing.count = missing;
    return fmaxf(typesetter->base.cells.items[starts[run + 1]].advance - reading, 0) / 2;
}

/* Gives each glyph of the reading to the cell under its middle, so they are revealed together.
 * `x` is from the left edge of the base. */
static void hang_reading(Typesetter *typesetter, Stretch base, Stretch reading, float x, float y) {
    line_up(typesetter, base);
    line_up(typesetter, reading);
    bool is_reversed = base.cells[base.first].level & 1;
    uint32_t under = base.first;
    for (uint32_t i = 0; i < reading.glyph_count; i++) {
        PlacedGlyph glyph = reading.glyphs[i];
        const Cell *own = &reading.cells[glyph.grapheme];
        float middle = x + own->x + own->advance / 2;
        while (under + 1 < base.end &&
               (is_reversed ? middle < base.cells[under].x : middle >= base.cells[under + 1].x))
            under++;
        LIST_PUSH(typesetter->ruby,
                  (PlacedGlyph){glyph.glyph, glyph.x + x + own->x - base.cells[under].x,
                                glyph.y + y, base.cells[under].run, under});
    }
}

static void attach_reading(Annotator *annotator, uint32_t index, Stretch base) {
    Typesetter *typesetter = annotator->typesetter;
    const TextRun *run = &annotator->desc->runs[index];
    float size = reading_run(run).style.size, free_before = annotator->free_after_previous;
    float free_after = free_before_next(annotator, index);
    Stretch reading = shape_reading(typesetter, run);
    float excess = (stretch_width(reading) - stretch_width(base)) / 2, x = -excess;
    annotator->free_after_previous = fmaxf(-excess, 0);
    if (excess < 0 && base.end - base.first > 1 && can_spread(reading))
        x = spread_reading(reading, -2 * excess, size);
    if (excess > 0) {
        float before = room_beside(annotator, base.first, -1, size);
        float after = room_beside(annotator, base.end - 1, 1, size);
        before = fminf(fmaxf(before, run->continues_word ? free_before : 0), excess);
        after = fminf(fmaxf(after, free_after), excess);
        if (base.cells[base.first].level & 1) before = after = 0;
        widen_base(base, excess - before, excess - after);
        /* At the edge of a line there is nothing to hang over, and the base moves in. */
        base.cells[base.first].head_extra = before;
        base.cells[base.end - 1].tail_extra = after;
        x = -before;
    }
    float above = ems_above_baseline(&typesetter->base);
    hang_reading(typesetter, base, reading, x, -above * run_size(run) - (1 - above) * size);
    for (uint32_t i = base.first; i < base.end; i++) {
        base.cells[i].ruby_height = size;
        base.cells[i].is_tied = i > base.first;
    }
}

void attach_ruby(Typesetter *typesetter, const TextLayoutDesc *desc) {
    const Shaped *shaped = &typesetter->base;
    Annotator annotator = {typesetter, desc, 0};
    typesetter->ruby.count = 0;
    for (uint32_t run = 0, glyph = 0; run < desc->run_count; run++) {
        Stretch base = {shaped->cells.items, shaped->run_starts.items[run],
                        shaped->run_starts.items[run + 1], NULL, 0};
        for (; glyph < shaped->glyphs.count && shaped->glyphs.items[glyph].run == run; glyph++) {
            if (base.glyph_count++ == 0) base.glyphs = &shaped->glyphs.items[glyph];
        }
        if (desc->runs[run].reading.size && base.first < base.end)
            attach_reading(&annotator, run, base);
        else
            annotator.free_after_previous = 0;
    }
}
