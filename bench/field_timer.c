/* field_timer PATH FRAMES SMOOTHING: plays a game's first step that explores at 720p, off screen,
 * walking and turning the camera all the while. It prints the adapter, then in milliseconds: the
 * main thread's time to compile the game with its maps, and to enter and draw that step; and the
 * median frame's time on the clock, on all threads, and on the main one. */
#include <stdio.h>

#include "cli/game.h"
#include "player/player.h"
#include "timing.h"

enum { WIDTH = 1280, HEIGHT = 720, FRAME_LIMIT = 1000 };

static void press(Player *player, InputKind kind, Button button) {
    player_input(player, &(InputEvent){.kind = kind, .button = button});
}

static void time_frames(Player *player, size_t count, Buffer *error) {
    static const clockid_t CLOCKS[] = {CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID,
                                       CLOCK_THREAD_CPUTIME_ID};
    static double times[COUNT_OF(CLOCKS)][FRAME_LIMIT];
    press(player, INPUT_PRESS, KEY_UP);
    press(player, INPUT_PRESS, KEY_E);
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < COUNT_OF(CLOCKS); c++) times[c][i] = -now_ms(CLOCKS[c]);
        player_update(player, 1000.0 / 60);
        player_draw(player, WIDTH, HEIGHT, NULL, error);
        for (size_t c = 0; c < COUNT_OF(CLOCKS); c++) times[c][i] += now_ms(CLOCKS[c]);
    }
    for (size_t c = 0; c < COUNT_OF(CLOCKS); c++) printf("%.3f\n", median(times[c], count));
}

static bool time_game(Game *game, size_t count, Smoothing smoothing, double reading,
                      Buffer *error) {
    Runtime *runtime = game->runtime;
    PlayerDesc desc = {.runtime = runtime, .diags = &game->diags, .starts_story = true};
    Player *player = NULL;
    if (game_choose_start(game, &(StartDesc){0}, &desc.story) != EXIT_OK ||
        player_create(&desc, &player, error) != RUN_FINISHED)
        return false;
    runtime_store(runtime, str_from("system::ANTI_ALIASING"), value_from_int(smoothing));
    player_start(player, (NativeWindow){0}, error);
    double staging = 0;
    for (int turns = 0; turns < 10 && !error->size && !player->system.narrative.is_exploring;
         turns++) {
        player_update(player, 10000);
        player_draw(player, WIDTH, HEIGHT, NULL, error);
        staging = -now_ms(CLOCK_THREAD_CPUTIME_ID);
        press(player, INPUT_PRESS, KEY_ENTER);
        player_draw(player, WIDTH, HEIGHT, NULL, error);
        staging += now_ms(CLOCK_THREAD_CPUTIME_ID);
    }
    bool explores = player->system.narrative.is_exploring;
    if (explores) {
        printf("%s\n%.3f\n%.3f\n", renderer_stats(player->renderer).adapter, reading, staging);
        time_frames(player, count, error);
    }
    player_destroy(player);
    return explores && !error->size;
}

int main(int argc, char **argv) {
    uint64_t count = 0;
    if (argc != 4 || !str_to_unsigned(str_from(argv[2]), &count) || !count || count > FRAME_LIMIT) {
        fprintf(stderr, "usage: field_timer PATH FRAMES (1 to %d) on|off\n", FRAME_LIMIT);
        return EXIT_USAGE;
    }
    Game game;
    Buffer error = {0};
    double start = now_ms(CLOCK_THREAD_CPUTIME_ID);
    int status = game_open_to_run(&game, &(ProjectDesc){.path = argv[1]});
    if (status == EXIT_OK &&
        !time_game(&game, count, strcmp(argv[3], "on") == 0 ? SMOOTHING_ON : SMOOTHING_OFF,
                   now_ms(CLOCK_THREAD_CPUTIME_ID) - start, &error)) {
        fprintf(stderr, "%s\n",
                error.size ? error.data : "the game does not come to an exploration");
        status = EXIT_GAME_ERRORS;
    }
    buffer_free(&error);
    game_close(&game);
    return status;
}
