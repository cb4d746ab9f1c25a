#include "field/view.h"

const FieldCamera FIRST_CAMERA = {.pitch = 30, .distance = 16, .view = 30};

const FieldLight FIRST_LIGHT = {
    .sun_heading = 40,
    .sun_elevation = 50,
    .tints = {[TINT_SUN] = {125 / 255.f, 112 / 255.f, 85 / 255.f, 1},
              [TINT_SHADE] = {160 / 255.f, 168 / 255.f, 190 / 255.f, 1},
              [TINT_SKY] = {70 / 255.f, 130 / 255.f, 215 / 255.f, 1},
              [TINT_HAZE] = {205 / 255.f, 225 / 255.f, 240 / 255.f, 1}},
};

Lens lens_of(const FieldCamera *camera, double aspect) {
    Vec3 back = direction_of(camera->yaw, camera->pitch), right = direction_of(camera->yaw + 90, 0);
    double distance = fmin(fmax(camera->distance, 0.1), 10 * MAP_EXTENT);
    return (Lens){.target = camera->target,
                  .eye = vec3_along(camera->target, back, distance),
                  .right = right,
                  .up = vec3_cross(back, right),
                  .forward = vec3_scale(back, -1),
                  .distance = distance,
                  .aspect = aspect,
                  .slope = tan(fmin(fmax(camera->view, 1), 170) / 2 * RADIANS_PER_DEGREE),
                  .is_orthographic = camera->is_orthographic};
}

double lens_reach(const Lens *lens, double depth) {
    return lens->slope * (lens->is_orthographic ? lens->distance : depth);
}

static Vec3 in_own_axes(const Lens *lens, Vec3 point) {
    Vec3 offset = vec3_sub(point, lens->eye);
    return (Vec3){vec3_dot(offset, lens->right), vec3_dot(offset, lens->up),
                  vec3_dot(offset, lens->forward)};
}

Vec3 lens_project(const Lens *lens, Vec3 point) {
    Vec3 own = in_own_axes(lens, point);
    double reach = lens_reach(lens, own.z);
    return (Vec3){own.x / (reach * lens->aspect), own.y / reach, own.z};
}

void lens_ray(const Lens *lens, double x, double y, Vec3 *origin, Vec3 *direction) {
    Vec3 aside = vec3_along(vec3_scale(lens->up, y), lens->right, x * lens->aspect);
    aside = vec3_scale(aside, lens_reach(lens, 1));
    *origin = lens->is_orthographic ? vec3_add(lens->eye, aside) : lens->eye;
    *direction = lens->is_orthographic ? lens->forward : vec3_add(lens->forward, aside);
}

bool lens_sees(const Lens *lens, Vec3 centre, double radius) {
    Vec3 own = in_own_axes(lens, centre);
    double reach = lens_reach(lens, own.z + radius);
    return own.z > -radius && fabs(own.x) - radius <= reach * lens->aspect &&
           fabs(own.y) - radius <= reach;
}
