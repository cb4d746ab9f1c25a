/* Someone on a field, moved a tick at a time. It knows neither the story nor a clock. */
#pragma once

#include "field/path.h"

enum { FIELD_TICKS_PER_SECOND = 60 };

/* Zero it, then set `speed` and place it. */
typedef struct {
    Vec3 at;
    Vec3 before; /* A tick ago. */
    double heading;
    double speed;  /* Tiles a second. */
    double stride; /* How far it has come since it last stood still. */
    Waypoints way; /* Empty unless it is on its way somewhere. */
    uint32_t next;
    double last_heading; /* To take on arriving; NAN for none. */
} Body;

void body_free(Body *body);
/* Onto the floor, if there is one within a step. */
void body_place(Body *body, const Surface *surface, Vec3 at, double heading);
/* Sets off. Without a way it goes as near as it can, and the result is false. */
bool body_move_to(Body *body, const Surface *surface, const Goal *goal, uint32_t effort);
/* At once or, if it is on its way, on arriving. */
void body_turn_to(Body *body, double heading);
void body_stop(Body *body);
/* Puts it at the end of its way. */
void body_arrive(Body *body);

/* Each tick takes one of these two. */

/* Follows its way, or stands. */
void body_tick(Body *body, const Surface *surface);
/* Walks toward a heading, sliding along whatever is in the way. */
void body_steer(Body *body, const Surface *surface, double heading);

static inline bool body_is_moving(const Body *body) {
    return body->way.count || body->stride > 0;
}

static inline Vec3 body_destination(const Body *body) {
    return body->way.count ? LIST_LAST(body->way) : body->at;
}

/* How a walk sheet is laid out. Its rows face down, left, right and up. With eight directions,
 * down-left, down-right, up-left and up-right are beside them. */
typedef struct {
    uint8_t frames; /* An odd number swings about the middle; an even one loops from the first. */
    bool has_diagonals;
    bool is_in_set; /* Four characters across and two down, */
    uint8_t index;  /* and which of them. */
} SheetLayout;

typedef struct {
    uint32_t column, row, columns, rows;
} SheetFrame;

/* As a camera at this yaw sees the body. */
SheetFrame body_frame(const Body *body, SheetLayout layout, double yaw);
