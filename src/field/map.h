/* A field's map with its shapes expanded, and the compiled form in which a game carries it. */
#pragma once

#include "field/space.h"
#include "vm/program.h"

enum {
    MAP_TILE_LIMIT = 1000000,
    MAP_TEXTURE_LIMIT = 1024,
    MAP_PLACE_LIMIT = 100000,
    MAP_EXTENT = 10000, /* From the origin. A float still has a thousandth of a tile there. */
};

typedef struct {
    float at[3], uv[2];
    int8_t normal[4];
} MapVertex;

typedef enum {
    FOOTING_WALKABLE,
    FOOTING_SOLID,   /* It stops walkers, and none can stand on it. */
    FOOTING_THROUGH, /* It is only seen. */
} Footing;

typedef struct {
    uint32_t corners[4]; /* Clockwise from the front. A triangle repeats its third. */
    uint16_t texture;
    uint8_t footing;
    uint8_t is_two_sided;
} MapTile;

typedef enum { PLACE_SPOT, PLACE_AREA, PLACE_SPRITE, PLACE_KIND_COUNT } PlaceKind;

typedef struct {
    PlaceKind kind;
    Str name;
    Vec3 at, size; /* The centre of an area; otherwise the foot. */
    double heading;
    uint32_t texture; /* Of a sprite. */
} MapPlace;

/* A zeroed FieldMap is empty. */
typedef struct {
    LIST(MapVertex) vertices; /* Tiles that meet in one plane share them. */
    LIST(MapTile) tiles;
    LIST(MapPlace) places;
    LIST(Str) textures; /* An image's asset path, a colour as `#rrggbb`, or "" for none. */
    Map named;
    Arena arena;
} FieldMap;

void field_map_free(FieldMap *map);
/* Copies the name. */
void field_map_add_place(FieldMap *map, MapPlace place);
/* A spot or an area. NULL if there is none. */
const MapPlace *field_map_find(const FieldMap *map, PlaceKind kind, Str name);

/* The bytes are untrusted. Free the map whether or not this succeeds. */
bool field_map_read(FieldMap *map, Str bytes);

/* A program carries each of its maps as an attachment, under the sheet's asset path. */
void field_map_attach(const FieldMap *map, Program *program, Str path);
Str field_map_attachment(const Program *program, Str path);

static inline Vec3 tile_corner(const FieldMap *map, const MapTile *tile, uint32_t corner) {
    const float *at = map->vertices.items[tile->corners[corner]].at;
    return (Vec3){at[0], at[1], at[2]};
}

typedef struct {
    float low[3], high[3];
} Bounds;

#define NO_BOUNDS ((Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

Bounds tile_bounds(const FieldMap *map, const MapTile *tile);
void bounds_include(Bounds *bounds, const Bounds *other);
Bounds field_map_bounds(const FieldMap *map);

static inline bool texture_is_color(Str texture) {
    return texture.size == 7 && texture.data[0] == '#' && !memchr(texture.data, '.', texture.size);
}

static inline bool texture_is_image(Str texture) {
    return texture.size && !texture_is_color(texture);
}
