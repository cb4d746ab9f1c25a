/* Mixes sounds into one stereo stream. It knows no device and no clock: time passes only as frames
 * are pulled, and the output does not depend on how they are split between calls. It takes no lock,
 * so a caller that pulls from another thread holds its own around every call. Open sounds before
 * taking that lock. Times are in seconds and gains are linear; negative values count as 0. */
#pragma once

#include "formats/sound.h"

enum {
    MIXER_RATE = 48000,
    /* Past this, a new playback replaces one that is fading out, or else the oldest one-shot, from
     * the sound bus if it has any. It never replaces a loop. */
    MIXER_PLAYBACK_LIMIT = 64,
};

typedef enum { BUS_MUSIC, BUS_VOICE, BUS_SOUND, BUS_COUNT } Bus;

/* All zero means none. The id of a playback that has ended is harmless everywhere. */
typedef struct {
    uint32_t slot, generation;
} PlaybackId;

typedef struct {
    Sound *sound; /* The mixer closes it, even if it never plays. */
    Bus bus;
    float volume;   /* No default: 1 is the file's own level and 0 is silence. */
    double delay;   /* Silence before the first sample. */
    double fade_in; /* Starts after the delay. */
    double start;   /* Where in the file to begin. */
    bool has_end;   /* Otherwise `end` is the file's. */
    double end;
    /* At `end`, goes back to `loop_start` for ever. An empty region does not loop. With neither
     * point given, the file's own loop tags apply. */
    bool loops;
    double loop_start;
    uint32_t tag; /* The caller's own, for mixer_take_damage. */
} PlaybackDesc;

typedef struct Mixer Mixer;

/* Every gain starts at 1. */
Mixer *mixer_create(void);
void mixer_destroy(Mixer *mixer);

/* Overwrites `count` frames, each left then right, within -1..1. */
void mixer_pull(Mixer *mixer, float *frames, size_t count);
/* Nothing is playing or waiting to, so pulling gives zeros and may be skipped. */
bool mixer_is_silent(const Mixer *mixer);

/* Changes of gain glide over a few milliseconds, so they never click. */
void mixer_set_master_gain(Mixer *mixer, float gain);
void mixer_set_bus_gain(Mixer *mixer, Bus bus, float gain);

/* None if there is no sound, the range is empty, or every playback is a loop. */
PlaybackId mixer_play(Mixer *mixer, const PlaybackDesc *desc);
/* Moves to `volume` in a straight line. Even 0 seconds glides, unless the playback has not yet
 * sounded, so a tween may call this for every picture. */
void mixer_set_volume(Mixer *mixer, PlaybackId id, float volume, double seconds);
/* Fades out from the present level, then ends. One that has not yet sounded ends at once; 0
 * seconds is a glide. A second call can hasten the end but not put it off. */
void mixer_stop(Mixer *mixer, PlaybackId id, double fade_out);
/* True from mixer_play, through the delay and any fade-out, to the last sample. */
bool mixer_is_playing(const Mixer *mixer, PlaybackId id);
/* Gives, once, the damage that last cut a playback short, and that playback's tag. */
bool mixer_take_damage(Mixer *mixer, uint32_t *tag, Problem *problem);
