#include "story/locale.h"

#include "base/language.h"
#include "base/wire.h"
#include "story/locale_format.h"
#include "story/typed_name.h"

typedef struct {
    Language language;
    const char *sheet;
    uint32_t column;
    Str entries;
    Map offsets; /* From a key to its value in the entries. Filled on first use. */
} Lexicon;

struct Locale {
    Vm *vm;
    LIST(Lexicon) languages;
    uint32_t current, revision;
    TypedNames *names;
    void *names_context;
    size_t work; /* Left for the text at hand: a template can repeat a hole, at every level. */
    Arena arena;
};

Locale *locale_create(Vm *vm) {
    Locale *locale = NEW(Locale);
    locale->vm = vm;
    return locale;
}

void locale_destroy(Locale *locale) {
    if (!locale) return;
    LIST_EACH (each, locale->languages) map_free(&each->offsets);
    arena_destroy(&locale->arena);
    memory_free(locale);
}

static Lexicon read_language(Arena *arena, Wire *wire) {
    Lexicon read = {0};
    read.language.code = str_copy(arena, wire_str(wire));
    read.language.name = str_copy(arena, wire_str(wire));
    uint64_t scale = wire_number(wire, 4000);
    read.language.text_scale = (float)MAX(scale, 250) / 1000;
    read.language.font_count = (uint32_t)wire_number(wire, LANGUAGE_FONT_LIMIT);
    const char **fonts = ARENA_ARRAY(arena, const char *, read.language.font_count);
    for (uint32_t i = 0; i < read.language.font_count; i++)
        fonts[i] = str_copy(arena, wire_str(wire));
    read.language.fonts = fonts;
    read.sheet = str_copy(arena, wire_str(wire));
    read.column = (uint32_t)wire_number(wire, UINT16_MAX);
    read.entries = wire_str(wire);
    return read;
}

uint32_t locale_count(Locale *locale) {
    if (locale->languages.count) return locale->languages.count;
    Wire wire = {program_attachment(&locale->vm->program, LOCALE_ATTACHMENT), false};
    if (wire_number(&wire, UINT32_MAX) != LOCALE_VERSION) wire_fail(&wire);
    for (uint64_t count = wire_number(&wire, LANGUAGE_LIMIT); count > 0; count--) {
        Lexicon language = read_language(&locale->arena, &wire);
        if (!wire.failed) LIST_ADD(&locale->arena, locale->languages, language);
    }
    if (!locale->languages.count)
        LIST_ADD(&locale->arena, locale->languages,
                 (Lexicon){.language = {"en", "English", .text_scale = 1}});
    return locale->languages.count;
}

const Language *locale_language(Locale *locale, uint32_t index) {
    if (index >= locale_count(locale)) index = 0;
    return &locale->languages.items[index].language;
}

bool locale_is_japanese(Locale *locale) {
    Str code = str_from(locale_current(locale)->code);
    return str_is(code, "ja") || str_starts_with(code, "ja-");
}

const Language *locale_current(Locale *locale) {
    locale_count(locale);
    return &locale->languages.items[locale->current].language;
}

bool locale_select(Locale *locale, const char *code) {
    uint32_t before = locale->current;
    uint32_t best = 0;
    for (uint32_t i = 0; i < locale_count(locale); i++) {
        uint32_t score = language_closeness(locale->languages.items[i].language.code, code);
        if (score > best) locale->current = i;
        best = MAX(best, score);
    }
    locale->revision += locale->current != before;
    return best > 0;
}

uint32_t locale_revision(const Locale *locale) {
    return locale->revision;
}

void locale_use_names(Locale *locale, TypedNames *names, void *context) {
    locale->names = names;
    locale->names_context = context;
    locale->revision++;
}

/* `data` is NULL if the language has no such entry. */
static Str look_up(Locale *locale, uint32_t language, LocaleKeyKind kind, uint64_t number) {
    locale_count(locale);
    Lexicon *lexicon = &locale->languages.items[language];
    Str entries = lexicon->entries;
    if (!lexicon->offsets.count) {
        for (Wire wire = {entries, false}; wire.rest.size && !wire.failed; wire_str(&wire)) {
            uint64_t key = wire_word(&wire);
            if (!wire.failed) map_put(&lexicon->offsets, key, entries.size - wire.rest.size);
        }
    }
    size_t offset = map_get(&lexicon->offsets, locale_key(kind, number));
    if (!offset) return (Str){0};
    return wire_str(&(Wire){{entries.data + offset, entries.size - offset}, false});
}

static uint32_t line_of(Value text) {
    return value_is_int(text) ? 0 : value_object(text)->line;
}

static Str find_translation(Locale *locale, Value text, bool stands_alone) {
    if (line_of(text)) return look_up(locale, locale->current, KEY_LINE, line_of(text));
    if (!stands_alone || !value_is(text, OBJECT_STRING)) return (Str){0};
    return look_up(locale, locale->current, KEY_PHRASE, hash_bytes(value_str(text)));
}

static Value localize(Locale *locale, Value text, bool stands_alone);

static Value new_string(Locale *locale, Str words) {
    locale->work -= MIN(locale->work, words.size);
    return heap_bytes(&locale->vm->heap, OBJECT_STRING, words);
}

/* The node with its parts localised. Only the pieces of a line are not texts of their own. */
static Value localize_within(Locale *locale, Value node, bool stands_alone) {
    if (!value_is(node, OBJECT_RECORD)) return node;
    TypedName name;
    Str typed = locale->names && typed_name_unpack(node, &name)
                    ? locale->names(locale->names_context, name.key)
                    : (Str){0};
    Heap *heap = &locale->vm->heap;
    if (typed.size) return HEAP_RECORD(heap, TEXT_HOLE, new_string(locale, typed));
    stands_alone = value_tag(node) == TEXT_HOLE || (stands_alone && !line_of(node));
    uint32_t count = value_tag(node) == TEXT_CONCAT ? value_count(node) : MIN(value_count(node), 1);
    Object *copy = NULL;
    for (uint32_t i = 0; i < count; i++) {
        Value part = localize(locale, value_field(node, i), stands_alone);
        if (part == value_field(node, i)) continue;
        if (!copy) copy = heap_clone(heap, value_object(node), value_count(node));
        copy->items[i] = value_share(part);
    }
    return copy ? value_from_object(copy) : node;
}

typedef struct {
    Locale *locale;
    Value source;
    TextParts parts;
    Wire wire;
} Filling;

static Value fill(Filling *filling, int depth);

static Value fill_ruby(Filling *filling, bool is_mono) {
    Heap *heap = &filling->locale->vm->heap;
    Value base = new_string(filling->locale, wire_str(&filling->wire));
    if (!is_mono)
        return HEAP_RECORD(heap, TEXT_RUBY, base,
                           new_string(filling->locale, wire_str(&filling->wire)));
    Value readings = heap_record(heap, 0, NULL, 0);
    for (uint32_t count = wire_count(&filling->wire); count > 0; count--) {
        Value reading = new_string(filling->locale, wire_str(&filling->wire));
        heap_splice(heap, &readings, value_count(readings), 0, &reading, 1);
    }
    return HEAP_RECORD(heap, TEXT_MONO_RUBY, base, readings);
}

static Value fill_piece(Filling *filling, PieceKind kind, int depth) {
    Locale *locale = filling->locale;
    Heap *heap = &locale->vm->heap;
    Wire *wire = &filling->wire;
    if (kind == PIECE_WORDS) return new_string(locale, wire_str(wire));
    if (kind == PIECE_RUBY || kind == PIECE_MONO_RUBY)
        return fill_ruby(filling, kind == PIECE_MONO_RUBY);
    const ValueList *nodes = kind == PIECE_HOLE ? &filling->parts.holes : &filling->parts.effects;
    uint32_t number = kind > PIECE_EFFECT ? (uint32_t)wire_number(wire, UINT32_MAX)
                                          : wire_index(wire, nodes->count);
    if (wire->failed) return VALUE_UNIT;
    if (kind == PIECE_HOLE) {
        Value hole = nodes->items[number];
        return value_share(hole == filling->source ? localize_within(locale, hole, true)
                                                   : localize(locale, hole, true));
    }
    Value effect = kind == PIECE_EFFECT ? value_share(value_field(nodes->items[number], 1))
                                        : piece_effect(heap, kind, number);
    Value base = fill(filling, depth + 1);
    return HEAP_RECORD(heap, TEXT_EFFECT, base, effect);
}

static Value fill(Filling *filling, int depth) {
    Heap *heap = &filling->locale->vm->heap;
    ValueList pieces = {0};
    if (depth > TEXT_DEPTH_LIMIT) wire_fail(&filling->wire);
    for (PieceKind kind; (kind = wire_index(&filling->wire, PIECE_KIND_COUNT)) != PIECE_END;) {
        if (!filling->locale->work) wire_fail(&filling->wire);
        filling->locale->work -= filling->locale->work > 0;
        LIST_PUSH(pieces, fill_piece(filling, kind, depth));
    }
    Value text = pieces.count == 1 ? pieces.items[0]
                 : pieces.count    ? heap_record(heap, TEXT_CONCAT, pieces.items, pieces.count)
                                   : new_string(filling->locale, str_from(""));
    LIST_FREE(pieces);
    return text;
}

static Value localize(Locale *locale, Value text, bool stands_alone) {
    if (!locale->work) return text;
    locale->work--;
    Filling filling = {locale, text, .wire = {find_translation(locale, text, stands_alone), false}};
    if (!filling.wire.rest.size) return localize_within(locale, text, stands_alone);
    wire_number(&filling.wire, UINT32_MAX);
    text_parts_find(&filling.parts, text);
    Value translated = fill(&filling, 0);
    text_parts_free(&filling.parts);
    /* A text that was built up in a long loop has lost the holes that its template names. */
    return filling.wire.failed ? localize_within(locale, text, stands_alone) : translated;
}

Value locale_text(Locale *locale, Value text) {
    static const TextVisitor NOBODY = {0};
    if (text_walk(text, &NOBODY) > TEXT_SIZE_LIMIT) return text;
    locale->work = TEXT_SIZE_LIMIT;
    Value shown = localize(locale, text, true);
    return shown == text || text_walk(shown, &NOBODY) <= TEXT_SIZE_LIMIT ? shown : text;
}

void locale_flatten(Locale *locale, Value text, Buffer *out) {
    text_flatten(locale_text(locale, text), out);
}

Str locale_asset(Locale *locale, Str path) {
    Str own = look_up(locale, locale->current, KEY_ASSET, hash_bytes(path));
    return own.size ? own : path;
}

Value locale_voice(Locale *locale, Value voice, Value text) {
    uint32_t line = line_of(value_field(text, 0));
    Str path = look_up(locale, locale->current, KEY_VOICE, line);
    if (!path.size) path = look_up(locale, 0, KEY_VOICE, line);
    if (!path.size && value_is_some(voice))
        path = look_up(locale, locale->current, KEY_ASSET,
                       hash_bytes(value_str(value_field(voice, 0))));
    Heap *heap = &locale->vm->heap;
    return path.size ? heap_some(heap, heap_bytes(heap, OBJECT_ASSET, path)) : voice;
}

Span locale_cell(Locale *locale, Value text, Sources *sources) {
    Wire wire = {find_translation(locale, text, true), false};
    uint32_t row = (uint32_t)wire_number(&wire, UINT32_MAX);
    if (!row) return (Span){0};
    const Lexicon *lexicon = &locale->languages.items[locale->current];
    Buffer words = {0};
    locale_flatten(locale, text, &words);
    Span span = sources_add_cell(sources, lexicon->sheet, row, lexicon->column, buffer_str(&words));
    buffer_free(&words);
    return span;
}
