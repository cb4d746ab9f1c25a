#include "player/soundtrack.h"

#include <assert.h>
#include <math.h>

static_assert((int)MIXER_RATE == (int)SPEAKER_RATE, "the speaker plays the mix as it is");

void soundtrack_init(Soundtrack *soundtrack, Assets *assets) {
    *soundtrack = (Soundtrack){.assets = assets, .mixer = mixer_create()};
    for (int i = 0; i < CHANNEL_COUNT; i++) soundtrack->channels[i].volume = 1;
}

void soundtrack_destroy(Soundtrack *soundtrack) {
    speaker_close(soundtrack->speaker);
    mixer_destroy(soundtrack->mixer);
    LIST_FREE(soundtrack->one_shots);
}

void soundtrack_pull(Soundtrack *soundtrack, float *frames, uint32_t count) {
    mixer_pull(soundtrack->mixer, frames, count);
}

static void fill_speaker(void *soundtrack, float *frames, uint32_t count) {
    soundtrack_pull(soundtrack, frames, count);
}

bool soundtrack_open_speaker(Soundtrack *soundtrack, Buffer *reason) {
    soundtrack->speaker = speaker_open(fill_speaker, soundtrack, reason);
    return soundtrack->speaker != NULL;
}

/* Fills in the desc's sound. Its tag says which asset that is, should it prove damaged. */
static PlaybackId play(Soundtrack *soundtrack, const Asset *asset, PlaybackDesc desc) {
    desc.sound = assets_open_sound(soundtrack->assets, asset);
    if (!desc.sound) return (PlaybackId){0};
    desc.tag = (uint32_t)(asset - soundtrack->assets->program->assets.items);
    speaker_lock(soundtrack->speaker);
    PlaybackId playback = mixer_play(soundtrack->mixer, &desc);
    speaker_unlock(soundtrack->speaker);
    return playback;
}

static void stop(Soundtrack *soundtrack, PlaybackId playback, double fade_ms) {
    speaker_lock(soundtrack->speaker);
    mixer_stop(soundtrack->mixer, playback, fade_ms / 1000);
    speaker_unlock(soundtrack->speaker);
}

/* Starts the channel's loop from the beginning, in place of whatever it was playing. */
static void restart(Soundtrack *soundtrack, const SoundEvent *event) {
    SoundChannel *channel = &soundtrack->channels[event->channel];
    stop(soundtrack, channel->playback, event->fade_out_ms);
    channel->playback = play(soundtrack, channel->asset,
                             (PlaybackDesc){
                                 .bus = event->channel == 0 ? BUS_MUSIC : BUS_SOUND,
                                 .volume = channel->volume,
                                 .delay = event->overlap ? 0 : event->fade_out_ms / 1000,
                                 .fade_in = event->fade_in_ms / 1000,
                                 .has_end = isfinite(channel->loop_end_ms),
                                 .end = channel->loop_end_ms / 1000,
                                 .loops = true,
                                 .loop_start = channel->loop_start_ms / 1000,
                             });
}

static void change_track(Soundtrack *soundtrack, const SoundEvent *event) {
    SoundChannel *channel = &soundtrack->channels[event->channel];
    channel->asset = assets_find(soundtrack->assets, event->path);
    channel->loop_start_ms = event->start_ms;
    channel->loop_end_ms = event->end_ms;
    restart(soundtrack, event);
}

static void play_once(Soundtrack *soundtrack, const SoundEvent *event) {
    uint32_t kept = 0;
    speaker_lock(soundtrack->speaker);
    LIST_EACH (playback, soundtrack->one_shots) {
        if (mixer_is_playing(soundtrack->mixer, *playback))
            soundtrack->one_shots.items[kept++] = *playback;
    }
    speaker_unlock(soundtrack->speaker);
    soundtrack->one_shots.count = kept;
    LIST_PUSH(soundtrack->one_shots, play(soundtrack, assets_find(soundtrack->assets, event->path),
                                          (PlaybackDesc){.bus = BUS_SOUND,
                                                         .volume = (float)event->volume,
                                                         .start = event->start_ms / 1000,
                                                         .has_end = isfinite(event->end_ms),
                                                         .end = event->end_ms / 1000}));
}

static void stop_one_shots(Soundtrack *soundtrack, double fade_ms) {
    LIST_EACH (playback, soundtrack->one_shots) stop(soundtrack, *playback, fade_ms);
}

void soundtrack_apply(Soundtrack *soundtrack, const SoundEvent *event) {
    switch (event->kind) {
    case SOUND_EVENT_TRACK: change_track(soundtrack, event); break;
    case SOUND_EVENT_REPLAY_MUSIC: restart(soundtrack, &(SoundEvent){0}); break;
    case SOUND_EVENT_PLAY: play_once(soundtrack, event); break;
    case SOUND_EVENT_STOP_SOUNDS: stop_one_shots(soundtrack, event->fade_out_ms); break;
    }
}

void soundtrack_set_volume(Soundtrack *soundtrack, uint8_t channel, float volume) {
    if (soundtrack->channels[channel].volume == volume) return;
    soundtrack->channels[channel].volume = volume;
    speaker_lock(soundtrack->speaker);
    mixer_set_volume(soundtrack->mixer, soundtrack->channels[channel].playback, volume, 0);
    speaker_unlock(soundtrack->speaker);
}

void soundtrack_set_voice(Soundtrack *soundtrack, Str path) {
    stop(soundtrack, soundtrack->voice, 0);
    soundtrack->voice = play(soundtrack, assets_find(soundtrack->assets, path),
                             (PlaybackDesc){.bus = BUS_VOICE, .volume = 1});
}

void soundtrack_stop_all(Soundtrack *soundtrack, double fade_ms) {
    for (uint8_t i = 0; i < (uint8_t)CHANNEL_COUNT; i++)
        change_track(soundtrack,
                     &(SoundEvent){.channel = i, .path = {"", 0}, .fade_out_ms = fade_ms});
    stop_one_shots(soundtrack, fade_ms);
    stop(soundtrack, soundtrack->voice, 0);
}

void soundtrack_report_damage(Soundtrack *soundtrack) {
    uint32_t tag;
    Problem problem;
    speaker_lock(soundtrack->speaker);
    bool is_damaged = mixer_take_damage(soundtrack->mixer, &tag, &problem);
    speaker_unlock(soundtrack->speaker);
    Assets *assets = soundtrack->assets;
    if (is_damaged) assets_fail(assets, &assets->program->assets.items[tag], problem.text);
}
