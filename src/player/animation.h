/* A game's sprites in the player: it gives the Animator the settings, the language and the line
 * that is being spoken, and tells the console of an animation that fails. */
#pragma once

#include "player/performance.h"

typedef struct Animation Animation;

/* The performance must stay where it is. It may run bytecode. */
Animation *animation_create(const Performance *performance, Sources *sources, uint64_t seed);
void animation_destroy(Animation *animation);

/* Call it as soon as the step has its timeline, while `performance->now` is still the last step's.
 */
void animation_enter(Animation *animation, const PerformanceDesc *desc);
/* Puts the cels of this moment into a frame that was just sampled. */
void animation_show(Animation *animation, StageFrame *frame);
/* When they next change, in the step's time. */
double animation_next_picture(const Animation *animation);

/* What to draw for an image of the interface; `now` is on the interface's clock. */
Str animation_element_image(Animation *animation, uint64_t identity, Str path, double now);
/* Call it after each picture. */
void animation_end_picture(Animation *animation);
/* When that picture's interface images next change, on the interface's clock. */
double animation_next_element(const Animation *animation);
