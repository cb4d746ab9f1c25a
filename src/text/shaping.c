/* ICU finds the graphemes and the places where a line may break; HarfBuzz shapes each stretch that
 * has one run, one face and one script. */
#include "text/shaping.h"

#include <assert.h>
#include <unicode/uchar.h>

#include "text/font_faces.h"

Typesetter *typesetter_create(Font *default_font) {
    Typesetter *typesetter = NEW(Typesetter);
    UErrorCode status = U_ZERO_ERROR;
    typesetter->default_font = default_font;
    typesetter->characters = ubrk_open(UBRK_CHARACTER, "ja", NULL, 0, &status);
    typesetter->lines = ubrk_open(UBRK_LINE, "ja@lb=strict", NULL, 0, &status);
    typesetter->buffer = hb_buffer_create();
    assert(U_SUCCESS(status));
    return typesetter;
}

static void free_shaped(Shaped *shaped) {
    buffer_free(&shaped->text);
    LIST_FREE(shaped->cells);
    LIST_FREE(shaped->run_starts);
    LIST_FREE(shaped->glyphs);
}

void typesetter_destroy(Typesetter *typesetter) {
    if (!typesetter) return;
    ubrk_close(typesetter->characters);
    ubrk_close(typesetter->lines);
    hb_buffer_destroy(typesetter->buffer);
    free_shaped(&typesetter->base);
    free_shaped(&typesetter->reading);
    LIST_FREE(typesetter->ruby);
    memory_free(typesetter);
}

static void start_breaking(UBreakIterator *breaks, Str text) {
    UErrorCode status = U_ZERO_ERROR;
    UText reader = UTEXT_INITIALIZER;
    utext_openUTF8(&reader, text.data, (int64_t)text.size, &status);
    ubrk_setUText(breaks, &reader, &status);
    utext_close(&reader);
    assert(U_SUCCESS(status));
}

static UChar32 next_code_point(Str text, int32_t *at) {
    UChar32 code_point;
    U8_NEXT_OR_FFFD((const uint8_t *)text.data, *at, (int32_t)text.size, code_point);
    return code_point;
}

/* How many of a grapheme's code points the font has, up to the first that it lacks. */
static int count_covered(const Font *font, Str grapheme) {
    int count = 0;
    for (int32_t at = 0; at < (int32_t)grapheme.size; count++) {
        UChar32 code_point = next_code_point(grapheme, &at);
        hb_codepoint_t glyph;
        if (!hb_font_get_nominal_glyph(font->shaper, code_point, &glyph) &&
            !u_hasBinaryProperty(code_point, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
            break;
    }
    return count;
}

static Font *choose_face(const Typesetter *typesetter, const TextRun *run, Str grapheme) {
    Font *font = run_font(typesetter, run);
    if (font != typesetter->default_font &&
        count_covered(font, grapheme) < count_covered(typesetter->default_font, grapheme))
        font = typesetter->default_font;
    return run->style.bold && font->bold ? font->bold : font;
}

static void add_cells(Typesetter *typesetter, const TextRun *run, Shaped *shaped) {
    if (!run->text.size) return;
    start_breaking(typesetter->characters, run->text);
    for (int32_t start = 0, end; (end = ubrk_next(typesetter->characters)) != UBRK_DONE;
         start = end) {
        Str grapheme = {run->text.data + start, (size_t)(end - start)};
        int32_t first_size = 0;
        UChar32 first = next_code_point(grapheme, &first_size);
        bool is_lone_space = first_size == end - start && u_isUWhiteSpace(first);
        LIST_PUSH(shaped->cells,
                  (Cell){.offset = (uint32_t)shaped->text.size + start,
                         .run = shaped->run_starts.count - 1,
                         .first = first,
                         .face = choose_face(typesetter, run, grapheme),
                         .script = hb_unicode_script(hb_unicode_funcs_get_default(), first),
                         .spacing = bounded(run->style.letter_spacing, -1e6f),
                         .is_blank = is_lone_space || u_charType(first) == U_CONTROL_CHAR});
    }
    buffer_add(&shaped->text, run->text);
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

static bool is_word_start(Str text, size_t at) {
    return at == 0 || strchr(" \t\n([", text.data[at - 1]);
}

/* The default font draws three marks for Japanese: the apostrophe with a gap after it, the ellipsis
 * at mid-height, and `"` as a closing quote. Others of its glyphs look right in Western text. */
static void add_western(hb_buffer_t *buffer, Str text, int32_t at, int32_t end) {
    hb_buffer_set_content_type(buffer, HB_BUFFER_CONTENT_TYPE_UNICODE);
    while (at < end) {
        unsigned cluster = at;
        UChar32 code_point = next_code_point((Str){text.data, end}, &at);
        if (code_point == u'’') code_point = '\'';
        if (code_point == '"') code_point = is_word_start(text, cluster) ? u'“' : u'”';
        for (int i = 0; i < (code_point == u'…' ? 3 : 1); i++)
            hb_buffer_add(buffer, code_point == u'…' ? '.' : code_point, cluster);
    }
}

static bool is_western(const Shaped *shaped) {
    LIST_EACH (cell, shaped->cells) {
        int32_t width = u_getIntPropertyValue(cell->first, UCHAR_EAST_ASIAN_WIDTH);
        if (width == U_EA_WIDE || width == U_EA_FULLWIDTH) return false;
    }
    return true;
}

static void run_shaper(const Typesetter *typesetter, const Shaped *shaped, uint32_t first,
                       uint32_t end) {
    hb_buffer_t *buffer = typesetter->buffer;
    const Cell *cell = &shaped->cells.items[first];
    size_t end_offset =
        end < shaped->cells.count ? shaped->cells.items[end].offset : shaped->text.size;
    hb_buffer_clear_contents(buffer);
    const Font *fallback = typesetter->default_font;
    if (shaped->is_western && cell->script == HB_SCRIPT_LATIN &&
        (cell->face == fallback || cell->face == fallback->bold)) {
        add_western(buffer, buffer_str(&shaped->text), (int32_t)cell->offset, (int32_t)end_offset);
    } else {
        hb_buffer_add_utf8(buffer, shaped->text.data, (int)shaped->text.size, cell->offset,
                           (int)(end_offset - cell->offset));
    }
    hb_buffer_set_direction(buffer, HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, cell->script);
    hb_buffer_set_language(buffer, hb_language_from_string(shaped->is_western ? "en" : "ja", -1));
    /* Spaced letters look wrong beside a ligature. */
    static const hb_feature_t no_ligatures[] = {
        {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'l', 'i', 'g'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
    };
    hb_shape(cell->face->shaper, buffer, no_ligatures,
             cell->spacing != 0 ? COUNT_OF(no_ligatures) : 0);
}

static void shape_stretch(Typesetter *typesetter, const TextRun *run, Shaped *shaped,
                          uint32_t first, uint32_t end) {
    Cell *cells = shaped->cells.items;
    Font *face = cells[first].face;
    Glyph glyph = {.font = face,
                   .size = run_size(run),
                   .embolden = run->style.bold && !face->is_bold,
                   .slant = run->style.italic && !face->is_italic};
    float scale = glyph.size / face->units_per_em;
    run_shaper(typesetter, shaped, first, end);
    unsigned count = 0;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(typesetter->buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(typesetter->buffer, NULL);
    for (uint32_t i = first + 1; i < end; i++) cells[i].is_joined = true;
    for (uint32_t i = 0, at = first; i < count; i++) {
        while (at + 1 < end && cells[at + 1].offset <= infos[i].cluster) at++;
        Cell *cell = &cells[at];
        cell->is_joined = false;
        glyph.id = infos[i].codepoint;
        if (!cell->is_blank) {
            LIST_PUSH(shaped->glyphs,
                      (PlacedGlyph){glyph, cell->advance + (float)places[i].x_offset * scale,
                                    -(float)places[i].y_offset * scale, cell->run, at});
        }
        cell->advance += (float)places[i].x_advance * scale;
    }
    for (Cell *cell = &cells[first]; cell < &cells[end]; cell++) {
        if (glyph.embolden && cell->advance > 0) cell->advance += glyph.size * EMBOLDEN_EMS;
        if (u_charType(cell->first) == U_CONTROL_CHAR)
            cell->advance = cell->first == '\t' ? glyph.size : 0;
        cell->advance = bounded(cell->advance, 0);
        cell->spacing = cell->advance > 0 ? MAX(cell->spacing, -cell->advance) : 0;
    }
}

void shape_runs(Typesetter *typesetter, const TextRun *runs, uint32_t run_count, Shaped *shaped) {
    buffer_truncate(&shaped->text, 0);
    shaped->cells.count = shaped->run_starts.count = shaped->glyphs.count = 0;
    for (uint32_t i = 0; i < run_count; i++) {
        LIST_PUSH(shaped->run_starts, shaped->cells.count);
        add_cells(typesetter, &runs[i], shaped);
    }
    LIST_PUSH(shaped->run_starts, shaped->cells.count);
    settle_scripts(shaped);
    shaped->is_western = is_western(shaped);
    const Cell *cells = shaped->cells.items;
    for (uint32_t first = 0, end = 0; first < shaped->cells.count; first = end) {
        while (end < shaped->cells.count && cells[end].run == cells[first].run &&
               cells[end].face == cells[first].face && cells[end].script == cells[first].script)
            end++;
        shape_stretch(typesetter, &runs[cells[first].run], shaped, first, end);
    }
}

void find_line_breaks(Typesetter *typesetter, Shaped *shaped) {
    start_breaking(typesetter->lines, buffer_str(&shaped->text));
    int32_t next = 0;
    LIST_EACH (cell, shaped->cells) {
        while (next != UBRK_DONE && (uint32_t)next < cell->offset)
            next = ubrk_next(typesetter->lines);
        cell->may_start_line = (uint32_t)next == cell->offset && !cell->is_joined;
    }
}
