/* `butai fmt` */
#include "base/encode.h"
#include "base/folder.h"
#include "base/unicode.h"
#include "cli/game.h"
#include "lang/format/format.h"

typedef struct {
    Arena arena;
    const char *encoding;
    bool only_checks;
    int status;
} Formatting;

static void fail(Formatting *run, int status) {
    run->status = MAX(run->status, status);
}

static const char *rewrite(const char *path, const char *encoding, Str old, Str new) {
    Buffer original = {0};
    Buffer text = {0};
    Buffer bytes = {0};
    const char *failure = file_read(path, SOURCE_SIZE_LIMIT, &original);
    if (!failure && !(unicode_decode(buffer_str(&original), encoding, &text) &&
                      str_equal(buffer_str(&text), old)))
        failure = "it has changed meanwhile";
    if (!failure && !encode_like(new, buffer_str(&original), encoding, &bytes))
        failure = "its encoding would not keep its text";
    if (!failure) failure = file_replace(path, buffer_str(&bytes));
    buffer_free(&original);
    buffer_free(&text);
    buffer_free(&bytes);
    return failure;
}

/* `file` is relative to the project's folder. */
static void format_file(Formatting *run, const Project *project, const char *file) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    Buffer text = {0};
    Source *source = project_read(project, file, E1002, (Span){0}, &diags);
    if (!source || !format_source(source, &diags, &text)) {
        print_diagnostics(&diags, false);
        fail(run, source ? EXIT_GAME_ERRORS : EXIT_USAGE);
    } else if (!str_equal(source->text, buffer_str(&text))) {
        const char *failure = run->only_checks
                                  ? NULL
                                  : rewrite(path_join(&run->arena, project->folder, file),
                                            project->encoding, source->text, buffer_str(&text));
        if (failure)
            fail(run, usage_error("cannot write `%s`: %s", file, failure));
        else
            puts(file);
        if (run->only_checks) fail(run, EXIT_GAME_ERRORS);
    }
    buffer_free(&text);
    diag_destroy(&diags);
    sources_destroy(&sources);
}

static void format_folder(Formatting *run, const Project *project) {
    NameList files = folder_files(&run->arena, project->folder, "");
    LIST_EACH (file, files) {
        if (format_takes(*file)) format_file(run, project, *file);
    }
}

/* A game's manifest can name its encoding. Any other folder or file is taken as it is. */
static void format_path(Formatting *run, const char *path) {
    bool is_folder = path && file_kind(path) == FILE_DIRECTORY;
    if (is_folder && file_kind(path_join(&run->arena, path, MANIFEST_NAME)) == FILE_MISSING) {
        format_folder(run, &(Project){.folder = path, .encoding = run->encoding});
    } else if (path && !is_folder && format_takes(path)) {
        format_file(run, &(Project){.folder = "", .encoding = run->encoding}, path);
    } else if (path && !is_folder && !str_ends_with(str_from(path), ".toml")) {
        fail(run, usage_error("`%s` is not a folder, or a .kis, .kix or .play file", path));
    } else {
        Game game = {.diags.sources = &game.sources};
        if (project_open(&game.project, &(ProjectDesc){.path = path, .encoding = run->encoding},
                         &game.diags)) {
            format_folder(run, &game.project);
        } else {
            game_print_diagnostics(&game, false, false);
            fail(run, EXIT_USAGE);
        }
        game_close(&game);
    }
}

int command_fmt(int argc, char **argv) {
    Formatting run = {0};
    const Option options[] = {
        {"--check", NULL, "Change nothing, and fail if a file is not formatted",
         .flag = &run.only_checks},
        ENCODING_OPTION(run.encoding),
    };
    const char **paths = ARENA_ARRAY(&run.arena, const char *, argc + 1);
    Syntax syntax = {"fmt [PATH...] [OPTIONS]",
                     "Formats Kagari files and screenplays, and lists those that change.",
                     options,
                     COUNT_OF(options),
                     paths,
                     0,
                     (size_t)argc};
    if (parse_arguments(&syntax, argc, argv, &run.status)) {
        run.status = check_encoding(run.encoding);
        size_t count = 1; /* Without a path, the NULL in its place stands for the nearest game. */
        while (count < (size_t)argc && paths[count]) count++;
        if (run.status == EXIT_OK)
            for (size_t i = 0; i < count; i++) format_path(&run, paths[i]);
    }
    arena_destroy(&run.arena);
    return run.status;
}
