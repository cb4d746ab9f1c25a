#include "studio/corpus.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/unicode.h"
#include "formats/sheet.h"
#include "story/typed_name.h"
#include "studio/keys.h"
#include "ui/system/own_settings.h"

/* Constants can share their parts many times over. */
enum { SEARCH_DEPTH_LIMIT = 100, SEARCH_WORK_LIMIT = 50000000 };

typedef struct {
    Corpus *corpus;
    const Sources *sources;
    Heap *heap;
    Map pieces;    /* The strings within lines, and others that are never listed, by address. */
    Map prompts;   /* Spots and areas whose names are shown, by their hash. */
    Map phrases;   /* The plain strings that are listed or ruled out, by their hash. */
    Map values;    /* By line id: the constants that are texts. */
    Map functions; /* By the hash of the name. */
    Map asset_keys;
    bool is_in_scene; /* There, a string on its own is for a line, even if a spot has that name. */
    Span span;
    const char *scene;
    int64_t work;
    Buffer markup;
} Collector;

static bool has_own_words(Value text) {
    if (!value_is(text, OBJECT_RECORD)) return unicode_trim(value_str(text)).size > 0;
    uint32_t count =
        value_tag(text) == TEXT_CONCAT ? value_count(text) : value_tag(text) != TEXT_HOLE;
    for (uint32_t i = 0; i < count; i++) {
        if (has_own_words(value_field(text, i))) return true;
    }
    return false;
}

static void add_text(Collector *c, CorpusText text) {
    Arena *arena = &c->corpus->arena;
    /* The catalog does not run an initializer, so only the value knows its effects. */
    Value value = (Value)map_get(&c->values, value_object(text.text)->line);
    if (value) text.text = value;
    if (value_is(text.text, OBJECT_RECORD))
        text.legend = markup_legend(arena, c->heap, text.text, sources_text(c->sources, text.span));
    c->markup.size = 0;
    markup_print(c->heap, text.text, &text.legend, &c->markup);
    Str source = unicode_trim(buffer_str(&c->markup));
    text.source = (Str){str_copy(arena, source), source.size};
    text.is_padded = source.size != c->markup.size;
    LIST_PUSH(c->corpus->texts, text);
}

static bool has_letter(Str words) {
    for (int32_t at = 0; at < (int32_t)words.size;) {
        UChar32 c;
        U8_NEXT((const uint8_t *)words.data, at, (int32_t)words.size, c);
        if (u_isalpha(c)) return true;
    }
    return false;
}

/* Keys and ids are strings too. Deep in a constant, that is what such a word mostly is. */
static bool looks_like_a_key(Str words) {
    return strspn(words.data, "abcdefghijklmnopqrstuvwxyz0123456789_-./") == words.size;
}

static void add_phrase(Collector *c, Value string, bool is_shown) {
    Str words = value_str(string);
    uint64_t hash = hash_bytes(words);
    bool is_key = map_get(&c->asset_keys, hash) ? !(is_shown && c->is_in_scene)
                                                : !is_shown && looks_like_a_key(words);
    if (map_get(&c->pieces, (uint64_t)string) || map_get(&c->phrases, hash) || !has_letter(words) ||
        catalog_name(c->corpus->catalog, words) || strstr(words.data, "::") ||
        (is_key && !map_get(&c->prompts, hash)))
        return;
    map_put(&c->phrases, hash, 1);
    add_text(c, (CorpusText){hash >> (64 - 5 * (STABLE_ID_LENGTH - 1)) | 1, CATALOG_UI, string,
                             str_from(""), .span = c->span, .scene = c->scene});
}

/* Within a line, only what a hole holds can be a plain string of its own. */
static void search(Collector *c, Value value, bool is_shown, bool in_line, int depth) {
    if (value_is_int(value) || depth > SEARCH_DEPTH_LIMIT || c->work-- <= 0) return;
    in_line |= value_object(value)->line != 0;
    if (value_is(value, OBJECT_STRING) && !in_line) add_phrase(c, value, is_shown);
    if (!value_is(value, OBJECT_RECORD)) return;
    TypedName name;
    if (typed_name_unpack(value, &name) || (in_line && value_tag(value) == TEXT_HOLE)) {
        search(c, value_field(value, 0), true, false, depth + 1);
        return;
    }
    for (uint32_t i = 0; i < value_count(value); i++)
        search(c, value_field(value, i), false, in_line, depth + 1);
}

static void note_pieces(Collector *c, Value text) {
    if (value_is(text, OBJECT_STRING)) map_put(&c->pieces, (uint64_t)text, 1);
    if (value_is(text, OBJECT_RECORD) && value_tag(text) == TEXT_HOLE) return;
    if (value_is(text, OBJECT_RECORD)) map_put(&c->pieces, (uint64_t)text, 1);
    for (uint32_t i = 0; i < value_count(text); i++) note_pieces(c, value_field(text, i));
}

static void add_setting_titles(Collector *c, const Function *function) {
    TitleList titles = system_setting_titles(function, &c->corpus->arena);
    c->span = function->span;
    LIST_EACH (title, titles)
        add_phrase(c, heap_freeze(c->heap, heap_bytes(c->heap, OBJECT_STRING, *title)), true);
}

/* String literals are texts as well, in a hole, a table or a function that gives a title. */
static void add_phrases(Collector *c, const Program *program) {
    bool *is_searched = NEW_ARRAY(bool, program->constants.count + 1);
    LIST_EACH (each, program->functions) {
        const Function *function = *each;
        c->scene = function->name;
        c->is_in_scene = function->kind == KIND_SCENE;
        add_setting_titles(c, function);
        for (uint32_t pc = 0; pc < function->code_size && !function->is_std; pc++) {
            Instruction in = function->code[pc];
            if ((in.op != OP_CONSTANT && in.op != OP_ITEM) || is_searched[in.x]) continue;
            is_searched[in.x] = true;
            c->span = function->spans[pc];
            Value value = program->constants.items[in.x];
            search(c, value, true, map_get(&c->pieces, (uint64_t)value), 0);
        }
    }
    memory_free(is_searched);
}

static void add_entries(Collector *c, bool are_names) {
    Corpus *corpus = c->corpus;
    const Catalog *catalog = corpus->catalog;
    LIST_EACH (entry, catalog->entries) {
        if (entry->kind == CATALOG_CHOICE) map_put(&c->phrases, hash_bytes(entry->source), 1);
        if (!catalog_is_text(entry) || (entry->kind == CATALOG_NAME) != are_names) continue;
        if (value_is(entry->text, OBJECT_RECORD)) note_pieces(c, entry->text);
        /* With nothing but holes there can still be an order to change, or a voice to record. */
        if (!has_own_words(entry->text) && entry->kind != CATALOG_LINE) continue;
        add_text(c,
                 (CorpusText){entry->id, entry->kind, entry->text, unicode_trim(entry->speaker),
                              .is_std = entry->is_std, .span = entry->span,
                              .scene = catalog->scenes.items[entry->scene].name, .entry = entry});
        if (LIST_LAST(corpus->texts).source.size)
            corpus->by_entry[entry - catalog->entries.items] = corpus->texts.count;
        else
            corpus->texts.count--;
    }
}

/* A Setting or a Meta is the name of its static, and its first value. */
static bool is_handle(const Collector *c, Value value) {
    return value_is(value, OBJECT_RECORD) && value_count(value) == 2 &&
           value_is(value_field(value, 0), OBJECT_STRING) &&
           map_get(&c->functions, hash_bytes(value_str(value_field(value, 0))));
}

static void note_constant(Collector *c, Value value) {
    TypedName name;
    if (is_handle(c, value)) map_put(&c->pieces, (uint64_t)value_field(value, 0), 1);
    if (typed_name_unpack(value, &name)) map_put(&c->phrases, hash_bytes(name.key), 1);
    if (value_is(value, OBJECT_RECORD) && value_object(value)->line)
        map_put(&c->values, value_object(value)->line, (uint64_t)value);
}

void corpus_collect(Corpus *corpus, Runtime *runtime, const Sources *sources) {
    *corpus = (Corpus){.catalog = runtime_identify(runtime)};
    corpus->by_entry = ARENA_ARRAY(&corpus->arena, uint32_t, corpus->catalog->entries.count);
    Collector c = {corpus, sources, &runtime->vm->heap, .work = SEARCH_WORK_LIMIT};
    LIST_RESERVE(corpus->texts, corpus->catalog->entries.count);
    LIST_EACH (function, runtime->vm->program.functions)
        map_put(&c.functions, hash_bytes(str_from((*function)->name)), 1);
    LIST_EACH (constant, runtime->vm->program.constants) note_constant(&c, *constant);
    LIST_EACH (label, corpus->catalog->results) map_put(&c.pieces, (uint64_t)*label, 1);
    LIST_EACH (label, corpus->catalog->prompts)
        map_put(&c.prompts, hash_bytes(value_str(*label)), 1);
    add_entries(&c, true);
    add_entries(&c, false);
    find_asset_keys(&runtime->vm->program, &c.asset_keys);
    add_phrases(&c, &runtime->vm->program);
    map_free(&c.asset_keys);
    map_free(&c.functions);
    map_free(&c.values);
    map_free(&c.pieces);
    map_free(&c.prompts);
    map_free(&c.phrases);
    buffer_free(&c.markup);
}

void corpus_destroy(Corpus *corpus) {
    LIST_FREE(corpus->texts);
    arena_destroy(&corpus->arena);
}

const CorpusText *corpus_line(const Corpus *corpus, uint32_t line) {
    const CatalogEntry *entry = catalog_line(corpus->catalog, line);
    uint32_t number = entry ? corpus->by_entry[entry - corpus->catalog->entries.items] : 0;
    return number ? &corpus->texts.items[number - 1] : NULL;
}

Str corpus_id(Arena *arena, const CorpusText *text) {
    char *id = arena_alloc(arena, STABLE_ID_LENGTH + 1);
    stable_id_format(text->id, id);
    return str_from(id);
}
