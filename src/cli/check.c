/* `butai check` */
#include "cli/against.h"
#include "cli/prove.h"

static const char *const CHECKER_NAMES[] = {"automatic", "enumerating", "symbolic"};

static void print_summary(const Diagnostics *diags) {
    uint32_t errors = 0;
    LIST_EACH (diag, diags->list) errors += diag_is_error((*diag)->code);
    uint32_t warnings = diags->list.count - errors;
    if (!diags->list.count) {
        puts("no diagnostics");
        return;
    }
    fprintf(stderr, "%u error%s, %u warning%s; `butai explain %s` tells more\n", errors,
            errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s",
            diag_code_name(diags->list.items[0]->code));
}

int command_check(int argc, char **argv) {
    ProjectDesc desc = {0};
    const char *checker_name = CHECKER_NAMES[CHECKER_AUTOMATIC];
    const char *against = NULL;
    bool as_json = false;
    bool denies_warnings = false;
    const Option options[] = {
        {"--json", NULL, "Print one JSON object for each diagnostic", .flag = &as_json},
        {"--deny-warnings", NULL, "Fail on warnings too", .flag = &denies_warnings},
        {"--checker", "enumerating|symbolic", "Use only that checker", .text = &checker_name},
        {"--against", "OLD_BUILD", "Tell which saves of an earlier build this version breaks",
         .text = &against},
        PROJECT_OPTIONS(desc),
    };
    Syntax syntax = GAME_SYNTAX("check [PATH] [OPTIONS]", "Compiles a game and proves its story.",
                                options, desc);
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    CheckerKind checker = 0;
    while (checker < COUNT_OF(CHECKER_NAMES) && strcmp(CHECKER_NAMES[checker], checker_name) != 0)
        checker++;
    if (checker == COUNT_OF(CHECKER_NAMES))
        return usage_error("`--checker` takes `automatic`, `enumerating` or `symbolic`");
    Game game;
    status = game_open(&game, &desc);
    if (status == EXIT_OK)
        status = game_prove(&game, &(ProofOptions){.checker = checker});
    else if (game.runtime)
        game_check_files(&game);
    if (status == EXIT_OK && against) status = check_against(&game, against);
    if (status == EXIT_OK && denies_warnings && game.diags.list.count) status = EXIT_GAME_ERRORS;
    game_print_diagnostics(&game, as_json, true);
    if (!as_json) print_summary(&game.diags);
    game_close(&game);
    return status;
}
