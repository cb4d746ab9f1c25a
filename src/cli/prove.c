#include "cli/prove.h"

#include <time.h>

#include "check/assets.h"
#include "check/fields.h"
#include "check/text_fit.h"
#include "cli/place.h"
#include "cli/shaders.h"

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

void game_check_files(Game *game) {
    check_assets(&game->runtime->vm->program, &game->diags);
    check_shaders(&game->runtime->vm->program, &game->diags);
}

ExitStatus game_prove(Game *game, ProofOptions *options) {
    const Project *project = &game->project;
    game_check_files(game);
    const RouteSearch search = game_route_search(game);
    check_text_fit(&search, &game->diags);
    options->may_hide_error = !check_story(
        &(CheckDesc){game->runtime, &game->diags, project->state_cap, project->screen_cap,
                     project->keyframe_check, project->saturation_check, options->checker,
                     file_is_terminal(stderr) ? show_progress : NULL});
    if (!game->diags.error_count) check_fields(&search, &game->diags);
    game_check_sprites(game);
    if (progress.is_shown) fputs(ERASE_LINE, stderr);
    return game->diags.error_count ? EXIT_GAME_ERRORS : EXIT_OK;
}
