/* Proves that a text fits without laying it out. The text is cut into pieces that cannot change
 * each other's shapes: single characters that no ligature or kerning of their font mentions, and
 * the words between those and spaces. Each piece is shaped once, with and without spaces around it,
 * and its greatest width is remembered. Lines are then filled with those widths, breaking only
 * where a break is certain. Real lines take as much as fits, so they can only be fewer.
 *
 * The one assumption is that no rule of a font reaches from one word over a space into the next. */
#include <hb-ot.h>
#include <math.h>
#include <unicode/uchar.h>

#include "text/font_faces.h"
#include "text/shaping.h"

typedef enum {
    CHARACTER_UNKNOWN,
    CHARACTER_SPACE,
    CHARACTER_LINE_END,
    CHARACTER_ALONE,    /* A piece of its own. */
    CHARACTER_LETTER,   /* Part of a word. */
    CHARACTER_MARK,     /* Part of a word, but never the first. */
    CHARACTER_DOUBTFUL, /* Only a layout can tell. */
} CharacterKind;

typedef struct {
    float width; /* Of a space or of one that stands alone. */
    uint8_t kind;
    bool is_wide : 1;
    bool follows_space : 1;   /* A line may start with it after a space... */
    bool holds_next : 1;      /* ...unless this comes before the space. */
    bool is_ideograph : 1;    /* A line may start with it... */
    bool frees_ideograph : 1; /* ...after this. */
} Character;

enum { FRACTION_SLASH = 0x2044 }; /* It reshapes the digits around it. */
enum { PAGE_SIZE = 256, PAGE_COUNT = 256 };

/* What is known of the text of one style. */
typedef struct {
    RunStyle style;
    bool vertical, is_reading;
    Character *pages[PAGE_COUNT];
    Map words; /* The bits of each one's width, plus one. */
} Measures;

typedef struct Estimator {
    Map by_style, active_glyphs;
    LIST(hb_set_t *) sets;
    LIST(Measures *) measures;
    Buffer sample;
    Arena arena;
} Estimator;

void estimator_destroy(Estimator *estimator) {
    if (!estimator) return;
    LIST_EACH (set, estimator->sets) hb_set_destroy(*set);
    LIST_EACH (measures, estimator->measures) map_free(&(*measures)->words);
    map_free(&estimator->by_style);
    map_free(&estimator->active_glyphs);
    buffer_free(&estimator->sample);
    arena_destroy(&estimator->arena);
    memory_free(estimator);
}

/* The glyphs that can change their neighbours, or be changed by them. */
static const hb_set_t *active_glyphs(Estimator *estimator, const Font *font) {
    static const hb_tag_t TABLES[] = {HB_OT_TAG_GSUB, HB_OT_TAG_GPOS};
    static const char *const FEATURES[] = {"ccmp", "rlig", "liga", "clig", "calt",
                                           "rclt", "kern", "dist", "curs"};
    hb_set_t *glyphs = map_get_pointer(&estimator->active_glyphs, font->serial);
    if (glyphs) return glyphs;
    glyphs = hb_set_create();
    LIST_ADD(&estimator->arena, estimator->sets, glyphs);
    map_put_pointer(&estimator->active_glyphs, font->serial, glyphs);
    hb_face_t *face = hb_font_get_face(font->shaper);
    if (FT_HAS_KERNING(font->face)) hb_set_add_range(glyphs, 0, UINT16_MAX);
    hb_tag_t tags[COUNT_OF(FEATURES) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(FEATURES); i++) tags[i] = hb_tag_from_string(FEATURES[i], 4);
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        hb_set_t *lookups = hb_set_create();
        hb_ot_layout_collect_lookups(face, TABLES[i], NULL, NULL, tags, lookups);
        for (hb_codepoint_t lookup = HB_SET_VALUE_INVALID; hb_set_next(lookups, &lookup);)
            hb_ot_layout_lookup_collect_glyphs(face, TABLES[i], lookup, glyphs, glyphs, glyphs,
                                               NULL);
        hb_set_destroy(lookups);
    }
    return glyphs;
}

static float room_taken(const Cell *cell) {
    return cell->advance + fmaxf(cell->spacing, 0);
}

/* A sample is a letter, a lone space, a piece, and the piece between spaces, on four lines. */
enum { LEAD_CELLS = 4, FRAME_CELLS = LEAD_CELLS + 3 };

/* `lead` is one letter, which gives the sample its script. INFINITY if a glyph is missing. */
static float measure_after(Typesetter *typesetter, const Measures *measures, const char *lead,
                           Str piece) {
    Buffer *sample = &typesetter->estimator->sample;
    buffer_truncate(sample, 0);
    Str parts[] = {str_from(lead), str_from("\n \n"), piece, str_from("\n "), piece, str_from(" ")};
    for (size_t i = 0; i < COUNT_OF(parts); i++) buffer_add(sample, parts[i]);
    Shaped *shaped = measures->is_reading ? &typesetter->reading : &typesetter->base;
    shaped->is_vertical = measures->vertical;
    typesetter->missing.count = 0;
    shape_runs(typesetter, &(TextRun){buffer_str(sample), .style = measures->style}, 1, shaped);
    if (typesetter->missing.count || (shaped->cells.count - FRAME_CELLS) % 2) return INFINITY;
    uint32_t count = (shaped->cells.count - FRAME_CELLS) / 2;
    const Cell *bare = &shaped->cells.items[LEAD_CELLS], *spaced = bare + count + 2;
    float space = room_taken(bare - 2);
    float width =
        fmaxf(room_taken(spaced - 1) - space, 0) + fmaxf(room_taken(spaced + count) - space, 0);
    for (uint32_t i = 0; i < count; i++)
        width += fmaxf(room_taken(&bare[i]), room_taken(&spaced[i]));
    return width;
}

/* Quotation marks and the ellipsis are drawn differently in Western and Japanese text. */
static float measure_piece(Typesetter *typesetter, const Measures *measures, Str piece) {
    float width = measure_after(typesetter, measures, "a", piece);
    bool has_such_mark =
        memchr(piece.data, '"', piece.size) || memchr(piece.data, 0xE2, piece.size);
    return has_such_mark ? fmaxf(width, measure_after(typesetter, measures, "一", piece)) : width;
}

static float word_width(Typesetter *typesetter, Measures *measures, Str word) {
    uint64_t key = hash_bytes(word), known = map_get(&measures->words, key);
    uint32_t bits = (uint32_t)(known - 1);
    float width;
    memcpy(&width, &bits, sizeof width);
    if (known) return width;
    width = measure_piece(typesetter, measures, word);
    memcpy(&bits, &width, sizeof bits);
    map_put(&measures->words, key, (uint64_t)bits + 1);
    return width;
}

/* In other scripts the shaper itself picks a letter's form by its neighbours. */
static bool has_fixed_forms(UChar32 code_point) {
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), code_point);
    return code_point < 0x80 || script == HB_SCRIPT_LATIN || script == HB_SCRIPT_GREEK ||
           script == HB_SCRIPT_CYRILLIC;
}

static CharacterKind find_kind(const Measures *measures, UChar32 code_point) {
    if (code_point == ' ') return CHARACTER_SPACE;
    if (code_point == '\n') return CHARACTER_LINE_END;
    int32_t role = u_getIntPropertyValue(code_point, UCHAR_GRAPHEME_CLUSTER_BREAK);
    bool is_wide = is_east_asian_wide(code_point);
    /* How a Western character stands in vertical text depends on its neighbours. */
    if (measures->vertical && !is_wide) return CHARACTER_DOUBTFUL;
    if (role == U_GCB_EXTEND || role == U_GCB_SPACING_MARK) return CHARACTER_MARK;
    if ((role != U_GCB_OTHER && role != U_GCB_LV && role != U_GCB_LVT) || code_point == 0xFFFD ||
        code_point == FRACTION_SLASH)
        return CHARACTER_DOUBTFUL;
    return is_wide || has_fixed_forms(code_point) ? CHARACTER_ALONE : CHARACTER_LETTER;
}

/* Of the character that has just been measured: its usual glyph, and those that it came out as. */
static bool is_active(Typesetter *typesetter, const Measures *measures) {
    const Shaped *shaped = measures->is_reading ? &typesetter->reading : &typesetter->base;
    const Cell *cell = &shaped->cells.items[LEAD_CELLS];
    const hb_set_t *active = active_glyphs(typesetter->estimator, cell->face);
    hb_codepoint_t usual = 0;
    hb_font_get_nominal_glyph(cell->face->shaper, cell->first, &usual);
    LIST_EACH (placed, shaped->glyphs) {
        if (placed->grapheme == LEAD_CELLS && hb_set_has(active, placed->glyph.id)) return true;
    }
    return hb_set_has(active, usual);
}

static Character learn_character(Typesetter *typesetter, const Measures *measures,
                                 UChar32 code_point, Str bytes) {
    int32_t class = u_getIntPropertyValue(code_point, UCHAR_LINE_BREAK);
    Character character = {.kind = (uint8_t)find_kind(measures, code_point),
                           .is_wide = is_east_asian_wide(code_point)};
    character.is_ideograph = character.is_wide && class == U_LB_IDEOGRAPHIC;
    character.frees_ideograph =
        character.is_ideograph || (character.is_wide && class == U_LB_CLOSE_PUNCTUATION);
    character.follows_space = u_isalnum(code_point) && class != U_LB_NONSTARTER &&
                              class != U_LB_CONDITIONAL_JAPANESE_STARTER &&
                              class != U_LB_BREAK_BEFORE;
    character.holds_next = class == U_LB_OPEN_PUNCTUATION || class == U_LB_QUOTATION ||
                           character.kind == CHARACTER_MARK;
    if (character.kind == CHARACTER_SPACE || character.kind == CHARACTER_ALONE)
        character.width = measure_piece(typesetter, measures, bytes);
    if (character.kind == CHARACTER_ALONE && is_active(typesetter, measures))
        character.kind = CHARACTER_LETTER;
    return character;
}

static const Character *look_up(Typesetter *typesetter, Measures *measures, Str text, int32_t *at) {
    static const Character DOUBTFUL = {.kind = CHARACTER_DOUBTFUL};
    int32_t start = *at;
    UChar32 code_point = next_code_point(text, at);
    if (code_point >= PAGE_SIZE * PAGE_COUNT) return &DOUBTFUL;
    Character **page = &measures->pages[code_point / PAGE_SIZE];
    if (!*page) *page = ARENA_ARRAY(&typesetter->estimator->arena, Character, PAGE_SIZE);
    Character *character = &(*page)[code_point % PAGE_SIZE];
    if (UNLIKELY(character->kind == CHARACTER_UNKNOWN)) {
        *character = learn_character(typesetter, measures, code_point,
                                     (Str){text.data + start, (size_t)(*at - start)});
    }
    return character;
}

/* Reads the character at `*at`, and moves past it. */
static inline const Character *read_character(Typesetter *typesetter, Measures *measures, Str text,
                                              int32_t *at) {
    uint8_t byte = (uint8_t)text.data[*at];
    if (byte >= 0x80 || measures->pages[0][byte].kind == CHARACTER_UNKNOWN)
        return look_up(typesetter, measures, text, at);
    ++*at;
    return &measures->pages[0][byte];
}

static Measures *find_measures(Estimator *estimator, const RunStyle *style, bool vertical,
                               bool is_reading) {
    double parts[] = {style->font ? (double)style->font->serial : 0,
                      style->effect_font ? (double)style->effect_font->serial : 0, style->size,
                      style->letter_spacing,
                      style->bold + 2 * style->italic + 4 * vertical + 8 * is_reading};
    uint64_t key = hash_bytes((Str){(const char *)parts, sizeof parts});
    Measures *measures = map_get_pointer(&estimator->by_style, key);
    if (measures) return measures;
    measures = ARENA_NEW(&estimator->arena, Measures);
    measures->pages[0] = ARENA_ARRAY(&estimator->arena, Character, PAGE_SIZE);
    measures->style = *style;
    measures->vertical = vertical;
    measures->is_reading = is_reading;
    LIST_ADD(&estimator->arena, estimator->measures, measures);
    map_put_pointer(&estimator->by_style, key, measures);
    return measures;
}

/* Lines being filled with chunks: what lies between one certain break and the next. */
typedef struct {
    float length;
    bool hangs;
    uint32_t lines;
    float indent;        /* Of the paragraph's later lines. */
    float used;          /* By the line's finished chunks and their spaces. */
    float chunk, spaces; /* The unfinished one, and the spaces that follow it. */
    Character last;      /* Not counting spaces. Its kind is unknown at a paragraph's start. */
    bool follows_space;
} Filler;

static bool end_chunk(Filler *filler) {
    if (filler->used + filler->chunk > filler->length) {
        filler->lines++;
        filler->used = filler->indent;
    }
    bool fits = filler->used + filler->chunk <= filler->length;
    filler->used += filler->chunk + filler->spaces;
    filler->chunk = filler->spaces = 0;
    return fits;
}

static inline bool add_piece(Filler *filler, Str piece, Character first, float width, float em) {
    bool is_break = filler->follows_space ? first.follows_space && !filler->last.holds_next
                                          : first.is_ideograph && filler->last.frees_ideograph;
    if (filler->last.kind == CHARACTER_UNKNOWN) {
        int32_t at = 0;
        if (filler->hangs && opens_speech(next_code_point(piece, &at))) filler->indent = width;
    } else if (is_break) {
        if (!end_chunk(filler)) return false;
    } else if (first.is_wide != filler->last.is_wide && !filler->follows_space) {
        width += SCRIPT_GAP_EMS * em;
    }
    filler->chunk += filler->spaces + width;
    filler->spaces = 0;
    filler->follows_space = false;
    return true;
}

static bool is_in_word(Character character) {
    return character.kind == CHARACTER_LETTER || character.kind == CHARACTER_MARK;
}

/* A joined script's word that goes on from the run before is shaped with that as its context. */
static bool may_begin_piece(const Filler *filler, Character first) {
    if (first.kind != CHARACTER_LETTER) return first.kind == CHARACTER_ALONE;
    return first.is_wide || filler->follows_space || !is_in_word(filler->last);
}

static bool fill_run(Typesetter *typesetter, Measures *measures, const TextRun *run,
                     Filler *filler) {
    Str text = run->text;
    for (int32_t at = 0; at < (int32_t)text.size;) {
        int32_t start = at;
        const Character *last = read_character(typesetter, measures, text, &at);
        Character first = *last;
        if (first.kind == CHARACTER_SPACE) {
            filler->spaces += first.width;
            filler->follows_space = true;
            continue;
        }
        if (first.kind == CHARACTER_LINE_END) {
            if (!end_chunk(filler)) return false;
            *filler = (Filler){filler->length, filler->hangs, .lines = filler->lines + 1};
            continue;
        }
        if (!may_begin_piece(filler, first)) return false;
        for (int32_t end = at; first.kind == CHARACTER_LETTER && end < (int32_t)text.size;) {
            const Character *next = read_character(typesetter, measures, text, &end);
            if (!is_in_word(*next)) break;
            last = next;
            at = end;
        }
        Str piece = {text.data + start, (size_t)(at - start)};
        float width =
            first.kind == CHARACTER_ALONE ? first.width : word_width(typesetter, measures, piece);
        if (isinf(width) || !add_piece(filler, piece, first, width, run_size(run))) return false;
        filler->last = *last;
    }
    return true;
}

/* A run that is never broken. Its `length` is zero if that is in doubt. */
static Filler fill_whole(Typesetter *typesetter, Measures *measures, const TextRun *run) {
    Filler whole = {.length = INFINITY};
    bool is_known = fill_run(typesetter, measures, run, &whole) && !whole.lines;
    whole.length = is_known ? whole.used + whole.chunk + whole.spaces : 0;
    return whole;
}

/* With or without overhang, it takes no more than the longer of its base and its reading. */
static bool fill_ruby(Typesetter *typesetter, Measures *measures, const TextRun *run,
                      Filler *filler) {
    TextRun small = reading_run(run);
    Filler base = fill_whole(typesetter, measures, run);
    Filler reading = fill_whole(
        typesetter, find_measures(typesetter->estimator, &small.style, measures->vertical, true),
        &small);
    if (base.length == 0 || reading.length == 0 || base.follows_space) return false;
    Character first = *read_character(typesetter, measures, run->text, &(int32_t){0});
    if (!may_begin_piece(filler, first)) return false;
    float width = fmaxf(base.length, reading.length + fmaxf(run->style.letter_spacing, 0));
    bool fits = add_piece(filler, run->text, first, width, run_size(run));
    filler->last = base.last;
    return fits;
}

/* What ruby and dots take beside a run. */
static float annotation_depth(const TextRun *run) {
    return (run->reading.size ? reading_run(run).style.size : 0) +
           (run->style.dots ? run_size(run) * DOT_ROOM : 0);
}

bool text_surely_fits(Typesetter *typesetter, const TextLayoutDesc *desc) {
    if (!typesetter->estimator) typesetter->estimator = NEW(Estimator);
    Filler filler = {side_or(desc->vertical ? desc->height : desc->width, INFINITY),
                     desc->hanging_indent, .lines = 1};
    float size = 0, annotations = 0;
    bool has_one_baseline = true;
    for (const TextRun *run = desc->runs; run < desc->runs + desc->run_count; run++) {
        size = fmaxf(size, run_size(run));
        annotations = fmaxf(annotations, annotation_depth(run));
        has_one_baseline &=
            run->style.size == desc->runs->style.size &&
            leading_font(typesetter, &run->style) == leading_font(typesetter, &desc->runs->style);
        Measures *measures =
            find_measures(typesetter->estimator, &run->style, desc->vertical, false);
        if (!(run->reading.size ? fill_ruby : fill_run)(typesetter, measures, run, &filler))
            return false;
    }
    if (!end_chunk(&filler) || (annotations > 0 && !has_one_baseline)) return false;
    /* Ruby and dots part the lines if the gap between them is too small. */
    float line = size * line_height_of(desc);
    float pitch = annotations > 0 ? fmaxf(line, size + annotations) : line;
    return line + (float)(filler.lines - 1) * pitch <=
           side_or(desc->vertical ? desc->width : desc->height, INFINITY);
}
