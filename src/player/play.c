/* The story's side of the game loop: what the modes ask for, and what moves on by itself. */
#include <math.h>

#include "base/trace.h"
#include "player/minigame.h"
#include "player/player_private.h"
#include "story/typed_name.h"

enum {
    SKIP_MS = 16,          /* A step for each picture, so that the reader can see when to let go. */
    MENU_ROW_LIMIT = 1000, /* Every row is laid out as the menu opens. */
};

static const Story *story_of(const Player *player) {
    return player->system.narrative.story;
}

static bool is_topmost(const Player *player) {
    const Mode *top = system_top(&player->system);
    return top && top->kind == MODE_GAME && player->performance.timeline;
}

bool play_has_input(const Player *player) {
    if (!is_topmost(player)) return false;
    const Ui *ui = &system_top(&player->system)->ui;
    return ui->modal == ui->root && !ui->typing_in;
}

static double setting_ms(const Player *player, SettingField field) {
    return (double)value_int(value_field(system_setting(&player->system, field), 0));
}

static bool asks_name(const Story *story, TypedName *name) {
    return story->status == STORY_AT_LINE && text_asks_name(value_field(story->step.text, 0), name);
}

/* Loads them all as the step begins: then none stalls an animation half way, and a bad one stops
 * the game at the same moment whether or not anything is drawn. */
static void load_step_images(Player *player) {
    Value cues = screen_cues(story_of(player)->screen);
    for (uint32_t i = 0, width, height; i < value_count(cues); i++) {
        Value cue = value_field(cues, i), content = value_field(cue, 2);
        Property property = key_property((PropertyKey)value_int(value_field(cue, 1)));
        if (value_tag(cue) == CUE_CHANGE && value_tag(content) == CONTENT_IMAGE &&
            (property == PROPERTY_IMAGE || property == PROPERTY_SIDE_IMAGE))
            player->host.measure_image(player, value_str(value_field(content, 0)), &width, &height);
    }
}

/* Otherwise it is a fault. */
static bool menu_is_within_limits(const Story *story) {
    size_t size = 0;
    LIST_EACH (row, story->menu) {
        if (size <= TEXT_SIZE_LIMIT) size += text_walk(row->label, &(TextVisitor){0});
    }
    if (story->menu.count <= MENU_ROW_LIMIT && size <= TEXT_SIZE_LIMIT) return true;
    Vm *vm = story->runtime->vm;
    vm_fail(vm, E4014, "a menu can show %d rows and %d KiB of text", MENU_ROW_LIMIT,
            TEXT_SIZE_LIMIT >> 10);
    vm->fault.span = vm->fault.origin = story->site->span;
    return false;
}

static void update_mode(Player *player) {
    GameSystem *system = &player->system;
    bool is_held = play_has_input(player) && controls_hold(player, ACTION_HOLD_SKIP);
    PlayMode mode = is_held ? PLAY_SKIP : system->chosen_mode;
    player->needs_picture |= mode != system->narrative.mode;
    system->narrative.mode = mode;
}

static bool may_skip(const Player *player) {
    const GameSystem *system = &player->system;
    TypedName name;
    return story_of(player)->status == STORY_AT_LINE && !asks_name(story_of(player), &name) &&
           (session_is_read(system->session) || system_setting(system, SETTING_SKIP_UNREAD));
}

static void leave_game(Player *player) {
    GameSystem *system = &player->system;
    if (player->performance.timeline) soundtrack_stop_story(&player->soundtrack, SILENCE_FADE_MS);
    minigame_leave(player);
    performance_drop(&player->performance);
    system_pop_to(system, 0);
    system->kept[KEPT_ON_EXIT] = VALUE_NONE;
    system->narrative.mode = system->chosen_mode = PLAY_NORMAL;
}

static void go_to_page(Player *player, Value page) {
    GameSystem *system = &player->system;
    leave_game(player);
    session_leave(system->session);
    system_show_step(system, NULL);
    system_push(system, MODE_ROOT, page);
}

static bool replaces_stack(RequestKind kind) {
    return kind >= REQUEST_GOTO && kind <= REQUEST_QUIT;
}

/* The way out is asked for before the exit handler runs, so that a dialog which that opens stands
 * over the next page. It is taken back if the handler has somewhere to go itself. */
static void end_game(Player *player) {
    GameSystem *system = &player->system;
    Value on_exit = system->kept[KEPT_ON_EXIT], page = system->kept[KEPT_ENDING_PAGE];
    system->kept[KEPT_ON_EXIT] = VALUE_NONE;
    system->requests.count = system->requests_taken;
    system_request(system, (Request){REQUEST_GOTO,
                                     {value_is_some(page) ? value_field(page, 0)
                                                          : system_field(system, SYSTEM_START)}});
    if (!value_is_some(on_exit)) return;
    Watcher *owner = system->modes.count ? system->modes.items[0]->ui.scope : system->reactor.root;
    reactor_call(&system->reactor, owner, value_field(on_exit, 0),
                 &(Value){story_of(player)->result}, 1);
    system_skip_to_last(system, replaces_stack);
}

/* Presents wherever the story has just got to. False if that is no step. */
static bool arrive(Player *player, Entrance entrance, bool follows_on) {
    GameSystem *system = &player->system;
    const Story *story = session_story(system->session);
    minigame_leave(player);
    system_show_step(system, story);
    if (story->status == STORY_FAILED || !menu_is_within_limits(story)) {
        player_report_fault(player);
        return false;
    }
    if (story->status == STORY_ENDED) {
        end_game(player);
        return false;
    }
    bool is_choice = story->status == STORY_AT_CHOICE;
    if (entrance == ENTRANCE_RESTORED) system->narrative.mode = system->chosen_mode = PLAY_NORMAL;
    if (entrance == ENTRANCE_PLAYED && system->narrative.mode == PLAY_SKIP &&
        (is_choice || may_skip(player)))
        entrance = ENTRANCE_SKIPPED;
    trace("step");
    load_step_images(player);
    performance_enter(&player->performance,
                      &(PerformanceDesc){.story = story,
                                         .ui = &system->context,
                                         .character_ms = setting_ms(player, SETTING_TEXT_SPEED),
                                         .entrance = entrance,
                                         .follows_on = follows_on});
    if (system->modes.count > 1) performance_finish(&player->performance);
    roaming_enter(player, entrance, follows_on);
    if (player->state == PLAYER_CRASHED) return false;
    moment_enter_step(player, follows_on);
    minigame_enter(player);
    player->step.waiting_since = 0;
    player->step.wants_autosave = is_choice && entrance != ENTRANCE_RESTORED;
    player->step.wants_reading = entrance != ENTRANCE_SKIPPED || is_choice;
    return true;
}

static void open_game(Player *player, Entrance entrance) {
    if (!arrive(player, entrance, false)) return;
    moment_update(player);
    system_push(&player->system, MODE_GAME, system_field(&player->system, SYSTEM_GAME));
}

/* The music goes on if the save has the same. So does the exit handler, if it is for that entry. */
static void show_loaded_game(Player *player) {
    GameSystem *system = &player->system;
    if (session_story(system->session)->route.entry != player->started_entry)
        system->kept[KEPT_ON_EXIT] = VALUE_NONE;
    player->thumbnail_key = 0;
    performance_drop(&player->performance);
    system_pop_to(system, 0);
    open_game(player, ENTRANCE_RESTORED);
}

static void start_game(Player *player, StoryDesc story, Value on_exit) {
    GameSystem *system = &player->system;
    leave_game(player);
    system->kept[KEPT_ON_EXIT] = on_exit;
    player->started_entry = story.entry;
    story.seed = player->desc.story.seed;
    player->desc.story.seed += player->desc.is_live;
    session_start(
        system->session, &story,
        &(SessionLead){story.guide ? player->desc.first_step : 0, catch_up_pass_step, player});
    const Story *started = session_story(system->session);
    if (story.guide && started->status != STORY_FAILED)
        performance_restore_channels(&player->performance, started->previous_screen);
    open_game(player, player->desc.starts_finished ? ENTRANCE_SKIPPED : ENTRANCE_PLAYED);
}

static void start_entry(Player *player, Request request) {
    Vm *vm = player->desc.runtime->vm;
    LIST_EACH (entry, vm->program.entries) {
        if (value_from_int(entry->function) != request.operands[0]) continue;
        start_game(player, (StoryDesc){.entry = entry, .arguments = request.operands[1]},
                   heap_some(&vm->heap, request.operands[2]));
        return;
    }
    reactor_fail(&player->system.reactor, request.operands[0],
                 "`nav::start` needs a scene that is marked `#[entry]`");
}

static void start_main(Player *player) {
    if (player->desc.story.entry || player->desc.story.guide)
        start_game(player, player->desc.story, VALUE_NONE);
    else
        reactor_fail(&player->system.reactor, VALUE_NONE,
                     "no entry is named `Main`, and there is not just one");
}

static void autosave_if_due(Player *player) {
    if (player->step.wants_autosave) saving_autosave(player);
    player->step.wants_autosave = false;
}

/* `row` is that of the menu, if the story is at one. */
static void move_on(Player *player, uint32_t row) {
    GameSystem *system = &player->system;
    performance_finish(&player->performance);
    roaming_finish(player, false);
    autosave_if_due(player);
    if (!system_setting(system, SETTING_VOICE_SUSTAIN))
        soundtrack_set_voice(&player->soundtrack, str_from(""));
    if (story_of(player)->status == STORY_AT_CHOICE)
        session_choose(system->session, row);
    else
        session_advance(system->session);
    player->needs_picture = true;
    arrive(player, ENTRANCE_PLAYED, true);
}

static void advance(Player *player) {
    GameSystem *system = &player->system;
    if (system->narrative.is_hidden)
        system->narrative.is_hidden = false;
    else if (system->chosen_mode == PLAY_SKIP)
        system->chosen_mode = PLAY_NORMAL;
    else if (story_awaits_actors(story_of(player)))
        (void)(performance_click(&player->performance) ||
               company_dismiss_lines(&player->roaming.company));
    else if (!performance_click(&player->performance) && story_of(player)->status == STORY_AT_LINE)
        move_on(player, 0);
}

static void set_name(Player *player, Value text) {
    TypedName name;
    if (!asks_name(story_of(player), &name)) return;
    Buffer words = {0};
    locale_flatten(player->desc.runtime->locale, text, &words);
    runtime_set_typed_name(player->desc.runtime, name.key, buffer_str(&words));
    buffer_free(&words);
    move_on(player, 0);
}

static void show_earlier_step(Player *player) {
    system_pop_to(&player->system, 1);
    arrive(player, ENTRANCE_RESTORED, false);
}

static void cover(Player *player, ModeKind kind, Value component) {
    GameSystem *system = &player->system;
    if (kind == MODE_GAME_OVERLAY && !player->performance.timeline) return;
    if (is_topmost(player)) {
        performance_finish(&player->performance);
        autosave_if_due(player);
        if (system->chosen_mode == PLAY_SKIP) system->chosen_mode = PLAY_NORMAL;
        system->narrative.mode = system->chosen_mode;
        player->step.waiting_since = player->performance.now;
        moment_update(player);
    }
    system_push(system, kind, component);
}

static void serve_story(Player *player, Request request) {
    GameSystem *system = &player->system;
    Value operand = request.operands[0];
    uint32_t row = 0;
    if (request.kind == REQUEST_ADVANCE) advance(player);
    if (request.kind == REQUEST_SET_NAME) set_name(player, operand);
    if (request.kind == REQUEST_SELECT && narrative_find_arm(&system->narrative, operand, &row))
        move_on(player, row);
    if ((request.kind == REQUEST_ROLL_BACK && session_roll_back(system->session)) ||
        (request.kind == REQUEST_REWIND &&
         session_rewind(system->session, (uint32_t)value_int(operand))))
        show_earlier_step(player);
}

void play_serve(Player *player, Request request) {
    GameSystem *system = &player->system;
    Value operand = request.operands[0];
    switch (request.kind) {
    case REQUEST_CALL: cover(player, MODE_OVERLAY, operand); break;
    case REQUEST_GAME_CALL: cover(player, MODE_GAME_OVERLAY, operand); break;
    case REQUEST_DIALOG: cover(player, MODE_DIALOG, operand); break;
    case REQUEST_BACK: system_pop_to(system, MAX(system->modes.count, 2) - 1); break;
    case REQUEST_GOTO: go_to_page(player, operand); break;
    case REQUEST_START: start_entry(player, request); break;
    case REQUEST_START_MAIN: start_main(player); break;
    case REQUEST_LOADED:
        show_loaded_game(player);
        trace("load-end");
        break;
    case REQUEST_QUIT: player->wants_to_quit = true; break;
    default:
        if (player->performance.timeline && story_is_at_step(story_of(player)))
            serve_story(player, request);
    }
    controls_show_pointer(player);
}

void play_pass_time(Player *player, double elapsed_ms) {
    if (!is_topmost(player)) return;
    Performance *performance = &player->performance;
    Narrative *narrative = &player->system.narrative;
    performance_update(performance, elapsed_ms);
    minigame_pass_time(player, elapsed_ms);
    roaming_update(player);
    if (narrative->mode != PLAY_AUTO) player->step.waiting_since = performance->now;
    if (play_has_input(player) && !narrative->is_hidden)
        narrative->time_left_ms -=
            fmax(fmin(elapsed_ms, performance->now - performance->text_start), 0);
}

/* When auto mode clicks, on the step's clock. */
static double auto_time(const Player *player) {
    const Performance *performance = &player->performance;
    bool is_midway = isinf(reveal_end(&performance->reveal));
    TypedName name;
    if (!is_midway &&
        (story_of(player)->status != STORY_AT_LINE || asks_name(story_of(player), &name)))
        return INFINITY;
    double characters = is_midway ? 0 : performance->text.layout.graphemes.count;
    double due = fmax(performance_rest(performance), player->step.waiting_since) +
                 setting_ms(player, SETTING_AUTO_DELAY) +
                 characters * setting_ms(player, SETTING_AUTO_DELAY_PER_CHAR);
    bool waits = !is_midway && system_setting(&player->system, SETTING_WAIT_FOR_VOICE);
    return fmax(fmax(due, waits ? performance->voice_end : 0), SKIP_MS);
}

/* When the story next moves by itself, on the step's clock. */
static double move_time(Player *player) {
    GameSystem *system = &player->system;
    const Performance *performance = &player->performance;
    bool skips = system->narrative.mode == PLAY_SKIP && may_skip(player);
    if (skips && acting_holds_story(player)) acting_hurry(player, acting_frame_ticks(player));
    if (skips) return acting_holds_story(player) ? INFINITY : SKIP_MS;
    if (system->chosen_mode == PLAY_SKIP) {
        system->chosen_mode = PLAY_NORMAL;
        update_mode(player);
    }
    if (acting_holds_story(player) || system->narrative.is_hidden) return INFINITY;
    if (story_awaits_actors(story_of(player))) return performance_rest(performance);
    double due = story_of(player)->is_passing ? performance_rest(performance) : INFINITY;
    if (system->narrative.mode == PLAY_AUTO) due = fmin(due, auto_time(player));
    return fmin(due,
                fmax(performance->now, performance->text_start) + system->narrative.time_left_ms);
}

double play_act(Player *player) {
    update_mode(player);
    uint32_t row = 0;
    double tick = is_topmost(player) ? minigame_act(player, &row) : INFINITY;
    if (tick == 0) {
        move_on(player, row);
        return 0;
    }
    if (!is_topmost(player) || player->desc.stays_on_step) return tick;
    Performance *performance = &player->performance;
    double now = performance->now, next = performance_next_sound(performance);
    /* The picture of an autosave is of the step once its transitions are over. */
    double settled = fmin(timeline_end(performance->timeline), performance_rest(performance));
    if (now >= settled) autosave_if_due(player);
    if (now >= performance->text_start) hearing_read_step(player);
    next = fmin(next, now + tick);
    if (player->step.wants_autosave) next = fmin(next, settled);
    if (player->step.wants_reading) next = fmin(next, performance->text_start);

    double due = play_has_input(player) ? move_time(player) : INFINITY;
    if (player->state == PLAYER_CRASHED) return 0;
    if (player->system.narrative.mode == PLAY_SKIP && acting_holds_story(player))
        next = fmin(next, now + SKIP_MS);
    if (now < due) return fmax(fmin(next, due) - now, 0.001);
    bool is_auto = player->system.narrative.mode == PLAY_AUTO;
    if (is_auto && player->system.narrative.time_left_ms > 0 && performance_click(performance))
        player->step.waiting_since = now;
    else
        move_on(player, story_of(player)->menu.count - 1);
    return 0;
}
