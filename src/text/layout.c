/* The second half of layout: cells are broken into lines, as many as fit on each, and their glyphs
 * are moved into place. */
#include <math.h>
#include <unicode/uchar.h>

#include "text/font_faces.h"
#include "text/shaping.h"

/* So that text fits a box of its own measured width, whatever the rounding. */
#define WIDTH_TOLERANCE (1.0 / 64)
/* The size of an emphasis dot's glyph, as a fraction of the text's. */
#define DOT_EMS 0.3f

typedef struct {
    Typesetter *typesetter;
    const TextLayoutDesc *desc;
    const Cell *cells;
    uint32_t count;
    TextLayout *layout;
    float ink_bottom; /* Of the last line's em boxes. */
    uint32_t next_glyph, next_ruby;
} Setter;

static int32_t break_class(const Cell *cell) {
    return u_getIntPropertyValue(cell->first, UCHAR_LINE_BREAK);
}

static bool ends_paragraph(const Cell *cell) {
    if (!cell->is_blank) return false;
    int32_t class = break_class(cell);
    return class == U_LB_LINE_FEED || class == U_LB_CARRIAGE_RETURN || class == U_LB_NEXT_LINE ||
           class == U_LB_MANDATORY_BREAK;
}

/* Kinsoku alone, for a word that has to be broken somewhere. */
static bool may_split_before(const Cell *cell) {
    switch (break_class(cell)) {
    case U_LB_CLOSE_PUNCTUATION:
    case U_LB_CLOSE_PARENTHESIS:
    case U_LB_CONDITIONAL_JAPANESE_STARTER:
    case U_LB_NONSTARTER:
    case U_LB_EXCLAMATION:
    case U_LB_INFIX_NUMERIC: return false;
    default:
        return !cell->is_blank && !cell->is_joined &&
               break_class(cell - 1) != U_LB_OPEN_PUNCTUATION;
    }
}

/* `overflow` is the first cell that does not fit. */
static uint32_t choose_break(const Cell *cells, uint32_t first, uint32_t overflow) {
    for (uint32_t at = overflow; at > first; at--) {
        if (cells[at].may_start_line) return at;
    }
    for (uint32_t at = overflow; at > first; at--) {
        if (may_split_before(&cells[at])) return at;
    }
    return overflow;
}

/* Spaces hang past the end, and every line takes at least one cell. */
static uint32_t find_line_end(const Setter *setter, uint32_t first, double room) {
    double x = 0;
    for (uint32_t at = first; at < setter->count; at++) {
        const Cell *cell = &setter->cells[at];
        if (ends_paragraph(cell)) return at + 1;
        if (at > first && !cell->is_blank && !cell->is_joined &&
            x + cell->advance > room + WIDTH_TOLERANCE)
            return choose_break(setter->cells, first, at);
        x += cell->advance + cell->spacing;
    }
    return setter->count;
}

static bool has_dot(const Setter *setter, const Cell *cell) {
    return setter->desc->runs[cell->run].style.dots && !cell->is_blank && cell->advance > 0 &&
           !u_ispunct(cell->first);
}

/* The tallest run is centred in the line's height. Ruby and dots use the space between lines, and
 * part them only if that is too little; on the first line they may stand out of the box. */
static void add_line(Setter *setter, uint32_t first, uint32_t end, float indent) {
    TextLayout *layout = setter->layout;
    float size = 0;
    float ascent = 0;
    float descent = 0;
    float annotated = 0;
    double x = 0;
    double width = 0;
    for (const Cell *cell = &setter->cells[first]; cell < &setter->cells[end]; cell++) {
        /* The run's own font, so that a borrowed glyph never moves the baseline. */
        const TextRun *run = &setter->desc->runs[cell->run];
        const Font *font = run_font(setter->typesetter, run);
        float em = run_size(run);
        float above = cell->ruby_height + (has_dot(setter, cell) ? em * DOT_EMS : 0);
        size = MAX(size, em);
        ascent = MAX(ascent, font->ascent * em);
        descent = MAX(descent, font->descent * em);
        if (above > 0) annotated = MAX(annotated, em * EM_ASCENT + above);
        if (!cell->is_blank) width = fmax(width, x + cell->advance);
        x += cell->advance + cell->spacing;
    }
    float height =
        size * (setter->desc->line_height > 0 ? bounded(setter->desc->line_height, 0) : 1.5f);
    float baseline = layout->height + (height + ascent - descent) / 2;
    float clash = layout->lines.count && annotated > 0
                      ? fmaxf(setter->ink_bottom - (baseline - annotated), 0)
                      : 0;
    LIST_PUSH(layout->lines, (TextLine){.x = indent,
                                        .y = layout->height,
                                        .width = (float)width,
                                        .height = height + clash,
                                        .baseline = baseline + clash,
                                        .first_grapheme = first,
                                        .grapheme_count = end - first});
    setter->ink_bottom = baseline + clash + size * (1 - EM_ASCENT);
    layout->height += height + clash;
    layout->width = MAX(layout->width, indent + (float)width);
}

static float hanging_indent(const Setter *setter, const Cell *leading) {
    bool opens_speech =
        leading->first == u'「' || leading->first == u'『' || leading->first == u'（';
    return setter->desc->hanging_indent && opens_speech ? leading->advance + leading->spacing : 0;
}

static void break_lines(Setter *setter, double width) {
    const Cell *paragraph = setter->cells;
    for (uint32_t first = 0, end = 0; first < setter->count; first = end) {
        if (first && ends_paragraph(&setter->cells[first - 1])) paragraph = &setter->cells[first];
        float indent = paragraph == &setter->cells[first] ? 0 : hanging_indent(setter, paragraph);
        end = find_line_end(setter, first, width - indent);
        add_line(setter, first, end, indent);
    }
}

static void move_glyphs(TextLayout *layout, const GlyphList *glyphs, uint32_t *next, float x,
                        float y) {
    for (; *next < glyphs->count && glyphs->items[*next].grapheme == layout->graphemes.count;
         ++*next) {
        LIST_PUSH(layout->glyphs, glyphs->items[*next]);
        LIST_LAST(layout->glyphs).x += x;
        LIST_LAST(layout->glyphs).y += y;
    }
}

static void add_dot(const Setter *setter, const Cell *cell, float x, float baseline) {
    Font *font = setter->typesetter->default_font;
    float em = run_size(&setter->desc->runs[cell->run]);
    Glyph dot = {.font = font, .size = em * DOT_EMS};
    if (!hb_font_get_nominal_glyph(font->shaper, u'●', &dot.id)) return;
    float width = (float)hb_font_get_glyph_h_advance(font->shaper, dot.id) / font->units_per_em;
    float bottom = baseline - em * EM_ASCENT - cell->ruby_height;
    LIST_PUSH(setter->layout->glyphs, (PlacedGlyph){dot, x + (cell->advance - width * dot.size) / 2,
                                                    bottom - (1 - EM_ASCENT) * dot.size, cell->run,
                                                    setter->layout->graphemes.count});
}

static void place_line(Setter *setter, uint32_t index, float box_width) {
    TextLayout *layout = setter->layout;
    TextLine *line = &layout->lines.items[index];
    float slack = fmaxf(box_width - line->x - line->width, 0);
    if (setter->desc->align == TEXT_ALIGN_CENTER) line->x += slack / 2;
    if (setter->desc->align == TEXT_ALIGN_END) line->x += slack;
    line->first_glyph = layout->glyphs.count;
    double x = line->x;
    for (uint32_t i = 0; i < line->grapheme_count; i++) {
        const Cell *cell = &setter->cells[line->first_grapheme + i];
        move_glyphs(layout, &setter->typesetter->base.glyphs, &setter->next_glyph, (float)x,
                    line->baseline);
        move_glyphs(layout, &setter->typesetter->ruby, &setter->next_ruby, (float)x,
                    line->baseline);
        if (has_dot(setter, cell)) add_dot(setter, cell, (float)x, line->baseline);
        LIST_PUSH(layout->graphemes,
                  (PlacedGrapheme){(float)x, cell->advance, index, cell->run, cell->offset});
        x += cell->advance + cell->spacing;
    }
    line->glyph_count = layout->glyphs.count - line->first_glyph;
}

void text_layout(Typesetter *typesetter, const TextLayoutDesc *desc, TextLayout *layout) {
    Shaped *shaped = &typesetter->base;
    shape_runs(typesetter, desc->runs, desc->run_count, shaped);
    bool wraps = desc->width > 0 && isfinite(desc->width);
    if (wraps) find_line_breaks(typesetter, shaped);
    attach_ruby(typesetter, desc);

    layout->glyphs.count = layout->lines.count = 0;
    layout->graphemes.count = layout->run_starts.count = 0;
    layout->width = layout->height = 0;
    LIST_EACH (start, shaped->run_starts) LIST_PUSH(layout->run_starts, *start);
    Setter setter = {.typesetter = typesetter,
                     .desc = desc,
                     .cells = shaped->cells.items,
                     .count = shaped->cells.count,
                     .layout = layout};
    break_lines(&setter, wraps ? desc->width : INFINITY);
    for (uint32_t i = 0; i < layout->lines.count; i++)
        place_line(&setter, i, wraps ? desc->width : layout->width);
}

void text_layout_free(TextLayout *layout) {
    LIST_FREE(layout->glyphs);
    LIST_FREE(layout->lines);
    LIST_FREE(layout->graphemes);
    LIST_FREE(layout->run_starts);
}

TextBox text_layout_line(const TextLayout *layout, uint32_t shown) {
    if (!layout->lines.count) return (TextBox){0};
    shown = MIN(shown, layout->graphemes.count);
    TextLine line = layout->lines.items[shown ? layout->graphemes.items[shown - 1].line : 0];
    return (TextBox){line.x, line.y, line.width, line.height};
}

TextBox text_layout_sign(const TextLayout *layout, uint32_t shown, float side) {
    TextBox line = text_layout_line(layout, shown);
    shown = MIN(shown, layout->graphemes.count);
    const PlacedGrapheme *last = shown ? &layout->graphemes.items[shown - 1] : NULL;
    float x = last ? fminf(last->x + last->width, line.x + line.width) : line.x;
    return (TextBox){x + side / 2, line.y + (line.height - side) / 2, side, side};
}
