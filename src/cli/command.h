/* The commands of `butai`, and how they take their arguments. */
#pragma once

#include "base/file.h"

/* A headless run has more; see docs/commands.md. */
typedef enum { EXIT_OK, EXIT_GAME_ERRORS, EXIT_USAGE } ExitStatus;

/* Exactly one of the destinations is set. */
typedef struct {
    const char *name;       /* With its dashes. */
    const char *value_name; /* NULL for a flag. Shells complete FILE, DIR, CODE and `a|b`. */
    const char *help;
    bool *flag;
    const char **text;
    uint64_t *number;
    NameList *list; /* May be repeated. The caller frees it. */
    bool *given;    /* Optional, and besides the destination. */
} Option;

typedef struct {
    const char *usage; /* What follows `butai`. Its second word is completed like a value_name. */
    const char *summary;
    const Option *options;
    size_t option_count;
    const char **operands; /* Filled in order; those not given are left alone. */
    size_t least_operands, most_operands;
} Syntax;

/* `argv` starts after the command's name. False if the command should stop, with `status`:
 * after `--help`, or a mistake, which this reports. */
bool parse_arguments(const Syntax *syntax, int argc, char **argv, int *status);
/* Prints "butai: MESSAGE" to stderr and returns EXIT_USAGE. */
int usage_error(const char *format, ...) PRINTF_LIKE(1, 2);
/* What messages say in place of "butai". */
void set_program_name(const char *name);
/* Who answers `--help`; NULL for the usual text. */
typedef void HelpWriter(const Syntax *syntax);
void set_help_writer(HelpWriter *write);

/* Each returns the exit status. */
int command_init(int argc, char **argv);
int command_run(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_check(int argc, char **argv);
int command_play(int argc, char **argv);
int command_route(int argc, char **argv);
int command_shot(int argc, char **argv);
int command_call(int argc, char **argv);
int command_build(int argc, char **argv);
int command_expand(int argc, char **argv);
int command_events(int argc, char **argv);
int command_translate(int argc, char **argv);
int command_voices(int argc, char **argv);
int command_hsl(int argc, char **argv);
int command_anim(int argc, char **argv);
int command_map(int argc, char **argv);
int command_signal(int argc, char **argv);
int command_report(int argc, char **argv);
int command_fmt(int argc, char **argv);
int command_lsp(int argc, char **argv);
int command_doc(int argc, char **argv);
