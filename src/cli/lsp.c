/* `butai lsp` */
#include "base/process.h"
#include "cli/prove.h"
#include "lsp/prover.h"
#include "lsp/server.h"

static int prove_drafts(const char *root) {
    Arena arena = {0};
    Game game;
    ExitStatus status =
        game_open(&game, &(ProjectDesc){.path = root, .drafts = prover_read_drafts(&arena)});
    if (status != EXIT_OK && game.runtime) game_check_files(&game);
    prover_report(&game.diags, &game.project, root, false);
    if (status == EXIT_OK) {
        game_prove(&game, &(ProofOptions){0});
        prover_report(&game.diags, &game.project, root, true);
    }
    game_close(&game);
    arena_destroy(&arena);
    return EXIT_OK;
}

int command_lsp(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[0], PROVER_FLAG) == 0) return prove_drafts(argv[1]);
    bool uses_stdio = true;
    const Option options[] = {
        {"--stdio", NULL, "Changes nothing; some editors pass it", .flag = &uses_stdio}};
    Syntax syntax = {.usage = "lsp",
                     .summary = "Serves an editor, by the Language Server Protocol over stdio.",
                     .options = options,
                     .option_count = COUNT_OF(options)};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    return lsp_serve(BUTAI_VERSION, input_read);
}
