/* The second half of layout: cells are gathered into lines, and their glyphs are moved into place.
 * Vertical text is turned last of all. */
#include <math.h>
#include <unicode/uchar.h>

#include "text/font_faces.h"
#include "text/shaping.h"

/* The size of an emphasis dot, in ems. */
#define DOT_INK 0.24f
#define WESTERN_DOT_INK 0.16f
/* In ems. A line that would need wider gaps to reach the margin is left short. */
#define STRETCH_LIMIT 0.25f

typedef struct {
    Typesetter *typesetter;
    const TextLayoutDesc *desc;
    Shaped *shaped;
    Cell *cells;
    TextLayout *layout;
    float ink_bottom; /* Of the last line's em boxes. */
    uint32_t next_glyph, next_ruby;
} Setter;

static bool has_dot(const Setter *setter, const Cell *cell) {
    return setter->desc->runs[cell->run].style.dots && !cell->is_blank && cell->advance > 0 &&
           !u_ispunct(cell->first);
}

/* The cell after the last one that shows. */
static uint32_t find_ink_end(const Cell *cells, uint32_t first, uint32_t end) {
    while (end > first && cells[end - 1].is_blank) end--;
    return end;
}

/* Also drops the spacing at the line's end. */
static float measure_line(Cell *cells, uint32_t first, uint32_t ink_end) {
    if (ink_end == first) return 0;
    uint32_t last = ink_end - 1;
    while (last > first && cells[last].is_joined) last--;
    cells[last].spacing = 0;
    double width = cells[first].head_extra + cells[last].tail_extra;
    for (uint32_t i = first; i < ink_end; i++) width += cells[i].advance + cells[i].spacing;
    return (float)fmax(width, 0);
}

/* Japanese and Chinese lines that wrap are stretched to end together. Gives what it added. */
static float justify(const Setter *setter, uint32_t first, uint32_t ink_end, float slack) {
    Cell *cells = setter->cells;
    uint32_t gaps = 0, wide = 0;
    for (uint32_t i = first + 1; i < ink_end; i++) {
        gaps += may_stretch_before(&cells[i]);
        wide += cells[i].is_wide && cells[i].script != HB_SCRIPT_HANGUL;
    }
    float limit = STRETCH_LIMIT * run_size(&setter->desc->runs[cells[first].run]);
    if (2 * wide < ink_end - first - 1 || slack <= 0 || slack > limit * (float)gaps) return 0;
    for (uint32_t i = first + 1; i < ink_end; i++) {
        if (may_stretch_before(&cells[i])) cells[i - 1].spacing += slack / (float)gaps;
    }
    return slack;
}

/* The tallest run is centred in the line's height. Ruby and dots use the space between lines, and
 * part them only if that is too little; on the first line they may stand out of the box. */
static void stack_line(Setter *setter, TextLine *line) {
    TextLayout *layout = setter->layout;
    float size = 0, ascent = 0, descent = 0, annotated = 0;
    float above = ems_above_baseline(setter->shaped);
    const Cell *first = &setter->cells[line->first_grapheme];
    for (const Cell *cell = first; cell < first + line->grapheme_count; cell++) {
        const TextRun *run = &setter->desc->runs[cell->run];
        float em = run_size(run);
        float notes = cell->ruby_height + (has_dot(setter, cell) ? em * DOT_ROOM : 0);
        if (notes > 0) annotated = MAX(annotated, em * above + notes);
        if (cell > first && cell->run == cell[-1].run) continue;
        const Font *font = leading_font(setter->typesetter, &run->style);
        size = MAX(size, em);
        ascent = MAX(ascent, font->ascent * em);
        descent = MAX(descent, font->descent * em);
    }
    float height = size * line_height_of(setter->desc);
    float baseline = layout->height + (layout->vertical ? height : height + ascent - descent) / 2;
    float clash = layout->lines.count && annotated > 0
                      ? fmaxf(setter->ink_bottom - (baseline - annotated), 0)
                      : 0;
    line->y = layout->height;
    line->height = height + clash;
    line->baseline = baseline + clash;
    setter->ink_bottom = line->baseline + size * (1 - above);
    layout->height += line->height;
}

static float hanging_indent(const Setter *setter, const Cell *leading) {
    if (!setter->desc->hanging_indent || !opens_speech(leading->first)) return 0;
    float spacing = bounded(setter->desc->runs[leading->run].style.letter_spacing, -1e6f);
    return fmaxf(leading->advance + spacing, 0);
}

static void break_lines(Setter *setter, float length) {
    TextLayout *layout = setter->layout;
    Cell *cells = setter->cells;
    uint32_t count = setter->shaped->cells.count;
    for (uint32_t first = 0, end = 0, paragraph = 0; first < count; first = end) {
        if (first && cells[first - 1].ends_paragraph) paragraph = first;
        float indent = paragraph == first ? 0 : hanging_indent(setter, &cells[paragraph]);
        end = find_line_end(setter->shaped, first, length - indent);
        uint32_t ink_end = find_ink_end(cells, first, end);
        TextLine line = {.x = indent,
                         .width = measure_line(cells, first, ink_end),
                         .first_grapheme = first,
                         .grapheme_count = end - first,
                         .is_right_to_left = cells[first].in_right_to_left_paragraph};
        if (end < count && !cells[end - 1].ends_paragraph && !setter->shaped->is_western &&
            setter->desc->align == TEXT_ALIGN_START)
            line.width += justify(setter, first, ink_end, length - indent - line.width);
        stack_line(setter, &line);
        layout->width = MAX(layout->width, indent + line.width);
        LIST_PUSH(layout->lines, line);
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

/* A round dot over horizontal text, and a sesame beside vertical text. */
static void add_dot(const Setter *setter, const Cell *cell, float baseline) {
    TextLayout *layout = setter->layout;
    Font *font = setter->typesetter->default_font;
    Glyph dot = {.font = font};
    hb_glyph_extents_t ink;
    if (!hb_font_get_nominal_glyph(font->shaper, layout->vertical ? u'﹅' : u'●', &dot.id) ||
        !hb_font_get_glyph_extents(font->shaper, dot.id, &ink) || ink.width <= 0)
        return;
    float em = run_size(&setter->desc->runs[cell->run]),
          side = em * (cell->is_wide ? DOT_INK : WESTERN_DOT_INK);
    float scale = side / (float)ink.width;
    dot.size = scale * font->units_per_em;
    float right = scale * ((float)ink.x_bearing + (float)ink.width / 2);
    float up = scale * ((float)ink.y_bearing + (float)ink.height / 2);
    float x = cell->x + cell->advance / 2;
    float y = baseline - em * (ems_above_baseline(setter->shaped) + DOT_ROOM - DOT_INK) - side / 2 -
              cell->ruby_height;
    LIST_PUSH(layout->glyphs, (PlacedGlyph){dot, layout->vertical ? x + up : x - right,
                                            y + (layout->vertical ? right : up), cell->run,
                                            layout->graphemes.count});
}

/* Sets the x of each cell. The spaces at the line's end lie beyond it. */
static void order_cells(const Setter *setter, const TextLine *line) {
    Cell *cells = &setter->cells[line->first_grapheme];
    uint32_t inked = find_ink_end(cells, 0, line->grapheme_count);
    const int32_t *order = visual_order(setter->typesetter, cells, inked);
    double x = line->x;
    if (inked) x += line->is_right_to_left ? cells[inked - 1].tail_extra : cells[0].head_extra;
    for (uint32_t i = 0; i < inked; i++) {
        Cell *cell = &cells[order[i]];
        cell->x = (float)x + (cell->level & 1 ? cell->spacing : 0);
        x += cell->advance + cell->spacing;
    }
    if (line->is_right_to_left) x = line->x;
    for (Cell *cell = &cells[inked]; cell < &cells[line->grapheme_count]; cell++) {
        cell->x = (float)x - (line->is_right_to_left ? cell->advance : 0);
        x += line->is_right_to_left ? -cell->advance : cell->advance;
    }
}

static void place_line(Setter *setter, uint32_t index, float length) {
    TextLayout *layout = setter->layout;
    TextLine *line = &layout->lines.items[index];
    float slack = fmaxf(length - line->x - line->width, 0);
    if (setter->desc->align == TEXT_ALIGN_CENTER) line->x += slack / 2;
    if (setter->desc->align == TEXT_ALIGN_END) line->x += slack;
    if (line->is_right_to_left) line->x = length - line->x - line->width;
    order_cells(setter, line);
    line->first_glyph = layout->glyphs.count;
    for (uint32_t i = 0; i < line->grapheme_count; i++) {
        const Cell *cell = &setter->cells[line->first_grapheme + i];
        uint32_t before = layout->glyphs.count;
        move_glyphs(layout, &setter->shaped->glyphs, &setter->next_glyph, cell->x, line->baseline);
        bool divides_word = i + 1 == line->grapheme_count && index + 1 < layout->lines.count;
        if (cell->first == SOFT_HYPHEN && !divides_word) layout->glyphs.count = before;
        move_glyphs(layout, &setter->typesetter->ruby, &setter->next_ruby, cell->x, line->baseline);
        if (has_dot(setter, cell)) add_dot(setter, cell, line->baseline);
        LIST_PUSH(layout->graphemes,
                  (PlacedGrapheme){cell->x, cell->advance, index, cell->run, cell->offset});
    }
    line->glyph_count = layout->glyphs.count - line->first_glyph;
}

/* A quarter turn clockwise, which brings the top of the text to `right`. */
static void turn(TextLayout *layout, float right) {
    LIST_EACH (glyph, layout->glyphs)
        *glyph =
            (PlacedGlyph){glyph->glyph, right - glyph->y, glyph->x, glyph->run, glyph->grapheme};
    LIST_EACH (line, layout->lines) {
        TextLine flat = *line;
        line->x = right - flat.y - flat.height;
        line->y = flat.x;
        line->width = flat.height;
        line->height = flat.width;
        line->baseline = right - flat.baseline;
    }
    float length = layout->width;
    layout->width = layout->height;
    layout->height = length;
}

static void copy_indices(IndexList *to, const IndexList *from) {
    to->count = 0;
    LIST_EACH (index, *from) LIST_PUSH(*to, *index);
}

void text_layout(Typesetter *typesetter, const TextLayoutDesc *desc, TextLayout *layout) {
    Shaped *shaped = &typesetter->base;
    shaped->is_vertical = layout->vertical = desc->vertical;
    typesetter->missing.count = 0;
    shape_runs(typesetter, desc->runs, desc->run_count, shaped);
    attach_ruby(typesetter, desc);
    float length = side_or(desc->vertical ? desc->height : desc->width, INFINITY);
    if (isfinite(length)) find_line_breaks(typesetter, shaped);

    layout->glyphs.count = layout->lines.count = layout->graphemes.count = 0;
    layout->width = layout->height = 0;
    copy_indices(&layout->run_starts, &shaped->run_starts);
    copy_indices(&layout->missing, &typesetter->missing);
    Setter setter = {typesetter, desc, shaped, shaped->cells.items, .layout = layout};
    break_lines(&setter, length);
    for (uint32_t i = 0; i < layout->lines.count; i++)
        place_line(&setter, i, side_or(length, layout->width));
    if (desc->vertical) turn(layout, side_or(desc->width, layout->height));
    layout->box_width = side_or(desc->width, layout->width);
    layout->box_height = side_or(desc->height, layout->height);
    if (desc->max_lines && layout->lines.count > desc->max_lines)
        cut_to_max_lines(typesetter, desc, layout);
}

void text_layout_free(TextLayout *layout) {
    LIST_FREE(layout->glyphs);
    LIST_FREE(layout->lines);
    LIST_FREE(layout->graphemes);
    LIST_FREE(layout->run_starts);
    LIST_FREE(layout->missing);
}
