/* Which characters of vertical text stand upright: those that UAX #50 says, and the short numbers
 * and initials that JLREQ sets upright among Japanese. The rest lie on their side. */
#include <unicode/uchar.h>

#include "base/ascii.h"
#include "text/font_faces.h"
#include "text/shaping.h"

/* Longer numbers and words are turned. */
enum { UPRIGHT_DIGITS = 4, UPRIGHT_CAPITALS = 3 };

static bool has_vertical_form(Typesetter *typesetter, const Cell *cell) {
    enum { NO = 1, YES };
    uint64_t key = cell->face->serial << 21 | (uint64_t)cell->first;
    uint64_t answer = map_get(&typesetter->vertical_forms, key);
    if (answer) return answer == YES;
    hb_buffer_t *buffer = typesetter->buffer;
    hb_codepoint_t code_point = cell->first, usual = 0;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_codepoints(buffer, &code_point, 1, 0, 1);
    hb_buffer_set_direction(buffer, HB_DIRECTION_TTB);
    hb_buffer_set_script(buffer, HB_SCRIPT_HAN);
    hb_shape(cell->face->shaper, buffer, NULL, 0);
    hb_font_get_nominal_glyph(cell->face->shaper, code_point, &usual);
    bool differs = hb_buffer_get_length(buffer) == 1 &&
                   hb_buffer_get_glyph_infos(buffer, NULL)->codepoint != usual;
    map_put(&typesetter->vertical_forms, key, differs ? YES : NO);
    return differs;
}

static bool is_turned_script(const Cell *cell) {
    return !cell->is_wide && u_isalnum(cell->first);
}

static bool stands_upright(Typesetter *typesetter, const Shaped *shaped, uint32_t index) {
    const Cell *cell = &shaped->cells.items[index];
    int32_t orientation = u_getIntPropertyValue(cell->first, UCHAR_VERTICAL_ORIENTATION);
    if (orientation == U_VO_UPRIGHT || orientation == U_VO_TRANSFORMED_UPRIGHT) return true;
    if (orientation == U_VO_TRANSFORMED_ROTATED) return has_vertical_form(typesetter, cell);
    /* Quotation marks, dashes and leaders belong to Japanese unless they touch a Western word. */
    bool touches_word = (index > 0 && is_turned_script(cell - 1)) ||
                        (index + 1 < shaped->cells.count && is_turned_script(cell + 1));
    return cell->first > 0xFF && u_ispunct(cell->first) && !touches_word && !shaped->is_western &&
           has_vertical_form(typesetter, cell);
}

static bool is_exclamation(UChar32 code_point) {
    return code_point == '!' || code_point == '?' || code_point == u'！' || code_point == u'？';
}

static bool all_are(const Cell *cells, uint32_t count, bool (*test)(UChar32)) {
    for (uint32_t i = 0; i < count; i++) {
        if (!test(cells[i].first)) return false;
    }
    return true;
}

static void combine(Cell *pair) {
    bool is_one_stretch = pair[0].run == pair[1].run && pair[0].face == pair[1].face;
    pair[0].stance = pair[1].stance = is_one_stretch ? STANCE_COMBINED : STANCE_UPRIGHT;
}

/* `cells` are Western, with no more Western text on either side. */
static void raise_short_word(Cell *cells, uint32_t count) {
    while (count && cells[count - 1].is_blank) count--;
    for (; count && cells->is_blank; count--) cells++;
    bool is_number = all_are(cells, count, ascii_is_digit);
    bool is_marks = all_are(cells, count, is_exclamation);
    if (count == 2 && (is_number || is_marks)) {
        combine(cells);
    } else if (is_marks || (is_number && count <= UPRIGHT_DIGITS) ||
               (count <= UPRIGHT_CAPITALS && all_are(cells, count, ascii_is_upper)) ||
               (count == 1 &&
                (cells->first == '%' || (cells->first < 0x80 && u_isalpha(cells->first))))) {
        for (uint32_t i = 0; i < count; i++) cells[i].stance = STANCE_UPRIGHT;
    }
}

static bool is_in_western_word(const Cell *cell) {
    return cell->stance == STANCE_FLAT && !cell->is_wide && !cell->ends_paragraph;
}

static bool is_wide_exclamation(const Cell *cell) {
    return cell->is_wide && is_exclamation(cell->first);
}

static uint32_t count_while(const Shaped *shaped, uint32_t first, bool (*test)(const Cell *)) {
    uint32_t end = first;
    while (end < shaped->cells.count && test(&shaped->cells.items[end])) end++;
    return end - first;
}

void choose_stances(Typesetter *typesetter, Shaped *shaped) {
    Cell *cells = shaped->cells.items;
    for (uint32_t i = 0; i < shaped->cells.count; i++) {
        if (stands_upright(typesetter, shaped, i)) cells[i].stance = STANCE_UPRIGHT;
    }
    for (uint32_t i = 0; i < shaped->cells.count;) {
        uint32_t western = count_while(shaped, i, is_in_western_word);
        uint32_t marks = count_while(shaped, i, is_wide_exclamation);
        if (western) raise_short_word(&cells[i], western);
        if (marks == 2) combine(&cells[i]);
        i += MAX(western + marks, 1);
    }
}
