/* Everything that the player does, as plain values that can be recorded and replayed. */
#pragma once

#include "base/str.h"

/* The buttons of each device, named and ordered as std::system has them. */
/* clang-format off */
#define KEY_BUTTONS(X) \
    X(ENTER, Enter) X(ESCAPE, Escape) X(SPACE, Space) X(BACKSPACE, Backspace) X(TAB, Tab) \
    X(UP, Up) X(DOWN, Down) X(LEFT, Left) X(RIGHT, Right) X(PAGE_UP, PageUp) \
    X(PAGE_DOWN, PageDown) X(HOME, Home) X(END, End) X(SHIFT, Shift) X(CONTROL, Control) \
    X(ALT, Alt) X(F1, F1) X(F2, F2) X(F3, F3) X(F4, F4) X(F5, F5) X(F6, F6) X(F7, F7) X(F8, F8) \
    X(F9, F9) X(F10, F10) X(F11, F11) X(F12, F12) X(A, A) X(B, B) X(C, C) X(D, D) X(E, E) \
    X(F, F) X(G, G) X(H, H) X(I, I) X(J, J) X(K, K) X(L, L) X(M, M) X(N, N) X(O, O) X(P, P) \
    X(Q, Q) X(R, R) X(S, S) X(T, T) X(U, U) X(V, V) X(W, W) X(X, X) X(Y, Y) X(Z, Z) \
    X(0, Digit0) X(1, Digit1) X(2, Digit2) X(3, Digit3) X(4, Digit4) X(5, Digit5) X(6, Digit6) \
    X(7, Digit7) X(8, Digit8) X(9, Digit9)
#define MOUSE_BUTTONS(X) \
    X(LEFT, Left) X(RIGHT, Right) X(MIDDLE, Middle) X(BACK, Back) X(FORWARD, Forward) \
    X(WHEEL_UP, WheelUp) X(WHEEL_DOWN, WheelDown)
#define PAD_BUTTONS(X) \
    X(SOUTH, South) X(EAST, East) X(WEST, West) X(NORTH, North) X(LEFT_SHOULDER, LeftShoulder) \
    X(RIGHT_SHOULDER, RightShoulder) X(LEFT_TRIGGER, LeftTrigger) X(RIGHT_TRIGGER, RightTrigger) \
    X(START, Start) X(SELECT, Select) X(LEFT_STICK, LeftStick) X(RIGHT_STICK, RightStick) \
    X(DPAD_UP, DpadUp) X(DPAD_DOWN, DpadDown) X(DPAD_LEFT, DpadLeft) X(DPAD_RIGHT, DpadRight)
/* clang-format on */

#define KEY_ENUMERATOR(id, name) KEY_##id,
#define MOUSE_ENUMERATOR(id, name) MOUSE_##id,
#define PAD_ENUMERATOR(id, name) PAD_##id,
/* One numbering for all devices, so that a binding is one value. */
typedef enum {
    BUTTON_NONE,
    KEY_BUTTONS(KEY_ENUMERATOR) MOUSE_BUTTONS(MOUSE_ENUMERATOR) PAD_BUTTONS(PAD_ENUMERATOR)
        BUTTON_COUNT
} Button;
#undef KEY_ENUMERATOR
#undef MOUSE_ENUMERATOR
#undef PAD_ENUMERATOR

typedef enum { DEVICE_KEYBOARD, DEVICE_MOUSE, DEVICE_PAD } InputDevice;

typedef enum {
    INPUT_PRESS,      /* A notch of the wheel is a press and then a release. */
    INPUT_RELEASE,    /* Also sent for what was held on a gamepad that is unplugged. */
    INPUT_MOVE,       /* The mouse moved. */
    INPUT_RESIZE,     /* Ask window_size. */
    INPUT_EXPOSE,     /* The picture was lost: draw it again. */
    INPUT_FOCUS_LOST, /* Treat every held button as released. */
    INPUT_QUIT,
    INPUT_TEXT,        /* Typed, while window_take_text asks for it. */
    INPUT_COMPOSITION, /* All that an input method has yet to commit. */
} InputKind;

enum { INPUT_TEXT_SIZE = 128 };

typedef struct {
    InputKind kind;
    Button button;
    bool repeat; /* A press made by holding a key down. */
    float x, y;  /* For the mouse's moves and buttons: where, in the pixels of window_size. */
    char text[INPUT_TEXT_SIZE]; /* Whole characters of UTF-8, and a NUL. */
} InputEvent;

/* Finds "Enter", "WheelUp" or "South", in that letter case. BUTTON_NONE if there is none. */
Button button_from_name(InputDevice device, Str name);
const char *button_name(Button button);
InputDevice button_device(Button button);
