/* Nearly every text is passed by text_surely_fits. Only the rest are laid out. */
#include "check/text_fit.h"

#include <math.h>

#include "check/fillings.h"
#include "check/rooms.h"
#include "formats/image.h"
#include "story/locale.h"
#include "story/typed_name.h"

/* Rounding in layout is far smaller, and nobody could see this much. */
#define TOLERANCE 0.5f
/* Of texts that fill each other's blanks. */
enum { FILLING_DEPTH_LIMIT = 8 };

struct TextFit {
    Runtime *runtime;
    const Catalog *catalog;
    Locale *locale;
    uint32_t language;
    UiHost host;
    Font *default_font;
    Map assets;   /* By path. */
    Font **fonts; /* By asset. */
    Rooms *rooms;
    Fillings *fillings;
    /* In the current language: by blank, its widest value, and by value, its length plus one. */
    Map widest, lengths;
    RichText text;
};

/* For a text whose place is unknown. Any font of the game can supply a glyph, so no style has more
 * of them than another. */
static const Room ANYWHERE = {INFINITY, INFINITY, {.run.size = 32}};

static const Asset *find_asset(const TextFit *fit, Str path) {
    return map_get_pointer(&fit->assets, hash_bytes(locale_asset(fit->locale, path)));
}

/* check_assets reports the files that are unusable. */
static Font *find_font(void *context, Str path) {
    TextFit *fit = context;
    const Asset *asset = find_asset(fit, path);
    if (!asset) return NULL;
    Font **font = &fit->fonts[asset - fit->runtime->vm->program.assets.items];
    Buffer bytes = {0};
    if (!*font && !asset_read(asset, FONT_FILE_LIMIT, &bytes)) font_load(buffer_str(&bytes), font);
    buffer_free(&bytes);
    return *font;
}

static bool measure_image(void *context, Str path, uint32_t *width, uint32_t *height) {
    const Asset *asset = find_asset(context, path);
    Buffer bytes = {0};
    Image image = {0};
    Problem problem;
    bool is_read = asset && !asset_read(asset, IMAGE_FILE_LIMIT, &bytes) &&
                   image_probe(buffer_str(&bytes), &image, &problem);
    *width = image.width;
    *height = image.height;
    buffer_free(&bytes);
    return is_read;
}

static Value localize(void *context, Value text) {
    return locale_text(((TextFit *)context)->locale, text);
}

/* As wide as any Japanese name, and it cannot be broken. */
static Str widest_name(void *context __attribute__((unused)), Str key __attribute__((unused))) {
    static const char NAME[] = "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW";
    _Static_assert(TYPED_NAME_LIMIT < sizeof NAME, "the widest name is too short");
    return (Str){NAME, TYPED_NAME_LIMIT};
}

static void use_language(TextFit *fit, uint32_t index) {
    const Language *language = locale_language(fit->locale, index);
    fit->language = index;
    locale_select(fit->locale, language->code);
    ui_host_set_up_text(&fit->host,
                        &(TextSetup){language->code, language->fonts, language->font_count,
                                     language->text_scale, rooms_game_font(fit->rooms),
                                     &fit->runtime->vm->program});
    map_free(&fit->widest);
    map_free(&fit->lengths);
}

TextFit *text_fit_create(const RouteSearch *search) {
    Font *default_font = NULL;
    if (font_load_default(&default_font)) return NULL;
    Vm *vm = search->runtime->vm;
    TextFit *fit = NEW(TextFit);
    *fit = (TextFit){
        .runtime = search->runtime,
        .catalog = runtime_catalog(search->runtime),
        .locale = locale_create(vm),
        .host = {typesetter_create(default_font), find_font, measure_image, .context = fit},
        .default_font = default_font,
        .fonts = NEW_ARRAY(Font *, vm->program.assets.count),
    };
    LIST_EACH (asset, vm->program.assets)
        map_put_pointer(&fit->assets, hash_bytes(str_from(asset->path)), asset);
    fit->rooms = rooms_find(search, &fit->host);
    fit->fillings = fillings_create(fit->catalog);
    fit->host.localize = localize;
    locale_use_names(fit->locale, widest_name, NULL);
    use_language(fit, 0);
    return fit;
}

void text_fit_destroy(TextFit *fit) {
    if (!fit) return;
    rich_text_free(&fit->text);
    map_free(&fit->widest);
    map_free(&fit->lengths);
    map_free(&fit->assets);
    fillings_destroy(fit->fillings);
    rooms_destroy(fit->rooms);
    typesetter_destroy(fit->host.typesetter);
    for (uint32_t i = 0; i < fit->runtime->vm->program.assets.count; i++)
        font_destroy(fit->fonts[i]);
    memory_free(fit->fonts);
    font_destroy(fit->default_font);
    locale_destroy(fit->locale);
    memory_free(fit);
}

/* A language may have its own version of the style's font. */
static void set_text(TextFit *fit, Value text, const Room *room) {
    const Program *program = &fit->runtime->vm->program;
    TextStyle style = room->style;
    for (uint32_t i = 0; fit->language && room->style.run.font && i < program->assets.count; i++) {
        if (fit->fonts[i] == room->style.run.font)
            style.run.font = find_font(fit, str_from(program->assets.items[i].path));
    }
    rich_text_set(&fit->text, &fit->host, text, &style);
}

/* Of the text that is set, with all its lines end to end. */
static float unwrapped_length(TextFit *fit) {
    const TextLayout *layout = rich_text_layout(&fit->text, &fit->host, INFINITY);
    float length = 0;
    LIST_EACH (line, layout->lines) length += layout->vertical ? line->height : line->width;
    return length;
}

static Value fill_blanks(TextFit *fit, const CatalogEntry *entry, int depth);

/* A line end counts for more than any words. */
static uint64_t filling_length(TextFit *fit, Value filling) {
    uint64_t known = map_get(&fit->lengths, (uint64_t)filling);
    if (known) return known;
    set_text(fit, filling, &ANYWHERE);
    known = (uint64_t)(unwrapped_length(fit) * 16) + ((uint64_t)fit->text.layout.lines.count << 32);
    map_put(&fit->lengths, (uint64_t)filling, ++known);
    return known;
}

static Value widest_filling(TextFit *fit, const CatalogEntry *entry, uint32_t index, int depth) {
    Heap *heap = &fit->runtime->vm->heap;
    uint32_t blank = entry->first_blank + index;
    Value holder = (Value)map_get(&fit->widest, blank);
    if (holder) return value_field(holder, 0);
    Value widest = heap_bytes(heap, OBJECT_STRING, str_from(""));
    uint64_t most = 0;
    ValueList fillings = fillings_of(fit->fillings, entry, index);
    for (uint32_t i = 0; i < fillings.count && depth < FILLING_DEPTH_LIMIT; i++) {
        /* Meanwhile, a text that comes round to fill its own blank finds it empty. */
        if (i == 0) map_put(&fit->widest, blank, heap_freeze(heap, heap_some(heap, widest)));
        Value filling = fillings.items[i];
        const CatalogEntry *inner = catalog_text(fit->catalog, filling);
        if (inner && inner->text == filling) filling = fill_blanks(fit, inner, depth + 1);
        uint64_t length = filling_length(fit, filling);
        if (length <= most) continue;
        most = length;
        widest = filling;
    }
    map_put(&fit->widest, blank, heap_freeze(heap, heap_some(heap, widest)));
    return widest;
}

static Value fill_node(TextFit *fit, const CatalogEntry *entry, Value node, uint32_t *index,
                       int depth) {
    if (node == fit->catalog->blank) return widest_filling(fit, entry, (*index)++, depth);
    if (!value_is(node, OBJECT_RECORD)) return node;
    Object *copy = heap_clone(&fit->runtime->vm->heap, value_object(node), value_count(node));
    copy->line = value_object(node)->line;
    for (uint32_t i = 0; i < copy->count && (i == 0 || copy->tag == TEXT_CONCAT); i++)
        copy->items[i] = fill_node(fit, entry, copy->items[i], index, depth);
    return value_from_object(copy);
}

/* The result is frozen. */
static Value fill_blanks(TextFit *fit, const CatalogEntry *entry, int depth) {
    if (!entry->blank_count) return entry->text;
    return heap_freeze(&fit->runtime->vm->heap,
                       fill_node(fit, entry, entry->text, &(uint32_t){0}, depth));
}

/* The room's measures along its lines and across them, for the text that is set. */
typedef struct {
    float length, depth, line_depth;
} Capacity;

/* A button that is as high as one line grows with a language's larger text. */
static Capacity capacity_of(const TextFit *fit, const Room *room) {
    const TextStyle *style = &fit->text.style;
    float line_depth = style->run.size * style->line_height;
    return (Capacity){style->vertical ? room->height : room->width,
                      fmaxf(style->vertical ? room->width : room->height, line_depth) + TOLERANCE,
                      line_depth};
}

/* Of the text that is set. NULL if it is sure to fit and to lack no glyph. */
static const TextLayout *lay_out_if_in_doubt(TextFit *fit, const Room *room) {
    Capacity capacity = capacity_of(fit, room);
    bool vertical = fit->text.style.vertical;
    TextLayoutDesc desc = rich_text_describe(&fit->text, vertical ? capacity.depth : room->width,
                                             vertical ? room->height : capacity.depth);
    if (text_surely_fits(fit->host.typesetter, &desc)) return NULL;
    return rich_text_layout(&fit->text, &fit->host, capacity.length);
}

static bool overflows(const TextLayout *layout, Capacity capacity) {
    return (layout->vertical ? layout->width : layout->height) > capacity.depth ||
           (layout->vertical ? layout->height : layout->width) > capacity.length + TOLERANCE;
}

static float whole_lines(Capacity capacity) {
    return floorf(capacity.depth / capacity.line_depth);
}

TextMeasure text_fit_measure(TextFit *fit, uint32_t language, const CatalogEntry *entry) {
    if (language != fit->language) use_language(fit, language);
    Value text = fill_blanks(fit, entry, 0);
    TextMeasure tightest = {0};
    const Room *room = rooms_get(fit->rooms, entry, 0);
    if (!room) {
        set_text(fit, text, &ANYWHERE);
        return (TextMeasure){.width = unwrapped_length(fit)};
    }
    for (uint32_t i = 1; room; room = rooms_get(fit->rooms, entry, i++)) {
        set_text(fit, text, room);
        Capacity capacity = capacity_of(fit, room);
        const TextLayout *layout = lay_out_if_in_doubt(fit, room);
        tightest.overflows |= layout && overflows(layout, capacity);
        float width = unwrapped_length(fit), limit = capacity.length * whole_lines(capacity);
        if (width * tightest.limit < tightest.width * limit) continue;
        tightest.width = width;
        tightest.limit = limit;
    }
    return tightest;
}

/* Of each code, so that a language without its font cannot crowd out the story's errors. */
enum { LANGUAGE_REPORT_LIMIT = 100, TOTAL_REPORT_LIMIT = DIAG_LIMIT / 4 };

/* The text that is being checked. */
typedef struct {
    TextFit *fit;
    Diagnostics *diags;
    struct {
        uint32_t in_language, in_all;
    } reported[2]; /* W8501 and W8502. */
    const CatalogEntry *entry;
    Value text; /* With its blanks filled. */
} Subject;

static bool may_report(const Subject *subject, DiagCode code) {
    return subject->reported[code == W8502].in_language < LANGUAGE_REPORT_LIMIT &&
           subject->reported[code == W8502].in_all < TOTAL_REPORT_LIMIT;
}

/* At the translator's cell, or else at the writer's line. */
static Diagnostic *report(Subject *subject, DiagCode code, const char *words) {
    TextFit *fit = subject->fit;
    Diagnostics *diags = subject->diags;
    if (!may_report(subject, code)) return NULL;
    Span line = subject->entry->span;
    Span cell = fit->language ? locale_cell(fit->locale, subject->text, diags->sources) : (Span){0};
    Diagnostic *diag = fit->language
                           ? diag_report(diags, code, cell.start ? cell : line, "in `%s`, %s",
                                         locale_current(fit->locale)->code, words)
                           : diag_report(diags, code, line, "%s", words);
    if (!diag) return NULL;
    if (cell.start) diag_note(diag, line, "it translates this");
    subject->reported[code == W8502].in_language++;
    subject->reported[code == W8502].in_all++;
    if (!may_report(subject, code))
        diag_note(diag, (Span){0}, "there may be more; they are listed once these are mended");
    return diag;
}

static void note_fillings(const Subject *subject, Diagnostic *diag) {
    TextFit *fit = subject->fit;
    Buffer words = {0}, shown = {0};
    for (uint32_t i = 0; diag && i < subject->entry->blank_count; i++) {
        buffer_truncate(&words, 0);
        buffer_truncate(&shown, 0);
        locale_flatten(fit->locale, widest_filling(fit, subject->entry, i, 0), &words);
        buffer_add_printable(&shown, buffer_str(&words));
        if (shown.size)
            diag_note(diag, fit->catalog->blanks.items[subject->entry->first_blank + i].span,
                      "at its widest, this is `%s`", shown.data);
    }
    buffer_free(&words);
    buffer_free(&shown);
}

static void report_overflow(Subject *subject, const TextLayout *layout, Capacity capacity) {
    bool is_arm = subject->entry->kind == CATALOG_ARM;
    Diagnostic *diag = report(subject, W8501,
                              is_arm ? "this choice does not fit its button"
                                     : "this line does not fit the text window");
    uint32_t lines = layout->lines.count, room = (uint32_t)whole_lines(capacity);
    if (lines > room)
        diag_label(diag, "it takes %u lines of %.0f pixels, and there is room for %u", lines,
                   capacity.length, room);
    else
        diag_label(diag, "it needs %.0f by %.0f pixels", layout->width, layout->height);
    note_fillings(subject, diag);
    diag_help(diag, is_arm || subject->fit->language ? "shorten it"
                                                     : "shorten it, or split it into two lines");
}

static void report_missing(Subject *subject, const IndexList *missing) {
    enum { MOST_NAMED = 5 };
    Buffer words = {0};
    uint32_t named[MOST_NAMED], count = 0;
    buffer_add(&words, str_from("no font of the game has "));
    LIST_EACH (character, *missing) {
        uint32_t at = 0;
        while (at < count && named[at] != *character) at++;
        if (at < count) continue;
        if (count == MOST_NAMED) {
            buffer_add(&words, str_from(" and others"));
            break;
        }
        buffer_add(&words, str_from(count ? ", `" : "`"));
        buffer_add_code_point(&words, named[count++] = *character);
        buffer_format(&words, "` (U+%04X)", *character);
    }
    Diagnostic *diag = report(subject, W8502, words.data);
    diag_label(diag, "players would see an empty box");
    diag_help(diag, subject->fit->language
                        ? "give the language a font that has it, or use another character"
                        : "use another character, or add a font that has it, as in "
                          "`const EXTRA: FontAsset = asset(\"extra.ttf\");`");
    buffer_free(&words);
}

static void check_in(Subject *subject, Value text, const Room *room) {
    TextFit *fit = subject->fit;
    set_text(fit, text, room);
    const TextLayout *layout = lay_out_if_in_doubt(fit, room);
    if (!layout) return;
    if (layout->missing.count) report_missing(subject, &layout->missing);
    if (overflows(layout, capacity_of(fit, room)))
        report_overflow(subject, layout, capacity_of(fit, room));
}

static void check_entry(Subject *subject, const CatalogEntry *entry) {
    TextFit *fit = subject->fit;
    subject->entry = entry;
    subject->text = fill_blanks(fit, entry, 0);
    const Room *room = rooms_get(fit->rooms, entry, 0);
    if (!room) check_in(subject, subject->text, &ANYWHERE);
    for (uint32_t i = 1; room; room = rooms_get(fit->rooms, entry, i++))
        check_in(subject, subject->text, room);
    /* A plain string has no entry of its own to be checked by. */
    for (uint32_t i = 0; i < entry->blank_count && !fit->language; i++) {
        ValueList fillings = fillings_of(fit->fillings, entry, i);
        LIST_EACH (filling, fillings) {
            if (value_is(*filling, OBJECT_STRING) && !value_object(*filling)->line)
                check_in(subject, *filling, &ANYWHERE);
        }
    }
}

void check_text_fit(const RouteSearch *search, Diagnostics *diags) {
    if (!search->runtime->vm->program.lines.count) return;
    TextFit *fit = text_fit_create(search);
    Subject subject = {.fit = fit, .diags = diags};
    for (uint32_t language = 0; fit && language < locale_count(fit->locale); language++) {
        if (language) use_language(fit, language);
        subject.reported[0].in_language = subject.reported[1].in_language = 0;
        LIST_EACH (entry, fit->catalog->entries) {
            if (catalog_is_text(entry)) check_entry(&subject, entry);
        }
    }
    text_fit_destroy(fit);
}
