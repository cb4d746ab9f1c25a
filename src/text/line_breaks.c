/* Where lines end. ICU's strict Japanese rules give the places, kinsoku included, and each line
 * takes as much as fits. */
#include <unicode/uchar.h>

#include "text/shaping.h"

/* So that text fits a box of its own measured width, whatever the rounding. */
#define WIDTH_TOLERANCE (1.0 / 64)

static int32_t break_class(const Cell *cell) {
    return u_getIntPropertyValue(cell->first, UCHAR_LINE_BREAK);
}

static bool is_hangul_syllable(const Cell *cell) {
    return cell->first >= 0xAC00 && cell->first <= 0xD7A3;
}

/* What ICU would part and readers would not: a doubled dash, and a Korean word. */
static bool is_inseparable(const Cell *cell) {
    return (cell->first == cell[-1].first && (cell->first == u'―' || cell->first == u'─')) ||
           (is_hangul_syllable(cell) && is_hangul_syllable(cell - 1));
}

void find_line_breaks(Typesetter *typesetter, Shaped *shaped) {
    start_breaking(typesetter->lines, buffer_str(&shaped->text));
    int32_t next = 0;
    for (uint32_t i = 1; i < shaped->cells.count; i++) {
        Cell *cell = &shaped->cells.items[i];
        while (next != UBRK_DONE && (uint32_t)next < cell->offset)
            next = ubrk_next(typesetter->lines);
        cell->may_start_line = (uint32_t)next == cell->offset && !cell->is_joined &&
                               !cell->is_tied && !is_inseparable(cell);
    }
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
static uint32_t split_word(const Cell *cells, uint32_t first, uint32_t overflow) {
    for (uint32_t at = overflow; at > first; at--) {
        if (may_split_before(&cells[at])) return at;
    }
    return overflow;
}

/* Spaces hang past the end, and every line takes at least one cell. */
uint32_t find_line_end(const Shaped *shaped, uint32_t first, double room) {
    const Cell *cells = shaped->cells.items;
    double x = cells[first].head_extra;
    uint32_t best = first;
    bool may_end = true; /* What has been taken so far fits if the line ends with it. */
    room += WIDTH_TOLERANCE;
    for (uint32_t at = first; at < shaped->cells.count; at++) {
        const Cell *cell = &cells[at];
        if (cell->ends_paragraph) return at + 1;
        if (at > first && cell->may_start_line && may_end) best = at;
        if (!cell->is_blank && !cell->is_joined) {
            may_end = x + cell->advance + cell->tail_extra <= room;
            /* A soft hyphen that does not fit takes no room unless the line ends there. */
            if (at > first && !may_end && cell->first != SOFT_HYPHEN)
                return best > first ? best : split_word(cells, first, at);
        }
        x += cell->advance + cell->spacing;
    }
    return shaped->cells.count;
}

bool opens_speech(UChar32 code_point) {
    return code_point == u'「' || code_point == u'『' || code_point == u'（';
}
