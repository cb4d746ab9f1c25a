/* Which font draws a character: the first in the chain that has all of it, in the face of that
 * family that is nearest to the style. */
#include <unicode/uchar.h>

#include "text/font_faces.h"
#include "text/shaping.h"

static uint32_t chain_length(const Typesetter *typesetter) {
    return typesetter->language_fonts.count + 4 + typesetter->setup.spare_count;
}

/* NULL where the chain has a gap. */
static Font *chain_font(Typesetter *typesetter, const RunStyle *style, uint32_t index) {
    if (index-- == 0) return style->effect_font;
    if (index < typesetter->language_fonts.count) return typesetter->language_fonts.items[index];
    index -= typesetter->language_fonts.count;
    const TypesetterSetup *setup = &typesetter->setup;
    Font *const usual[] = {style->font, setup->game_font, typesetter->default_font};
    if (index < COUNT_OF(usual)) return usual[index];
    index -= (uint32_t)COUNT_OF(usual);
    FontList *spares = &typesetter->spares;
    while (spares->count <= index)
        LIST_PUSH(*spares, setup->spare_font(setup->context, spares->count));
    return spares->items[index];
}

Font *leading_font(Typesetter *typesetter, const RunStyle *style) {
    Font *font = NULL;
    for (uint32_t i = 0; !font; i++) font = chain_font(typesetter, style, i);
    return font;
}

static bool can_show(const Font *font, UChar32 code_point) {
    hb_codepoint_t glyph;
    return hb_font_get_nominal_glyph(font->shaper, code_point, &glyph) ||
           u_hasBinaryProperty(code_point, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) ||
           u_charType(code_point) == U_CONTROL_CHAR;
}

/* In bytes. A letter and its mark are covered if the font has the two as one character. */
static int32_t covered_size(const Font *font, Str grapheme) {
    int32_t covered = 0;
    hb_codepoint_t letter = 0;
    for (int32_t at = 0; at < (int32_t)grapheme.size; covered = at) {
        UChar32 code_point = next_code_point(grapheme, &at);
        hb_codepoint_t composed;
        if (letter &&
            hb_unicode_compose(hb_unicode_funcs_get_default(), letter, code_point, &composed) &&
            can_show(font, (UChar32)composed))
            letter = composed;
        else if (!can_show(font, code_point))
            break;
        else if (!letter)
            letter = code_point;
    }
    return covered;
}

UChar32 first_uncovered(const Font *font, Str grapheme) {
    int32_t at = covered_size(font, grapheme);
    return at < (int32_t)grapheme.size ? next_code_point(grapheme, &at) : U_SENTINEL;
}

static bool is_same_family(const Font *a, const Font *b) {
    const char *name = a->face->family_name, *other = b->face->family_name;
    return name && other && strcmp(name, other) == 0;
}

/* -1 for a face that is bolder or more slanted than was asked for. A true italic counts for more
 * than a true bold, being harder to imitate. */
static int suitability(const Font *face, bool bold, bool italic) {
    if ((face->is_bold && !bold) || (face->is_italic && !italic)) return -1;
    return face->is_bold + 2 * face->is_italic;
}

static Font *find_face(Typesetter *typesetter, Font *font, const RunStyle *style) {
    if (font == typesetter->default_font)
        return style->bold && font_bold_face(font) ? font->bold : font;
    uint64_t key = font->serial << 2 | style->bold << 1 | style->italic;
    Font *best = map_get_pointer(&typesetter->faces, key);
    if (best) return best;
    best = font;
    bool bold = style->bold || font->is_bold, italic = style->italic || font->is_italic;
    for (uint32_t i = 0; i < chain_length(typesetter); i++) {
        Font *face = chain_font(typesetter, &(RunStyle){0}, i);
        if (face && is_same_family(face, font) &&
            suitability(face, bold, italic) > suitability(best, bold, italic))
            best = face;
    }
    map_put_pointer(&typesetter->faces, key, best);
    return best;
}

Font *choose_face(Typesetter *typesetter, const RunStyle *style, Str grapheme) {
    Font *best = NULL;
    int32_t most = -1;
    for (uint32_t i = 0; i < chain_length(typesetter) && most < (int32_t)grapheme.size; i++) {
        Font *font = chain_font(typesetter, style, i);
        int32_t covered = font ? covered_size(font, grapheme) : -1;
        if (covered <= most) continue;
        best = font;
        most = covered;
    }
    /* The default font has a box to stand for what is missing; others may draw nothing. */
    if (most <= 0) best = typesetter->default_font;
    if (!style->bold && !style->italic) return best;
    Font *face = find_face(typesetter, best, style);
    return face == best || covered_size(face, grapheme) >= most ? face : best;
}
