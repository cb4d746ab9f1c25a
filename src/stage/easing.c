/* Each of Penner's families is written once, easing in; the other two forms are reflections. */
#include "stage/easing.h"

#include <math.h>

#include "vm/number.h"

#define PI 3.14159265358979323846

enum { TAG_BEZIER = 1 + EASING_BOUNCE * EASE_END_COUNT, TAG_STEPS };

static double control(Value bezier, uint32_t index, double least, double most) {
    return fmax(least, fmin(number_to_double(value_field(bezier, index)), most));
}

Easing easing_from_value(Value value) {
    uint32_t tag = value_tag(value);
    if (tag == TAG_STEPS) {
        uint32_t steps = (uint32_t)value_int(value_field(value, 0));
        return (Easing){.curve = EASING_STEPS, .steps = MAX(steps, 1)};
    }
    if (tag == TAG_BEZIER) {
        return (Easing){.curve = EASING_BEZIER,
                        .x1 = control(value, 0, 0, 1),
                        .y1 = control(value, 1, -1e9, 1e9),
                        .x2 = control(value, 2, 0, 1),
                        .y2 = control(value, 3, -1e9, 1e9)};
    }
    if (tag == 0 || tag > TAG_STEPS) return (Easing){0};
    return (Easing){.curve = EASING_QUAD + (tag - 1) / EASE_END_COUNT,
                    .end = (tag - 1) % EASE_END_COUNT};
}

/* A fall and three rebounds, each a quarter as high as the last. */
static double bounce_out(double t) {
    static const struct {
        double until, peak_at, peak;
    } arcs[] = {{1, 0, 0}, {2, 1.5, 0.75}, {2.5, 2.25, 0.9375}, {INFINITY, 2.625, 0.984375}};
    size_t i = 0;
    while (t * 2.75 >= arcs[i].until) i++;
    double from_peak = t * 2.75 - arcs[i].peak_at;
    return from_peak * from_peak + arcs[i].peak;
}

static double ease_in(const Easing *easing, double t) {
    /* Penner widens these two for the in-out forms, where each half is squeezed. */
    double overshoot = easing->end == EASE_IN_OUT ? 1.70158 * 1.525 : 1.70158;
    double period = easing->end == EASE_IN_OUT ? 0.45 : 0.3;
    switch (easing->curve) {
    case EASING_QUAD: return t * t;
    case EASING_CUBIC: return t * t * t;
    case EASING_QUART: return t * t * t * t;
    case EASING_QUINT: return t * t * t * t * t;
    case EASING_SINE: return 1 - cos(t * PI / 2);
    case EASING_EXPO: return exp2(10 * (t - 1));
    case EASING_CIRC: return 1 - sqrt(1 - t * t);
    case EASING_BACK: return t * t * ((overshoot + 1) * t - overshoot);
    case EASING_ELASTIC: return exp2(10 * (t - 1)) * cos((t - 1) * 2 * PI / period);
    default: return 1 - bounce_out(1 - t);
    }
}

static double bezier(double first, double second, double u) {
    return 3 * (1 - u) * u * ((1 - u) * first + u * second) + u * u * u;
}

/* x never falls, so bisection finds it even where the curve is vertical. */
static double ease_bezier(const Easing *easing, double time) {
    double u = 0.5;
    double step = 0.25;
    for (int i = 0; i < 26; i++) {
        u += bezier(easing->x1, easing->x2, u) < time ? step : -step;
        step /= 2;
    }
    return bezier(easing->y1, easing->y2, u);
}

double easing_apply(const Easing *easing, double time) {
    if (!(time > 0)) return 0;
    if (time >= 1) return 1;
    switch (easing->curve) {
    case EASING_LINEAR: return time;
    case EASING_BEZIER: return ease_bezier(easing, time);
    /* The nudge keeps a time that is exactly on a step from rounding to the one below. */
    case EASING_STEPS: return floor(time * easing->steps + 1e-9) / easing->steps;
    default: break;
    }
    if (easing->end == EASE_IN) return ease_in(easing, time);
    if (easing->end == EASE_OUT) return 1 - ease_in(easing, 1 - time);
    return time < 0.5 ? ease_in(easing, 2 * time) / 2 : 1 - ease_in(easing, 2 - 2 * time) / 2;
}
