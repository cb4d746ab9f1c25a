#include "cli/play_actors.h"

#include "actor/schedule.h"
#include "cli/json.h"
#include "cli/place.h"
#include "player/acting.h"

struct PlayActors {
    PlayActorsDesc desc;
    Assets assets;
    FieldPlay field;
    Company company;
    Timeline *timeline;
    bool is_replay;
    Schedule schedule;
    uint32_t next_move;
    Span event; /* The first of the waits since the last step, if there have been any. */
    uint64_t event_ticks;
};

static uint32_t say(void *context, uint32_t actor, const Deed *deed) {
    PlayActors *actors = context;
    Game *game = actors->desc.game;
    Value who = actor_name(&actors->company.repertoire, actor);
    bool is_idle = troupe_top(&actors->company.troupe, actor)->level == IDLE_LEVEL;
    if (actors->desc.session) session_add_aside(actors->desc.session, who, deed->subject, is_idle);
    Buffer name = {0}, words = {0}, line = {0};
    locale_flatten(game->runtime->locale, who, &name);
    locale_flatten(game->runtime->locale, deed->subject, &words);
    bool is_printed = actors->desc.prints_lines && !is_idle && !actors->is_replay;
    if (is_printed && actors->desc.as_json) {
        json_t *object = json_of_place(&game->sources, deed->span);
        json_object_set_new(object, "who", json_stringn(buffer_str(&name).data, name.size));
        json_object_set_new(object, "balloon", json_stringn(buffer_str(&words).data, words.size));
        json_print_line(object);
    } else if (is_printed) {
        buffer_format(&name, ": ");
        buffer_add(&name, buffer_str(&words));
        buffer_add_printable(&line, buffer_str(&name));
        printf("(%s)\n", line.data);
    }
    buffer_free(&name);
    buffer_free(&words);
    buffer_free(&line);
    return line_ticks(&actors->assets, game->runtime, deed->subject, &(Str){0});
}

static uint32_t play_sound(void *context, Value sound) {
    PlayActors *actors = context;
    return sound_ticks(&actors->assets, actors->desc.game->runtime->locale, sound);
}

ExitStatus play_actors_create(const PlayActorsDesc *desc, PlayActors **created) {
    Runtime *runtime = desc->game->runtime;
    const char *mark = desc->route ? strchr(desc->route, SCHEDULE_MARK) : NULL;
    if (!program_has_tasks(&runtime->vm->program)) return mark ? report_lost_route() : EXIT_OK;
    PlayActors *actors = *created = NEW(PlayActors);
    *actors = (PlayActors){.desc = *desc, .field.stage = &runtime->stage, .is_replay = mark};
    assets_init(&actors->assets, &runtime->vm->program, &desc->game->diags);
    company_init(&actors->company, &actors->field, (CompanyHost){say, play_sound, actors});
    return !mark || schedule_parse(str_from(mark + 1), &actors->schedule)
               ? EXIT_OK
               : usage_error("the schedule after the route's `%c` is damaged", SCHEDULE_MARK);
}

void play_actors_destroy(PlayActors *actors) {
    if (!actors) return;
    company_destroy(&actors->company);
    field_play_free(&actors->field);
    timeline_destroy(actors->timeline);
    assets_destroy(&actors->assets);
    LIST_FREE(actors->schedule);
    memory_free(actors);
}

static bool tick(PlayActors *actors) {
    field_play_tick(&actors->field, 0, (Steering){0});
    return company_tick(&actors->company);
}

static ExitStatus report_deadlock(PlayActors *actors, Span story) {
    fflush(stdout);
    troupe_report_deadlock(&actors->company.troupe, &actors->desc.game->diags, story);
    game_print_diagnostics(actors->desc.game, false, false);
    return EXIT_GAME_ERRORS;
}

/* Until the story's wait is over, or plainly never will be. False on a fault. */
static bool run_event(PlayActors *actors) {
    Troupe *troupe = &actors->company.troupe;
    for (uint32_t ticks = 0; troupe_story_waits(troupe); ticks++, actors->event_ticks++) {
        if (ticks % FIELD_TICKS_PER_SECOND == 0 &&
            (troupe_is_stuck(troupe) || (ticks >= TICKS_PER_HOUR && ticks % TICKS_PER_HOUR == 0 &&
                                         troupe_runs_for_ever(troupe))))
            break;
        if (!tick(actors)) return false;
    }
    return true;
}

/* Once its moves are made, the actors run on by the clock, as they would for a player. */
static ExitStatus follow_schedule(PlayActors *actors, const Story *story) {
    Troupe *troupe = &actors->company.troupe;
    uint32_t given = 0;
    for (; actors->next_move < actors->schedule.count; actors->next_move++) {
        Move move = actors->schedule.items[actors->next_move];
        if (move.kind == MOVE_ORDER && given == story->orders.count) return EXIT_OK;
        Order order;
        if (move.kind == MOVE_ORDER
                ? troupe_story_waits(troupe) ||
                      !repertoire_read_order(troupe->repertoire, story->orders.items[given++],
                                             &order) ||
                      !troupe_obey(troupe, order)
                : !troupe_make_move(troupe, move))
            return report_lost_route();
    }
    StoryWait wait = troupe->story;
    troupe->story = (StoryWait){.joins = true};
    if (!run_event(actors)) return game_print_fault(actors->desc.game);
    if (!troupe_story_waits(troupe)) return usage_error("the schedule leads to no deadlock");
    troupe->story = wait;
    return report_deadlock(actors, story->site ? story->site->span : (Span){0});
}

static void list_event(PlayActors *actors) {
    Sources *sources = &actors->desc.game->sources;
    if (actors->event.start && actors->desc.lists_events && actors->desc.as_json) {
        json_t *object = json_of_place(sources, actors->event);
        json_object_set_new(object, "event_ticks", json_integer((json_int_t)actors->event_ticks));
        json_print_line(object);
    } else if (actors->event.start && actors->desc.lists_events) {
        Location at = sources_locate(sources, actors->event);
        printf("[The event at %s:%u takes %.2f s]\n", at.file, at.line,
               (double)actors->event_ticks / FIELD_TICKS_PER_SECOND);
    }
    actors->event = (Span){0};
    actors->event_ticks = 0;
}

static bool stage_step(PlayActors *actors, const Story *story) {
    Timeline *previous = actors->timeline;
    Session *session = actors->desc.session;
    actors->timeline = timeline_create(&(TimelineDesc){
        .stage = actors->field.stage, .before = story->previous_screen, .screen = story->screen});
    timeline_finish(actors->timeline, 0);
    field_play_enter(&actors->field, actors->timeline);
    timeline_destroy(previous);
    bool is_sound = company_enter(
        &actors->company,
        &(CompanyEntrance){.orders = actors->is_replay ? &(ValueList){0} : &story->orders,
                           .follows_on = previous,
                           .seed = hash_mix(story->random.state[0], story->steps_shown),
                           .live = !previous && actors->desc.is_loaded ? session_live(session)
                                                                       : (Str){0}});
    if (session) session_note_live(session, company_write, &actors->company);
    field_play_obey(&actors->field, 0, true);
    return is_sound;
}

ExitStatus play_actors_enter(PlayActors *actors, const Story *story) {
    if (!actors) return EXIT_OK;
    if (!stage_step(actors, story)) return game_print_fault(actors->desc.game);
    if (actors->is_replay) return follow_schedule(actors, story);
    if (!story_awaits_actors(story)) {
        list_event(actors);
        return EXIT_OK;
    }
    if (!actors->event.start) actors->event = story->site->span;
    if (!run_event(actors)) return game_print_fault(actors->desc.game);
    return troupe_story_waits(&actors->company.troupe) ? report_deadlock(actors, story->site->span)
                                                       : EXIT_OK;
}

ExitStatus play_actors_linger(PlayActors *actors) {
    for (int ticks = 0; actors && !actors->is_replay && actors->company.troupe.requested &&
                        ticks < STEP_READING_TICKS;
         ticks++) {
        if (!tick(actors)) return game_print_fault(actors->desc.game);
    }
    return EXIT_OK;
}

ExitStatus play_actors_finish(const PlayActors *actors) {
    return actors && actors->is_replay ? report_lost_route() : EXIT_OK;
}
