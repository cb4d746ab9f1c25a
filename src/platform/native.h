/* Private: the window system's handles behind an SDL window. */
#pragma once

#include <SDL.h>

#include "draw/native_window.h"

/* Zeroed, for a system that the renderer does not know. */
NativeWindow native_window_of(SDL_Window *window);
