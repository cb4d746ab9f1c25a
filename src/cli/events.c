/* `butai events`: writes an event sheet, or refreshes its drop-down lists. It changes no cell. */
#include "cli/game.h"
#include "lang/screenplay/screenplay.h"

static const TableColumn JAPANESE_COLUMNS[EVENT_COLUMN_COUNT] = {
    {"時間", true}, {"場所", true}, {"キャラクター", true}, {"条件", true}, {"シーン", true}};

static void offer_choices(Production *production, Table *table) {
    static const uint32_t widths[EVENT_COLUMN_COUNT] = {14, 18, 18, 36, 26};
    for (EventColumn column = 0; column < EVENT_COLUMN_COUNT; column++) {
        StrList choices = production_list(production, column);
        table_set_up(table, column,
                     (ColumnSetup){.width = widths[column],
                                   .is_input = true,
                                   .choices = choices.items,
                                   .choice_count = choices.count});
    }
}

typedef struct {
    bool is_japanese, converts;
} Wishes;

/* The CSV file is kept, under a name that is no module's. */
static int convert(Arena *arena, const char *path, const char *file, Workbook *book) {
    const char *kept = str_format(arena, "%s.bak", path);
    const char *workbook = str_format(arena, "%.*sxlsx", (int)(strlen(path) - strlen("csv")), path);
    Problem problem;
    if (file_kind(kept) != FILE_MISSING)
        return usage_error("`%s.bak` is in the way, so nothing was written", file);
    if (!workbook_save(book, workbook, &problem))
        return usage_error("cannot write `%s`: %s", workbook, problem.text);
    const char *failure = file_rename(path, kept);
    if (failure) {
        file_delete(workbook);
        return usage_error("cannot rename `%s`, so nothing was written: %s", file, failure);
    }
    printf("Wrote `%s`, and kept the CSV file as `%s.bak`.\n", path_name(workbook), file);
    return EXIT_OK;
}

static int refresh(Names *names, const char *file, Wishes wishes) {
    const Project *project = names->project;
    const char *path = path_join(&names->arena, project->folder, file);
    bool is_new = file_kind(path) == FILE_MISSING;
    bool is_csv = path_has_extension(file, ".csv");
    if (is_csv && !wishes.converts) {
        printf("Left `%s` as it is: CSV holds no lists. `--convert` makes it a workbook.\n", file);
        return EXIT_OK;
    }
    Workbook book = {0};
    Table table;
    Problem problem;
    if (is_new)
        table = table_create(&book, "events", wishes.is_japanese ? JAPANESE_COLUMNS : EVENT_COLUMNS,
                             EVENT_COLUMN_COUNT);
    bool is_done =
        is_new || (workbook_open(&book, path, project->encoding, &problem) &&
                   table_find(&table, &book, EVENT_COLUMNS, EVENT_COLUMN_COUNT, &problem));
    if (is_done) {
        table.sheet->is_changed = true;
        offer_choices(names->production, &table);
        is_done = is_csv || workbook_save(&book, path, &problem);
    }
    int status = EXIT_OK;
    if (!is_done)
        status = usage_error("cannot write `%s`, so it is as it was: %s", file, problem.text);
    else if (is_csv)
        status = convert(&names->arena, path, file, &book);
    else
        printf(is_new ? "Wrote `%s`.\n" : "Refreshed the lists in `%s`.\n", file);
    workbook_destroy(&book);
    return status;
}

/* Only names are needed, so a game with errors, as one that lacks its sheet has, will do. */
static int write_sheets(Names *names, Wishes wishes) {
    if (!names->production) {
        names->production = production_create(names);
        production_prepare(names->production);
    }
    StrList files = production_event_files(names->production);
    int status = EXIT_OK;
    LIST_EACH (file, files) {
        if (refresh(names, file->data, wishes) != EXIT_OK) status = EXIT_USAGE;
    }
    if (files.count) return status;
    const char *stem = names->missing_events;
    if (!stem)
        stem =
            path_join(&names->arena, path_parent(&names->arena, names->project->entry), "events");
    status = refresh(names, str_format(&names->arena, "%s.xlsx", stem), wishes);
    if (status == EXIT_OK && !names->missing_events)
        printf("To use it, put `%s` in `%s`.\n",
               path_has_extension(names->project->entry, ".play") ? "@include events"
                                                                  : "mod events;",
               names->project->entry);
    return status;
}

int command_events(int argc, char **argv) {
    ProjectDesc desc = {0};
    const char *language = "en";
    Wishes wishes = {0};
    const Option options[] = {
        PROJECT_OPTIONS(desc),
        {"--convert", NULL, "Turn a CSV sheet into a workbook", .flag = &wishes.converts},
        {"--lang", "en|ja", "The language of a new sheet's header (default: en)",
         .text = &language},
    };
    Syntax syntax =
        GAME_SYNTAX("events [PATH]", "Writes the event sheet, or refreshes its drop-down lists.",
                    options, desc);
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    wishes.is_japanese = strcmp(language, "ja") == 0;
    if (!wishes.is_japanese && strcmp(language, "en") != 0)
        return usage_error("`--lang` is `en` or `ja`");
    if (check_encoding(desc.encoding) != EXIT_OK) return EXIT_USAGE;
    Game game = {.diags.sources = &game.sources};
    Names names = {.project = &game.project, .std_files = STD_FILES, .diags = &game.diags};
    if (project_open(&game.project, &desc, &game.diags) && names_load(&names)) {
        status = write_sheets(&names, wishes);
    } else {
        game_print_diagnostics(&game, false, false);
        status = EXIT_USAGE;
    }
    names_destroy(&names);
    game_close(&game);
    return status;
}
