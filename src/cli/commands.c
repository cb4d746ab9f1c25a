/* The one list of commands. */
#include "cli/commands.h"

const Command COMMANDS[] = {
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
    {"completions", "Print the completions for a shell", command_completions},
    {"man", "Print the man page", command_man},
    {0},
};

static const Command *described;
static CommandWriter *describer;

static void pass_syntax(const Syntax *syntax) {
    describer(described, syntax);
}

/* A command's options lie on its own stack, beside the variables that they fill. So each is asked
 * for its help, and that goes to `write` instead. */
void commands_describe(CommandWriter *write) {
    char help[] = "--help";
    describer = write;
    set_help_writer(pass_syntax);
    for (described = COMMANDS; described->name; described++) described->run(1, (char *[]){help});
    set_help_writer(NULL);
}
