/* A field as it is to be drawn at one instant, and the mathematics of its camera. */
#pragma once

#include "field/body.h"

/* It looks at `target` from `distance` away: from +z at a yaw of 0, and from above at a pitch
 * of 90. Angles are degrees. */
typedef struct {
    Vec3 target;
    double yaw, pitch, distance;
    double view; /* From the top of the picture to the bottom. */
    /* Then all of it is at the scale that the target would have in perspective. */
    bool is_orthographic;
} FieldCamera;

/* A camera, worked out for a picture of some shape. */
typedef struct {
    Vec3 target, eye, right, up, forward;
    double distance, aspect;
    double slope; /* Half the picture's height, a tile in front of the eye. */
    bool is_orthographic;
} Lens;

Lens lens_of(const FieldCamera *camera, double aspect);
/* Half the picture's height in tiles, at a depth. */
double lens_reach(const Lens *lens, double depth);
/* x and y run from -1 to 1 across and up the picture, and z is the depth from the eye. */
Vec3 lens_project(const Lens *lens, Vec3 point);
/* The line of sight through a point of the picture. */
void lens_ray(const Lens *lens, double x, double y, Vec3 *origin, Vec3 *direction);
/* False only if all of a ball is out of the picture. */
bool lens_sees(const Lens *lens, Vec3 centre, double radius);

typedef enum { TINT_SUN, TINT_SHADE, TINT_SKY, TINT_HAZE, TINT_COUNT } Tint;

typedef struct {
    double sun_heading, sun_elevation;
    double fog; /* At 1, all is haze 100 tiles beyond the target. */
    float tints[TINT_COUNT][4];
} FieldLight;

typedef struct {
    Vec3 at;
    double height;
    Str sheet;
    SheetFrame frame;
} Figure;

/* Anti-aliasing. By default a software driver goes without. */
typedef enum { SMOOTHING_IF_FAST, SMOOTHING_OFF, SMOOTHING_ON } Smoothing;

typedef struct FieldView {
    const FieldMap *map; /* It must outlive whatever draws it. */
    FieldCamera camera;
    FieldLight light;
    const Figure *figures;
    uint32_t figure_count;
    Smoothing smoothing;
} FieldView;

/* Before any render has changed them. */
extern const FieldCamera FIRST_CAMERA;
extern const FieldLight FIRST_LIGHT;
