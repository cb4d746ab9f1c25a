/* Private: one picture turning into another. */
#pragma once

#include "draw/canvas_private.h"
#include "stage/frame.h"

/* `box` places the unit square that wipes and masks span. */
void transition_draw(Canvas *canvas, const FrameTransition *transition, const Picture *from,
                     const Picture *to, Affine box);

static inline bool transition_shows_old(const FrameTransition *transition) {
    return transition->kind != FRAME_CUT && transition->progress < 1;
}

static inline bool transition_shows_new(const FrameTransition *transition) {
    return transition->kind == FRAME_CUT || transition->progress > 0;
}

static inline QuadColor quad_color_from_frame(FrameColor color) {
    return quad_color(color.r, color.g, color.b, color.a);
}
