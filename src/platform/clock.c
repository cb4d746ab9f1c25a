/* Real time, from the system's monotonic counter. */
#include "platform/clock.h"

#include <SDL.h>

uint64_t clock_microseconds(void) {
    uint64_t ticks = SDL_GetPerformanceCounter(), rate = SDL_GetPerformanceFrequency();
    /* In two parts, because ticks times a million overflows within hours. */
    return ticks / rate * 1000000 + ticks % rate * 1000000 / rate;
}
