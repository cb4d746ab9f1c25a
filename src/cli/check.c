/* `butai check` */
#include <time.h>
#include <unistd.h>

#include "check/assets.h"
#include "check/check.h"
#include "cli/game.h"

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

#define ERASE_LINE "\r\033[K"

static struct {
    time_t latest;
    bool is_shown;
} progress;

/* Once a second, and not at all for a check that takes less than one. */
static void show_progress(const char *task, uint32_t done, uint32_t total) {
    time_t now = time(NULL);
    if (!progress.latest) progress.latest = now + 1;
    if (now <= progress.latest) return;
    progress.latest = now;
    progress.is_shown = true;
    fprintf(stderr, ERASE_LINE "%s: %.0f%%", task, 100.0 * done / total);
}

int command_check(int argc, char **argv) {
    ProjectDesc desc = {0};
    const char *checker_name = CHECKER_NAMES[CHECKER_AUTOMATIC];
    bool as_json = false;
    bool denies_warnings = false;
    const Option options[] = {
        {"--json", NULL, "Print one JSON object for each diagnostic", .flag = &as_json},
        {"--deny-warnings", NULL, "Fail on warnings too", .flag = &denies_warnings},
        {"--checker", "NAME", "Use only the `enumerating` or the `symbolic` checker",
         .text = &checker_name},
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
    if (game.runtime) check_assets(&game.runtime->vm->program, &game.diags);
    if (status == EXIT_OK) {
        const Project *project = &game.project;
        check_story(&(CheckDesc){game.runtime, &game.diags, project->state_cap, project->screen_cap,
                                 project->keyframe_check, project->saturation_check, checker,
                                 isatty(STDERR_FILENO) ? show_progress : NULL});
        if (progress.is_shown) fputs(ERASE_LINE, stderr);
        if (game.diags.error_count || (denies_warnings && game.diags.list.count))
            status = EXIT_GAME_ERRORS;
    }
    game_print_diagnostics(&game, as_json, true);
    if (!as_json) print_summary(&game.diags);
    game_close(&game);
    return status;
}
