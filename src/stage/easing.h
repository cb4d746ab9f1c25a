/* Easing curves: Robert Penner's, and CSS's `cubic-bezier` and `steps`. */
#pragma once

#include "vm/value.h"

/* The families are in the order of `Easing` in std/screen/anim.kis. */
typedef enum {
    EASING_LINEAR,
    EASING_QUAD,
    EASING_CUBIC,
    EASING_QUART,
    EASING_QUINT,
    EASING_SINE,
    EASING_EXPO,
    EASING_CIRC,
    EASING_BACK,
    EASING_ELASTIC,
    EASING_BOUNCE,
    EASING_BEZIER,
    EASING_STEPS,
} EasingCurve;

typedef enum { EASE_IN, EASE_OUT, EASE_IN_OUT, EASE_END_COUNT } EasedEnd;

/* A zeroed Easing is linear. */
typedef struct {
    EasingCurve curve;
    EasedEnd end;          /* Of Penner's families. */
    double x1, y1, x2, y2; /* Of a Bézier curve; each x is from 0 to 1. */
    uint32_t steps;        /* At least 1. */
} Easing;

/* Reads a Kagari `Easing`. Any other value gives some usable curve. */
Easing easing_from_value(Value value);
/* Exactly 0 before time 0 and exactly 1 from time 1. In between, some curves overshoot. */
double easing_apply(const Easing *easing, double time);
