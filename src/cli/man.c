/* `butai man`: the man page, in roff, from the tables that the commands parse by. */
#include "cli/commands.h"

static const char HEAD[] =
    ".TH BUTAI 1 \"\" \"Butai " BUTAI_VERSION "\" \"User Commands\"\n"
    ".nh\n"
    ".ad l\n"
    ".SH NAME\n"
    "butai \\- write, prove, play and ship story games\n"
    ".SH SYNOPSIS\n"
    ".B butai\n"
    ".I COMMAND\n"
    ".RI [ ARGUMENTS ]\n"
    ".br\n"
    ".B butai \\-\\-help\n"
    "|\n"
    ".B \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "Butai is an engine for story games, written as screenplays or in Kagari.\n"
    "Its compiler proves the staging of every route before anyone plays.\n"
    ".PP\n"
    "A game's PATH is a project's folder, its manifest, or one source file.\n"
    "The default is the nearest\n"
    ".I kagari.toml\n"
    "upward.\n"
    ".SH COMMANDS\n";

static const char TAIL[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nTurns off the colours of diagnostics.\n"
    ".TP\n.B BUTAI_GPU\nDraws only with that kind of driver:\n.B vulkan\nor\n.BR gl .\n"
    ".TP\n.B BUTAI_TRACE\nNames a file to which the player adds the time of each event.\n"
    ".SH FILES\n"
    ".TP\n.I kagari.toml\nA game's manifest.\n"
    ".TP\n.I butai.ids\nThe ids of its lines, to be committed with it.\n"
    ".TP\n.I $XDG_DATA_HOME/butai/NAME\nA game's saves and settings, by default under\n"
    ".IR \\(ti/.local/share .\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nSuccess, with or without warnings.\n"
    ".TP\n.B 1\nThe game has errors.\n"
    ".TP\n.B 2\nBad usage, or input that cannot be read.\n"
    ".TP\n.B 3\nA headless game crashed.\n"
    ".TP\n.B 4\nThe GPU failed.\n"
    ".TP\n.B 5\nA headless script is wrong, or its output cannot be written.\n"
    ".SH EXAMPLES\n"
    ".nf\n"
    "butai init harbour\n"
    "butai run harbour\n"
    "butai build harbour \\-o dist\n"
    ".fi\n"
    ".SH SEE ALSO\n"
    "The manual, which begins at\n"
    ".I share/doc/butai/README.md\n"
    "under the prefix where Butai is installed.\n";

/* What stands between backticks is set in bold. */
static void print_roff(const char *text) {
    for (bool is_code = false; *text; text++) {
        if (*text == '`') {
            is_code = !is_code;
            fputs(is_code ? "\\fB" : "\\fR", stdout);
        } else if (*text == '\\') {
            fputs("\\e", stdout);
        } else if (*text == '-') {
            fputs("\\-", stdout);
        } else {
            putchar(*text);
        }
    }
}

/* `\&` keeps a line that starts with a point from being taken for a request. */
static void print_line(const char *text) {
    fputs("\\&", stdout);
    print_roff(text);
    putchar('\n');
}

static void print_command(const Command *command, const Syntax *syntax) {
    (void)command;
    fputs(".SS butai ", stdout);
    print_line(syntax->usage);
    print_line(syntax->summary);
    for (size_t i = 0; i < syntax->option_count; i++) {
        const Option *option = &syntax->options[i];
        fputs(".TP\n\\fB", stdout);
        print_roff(option->name);
        if (option->value_name) {
            fputs(" \\fI", stdout);
            print_roff(option->value_name);
        }
        fputs("\\fR\n", stdout);
        print_line(option->help);
    }
}

int command_man(int argc, char **argv) {
    Syntax syntax = {.usage = "man", .summary = "Prints the man page, for `man -l -`."};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    fputs(HEAD, stdout);
    commands_describe(print_command);
    fputs(TAIL, stdout);
    return EXIT_OK;
}
