/* One sound as frames at the mixer's rate. The range and the loop are cut in the file's own frames,
 * before resampling, so the resampler sees one unbroken signal and laps never drift. */
#pragma once

#include "audio/mixer.h"

typedef struct Stream Stream;

/* Takes the sound. NULL if there is nothing to play. */
Stream *stream_create(const PlaybackDesc *desc);
void stream_destroy(Stream *stream);

/* The next frames, which stay until stream_advance has passed them. None only at the end. */
size_t stream_peek(Stream *stream, const float **frames);
void stream_advance(Stream *stream, size_t count);
bool stream_loops(const Stream *stream);
/* See sound_damage. */
const char *stream_damage(const Stream *stream);

/* The nearest frame. Anything that is not a positive number gives 0. */
uint64_t frames_in(double seconds, uint32_t rate);
