/* The commands of `butai` as data, from which its help, its man page and its completions come. */
#pragma once

#include "cli/command.h"

typedef struct {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} Command;

/* The last has no name. */
extern const Command COMMANDS[];

typedef void CommandWriter(const Command *command, const Syntax *syntax);
/* Calls `write` for each command, with the very Syntax that the command parses by. */
void commands_describe(CommandWriter *write);

int command_completions(int argc, char **argv);
int command_man(int argc, char **argv);
