/* Sound from bytes: Ogg Vorbis, Ogg Opus, FLAC, MP3 and WAV, told apart by content and decoded a
 * little at a time. The bytes are untrusted. A frame is two floats, left then right, at the file's
 * own rate. A Sound belongs to one thread at a time. */
#pragma once

#include "base/str.h"
#include "formats/problem.h"

enum {
    SOUND_RATE_MIN = 1000,
    SOUND_RATE_MAX = 384000,
    SOUND_CHANNEL_LIMIT = 8, /* 7.1, the widest layout that all of these formats define. */
    SOUND_SECONDS_LIMIT = 6 * 60 * 60,
    SOUND_FILE_LIMIT = 512 * 1024 * 1024, /* For whoever reads the file. */
};

typedef struct Sound Sound;

/* Borrows the bytes until sound_close. NULL on failure. */
Sound *sound_open(Str bytes, Problem *problem);
/* The same, but takes the buffer's contents, even on failure, and leaves it empty. */
Sound *sound_adopt(Buffer *bytes, Problem *problem);
/* Accepts NULL. */
void sound_close(Sound *sound);
/* Looks for damage anywhere in the file, as far as that can be done without decoding it. */
bool sound_verify(Str bytes, Problem *problem);

uint32_t sound_rate(const Sound *sound);
/* In frames, exactly, without an encoder's padding. */
uint64_t sound_length(const Sound *sound);
double sound_seconds(const Sound *sound);
/* The frames that the file's own tags say to repeat. Without any that fit it, the whole file. */
void sound_loop(const Sound *sound, uint64_t *start, uint64_t *end);

/* Returns fewer frames than `count` only at the end or at damage. Every sample is finite. */
size_t sound_read(Sound *sound, float *frames, size_t count);
/* The next read starts exactly at `frame`, or at the end if that is sooner. False at damage. */
bool sound_seek(Sound *sound, uint64_t frame);
/* The damage that a read or a seek met, after which nothing more is read; or NULL. */
const char *sound_damage(const Sound *sound);
