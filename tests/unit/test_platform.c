/* Input and sound, on SDL's virtual gamepad and its silent audio driver. */
#include "unit.h"

#include <SDL2/SDL.h>

#include "platform/events.h"
#include "platform/speaker.h"

static Events events;

/* Everything that has happened, as "+Enter -Enter ". */
static void expect_buttons(const char *expected) {
    for (SDL_Event raw; SDL_PollEvent(&raw);) events_add(&events, &raw, 1);
    Buffer log = {0};
    for (InputEvent event; events_take(&events, &event);)
        buffer_format(&log, "%c%s ", event.kind == INPUT_PRESS ? '+' : '-',
                      button_name(event.button));
    assert_string_equal(buffer_str(&log).data, expected);
    buffer_free(&log);
}

TEST(names_belong_to_their_device) {
    assert_int_equal(button_from_name(DEVICE_KEYBOARD, str_from("Left")), KEY_LEFT);
    assert_int_equal(button_from_name(DEVICE_MOUSE, str_from("Left")), MOUSE_LEFT);
    assert_int_equal(button_from_name(DEVICE_KEYBOARD, str_from("Digit9")), KEY_9);
    assert_int_equal(button_from_name(DEVICE_PAD, str_from("South")), PAD_SOUTH);
    assert_int_equal(button_from_name(DEVICE_KEYBOARD, str_from("enter")), BUTTON_NONE);
    assert_int_equal(button_from_name(DEVICE_KEYBOARD, str_from("")), BUTTON_NONE);
}

TEST(keys_follow_the_layout_where_it_has_latin_letters) {
    static const SDL_Keysym KEYS[] = {
        {.scancode = SDL_SCANCODE_Q, .sym = 'a'},        {.scancode = SDL_SCANCODE_S, .sym = 0x44B},
        {.scancode = SDL_SCANCODE_1, .sym = '&'},        {.scancode = SDL_SCANCODE_M, .sym = ','},
        {.scancode = SDL_SCANCODE_F12, .sym = SDLK_F12}, {.sym = SDLK_KP_ENTER},
    };
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        SDL_Event raw = {.key = {.type = SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = KEYS[i]}};
        events_add(&events, &raw, 1);
    }
    expect_buttons("+A +S +Digit1 +F12 +Enter ");
}

TEST(the_mouse_is_in_real_pixels_and_the_wheel_in_notches) {
    events_add(&events, &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 10, .y = 21}}, 2);
    InputEvent event;
    assert_true(events_take(&events, &event));
    assert_true(event.kind == INPUT_MOVE && event.x == 20 && event.y == 42);
    events_add(&events, &(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -2}}, 2);
    expect_buttons("+WheelDown -WheelDown +WheelDown -WheelDown ");
}

static void tilt(SDL_Joystick *pad, SDL_GameControllerAxis axis, Sint16 to, const char *expected) {
    SDL_JoystickSetVirtualAxis(pad, axis, to);
    expect_buttons(expected);
}

static void press(SDL_Joystick *pad, SDL_GameControllerButton button, bool down,
                  const char *expected) {
    SDL_JoystickSetVirtualButton(pad, button, down);
    expect_buttons(expected);
}

TEST(a_gamepad_is_plugged_in_played_and_pulled_out) {
    assert_int_equal(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    expect_buttons("");
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    assert_non_null(pad);
    press(pad, SDL_CONTROLLER_BUTTON_A, true, "+South ");
    press(pad, SDL_CONTROLLER_BUTTON_A, false, "-South ");
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTY, 15000, "");
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTY, 30000, "+DpadDown ");
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTY, 15000, "");
    press(pad, SDL_CONTROLLER_BUTTON_DPAD_DOWN, true, "");
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTY, -30000, "+DpadUp ");
    press(pad, SDL_CONTROLLER_BUTTON_DPAD_DOWN, false, "-DpadDown ");
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTY, 0, "-DpadUp ");
    tilt(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767, "+RightTrigger ");
    SDL_JoystickDetachVirtual(index);
    expect_buttons("-RightTrigger ");
    assert_int_equal(events.pads.count, 0);
}

static void fill(void *called, float *samples, uint32_t frames) {
    memset(samples, 0, sizeof(float) * SPEAKER_CHANNELS * frames);
    SDL_SemPost(called);
}

TEST(the_speaker_pulls_samples_or_says_why_not) {
    SDL_sem *called = SDL_CreateSemaphore(0);
    Buffer reason = {0};
    SDL_setenv("SDL_AUDIODRIVER", "dummy", true);
    Speaker *speaker = speaker_open(fill, called, &reason);
    assert_int_equal(SDL_SemWaitTimeout(called, 60000), 0);
    speaker_close(speaker);
    SDL_DestroySemaphore(called);

    SDL_setenv("SDL_AUDIODRIVER", "absent", true);
    assert_null(speaker_open(fill, NULL, &reason));
    assert_non_null(strstr(reason.data, "absent"));
    buffer_free(&reason);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_belong_to_their_device),
        cmocka_unit_test(keys_follow_the_layout_where_it_has_latin_letters),
        cmocka_unit_test(the_mouse_is_in_real_pixels_and_the_wheel_in_notches),
        cmocka_unit_test(a_gamepad_is_plugged_in_played_and_pulled_out),
        cmocka_unit_test(the_speaker_pulls_samples_or_says_why_not),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    events_free(&events);
    SDL_Quit();
    return failures;
}
