/* Targets for what play leaves behind. A sealed file's input is its contents, and is sealed here.
 */
#include "actor/schedule.h"
#include "fuzz.h"
#include "player/player.h"
#include "player/tape.h"
#include "story/seal.h"

#define DATA_FOLDER "data"
enum { FOLLOWED_STEP_LIMIT = 200, REPLAYED_TICKS = 200 };

/* Keys for exercise_player that stop on a line, in a field, in a call, in an event and in a
 * minigame. */
static const char *const OUTINGS[] = {"1....1...", "2WWD", "2..", "2WWWWWWWW", "3", "3..1.."};

static void seal(SealedKind kind, Str contents, Buffer *file) {
    seal_close(&shared_game()->runtime->vm->program, kind, contents, file);
}

static void take_unsealed(SeedTaker *take, SealedKind kind, const char *path) {
    Buffer file = {0}, contents = {0};
    REQUIRE(!file_read(path, SEALED_SIZE_LIMIT, &file));
    REQUIRE(seal_open(&shared_game()->runtime->vm->program, kind, buffer_str(&file), &contents) ==
            SEAL_SOUND);
    take(buffer_str(&contents));
    buffer_free(&file);
    buffer_free(&contents);
}

static void run_save(Str input) {
    Buffer file = {0};
    seal(SEALED_SAVE, input, &file);
    Game *game = shared_game();
    Session *session = session_create(&(SessionDesc){game->runtime, NULL, 20});
    if (load_succeeded(session_import(session, buffer_str(&file), true)))
        exercise_session(game->runtime, session);
    session_destroy(session);
    buffer_free(&file);
}

static void play_save(Game *game, Str file) {
    Player *player = open_player(game, NULL);
    if (load_succeeded(session_import(player->system.session, file, true)))
        exercise_player(player, "W..L");
    else
        player_destroy(player);
}

/* The player also reads the thumbnail and the screen's effects. */
static void run_played_save(Str input) {
    Buffer file = {0};
    seal(SEALED_SAVE, input, &file);
    play_save(shared_game(), buffer_str(&file));
    buffer_free(&file);
}

static Session *start_session(Runtime *runtime) {
    StoryDesc desc = {0};
    REQUIRE(choose_start(runtime->vm, &(StartDesc){0}, &desc) == EXIT_OK);
    Session *session = session_create(&(SessionDesc){runtime, NULL, 1});
    session_start(session, &desc, 0);
    return session;
}

static void write_input(void *input, Buffer *out) {
    buffer_add(out, *(Str *)input);
}

/* Where the walkers are and what the actors are doing, in a save that is otherwise sound. */
static void run_live_state(Str input) {
    enum { ROW_TO_FIELD = 1, ROW_TO_EVENT = 1 };
    Game *game = shared_game();
    Buffer file = {0};
    Session *session = start_session(game->runtime);
    session_choose(session, ROW_TO_FIELD);
    if (hash_bytes(input) % 2) session_choose(session, ROW_TO_EVENT);
    session_note_live(session, write_input, &input);
    REQUIRE(!session_export(session, &(SaveDesc){0}, &file));
    session_destroy(session);
    play_save(game, buffer_str(&file));
    buffer_free(&file);
}

static void seed_live_state(SeedTaker *take) {
    for (size_t i = 0; i < COUNT_OF(OUTINGS); i++) {
        if (*OUTINGS[i] != '2') continue;
        Game *game = shared_game();
        Buffer file = {0};
        exercise_player(open_player(game, DATA_FOLDER), OUTINGS[i]);
        REQUIRE(!file_read(DATA_FOLDER "/recovery.save", SEALED_SIZE_LIMIT, &file));
        Session *session = session_create(&(SessionDesc){game->runtime, NULL, 1});
        REQUIRE(load_succeeded(session_import(session, buffer_str(&file), false)));
        take(session_live(session));
        session_destroy(session);
        buffer_free(&file);
    }
}

static void seed_saves(SeedTaker *take) {
    for (size_t i = 0; i < COUNT_OF(OUTINGS); i++) {
        exercise_player(open_player(shared_game(), DATA_FOLDER), OUTINGS[i]);
        take_unsealed(take, SEALED_SAVE, DATA_FOLDER "/recovery.save");
    }
}

static void run_profile(Str input) {
    Buffer file = {0};
    REQUIRE(!file_make_directory(DATA_FOLDER));
    seal(SEALED_SETTINGS, input, &file);
    put_file(DATA_FOLDER "/settings.dat", buffer_str(&file));
    seal(SEALED_META, input, &file);
    put_file(DATA_FOLDER "/meta.dat", buffer_str(&file));
    seal(SEALED_SAVE, input, &file);
    put_file(DATA_FOLDER "/quick.save", buffer_str(&file));
    Runtime *runtime = shared_game()->runtime;
    Profile *profile = profile_open(&(ProfileDesc){runtime, DATA_FOLDER, 1, 1});
    Slot slot;
    if (profile_latest(profile, &slot)) profile_slot(profile, slot);
    profile_option(profile, "language");
    profile_mark_seen(profile, str_from("cape.png"));
    profile_close(profile);
    buffer_free(&file);
}

static void seed_profile(SeedTaker *take) {
    seed_saves(take);
    Player *player = open_player(shared_game(), DATA_FOLDER);
    profile_set_option(player->system.profile, "language", str_from("en"));
    system_set_setting(&player->system, SETTING_FULLSCREEN, value_from_int(true));
    player_destroy(player);
    take_unsealed(take, SEALED_SETTINGS, DATA_FOLDER "/settings.dat");
    take_unsealed(take, SEALED_META, DATA_FOLDER "/meta.dat");
}

static void run_route(Str input) {
    Runtime *runtime = shared_game()->runtime;
    Route route;
    if (!route_parse(&runtime->vm->program, input, &route)) {
        Story *story = story_create(runtime, &(StoryDesc){.guide = &route});
        for (int i = 0; i < FOLLOWED_STEP_LIMIT && story_follow(story) == GUIDE_ONWARD; i++)
            continue;
        story_destroy(story);
    }
    route_free(&route);
}

static void seed_route(SeedTaker *take) {
    Runtime *runtime = shared_game()->runtime;
    Buffer text = {0};
    Session *session = start_session(runtime);
    exercise_session(runtime, session);
    route_format(&runtime->vm->program, &session_story(session)->route, &text);
    take(buffer_str(&text));
    session_destroy(session);
    buffer_free(&text);
}

static void run_schedule(Str input) {
    Schedule schedule = {0};
    FieldPlay field = {.stage = &shared_game()->runtime->stage};
    Company company;
    company_init(&company, &field, (CompanyHost){0});
    REQUIRE(company_start(&company, 1));
    if (!schedule_parse(input, &schedule)) schedule.count = 0;
    LIST_EACH (move, schedule) {
        if (move->kind != MOVE_ORDER) troupe_make_move(&company.troupe, *move);
    }
    company_destroy(&company);
    LIST_FREE(schedule);
}

static void seed_schedule(SeedTaker *take) {
    take(str_from("s.u1.b1.r1.r1-1.t0.r0"));
}

static void tick_tape(const char *replayed, const char *recorded) {
    Tape tape = {0};
    Buffer error = {0};
    if (tape_open(&tape, replayed, recorded, &error)) {
        tape_begin_take(&tape, str_from("duel"));
        for (int32_t tick = 0; tick < REPLAYED_TICKS; tick++)
            tape_tick(&tape, &(TickInput){tick / 50, 7, {[KEY_ENTER] = tick > 80}});
        REQUIRE(tape_save(&tape, &error));
    }
    tape_close(&tape);
    buffer_free(&error);
}

static void run_recording(Str input) {
    put_file("replayed.input", input);
    tick_tape("replayed.input", NULL);
}

static void seed_recording(SeedTaker *take) {
    Buffer file = {0};
    tick_tape(NULL, "recorded.input");
    REQUIRE(!file_read("recorded.input", SOURCE_SIZE_LIMIT, &file));
    take(buffer_str(&file));
    buffer_free(&file);
}

const Target STORED_TARGETS[] = {
    {"save", run_save, seed_saves},
    {"played-save", run_played_save, seed_saves},
    {"live-state", run_live_state, seed_live_state},
    {"profile", run_profile, seed_profile},
    {"route", run_route, seed_route},
    {"schedule", run_schedule, seed_schedule},
    {"recording", run_recording, seed_recording},
    {0},
};
