#include "cli/command.h"
#include "lang/project.h"

static const struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} COMMANDS[] = {
    {"init", "Start a new game", command_init},
    {"check", "Compile a game and prove its story", command_check},
    {"play", "Play a game in the terminal", command_play},
    {"run", "Play a game in a window", command_run},
    {"route", "Find the way to a line, or ways that show every line", command_route},
    {"shot", "Save the picture at a line", command_shot},
    {"build", "Make a folder to ship", command_build},
    {"expand", "Print the Kagari that a screenplay or an event sheet stands for", command_expand},
    {"events", "Write or refresh an event sheet", command_events},
    {"translate", "Write or refresh the sheet for a language", command_translate},
    {"voices", "Write recording scripts, and list missing voices", command_voices},
    {"hsl", "Convert an HSL file between text and binary", command_hsl},
    {"anim", "Trace or draw a sprite animation", command_anim},
    {"map", "Draw a field map, or list its tiles", command_map},
    {"signal", "Run a signal function over some samples", command_signal},
    {"report", "Write a site that maps the story", command_report},
    {"fmt", "Format source files", command_fmt},
    {"lsp", "Serve an editor", command_lsp},
    {"doc", "Write the reference of the standard library", command_doc},
    {"explain", "Describe a diagnostic code", command_explain},
    {"call", "Run one function and print its result", command_call},
};

static void print_usage(FILE *stream) {
    fputs("Butai: an engine for story games.\n\nUsage: butai COMMAND [ARGUMENTS]\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-9s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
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
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (str_is(search.word, COMMANDS[i].name)) return COMMANDS[i].run(argc - 2, argv + 2);
        near_miss_offer(&search, str_from(COMMANDS[i].name));
    }
    if (search.best.data)
        return usage_error("unknown command `%s`; did you mean `%.*s`?", argv[1],
                           STR_ARG(search.best));
    return usage_error("unknown command `%s`; `butai --help` lists them", argv[1]);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    int status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_OK)
        return usage_error("cannot write the output");
    return status;
}
