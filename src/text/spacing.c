/* The spacing of Japanese, after JLREQ. A full-width bracket, comma or full stop is half ink and
 * half space; that space is dropped at the edge of a line and between two such marks. Japanese
 * and Western words are a quarter of an em apart. */
#include <unicode/uchar.h>

#include "text/font_faces.h"
#include "text/shaping.h"

typedef enum { MARK_NONE, MARK_OPENING, MARK_CLOSING } MarkKind;

static MarkKind mark_kind(const Cell *cell) {
    if (cell->first == u'“' || cell->first == u'‘') return MARK_OPENING;
    if (cell->first == u'”' || cell->first == u'’') return MARK_CLOSING;
    if (!cell->is_wide || !u_ispunct(cell->first)) return MARK_NONE;
    int32_t class = u_getIntPropertyValue(cell->first, UCHAR_LINE_BREAK);
    return class == U_LB_OPEN_PUNCTUATION    ? MARK_OPENING
           : class == U_LB_CLOSE_PUNCTUATION ? MARK_CLOSING
                                             : MARK_NONE;
}

/* Half an em, or nothing if the font has left no such space: it is proportional, or centres its
 * marks as Traditional Chinese does. */
static float spare_half(const Cell *cell, const PlacedGlyph *placed, MarkKind kind) {
    const Glyph *glyph = &placed->glyph;
    hb_glyph_extents_t ink;
    if (cell->advance < 0.95f * glyph->size ||
        !hb_font_get_glyph_extents(glyph->font->shaper, glyph->id, &ink))
        return 0;
    bool upright = cell->stance == STANCE_UPRIGHT;
    float scale = glyph->size / glyph->font->units_per_em, half = glyph->size / 2;
    float start = placed->x + scale * (float)(upright ? -ink.y_bearing : ink.x_bearing);
    float end = start + scale * (float)(upright ? -ink.height : ink.width);
    return (kind == MARK_OPENING ? start >= half : end <= cell->advance - half) ? half : 0;
}

static bool is_japanese_letter(const Cell *cell) {
    return cell->is_wide && u_isalpha(cell->first) && cell->script != HB_SCRIPT_HANGUL;
}

static bool is_western_letter(const Cell *cell) {
    return !cell->is_wide && cell->stance == STANCE_FLAT && u_isalnum(cell->first);
}

static bool changes_script(const Cell *before, const Cell *after) {
    return before->is_wide != after->is_wide &&
           (before->is_wide ? is_japanese_letter(before) && is_western_letter(after)
                            : is_western_letter(before) && is_japanese_letter(after));
}

void adjust_spacing(Shaped *shaped, const TextRun *runs) {
    if (shaped->is_western) return;
    Cell *cells = shaped->cells.items;
    LIST_EACH (placed, shaped->glyphs) {
        Cell *cell = &cells[placed->grapheme];
        MarkKind kind = mark_kind(cell);
        if (kind == MARK_OPENING) cell->head_extra = -spare_half(cell, placed, kind);
        if (kind == MARK_CLOSING) cell->tail_extra = -spare_half(cell, placed, kind);
    }
    for (uint32_t i = 0; i < shaped->cells.count; i++) {
        Cell *cell = &cells[i];
        if (i == 0 || cell[-1].ends_paragraph) {
            /* The bracket that opens a paragraph keeps its space, for lines to hang from. */
            cell->head_extra = 0;
        } else if (changes_script(cell - 1, cell)) {
            cell[-1].spacing += SCRIPT_GAP_EMS * run_size(&runs[cell->run]);
        } else if (cell[-1].tail_extra < 0 && mark_kind(cell) != MARK_NONE) {
            cell[-1].spacing += cell[-1].tail_extra;
        } else if (cell->head_extra < 0 && mark_kind(cell - 1) == MARK_OPENING) {
            cell[-1].spacing += cell->head_extra;
        }
    }
}

bool may_stretch_before(const Cell *cell) {
    if (cell->is_joined || cell->is_tied || cell->is_blank) return false;
    if (cell[-1].is_blank) return true;
    if (cell->script == HB_SCRIPT_HANGUL) return false;
    return (cell->is_wide || cell[-1].is_wide) && mark_kind(cell) != MARK_CLOSING &&
           mark_kind(cell - 1) != MARK_OPENING;
}
