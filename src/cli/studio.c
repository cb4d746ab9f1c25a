#include "cli/studio.h"

#include "story/ids.h"

static ExitStatus print_errors(Studio *studio) {
    game_print_diagnostics(&studio->game, false, false);
    return EXIT_GAME_ERRORS;
}

ExitStatus studio_open(Studio *studio, const ProjectDesc *desc, const char *language,
                       bool is_translating) {
    *studio = (Studio){0};
    Game *game = &studio->game;
    ExitStatus status = game_compile(game, desc);
    if (status != EXIT_OK) {
        print_errors(studio);
        return status;
    }
    const char *code = language ? language_tag(&game->project.arena, str_from(language)) : NULL;
    if (language && !code)
        return usage_error("`%s` is not a language's tag, such as `en`, `ja` or `pt-BR`", language);
    Languages *languages = &studio->languages;
    languages_open(languages, game->runtime, &game->project, &game->diags,
                   is_translating ? code : NULL);
    if (game->diags.error_count) return print_errors(studio);
    studio->edition = code ? languages_find(languages, code) : languages->editions.items;
    if (!studio->edition)
        return usage_error("the game is not in `%s`; `butai translate --lang %s` starts on that",
                           code, code);
    const char *failure = ids_update(game->runtime);
    if (failure) return usage_error("%s", failure);
    languages_attach(languages, studio->edition);
    if (!studio->edition->sheet || studio->edition->translation) return EXIT_OK;
    print_errors(studio);
    return EXIT_USAGE;
}

void studio_close(Studio *studio) {
    languages_close(&studio->languages);
    game_close(&studio->game);
}
