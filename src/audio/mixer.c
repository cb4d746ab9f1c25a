/* Sums the playbacks under their gains and limits the result. Every gain steps once a frame, which
 * is why the size of a pull makes no difference. */
#include "audio/mixer.h"

#include <math.h>

#include "audio/stream.h"

enum {
    BLOCK_FRAMES = 256,
    GLIDE_FRAMES = MIXER_RATE / 100,
    /* Longer than a cycle of the lowest note, so that the limiter does not bend the wave. */
    LIMITER_HOLD_FRAMES = MIXER_RATE / 20,
};
static const float LIMITER_RECOVERY = 4.0f / MIXER_RATE; /* Gain regained in a frame. */
static const float GAIN_LIMIT = 1000;                    /* Keeps every product finite. */

/* A gain that is `remaining` steps short of its target. */
typedef struct {
    float target, step;
    uint64_t remaining;
} Ramp;

typedef struct {
    Stream *stream; /* NULL in a free slot. */
    uint32_t generation, tag;
    Bus bus;
    uint64_t serial, delay_frames;
    Ramp volume, fade;
    bool has_sounded, is_stopping;
} Playback;

struct Mixer {
    Playback playbacks[MIXER_PLAYBACK_LIMIT];
    uint32_t playing_count;
    uint64_t started_count;
    Ramp master, buses[BUS_COUNT];
    float limiter_gain;
    uint32_t limiter_hold;
    Problem damage;
    uint32_t damage_tag;
};

static float ramp_value(const Ramp *ramp) {
    return ramp->target - ramp->step * (float)ramp->remaining;
}

static float ramp_next(Ramp *ramp) {
    if (!ramp->remaining) return ramp->target;
    ramp->remaining--;
    return ramp_value(ramp);
}

static void ramp_to(Ramp *ramp, float target, uint64_t frames) {
    target = target > 0 ? MIN(target, GAIN_LIMIT) : 0;
    *ramp = (Ramp){target, frames ? (target - ramp_value(ramp)) / (float)frames : 0, frames};
}

Mixer *mixer_create(void) {
    Mixer *mixer = NEW(Mixer);
    mixer->master.target = 1;
    for (int bus = 0; bus < BUS_COUNT; bus++) mixer->buses[bus].target = 1;
    return mixer;
}

static void end_playback(Mixer *mixer, Playback *playback) {
    const char *damage = stream_damage(playback->stream);
    if (damage) {
        problem_set(&mixer->damage, "%s", damage);
        mixer->damage_tag = playback->tag;
    }
    stream_destroy(playback->stream);
    playback->stream = NULL;
    mixer->playing_count--;
}

#define EACH_PLAYBACK(playback, mixer)                                                             \
    for (Playback *playback = (mixer)->playbacks;                                                  \
         playback < (mixer)->playbacks + MIXER_PLAYBACK_LIMIT; playback++)

void mixer_destroy(Mixer *mixer) {
    if (!mixer) return;
    EACH_PLAYBACK(playback, mixer) {
        if (playback->stream) end_playback(mixer, playback);
    }
    memory_free(mixer);
}

/* Adds a playback to the frames. Returns false once it has given its last sample. */
static bool add_playback(Playback *playback, const float *bus_gains, float *frames, size_t count) {
    size_t at = MIN(playback->delay_frames, count);
    playback->delay_frames -= at;
    if (at == count) return true;
    playback->has_sounded = true;
    for (;;) {
        const float *source;
        size_t run = stream_peek(playback->stream, &source);
        if (playback->is_stopping) run = MIN(run, playback->fade.remaining);
        if (!run || at == count) return run > 0;
        run = MIN(run, count - at);
        for (size_t i = 0; i < run; i++, at++) {
            float gain = bus_gains[at] * ramp_next(&playback->volume) * ramp_next(&playback->fade);
            frames[at * 2] += source[i * 2] * gain;
            frames[at * 2 + 1] += source[i * 2 + 1] * gain;
        }
        stream_advance(playback->stream, run);
    }
}

/* Turns the mix down at once when it would clip, and back up slowly. It does not look ahead, so it
 * adds no delay and leaves a mix that fits exactly as it is. */
static void limit(Mixer *mixer, float *frames, size_t count) {
    for (float *frame = frames; frame < frames + count * 2; frame += 2) {
        if (mixer->limiter_hold) {
            mixer->limiter_hold--;
        } else {
            mixer->limiter_gain = MIN(mixer->limiter_gain + LIMITER_RECOVERY, 1);
        }
        float peak = MAX(fabsf(frame[0]), fabsf(frame[1]));
        if (peak * mixer->limiter_gain > 1) {
            /* In binary floating point, x * (1 / x) never rounds to more than 1. */
            mixer->limiter_gain = 1 / peak;
            mixer->limiter_hold = LIMITER_HOLD_FRAMES;
        }
        frame[0] *= mixer->limiter_gain;
        frame[1] *= mixer->limiter_gain;
    }
}

static void mix_block(Mixer *mixer, float *frames, size_t count) {
    float gains[BUS_COUNT][BLOCK_FRAMES];
    for (size_t i = 0; i < count; i++) {
        float master = ramp_next(&mixer->master);
        for (int bus = 0; bus < BUS_COUNT; bus++)
            gains[bus][i] = master * ramp_next(&mixer->buses[bus]);
    }
    EACH_PLAYBACK(playback, mixer) {
        if (playback->stream && !add_playback(playback, gains[playback->bus], frames, count))
            end_playback(mixer, playback);
    }
    limit(mixer, frames, count);
}

void mixer_pull(Mixer *mixer, float *frames, size_t count) {
    if (count) memset(frames, 0, count * 2 * sizeof(float));
    for (size_t at = 0; at < count && !mixer_is_silent(mixer); at += BLOCK_FRAMES)
        mix_block(mixer, frames + at * 2, MIN(count - at, BLOCK_FRAMES));
}

bool mixer_is_silent(const Mixer *mixer) {
    return mixer->playing_count == 0;
}

/* Callers may set the same gain for every picture, which must not draw a glide out. */
static void glide(Ramp *ramp, float gain) {
    if (gain != ramp->target) ramp_to(ramp, gain, GLIDE_FRAMES);
}

/* While nothing is heard there is nothing to click, and a glide would let the start of the next
 * sound through at the old gain. */
static void set_gain(const Mixer *mixer, Ramp *ramp, float gain) {
    bool is_heard = false;
    for (int i = 0; i < MIXER_PLAYBACK_LIMIT; i++)
        is_heard |= mixer->playbacks[i].stream && mixer->playbacks[i].has_sounded;
    if (is_heard)
        glide(ramp, gain);
    else
        ramp_to(ramp, gain, 0);
}

void mixer_set_master_gain(Mixer *mixer, float gain) {
    set_gain(mixer, &mixer->master, gain);
}

void mixer_set_bus_gain(Mixer *mixer, Bus bus, float gain) {
    set_gain(mixer, &mixer->buses[bus], gain);
}

/* Silence need not have been pulled, so whatever would have settled during it settles now. */
static void settle(Mixer *mixer) {
    mixer->master.remaining = 0;
    for (int bus = 0; bus < BUS_COUNT; bus++) mixer->buses[bus].remaining = 0;
    mixer->limiter_gain = 1;
    mixer->limiter_hold = 0;
}

/* How little a playback would be missed; 0 if it must stay. */
static int expendability(const Playback *playback) {
    if (playback->is_stopping) return 3;
    if (stream_loops(playback->stream)) return 0;
    return playback->bus == BUS_SOUND ? 2 : 1;
}

static Playback *claim_slot(Mixer *mixer) {
    Playback *victim = NULL;
    EACH_PLAYBACK(playback, mixer) {
        if (!playback->stream) return playback;
        int lead = victim ? expendability(playback) - expendability(victim) : 1;
        if (lead > 0 || (lead == 0 && playback->serial < victim->serial)) victim = playback;
    }
    if (!expendability(victim)) return NULL;
    end_playback(mixer, victim);
    return victim;
}

PlaybackId mixer_play(Mixer *mixer, const PlaybackDesc *desc) {
    Stream *stream = stream_create(desc);
    Playback *playback = stream ? claim_slot(mixer) : NULL;
    if (!playback) {
        if (stream) stream_destroy(stream);
        return (PlaybackId){0};
    }
    if (mixer_is_silent(mixer)) settle(mixer);
    mixer->playing_count++;
    *playback = (Playback){.stream = stream,
                           .generation = playback->generation % UINT32_MAX + 1,
                           .tag = desc->tag,
                           .bus = desc->bus,
                           .serial = mixer->started_count++,
                           .delay_frames = frames_in(desc->delay, MIXER_RATE)};
    ramp_to(&playback->volume, desc->volume, 0);
    ramp_to(&playback->fade, 1, frames_in(desc->fade_in, MIXER_RATE));
    return (PlaybackId){(uint32_t)(playback - mixer->playbacks), playback->generation};
}

bool mixer_is_playing(const Mixer *mixer, PlaybackId id) {
    return id.slot < MIXER_PLAYBACK_LIMIT && mixer->playbacks[id.slot].stream &&
           mixer->playbacks[id.slot].generation == id.generation;
}

void mixer_set_volume(Mixer *mixer, PlaybackId id, float volume, double seconds) {
    if (!mixer_is_playing(mixer, id)) return;
    Playback *playback = &mixer->playbacks[id.slot];
    uint64_t frames = frames_in(seconds, MIXER_RATE);
    ramp_to(&playback->volume, volume, playback->has_sounded ? MAX(frames, GLIDE_FRAMES) : frames);
}

static void stop_playback(Mixer *mixer, Playback *playback, double fade_out) {
    uint64_t frames = MAX(frames_in(fade_out, MIXER_RATE), GLIDE_FRAMES);
    if (!playback->has_sounded) {
        end_playback(mixer, playback);
    } else if (!playback->is_stopping || frames < playback->fade.remaining) {
        playback->is_stopping = true;
        ramp_to(&playback->fade, 0, frames);
    }
}

void mixer_stop(Mixer *mixer, PlaybackId id, double fade_out) {
    if (mixer_is_playing(mixer, id)) stop_playback(mixer, &mixer->playbacks[id.slot], fade_out);
}

bool mixer_take_damage(Mixer *mixer, uint32_t *tag, Problem *problem) {
    if (!mixer->damage.text[0]) return false;
    *tag = mixer->damage_tag;
    *problem = mixer->damage;
    mixer->damage.text[0] = '\0';
    return true;
}
