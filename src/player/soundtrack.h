/* All that is heard: the five looping channels, one-shots and the voice, on one mixer. It alone
 * takes the speaker's lock, and never while it reads a file. */
#pragma once

#include "audio/mixer.h"
#include "platform/speaker.h"
#include "player/assets.h"
#include "stage/timeline.h"

typedef struct {
    PlaybackId playback;
    const Asset *asset; /* NULL while it is silent. */
    double loop_start_ms, loop_end_ms;
    float volume;
} SoundChannel;

/* It must stay where it is. */
typedef struct {
    Assets *assets;
    Mixer *mixer;
    Speaker *speaker; /* Without one, sound moves on only as soundtrack_pull is called. */
    SoundChannel channels[CHANNEL_COUNT];
    PlaybackId voice;
    LIST(PlaybackId) one_shots;
} Soundtrack;

void soundtrack_init(Soundtrack *soundtrack, Assets *assets);
void soundtrack_destroy(Soundtrack *soundtrack);
/* False if there is no sound device, with the reason added to `reason`. */
bool soundtrack_open_speaker(Soundtrack *soundtrack, Buffer *reason);
/* Mixes the next `count` frames at MIXER_RATE, each left then right. */
void soundtrack_pull(Soundtrack *soundtrack, float *frames, uint32_t count);

void soundtrack_apply(Soundtrack *soundtrack, const SoundEvent *event);
void soundtrack_set_volume(Soundtrack *soundtrack, uint8_t channel, float volume);
/* Ends the voice that is playing. Unless `path` is empty, another begins. */
void soundtrack_set_voice(Soundtrack *soundtrack, Str path);
void soundtrack_stop_all(Soundtrack *soundtrack, double fade_ms);
/* Reports to the Assets a file that turned out to be damaged as it played. */
void soundtrack_report_damage(Soundtrack *soundtrack);
