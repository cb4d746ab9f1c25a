/* `butai run`: the game in a window, or headless under a script. */
#include <time.h>

#include "cli/place.h"
#include "player/run.h"

typedef struct {
    ProjectDesc project;
    StartDesc start;
    PlaceDesc place;
    uint64_t seed;
    bool has_seed, is_headless, skips_title, writes_audio;
    const char *script, *out_folder, *data_folder;
} RunOptions;

static bool has_place(const RunOptions *options) {
    return options->place.line || options->place.route || options->place.condition;
}

static int check_options(const RunOptions *options) {
    if (has_place(options) && (options->start.entry || options->start.arguments.count))
        return usage_error("with `--at` or `--route`, the route picks the entry and its arguments");
    if (options->is_headless) {
        bool is_complete = options->script && options->out_folder;
        return is_complete ? EXIT_OK : usage_error("`--headless` needs `--script` and `--out`");
    }
    const char *stray = options->script         ? "--script"
                        : options->out_folder   ? "--out"
                        : options->writes_audio ? "--audio"
                        : options->has_seed     ? "--seed"
                                                : NULL;
    return stray ? usage_error("`%s` needs `--headless`", stray) : EXIT_OK;
}

static bool read_script(const char *path, Script *script, Buffer *error) {
    Buffer bytes = {0};
    const char *reason = file_read(path, SCRIPT_SIZE_LIMIT, &bytes);
    if (reason) buffer_format(error, "cannot read the script `%s`: %s", path, reason);
    bool parsed = !reason && script_parse(script, buffer_str(&bytes), error);
    buffer_free(&bytes);
    return parsed;
}

static int run_game(Game *game, Place *place, const RunOptions *options, const Script *script,
                    Buffer *error) {
    bool varies_seed = !options->is_headless;
    PlayerDesc desc = {.diags = &game->diags,
                       .story.seed = varies_seed ? (uint64_t)time(NULL) : options->seed,
                       .varies_seed = varies_seed};
    int status;
    if (has_place(options)) {
        status = place_open(game, &options->project, &options->place, place);
        desc.story.guide = &place->route;
        desc.first_step = place->step;
    } else {
        status = game_open_to_run(game, &options->project);
        if (status == EXIT_OK) status = game_choose_start(game, &options->start, &desc.story);
    }
    if (status != EXIT_OK) return options->is_headless ? RUN_CANNOT_START : status;
    desc.runtime = game->runtime;
    HeadlessDesc headless = {script, options->out_folder, options->writes_audio};
    status = options->is_headless ? headless_run(&desc, &headless, error)
                                  : window_run(&desc, game->project.name, error);
    fflush(stdout);
    game_print_diagnostics(game, false, false);
    return status == RUN_CRASHED && !options->is_headless ? EXIT_GAME_ERRORS : status;
}

static int run(const RunOptions *options) {
    Script script = {0};
    Buffer error = {0};
    int status = RUN_BAD_SCRIPT;
    if (!options->is_headless || read_script(options->script, &script, &error)) {
        Game game;
        Place place = {0};
        status = run_game(&game, &place, options, &script, &error);
        route_free(&place.route);
        game_close(&game);
    }
    /* What is wrong with a line of the script says where it is, in place of the program's name. */
    if (str_starts_with(buffer_str(&error), "script:"))
        fprintf(stderr, "%s\n", error.data);
    else if (error.size)
        usage_error("%s", error.data);
    buffer_free(&error);
    script_destroy(&script);
    return status;
}

int command_run(int argc, char **argv) {
    RunOptions chosen = {.seed = 1};
    const Option options[] = {
        PLACE_OPTIONS(chosen.place),
        {"--story", NULL, "Start the story at once, as every game does for now",
         .flag = &chosen.skips_title},
        START_OPTIONS(chosen.start),
        {"--headless", NULL, "Run a script of inputs, without a window",
         .flag = &chosen.is_headless},
        {"--script", "FILE", "That script", .text = &chosen.script},
        {"--out", "DIR", "Where its captures go", .text = &chosen.out_folder},
        {"--seed", "N", "Seeds its random draws (default: 1)", .number = &chosen.seed,
         .given = &chosen.has_seed},
        {"--audio", NULL, "Also write the mixed sound to DIR/audio.wav",
         .flag = &chosen.writes_audio},
        {"--data-dir", "DIR", "For saves and settings; nothing is stored yet",
         .text = &chosen.data_folder},
        PROJECT_OPTIONS(chosen.project),
    };
    Syntax syntax =
        GAME_SYNTAX("run [PATH] [OPTIONS]", "Plays a game in a window, or headless under a script.",
                    options, chosen.project);
    int status;
    if (parse_arguments(&syntax, argc, argv, &status) &&
        (status = check_options(&chosen)) == EXIT_OK)
        status = run(&chosen);
    LIST_FREE(chosen.start.arguments);
    return status;
}
