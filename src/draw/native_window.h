/* What the window system calls a window: all that the renderer needs to present to it. */
#pragma once

#include <stdint.h>

typedef enum { NATIVE_NONE, NATIVE_X11, NATIVE_WAYLAND } NativeSystem;

typedef struct {
    NativeSystem system;
    void *display;
    void *wayland_surface;
    uint64_t x11_window;
} NativeWindow;
