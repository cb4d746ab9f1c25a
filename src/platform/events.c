/* Turns SDL's events into InputEvents. */
#include "platform/events.h"

#include <SDL.h>

enum {
    /* Of 32767. The gap keeps a stick that rests near the threshold from chattering. */
    AXIS_PRESS = 18000,
    AXIS_RELEASE = 12000,
    NOTCH_LIMIT = 16, /* For one event of a free-spinning wheel. */
};

typedef struct Gamepad {
    SDL_GameController *controller;
    SDL_JoystickID id;
    uint32_t buttons, axes; /* What each holds down: a bit a button, from PAD_SOUTH. */
} Gamepad;

static void add_plain(Events *events, InputKind kind) {
    LIST_PUSH(events->queue,
              (InputEvent){.kind = kind, .x = events->mouse_x, .y = events->mouse_y});
}

static void add_button(Events *events, Button button, bool down, bool repeat) {
    if (button == BUTTON_NONE) return;
    add_plain(events, down ? INPUT_PRESS : INPUT_RELEASE);
    LIST_LAST(events->queue).button = button;
    LIST_LAST(events->queue).repeat = repeat;
}

static void add_text(Events *events, InputKind kind, const char *text) {
    add_plain(events, kind);
    SDL_utf8strlcpy(LIST_LAST(events->queue).text, text, INPUT_TEXT_SIZE);
}

static Button key_button(SDL_Keysym key) {
    static const struct {
        SDL_Keycode code;
        Button button;
    } NAMED[] = {
        {SDLK_RETURN, KEY_ENTER}, {SDLK_KP_ENTER, KEY_ENTER}, {SDLK_ESCAPE, KEY_ESCAPE},
        {SDLK_SPACE, KEY_SPACE},  {SDLK_TAB, KEY_TAB},        {SDLK_BACKSPACE, KEY_BACKSPACE},
        {SDLK_UP, KEY_UP},        {SDLK_DOWN, KEY_DOWN},      {SDLK_LEFT, KEY_LEFT},
        {SDLK_RIGHT, KEY_RIGHT},  {SDLK_PAGEUP, KEY_PAGE_UP}, {SDLK_PAGEDOWN, KEY_PAGE_DOWN},
        {SDLK_HOME, KEY_HOME},    {SDLK_END, KEY_END},        {SDLK_LSHIFT, KEY_SHIFT},
        {SDLK_RSHIFT, KEY_SHIFT}, {SDLK_LCTRL, KEY_CONTROL},  {SDLK_RCTRL, KEY_CONTROL},
        {SDLK_LALT, KEY_ALT},     {SDLK_RALT, KEY_ALT},       {SDLK_KP_0, KEY_0},
    };
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (NAMED[i].code == key.sym) return NAMED[i].button;
    if (key.sym >= SDLK_a && key.sym <= SDLK_z) return KEY_A + (key.sym - SDLK_a);
    if (key.sym >= SDLK_F1 && key.sym <= SDLK_F12) return KEY_F1 + (key.sym - SDLK_F1);
    if (key.sym >= SDLK_KP_1 && key.sym <= SDLK_KP_9) return KEY_1 + (key.sym - SDLK_KP_1);
    /* By position: French keyboards shift for digits, and Russian ones have no Latin letters. */
    if (key.scancode == SDL_SCANCODE_0) return KEY_0;
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9)
        return KEY_1 + (key.scancode - SDL_SCANCODE_1);
    if (key.sym > SDLK_DELETE && key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z)
        return KEY_A + (key.scancode - SDL_SCANCODE_A);
    return BUTTON_NONE;
}

static Button mouse_button(Uint8 button) {
    static const Button BUTTONS[] = {
        [SDL_BUTTON_LEFT] = MOUSE_LEFT,     [SDL_BUTTON_RIGHT] = MOUSE_RIGHT,
        [SDL_BUTTON_MIDDLE] = MOUSE_MIDDLE, [SDL_BUTTON_X1] = MOUSE_BACK,
        [SDL_BUTTON_X2] = MOUSE_FORWARD,
    };
    return button < COUNT_OF(BUTTONS) ? BUTTONS[button] : BUTTON_NONE;
}

static void move_mouse(Events *events, Sint32 x, Sint32 y, float density) {
    events->mouse_x = (float)x * density;
    events->mouse_y = (float)y * density;
}

static void turn_wheel(Events *events, Sint32 notches) {
    Button button = notches > 0 ? MOUSE_WHEEL_UP : MOUSE_WHEEL_DOWN;
    for (int i = 0; i < MIN(abs(notches), NOTCH_LIMIT); i++) {
        add_button(events, button, true, false);
        add_button(events, button, false, false);
    }
}

static uint32_t pad_bit(Button button) {
    return 1u << (button - PAD_SOUTH);
}

static Gamepad *find_pad(Events *events, SDL_JoystickID id) {
    LIST_EACH (pad, events->pads)
        if (pad->id == id) return pad;
    return NULL;
}

/* The stick and the D-pad press the same buttons, so only changes in their union are news. */
static void set_held(Events *events, Gamepad *pad, uint32_t buttons, uint32_t axes) {
    uint32_t held = buttons | axes, changed = held ^ (pad->buttons | pad->axes);
    for (Button button = PAD_SOUTH; button < BUTTON_COUNT; button++)
        if (changed & pad_bit(button)) add_button(events, button, held & pad_bit(button), false);
    pad->buttons = buttons;
    pad->axes = axes;
}

static void press_pad(Events *events, const SDL_ControllerButtonEvent *event) {
    static const Button BUTTONS[] = {
        [SDL_CONTROLLER_BUTTON_A] = PAD_SOUTH,
        [SDL_CONTROLLER_BUTTON_B] = PAD_EAST,
        [SDL_CONTROLLER_BUTTON_X] = PAD_WEST,
        [SDL_CONTROLLER_BUTTON_Y] = PAD_NORTH,
        [SDL_CONTROLLER_BUTTON_BACK] = PAD_SELECT,
        [SDL_CONTROLLER_BUTTON_START] = PAD_START,
        [SDL_CONTROLLER_BUTTON_LEFTSTICK] = PAD_LEFT_STICK,
        [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = PAD_RIGHT_STICK,
        [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = PAD_LEFT_SHOULDER,
        [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = PAD_RIGHT_SHOULDER,
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = PAD_DPAD_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = PAD_DPAD_DOWN,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = PAD_DPAD_LEFT,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = PAD_DPAD_RIGHT,
    };
    Gamepad *pad = find_pad(events, event->which);
    if (!pad || event->button >= COUNT_OF(BUTTONS) || !BUTTONS[event->button]) return;
    uint32_t bit = pad_bit(BUTTONS[event->button]);
    set_held(events, pad, event->state ? pad->buttons | bit : pad->buttons & ~bit, pad->axes);
}

static void tilt_pad(Events *events, const SDL_ControllerAxisEvent *event) {
    static const struct {
        SDL_GameControllerAxis axis;
        int sign;
        Button button;
    } TILTS[] = {
        {SDL_CONTROLLER_AXIS_LEFTX, -1, PAD_DPAD_LEFT},
        {SDL_CONTROLLER_AXIS_LEFTX, 1, PAD_DPAD_RIGHT},
        {SDL_CONTROLLER_AXIS_LEFTY, -1, PAD_DPAD_UP},
        {SDL_CONTROLLER_AXIS_LEFTY, 1, PAD_DPAD_DOWN},
        {SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1, PAD_LEFT_TRIGGER},
        {SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1, PAD_RIGHT_TRIGGER},
    };
    Gamepad *pad = find_pad(events, event->which);
    if (!pad) return;
    uint32_t axes = pad->axes;
    for (size_t i = 0; i < COUNT_OF(TILTS); i++) {
        if (TILTS[i].axis != event->axis) continue;
        int tilt = TILTS[i].sign * event->value;
        if (tilt > AXIS_PRESS) axes |= pad_bit(TILTS[i].button);
        if (tilt < AXIS_RELEASE) axes &= ~pad_bit(TILTS[i].button);
    }
    set_held(events, pad, pad->buttons, axes);
}

static void plug_pad(Events *events, int device_index) {
    SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(device_index);
    if (find_pad(events, id)) return;
    SDL_GameController *controller = SDL_GameControllerOpen(device_index);
    if (controller) LIST_PUSH(events->pads, (Gamepad){.controller = controller, .id = id});
}

static void unplug_pad(Events *events, SDL_JoystickID id) {
    Gamepad *pad = find_pad(events, id);
    if (!pad) return;
    set_held(events, pad, 0, 0);
    SDL_GameControllerClose(pad->controller);
    *pad = LIST_POP(events->pads);
}

static void change_window(Events *events, Uint8 change) {
    switch (change) {
    case SDL_WINDOWEVENT_SIZE_CHANGED:
    case SDL_WINDOWEVENT_DISPLAY_CHANGED:
    case SDL_WINDOWEVENT_MINIMIZED:
    case SDL_WINDOWEVENT_MAXIMIZED:
    case SDL_WINDOWEVENT_RESTORED: add_plain(events, INPUT_RESIZE); break;
    case SDL_WINDOWEVENT_CLOSE: add_plain(events, INPUT_CLOSE); break;
    case SDL_WINDOWEVENT_EXPOSED: add_plain(events, INPUT_EXPOSE); break;
    case SDL_WINDOWEVENT_FOCUS_LOST: add_plain(events, INPUT_FOCUS_LOST); break;
    default: break;
    }
}

void events_add(Events *events, const SDL_Event *event, float density) {
    switch (event->type) {
    case SDL_QUIT: add_plain(events, INPUT_QUIT); break;
    case SDL_WINDOWEVENT: change_window(events, event->window.event); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        add_button(events, key_button(event->key.keysym), event->key.state, event->key.repeat);
        break;
    case SDL_TEXTINPUT: add_text(events, INPUT_TEXT, event->text.text); break;
    case SDL_TEXTEDITING: add_text(events, INPUT_COMPOSITION, event->edit.text); break;
    case SDL_TEXTEDITING_EXT:
        add_text(events, INPUT_COMPOSITION, event->editExt.text);
        SDL_free(event->editExt.text);
        break;
    case SDL_MOUSEMOTION:
        move_mouse(events, event->motion.x, event->motion.y, density);
        add_plain(events, INPUT_MOVE);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        move_mouse(events, event->button.x, event->button.y, density);
        add_button(events, mouse_button(event->button.button), event->button.state, false);
        break;
    case SDL_MOUSEWHEEL: turn_wheel(events, event->wheel.y); break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: press_pad(events, &event->cbutton); break;
    case SDL_CONTROLLERAXISMOTION: tilt_pad(events, &event->caxis); break;
    case SDL_CONTROLLERDEVICEADDED: plug_pad(events, event->cdevice.which); break;
    case SDL_CONTROLLERDEVICEREMOVED: unplug_pad(events, event->cdevice.which); break;
    default: break;
    }
}

bool events_take(Events *events, InputEvent *event) {
    if (events->taken == events->queue.count) {
        events->taken = events->queue.count = 0;
        return false;
    }
    *event = events->queue.items[events->taken++];
    return true;
}

void events_free(Events *events) {
    LIST_EACH (pad, events->pads) SDL_GameControllerClose(pad->controller);
    LIST_FREE(events->pads);
    LIST_FREE(events->queue);
}
