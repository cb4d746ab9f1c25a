#include "player/controls.h"

enum { WHEEL_DISTANCE = 74, PAGE_DISTANCE = 220 };

static const Action BINDINGS[BUTTON_COUNT] = {
    [KEY_ENTER] = ACTION_ADVANCE,
    [KEY_SPACE] = ACTION_ADVANCE,
    [MOUSE_LEFT] = ACTION_ADVANCE,
    [MOUSE_WHEEL_DOWN] = ACTION_ADVANCE,
    [PAD_SOUTH] = ACTION_ADVANCE,
    [KEY_CONTROL] = ACTION_HOLD_SKIP,
    [PAD_RIGHT_TRIGGER] = ACTION_HOLD_SKIP,
    [MOUSE_RIGHT] = ACTION_HIDE_WINDOW,
    [PAD_NORTH] = ACTION_HIDE_WINDOW,
    [KEY_ESCAPE] = ACTION_BACK,
    [PAD_EAST] = ACTION_BACK,
    [KEY_F11] = ACTION_FULLSCREEN,
};

/* The buttons that move about. They alone repeat while held. */
static bool navigate(const Controls *controls, Ui *ui, Button button) {
    switch (button) {
    case KEY_UP:
    case KEY_LEFT:
    case PAD_DPAD_UP:
    case PAD_DPAD_LEFT: return ui_move_focus(ui, -1);
    case KEY_DOWN:
    case KEY_RIGHT:
    case PAD_DPAD_DOWN:
    case PAD_DPAD_RIGHT: return ui_move_focus(ui, 1);
    case KEY_TAB: return ui_move_focus(ui, controls->is_held[KEY_SHIFT] ? -1 : 1);
    case MOUSE_WHEEL_UP: return ui_scroll(ui, -WHEEL_DISTANCE);
    case MOUSE_WHEEL_DOWN: return ui_scroll(ui, WHEEL_DISTANCE);
    case KEY_PAGE_UP:
    case PAD_LEFT_SHOULDER: return ui_scroll(ui, -PAGE_DISTANCE);
    case KEY_PAGE_DOWN:
    case PAD_RIGHT_SHOULDER: return ui_scroll(ui, PAGE_DISTANCE);
    default: return false;
    }
}

static bool activate(Ui *ui, Button button) {
    if (button >= KEY_1 && button <= KEY_9) return ui_activate_nth(ui, button - KEY_1);
    if (button == MOUSE_LEFT) return ui_press(ui);
    return (button == KEY_ENTER || button == PAD_SOUTH) && ui_activate(ui);
}

static Action press(Controls *controls, Ui *ui, const InputEvent *event) {
    Button button = event->button;
    controls->is_held[button] = true;
    if (navigate(controls, ui, button) || event->repeat) return ACTION_NONE;
    if (button == KEY_ENTER && controls->is_held[KEY_ALT]) return ACTION_FULLSCREEN;
    return activate(ui, button) ? ACTION_NONE : BINDINGS[button];
}

Action controls_take(Controls *controls, Ui *ui, const InputEvent *event) {
    if (event->kind == INPUT_MOVE || event->button == MOUSE_LEFT)
        ui_move_pointer(ui, event->x, event->y);
    if (event->kind == INPUT_PRESS) return press(controls, ui, event);
    if (event->kind == INPUT_RELEASE) {
        controls->is_held[event->button] = false;
        if (event->button == MOUSE_LEFT) ui_release(ui);
    } else if (event->kind == INPUT_FOCUS_LOST) {
        *controls = (Controls){0};
        ui_cancel_press(ui);
    }
    return ACTION_NONE;
}

bool controls_hold(const Controls *controls, Action action) {
    for (Button button = 0; button < BUTTON_COUNT; button++) {
        if (controls->is_held[button] && BINDINGS[button] == action) return true;
    }
    return false;
}
