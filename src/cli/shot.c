/* `butai shot`: the picture at one step. */
#include <math.h>

#include "cli/launch.h"
#include "cli/output.h"
#include "cli/place.h"
#include "player/run.h"

static int shoot(const ProjectDesc *project, const PlaceDesc *desc, const char *language,
                 const ShotDesc *shot) {
    Game game;
    Place place;
    int status = place_open(&game, project, desc, &place);
    if (status == EXIT_OK) status = launch_check_language(game.runtime, language);
    if (status == EXIT_OK) {
        Buffer error = {0};
        status = shot_run(&(PlayerDesc){.runtime = game.runtime,
                                        .diags = &game.diags,
                                        .story.guide = &place.route,
                                        .starts_story = true,
                                        .first_step = place.step,
                                        .stays_on_step = true,
                                        .starts_finished = isinf(shot->ms),
                                        .language = language},
                          shot, &error);
        game_print_diagnostics(&game, false, false);
        if (error.size) usage_error("%s", error.data);
        buffer_free(&error);
    }
    route_free(&place.route);
    game_close(&game);
    return status == RUN_CRASHED      ? EXIT_GAME_ERRORS
           : status == RUN_BAD_SCRIPT ? EXIT_USAGE
                                      : status;
}

int command_shot(int argc, char **argv) {
    ProjectDesc project = {0};
    PlaceDesc place = {0};
    const char *path = NULL, *language = NULL;
    uint64_t ms = 0;
    bool has_time = false;
    const Option options[] = {
        PLACE_OPTIONS(place),
        {"--ms", "T", "Milliseconds after the step begins (default: once it has settled)",
         .number = &ms, .given = &has_time},
        {"-o", "FILE", "The PNG file to write", .text = &path},
        LANGUAGE_OPTION(language),
        PROJECT_OPTIONS(project),
    };
    Syntax syntax =
        GAME_SYNTAX("shot [PATH] --at FILE:LINE -o FILE [OPTIONS]",
                    "Saves the picture at one step of a real playthrough.", options, project);
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (!place.line && !place.route) return usage_error("`shot` needs `--at` or `--route`");
    if (!path) return usage_error("`shot` needs `-o FILE`");
    if (ms > SCRIPT_MS_LIMIT) return usage_error("`--ms` can be at most %d", SCRIPT_MS_LIMIT);
    if (check_output(path, ".png") != EXIT_OK) return EXIT_USAGE;
    return shoot(&project, &place, language, &(ShotDesc){path, has_time ? (double)ms : INFINITY});
}
