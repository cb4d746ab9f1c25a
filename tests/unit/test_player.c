/* What a headless script cannot do or see: gamepads, held buttons, and when the player sleeps. */
#include <math.h>

#include "cli/game.h"
#include "player/player.h"
#include "unit.h"

static Game game;
static Player *player;

static int start(void **state __attribute__((unused))) {
    PlayerDesc desc = {.diags = &game.diags};
    Buffer error = {0};
    assert_int_equal(game_open(&game, &(ProjectDesc){.path = "tests/games/player/doors.kix"}), 0);
    assert_int_equal(game_choose_start(&game, &(StartDesc){0}, &desc.story), 0);
    desc.runtime = game.runtime;
    assert_int_equal(player_create(&desc, (NativeWindow){0}, &player, &error), RUN_FINISHED);
    return 0;
}

static int restart(void **state __attribute__((unused))) {
    player_start(player);
    return 0;
}

static int stop(void **state __attribute__((unused))) {
    player_destroy(player);
    game_close(&game);
    return 0;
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
    PlayerDesc usual = player->desc;
    uint32_t stored = game.runtime->stored.count;
    player->desc.story.guide = &(Route){.entry = usual.story.entry, .site = ROUTE_OPEN};
    player->desc.first_step = 2;
    player_start(player);
    player->desc = usual;
    tap(PAD_SOUTH, 2);
    assert_int_equal(player->story->status, STORY_AT_CHOICE);
    assert_int_equal(game.runtime->stored.count, stored);
}

TEST(a_gamepad_plays_to_the_end) {
    tap(PAD_SOUTH, 1);
    assert_int_equal(game.runtime->stored.count, 0);
    tap(PAD_SOUTH, 1);
    assert_int_equal(game.runtime->stored.count, 1);
    tap(PAD_SOUTH, 9);
    assert_int_equal(player->story->status, STORY_AT_CHOICE);
    tap(PAD_DPAD_DOWN, 3);
    tap(PAD_DPAD_UP, 1);
    tap(PAD_SOUTH, 1);
    assert_int_equal(player->state, PLAYER_AT_ENDING);
    assert_int_equal(value_tag(player->story->result), 1);
}

TEST(a_hidden_window_takes_the_next_press_and_no_choice) {
    tap(PAD_SOUTH, 4);
    tap(PAD_DPAD_DOWN, 1);
    tap(PAD_NORTH, 1);
    tap(KEY_1, 1);
    assert_true(player->view.is_hidden);
    tap(PAD_SOUTH, 1);
    assert_false(player->view.is_hidden);
    assert_int_equal(player->story->status, STORY_AT_CHOICE);
}

TEST(skipping_lasts_while_the_trigger_is_held) {
    send(INPUT_PRESS, PAD_RIGHT_TRIGGER);
    player_update(player, 16);
    assert_int_equal(player->story->steps_shown, 2);
    send(INPUT_FOCUS_LOST, BUTTON_NONE);
    run_until_idle();
    assert_int_equal(player->story->steps_shown, 2);
}

TEST(a_held_key_does_not_read_on) {
    for (int i = 0; i < 9; i++)
        player_input(player, &(InputEvent){INPUT_PRESS, KEY_ENTER, .repeat = i > 0});
    assert_int_equal(player->story->steps_shown, 1);
}

TEST(alt_and_enter_only_switch_the_screen) {
    send(INPUT_PRESS, KEY_ALT);
    tap(KEY_ENTER, 3);
    send(INPUT_RELEASE, KEY_ALT);
    assert_true(player->wants_other_screen_mode);
    assert_int_equal(player->story->steps_shown, 1);
    tap(KEY_F11, 1);
    assert_false(player->wants_other_screen_mode);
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

TEST(the_narrative_follows_the_story_and_refuses_a_stale_arm) {
    NarrativeLine line;
    assert_true(narrative_line(&player->narrative, &line));
    assert_true(str_is(value_str(value_field(line.text, 0)), "Three doors."));
    tap(PAD_SOUTH, 4);
    assert_false(narrative_line(&player->narrative, &line));
    Arm arm = narrative_menu_arm(&player->narrative, 0).arm;
    narrative_select(&player->narrative, arm);
    assert_int_equal(narrative_take_request(&player->narrative).kind, REQUEST_SELECT);
    tap(KEY_2, 1);
    narrative_select(&player->narrative, arm);
    assert_int_equal(narrative_take_request(&player->narrative).kind, REQUEST_NONE);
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
        cmocka_unit_test_setup(the_narrative_follows_the_story_and_refuses_a_stale_arm, restart),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
