/* All that is heard: the story's five looping channels, the system's music, one-shots and the
 * voice, on one mixer. It alone takes the speaker's lock, and never while it reads a file. */
#pragma once

#include "audio/mixer.h"
#include "platform/speaker.h"
#include "player/assets.h"
#include "stage/timeline.h"
#include "story/locale.h"

enum { SYSTEM_CHANNEL = CHANNEL_COUNT };

typedef LIST(PlaybackId) PlaybackList;

typedef struct {
    PlaybackId playback;
    const Asset *asset; /* NULL while it is silent. */
    double loop_start_ms, loop_end_ms;
    float volume;
} SoundChannel;

/* It must stay where it is. */
typedef struct {
    Assets *assets;
    Locale *locale;
    Mixer *mixer;
    Speaker *speaker; /* Without one, sound moves on only as soundtrack_pull is called. */
    SoundChannel channels[CHANNEL_COUNT + 1];
    PlaybackId voice;
    PlaybackList one_shots;
    PlaybackList leaving; /* Loops that are fading out. */
} Soundtrack;

void soundtrack_init(Soundtrack *soundtrack, Assets *assets, Locale *locale);
void soundtrack_destroy(Soundtrack *soundtrack);
/* False if there is no sound device, with the reason added to `reason`. */
bool soundtrack_open_speaker(Soundtrack *soundtrack, Buffer *reason);
/* Mixes the next `count` frames at MIXER_RATE, each left then right. */
void soundtrack_pull(Soundtrack *soundtrack, float *frames, uint32_t count);

void soundtrack_apply(Soundtrack *soundtrack, const SoundEvent *event);
/* Plays a `Sound`, and returns its path. */
Str soundtrack_play_sound(Soundtrack *soundtrack, Value sound);
/* The change of channel 0 to an `Option<Loop>`, with an `AudioFade`. */
SoundEvent track_event(Value track, Value fade);
/* Takes a SOUND_EVENT_TRACK, unless its channel is playing that loop already. */
void soundtrack_keep_track(Soundtrack *soundtrack, const SoundEvent *event);
/* Silences the voice, the one-shots and the loops that are fading out. */
void soundtrack_cut_remnants(Soundtrack *soundtrack);
void soundtrack_set_gains(Soundtrack *soundtrack, float master, const float buses[BUS_COUNT]);
/* The asset that is played for a path, in the player's language. NULL if there is none. */
const Asset *soundtrack_find(const Soundtrack *soundtrack, Str path);
void soundtrack_set_volume(Soundtrack *soundtrack, uint8_t channel, float volume);
/* Ends the voice that is playing. Unless `path` is empty, another begins. */
void soundtrack_set_voice(Soundtrack *soundtrack, Str path);
/* All but the system's channel. */
void soundtrack_stop_story(Soundtrack *soundtrack, double fade_ms);
/* Reports to the Assets a file that turned out to be damaged as it played. */
void soundtrack_report_damage(Soundtrack *soundtrack);
/* Takes the speaker and the mixer of another build's soundtrack, having had no speaker itself. With
 * `keeps_loops`, those that both are playing go on unbroken. */
void soundtrack_take_over(Soundtrack *soundtrack, Soundtrack *old, bool keeps_loops);
