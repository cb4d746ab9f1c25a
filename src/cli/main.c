/* `butai`: finds the command that its first argument names. */
#include "cli/built.h"
#include "cli/commands.h"
#include "lang/project.h"
#include "text/font.h"

static void print_usage(FILE *stream) {
    fputs("Butai: an engine for story games.\n\nUsage: butai COMMAND [ARGUMENTS]\n\n", stream);
    for (const Command *command = COMMANDS; command->name; command++)
        fprintf(stream, "  %-11s %s\n", command->name, command->summary);
    fputs("\n`butai COMMAND --help` tells more.\n", stream);
}

static int dispatch(int argc, char **argv) {
    NearMiss search = {.word = str_from(argv[1])};
    if (str_is(search.word, "--help") || str_is(search.word, "-h") || str_is(search.word, "help")) {
        print_usage(stdout);
        return EXIT_OK;
    }
    if (str_is(search.word, "--version")) {
        puts("butai " BUTAI_VERSION " (Kagari " LANGUAGE_VERSION ")");
        return EXIT_OK;
    }
    for (const Command *command = COMMANDS; command->name; command++) {
        if (str_is(search.word, command->name)) return command->run(argc - 2, argv + 2);
        near_miss_offer(&search, str_from(command->name));
    }
    if (search.best.data)
        return usage_error("unknown command `%s`; did you mean `%.*s`?", argv[1],
                           STR_ARG(search.best));
    return usage_error("unknown command `%s`; `butai --help` lists them", argv[1]);
}

/* The font that games are shipped with comes before the machine's, which may be missing. */
static void find_font(Arena *arena) {
    const char *fonts = path_join(arena, built_runtime_folder(arena), FONT_FOLDER_NAME);
    if (file_kind(fonts) == FILE_DIRECTORY) font_set_default_directory(fonts);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    Arena arena = {0};
    find_font(&arena);
    int status = dispatch(argc, argv);
    arena_destroy(&arena);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_OK)
        return usage_error("cannot write the output");
    return status;
}
