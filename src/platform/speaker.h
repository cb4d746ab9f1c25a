/* The sound device. A machine may have none, so every function here accepts NULL. */
#pragma once

#include "base/str.h"

enum { SPEAKER_RATE = 48000, SPEAKER_CHANNELS = 2 };

typedef struct Speaker Speaker;

/* Writes `frames` pairs of left and right samples. Called on the device's own thread. */
typedef void SpeakerFill(void *context, float *samples, uint32_t frames);

/* Starts playing at once. NULL if there is no device, with the reason added to `reason`. */
Speaker *speaker_open(SpeakerFill *fill, void *context, Buffer *reason);
/* After this, `fill` is not running and is never called again. */
void speaker_close(Speaker *speaker);
/* `fill` does not run between these two. */
void speaker_lock(Speaker *speaker);
void speaker_unlock(Speaker *speaker);
