/* The live state of a game's sprites. It carries them from step to step, plays a step's sprite cues
 * at their times, and puts into a frame the cel that each image shows. Nothing here is saved: after
 * a load it is built again from the logical screen. */
#pragma once

#include "sprite/animated.h"
#include "stage/timeline.h"

/* Animated images by key. Those that a sweep finds unused since the last are dropped. */
typedef struct {
    LIST(struct Shown *) all;
    Map by_key;
    uint64_t round;
} ShownSet;

/* Zero it, and set `host` and `seed`. It must stay where it is. */
typedef struct {
    AnimatedHost host;
    AnimatedHost interface_host; /* The same, with the line on the interface's clock. */
    uint64_t seed;
    double origin; /* When the step was entered, on a clock that runs on from step to step. */
    ShownSet layers, interface;
    LIST(struct SpriteOrder) orders; /* What the step's cues have yet to do. */
    LIST(struct Glimpse) glimpses;
    bool is_in_step_with_screen;
    double next_change;
} Animator;

typedef enum {
    ANIMATOR_GOES_ON,
    ANIMATOR_BEGINS,   /* Nothing that was running goes on, but the step's cues are played. */
    ANIMATOR_RESTORES, /* After a load or a rewind: only what the logical screen holds is started.
                        */
} AnimatorEntrance;

void animator_free(Animator *animator);

/* Call it before asking the timeline for any time, since it sets the lengths of `anim_wait`.
 * `previous_ms` is how long the last step lasted. */
void animator_enter(Animator *animator, Timeline *timeline, double previous_ms,
                    AnimatorEntrance entrance);
/* Goes on to `now`, which cannot go back, and replaces the paths of the frame's animated images.
 * They last until the next call. */
void animator_show(Animator *animator, Timeline *timeline, double now, StageFrame *frame);
/* When that frame next changes, in the step's time. */
double animator_next_change(const Animator *animator);

/* The same for an image of the interface, on the interface's own clock. `step_now` is the
 * step's time at that moment. An image starts again if a picture was finished without it. */
Str animator_show_element(Animator *animator, uint64_t identity, Str path, double now,
                          double step_now);
/* Ends a picture. Returns when its interface images next change. */
double animator_end_picture(Animator *animator);
/* For when `localize` has begun to give other answers. */
void animator_rename(Animator *animator);
