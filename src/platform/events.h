/* Private: turns SDL's events into InputEvents. One of SDL's may give none, or several. */
#pragma once

#include "base/list.h"
#include "platform/input.h"

union SDL_Event;

/* A zeroed one is ready. */
typedef struct {
    LIST(InputEvent) queue;
    uint32_t taken;
    LIST(struct Gamepad) pads;
    float mouse_x, mouse_y;
} Events;

/* `density` is real pixels for each unit of SDL's window coordinates. */
void events_add(Events *events, const union SDL_Event *event, float density);
bool events_take(Events *events, InputEvent *event);
void events_free(Events *events);
