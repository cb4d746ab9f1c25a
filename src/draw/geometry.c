/* Transforms of the plane, and rectangles of whole pixels. */
#include "draw/geometry.h"

/* Far outside any target, yet safe to add and subtract. */
#define PIXEL_LIMIT 1e8
#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

PixelRect rect_union(PixelRect a, PixelRect b) {
    if (rect_is_empty(a)) return b;
    if (rect_is_empty(b)) return a;
    return (PixelRect){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                       MAX(a.bottom, b.bottom)};
}

/* So that quarter turns are exact. */
static double drop_noise(double value) {
    return fabs(value) < 1e-12 ? 0 : value;
}

Affine affine_pose(double x, double y, double scale, double degrees) {
    if (degrees == 0) return affine_rect(x, y, scale, scale);
    double radians = (fabs(degrees) < 360 ? degrees : fmod(degrees, 360)) * RADIANS_PER_DEGREE;
    double cosine = scale * drop_noise(cos(radians)), sine = scale * drop_noise(sin(radians));
    return (Affine){{cosine, sine}, {-sine, cosine}, {x, y}};
}

static double determinant(Affine map) {
    return map.across.x * map.down.y - map.down.x * map.across.y;
}

Affine affine_invert(Affine map) {
    double factor = 1 / determinant(map);
    Affine inverse = {.across = {map.down.y * factor, -map.across.y * factor},
                      .down = {-map.down.x * factor, map.across.x * factor}};
    inverse.origin = affine_turn(inverse, (Vector){-map.origin.x, -map.origin.y});
    return inverse;
}

/* The first pixel whose centre is not before `edge`. */
static int32_t pixel_at(double edge) {
    if (!(edge > -PIXEL_LIMIT)) return (int32_t)-PIXEL_LIMIT;
    /* Rounded up by hand: `ceil` is a call on baseline x86, and this is on every quad's path. */
    double centre = MIN(edge, PIXEL_LIMIT) - 0.5;
    int32_t whole = (int32_t)centre;
    return whole + (whole < centre);
}

PixelRect affine_cover(Affine map) {
    double area = fabs(determinant(map));
    if (!isfinite(area) || area < 1e-6) return (PixelRect){0};
    double margin = affine_is_upright(map) ? 0 : 1;
    Vector middle = affine_apply(map, (Vector){0.5, 0.5});
    double reach_x = (fabs(map.across.x) + fabs(map.down.x)) / 2 + margin;
    double reach_y = (fabs(map.across.y) + fabs(map.down.y)) / 2 + margin;
    return (PixelRect){pixel_at(middle.x - reach_x), pixel_at(middle.y - reach_y),
                       pixel_at(middle.x + reach_x), pixel_at(middle.y + reach_y)};
}
