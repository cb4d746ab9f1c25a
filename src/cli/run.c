/* `butai run`: the game in a window, or headless under a script. */
#include "cli/built.h"
#include "cli/editing.h"
#include "cli/launch.h"
#include "cli/place.h"
#include "draw/driver.h"

typedef struct {
    ProjectDesc project;
    PlaceDesc place;
    LaunchOptions launch;
    bool ignores_edits;
} RunOptions;

static bool has_place(const RunOptions *options) {
    return options->place.line || options->place.route || options->place.condition;
}

static int run(const RunOptions *options) {
    const StartDesc *start = &options->launch.start;
    if (has_place(options) && (start->entry || start->arguments.count))
        return usage_error("with `--at` or `--route`, the route picks the entry and its arguments");
    int status = launch_check_options(&options->launch);
    if (status != EXIT_OK) return status;
    driver_begin_loading();
    Game *game = NEW(Game);
    Place place = {0};
    status = has_place(options) ? place_open(game, &options->project, &options->place, &place)
                                : game_open_to_run(game, &options->project);
    bool is_followed =
        status == EXIT_OK && !options->ignores_edits && !is_built_game(options->project.path);
    Editing *editing = is_followed ? editing_create(game, &options->project) : NULL;
    if (status == EXIT_OK)
        status = launch(&options->launch,
                        &(LaunchGame){game->runtime, &game->diags,
                                      has_place(options) ? &place.route : NULL, place.step, editing,
                                      "`butai play` plays the game in the terminal instead"});
    else if (options->launch.is_headless)
        status = RUN_CANNOT_START;
    driver_end_loading();
    route_free(&place.route);
    if (editing)
        editing_destroy(editing);
    else
        editing_discard(game);
    return status;
}

int command_run(int argc, char **argv) {
    RunOptions chosen = {.launch.seed = 1};
    const Option options[] = {
        PLACE_OPTIONS(chosen.place),
        LAUNCH_OPTIONS(chosen.launch),
        {"--no-reload", NULL, "Do not follow edits to its files", .flag = &chosen.ignores_edits},
        PROJECT_OPTIONS(chosen.project),
    };
    Syntax syntax =
        GAME_SYNTAX("run [PATH] [OPTIONS]", "Plays a game in a window, or headless under a script.",
                    options, chosen.project);
    int status;
    if (parse_arguments(&syntax, argc, argv, &status)) status = run(&chosen);
    LIST_FREE(chosen.launch.start.arguments);
    return status;
}
