/* Opening and compiling the game that a command names, and reporting on it. */
#pragma once

#include "cli/start.h"
#include "lang/compile.h"
#include "studio/shelf.h"

/* It holds pointers into itself, so it must stay where it is. */
typedef struct {
    Sources sources;
    Diagnostics diags;
    Project project;
    Runtime *runtime;
} Game;

/* clang-format off */
#define ENCODING_OPTION(name) \
    {"--encoding", "NAME", "The encoding of text files that are not Unicode", .text = &(name)}
/* The options that find a game. A command's PATH operand goes in `path` too. */
#define PROJECT_OPTIONS(desc) \
    {"--manifest-path", "FILE", "The game's kagari.toml, instead of PATH", .text = &(desc).path}, \
    ENCODING_OPTION((desc).encoding)
/* clang-format on */

/* Of a command whose only operand is PATH. `options` is an array. */
#define GAME_SYNTAX(usage, summary, options, desc)                                                 \
    ((Syntax){usage, summary, options, COUNT_OF(options), &(desc).path, 0, 1})

/* For a command that reads files without opening a game. `name` may be NULL. */
ExitStatus check_encoding(const char *name);

/* Compiles the game, printing nothing. Close it whatever this returns. */
ExitStatus game_open(Game *game, const ProjectDesc *desc);
/* The same without its translations, for the commands that write those. */
ExitStatus game_compile(Game *game, const ProjectDesc *desc);
/* Like game_open, with a condition, or NULL, to compile along with it. */
ExitStatus game_open_with(Game *game, const ProjectDesc *desc, Condition *condition);
/* Like game_open, with a shelf that keeps its translators' sheets from one time to the next. */
ExitStatus game_reopen(Game *game, const ProjectDesc *desc, Shelf *shelf);
/* Opens what `butai build` made, or prints why it cannot. Of the Project it has only the name. */
ExitStatus game_open_built(Game *game, const char *path);
/* Opens either kind, and prints the errors if there are any: for commands that go on to run it. */
ExitStatus game_open_to_run(Game *game, const ProjectDesc *desc);
void game_close(Game *game);

/* After the story's proofs, which see what renders do with sprites. */
void game_check_sprites(Game *game);

/* To stderr for people, or to stdout as JSON. */
void game_print_diagnostics(Game *game, bool as_json, bool with_warnings);
/* By its path or its own name. Negative, after a report, unless there is just one. */
int64_t game_find_function(Game *game, const char *name);
/* Prints the Vm's fault to stderr, and returns EXIT_GAME_ERRORS. */
ExitStatus game_print_fault(Game *game);

/* Fills in the entry and its arguments, or reports why it cannot. */
ExitStatus game_choose_start(Game *game, const StartDesc *start, StoryDesc *story);
