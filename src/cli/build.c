/* `butai build`: the packed game, and a copy of the `runtime` folder that lies beside `butai`. */
#include "base/install.h"
#include "cli/built.h"
#include "cli/prove.h"
#include "story/ids.h"
#include "vm/pack.h"

typedef struct {
    ProjectDesc project;
    const char *folder;
    bool allows_undecided;
} BuildOptions;

static bool has_reported(const Diagnostics *diags, DiagCode code) {
    LIST_EACH (diag, diags->list)
        if ((*diag)->code == code) return true;
    return false;
}

static ExitStatus refuse(const char *reason) {
    usage_error("nothing was built: %s", reason);
    return EXIT_GAME_ERRORS;
}

static ExitStatus prove(Game *game, const BuildOptions *options) {
    ProofOptions proof = {0};
    ExitStatus status = game_open(game, &options->project);
    if (status == EXIT_OK) status = game_prove(game, &proof);
    game_print_diagnostics(game, false, true);
    if (status == EXIT_GAME_ERRORS) return refuse("the game has errors");
    if (status != EXIT_OK) return status;
    if (!game->runtime->vm->program.entries.count)
        return refuse("the game has no entry; mark a scene with `#[entry]`");
    if (has_reported(&game->diags, W8503))
        return refuse("a screenplay has names that are undecided or misspelt (W8503)");
    if (proof.may_hide_error && !options->allows_undecided) {
        return refuse("the proof is unfinished, and what is left could hide an error; "
                      "`--allow-undecided` builds all the same");
    }
    return EXIT_OK;
}

static void add_pack(Install *install, Game *game) {
    FILE *file = install_create(install, PACK_FILE_NAME, false);
    if (!file) return;
    Buffer reason = {0};
    if (!pack_write(game->runtime->vm, &game->sources, file, &reason))
        install->failure = str_format(&install->arena, "cannot pack the game: %s", reason.data);
    install_close(install, file);
    buffer_free(&reason);
}

static void add_runtime(Install *install) {
    Arena *arena = &install->arena;
    const char *runtime = built_runtime_folder(arena);
    if (file_kind(path_join(arena, runtime, PLAYER_FILE_NAME)) == FILE_REGULAR)
        install_copy_folder(install, runtime);
    else if (!install->failure)
        install->failure = str_format(arena, "there is no player to ship in `%s`", runtime);
}

static ExitStatus write_build(Game *game, const char *folder) {
    Install install;
    install_begin(&install, folder);
    add_runtime(&install);
    /* A build must never carry ids that the project's file does not record. */
    if (!install.failure) install.failure = ids_update(game->runtime);
    ids_attach(game->runtime);
    add_pack(&install, game);
    install_commit(&install);
    ExitStatus status = install.failure ? usage_error("%s", install.failure) : EXIT_OK;
    if (status == EXIT_OK)
        printf("built %s\n", path_join(&install.arena, folder, PLAYER_FILE_NAME));
    install_end(&install);
    return status;
}

int command_build(int argc, char **argv) {
    BuildOptions chosen = {0};
    const Option options[] = {
        {"-o", "DIR", "The folder to ship; an earlier build in it is replaced",
         .text = &chosen.folder},
        {"--allow-undecided", NULL, "Build even if a proof could not be finished",
         .flag = &chosen.allows_undecided},
        PROJECT_OPTIONS(chosen.project),
    };
    Syntax syntax = GAME_SYNTAX("build [PATH] -o DIR [OPTIONS]",
                                "Checks a game, and makes a folder that plays it anywhere.",
                                options, chosen.project);
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (!chosen.folder || !*chosen.folder) return usage_error("`build` needs `-o DIR`");
    Game game;
    status = prove(&game, &chosen);
    if (status == EXIT_OK) status = write_build(&game, chosen.folder);
    game_close(&game);
    return status;
}
