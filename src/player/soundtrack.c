#include "player/soundtrack.h"

#include <assert.h>
#include <math.h>

#include "stage/timeline_parts.h"

static_assert((int)MIXER_RATE == (int)SPEAKER_RATE, "the speaker plays the mix as it is");

void soundtrack_init(Soundtrack *soundtrack, Assets *assets, Locale *locale) {
    *soundtrack = (Soundtrack){.assets = assets, .locale = locale, .mixer = mixer_create()};
    for (int i = 0; i <= SYSTEM_CHANNEL; i++) soundtrack->channels[i].volume = 1;
}

void soundtrack_destroy(Soundtrack *soundtrack) {
    speaker_close(soundtrack->speaker);
    mixer_destroy(soundtrack->mixer);
    LIST_FREE(soundtrack->one_shots);
    LIST_FREE(soundtrack->leaving);
}

void soundtrack_pull(Soundtrack *soundtrack, float *frames, uint32_t count) {
    mixer_pull(soundtrack->mixer, frames, count);
}

static void fill_speaker(void *mixer, float *frames, uint32_t count) {
    mixer_pull(mixer, frames, count);
}

bool soundtrack_open_speaker(Soundtrack *soundtrack, Buffer *reason) {
    soundtrack->speaker = speaker_open(fill_speaker, soundtrack->mixer, reason);
    return soundtrack->speaker != NULL;
}

const Asset *soundtrack_find(const Soundtrack *soundtrack, Str path) {
    return assets_find(soundtrack->assets, locale_asset(soundtrack->locale, path));
}

/* The same in every build, since a sound can outlast a reload. */
static uint32_t tag_of(const Asset *asset) {
    return (uint32_t)hash_bytes(str_from(asset->path));
}

/* Fills in the desc's sound. Its tag says which asset that is, should it prove damaged. */
static PlaybackId play(Soundtrack *soundtrack, const Asset *asset, PlaybackDesc desc) {
    desc.sound = assets_open_sound(soundtrack->assets, asset);
    if (!desc.sound) return (PlaybackId){0};
    desc.tag = tag_of(asset);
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

/* Adds it to a list, and drops from that those which have ended. */
static void remember(Soundtrack *soundtrack, PlaybackList *list, PlaybackId playback) {
    uint32_t kept = 0;
    speaker_lock(soundtrack->speaker);
    LIST_EACH (other, *list) {
        if (mixer_is_playing(soundtrack->mixer, *other)) list->items[kept++] = *other;
    }
    speaker_unlock(soundtrack->speaker);
    list->count = kept;
    LIST_PUSH(*list, playback);
}

/* Starts the channel's loop from the beginning, in place of whatever it was playing. */
static void restart(Soundtrack *soundtrack, const SoundEvent *event) {
    SoundChannel *channel = &soundtrack->channels[event->channel];
    stop(soundtrack, channel->playback, event->fade_out_ms);
    remember(soundtrack, &soundtrack->leaving, channel->playback);
    bool is_music = event->channel == 0 || event->channel == SYSTEM_CHANNEL;
    channel->playback = play(soundtrack, channel->asset,
                             (PlaybackDesc){
                                 .bus = is_music ? BUS_MUSIC : BUS_SOUND,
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
    channel->asset = soundtrack_find(soundtrack, event->path);
    channel->loop_start_ms = event->start_ms;
    channel->loop_end_ms = event->end_ms;
    restart(soundtrack, event);
}

void soundtrack_keep_track(Soundtrack *soundtrack, const SoundEvent *event) {
    const SoundChannel *channel = &soundtrack->channels[event->channel];
    if (channel->asset != soundtrack_find(soundtrack, event->path) ||
        channel->loop_start_ms != event->start_ms || channel->loop_end_ms != event->end_ms)
        change_track(soundtrack, event);
}

static void play_once(Soundtrack *soundtrack, const SoundEvent *event, double delay_ms) {
    remember(soundtrack, &soundtrack->one_shots,
             play(soundtrack, soundtrack_find(soundtrack, event->path),
                  (PlaybackDesc){.bus = BUS_SOUND,
                                 .volume = (float)event->volume,
                                 .delay = delay_ms / 1000,
                                 .start = event->start_ms / 1000,
                                 .has_end = isfinite(event->end_ms),
                                 .end = event->end_ms / 1000}));
}

Str soundtrack_play_sound(Soundtrack *soundtrack, Value sound) {
    SoundEvent event = cue_sound_event(&(TimedCue){.kind = CUE_PLAY, .value = sound});
    play_once(soundtrack, &event, duration_ms(value_field(sound, SOUND_DELAY)));
    return event.path;
}

SoundEvent track_event(Value track, Value fade) {
    return cue_sound_event(&(TimedCue){.kind = CUE_CHANGE, .value = track, .how = fade});
}

static void stop_one_shots(Soundtrack *soundtrack, double fade_ms) {
    LIST_EACH (playback, soundtrack->one_shots) stop(soundtrack, *playback, fade_ms);
}

void soundtrack_apply(Soundtrack *soundtrack, const SoundEvent *event) {
    switch (event->kind) {
    case SOUND_EVENT_TRACK: change_track(soundtrack, event); break;
    case SOUND_EVENT_REPLAY_MUSIC: restart(soundtrack, &(SoundEvent){0}); break;
    case SOUND_EVENT_PLAY: play_once(soundtrack, event, 0); break;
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
    soundtrack->voice = play(soundtrack, soundtrack_find(soundtrack, path),
                             (PlaybackDesc){.bus = BUS_VOICE, .volume = 1});
}

void soundtrack_cut_remnants(Soundtrack *soundtrack) {
    stop_one_shots(soundtrack, 0);
    LIST_EACH (playback, soundtrack->leaving) stop(soundtrack, *playback, 0);
    stop(soundtrack, soundtrack->voice, 0);
}

void soundtrack_set_gains(Soundtrack *soundtrack, float master, const float buses[BUS_COUNT]) {
    speaker_lock(soundtrack->speaker);
    mixer_set_master_gain(soundtrack->mixer, master);
    for (Bus bus = 0; bus < BUS_COUNT; bus++)
        mixer_set_bus_gain(soundtrack->mixer, bus, buses[bus]);
    speaker_unlock(soundtrack->speaker);
}

void soundtrack_stop_story(Soundtrack *soundtrack, double fade_ms) {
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
    if (!is_damaged) return;
    LIST_EACH (asset, soundtrack->assets->program->assets) {
        if (tag_of(asset) == tag) assets_fail(soundtrack->assets, asset, problem.text);
    }
}

static bool is_same_loop(const SoundChannel *a, const SoundChannel *b) {
    return a->asset && b->asset && strcmp(a->asset->path, b->asset->path) == 0 &&
           a->loop_start_ms == b->loop_start_ms && a->loop_end_ms == b->loop_end_ms;
}

void soundtrack_take_over(Soundtrack *soundtrack, Soundtrack *old, bool keeps_loops) {
    soundtrack_cut_remnants(old);
    Mixer *unheard = soundtrack->mixer;
    soundtrack->mixer = old->mixer;
    soundtrack->speaker = old->speaker;
    old->mixer = unheard;
    old->speaker = NULL;
    soundtrack->voice = (PlaybackId){0};
    soundtrack->one_shots.count = soundtrack->leaving.count = 0;
    for (uint8_t i = 0; i <= (uint8_t)SYSTEM_CHANNEL; i++) {
        SoundChannel *channel = &soundtrack->channels[i];
        float volume = channel->volume;
        channel->playback = old->channels[i].playback;
        channel->volume = old->channels[i].volume;
        soundtrack_set_volume(soundtrack, i, volume);
        if (!keeps_loops || !is_same_loop(channel, &old->channels[i]))
            restart(soundtrack, &(SoundEvent){.channel = i});
    }
}
