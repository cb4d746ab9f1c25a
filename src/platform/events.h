/* Private: turns SDL's events into InputEvents. One of SDL's may give none, or several. */
#pragma once

#include <SDL.h>

#include "base/list.h"
#include "platform/input.h"

typedef struct {
    SDL_GameController *controller;
    SDL_JoystickID id;
    uint32_t buttons, axes; /* What each holds down: a bit a button, from PAD_SOUTH. */
} Gamepad;

/* A zeroed one is ready. */
typedef struct {
    LIST(InputEvent) queue;
    uint32_t taken;
    LIST(Gamepad) pads;
    float mouse_x, mouse_y;
} Events;

/* `density` is real pixels for each unit of SDL's window coordinates. */
void events_add(Events *events, const SDL_Event *event, float density);
bool events_take(Events *events, InputEvent *event);
void events_free(Events *events);
