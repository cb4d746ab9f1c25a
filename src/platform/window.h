/* The game's one window, and the input that comes through it. For the main thread only. */
#pragma once

#include "draw/native_window.h"
#include "platform/input.h"

typedef struct Window Window;

typedef struct {
    const char *title;
    uint32_t width, height; /* Shrunk, keeping its shape, if the desktop is smaller. */
    bool fullscreen;
} WindowDesc;

/* NULL on failure, such as having no display, with the reason added to `error`. */
Window *window_create(const WindowDesc *desc, Buffer *error);
/* Destroy its renderer first. */
void window_destroy(Window *window);

/* Until this, gamepads give no input. */
void window_open_gamepads(Window *window);

NativeWindow window_native(const Window *window);
/* In real pixels. Zero while minimised. */
void window_size(const Window *window, uint32_t *width, uint32_t *height);
void window_set_title(Window *window, const char *title);
void window_set_fullscreen(Window *window, bool fullscreen);

/* A box in a picture that is scaled to fit the window, and centred in it. */
typedef struct {
    float x, y, width, height;
    float picture_width, picture_height;
} TextPlace;

/* Asks for typed text, which is to appear at `place`: an input method puts its candidates there.
 * NULL gives the keys back. */
void window_take_text(Window *window, const TextPlace *place);

#define WAIT_FOREVER (-1)

/* Takes the next event, sleeping for up to `timeout_ms` until there is one; 0 only polls. False
 * if none came, or it was woken. */
bool window_wait(Window *window, int32_t timeout_ms, InputEvent *event);
/* Ends that sleep. Any thread may call it while there is a window. */
void window_wake(void);
