/* Adds tiles to a map, one by one or by the shape. */
#pragma once

#include "field/map.h"

typedef enum {
    SOLID_GROUND,
    SOLID_BOX,
    SOLID_STAIRS, /* These two rise toward -z before they are turned. */
    SOLID_SLOPE,
    SOLID_ROOF, /* Its ridge runs along x. */
} SolidKind;

typedef struct {
    SolidKind kind;
    Vec3 centre, size;
    double heading;
    uint32_t steps;
    uint16_t top; /* The texture of the faces that look upward. */
} Solid;

/* Zero it, then set `map`. The brush applies to whatever is added. */
typedef struct {
    FieldMap *map;
    struct {
        uint16_t texture;
        Footing footing;
        double span; /* The tiles that one copy of the texture covers; 0 fits it to each face. */
    } brush;
    struct RecentVertex *recent; /* By their hashes. */
} Mason;

bool corners_have_area(const Vec3 corners[4]);
/* It shows from both sides. */
void mason_add_tile(Mason *mason, const Vec3 corners[4]);
/* At most how many tiles it makes. */
double solid_tile_count(const Solid *solid);
void mason_add_solid(Mason *mason, const Solid *solid);
void mason_free(Mason *mason);
