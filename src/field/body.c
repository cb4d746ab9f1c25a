#include "field/body.h"

#define TILES_PER_CYCLE 2.0 /* Of the legs. */

void body_free(Body *body) {
    LIST_FREE(body->way);
}

void body_stop(Body *body) {
    body->way.count = body->next = 0;
    body->last_heading = NAN;
}

void body_place(Body *body, const Surface *surface, Vec3 at, double heading) {
    surface_settle(surface, &at);
    body_stop(body);
    body->at = body->before = at;
    body->heading = heading;
    body->stride = 0;
}

bool body_move_to(Body *body, const Surface *surface, const Goal *goal, uint32_t effort) {
    body_stop(body);
    return path_find(surface, body->at, goal, effort, &body->way);
}

void body_turn_to(Body *body, double heading) {
    *(body->way.count ? &body->last_heading : &body->heading) = remainder(heading, 360);
}

static void end_way(Body *body) {
    if (!isnan(body->last_heading)) body->heading = body->last_heading;
    body_stop(body);
}

void body_arrive(Body *body) {
    body->at = body_destination(body);
    end_way(body);
    body->before = body->at;
    body->stride = 0;
}

void body_tick(Body *body, const Surface *surface) {
    double pace = body->speed / FIELD_TICKS_PER_SECOND;
    body->before = body->at;
    body->stride = body->way.count ? body->stride + pace : 0;
    while (body->way.count) {
        Vec3 goal = body->way.items[body->next], offset = vec3_sub(goal, body->at);
        double distance = level_distance(goal, body->at);
        if (distance > 1e-6) body->heading = heading_of(offset);
        if (distance > pace) {
            offset.y = 0;
            body->at = vec3_along(body->at, offset, pace / distance);
            surface_settle(surface, &body->at);
            return;
        }
        body->at = goal;
        pace -= distance;
        if (++body->next == body->way.count) end_way(body);
    }
}

/* One that has been put too near a wall may still move away from it. */
static bool try_move(Body *body, const Surface *surface, Vec3 move, Vec3 *wall) {
    Vec3 to = vec3_add(body->at, move);
    if (vec3_length(move) < 1e-4 || !surface_settle(surface, &to)) return false;
    double room = surface_clearance(surface, to, wall);
    if (!isinf(room) && room <= surface_clearance(surface, body->at, NULL)) return false;
    body->at = to;
    return true;
}

static void slide(Body *body, const Surface *surface, Vec3 move) {
    Vec3 wall = {0};
    if (try_move(body, surface, move, &wall)) return;
    double square = vec3_dot(wall, wall);
    if (square > 0 &&
        try_move(body, surface, vec3_along(move, wall, -vec3_dot(move, wall) / square), NULL))
        return;
    /* A ledge has no side to push off, so feel for its edge: along the axes, then aslant. */
    if (try_move(body, surface, (Vec3){.x = move.x}, NULL) ||
        try_move(body, surface, (Vec3){.z = move.z}, NULL) || square > 0)
        return;
    for (int angle = 15; angle <= 60; angle += 15) {
        Vec3 shorter = vec3_scale(move, maths_cos(angle * RADIANS_PER_DEGREE));
        if (try_move(body, surface, vec3_turn(shorter, direction_of(angle, 0)), NULL) ||
            try_move(body, surface, vec3_turn(shorter, direction_of(-angle, 0)), NULL))
            return;
    }
}

void body_steer(Body *body, const Surface *surface, double heading) {
    double pace = body->speed / FIELD_TICKS_PER_SECOND;
    body_stop(body);
    body->before = body->at;
    body->heading = remainder(heading, 360);
    body->stride += pace;
    /* In parts too short to cross a wall. */
    uint32_t parts = (uint32_t)ceil(pace / (BODY_RADIUS / 2));
    for (uint32_t i = 0; i < parts; i++)
        slide(body, surface, vec3_scale(direction_of(heading, 0), pace / parts));
}

SheetFrame body_frame(const Body *body, SheetLayout layout, double yaw) {
    /* By eighths of a turn from facing the camera, first toward its right. */
    static const uint8_t ROWS[] = {0, 1, 2, 3, 3, 2, 1, 0};
    double turn = remainder(body->heading - yaw, 360);
    /* With four directions a diagonal shows the side, whichever way rounding has left it. */
    long eighth = layout.has_diagonals ? lround(turn / 45)
                  : fabs(turn) < 44    ? 0
                  : fabs(turn) > 136   ? 4
                  : turn > 0           ? 2
                                       : 6;
    uint32_t frames = MAX(layout.frames, 1u), swings = frames % 2;
    uint32_t cycle = MAX(swings ? 2 * frames - 2 : frames, 1);
    uint32_t beat = (uint32_t)fmod(ceil(body->stride / TILES_PER_CYCLE * cycle), cycle);
    beat = (beat + swings * (frames / 2)) % cycle;
    SheetFrame frame = {.column =
                            (beat < frames ? beat : cycle - beat) + (uint32_t)(eighth & 1) * frames,
                        .row = ROWS[eighth & 7],
                        .columns = frames * (1 + layout.has_diagonals),
                        .rows = 4};
    if (!layout.is_in_set) return frame;
    return (SheetFrame){frame.column + layout.index % 4 * frame.columns,
                        frame.row + layout.index / 4 % 2 * frame.rows, frame.columns * 4, 8};
}
