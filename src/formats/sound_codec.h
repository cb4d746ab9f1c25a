/* What sound.c needs from each format. It keeps every read and seek within the length. */
#pragma once

#include "formats/bytes.h"
#include "formats/sound.h"

typedef struct {
    /* Sets the sound's decoder, rate, channels and length. `close` follows if there is a decoder.
     */
    bool (*open)(Sound *sound, Problem *problem);
    void (*close)(Sound *sound);
    /* Up to `count` frames of interleaved channels; 0 at damage. */
    size_t (*read)(Sound *sound, float *samples, size_t count);
    bool (*seek)(Sound *sound, uint64_t frame);
    /* Gets a sound that is just opened, and may leave it anywhere. NULL if opening checks all. */
    bool (*verify)(Sound *sound, Problem *problem);
    const char *name;
} SoundCodec;

struct Sound {
    const SoundCodec *codec;
    void *decoder;
    Cursor file;
    Buffer owned;
    int64_t rate, channels, length; /* As the file claims, until sound.c has checked them. */
    /* A letter a channel: Left, Right, Centre, bass (x), or l, r, c for those further back. */
    char speakers[SOUND_CHANNEL_LIMIT + 1];
    bool has_vorbis_order; /* For when `speakers` is left empty. */
    uint64_t position;
    uint64_t loop_start, loop_end; /* As its tags claim; 0 if they do not. */
    Problem damage;
};

extern const SoundCodec VORBIS_CODEC, OPUS_CODEC, FLAC_CODEC, MP3_CODEC, WAV_CODEC;

/* These three describe a fault and return false. */
bool sound_cut_short(const Sound *sound, Problem *problem);
bool sound_bad_header(const Sound *sound, Problem *problem);
bool sound_damaged_at(const Sound *sound, size_t byte, Problem *problem);

/* Checks that an Ogg file is one whole stream whose pages pass their checksums. */
bool sound_verify_ogg(Sound *sound, Problem *problem);
