/* `butai expand`: prints the Kagari that a game's screenplays and event sheets stand for. */
#include "cli/game.h"

/* `src/story.play.kix` stands for `src/story.play`. */
static Str written_file(const Source *generated) {
    return (Str){generated->name, strlen(generated->name) - strlen(".kix")};
}

/* A module can be generated in two parts, with other modules between them. */
static void add_module(const Sources *sources, const char *name, Buffer *out) {
    Str file = {0};
    LIST_EACH (source, sources->files) {
        if (!(*source)->links.count || strcmp((*source)->name, name) != 0) continue;
        if (!file.data) {
            file = written_file(*source);
            buffer_add(out, str_from(out->size ? "\n// Generated from " : "// Generated from "));
            for (size_t i = 0; i < file.size; i++)
                buffer_add_char(out, (char)((uint8_t)file.data[i] < ' ' ? '?' : file.data[i]));
        }
        buffer_add(out, (*source)->text);
    }
}

static int print_modules(const Game *game, const char *only) {
    Buffer text = {0};
    Interner printed = {0};
    LIST_EACH (source, game->sources.files) {
        if (!(*source)->links.count || (only && !str_is(written_file(*source), only))) continue;
        uint32_t count = printed.strings.count;
        if (interner_add(&printed, str_from((*source)->name)) == count)
            add_module(&game->sources, (*source)->name, &text);
    }
    fputs(buffer_str(&text).data, stdout);
    int status = text.size ? EXIT_OK
                 : only ? usage_error("no module of the game is the screenplay or sheet `%s`", only)
                        : usage_error("the game has no screenplay or event sheet");
    interner_free(&printed);
    buffer_free(&text);
    return status;
}

int command_expand(int argc, char **argv) {
    ProjectDesc desc = {0};
    const char *only = NULL;
    const Option options[] = {
        PROJECT_OPTIONS(desc),
        {"--only", "FILE", "Just the module that this screenplay or sheet is", .text = &only},
    };
    Syntax syntax = GAME_SYNTAX("expand [PATH]",
                                "Prints the Kagari that screenplays and event sheets stand for.",
                                options, desc);
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    Game game;
    status = game_open_to_run(&game, &desc);
    if (status == EXIT_OK) status = print_modules(&game, only);
    game_close(&game);
    return status;
}
