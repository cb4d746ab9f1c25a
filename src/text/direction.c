/* The Unicode bidirectional algorithm, by ICU. Each cell stands in it as one character, so ICU's
 * indices are those of cells. */
#include <unicode/uchar.h>

#include "text/shaping.h"

static bool is_right_to_left(UCharDirection direction) {
    return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC;
}

/* One code unit that the algorithm treats as it would the cell. */
static UChar stand_in(const Cell *cell) {
    if (U_IS_BMP(cell->first)) return (UChar)cell->first;
    switch (u_charDirection(cell->first)) {
    case U_LEFT_TO_RIGHT: return 'a';
    case U_RIGHT_TO_LEFT: return 0x05D0;
    case U_RIGHT_TO_LEFT_ARABIC: return 0x0627;
    case U_EUROPEAN_NUMBER: return '0';
    case U_ARABIC_NUMBER: return 0x0660;
    default: return '*';
    }
}

/* Unicode lets the first letter decide, but a line often begins with a foreign name. So it runs the
 * way of most of its words, and in a right-to-left language one such word is enough. */
static bool paragraph_is_right_to_left(const Typesetter *typesetter, const Cell *cells,
                                       uint32_t count) {
    enum { LEFT_TO_RIGHT_MARK = 0x200E, RIGHT_TO_LEFT_MARK };
    if (cells->first == LEFT_TO_RIGHT_MARK || cells->first == RIGHT_TO_LEFT_MARK)
        return cells->first == RIGHT_TO_LEFT_MARK;
    uint32_t leftward = 0, rightward = 0;
    bool starts_leftward = false, is_counted = false;
    for (uint32_t i = 0; i < count; i++) {
        UCharDirection direction = u_charDirection(cells[i].first);
        is_counted &= !cells[i].is_blank;
        if (is_counted || (direction != U_LEFT_TO_RIGHT && !is_right_to_left(direction))) continue;
        if (!leftward && !rightward) starts_leftward = is_right_to_left(direction);
        ++*(is_right_to_left(direction) ? &leftward : &rightward);
        is_counted = !cells[i].is_wide;
    }
    if (typesetter->language_is_right_to_left) return leftward || !rightward;
    return leftward == rightward ? starts_leftward : leftward > rightward;
}

static void resolve_paragraph(Typesetter *typesetter, Cell *cells, uint32_t count, bool vertical) {
    bool right_to_left = !vertical && paragraph_is_right_to_left(typesetter, cells, count);
    typesetter->bidi_text.count = 0;
    for (uint32_t i = 0; i < count; i++) LIST_PUSH(typesetter->bidi_text, stand_in(&cells[i]));
    UErrorCode status = U_ZERO_ERROR;
    ubidi_setPara(typesetter->bidi, typesetter->bidi_text.items, (int32_t)count, right_to_left,
                  NULL, &status);
    const UBiDiLevel *levels = ubidi_getLevels(typesetter->bidi, &status);
    for (uint32_t i = 0; i < count && U_SUCCESS(status); i++) {
        cells[i].level = levels[i];
        cells[i].in_right_to_left_paragraph = right_to_left;
    }
}

static bool needs_resolving(const Typesetter *typesetter, const Shaped *shaped) {
    enum { FIRST_RIGHT_TO_LEFT = 0x590 };
    if (typesetter->language_is_right_to_left) return true;
    LIST_EACH (cell, shaped->cells) {
        if (cell->first < FIRST_RIGHT_TO_LEFT || cell->is_wide) continue;
        UCharDirection direction = u_charDirection(cell->first);
        if (is_right_to_left(direction) || direction == U_ARABIC_NUMBER ||
            direction == U_RIGHT_TO_LEFT_EMBEDDING || direction == U_RIGHT_TO_LEFT_OVERRIDE ||
            direction == U_RIGHT_TO_LEFT_ISOLATE)
            return true;
    }
    return false;
}

void resolve_directions(Typesetter *typesetter, Shaped *shaped) {
    shaped->has_right_to_left = needs_resolving(typesetter, shaped);
    Cell *cells = shaped->cells.items;
    for (uint32_t i = 0, first = 0; shaped->has_right_to_left && i < shaped->cells.count; i++) {
        if (!cells[i].ends_paragraph && i + 1 < shaped->cells.count) continue;
        resolve_paragraph(typesetter, cells + first, i + 1 - first, shaped->is_vertical);
        first = i + 1;
    }
}

const int32_t *visual_order(Typesetter *typesetter, const Cell *cells, uint32_t count) {
    LIST_RESERVE(typesetter->levels, count);
    LIST_RESERVE(typesetter->order, count);
    bool is_mixed = false;
    for (uint32_t i = 0; i < count; i++) {
        typesetter->levels.items[i] = cells[i].level;
        typesetter->order.items[i] = (int32_t)i;
        is_mixed |= cells[i].level != 0;
    }
    if (is_mixed)
        ubidi_reorderVisual(typesetter->levels.items, (int32_t)count, typesetter->order.items);
    return typesetter->order.items;
}
