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

/* Whether play can go straight on from one step to a later one. */
static bool follows(const Program *program, const CatalogEntry *before, const CatalogEntry *after) {
    const Function *function = program->functions.items[before->function];
    for (uint32_t pc = before->pc; before->function == after->function && pc < after->pc; pc++) {
        Instruction in = function->code[pc];
        if (in.op == OP_RETURN || in.op == OP_TAIL_CALL) return false;
        /* A jump within a line's own holes lands before the step. */
        if (in.op == OP_JUMP && (in.x < 0 || pc + (uint32_t)in.x > after->pc)) return false;
    }
    return before->function == after->function;
}

static Take make_take(const Voices *voices, Locale *locale, const CorpusText *text) {
    Arena *arena = &voices->languages->arena;
    const Corpus *corpus = &voices->languages->corpus;
    const Translation *translation = voices->edition->translation;
    const CatalogEntry *name = catalog_name(corpus->catalog, text->entry->speaker);
    Take take = {text, .shown = locale_text(locale, text->text), .cue = {"", 0}};
    take.words = spelled(arena, take.shown);
    take.speaker = name ? spelled(arena, locale_text(locale, name->text)) : text->speaker;
    bool has_words =
        voices->edition == voices->languages->editions.items ||
        (translation && translation->matches[text - corpus->texts.items].template.size);
    take.state = has_words ? TAKE_MISSING : TAKE_UNTRANSLATED;
    return take;
}

static void add_takes(Voices *voices, Locale *locale) {
    Arena *arena = &voices->languages->arena;
    const Program *program = &voices->languages->runtime->vm->program;
    const CorpusText *before = NULL;
    const char *cue = "";
    LIST_EACH (text, languages_corpus(voices->languages)->texts) {
        if (text->kind == CATALOG_ARM) {
            bool is_first =
                !before || before->kind != CATALOG_ARM || before->entry->site != text->entry->site;
            cue = str_format(arena, "%s%s", is_first ? "Choice: " : str_format(arena, "%s / ", cue),
                             spelled(arena, locale_text(locale, text->text)).data);
            before = text;
        } else if (text->kind == CATALOG_LINE && !text->is_std) {
            Take take = make_take(voices, locale, text);
            if (before && before->scene == text->scene)
                take.cue = str_from(before->kind == CATALOG_ARM ||
                                            follows(program, before->entry, text->entry)
                                        ? cue
                                        : "(Another branch)");
            LIST_ADD(arena, voices->takes, take);
            cue = str_format(arena, "%.*s%s%s", STR_ARG(take.speaker),
                             take.speaker.size ? ": " : "", take.words.data);
            before = text;
        }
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
