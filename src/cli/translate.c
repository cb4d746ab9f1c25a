/* `butai translate`: creates or refreshes a translator's sheet. */
#include "base/unicode.h"
#include "check/text_fit.h"
#include "cli/studio.h"

/* The standard menus are built in for two languages, and a game's own needs no translation. */
static bool *choose_texts(Studio *studio) {
    const Corpus *corpus = languages_corpus(&studio->languages);
    const Edition *edition = studio->edition;
    Str language = {edition->code, strcspn(edition->code, "-")};
    bool has_menus = str_is(language, "en") || str_is(language, "ja");
    bool is_source = edition == studio->languages.editions.items;
    bool *is_wanted = ARENA_ARRAY(&studio->languages.arena, bool, corpus->texts.count);
    for (uint32_t i = 0; i < corpus->texts.count; i++)
        is_wanted[i] = (corpus->texts.items[i].is_std ? !has_menus : !is_source) ||
                       edition->translation->matches[i].donor;
    return is_wanted;
}

static Extent *measure_texts(Studio *studio, const bool *is_wanted) {
    Game *game = &studio->game;
    const Corpus *corpus = languages_corpus(&studio->languages);
    uint32_t language = (uint32_t)(studio->edition - studio->languages.editions.items);
    Extent *extents = ARENA_ARRAY(&studio->languages.arena, Extent, corpus->texts.count);
    TextFit *fit =
        text_fit_create(&(RouteSearch){game->runtime, &game->sources, game->project.state_cap});
    for (uint32_t i = 0; fit && i < corpus->texts.count; i++) {
        if (!is_wanted[i] || !corpus->texts.items[i].entry) continue;
        TextMeasure measure = text_fit_measure(fit, language, corpus->texts.items[i].entry);
        extents[i] = (Extent){measure.width, measure.limit, measure.overflows};
    }
    text_fit_destroy(fit);
    return extents;
}

static void print_tally(const char *name, Tally tally) {
    const struct {
        uint32_t count;
        const char *words;
    } parts[] = {{tally.stale, "stale"},
                 {tally.faulty, "with errors"},
                 {tally.overflowing, "too long"},
                 {tally.repeats, "repeated"},
                 {tally.unused, "unused"}};
    printf("%s: %u of %u translated", name, tally.translated, tally.total);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].count) printf(", %u %s", parts[i].count, parts[i].words);
    }
    putchar('\n');
}

/* A language has one sheet. The old one may hold what the other format cannot, so it is kept. */
static ExitStatus set_aside(Studio *studio) {
    Arena *arena = &studio->languages.arena;
    const char *folder = studio->game.project.folder;
    const char *old = studio->edition->sheet;
    const char *name = str_format(arena, "%s.bak", old);
    for (int n = 2; file_kind(path_join(arena, folder, name)) != FILE_MISSING; n++)
        name = str_format(arena, "%s.%d.bak", old, n);
    const char *failure =
        file_rename(path_join(arena, folder, old), path_join(arena, folder, name));
    if (failure) return usage_error("cannot rename `%s`: %s", old, failure);
    printf("%s is now %s\n", old, name);
    return EXIT_OK;
}

static ExitStatus save(Studio *studio, const char *format, Tally tally) {
    Arena *arena = &studio->languages.arena;
    const Edition *edition = studio->edition;
    Translation *translation = edition->translation;
    const char *name = edition->sheet;
    if (!name ||
        (format && !str_ends_with(str_from(unicode_fold(arena, str_from(name))), format))) {
        name = str_format(arena, LANGUAGE_FOLDER "/%s.%s", edition->code, format ? format : "xlsx");
        translation->table.sheet->name = edition->code;
        LIST_EACH (sheet, translation->book.sheets)
            (*sheet)->is_hidden = *sheet != translation->table.sheet;
    }
    const char *path = path_join(arena, studio->game.project.folder, name);
    const char *failure = file_make_directory(path_parent(arena, path));
    Problem problem;
    if (failure || !workbook_save(&translation->book, path, &problem))
        return usage_error("cannot write `%s`: %s", name, failure ? failure : problem.text);
    print_tally(name, tally);
    return edition->sheet && name != edition->sheet ? set_aside(studio) : EXIT_OK;
}

static ExitStatus refresh(Studio *studio, const char *format) {
    Edition *edition = studio->edition;
    Game *game = &studio->game;
    if (!edition->translation) {
        edition->translation = ARENA_NEW(&studio->languages.arena, Translation);
        edition->translation->corpus = languages_corpus(&studio->languages);
        translation_create(edition->translation, edition->code);
        translation_match(edition->translation, &game->diags);
    }
    const bool *is_wanted = choose_texts(studio);
    const Extent *extents = measure_texts(studio, is_wanted);
    ExitStatus status =
        save(studio, format,
             translation_refresh(edition->translation, &game->sources, is_wanted, extents));
    if (status != EXIT_OK || !game->diags.error_count) return status;
    /* The rows have moved, so their errors are found again where they are now. */
    Diagnostics diags = {.sources = &game->sources};
    Languages again;
    languages_open(&again, game->runtime, &game->project, &diags, NULL);
    languages_attach(&again, languages_find(&again, edition->code));
    fflush(stdout);
    print_diagnostics(&diags, false);
    languages_close(&again);
    diag_destroy(&diags);
    return EXIT_GAME_ERRORS;
}

int command_translate(int argc, char **argv) {
    ProjectDesc desc = {0};
    const char *language = NULL;
    const char *format = NULL;
    const Option options[] = {
        {"--lang", "TAG", "The language to translate into, such as en or pt-BR", .text = &language},
        {"--format", "xlsx|csv", "The kind of sheet (default: as it is, and xlsx for a new one)",
         .text = &format},
        PROJECT_OPTIONS(desc),
    };
    Syntax syntax =
        GAME_SYNTAX("translate [PATH] --lang TAG [OPTIONS]",
                    "Creates or refreshes a translator's sheet in lang/.", options, desc);
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (!language) return usage_error("name the language with `--lang`, as in `--lang en`");
    if (format && strcmp(format, "xlsx") != 0 && strcmp(format, "csv") != 0)
        return usage_error("`--format` takes `xlsx` or `csv`");
    Studio studio;
    status = studio_open(&studio, &desc, language, true);
    if (status == EXIT_OK) status = refresh(&studio, format);
    studio_close(&studio);
    return status;
}
