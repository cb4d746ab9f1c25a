/* Runs a script against a Player, or takes one shot of it, and writes what it shows and sounds like
 * to files. */
#include <math.h>

#include "base/file.h"
#include "base/trace.h"
#include "formats/wav_writer.h"
#include "player/run.h"

enum { SLICE_MS = 16, FRAMES_PER_MS = MIXER_RATE / 1000 };

typedef struct {
    const HeadlessDesc *desc;
    Player *player;
    WavWriter *audio;
    Buffer *error;
    Arena arena;
    float x, y;
    float wheel; /* The part of a notch that is left over. */
    bool accepts_crash;
} HeadlessRun;

static RunStatus fail_to_write(HeadlessRun *run, const char *path, const char *reason) {
    buffer_format(run->error, "cannot write `%s`: %s", path, reason);
    return RUN_BAD_SCRIPT;
}

static void send(HeadlessRun *run, InputKind kind, Button button) {
    player_input(run->player,
                 &(InputEvent){.kind = kind, .button = button, .x = run->x, .y = run->y});
}

static void tap(HeadlessRun *run, Button button) {
    send(run, INPUT_PRESS, button);
    send(run, INPUT_RELEASE, button);
}

static void type(HeadlessRun *run, InputKind kind, const char *text) {
    InputEvent event = {.kind = kind};
    snprintf(event.text, sizeof event.text, "%s", text);
    player_input(run->player, &event);
}

static void turn_wheel(HeadlessRun *run, float distance) {
    int notches = (int)(run->wheel + distance);
    run->wheel += distance - (float)notches;
    for (int i = 0; i < MAX(notches, -notches); i++)
        tap(run, notches > 0 ? MOUSE_WHEEL_UP : MOUSE_WHEEL_DOWN);
}

static void pass_time(HeadlessRun *run, uint32_t ms) {
    float frames[SLICE_MS * FRAMES_PER_MS * 2];
    while (ms > 0 && !run->player->wants_to_quit) {
        /* A slice ends where something, such as a sound, is due, so that it starts on time. */
        double quiet = ceil(player_work_idle_ms(run->player));
        uint32_t slice = (uint32_t)fmin(MIN(ms, SLICE_MS), fmax(quiet, 1));
        soundtrack_pull(&run->player->soundtrack, frames, slice * FRAMES_PER_MS);
        if (run->audio) wav_writer_add(run->audio, frames, (size_t)slice * FRAMES_PER_MS);
        player_update(run->player, slice);
        ms -= slice;
    }
}

static RunStatus save_picture(HeadlessRun *run, const char *path) {
    Image image = {0};
    Buffer bytes = {0};
    if (!player_draw(run->player, run->player->width, run->player->height, &image, run->error))
        return RUN_GPU_FAILED;
    trace("frame");
    image_encode_png(&image, &bytes);
    const char *reason = file_write(path, buffer_str(&bytes));
    image_free(&image);
    buffer_free(&bytes);
    if (reason) return fail_to_write(run, path, reason);
    printf("wrote %s\n", path);
    return RUN_FINISHED;
}

static RunStatus capture(HeadlessRun *run, const char *name) {
    return save_picture(
        run, path_join(&run->arena, run->desc->folder, str_format(&run->arena, "%s.png", name)));
}

static void give_input(HeadlessRun *run, const ScriptCommand *command) {
    switch (command->verb) {
    case SCRIPT_WAIT:
        player_look_ahead(run->player);
        pass_time(run, command->ms);
        break;
    case SCRIPT_DOWN: send(run, INPUT_PRESS, command->key); break;
    case SCRIPT_UP: send(run, INPUT_RELEASE, command->key); break;
    case SCRIPT_KEY:
    case SCRIPT_MOUSE:
    case SCRIPT_PAD: tap(run, command->key); break;
    case SCRIPT_TYPE: type(run, INPUT_TEXT, command->name); break;
    case SCRIPT_COMPOSE: type(run, INPUT_COMPOSITION, command->name); break;
    case SCRIPT_CLOSE: send(run, INPUT_CLOSE, BUTTON_NONE); break;
    case SCRIPT_WHEEL: turn_wheel(run, command->y); break;
    case SCRIPT_MOVE:
    case SCRIPT_CLICK:
        run->x = command->x;
        run->y = command->y;
        send(run, INPUT_MOVE, BUTTON_NONE);
        if (command->verb == SCRIPT_CLICK) tap(run, MOUSE_LEFT);
        break;
    default: break;
    }
}

/* Whoever drives the run makes their edits, and then sends a line. */
static RunStatus reload(HeadlessRun *run, const ScriptCommand *command) {
    Editing *editing = run->desc->editing;
    if (!editing) {
        buffer_format(run->error,
                      "script:%u: `reload` needs the game's sources, and no `--no-reload`",
                      command->line);
        return RUN_BAD_SCRIPT;
    }
    puts("waiting for edits");
    fflush(stdout);
    for (int c = 0; c != '\n' && c != EOF;) c = getchar();
    editing->follow(editing, &run->player, INFINITY);
    run->accepts_crash &= run->player->state == PLAYER_CRASHED;
    return RUN_FINISHED;
}

static RunStatus run_command(HeadlessRun *run, const ScriptCommand *command) {
    bool has_crashed = run->player->state == PLAYER_CRASHED;
    char line[16];
    snprintf(line, sizeof line, "%u", command->line);
    trace_detail("script", str_from(line));
    if (command->verb == SCRIPT_CAPTURE) return capture(run, command->name);
    if (command->verb == SCRIPT_RELOAD) return reload(run, command);
    if (run->accepts_crash) return RUN_FINISHED;
    if (has_crashed != (command->verb == SCRIPT_EXPECT_CRASH)) {
        buffer_format(run->error, "script:%u: %s", command->line,
                      has_crashed ? "the game has crashed"
                                  : "expected a crash, but the game is running");
        return has_crashed ? RUN_CRASHED : RUN_BAD_SCRIPT;
    }
    run->accepts_crash = has_crashed;
    give_input(run, command);
    return RUN_FINISHED;
}

static RunStatus run_script(HeadlessRun *run) {
    RunStatus status = player_start(run->player, (NativeWindow){0}, run->error);
    LIST_EACH (command, run->desc->script->commands) {
        if (status == RUN_FINISHED && !run->player->wants_to_quit)
            status = run_command(run, command);
    }
    trace("script-end");
    if (status != RUN_FINISHED) return status;
    return run->player->state == PLAYER_CRASHED && !run->accepts_crash ? RUN_CRASHED : RUN_FINISHED;
}

static RunStatus run_recording(HeadlessRun *run) {
    const char *path = path_join(&run->arena, run->desc->folder, "audio.wav");
    Problem problem;
    run->audio = wav_writer_open(path, MIXER_RATE, &problem);
    if (!run->audio) return fail_to_write(run, path, problem.text);
    RunStatus status = run_script(run);
    if (!wav_writer_close(run->audio, &problem))
        return status == RUN_FINISHED ? fail_to_write(run, path, problem.text) : status;
    printf("wrote %s\n", path);
    return status;
}

RunStatus headless_run(const PlayerDesc *game, const HeadlessDesc *desc, Buffer *error) {
    HeadlessRun run = {.desc = desc, .error = error};
    const char *reason = file_make_directory(desc->folder);
    if (reason) return fail_to_write(&run, desc->folder, reason);
    PlayerDesc played = *game;
    Editing *editing = NULL;
    LIST_EACH (command, desc->script->commands) {
        if (command->verb == SCRIPT_RELOAD) editing = desc->editing;
    }
    played.is_edited = editing != NULL;
    if (editing) editing->begin(editing, NULL);
    RunStatus status = player_create(&played, &run.player, error);
    if (status == RUN_FINISHED)
        status = desc->writes_audio ? run_recording(&run) : run_script(&run);
    if (editing) editing->end(editing);
    player_destroy(run.player);
    arena_destroy(&run.arena);
    return status;
}

static RunStatus shoot(HeadlessRun *run, const ShotDesc *desc) {
    Player *player = run->player;
    if (isinf(desc->ms))
        player_finish_step(player);
    else
        player_update(player, desc->ms);
    RunStatus status =
        player->state == PLAYER_CRASHED ? RUN_CRASHED : save_picture(run, desc->path);
    return player->state == PLAYER_CRASHED ? RUN_CRASHED : status;
}

RunStatus shot_run(const PlayerDesc *game, const ShotDesc *desc, Buffer *error) {
    HeadlessRun run = {.error = error};
    RunStatus status = player_create(game, &run.player, error);
    if (status == RUN_FINISHED) status = player_start(run.player, (NativeWindow){0}, error);
    if (status == RUN_FINISHED) status = shoot(&run, desc);
    player_destroy(run.player);
    return status;
}
