/* Where on a map a walker can stand. A walker is an upright cylinder that rests on the highest tile
 * within a step of its feet, so floors can lie over each other. */
#pragma once

#include "field/map.h"

#define BODY_RADIUS 0.25
#define BODY_HEIGHT 1.4
#define STEP_HEIGHT 0.55 /* Up or down. */

/* The tiles by the square of the ground that they come near. */
typedef struct {
    const FieldMap *map;
    Bounds *bounds; /* Of each tile. */
    double left, back, cell;
    uint32_t columns, rows;
    uint32_t *starts, *tiles;
} Surface;

/* The map must outlive it. */
void surface_init(Surface *surface, const FieldMap *map);
void surface_free(Surface *surface);

/* Moves `feet` up or down onto the floor. False, leaving them, if there is none to walk on. */
bool surface_settle(const Surface *surface, Vec3 *feet);
/* How far the nearest obstacle is from the middle of a body, if that is within BODY_RADIUS, and
 * otherwise INFINITY. `away`, unless NULL, then points from it. */
double surface_clearance(const Surface *surface, Vec3 feet, Vec3 *away);
/* Settles the feet, and tells whether the body fits there. */
bool surface_stand(const Surface *surface, Vec3 *feet);
/* Whether one can walk straight from the one to the other. */
bool surface_joins(const Surface *surface, Vec3 from, Vec3 to);
/* Whether nothing stands at eye level between two pairs of feet, up to `short_by` from the second.
 */
bool surface_shows(const Surface *surface, Vec3 from, Vec3 to, double short_by);
/* How far along a ray the first tile that can be seen and touched is; INFINITY if there is none. */
double surface_cast(const Surface *surface, Vec3 origin, Vec3 direction);
