#include "studio/languages.h"

#include "base/folder.h"
#include "base/unicode.h"
#include "base/wire.h"

Edition *languages_find(Languages *languages, const char *code) {
    LIST_EACH (edition, languages->editions) {
        if (strcmp(edition->code, code) == 0) return edition;
    }
    return NULL;
}

const Corpus *languages_corpus(Languages *languages) {
    if (!languages->corpus.catalog)
        corpus_collect(&languages->corpus, languages->runtime, languages->diags->sources);
    return &languages->corpus;
}

/* This leaves room for a wrong guess at the script's language, and for one that a command adds. */
enum { EDITION_LIMIT = 250 };
_Static_assert(EDITION_LIMIT + 2 <= LANGUAGE_LIMIT, "a locale must hold every edition");

static Span file_span(Languages *languages, const char *name) {
    return sources_add_cell(languages->diags->sources, name, 1, 1, str_from(""));
}

/* A sheet in the language that the script only seems to be in shows that the guess was wrong. */
static Edition *add_edition(Languages *languages, const char *code, bool has_sheet) {
    Edition *source = languages->editions.items;
    if (has_sheet && !languages->project->language && !strcmp(source->code, code)) {
        Edition guessed = *source;
        *source = (Edition){.code = "und", .scale = 1000};
        LIST_ADD(&languages->arena, languages->editions, guessed);
    }
    if (!languages_find(languages, code))
        LIST_ADD(&languages->arena, languages->editions, (Edition){.code = code, .scale = 1000});
    return languages_find(languages, code);
}

/* Files with other names, such as a glossary or an editor's lock, are nobody's language: NULL. */
static const char *language_of_file(Arena *arena, const char *name, Str *extension) {
    const char *dot = strrchr(name, '.');
    *extension = str_from(dot ? unicode_fold(arena, str_from(dot)) : "");
    return dot ? language_tag(arena, (Str){name, (size_t)(dot - name)}) : NULL;
}

static bool is_of_a_sheet(Str extension) {
    return str_is(extension, ".xlsx") || str_is(extension, ".csv");
}

NameList languages_list_sheets(Arena *arena, const Project *project) {
    NameList names = file_list(arena, path_join(arena, project->folder, LANGUAGE_FOLDER));
    NameList paths = {0};
    LIST_EACH (name, names) {
        Str extension;
        if (language_of_file(arena, *name, &extension) && is_of_a_sheet(extension))
            LIST_ADD(arena, paths,
                     path_join(arena, project->folder, path_join(arena, LANGUAGE_FOLDER, *name)));
    }
    return paths;
}

static void note_file(Languages *languages, const char *folder, const char *name) {
    Arena *arena = &languages->arena;
    Str extension;
    const char *code = language_of_file(arena, name, &extension);
    if (!code) return;
    bool is_sheet = is_of_a_sheet(extension);
    const char *path = path_join(arena, folder, name);
    if (str_is(extension, ".xls") || str_is(extension, ".ods") || str_is(extension, ".tsv"))
        diag_report(languages->diags, W8545, file_span(languages, path),
                    "this file is not read; save it as `%s.xlsx`", code);
    if (!is_sheet && !str_is(extension, ".toml")) return;
    if (languages->editions.count >= EDITION_LIMIT && !languages_find(languages, code)) {
        diag_report(languages->diags, E8540, file_span(languages, path),
                    "there are over %d languages", EDITION_LIMIT);
        return;
    }
    Edition *edition = add_edition(languages, code, is_sheet);
    const char **slot = is_sheet ? &edition->sheet : &edition->settings;
    if (*slot)
        diag_help(diag_report(languages->diags, E8540, file_span(languages, path),
                              "`%s` and `%s` are both for `%s`", *slot, path, code),
                  "move one of them out of `%s`", folder);
    *slot = path;
}

void languages_open(Languages *languages, Runtime *runtime, const Project *project,
                    Diagnostics *diags, const char *extra) {
    *languages = (Languages){.runtime = runtime, .project = project, .diags = diags};
    Arena *arena = &languages->arena;
    const char *code = project->language ? project->language
                                         : guess_language(&runtime->vm->program, diags->sources);
    LIST_ADD(arena, languages->editions, (Edition){.code = code, .scale = 1000});
    NameList names = file_list(arena, path_join(arena, project->folder, LANGUAGE_FOLDER));
    LIST_EACH (name, names) note_file(languages, LANGUAGE_FOLDER, *name);
    if (extra) add_edition(languages, extra, true);
    LIST_EACH (edition, languages->editions) {
        if (edition->settings) edition_read_settings(languages, edition);
        if (!edition->name) edition->name = language_own_name(arena, edition->code);
    }
}

void edition_add_entry(Edition *edition, uint64_t key, Str value) {
    wire_add_word(&edition->entries, key);
    wire_add_str(&edition->entries, value);
}

static void add_translation(Edition *edition, const CorpusText *text, uint64_t key, Buffer *value) {
    const Translation *translation = edition->translation;
    const Match *match = &translation->matches[text - translation->corpus->texts.items];
    if (!match->template.size) return;
    value->size = 0;
    wire_add_number(value, translation_row(translation, match->donor)->line);
    buffer_add(value, match->template);
    edition_add_entry(edition, key, buffer_str(value));
}

static void add_translations(Languages *languages, Edition *edition) {
    const Corpus *corpus = &languages->corpus;
    Buffer value = {0};
    for (uint32_t line = 1; line <= languages->runtime->vm->program.lines.count; line++) {
        const CorpusText *text = corpus_line(corpus, line);
        if (text) add_translation(edition, text, locale_key(KEY_LINE, line), &value);
    }
    LIST_EACH (text, corpus->texts) {
        if (value_is(text->text, OBJECT_STRING) && (!text->entry || text->kind == CATALOG_NAME))
            add_translation(edition, text,
                            locale_key(KEY_PHRASE, hash_bytes(value_str(text->text))), &value);
    }
    buffer_free(&value);
}

static void read_sheet(Languages *languages, Edition *edition) {
    Arena *arena = &languages->arena;
    const Project *project = languages->project;
    Translation *translation = ARENA_NEW(arena, Translation);
    *translation = (Translation){.corpus = languages_corpus(languages), .name = edition->sheet};
    Problem problem;
    const char *path = path_join(arena, project->folder, edition->sheet);
    Shelf *shelf = languages->shelf ? languages->shelf : &(Shelf){0};
    if (shelf_lend(shelf, path, project->encoding, &translation->book, &problem) &&
        translation_find_table(translation, &problem)) {
        edition->translation = translation;
        translation_match(translation, languages->diags);
        add_translations(languages, edition);
    } else {
        diag_report(languages->diags, E8540, file_span(languages, edition->sheet),
                    "cannot read `%s`: %s", edition->sheet, problem.text);
        workbook_destroy(&translation->book);
    }
}

static void write_edition(const Edition *edition, Buffer *out) {
    wire_add_str(out, str_from(edition->code));
    wire_add_str(out, str_from(edition->name));
    wire_add_number(out, edition->scale);
    wire_add_number(out, edition->fonts.count);
    LIST_EACH (font, edition->fonts) wire_add_str(out, str_from(*font));
    wire_add_str(out, str_from(edition->sheet ? edition->sheet : ""));
    wire_add_number(
        out, edition->translation ? edition->translation->table.at[COLUMN_TRANSLATION] + 1 : 0);
    wire_add_str(out, buffer_str(&edition->entries));
}

static void release_sheet(Edition *edition) {
    if (edition->translation) workbook_destroy(&edition->translation->book);
    edition->translation = NULL;
    buffer_free(&edition->entries);
}

void languages_attach(Languages *languages, const Edition *kept) {
    Buffer bytes = {0};
    wire_add_number(&bytes, LOCALE_VERSION);
    wire_add_number(&bytes, languages->editions.count);
    LIST_EACH (edition, languages->editions) {
        if (edition->sheet && (!kept || edition == kept)) read_sheet(languages, edition);
        edition_add_files(languages, edition);
        write_edition(edition, &bytes);
        if (edition != kept) release_sheet(edition);
    }
    program_attach(&languages->runtime->vm->program, LOCALE_ATTACHMENT, buffer_str(&bytes));
    buffer_free(&bytes);
}

void languages_close(Languages *languages) {
    LIST_EACH (edition, languages->editions) release_sheet(edition);
    corpus_destroy(&languages->corpus);
    map_free(&languages->assets);
    arena_destroy(&languages->arena);
}

void languages_load(Runtime *runtime, const Project *project, Shelf *shelf, Diagnostics *diags) {
    Languages languages;
    languages_open(&languages, runtime, project, diags, NULL);
    languages.shelf = shelf;
    languages_attach(&languages, NULL);
    languages_close(&languages);
}
