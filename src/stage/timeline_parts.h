/* The inside of a timeline, shared by its files: timeline.c places the cues in time,
 * timeline_animation.c evaluates one of them,
 * timeline_picture.c fills frames, timeline_effects.c adds their effects, and timeline_sound.c
 * hands out their sounds. */
#pragma once

#include <math.h>

#include "stage/easing.h"
#include "stage/effects.h"
#include "stage/timeline.h"

/* The fields of the structs in std/screen/anim.kis and audio.kis. */
enum { TWEEN_DURATION, TWEEN_EASING, TWEEN_DELAY };
enum { TRANSITION_KIND, TRANSITION_DURATION, TRANSITION_EASING, TRANSITION_DELAY };
enum { MOTION_KEYS, MOTION_REPEAT, MOTION_DELAY };
enum { MOTION_KEY_AT, MOTION_KEY_OFFSET, MOTION_KEY_SCALE, MOTION_KEY_ROTATION, MOTION_KEY_EASING };
enum { LOOP_AUDIO, LOOP_START, LOOP_END };
enum { SOUND_AUDIO, SOUND_VOLUME, SOUND_START, SOUND_END, SOUND_DELAY };
enum { FADE_OUT, FADE_IN, FADE_OVERLAP };

/* An owner's motions are filed under this key, after all its properties. */
#define MOTIONS_KEY property_key(PROPERTY_COUNT, 0)

typedef struct {
    CueKind kind;
    OwnerId owner;
    PropertyKey key;
    Value value; /* What a change sets, or else the cue's last field. */
    Value how;   /* A change's Tween, Transition or AudioFade. */
    Easing easing;
    double delay, length;
    bool is_on_mark;
    double hurried_at; /* When a click ended it. */
    bool is_spent;     /* Its sound event has been taken or discarded. */
    /* The rest changes with the marks. */
    double start, end;
    Value from;
    bool is_still; /* It takes time, but nothing shows. */
    /* When the clocks of the effects in `from` and in `value` read zero. */
    double from_origin, origin;
} TimedCue;

/* Up to four components of a tweened property. */
typedef struct {
    double at[4];
} Numbers;

/* A tween, read out of its cue. */
typedef struct {
    double start, end, length;
    Numbers from, to;
    Easing easing;
} Glide;

/* The cues of one property, or the motions of one owner. */
typedef struct Lane {
    OwnerId owner;
    PropertyKey key;
    Value initial;
    TimedCue **written; /* In the order that the render gave them. */
    uint32_t written_count;
    /* Of a property: those that no later one overtakes, which are also in order of time. */
    TimedCue **played;
    uint32_t played_count;
    /* The last of those, which is mostly the only one. With many entities, going back to each cue
     * and its values took most of a frame. Only a tweened property has the numbers. */
    Glide last;
} Lane;

typedef struct {
    Lane *items;
    uint32_t count;
} LaneRange;

/* An entity that is drawn at some time during the step. */
typedef struct {
    FrameEntity at_rest;
    LaneRange lanes;
    uint32_t first_slot, slot_count;
    Value gate;
    bool is_despawned, travels;
} Subject;

/* A layer or an effect that has content at some time during the step. */
typedef struct {
    OwnerId owner;
    PropertyKey key;
    Value content;
    const Lane *lane;     /* NULL if it has no cues. */
    FrameContent at_rest; /* Of an entity's layer: once they are over. */
} StageSlot;

struct Timeline {
    TimelineDesc desc;
    Arena arena;
    LIST(TimedCue) cues;
    LIST(Lane) lanes; /* By owner, then key. */
    double marks[UINT8_MAX + 1], reveal_end;

    bool is_placed; /* False when the times below, and the cues', are out of date. */
    double text_start, end;

    LIST(Subject) subjects;
    LIST(StageSlot) slots;
    bool has_effects; /* In any slot, at any time. */
    Map origins;      /* Of the clocks that run on from the step before; see timeline_effects.c. */

    LIST(TimedCue *) sounds; /* In order of time. */
    uint32_t next_sound;
    Value playing[CHANNEL_COUNT];
    const TimedCue *last_change[CHANNEL_COUNT];
};

/* One criterion in a comparison function for qsort. */
#define ORDER_BY(a, b)                                                                             \
    if ((a) != (b)) return (a) < (b) ? -1 : 1

static inline double duration_ms(Value duration) {
    return (uint32_t)value_int(value_field(duration, 0));
}

static inline bool property_is_tweened(Property property) {
    return property >= PROPERTY_POSITION && property <= PROPERTY_VOLUME;
}

static inline bool property_is_layer(Property property) {
    return property >= PROPERTY_IMAGE && property <= PROPERTY_SIDE_IMAGE;
}

/* Brings every time up to date. */
void timeline_place(Timeline *timeline);
LaneRange timeline_lanes_of(const Timeline *timeline, OwnerId owner);
/* The last played cue to have started, or NULL. */
const TimedCue *lane_cue_at(const Lane *lane, double now);
/* `now` while the lane's value is changing, or else when it next will. */
double lane_next_change(const Lane *lane, double now);

Glide cue_glide(const TimedCue *cue);
Numbers lane_numbers_at(const Lane *lane, double now);
Numbers property_numbers(Property property, Value value);
/* Of a property of the screen as a whole. */
Numbers timeline_screen_numbers(const Timeline *timeline, Property property, uint8_t index,
                                double now);
FrameTransition cue_transition_at(const TimedCue *cue, double now);
/* Adds what a motion cue does at `now`. */
void cue_add_motion(const TimedCue *cue, double now, FramePose *pose);

/* Eased. The cue must be running at `now`. */
double cue_progress(const TimedCue *cue, double now);

static inline bool cue_is_travel(const TimedCue *cue) {
    return property_is_tweened(key_property(cue->key)) && value_count(cue->how) > TRAVEL_EFFECT;
}

/* The value of a property when the step was entered. */
Value timeline_value_before(const Timeline *timeline, OwnerId id, PropertyKey key);
StageSlot timeline_slot(const Timeline *timeline, OwnerId owner, PropertyKey key);

/* What a slot holds at some time. Unless it is changing, `cue` is NULL. */
typedef struct {
    Value value;
    const TimedCue *cue;
} SlotState;

SlotState slot_state_at(const StageSlot *slot, double now);

void timeline_inherit_clocks(Timeline *timeline, Timeline *previous, double previous_ms);
/* Sets the origins of the lane's played cues. */
void lane_set_clocks(const Timeline *timeline, const Lane *lane);
/* NULL if the slot, which is that of an effect, is empty. */
const FrameEffect *slot_sample_effect(const Timeline *timeline, const StageSlot *slot, double now,
                                      Arena *arena);
/* Fills in the layer's paints, and the shader of its transition. */
void slot_sample_layer_effects(const Timeline *timeline, const StageSlot *slot, double now,
                               Arena *arena, FrameLayer *layer);
/* NULL if it has none at present. Motions must not yet have been added to its pose. */
FrameEffects *subject_sample_effects(const Timeline *timeline, const Subject *subject, double now,
                                     FramePose pose, Arena *arena);
/* Whether what the slot holds looks different as its clock runs. */
bool slot_is_alive(const Timeline *timeline, const StageSlot *slot, double now);

/* Works out, once, all that does not depend on time. */
void timeline_prepare_picture(Timeline *timeline);
/* Fills in a sound event from its cue, without changing what is playing. */
SoundEvent cue_sound_event(const TimedCue *cue);

void pose_set(FramePose *pose, Property property, Numbers numbers);

/* Keeps any number that a game can write within what a renderer can compute with. */
static inline float frame_number(double number) {
    return (float)(number < -1e10 ? -1e10 : number > 1e10 ? 1e10 : number);
}

static inline FrameColor frame_color(Numbers color) {
    return (FrameColor){(float)color.at[0], (float)color.at[1], (float)color.at[2],
                        (float)color.at[3]};
}
