/* Points and directions in a field. Y is up and a unit is a tile. A heading is in degrees: 0 points
 * along +z, and 90 along +x. */
#pragma once

#include <math.h>

#include "base/maths.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

typedef struct {
    double x, y, z;
} Vec3;

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 v, double factor) {
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline Vec3 vec3_along(Vec3 from, Vec3 direction, double distance) {
    return vec3_add(from, vec3_scale(direction, distance));
}

static inline Vec3 vec3_mix(Vec3 from, Vec3 to, double progress) {
    return vec3_along(from, vec3_sub(to, from), progress);
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}

/* As seen from above. */
static inline double level_distance(Vec3 a, Vec3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static inline double heading_of(Vec3 direction) {
    return maths_atan2(direction.x, direction.z) / RADIANS_PER_DEGREE;
}

/* Of length 1, `elevation` degrees above the level. */
static inline Vec3 direction_of(double heading, double elevation) {
    double around = remainder(heading, 360) * RADIANS_PER_DEGREE;
    double up = elevation * RADIANS_PER_DEGREE;
    return (Vec3){maths_sin(around) * maths_cos(up), maths_sin(up),
                  maths_cos(around) * maths_cos(up)};
}

/* Turns about y, so that +z comes to lie along `ahead`, which is level and of length 1. */
static inline Vec3 vec3_turn(Vec3 v, Vec3 ahead) {
    return (Vec3){v.x * ahead.z + v.z * ahead.x, v.y, v.z * ahead.z - v.x * ahead.x};
}
