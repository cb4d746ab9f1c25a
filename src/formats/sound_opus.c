/* Ogg Opus with libopusfile. libsndfile's seeks miss near the end of a file. */
#include <opusfile.h>

#include "formats/sound_codec.h"

enum {
    OPUS_RATE = 48000, /* Whatever the rate of the recording. */
    /* The decoder's state fades away instead of resetting. The 80 ms by which the library starts
     * early leave a difference that a loop point could reveal. */
    SEEK_PREROLL_FRAMES = OPUS_RATE * 4 / 10,
    SKIP_FRAMES = 480,
};

static bool open_opus(Sound *sound, Problem *problem) {
    if (!sound_verify_ogg(sound, problem)) return false;
    Str file = sound->file.bytes;
    OggOpusFile *opus = op_open_memory((const unsigned char *)file.data, file.size, NULL);
    sound->decoder = opus;
    if (!opus || op_link_count(opus) != 1) return sound_bad_header(sound, problem);
    sound->rate = OPUS_RATE;
    sound->channels = op_channel_count(opus, 0);
    sound->length = op_pcm_total(opus, 0);
    sound->has_vorbis_order = true;
    return true;
}

static void close_opus(Sound *sound) {
    op_free(sound->decoder);
}

static size_t read_opus(Sound *sound, float *samples, size_t count) {
    int got = op_read_float(sound->decoder, samples, (int)(count * sound->channels), NULL);
    return (size_t)MAX(got, 0);
}

static bool seek_opus(Sound *sound, uint64_t frame) {
    uint64_t early = MIN(frame, SEEK_PREROLL_FRAMES);
    if (op_pcm_seek(sound->decoder, (ogg_int64_t)(frame - early)) != 0) return false;
    while (early) {
        float skipped[SKIP_FRAMES * SOUND_CHANNEL_LIMIT];
        size_t got = read_opus(sound, skipped, MIN(early, SKIP_FRAMES));
        if (!got) return false;
        early -= got;
    }
    return true;
}

const SoundCodec OPUS_CODEC = {open_opus, close_opus, read_opus, seek_opus, NULL, "Opus"};
