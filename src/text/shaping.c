/* ICU finds the graphemes; HarfBuzz shapes each stretch that has one run, face, script, direction
 * and stance. */
#include "text/shaping.h"

#include <assert.h>
#include <unicode/uchar.h>

#include "text/font_faces.h"

void start_breaking(UBreakIterator *breaks, Str text) {
    UErrorCode status = U_ZERO_ERROR;
    UText reader = UTEXT_INITIALIZER;
    utext_openUTF8(&reader, text.data, (int64_t)text.size, &status);
    ubrk_setUText(breaks, &reader, &status);
    utext_close(&reader);
    assert(U_SUCCESS(status));
}

size_t text_next_grapheme(Typesetter *typesetter, Str text, size_t at) {
    if (at >= text.size) return text.size;
    start_breaking(typesetter->characters, text);
    return (size_t)ubrk_following(typesetter->characters, (int32_t)at);
}

bool is_east_asian_wide(UChar32 code_point) {
    enum { FIRST_WIDE = 0x1100 };
    if (code_point < FIRST_WIDE) return false;
    int32_t width = u_getIntPropertyValue(code_point, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH;
}

static bool is_line_end(UChar32 code_point) {
    return (code_point >= '\n' && code_point <= '\r') || code_point == 0x85 ||
           code_point == 0x2028 || code_point == 0x2029;
}

static Cell make_cell(Typesetter *typesetter, const RunStyle *style, Str grapheme) {
    int32_t first_size = 0;
    UChar32 first = next_code_point(grapheme, &first_size);
    bool is_lone_space = first_size == (int32_t)grapheme.size && u_isUWhiteSpace(first);
    return (Cell){.first = first,
                  .face = choose_face(typesetter, style, grapheme),
                  .script = hb_unicode_script(hb_unicode_funcs_get_default(), first),
                  .spacing = bounded(style->letter_spacing, -1e6f),
                  .is_wide = is_east_asian_wide(first),
                  .is_blank = is_lone_space || u_charType(first) == U_CONTROL_CHAR,
                  .ends_paragraph = is_line_end(first)};
}

static bool has_one_byte_graphemes(Str text) {
    for (size_t i = 0; i < text.size; i++) {
        if ((uint8_t)text.data[i] >= 0x80 || text.data[i] == '\r') return false;
    }
    return true;
}

/* A grapheme that spans runs belongs to the first of them. */
static void add_cells(Typesetter *typesetter, const TextRun *runs, uint32_t run_count,
                      Shaped *shaped) {
    for (uint32_t i = 0; i < run_count; i++) buffer_add(&shaped->text, runs[i].text);
    Str text = buffer_str(&shaped->text);
    bool is_ascii = has_one_byte_graphemes(text);
    if (!is_ascii) start_breaking(typesetter->characters, text);
    size_t start = 0, run_end = 0;
    for (uint32_t run = 0; run < run_count; run++) {
        LIST_PUSH(shaped->run_starts, shaped->cells.count);
        uint32_t seen[0x80] = {0}; /* By ASCII character: a cell of this run, plus one. */
        for (run_end += runs[run].text.size; start < run_end;) {
            size_t end = is_ascii ? start + 1 : (size_t)ubrk_next(typesetter->characters);
            uint32_t *twin = is_ascii ? &seen[(uint8_t)text.data[start]] : &(uint32_t){0};
            Cell cell = *twin ? shaped->cells.items[*twin - 1]
                              : make_cell(typesetter, &runs[run].style,
                                          (Str){text.data + start, end - start});
            *twin = shaped->cells.count + 1;
            cell.offset = (uint32_t)start;
            cell.run = run;
            shaped->is_western &= !cell.is_wide;
            LIST_PUSH(shaped->cells, cell);
            start = end;
        }
    }
    LIST_PUSH(shaped->run_starts, shaped->cells.count);
}

static bool is_shared_script(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ||
           script == HB_SCRIPT_UNKNOWN;
}

/* Punctuation, digits and spaces go with what precedes them or, at the start, with what follows. */
static void settle_scripts(Shaped *shaped) {
    hb_script_t script = HB_SCRIPT_COMMON;
    for (uint32_t i = 0; i < shaped->cells.count && is_shared_script(script); i++)
        script = shaped->cells.items[i].script;
    LIST_EACH (cell, shaped->cells) {
        if (is_shared_script(cell->script)) cell->script = script;
        script = cell->script;
    }
}

/* The text of some cells. */
static Str cells_text(const Shaped *shaped, uint32_t first, uint32_t end) {
    size_t start = shaped->cells.items[first].offset;
    size_t stop = end < shaped->cells.count ? shaped->cells.items[end].offset : shaped->text.size;
    return (Str){shaped->text.data + start, stop - start};
}

static bool is_word_start(const Shaped *shaped, uint32_t index) {
    const Cell *cell = &shaped->cells.items[index];
    return index == 0 || cell[-1].is_blank || cell[-1].first == '(' || cell[-1].first == '[';
}

/* The default font draws three marks for Japanese: the apostrophe with a gap after it, the ellipsis
 * at mid-height, and `"` as a closing quote. Others of its glyphs look right in Western text. */
static void add_western(hb_buffer_t *buffer, const Shaped *shaped, uint32_t index,
                        UChar32 code_point) {
    if (code_point == u'’') code_point = '\'';
    if (code_point == '"') code_point = is_word_start(shaped, index) ? u'“' : u'”';
    for (int i = 0; i < (code_point == u'…' ? 3 : 1); i++)
        hb_buffer_add(buffer, code_point == u'…' ? '.' : code_point, index);
}

/* Marks alone, as in "……", are Japanese unless the language says otherwise. */
static bool is_in_western_text(const Typesetter *typesetter, const Shaped *shaped,
                               const Cell *cell) {
    if (!shaped->is_western)
        return typesetter->language_is_western && cell->script == HB_SCRIPT_LATIN;
    return typesetter->language_is_western || !is_shared_script(cell->script);
}

static bool is_apostrophe(const Shaped *shaped, uint32_t index) {
    const Cell *cell = &shaped->cells.items[index];
    return cell->first == u'’' && index + 1 < shaped->cells.count && !cell[1].is_wide &&
           u_isalpha(cell[1].first);
}

/* Each cluster is the index of its cell. The words on either side are given as context, so that
 * Arabic letters join across a change of colour. */
static void fill_buffer(const Typesetter *typesetter, const Shaped *shaped, uint32_t first,
                        uint32_t end) {
    hb_buffer_t *buffer = typesetter->buffer;
    const Cell *cell = &shaped->cells.items[first];
    bool is_default =
        cell->face == typesetter->default_font || cell->face == typesetter->default_font->bold;
    bool is_mended = is_default && is_in_western_text(typesetter, shaped, cell);
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf8(buffer, shaped->text.data, (int)shaped->text.size, cell->offset, 0);
    for (uint32_t i = first; i < end; i++) {
        Str grapheme = cells_text(shaped, i, i + 1);
        for (int32_t at = 0; at < (int32_t)grapheme.size;) {
            UChar32 code_point = next_code_point(grapheme, &at);
            if (cell->stance == STANCE_COMBINED && cell->is_wide && at <= 3)
                code_point -= u'！' - '!';
            if (is_mended || (is_default && is_apostrophe(shaped, i)))
                add_western(buffer, shaped, i, code_point);
            else
                hb_buffer_add(buffer, code_point, i);
        }
    }
    hb_buffer_add_utf8(buffer, shaped->text.data, (int)shaped->text.size,
                       cell->offset + (unsigned)cells_text(shaped, first, end).size, 0);
}

static bool is_cursive(hb_script_t script) {
    return script == HB_SCRIPT_ARABIC || script == HB_SCRIPT_SYRIAC || script == HB_SCRIPT_NKO ||
           script == HB_SCRIPT_MONGOLIAN || script == HB_SCRIPT_DEVANAGARI ||
           script == HB_SCRIPT_BENGALI;
}

static hb_feature_t feature(const char tag[4], bool is_on) {
    return (hb_feature_t){HB_TAG(tag[0], tag[1], tag[2], tag[3]), is_on, HB_FEATURE_GLOBAL_START,
                          HB_FEATURE_GLOBAL_END};
}

/* Leaves the clusters in the order of the text, and the glyphs of each in order from the left. */
static void run_shaper(const Typesetter *typesetter, const Shaped *shaped, uint32_t first,
                       uint32_t end) {
    hb_buffer_t *buffer = typesetter->buffer;
    const Cell *cell = &shaped->cells.items[first];
    fill_buffer(typesetter, shaped, first, end);
    hb_direction_t direction = cell->stance == STANCE_UPRIGHT ? HB_DIRECTION_TTB
                               : cell->level & 1              ? HB_DIRECTION_RTL
                                                              : HB_DIRECTION_LTR;
    hb_buffer_set_direction(buffer, direction);
    hb_buffer_set_script(buffer, cell->script);
    hb_buffer_set_language(buffer,
                           typesetter->language
                               ? typesetter->language
                               : hb_language_from_string(shaped->is_western ? "en" : "ja", -1));
    hb_feature_t features[4];
    unsigned count = 0;
    /* Spaced letters look wrong beside a ligature. */
    if (cell->spacing != 0) {
        features[count++] = feature("liga", false);
        features[count++] = feature("clig", false);
    }
    if (shaped->is_reading) features[count++] = feature("ruby", true);
    if (cell->stance == STANCE_COMBINED) features[count++] = feature("hwid", true);
    hb_shape(cell->face->shaper, buffer, features, count);
    if (direction == HB_DIRECTION_RTL) hb_buffer_reverse_clusters(buffer);
}

static void note_missing(Typesetter *typesetter, const Shaped *shaped, uint32_t index) {
    const Cell *cell = &shaped->cells.items[index];
    UChar32 code_point = first_uncovered(cell->face, cells_text(shaped, index, index + 1));
    LIST_PUSH(typesetter->missing, code_point == U_SENTINEL ? cell->first : code_point);
}

static void add_glyphs(Typesetter *typesetter, Shaped *shaped, Glyph glyph, uint32_t first) {
    Cell *cells = shaped->cells.items;
    Stance stance = cells[first].stance;
    float scale = glyph.size / glyph.font->units_per_em;
    glyph.turned = shaped->is_vertical && stance == STANCE_FLAT;
    float sink = glyph.turned ? (EM_ASCENT - 0.5f) * glyph.size : 0;
    unsigned count = 0;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(typesetter->buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(typesetter->buffer, NULL);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = stance == STANCE_COMBINED ? first : infos[i].cluster;
        Cell *cell = &cells[at];
        cell->is_joined = false;
        glyph.id = infos[i].codepoint;
        float x = (float)places[i].x_offset * scale, y = -(float)places[i].y_offset * scale;
        PlacedGlyph placed = {glyph, cell->advance + x, y + sink, cell->run, at};
        if (stance == STANCE_UPRIGHT)
            placed = (PlacedGlyph){glyph, cell->advance + y, -x, cell->run, at};
        cell->advance += (float)(places[i].x_advance - places[i].y_advance) * scale;
        if (cell->is_blank || cell->first == SOFT_HYPHEN) continue;
        if (!glyph.id) note_missing(typesetter, shaped, infos[i].cluster);
        LIST_PUSH(shaped->glyphs, placed);
    }
}

/* Stands the glyphs from `first_glyph` on, which were set as a row, across the line in one em. */
static void stand_across(Shaped *shaped, Cell *cell, uint32_t first_glyph, float em) {
    float fit = cell->advance > em ? em / cell->advance : 1;
    for (uint32_t i = first_glyph; i < shaped->glyphs.count; i++) {
        PlacedGlyph *placed = &shaped->glyphs.items[i];
        float across = (placed->x - cell->advance / 2) * fit;
        placed->glyph.squeeze = 1 - fit;
        placed->x = EM_ASCENT * em + placed->y;
        placed->y = -across;
    }
    cell->advance = em;
}

/* It has no advance, and is drawn only at the end of a line. */
static void add_soft_hyphen(Shaped *shaped, uint32_t index, Glyph glyph) {
    Cell *cell = &shaped->cells.items[index];
    cell->is_joined = false;
    if (shaped->is_vertical || !hb_font_get_nominal_glyph(glyph.font->shaper, '-', &glyph.id))
        return;
    cell->tail_extra = (float)hb_font_get_glyph_h_advance(glyph.font->shaper, glyph.id) *
                       glyph.size / glyph.font->units_per_em;
    LIST_PUSH(shaped->glyphs, (PlacedGlyph){glyph, 0, 0, cell->run, index});
}

static void shape_stretch(Typesetter *typesetter, const TextRun *run, Shaped *shaped,
                          uint32_t first, uint32_t end) {
    Cell *cells = shaped->cells.items;
    Font *face = cells[first].face;
    Glyph glyph = {.font = face,
                   .size = run_size(run),
                   .embolden = run->style.bold && !face->is_bold,
                   .slant = run->style.italic && !face->is_italic};
    for (uint32_t i = first; i < end; i++) {
        cells[i].is_joined = i > first;
        /* Spacing would cut the strokes that join these letters. */
        if (is_cursive(cells[i].script)) cells[i].spacing = 0;
    }
    run_shaper(typesetter, shaped, first, end);
    uint32_t first_glyph = shaped->glyphs.count;
    add_glyphs(typesetter, shaped, glyph, first);
    if (cells[first].stance == STANCE_COMBINED)
        stand_across(shaped, &cells[first], first_glyph, glyph.size);
    for (Cell *cell = &cells[first]; cell < &cells[end]; cell++) {
        if (glyph.embolden && cell->advance > 0 && !is_cursive(cell->script))
            cell->advance += glyph.size * EMBOLDEN_EMS;
        if (cell->ends_paragraph || u_charType(cell->first) == U_CONTROL_CHAR)
            cell->advance = cell->first == '\t' ? glyph.size : 0;
        cell->advance = bounded(cell->advance, 0);
        cell->spacing = cell->advance > 0 ? MAX(cell->spacing, -cell->advance) : 0;
    }
    if (cells[end - 1].first == SOFT_HYPHEN) add_soft_hyphen(shaped, end - 1, glyph);
}

/* A soft hyphen ends a stretch, so no ligature spans the place where a word may be divided. */
static bool is_shaped_with_previous(const Cell *cell, uint32_t length) {
    const Cell *before = cell - 1;
    return cell->run == before->run && cell->face == before->face &&
           cell->script == before->script && cell->level == before->level &&
           cell->stance == before->stance && before->first != SOFT_HYPHEN &&
           !(cell->stance == STANCE_COMBINED && length == 2);
}

void shape_runs(Typesetter *typesetter, const TextRun *runs, uint32_t run_count, Shaped *shaped) {
    buffer_truncate(&shaped->text, 0);
    shaped->cells.count = shaped->run_starts.count = shaped->glyphs.count = 0;
    shaped->is_western = true;
    add_cells(typesetter, runs, run_count, shaped);
    settle_scripts(shaped);
    resolve_directions(typesetter, shaped);
    if (shaped->is_vertical) choose_stances(typesetter, shaped);
    const Cell *cells = shaped->cells.items;
    for (uint32_t first = 0, end = 0; first < shaped->cells.count; first = end) {
        for (end++; end < shaped->cells.count; end++) {
            if (!is_shaped_with_previous(&cells[end], end - first)) break;
        }
        shape_stretch(typesetter, &runs[cells[first].run], shaped, first, end);
    }
    adjust_spacing(shaped, runs);
}
