/* What a headless script cannot do or see: held buttons, and when the player sleeps. */
#include <math.h>

#include "cli/game.h"
#include "player/player.h"
#include "unit.h"

static Game game;
static Player *player;

static PlayerDesc usual;

static int open_game(void **state __attribute__((unused))) {
    assert_int_equal(game_open(&game, &(ProjectDesc){.path = "tests/games/player/doors.kix"}), 0);
    usual = (PlayerDesc){.runtime = game.runtime, .diags = &game.diags, .starts_story = true};
    assert_int_equal(choose_start(game.runtime->vm, &(StartDesc){0}, &usual.story), 0);
    return 0;
}

static void play(const PlayerDesc *desc) {
    Buffer error = {0};
    player_destroy(player);
    assert_int_equal(player_create(desc, &player, &error), RUN_FINISHED);
    assert_int_equal(player_start(player, (NativeWindow){0}, &error), RUN_FINISHED);
}

static int restart(void **state __attribute__((unused))) {
    play(&usual);
    return 0;
}

static int stop(void **state __attribute__((unused))) {
    player_destroy(player);
    game_close(&game);
    return 0;
}

static const Story *story(void) {
    return player->system.narrative.story;
}

static void send(InputKind kind, Button button) {
    player_input(player, &(InputEvent){.kind = kind, .button = button});
}

static void tap(Button button, int times) {
    for (int i = 0; i < times; i++) {
        send(INPUT_PRESS, button);
        send(INPUT_RELEASE, button);
    }
}

/* Runs as a window would until there is nothing to do. Gives the number of pictures. */
static int run_until_idle(void) {
    int pictures = 0;
    for (int turn = 0; turn < 1000; turn++) {
        pictures += player->needs_picture;
        player->needs_picture = false;
        if (isinf(player_idle_ms(player))) return pictures;
        player_update(player, fmax(player_idle_ms(player), 16));
    }
    fail_msg("it never rests");
    return 0;
}

TEST(starting_after_a_meta_write_stores_nothing) {
    PlayerDesc desc = usual;
    uint32_t stored = game.runtime->stored.count;
    desc.story.guide = &(Route){.entry = usual.story.entry, .site = ROUTE_OPEN};
    desc.first_step = 2;
    play(&desc);
    tap(PAD_SOUTH, 2);
    assert_int_equal(story()->status, STORY_AT_CHOICE);
    assert_int_equal(game.runtime->stored.count, stored);
}

TEST(a_gamepad_plays_to_the_end) {
    tap(PAD_SOUTH, 1);
    assert_int_equal(game.runtime->stored.count, 0);
    tap(PAD_SOUTH, 1);
    assert_int_equal(game.runtime->stored.count, 1);
    tap(PAD_SOUTH, 9);
    assert_int_equal(story()->status, STORY_AT_CHOICE);
    tap(PAD_DPAD_DOWN, 1);
    tap(PAD_SOUTH, 1);
    assert_null(story());
}

TEST(a_held_direction_repeats) {
    tap(PAD_SOUTH, 4);
    const Ui *ui = &system_top(&player->system)->ui;
    send(INPUT_PRESS, PAD_DPAD_DOWN);
    const Element *first = ui->focused;
    player_update(player, 399);
    assert_ptr_equal(ui->focused, first);
    player_update(player, 1);
    assert_ptr_not_equal(ui->focused, first);
    send(INPUT_RELEASE, PAD_DPAD_DOWN);
    run_until_idle();
}

TEST(a_hidden_window_takes_the_next_press_and_no_choice) {
    tap(PAD_SOUTH, 4);
    tap(PAD_DPAD_DOWN, 1);
    tap(PAD_NORTH, 1);
    tap(KEY_1, 1);
    assert_true(player->system.narrative.is_hidden);
    tap(PAD_SOUTH, 1);
    assert_false(player->system.narrative.is_hidden);
    assert_int_equal(story()->status, STORY_AT_CHOICE);
}

TEST(skipping_lasts_while_the_trigger_is_held) {
    system_set_setting(&player->system, SETTING_SKIP_UNREAD, value_from_int(true));
    send(INPUT_PRESS, PAD_RIGHT_TRIGGER);
    player_update(player, 16);
    assert_int_equal(story()->steps_shown, 2);
    send(INPUT_FOCUS_LOST, BUTTON_NONE);
    run_until_idle();
    assert_int_equal(story()->steps_shown, 2);
}

TEST(a_held_key_does_not_read_on) {
    for (int i = 0; i < 9; i++)
        player_input(player, &(InputEvent){INPUT_PRESS, KEY_ENTER, .repeat = i > 0});
    assert_int_equal(story()->steps_shown, 1);
}

TEST(alt_and_enter_only_switch_the_screen) {
    send(INPUT_PRESS, KEY_ALT);
    tap(KEY_ENTER, 3);
    send(INPUT_RELEASE, KEY_ALT);
    assert_true(player_wants_fullscreen(player));
    assert_int_equal(story()->steps_shown, 1);
    tap(KEY_F11, 1);
    assert_false(player_wants_fullscreen(player));
}

TEST(it_rests_when_nothing_changes) {
    assert_in_range(run_until_idle(), 20, 120);
    send(INPUT_MOVE, BUTTON_NONE);
    tap(KEY_Q, 1);
    player_update(player, 5000);
    assert_int_equal(run_until_idle(), 0);
    send(INPUT_EXPOSE, BUTTON_NONE);
    assert_int_equal(run_until_idle(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starting_after_a_meta_write_stores_nothing),
        cmocka_unit_test_setup(a_gamepad_plays_to_the_end, restart),
        cmocka_unit_test_setup(a_hidden_window_takes_the_next_press_and_no_choice, restart),
        cmocka_unit_test_setup(skipping_lasts_while_the_trigger_is_held, restart),
        cmocka_unit_test_setup(a_held_key_does_not_read_on, restart),
        cmocka_unit_test_setup(alt_and_enter_only_switch_the_screen, restart),
        cmocka_unit_test_setup(it_rests_when_nothing_changes, restart),
        cmocka_unit_test_setup(a_held_direction_repeats, restart),
    };
    return cmocka_run_group_tests(tests, open_game, stop);
}
