/* Private: transforms of the plane, and rectangles of whole pixels. */
#pragma once

#include <math.h>

#include "base/memory.h"

typedef struct {
    double x, y;
} Vector;

/* Takes (x, y) to origin + x * across + y * down. */
typedef struct {
    Vector across, down, origin;
} Affine;

/* From (left, top) up to, but not including, (right, bottom). */
typedef struct {
    int32_t left, top, right, bottom;
} PixelRect;

/* Takes the unit square to a rectangle. */
static inline Affine affine_rect(double x, double y, double width, double height) {
    return (Affine){{width, 0}, {0, height}, {x, y}};
}

static inline Vector affine_turn(Affine map, Vector v) {
    return (Vector){map.across.x * v.x + map.down.x * v.y, map.across.y * v.x + map.down.y * v.y};
}

static inline Vector affine_apply(Affine map, Vector point) {
    Vector turned = affine_turn(map, point);
    return (Vector){turned.x + map.origin.x, turned.y + map.origin.y};
}

/* `inner` first. */
static inline Affine affine_compose(Affine outer, Affine inner) {
    return (Affine){affine_turn(outer, inner.across), affine_turn(outer, inner.down),
                    affine_apply(outer, inner.origin)};
}

static inline double vector_length(Vector v) {
    return sqrt(v.x * v.x + v.y * v.y);
}

static inline bool affine_is_upright(Affine map) {
    return map.across.y == 0 && map.down.x == 0;
}

static inline bool rect_is_empty(PixelRect rect) {
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

static inline PixelRect rect_intersect(PixelRect a, PixelRect b) {
    return (PixelRect){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right),
                       MIN(a.bottom, b.bottom)};
}

static inline bool rect_contains(PixelRect outer, PixelRect inner) {
    return outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right &&
           outer.bottom >= inner.bottom;
}

PixelRect rect_union(PixelRect a, PixelRect b);
/* Scales, turns clockwise by `degrees`, then moves. */
Affine affine_pose(double x, double y, double scale, double degrees);
/* The map must have an area; affine_cover is empty for those that do not. */
Affine affine_invert(Affine map);
/* The pixels that the image of the unit square touches. If it is upright, they are those whose
 * centres it holds; otherwise there is room for a smooth edge. */
PixelRect affine_cover(Affine map);

static inline Affine affine_from_pixels(PixelRect rect) {
    return affine_rect(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top);
}
