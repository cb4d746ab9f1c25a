/* Ruby, as in JIS X 4051 but without overhang: the shorter of base and reading is spread out to the
 * length of the other, with half a gap at each end. Western words are centred instead. */
#include <unicode/uchar.h>

#include "text/shaping.h"

/* Some cells of a shaped text, and their glyphs. */
typedef struct {
    Cell *cells;
    uint32_t first, end;
    PlacedGlyph *glyphs;
    uint32_t glyph_count;
} Stretch;

static float stretch_width(Stretch stretch) {
    float width = -stretch.cells[stretch.end - 1].spacing;
    for (uint32_t i = stretch.first; i < stretch.end; i++)
        width += stretch.cells[i].advance + stretch.cells[i].spacing;
    return width;
}

static bool is_east_asian(Stretch stretch) {
    for (uint32_t i = stretch.first; i < stretch.end; i++) {
        int32_t width = u_getIntPropertyValue(stretch.cells[i].first, UCHAR_EAST_ASIAN_WIDTH);
        if (width == U_EA_NARROW || width == U_EA_NEUTRAL) return false;
    }
    return true;
}

static void widen(Stretch stretch, float extra) {
    if (extra <= 0) return;
    bool spreads = is_east_asian(stretch);
    float side = spreads ? extra / (float)(stretch.end - stretch.first) / 2 : extra / 2;
    for (uint32_t i = stretch.first; i < stretch.end; i++) {
        if (spreads || i == stretch.first) stretch.cells[i].advance += side;
        if (spreads || i == stretch.end - 1) stretch.cells[i].advance += side;
    }
    for (uint32_t i = 0; i < stretch.glyph_count; i++) {
        if (spreads || stretch.glyphs[i].grapheme == stretch.first) stretch.glyphs[i].x += side;
    }
}

/* Gives each glyph of the reading to the cell under its middle, so they are revealed together. */
static void hang_reading(Typesetter *typesetter, Stretch base, Stretch reading, float y) {
    uint32_t under = base.first;
    uint32_t own = 0;
    float under_x = 0;
    float own_x = 0;
    for (uint32_t i = 0; i < reading.glyph_count; i++) {
        PlacedGlyph glyph = reading.glyphs[i];
        for (; own < glyph.grapheme; own++) own_x += reading.cells[own].advance;
        for (; under + 1 < base.end; under++) {
            float next_x = under_x + base.cells[under].advance + base.cells[under].spacing;
            if (next_x > own_x + reading.cells[own].advance / 2) break;
            under_x = next_x;
        }
        LIST_PUSH(typesetter->ruby, (PlacedGlyph){glyph.glyph, glyph.x + own_x - under_x,
                                                  glyph.y + y, base.cells[under].run, under});
    }
}

static void attach_reading(Typesetter *typesetter, const TextRun *run, float ruby_size,
                           Stretch base) {
    TextRun small = {.text = run->reading, .style = run->style};
    small.style.size = ruby_size > 0 ? ruby_size : run_size(run) / 2;
    small.style.letter_spacing = 0;
    Shaped *shaped = &typesetter->reading;
    shape_runs(typesetter, &small, 1, shaped);
    Stretch reading = {shaped->cells.items, 0, shaped->cells.count, shaped->glyphs.items,
                       shaped->glyphs.count};
    float excess = stretch_width(reading) - stretch_width(base);
    widen(base, excess);
    widen(reading, -excess);
    hang_reading(typesetter, base, reading,
                 -EM_ASCENT * run_size(run) - (1 - EM_ASCENT) * run_size(&small));
    for (uint32_t i = base.first; i < base.end; i++) {
        base.cells[i].ruby_height = run_size(&small);
        if (i > base.first) base.cells[i].may_start_line = false;
    }
}

void attach_ruby(Typesetter *typesetter, const TextLayoutDesc *desc) {
    const Shaped *shaped = &typesetter->base;
    typesetter->ruby.count = 0;
    for (uint32_t run = 0, glyph = 0; run < desc->run_count; run++) {
        Stretch base = {shaped->cells.items, shaped->run_starts.items[run],
                        shaped->run_starts.items[run + 1], NULL, 0};
        for (; glyph < shaped->glyphs.count && shaped->glyphs.items[glyph].run == run; glyph++) {
            if (base.glyph_count++ == 0) base.glyphs = &shaped->glyphs.items[glyph];
        }
        if (desc->runs[run].reading.size && base.first < base.end)
            attach_reading(typesetter, &desc->runs[run], desc->ruby_size, base);
    }
}
