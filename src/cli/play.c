/* `butai play`: the story in a terminal. */
#include <time.h>

#include "base/fields.h"
#include "cli/json.h"
#include "cli/launch.h"
#include "cli/place.h"
#include "cli/play_actors.h"
#include "cli/play_saves.h"
#include "story/locale.h"
#include "story/typed_name.h"
#include "vm/describe.h"
#include "vm/text.h"

typedef struct {
    Game *game;
    Story *story;
    PlaySaves saves;
    PlayActors *actors;
    const char *route, *language;
    const char *choices; /* What is left of `--choose`. */
    Random chooser;
    uint64_t step_limit, steps;
    bool has_step_limit, as_json, prints_only_last, is_random, lists_events;
    bool pauses; /* After each line, for a person who is reading. */
} Terminal;

static Locale *locale_of(const Terminal *terminal) {
    return terminal->game->runtime->locale;
}

static void add_text(const Terminal *terminal, Buffer *out, const char *before, Value text,
                     const char *after) {
    Buffer words = {0};
    locale_flatten(locale_of(terminal), text, &words);
    buffer_add(out, str_from(before));
    buffer_add_printable(out, buffer_str(&words));
    buffer_add(out, str_from(after));
    buffer_free(&words);
}

static void print_line(const Terminal *terminal, Step step, const char *ending) {
    Buffer out = {0};
    if (value_is_some(step.who) && value_is_some(step.text))
        add_text(terminal, &out, "", value_field(step.who, 0), ": ");
    if (value_is_some(step.text)) add_text(terminal, &out, "", value_field(step.text, 0), ending);
    fputs(buffer_str(&out).data, stdout);
    buffer_free(&out);
}

#define TIME_OUT_LABEL "(time runs out)"

static Value row_label(const Terminal *terminal, const MenuRow *row) {
    return row->is_timeout ? heap_bytes(&terminal->game->runtime->vm->heap, OBJECT_STRING,
                                        str_from(TIME_OUT_LABEL))
                           : row->label;
}

static Value localize(const Terminal *terminal, Value option) {
    if (!value_is_some(option)) return option;
    return heap_some(&terminal->game->runtime->vm->heap,
                     locale_text(locale_of(terminal), value_field(option, 0)));
}

static void print_step_as_json(const Terminal *terminal) {
    Story shown = *terminal->story;
    shown.step.who = localize(terminal, shown.step.who);
    shown.step.text = localize(terminal, shown.step.text);
    shown.menu.items = NEW_ARRAY(MenuRow, shown.menu.count + 1);
    for (uint32_t i = 0; i < shown.menu.count; i++) {
        MenuRow *row = &shown.menu.items[i];
        *row = terminal->story->menu.items[i];
        row->label = locale_text(locale_of(terminal), row_label(terminal, row));
    }
    json_print_line(json_of_step(&shown, &terminal->game->sources));
    memory_free(shown.menu.items);
}

static void print_step(const Terminal *terminal) {
    const Story *story = terminal->story;
    if (terminal->as_json) {
        print_step_as_json(terminal);
        return;
    }
    /* When it pauses, the reader's Enter ends the line. */
    print_line(terminal, story->step,
               terminal->pauses && story->status == STORY_AT_LINE ? " " : "\n");
    Buffer out = {0};
    uint32_t number = 0;
    LIST_EACH (row, story->menu) {
        if (row->is_enabled) buffer_format(&out, "  %u. ", ++number);
        add_text(terminal, &out, row->is_enabled ? "" : "  -  ", row_label(terminal, row), "\n");
    }
    fputs(buffer_str(&out).data, stdout);
    buffer_free(&out);
}

/* False at the end of the input. */
static bool read_line(Buffer *line, bool keeps_spaces) {
    fflush(stdout);
    buffer_truncate(line, 0);
    int c;
    while ((c = getchar()) != EOF && c != '\n') {
        if ((c != ' ' || keeps_spaces) && c != '\r' && line->size < 256)
            buffer_add_char(line, (char)c);
    }
    return c != EOF;
}

/* False also when the reader types q. */
static bool read_reply(Buffer *reply) {
    return read_line(reply, false) && !str_is(buffer_str(reply), "q");
}

static bool confirm(void) {
    Buffer reply = {0};
    fputs("Go on from there? y or n> ", stderr);
    bool agrees = read_reply(&reply) && str_is(buffer_str(&reply), "y");
    buffer_free(&reply);
    return agrees;
}

/* Gives a position from 1, or 0 to stop here. */
static uint64_t ask(uint32_t count) {
    Buffer reply = {0};
    uint64_t position = 0;
    while (position < 1 || position > count) {
        fflush(stdout);
        fprintf(stderr, "1-%u, or q> ", count);
        bool answered = read_reply(&reply);
        if (!answered || !str_to_unsigned(buffer_str(&reply), &position)) position = 0;
        if (!answered) break;
    }
    buffer_free(&reply);
    return position;
}

static bool next_listed_choice(const char **list, uint64_t *position) {
    *list += strspn(*list, " ");
    Str digits = {*list, strcspn(*list, ", ")};
    *list += digits.size + strspn(*list + digits.size, " ");
    *list += **list == ',';
    return str_to_unsigned(digits, position) && *position > 0;
}

static uint32_t count_arms(const Story *story) {
    uint32_t count = 0;
    LIST_EACH (row, story->menu) count += row->is_enabled;
    return count;
}

static uint64_t decide(Terminal *terminal) {
    uint64_t position = 0;
    if (terminal->is_random)
        return 1 + random_up_to(&terminal->chooser, count_arms(terminal->story) - 1);
    if (*terminal->choices)
        next_listed_choice(&terminal->choices, &position);
    else if (file_is_terminal(stdin) && !terminal->prints_only_last)
        position = ask(count_arms(terminal->story));
    return position;
}

/* At a line, the row is not used. */
static void move_on(Terminal *terminal, uint32_t row) {
    Session *session = terminal->saves.session;
    Story *story = terminal->story;
    if (story->status == STORY_AT_LINE) {
        session ? session_advance(session) : story_advance(story);
        return;
    }
    if (!terminal->as_json && !terminal->prints_only_last) {
        Buffer out = {0};
        add_text(terminal, &out, "> ", row_label(terminal, &story->menu.items[row]), "\n");
        fputs(out.data, stdout);
        buffer_free(&out);
    }
    session ? session_choose(session, row) : story_choose(story, row);
}

static int choose(Terminal *terminal, uint64_t position) {
    Story *story = terminal->story;
    uint32_t count = count_arms(story);
    if (position > count) {
        Location at = sources_locate(&terminal->game->sources, story->site->span);
        fflush(stdout);
        return usage_error("`--choose` asks for arm %llu, but the choice at %s:%u shows %u",
                           (unsigned long long)position, at.file, at.line, count);
    }
    uint32_t row = 0;
    while ((position -= story->menu.items[row].is_enabled) > 0) row++;
    move_on(terminal, row);
    return EXIT_OK;
}

static bool reader_continues(const Terminal *terminal) {
    if (!terminal->pauses || !value_is_some(terminal->story->step.text)) return true;
    Buffer reply = {0};
    TypedName name;
    bool asks = text_asks_name(value_field(terminal->story->step.text, 0), &name);
    bool continues = asks ? read_line(&reply, true) : read_reply(&reply);
    if (asks && reply.size)
        runtime_set_typed_name(terminal->game->runtime, name.key, buffer_str(&reply));
    buffer_free(&reply);
    return continues;
}

static void print_ending(const Terminal *terminal, Step last_line) {
    const Program *program = &terminal->game->runtime->vm->program;
    const Shape *shape = terminal->story->route.entry->result;
    if (terminal->as_json) {
        json_print_line(
            json_pack("{so}", "end", json_of_value(program, shape, terminal->story->result)));
    } else if (terminal->prints_only_last) {
        print_line(terminal, last_line, "\n");
    } else {
        Buffer result = {0};
        describe_value(program, shape, terminal->story->result, &result);
        if (str_is(buffer_str(&result), "()"))
            puts("[The end]");
        else
            printf("[The end: %s]\n", result.data);
        buffer_free(&result);
    }
}

/* `last_line` holds the speaker and the words most recently shown. */
static int play_steps(Terminal *terminal, Value last_line[2]) {
    Story *story = terminal->story;
    for (uint32_t row = 0; story_is_at_step(story);) {
        runtime_commit_writes(story->runtime);
        int status = play_actors_enter(terminal->actors, story);
        if (status != EXIT_OK) return status;
        if (story_awaits_actors(story) && story->guide && story_has_arrived(story)) return EXIT_OK;
        if (story->is_passing || story_awaits_actors(story)) {
            move_on(terminal, 0);
            continue;
        }
        if (!terminal->prints_only_last) print_step(terminal);
        if (value_is_some(story->step.text)) {
            last_line[0] = story->step.who;
            last_line[1] = story->step.text;
        }
        bool is_last = ++terminal->steps == terminal->step_limit;
        GuideStatus guide =
            story->guide && !is_last ? story_look_onward(story, &row) : GUIDE_ARRIVED;
        if (guide == GUIDE_LOST) return report_lost_route();
        if (guide == GUIDE_ONWARD) {
            if ((status = play_actors_linger(terminal->actors)) != EXIT_OK) return status;
            move_on(terminal, row);
            continue;
        }
        uint64_t position = is_last || story->guide            ? 0
                            : story->status == STORY_AT_CHOICE ? decide(terminal)
                                                               : reader_continues(terminal);
        if (!position) {
            if (terminal->prints_only_last) print_step(terminal);
            return EXIT_OK;
        }
        if ((status = play_actors_linger(terminal->actors)) != EXIT_OK) return status;
        if (story->status == STORY_AT_LINE)
            move_on(terminal, 0);
        else if (choose(terminal, position) != EXIT_OK)
            return EXIT_USAGE;
    }
    if (story->status == STORY_FAILED) {
        /* A step that cannot be shown or answered is still where its route ends. */
        if (story->guide && story->fiber->status == FIBER_STEP) print_step(terminal);
        return game_print_fault(terminal->game);
    }
    int status = play_actors_enter(terminal->actors, story);
    if (status != EXIT_OK) return status;
    if (story->guide && story_follow(story) == GUIDE_LOST) return report_lost_route();
    runtime_commit_writes(story->runtime);
    print_ending(terminal, (Step){.who = last_line[0], .text = last_line[1]});
    return EXIT_OK;
}

static int begin(Terminal *terminal, const StoryDesc *desc) {
    Runtime *runtime = terminal->game->runtime;
    PlaySaves *saves = &terminal->saves;
    if (play_saves_open(saves, runtime) != EXIT_OK) return EXIT_USAGE;
    if (saves->load_path && play_saves_load(saves, terminal->pauses ? confirm : NULL) != EXIT_OK)
        return EXIT_USAGE;
    if (saves->session && !saves->load_path) session_start(saves->session, desc, NULL);
    /* The route to one fault may pass another. Nothing that is to be stored goes on past one. */
    StoryDesc unsaved = *desc;
    if (desc->guide) unsaved.render_faults = &terminal->game->diags;
    terminal->story =
        saves->session ? session_story(saves->session) : story_create(runtime, &unsaved);
    LIST_EACH (name, saves->names) {
        Str text = str_from(*name), key = str_take_field(&text, '=');
        runtime_set_typed_name(runtime, key, text);
    }
    return play_actors_create(&(PlayActorsDesc){.game = terminal->game,
                                                .session = saves->session,
                                                .route = terminal->route,
                                                .is_loaded = saves->load_path,
                                                .as_json = terminal->as_json,
                                                .prints_lines = !terminal->prints_only_last,
                                                .lists_events = terminal->lists_events},
                              &terminal->actors);
}

static int print_passed_faults(Game *game) {
    if (!game->diags.error_count) return EXIT_OK;
    fflush(stdout);
    game_print_diagnostics(game, false, false);
    return EXIT_GAME_ERRORS;
}

static int play_from(Terminal *terminal, const StoryDesc *desc) {
    Runtime *runtime = terminal->game->runtime;
    Value last_line[2] = {0};
    vm_add_root(runtime->vm, (Root){.owner = terminal, .values = last_line, .count = 2});
    /* A stream of its own, so that choosing at random does not disturb the story's draws. */
    terminal->chooser = random_seeded(~desc->seed);
    if (terminal->pauses) fputs("(Enter goes on; q and Enter stops.)\n", stderr);
    double began = seconds_now();
    int status = begin(terminal, desc);
    if (status == EXIT_OK) status = play_steps(terminal, last_line);
    if (status == EXIT_OK) status = play_actors_finish(terminal->actors);
    if (status == EXIT_OK) status = print_passed_faults(terminal->game);
    if (status == EXIT_OK) status = play_saves_save(&terminal->saves);
    if (terminal->saves.prints_timings)
        fprintf(stderr, "%llu steps in %.6f s\n", (unsigned long long)terminal->steps,
                seconds_now() - began);
    if (!terminal->saves.session) story_destroy(terminal->story);
    if (play_saves_close(&terminal->saves) != EXIT_OK && status == EXIT_OK) status = EXIT_USAGE;
    play_actors_destroy(terminal->actors);
    vm_remove_roots(runtime->vm, terminal);
    return status;
}

static int play_game(Terminal *terminal, const StartDesc *start, uint64_t seed) {
    StoryDesc desc = {.seed = seed, .is_played = true};
    if (launch_check_language(terminal->game->runtime, terminal->language) != EXIT_OK)
        return EXIT_USAGE;
    if (terminal->language) locale_select(locale_of(terminal), terminal->language);
    if (terminal->saves.load_path) return play_from(terminal, &desc);
    if (!terminal->route) {
        int status = game_choose_start(terminal->game, start, &desc);
        return status == EXIT_OK ? play_from(terminal, &desc) : status;
    }
    Route route;
    desc.guide = &route;
    int status = game_parse_route(terminal->game, terminal->route, &route);
    if (status == EXIT_OK) status = play_from(terminal, &desc);
    route_free(&route);
    return status;
}

static int check_options(Terminal *terminal, const StartDesc *start) {
    terminal->is_random = strcmp(terminal->choices, "random") == 0;
    uint64_t position;
    for (const char *list = terminal->choices; *list && !terminal->is_random;) {
        if (!next_listed_choice(&list, &position))
            return usage_error("`--choose` takes `random`, or positions from 1 such as `2,1,1`");
    }
    if (terminal->has_step_limit && !terminal->step_limit)
        return usage_error("`--steps` counts from 1");
    LIST_EACH (name, terminal->saves.names) {
        if (!strchr(*name, '=')) return usage_error("`--name` takes KEY=TEXT, such as `hero=Mio`");
    }
    if (terminal->saves.load_path && (terminal->route || start->entry || start->arguments.count))
        return usage_error(
            "`--load` says where to start, so `--route`, `--entry` and `--arg` cannot");
    if (terminal->route && *terminal->choices)
        return usage_error("`--route` makes the choices, so `--choose` cannot");
    if (terminal->route && (start->entry || start->arguments.count))
        return usage_error("`--route` says where to start, so `--entry` and `--arg` cannot");
    terminal->pauses = !terminal->route && file_is_terminal(stdin) && file_is_terminal(stdout) &&
                       !*terminal->choices && !terminal->as_json && !terminal->prints_only_last &&
                       !terminal->has_step_limit;
    return EXIT_OK;
}

int command_play(int argc, char **argv) {
    Game game;
    Terminal terminal = {.game = &game, .choices = ""};
    ProjectDesc desc = {0};
    StartDesc start = {0};
    uint64_t seed = 1;
    bool has_seed = false;
    const Option options[] = {
        {"--choose", "LIST", "Positions among the shown arms, such as 2,1,1; or random",
         .text = &terminal.choices},
        {"--route", "ROUTE", "Follow a route and stop on its last step", .text = &terminal.route},
        {"--steps", "N", "Stop on the Nth step", .number = &terminal.step_limit,
         .given = &terminal.has_step_limit},
        {"--last", NULL, "Print only the last line", .flag = &terminal.prints_only_last},
        {"--json", NULL, "Print one JSON object for each step", .flag = &terminal.as_json},
        {"--events", NULL, "Print how long each of the actors' events keeps the player waiting",
         .flag = &terminal.lists_events},
        {"--seed", "N", "Seeds random draws (default: 1, or the time when a person plays)",
         .number = &seed, .given = &has_seed},
        {"--timings", NULL, "Print how long the steps, saving and loading took",
         .flag = &terminal.saves.prints_timings},
        {"--lang", "TAG", "Play in this language, such as en or pt-BR", .text = &terminal.language},
        PLAY_SAVES_OPTIONS(terminal.saves),
        START_OPTIONS(start),
        PROJECT_OPTIONS(desc),
    };
    Syntax syntax =
        GAME_SYNTAX("play [PATH] [OPTIONS]", "Plays a game in the terminal.", options, desc);
    int status;
    if (parse_arguments(&syntax, argc, argv, &status) &&
        (status = check_options(&terminal, &start)) == EXIT_OK) {
        status = game_open_to_run(&game, &desc);
        if (status == EXIT_OK)
            status = play_game(&terminal, &start,
                               terminal.pauses && !has_seed ? (uint64_t)time(NULL) : seed);
        game_close(&game);
    }
    LIST_FREE(start.arguments);
    LIST_FREE(terminal.saves.names);
    return status;
}
