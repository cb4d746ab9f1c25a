/* One step's animations and sounds, placed in time. It reads no clock: every time is given and
 * returned in milliseconds since the step was entered, and INFINITY means "never" or "not known
 * yet". Once finished, a timeline shows exactly the step's logical screen. */
#pragma once

#include "stage/frame.h"

typedef struct Timeline Timeline;

typedef struct {
    Stage *stage;
    /* The screen that was on display (`stage->empty` at first), and this step's. The timeline
     * roots both. After a load, pass the screen that was really on display, so that its music is
     * replaced, and call timeline_finish. */
    Value before, screen;
    /* The step before, if play has simply moved on from it, and the time at which it was left. Its
     * effects' clocks run on. It is read only by timeline_create. */
    Timeline *previous;
    double previous_ms;
    bool animations_off; /* Makes every duration, delay, wait and fade zero. */
    /* How long a sound file is, for `barrier`. Called only by timeline_create. NULL means 0. */
    double (*sound_length_ms)(void *context, Str path);
    /* The value of a Setting<bool>. Called for each frame. NULL means true. */
    bool (*is_gate_open)(void *context, Value setting);
    void *context;
} TimelineDesc;

Timeline *timeline_create(const TimelineDesc *desc);
void timeline_destroy(Timeline *timeline);

/* When the reveal and the voice begin. Always finite, and never depends on a mark. */
double timeline_text_start(Timeline *timeline);
/* When the reveal reaches a mark, and when it ends. Each is unknown until it is set, and can be set
 * again. A mark that is never set is at the reveal's end. For a step without text, set the end to
 * the text's start. */
void timeline_set_mark(Timeline *timeline, uint8_t mark, double ms);
void timeline_set_reveal_end(Timeline *timeline, double ms);

/* A click: ends at `now` everything whose time is known, and discards those of its sounds that have
 * not started. What waits for a mark beyond a click wait still plays when that mark is set. */
void timeline_hurry(Timeline *timeline, double now);
/* The same for everything. Before leaving a step, call this and take the remaining sound events,
 * or a track change that was still to come is lost. */
void timeline_finish(Timeline *timeline, double now);
/* When the last animation, wait and track fade is over and the last sound has started. */
double timeline_end(Timeline *timeline);

/* Replaces the frame's contents. Any time can be sampled, in any order. */
void timeline_sample(Timeline *timeline, double now, StageFrame *frame);
/* The first time at which the picture may differ from the one at `now`: `now` itself while
 * something moves. A change to a gate's setting is the caller's to notice. */
double timeline_next_picture(Timeline *timeline, double now);

typedef enum {
    SOUND_EVENT_TRACK,        /* A channel changes to another loop, or with an empty path stops. */
    SOUND_EVENT_REPLAY_MUSIC, /* Channel 0 starts this loop again. Never sent during silence. */
    SOUND_EVENT_PLAY,
    SOUND_EVENT_STOP_SOUNDS, /* Fades out the one-shots that are playing, over `fade_out_ms`. */
} SoundEventKind;

typedef struct {
    SoundEventKind kind;
    double at_ms;
    uint8_t channel; /* 0 is music, 1 to 4 ambience. */
    Str path;
    /* A loop's region, or the part of a sound to play. INFINITY is the end of the file. */
    double start_ms, end_ms;
    double volume; /* Of a one-shot. */
    double fade_out_ms, fade_in_ms;
    bool overlap; /* Otherwise the fade in follows the fade out. */
} SoundEvent;

/* Takes the next event that is due by `now`, in order of time; each is given once. Changes to the
 * track that is already playing give none; a channel that a keyframe changed gives one at 0. */
bool timeline_take_sound_event(Timeline *timeline, double now, SoundEvent *event);
/* A channel's volume, from 0 to 1. */
double timeline_volume(Timeline *timeline, uint8_t channel, double now);
/* When the next event is due, or `now` while a volume is changing. */
double timeline_next_sound(Timeline *timeline, double now);
