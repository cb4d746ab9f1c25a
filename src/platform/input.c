/* The names of buttons. */
#include "platform/input.h"

#define BUTTON_NAME(id, name) #name,
static const char *const NAMES[BUTTON_COUNT] = {
    "", KEY_BUTTONS(BUTTON_NAME) MOUSE_BUTTONS(BUTTON_NAME) PAD_BUTTONS(BUTTON_NAME)};

const char *button_name(Button button) {
    return NAMES[button];
}

InputDevice button_device(Button button) {
    if (button >= PAD_SOUTH) return DEVICE_PAD;
    return button >= MOUSE_LEFT ? DEVICE_MOUSE : DEVICE_KEYBOARD;
}

Button button_from_name(InputDevice device, Str name) {
    for (Button button = BUTTON_NONE + 1; button < BUTTON_COUNT; button++)
        if (button_device(button) == device && str_is(name, NAMES[button])) return button;
    return BUTTON_NONE;
}
