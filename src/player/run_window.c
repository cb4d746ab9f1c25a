/* The real-time loop. It sleeps in the event wait whenever the player has nothing to do. */
#include <math.h>

#include "base/file.h"
#include "platform/clock.h"
#include "platform/window.h"
#include "player/run.h"
#include "player/theme.h"

/* Just under a 60 Hz frame, for displays that do not make a picture wait for its turn. */
enum { FRAME_MS = 16 };

typedef struct {
    Window *window;
    Player *player;
    double updated_at, drawn_at;
} WindowRun;

static double clock_ms(void) {
    return (double)clock_microseconds() / 1000;
}

static int32_t choose_timeout(const WindowRun *run) {
    double idle = player_idle_ms(run->player), now = clock_ms();
    double due = run->player->needs_picture ? run->drawn_at + FRAME_MS
                 : idle > 0                 ? run->updated_at + idle
                                            : run->updated_at + FRAME_MS;
    return isinf(due) ? WAIT_FOREVER : (int32_t)fmin(fmax(ceil(due - now), 0), INT32_MAX);
}

static void take_input(WindowRun *run, InputEvent event) {
    Player *player = run->player;
    uint32_t width, height;
    window_size(run->window, &width, &height);
    renderer_to_design(player->renderer, width, height, &event.x, &event.y);
    player_input(player, &event);
    if (player->wants_other_screen_mode)
        window_set_fullscreen(run->window, !window_is_fullscreen(run->window));
    player->wants_other_screen_mode = false;
}

static RunStatus loop(WindowRun *run, Buffer *error) {
    Player *player = run->player;
    while (!player->wants_to_quit) {
        if (player->needs_picture && run->updated_at >= run->drawn_at + FRAME_MS) {
            uint32_t width, height;
            window_size(run->window, &width, &height);
            run->drawn_at = run->updated_at;
            if (!player_draw(player, width, height, NULL, error)) return RUN_GPU_FAILED;
        }
        InputEvent event;
        bool has_event = window_wait(run->window, choose_timeout(run), &event);
        double now = clock_ms();
        player_update(player, now - run->updated_at);
        for (; has_event; has_event = window_wait(run->window, 0, &event)) take_input(run, event);
        /* The time that a new step took to load is not taken out of its animations. */
        run->updated_at = player->performance.now > 0 ? now : clock_ms();
    }
    return player->state == PLAYER_CRASHED ? RUN_CRASHED : RUN_FINISHED;
}

RunStatus window_run(const PlayerDesc *game, const char *title, Buffer *error) {
    Buffer reason = {0};
    WindowRun run = {
        .window = window_create(&(WindowDesc){title, DESIGN_WIDTH, DESIGN_HEIGHT, false}, &reason),
        .drawn_at = -FRAME_MS};
    RunStatus status = RUN_CANNOT_START;
    if (run.window) {
        status = player_create(game, window_native(run.window), &run.player, error);
    } else {
        buffer_format(error, "%s\n`butai play` plays the game in the terminal instead",
                      buffer_str(&reason).data);
    }
    if (status == RUN_FINISHED) {
        if (!soundtrack_open_speaker(&run.player->soundtrack, &reason))
            fprintf(stderr, "butai: playing without sound: %s\n", buffer_str(&reason).data);
        player_start(run.player);
        run.updated_at = clock_ms();
        status = loop(&run, error);
    }
    player_destroy(run.player);
    if (run.window) window_destroy(run.window);
    buffer_free(&reason);
    return status;
}
