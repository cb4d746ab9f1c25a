/* Starting a compiled game and reporting on it. The shipped player has this too, so it knows no
 * compiler. */
#pragma once

#include "cli/command.h"
#include "story/story.h"

/* The options that say where a story starts. */
typedef struct {
    const char *entry;
    NameList arguments;
} StartDesc;

#define START_OPTIONS(desc)                                                                        \
    {"--entry", "NAME", "The entry scene (default: Main, or the only one)",                        \
     .text = &(desc).entry},                                                                       \
    {                                                                                              \
        "--arg", "VALUE", "The entry's next argument (default: its type's first value)",           \
            .list = &(desc).arguments                                                              \
    }

/* Fills in the entry and its arguments, or reports why it cannot. */
ExitStatus choose_start(Vm *vm, const StartDesc *start, StoryDesc *story);

/* To stderr, for people. */
void print_diagnostics(Diagnostics *diags, bool with_warnings);
/* Says so if some were dropped. */
void print_overflow(const Diagnostics *diags);
