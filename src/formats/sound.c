/* Picks the codec, holds every format to the same limits, and folds its channels into two. */
#include <math.h>

#include "formats/sniff.h"
#include "formats/sound_codec.h"

enum { BLOCK_FRAMES = 256 };
/* Float files may pass full scale, but not by so much that a mix could overflow. */
static const float SAMPLE_LIMIT = 16;
static const float HALF_POWER = 0.70710678f;

static const SoundCodec *const CODECS[FORMAT_COUNT] = {
    [FORMAT_VORBIS] = &VORBIS_CODEC, [FORMAT_OPUS] = &OPUS_CODEC, [FORMAT_FLAC] = &FLAC_CODEC,
    [FORMAT_MP3] = &MP3_CODEC,       [FORMAT_WAV] = &WAV_CODEC,
};

/* By the number of channels, from 1. */
static const char *const WAV_ORDER[SOUND_CHANNEL_LIMIT] = {
    "C", "LR", "LRC", "LRlr", "LRClr", "LRCxlr", "LRCxclr", "LRCxlrlr"};
static const char *const VORBIS_ORDER[SOUND_CHANNEL_LIMIT] = {
    "C", "LR", "LCR", "LRlr", "LCRlr", "LCRlrx", "LCRlrcx", "LCRlrlrx"};

bool sound_cut_short(const Sound *sound, Problem *problem) {
    return problem_set(problem, "the %s file is cut short", sound->codec->name);
}

bool sound_bad_header(const Sound *sound, Problem *problem) {
    return problem_set(problem, "the %s file's header is damaged or cut short", sound->codec->name);
}

bool sound_damaged_at(const Sound *sound, size_t byte, Problem *problem) {
    return problem_set(problem, "the %s file is damaged near byte %zu", sound->codec->name, byte);
}

static bool check_limits(const Sound *sound, Problem *problem) {
    if (sound->rate < SOUND_RATE_MIN || sound->rate > SOUND_RATE_MAX) {
        return problem_set(problem, "the sample rate is %lld Hz; it must be from %d to %d",
                           (long long)sound->rate, SOUND_RATE_MIN, SOUND_RATE_MAX);
    }
    if (sound->channels < 1 || sound->channels > SOUND_CHANNEL_LIMIT) {
        return problem_set(problem, "the sound has %lld channels; the limit is %d",
                           (long long)sound->channels, SOUND_CHANNEL_LIMIT);
    }
    if (sound->length < 0 || sound->length > sound->rate * SOUND_SECONDS_LIMIT) {
        return problem_set(problem, "the sound's length is unknown or over the limit of %d hours",
                           SOUND_SECONDS_LIMIT / 3600);
    }
    return true;
}

Sound *sound_open(Str bytes, Problem *problem) {
    const SoundCodec *codec = CODECS[sniff_format(bytes)];
    if (!codec) {
        sniff_refuse(bytes, "Vorbis, Opus, FLAC, MP3 or WAV sound", problem);
        return NULL;
    }
    Sound *sound = NEW(Sound);
    sound->codec = codec;
    sound->file.bytes = bytes;
    if (!codec->open(sound, problem) || !check_limits(sound, problem)) {
        sound_close(sound);
        return NULL;
    }
    if (!sound->speakers[0]) {
        const char *const *order = sound->has_vorbis_order ? VORBIS_ORDER : WAV_ORDER;
        memcpy(sound->speakers, order[sound->channels - 1], (size_t)sound->channels);
    }
    return sound;
}

Sound *sound_adopt(Buffer *bytes, Problem *problem) {
    Sound *sound = sound_open(buffer_str(bytes), problem);
    if (sound) {
        sound->owned = *bytes;
        *bytes = (Buffer){0};
    }
    buffer_free(bytes);
    return sound;
}

void sound_close(Sound *sound) {
    if (!sound) return;
    if (sound->decoder) sound->codec->close(sound);
    buffer_free(&sound->owned);
    memory_free(sound);
}

bool sound_verify(Str bytes, Problem *problem) {
    Sound *sound = sound_open(bytes, problem);
    bool is_whole = sound && (!sound->codec->verify || sound->codec->verify(sound, problem));
    sound_close(sound);
    return is_whole;
}

uint32_t sound_rate(const Sound *sound) {
    return (uint32_t)sound->rate;
}

void sound_loop(const Sound *sound, uint64_t *start, uint64_t *end) {
    uint64_t length = sound_length(sound);
    bool fits = sound->loop_start < length;
    *start = fits ? sound->loop_start : 0;
    *end = fits && sound->loop_end > *start ? MIN(sound->loop_end, length) : length;
}

uint64_t sound_length(const Sound *sound) {
    return (uint64_t)sound->length;
}

double sound_seconds(const Sound *sound) {
    return (double)sound->length / (double)sound->rate;
}

const char *sound_damage(const Sound *sound) {
    return sound->damage.text[0] ? sound->damage.text : NULL;
}

static bool record_damage(Sound *sound) {
    return problem_set(&sound->damage, "the %s file is damaged or cut short near %.1f seconds",
                       sound->codec->name, (double)sound->position / (double)sound->rate);
}

static float tame(float sample) {
    if (LIKELY(fabsf(sample) <= SAMPLE_LIMIT)) return sample;
    return isfinite(sample) ? copysignf(SAMPLE_LIMIT, sample) : 0;
}

/* How much of a speaker goes to one side, whose front speaker is `front`. */
static float share(char speaker, char front, char back) {
    if (speaker == front) return 1;
    if (speaker == back || speaker == 'C') return HALF_POWER;
    return speaker == 'c' ? 0.5f : 0;
}

static void fold_to_stereo(const Sound *sound, const float *samples, size_t count, float *frames) {
    size_t channels = (size_t)sound->channels;
    for (size_t i = 0; i < count; i++, samples += channels) {
        float left = 0;
        float right = 0;
        if (channels <= 2) {
            left = samples[0];
            right = samples[channels - 1];
        } else {
            for (size_t channel = 0; channel < channels; channel++) {
                left += samples[channel] * share(sound->speakers[channel], 'L', 'l');
                right += samples[channel] * share(sound->speakers[channel], 'R', 'r');
            }
        }
        frames[i * 2] = tame(left);
        frames[i * 2 + 1] = tame(right);
    }
}

size_t sound_read(Sound *sound, float *frames, size_t count) {
    count = MIN(count, sound_length(sound) - sound->position);
    size_t done = 0;
    while (done < count && !sound_damage(sound)) {
        float samples[BLOCK_FRAMES * SOUND_CHANNEL_LIMIT];
        size_t got = sound->codec->read(sound, samples, MIN(count - done, BLOCK_FRAMES));
        if (!got) record_damage(sound);
        fold_to_stereo(sound, samples, got, frames + done * 2);
        sound->position += got;
        done += got;
    }
    return done;
}

bool sound_seek(Sound *sound, uint64_t frame) {
    if (sound_damage(sound)) return false;
    frame = MIN(frame, sound_length(sound));
    if (frame == sound->position) return true;
    sound->position = frame;
    return frame == sound_length(sound) || sound->codec->seek(sound, frame) || record_damage(sound);
}
