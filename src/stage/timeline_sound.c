/* A step's sound, as events in order of time and volumes at any time. */
#include "stage/timeline_parts.h"

static double end_ms(Value optional_duration) {
    return value_is_some(optional_duration) ? duration_ms(value_field(optional_duration, 0))
                                            : INFINITY;
}

SoundEvent cue_sound_event(const TimedCue *cue) {
    SoundEvent event = {.at_ms = cue->start, .end_ms = INFINITY, .volume = 1};
    Value loop = value_field(cue->value, 0);
    switch (cue->kind) {
    case CUE_PLAY:
        event.kind = SOUND_EVENT_PLAY;
        event.path = value_str(value_field(cue->value, SOUND_AUDIO));
        event.volume =
            property_numbers(PROPERTY_VOLUME, value_field(cue->value, SOUND_VOLUME)).at[0];
        event.start_ms = duration_ms(value_field(cue->value, SOUND_START));
        event.end_ms = end_ms(value_field(cue->value, SOUND_END));
        break;
    case CUE_STOP_SOUNDS:
        event.kind = SOUND_EVENT_STOP_SOUNDS;
        event.fade_out_ms = cue->length;
        break;
    default:
        event.kind = cue->kind == CUE_CHANGE ? SOUND_EVENT_TRACK : SOUND_EVENT_REPLAY_MUSIC;
        event.channel = key_index(cue->key);
        event.path = value_str(value_field(loop, LOOP_AUDIO));
        event.start_ms = duration_ms(value_field(loop, LOOP_START));
        event.end_ms = end_ms(value_field(loop, LOOP_END));
        event.fade_out_ms = duration_ms(value_field(cue->how, FADE_OUT));
        event.fade_in_ms = duration_ms(value_field(cue->how, FADE_IN));
        event.overlap = value_field(cue->how, FADE_OVERLAP) != 0;
        break;
    }
    return event;
}

/* The first that has been neither taken nor discarded, or NULL. */
static TimedCue *next_cue(Timeline *timeline) {
    timeline_place(timeline);
    for (; timeline->next_sound < timeline->sounds.count; timeline->next_sound++) {
        TimedCue *cue = timeline->sounds.items[timeline->next_sound];
        if (!cue->is_spent) return cue;
    }
    return NULL;
}

/* False if it changes nothing, or if a change written later has overtaken it. */
static bool change_track(Timeline *timeline, const TimedCue *cue) {
    uint8_t channel = key_index(cue->key);
    if (timeline->last_change[channel] && timeline->last_change[channel] > cue) return false;
    bool is_same = value_equal(timeline->playing[channel], cue->value);
    timeline->last_change[channel] = cue;
    timeline->playing[channel] = cue->value;
    return !is_same;
}

bool timeline_take_sound_event(Timeline *timeline, double now, SoundEvent *event) {
    for (TimedCue *cue; (cue = next_cue(timeline)) && cue->start <= now && isfinite(cue->start);) {
        cue->is_spent = true;
        if (cue->kind == CUE_CHANGE && !change_track(timeline, cue)) continue;
        if (cue->kind == CUE_REPLAY_MUSIC) {
            cue->value = timeline->playing[0];
            if (!value_is_some(cue->value)) continue;
        }
        *event = cue_sound_event(cue);
        if (timeline->desc.animations_off) event->fade_out_ms = event->fade_in_ms = 0;
        return true;
    }
    return false;
}

double timeline_volume(Timeline *timeline, uint8_t channel, double now) {
    timeline_place(timeline);
    return timeline_screen_numbers(timeline, PROPERTY_VOLUME, channel, now).at[0];
}

double timeline_next_sound(Timeline *timeline, double now) {
    const TimedCue *cue = next_cue(timeline);
    double next = cue ? fmax(cue->start, now) : INFINITY;
    LaneRange lanes = timeline_lanes_of(timeline, WHOLE_SCREEN);
    for (uint32_t i = 0; i < lanes.count; i++) {
        if (key_property(lanes.items[i].key) == PROPERTY_VOLUME)
            next = fmin(next, lane_next_change(&lanes.items[i], now));
    }
    return next;
}
