/* Private: one picture turning into another. */
#pragma once

#include "draw/canvas_private.h"
#include "stage/frame.h"

/* What wipes, slides and masks span. */
typedef struct {
    Affine place; /* Of the unit square. */
    Vector size;  /* In the layer's own pixels. */
} LayerBox;

/* How far a slide or a push has carried one side from its place, in the target's pixels. */
Vector transition_shift(const FrameTransition *transition, Affine box, bool of_old);
/* For a transition that shows both sides, which must already be shifted. */
void transition_draw(Canvas *canvas, const FrameTransition *transition, const Picture *from,
                     const Picture *to, LayerBox box);

static inline bool transition_shows_old(const FrameTransition *transition) {
    return transition->kind != FRAME_CUT && transition->progress < 1;
}

static inline bool transition_shows_new(const FrameTransition *transition) {
    return transition->kind == FRAME_CUT || transition->progress > 0;
}

static inline QuadColor quad_color_from_frame(FrameColor color) {
    return quad_color(color.r, color.g, color.b, color.a);
}
