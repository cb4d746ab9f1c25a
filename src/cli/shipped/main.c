/* The player that `butai build` ships. It plays the pack that lies beside it. */
#include "base/install.h"
#include "cli/built.h"
#include "cli/launch.h"
#include "draw/driver.h"
#include "text/font.h"
#include "vm/pack.h"

static int verify(const Program *program) {
    Buffer reason = {0};
    int status = pack_check_assets(program, &reason)
                     ? EXIT_OK
                     : usage_error("`" PACK_FILE_NAME "` is not whole: %s", reason.data);
    if (status == EXIT_OK) puts("the game's files are whole");
    buffer_free(&reason);
    return status;
}

static int play(const LaunchOptions *options, bool only_verifies) {
    if (!only_verifies) driver_begin_loading();
    Arena arena = {0};
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    Runtime *runtime = runtime_create();
    const char *folder = install_own_folder(&arena);
    if (!folder) folder = ".";
    font_set_default_directory(path_join(&arena, folder, FONT_FOLDER_NAME));
    int status = built_open(path_join(&arena, folder, PACK_FILE_NAME), runtime, &sources);
    if (status == EXIT_OK)
        status = only_verifies
                     ? verify(&runtime->vm->program)
                     : launch(options, &(LaunchGame){.runtime = runtime, .diags = &diags});
    driver_end_loading();
    runtime_destroy(runtime);
    diag_destroy(&diags);
    sources_destroy(&sources);
    arena_destroy(&arena);
    return status;
}

int main(int argc, char **argv) {
    set_program_name(PLAYER_FILE_NAME);
    LaunchOptions chosen = {.seed = 1};
    bool only_verifies = false;
    const Option options[] = {
        LAUNCH_OPTIONS(chosen),
        {"--verify", NULL, "Check all of the game's files, and do not play",
         .flag = &only_verifies},
    };
    Syntax syntax = {.usage = "[OPTIONS]",
                     .summary = "Plays the game. Made with Butai " BUTAI_VERSION ".",
                     .options = options,
                     .option_count = COUNT_OF(options)};
    int status;
    if (parse_arguments(&syntax, argc - 1, argv + 1, &status) &&
        (status = launch_check_options(&chosen)) == EXIT_OK)
        status = play(&chosen, only_verifies);
    LIST_FREE(chosen.start.arguments);
    return status;
}
