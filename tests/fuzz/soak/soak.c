/* butai-soak GAME DATA_FOLDER MINUTES [SEED]
 *
 * Plays a game at random for that much simulated time, and prints a row for each tenth of it: what
 * was done so far, and the least memory that was allocated. The least, since garbage comes and
 * goes. */
#include <malloc.h>
#include <stdlib.h>

#include "base/random.h"
#include "cli/game.h"
#include "player/player.h"

enum { FRAME_MS = 16, ROWS = 10, LONGEST_PAUSE = 40, LONGEST_HOLD = 60 };
/* Every frame is painted, but a software GPU can afford to draw only a few, and small. */
enum { DRAWN_EVERY = 60, DRAWN_WIDTH = 320, DRAWN_HEIGHT = 180 };

/* One that is listed more often is pressed more often. */
static const Button BUTTONS[] = {
    KEY_ENTER,      KEY_ENTER,  KEY_ENTER,   KEY_ENTER,     KEY_ENTER,
    KEY_ENTER,      KEY_ENTER,  KEY_ENTER,   MOUSE_LEFT,    MOUSE_LEFT,
    MOUSE_LEFT,     MOUSE_LEFT, KEY_1,       KEY_2,         KEY_3,
    KEY_UP,         KEY_DOWN,   KEY_LEFT,    KEY_RIGHT,     KEY_UP,
    KEY_DOWN,       KEY_ESCAPE, PAD_EAST,    PAD_EAST,      PAD_EAST,
    KEY_BACKSPACE,  KEY_F5,     KEY_F9,      KEY_L,         KEY_E,
    KEY_CONTROL,    KEY_A,      MOUSE_RIGHT, KEY_PAGE_DOWN, MOUSE_WHEEL_DOWN,
    MOUSE_WHEEL_UP,
};

typedef struct {
    Player *player;
    Random random;
    uint64_t frames, menu_frames, field_frames, minigame_frames;
    uint64_t steps, rollbacks, saves, loads; /* A new game counts as a load. */
    const Story *story;
    uint64_t steps_shown;
    size_t least_bytes;
    void (*save)(void *context, Slot slot);
} Soak;

static Soak soak;

#ifdef __SANITIZE_ADDRESS__
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
size_t __sanitizer_get_current_allocated_bytes(void);
#endif

static size_t allocated_bytes(void) {
#ifdef __SANITIZE_ADDRESS__
    return __sanitizer_get_current_allocated_bytes();
#else
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
#endif
}

static uint32_t below(uint32_t count) {
    return (uint32_t)random_up_to(&soak.random, count - 1);
}

static void count_save(void *context, Slot slot) {
    soak.saves++;
    soak.save(context, slot);
}

static void count_frame(void) {
    const Player *player = soak.player;
    const Story *story = session_story(player->system.session);
    bool is_in_menu = system_top(&player->system)->kind != MODE_GAME;
    soak.frames++;
    soak.menu_frames += is_in_menu;
    soak.field_frames += !is_in_menu && player->roaming.field.terrain;
    soak.minigame_frames += !is_in_menu && player->minigame;
    uint64_t steps_shown = story ? story->steps_shown : 0;
    if (story != soak.story)
        soak.loads += story != NULL;
    else if (steps_shown < soak.steps_shown)
        soak.rollbacks++;
    else
        soak.steps += steps_shown - soak.steps_shown;
    soak.story = story;
    soak.steps_shown = steps_shown;
}

static bool draw(Buffer *error) {
    Player *player = soak.player;
    if (soak.frames % DRAWN_EVERY)
        return !player->needs_picture || player_draw(player, 0, 0, NULL, error);
    Image image = {0};
    bool is_drawn = player_draw(player, DRAWN_WIDTH, DRAWN_HEIGHT, &image, error);
    image_free(&image);
    size_t bytes = allocated_bytes();
    soak.least_bytes = MIN(soak.least_bytes, bytes);
    return is_drawn;
}

static bool pass_frames(uint32_t count, Buffer *error) {
    float sound[FRAME_MS * MIXER_RATE / 1000 * 2];
    while (count--) {
        soundtrack_pull(&soak.player->soundtrack, sound, COUNT_OF(sound) / 2);
        player_update(soak.player, FRAME_MS);
        if (soak.player->state == PLAYER_CRASHED) return false;
        count_frame();
        if (!draw(error)) return false;
        player_look_ahead(soak.player);
    }
    return true;
}

static bool press_something(Buffer *error) {
    Player *player = soak.player;
    InputEvent event = {.kind = INPUT_MOVE,
                        .button = BUTTONS[below(COUNT_OF(BUTTONS))],
                        .x = (float)below(player->width),
                        .y = (float)below(player->height)};
    if (button_device(event.button) == DEVICE_MOUSE) player_input(player, &event);
    event.kind = INPUT_PRESS;
    player_input(player, &event);
    bool is_held =
        (event.button >= KEY_UP && event.button <= KEY_RIGHT) || event.button == KEY_CONTROL;
    if (!pass_frames(1 + (is_held ? below(LONGEST_HOLD) : 0), error)) return false;
    event.kind = INPUT_RELEASE;
    player_input(player, &event);
    player->wants_to_quit = false;
    return pass_frames(1 + below(LONGEST_PAUSE), error);
}

static void print_row(void) {
    const uint64_t cells[] = {soak.frames * FRAME_MS / 1000,
                              soak.menu_frames * FRAME_MS / 1000,
                              soak.field_frames * FRAME_MS / 1000,
                              soak.minigame_frames * FRAME_MS / 1000,
                              soak.steps,
                              soak.rollbacks,
                              soak.saves,
                              soak.loads,
                              soak.least_bytes >> 10};
    for (size_t i = 0; i < COUNT_OF(cells); i++) printf("%11llu", (unsigned long long)cells[i]);
    putchar('\n');
    fflush(stdout);
}

static bool play(uint64_t minutes, Buffer *error) {
    soak.save = soak.player->system.desc.devices.save;
    soak.player->system.desc.devices.save = count_save;
    puts("    seconds      menus     fields  minigames      steps  rollbacks      saves      loads"
         "        KiB");
    for (uint64_t row = 1; row <= ROWS; row++) {
        soak.least_bytes = SIZE_MAX;
        while (soak.frames * FRAME_MS < minutes * 60000 * row / ROWS) {
            if (!press_something(error)) return false;
        }
        print_row();
    }
    return true;
}

int main(int argc, char **argv) {
    uint64_t minutes, seed = 1;
    if (argc < 4 || argc > 5 || !str_to_unsigned(str_from(argv[3]), &minutes) ||
        (argc == 5 && !str_to_unsigned(str_from(argv[4]), &seed)))
        return usage_error("usage: butai-soak GAME DATA_FOLDER MINUTES [SEED]");
    soak.random = random_seeded(seed);
    Game game;
    Buffer error = {0};
    bool has_played = game_open_to_run(&game, &(ProjectDesc){.path = argv[1]}) == EXIT_OK;
    PlayerDesc desc = {.runtime = game.runtime,
                       .diags = &game.diags,
                       .starts_story = true,
                       .data_folder = argv[2]};
    has_played = has_played && game_choose_start(&game, &(StartDesc){0}, &desc.story) == EXIT_OK &&
                 player_create(&desc, &soak.player, &error) == RUN_FINISHED &&
                 player_start(soak.player, (NativeWindow){0}, &error) == RUN_FINISHED &&
                 play(minutes, &error);
    if (soak.player) player_destroy(soak.player);
    if (soak.player) print_diagnostics(&game.diags, false);
    if (error.size) fprintf(stderr, "%s\n", error.data);
    buffer_free(&error);
    game_close(&game);
    return has_played ? EXIT_OK : EXIT_GAME_ERRORS;
}
