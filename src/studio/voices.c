#include "studio/voices.h"

#include <unicode/utf8.h>

#include "base/unicode.h"
#include "story/locale.h"

const char *const TAKE_STATE_NAMES[] = {"recorded",     "missing",  "outdated",
                                        "untranslated", "unvoiced", NULL};

enum { STEM_SIZE_LIMIT = 96 };

static const char *file_stem(Arena *arena, Str name, Map *taken) {
    static const char *const DEVICES[] = {"con", "prn", "aux", "nul"};
    int32_t size = (int32_t)MIN(name.size, STEM_SIZE_LIMIT);
    if ((size_t)size < name.size) U8_SET_CP_START((const uint8_t *)name.data, 0, size);
    char *stem = str_copy(arena, size ? (Str){name.data, (size_t)size} : str_from("Narration"));
    for (char *c = stem; *c; c++) {
        if ((uint8_t)*c < ' ' || strchr("/\\:*?\"<>|.~", *c)) *c = '_';
    }
    for (size_t i = 0; i < COUNT_OF(DEVICES); i++)
        map_put(taken, hash_bytes(str_from(DEVICES[i])), 1);
    const char *unique = stem;
    for (int n = 2; map_get(taken, hash_bytes(str_from(unicode_fold(arena, str_from(unique)))));
         n++)
        unique = str_format(arena, "%s %d", stem, n);
    map_put(taken, hash_bytes(str_from(unicode_fold(arena, str_from(unique)))), 1);
    return unique;
}

static void cast_roles(Voices *voices) {
    Arena *arena = &voices->languages->arena;
    Map by_name = {0}, stems = {0};
    LIST_EACH (take, voices->takes) {
        uint64_t key = hash_bytes(take->text->speaker);
        if (!map_get(&by_name, key)) {
            LIST_ADD(arena, voices->roles,
                     (Role){take->speaker, .stem = file_stem(arena, take->text->speaker, &stems)});
            map_put(&by_name, key, voices->roles.count);
        }
        LIST_ADD(arena, voices->roles.items[map_get(&by_name, key) - 1].takes, take);
    }
    map_free(&by_name);
    map_free(&stems);
}

static Str spelled(Arena *arena, Value text) {
    Buffer words = {0};
    voices_spell(text, false, &words);
    return str_from(buffer_finish(&words, arena));
}

static void add_takes(Voices *voices, Locale *locale) {
    Arena *arena = &voices->languages->arena;
    const Corpus *corpus = languages_corpus(voices->languages);
    const Translation *translation = voices->edition->translation;
    bool is_source = voices->edition == voices->languages->editions.items;
    const char *scene = NULL;
    Str cue = str_from("");
    LIST_EACH (text, corpus->texts) {
        if (text->kind != CATALOG_LINE || text->is_std) continue;
        const CatalogEntry *name = catalog_name(corpus->catalog, text->entry->speaker);
        Take take = {text, locale_text(locale, text->text),
                     .cue = text->scene == scene ? cue : str_from("")};
        take.words = spelled(arena, take.shown);
        take.speaker = name ? spelled(arena, locale_text(locale, name->text)) : text->speaker;
        bool is_translated =
            translation && translation->matches[text - corpus->texts.items].template.size;
        take.state = is_source || is_translated ? TAKE_MISSING : TAKE_UNTRANSLATED;
        LIST_ADD(arena, voices->takes, take);
        scene = text->scene;
        cue = take.speaker.size
                  ? str_from(str_format(arena, "%.*s: %s", STR_ARG(take.speaker), take.words.data))
                  : take.words;
    }
}

/* The file that the script names for a line, if this language has it. */
static const char *named_file(const Voices *voices, Locale *locale, const Take *take) {
    Str named = take->text->entry->voice;
    Str own = locale_asset(locale, named);
    bool is_source = voices->edition == voices->languages->editions.items;
    return named.size && (is_source || own.data != named.data)
               ? str_copy(&voices->languages->arena, own)
               : NULL;
}

static void find_files(Voices *voices, Locale *locale) {
    Languages *languages = voices->languages;
    Arena *arena = &languages->arena;
    const Edition *edition = voices->edition;
    const char *folder =
        edition == languages->editions.items
            ? VOICE_FOLDER
            : str_format(arena, LANGUAGE_FOLDER "/%s/" VOICE_FOLDER, edition->code);
    Map by_id = {0}, uses = {0};
    bool is_narrated = false;
    LIST_EACH (recording, edition->recordings)
        map_put_pointer(&by_id, recording->id, recording->path);
    LIST_EACH (take, voices->takes) {
        take->file = map_get_pointer(&by_id, take->text->id);
        if (!take->file) take->file = named_file(voices, locale, take);
        take->has_file = take->file != NULL;
        if (!take->file)
            take->file = str_format(arena, "%s/%s.ogg", folder, corpus_id(arena, take->text).data);
        uint64_t key = hash_bytes(str_from(take->file));
        map_put(&uses, key, map_get(&uses, key) + 1);
        is_narrated |= take->has_file && !take->speaker.size;
    }
    LIST_EACH (take, voices->takes) {
        take->is_shared = map_get(&uses, hash_bytes(str_from(take->file))) > 1;
        if (take->has_file)
            take->state = TAKE_RECORDED;
        else if (!take->speaker.size && !is_narrated)
            take->state = TAKE_UNVOICED;
    }
    map_free(&by_id);
    map_free(&uses);
}

static void find_unused(Voices *voices) {
    Arena *arena = &voices->languages->arena;
    Map used = {0};
    LIST_EACH (asset, voices->languages->runtime->vm->program.assets)
        map_put(&used, hash_bytes(str_from(asset->path)), 1);
    LIST_EACH (recording, voices->edition->recordings) {
        if (!map_get(&used,
                     hash_bytes(str_from(unicode_compose(arena, str_from(recording->path))))))
            LIST_ADD(arena, voices->unused, recording->path);
    }
    map_free(&used);
}

void voices_collect(Voices *voices, Languages *languages, const Edition *edition) {
    *voices = (Voices){.languages = languages, .edition = edition};
    Locale *locale = locale_create(languages->runtime->vm);
    locale_select(locale, edition->code);
    add_takes(voices, locale);
    find_files(voices, locale);
    find_unused(voices);
    cast_roles(voices);
    locale_destroy(locale);
}
