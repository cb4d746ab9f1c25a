/* Everything that the player does, as plain values that can be recorded and replayed. */
#pragma once

#include "base/str.h"

/* The buttons of each device, named and ordered as std::system has them. */
/* clang-format off */
/* Its parameter is not the usual X, which is also a key. */
#define KEY_BUTTONS(KEY) \
    KEY(ENTER, Enter) KEY(ESCAPE, Escape) KEY(SPACE, Space) KEY(BACKSPACE, Backspace) \
    KEY(TAB, Tab) KEY(UP, Up) KEY(DOWN, Down) KEY(LEFT, Left) KEY(RIGHT, Right) \
    KEY(PAGE_UP, PageUp) KEY(PAGE_DOWN, PageDown) KEY(HOME, Home) KEY(END, End) KEY(SHIFT, Shift) \
    KEY(CONTROL, Control) KEY(ALT, Alt) KEY(F1, F1) KEY(F2, F2) KEY(F3, F3) KEY(F4, F4) \
    KEY(F5, F5) KEY(F6, F6) KEY(F7, F7) KEY(F8, F8) KEY(F9, F9) KEY(F10, F10) KEY(F11, F11) \
    KEY(F12, F12) KEY(A, A) KEY(B, B) KEY(C, C) KEY(D, D) KEY(E, E) KEY(F, F) KEY(G, G) KEY(H, H) \
    KEY(I, I) KEY(J, J) KEY(K, K) KEY(L, L) KEY(M, M) KEY(N, N) KEY(O, O) KEY(P, P) KEY(Q, Q) \
    KEY(R, R) KEY(S, S) KEY(T, T) KEY(U, U) KEY(V, V) KEY(W, W) KEY(X, X) KEY(Y, Y) KEY(Z, Z) \
    KEY(0, Digit0) KEY(1, Digit1) KEY(2, Digit2) KEY(3, Digit3) KEY(4, Digit4) KEY(5, Digit5) \
    KEY(6, Digit6) KEY(7, Digit7) KEY(8, Digit8) KEY(9, Digit9)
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
    INPUT_PRESS,       /* A notch of the wheel is a press and then a release. */
    INPUT_RELEASE,     /* Also sent for what was held on a gamepad that is unplugged. */
    INPUT_MOVE,        /* The mouse moved. */
    INPUT_RESIZE,      /* Ask window_size. */
    INPUT_EXPOSE,      /* The picture was lost: draw it again. */
    INPUT_FOCUS_LOST,  /* Treat every held button as released. */
    INPUT_CLOSE,       /* The window's close box. */
    INPUT_QUIT,        /* The system wants the program to end. */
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
