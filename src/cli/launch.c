#include "cli/launch.h"

#include <time.h>

#include "platform/user.h"
#include "player/run.h"
#include "player/tape.h"
#include "story/locale.h"
#include "vm/boot.h"

int launch_check_options(const LaunchOptions *options) {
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

int launch_check_language(Runtime *runtime, const char *code) {
    if (!code || locale_select(runtime->locale, code)) return EXIT_OK;
    Buffer codes = {0};
    for (uint32_t i = 0; i < locale_count(runtime->locale); i++)
        buffer_format(&codes, "%s%s", i ? ", " : "", locale_language(runtime->locale, i)->code);
    usage_error("the game has no language `%s`; it has %s", code, codes.data);
    buffer_free(&codes);
    return EXIT_USAGE;
}

static bool read_script(const char *path, Script *script, Buffer *error) {
    Buffer bytes = {0};
    const char *reason = file_read(path, SCRIPT_SIZE_LIMIT, &bytes);
    if (reason) buffer_format(error, "cannot read the script `%s`: %s", path, reason);
    bool parsed = !reason && script_parse(script, buffer_str(&bytes), error);
    buffer_free(&bytes);
    return parsed;
}

/* A game with a `main` of its own may well have no entry that stands out. */
static int choose_story(const LaunchOptions *options, PlayerDesc *desc) {
    Vm *vm = desc->runtime->vm;
    const Entry *entry = story_find_entry(&vm->program, NULL);
    const Function *main = program_main(&vm->program);
    bool is_needed = desc->starts_story || (main && main->is_std);
    bool is_plain = entry && shape_is_listable(entry->arguments);
    if (desc->story.guide || (!is_needed && !is_plain)) return EXIT_OK;
    return choose_start(vm, &options->start, &desc->story);
}

static int run_in_window(PlayerDesc *desc, const LaunchGame *game, Arena *arena, Buffer *error) {
    Str name = program_attachment(&desc->runtime->vm->program, "name");
    if (!desc->data_folder) desc->data_folder = user_data_folder(arena, str_copy(arena, name));
    if (!desc->data_folder)
        fputs("butai: there is no folder for saves, so they last only until the game is closed; "
              "name one with `--data-dir`\n",
              stderr);
    desc->preferred_languages = user_languages(arena);
    desc->story.seed = (uint64_t)time(NULL);
    desc->is_live = true;
    desc->is_edited = game->editing != NULL;
    RunStatus status = window_run(desc, game->editing, game->without_window, error);
    return status == RUN_CRASHED ? EXIT_GAME_ERRORS : (int)status;
}

static int run_headless(const LaunchOptions *options, PlayerDesc *desc, Editing *editing,
                        Arena *arena, Buffer *error) {
    Script script = {0};
    if (!desc->data_folder) desc->data_folder = path_join(arena, options->out_folder, "data");
    RunStatus status = read_script(options->script, &script, error)
                           ? headless_run(desc,
                                          &(HeadlessDesc){&script, options->out_folder,
                                                          options->writes_audio, editing},
                                          error)
                           : RUN_BAD_SCRIPT;
    script_destroy(&script);
    return status;
}

int launch(const LaunchOptions *options, const LaunchGame *game) {
    PlayerDesc desc = {.runtime = game->runtime,
                       .diags = game->diags,
                       .story = {.seed = options->seed, .guide = game->route},
                       .starts_story = options->starts_story || game->route ||
                                       options->start.entry || options->start.arguments.count,
                       .first_step = game->steps,
                       .data_folder = options->data_folder,
                       .language = options->language};
    int status = launch_check_language(game->runtime, options->language);
    if (status == EXIT_OK) status = choose_story(options, &desc);
    if (status != EXIT_OK) return options->is_headless ? RUN_CANNOT_START : status;
    Arena arena = {0};
    Buffer error = {0};
    Tape tape = {0};
    desc.tape = &tape;
    if (!tape_open(&tape, options->replay, options->record, &error))
        status = EXIT_USAGE;
    else
        status = options->is_headless ? run_headless(options, &desc, game->editing, &arena, &error)
                                      : run_in_window(&desc, game, &arena, &error);
    fflush(stdout);
    print_diagnostics(game->editing ? game->editing->diags : game->diags, false);
    /* What is wrong with a line of the script says where it is, in place of the program's name. */
    if (str_starts_with(buffer_str(&error), "script:"))
        fprintf(stderr, "%s\n", error.data);
    else if (error.size)
        usage_error("%s", error.data);
    tape_close(&tape);
    buffer_free(&error);
    arena_destroy(&arena);
    return status;
}
