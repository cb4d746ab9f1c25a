/* Finding a way across a surface. The checker and the walkers use this one search, so what is
 * proved to be within reach can be walked to. */
#pragma once

#include "field/surface.h"

typedef enum {
    GOAL_POINT,  /* To stand on it. */
    GOAL_WALKER, /* These two: to be near enough to speak or to look, with no wall between. */
    GOAL_THING,
    GOAL_AREA, /* To touch it. */
} GoalKind;

typedef struct {
    GoalKind kind;
    Vec3 at;
    const MapPlace *area;
} Goal;

bool goal_is_met(const Surface *surface, const Goal *goal, Vec3 feet);

typedef LIST(Vec3) Waypoints;

/* Places tried, half a tile apart. The first covers the largest map; the second takes a frame. */
enum { PATH_THOROUGH = 5000000, PATH_QUICK = 20000 };

/* Replaces the waypoints, which leave out `from`. Without a way, the result is false and they lead
 * as near as it got. */
bool path_find(const Surface *surface, Vec3 from, const Goal *goal, uint32_t effort,
               Waypoints *way);
