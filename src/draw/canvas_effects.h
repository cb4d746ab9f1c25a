/* Private: effects on a canvas. */
#pragma once

#include "draw/canvas_private.h"

/* An effect on whatever is drawn between its beginning and its end. One that is absent or cannot be
 * run does nothing, and costs nothing. */
typedef struct {
    const FrameEffect *effect;
    const CompiledEffect *compiled;
    uint32_t group;
} EffectScope;

EffectScope canvas_begin_effect(Canvas *canvas, const FrameEffect *effect);
/* `place` is that of the box's own pixels. */
void canvas_end_mask(Canvas *canvas, EffectScope scope, Affine place, Vector size);
void canvas_end_filter(Canvas *canvas, EffectScope scope);
/* The scope must have a compiled effect. */
void canvas_end_mix(Canvas *canvas, EffectScope scope, float opacity);

void canvas_paint(Canvas *canvas, const FramePaint *paint, Affine place);
/* Makes a transition's quad follow a mask over the placed unit square. False if it cannot be run.
 */
bool canvas_mask_transition(Canvas *canvas, Quad *quad, const FrameEffect *mask, Affine box,
                            Vector size);

/* poses.c: the pose of each of the frame's entities once its travel and local motion have run, for
 * those on one side of the window. NULL if none has either. It lasts until the frame ends. */
const FramePose *canvas_solve_poses(Canvas *canvas, const StageFrame *frame, bool over_window);
