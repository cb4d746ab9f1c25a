/* The real-time loop. It sleeps in the event wait whenever the player has nothing to do. */
#include <math.h>

#include "base/file.h"
#include "base/trace.h"
#include "draw/driver.h"
#include "platform/clock.h"
#include "platform/window.h"
#include "player/run.h"

/* Just under a 60 Hz frame, for displays that do not make a picture wait for its turn. */
enum { FRAME_MS = 16 };

typedef struct {
    Window *window;
    Player *player;
    Editing *editing;
    double updated_at, drawn_at, edits_due;
    bool has_devices;
    /* As the window was last told. */
    bool is_fullscreen;
    uint64_t title_revision;
} WindowRun;

static double clock_ms(void) {
    return (double)clock_microseconds() / 1000;
}

static int32_t choose_timeout(const WindowRun *run) {
    double idle = player_idle_ms(run->player), now = clock_ms();
    double due = run->player->needs_picture ? run->drawn_at + player_frame_ms(run->player)
                 : idle >= 1                ? run->updated_at + idle
                                            : run->updated_at + FRAME_MS;
    due = fmin(due, run->edits_due);
    return isinf(due) ? WAIT_FOREVER : (int32_t)fmin(fmax(ceil(due - now), 0), INT32_MAX);
}

static void take_input(WindowRun *run, InputEvent event) {
    uint32_t width, height;
    window_size(run->window, &width, &height);
    renderer_to_design(run->player->renderer, width, height, &event.x, &event.y);
    player_input(run->player, &event);
}

/* Has the window follow what the game wants of it. */
static void adjust_window(WindowRun *run) {
    Player *player = run->player;
    if (run->is_fullscreen != player_wants_fullscreen(player))
        window_set_fullscreen(run->window, run->is_fullscreen ^= true);
    if (run->title_revision != player->system.context.text_revision) {
        Buffer title = {0};
        player_title(player, &title);
        window_set_title(run->window, buffer_str(&title).data);
        buffer_free(&title);
        run->title_revision = player->system.context.text_revision;
    }
    Rect box;
    float width = (float)player->width, height = (float)player->height;
    window_take_text(run->window,
                     player_wants_text(player, &box)
                         ? &(TextPlace){box.x, box.y, box.width, box.height, width, height}
                         : NULL);
}

/* Looking for them can be slow, so it waits until there is a picture. */
static void open_devices(WindowRun *run) {
    Buffer reason = {0};
    if (!soundtrack_open_speaker(&run->player->soundtrack, &reason))
        fprintf(stderr, "butai: playing without sound: %s\n", buffer_str(&reason).data);
    buffer_free(&reason);
    window_open_gamepads(run->window);
    run->has_devices = true;
    run->updated_at = clock_ms();
}

static void follow_edits(WindowRun *run) {
    const Player *before = run->player;
    double now = clock_ms();
    run->edits_due = now + run->editing->follow(run->editing, &run->player, now);
    if (run->player == before) return;
    run->title_revision = UINT64_MAX;
    run->updated_at = clock_ms();
}

static RunStatus loop(WindowRun *run, Buffer *error) {
    Player *player = run->player;
    while (!player->wants_to_quit) {
        adjust_window(run);
        if (player->needs_picture && run->updated_at >= run->drawn_at + player_frame_ms(player)) {
            uint32_t width, height;
            window_size(run->window, &width, &height);
            run->drawn_at = run->updated_at;
            if (!player_draw(player, width, height, NULL, error)) return RUN_GPU_FAILED;
            trace("frame");
            if (!run->has_devices) open_devices(run);
            player_look_ahead(player);
        }
        if (run->editing) follow_edits(run);
        player = run->player;
        InputEvent event;
        bool has_event = window_wait(run->window, choose_timeout(run), &event);
        double now = clock_ms();
        trace("frame-begin");
        player_update(player, now - run->updated_at);
        for (; has_event; has_event = window_wait(run->window, 0, &event)) take_input(run, event);
        /* The time that a new step took to load is not taken out of its animations. */
        run->updated_at = player->performance.now > 0 ? now : clock_ms();
    }
    return player->state == PLAYER_CRASHED ? RUN_CRASHED : RUN_FINISHED;
}

static RunStatus open_window(WindowRun *run, const char *advice, Buffer *error) {
    Player *player = run->player;
    Buffer title = {0}, reason = {0};
    player_title(player, &title);
    run->is_fullscreen = player_wants_fullscreen(player);
    run->title_revision = player->system.context.text_revision;
    /* The first step needs its ids, and this is time that would be spent waiting. */
    if (player->desc.starts_story) runtime_identify(player->desc.runtime);
    driver_wait();
    run->window = window_create(
        &(WindowDesc){buffer_str(&title).data, player->width, player->height, run->is_fullscreen},
        &reason);
    if (!run->window) buffer_add(error, buffer_str(&reason));
    if (!run->window && advice) buffer_format(error, "; %s", advice);
    buffer_free(&title);
    buffer_free(&reason);
    if (!run->window) return RUN_CANNOT_START;
    if (run->editing) run->editing->begin(run->editing, window_wake);
    return player_start(player, window_native(run->window), error);
}

RunStatus window_run(const PlayerDesc *game, Editing *editing, const char *advice, Buffer *error) {
    WindowRun run = {.editing = editing, .drawn_at = -FRAME_MS, .edits_due = INFINITY};
    RunStatus status = player_create(game, &run.player, error);
    if (status == RUN_FINISHED) status = open_window(&run, advice, error);
    run.updated_at = clock_ms();
    if (status == RUN_FINISHED) status = loop(&run, error);
    if (editing) editing->end(editing);
    player_destroy(run.player);
    window_destroy(run.window);
    return status;
}
