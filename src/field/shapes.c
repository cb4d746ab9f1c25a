#include "field/shapes.h"

/* The cosine of the steepest slope that can be walked, which is just over 50 degrees. */
#define STEEPEST 0.64

typedef struct {
    Vec3 corners[4];
    double uv[4][2];
    uint16_t texture;
    bool is_two_sided;
} Face;

/* Twice the area long. */
static Vec3 area_normal(const Vec3 corners[4]) {
    return vec3_cross(vec3_sub(corners[3], corners[1]), vec3_sub(corners[2], corners[0]));
}

bool corners_have_area(const Vec3 corners[4]) {
    return vec3_length(area_normal(corners)) > 1e-7;
}

/* Turning leaves dust where a zero should be. */
static float tidy(double number) {
    return fabs(number) < 1e-9 ? 0 : (float)number;
}

typedef struct RecentVertex {
    uint32_t number; /* Plus one. */
    uint32_t check;  /* More of its hash, so that a new vertex costs no look at an old one. */
} RecentVertex;

static uint64_t bits_of(float first, float second) {
    uint32_t words[2];
    memcpy(&words[0], &first, sizeof first);
    memcpy(&words[1], &second, sizeof second);
    return map_pair(words[0], words[1]);
}

/* Tiles that meet are mostly added close together, so only recent vertices are looked through, in a
 * table that stays in the processor's cache. `normal` is a hash of that field. */
static uint32_t share_vertex(Mason *mason, const MapVertex *vertex, uint64_t normal) {
    enum { RECENT_COUNT = 1 << 14 };
    FieldMap *map = mason->map;
    if (!mason->recent) mason->recent = NEW_ARRAY(RecentVertex, RECENT_COUNT);
    uint64_t hash = hash_mix(normal, bits_of(vertex->at[0], vertex->at[2]));
    hash =
        hash_mix(hash_mix(hash, bits_of(vertex->uv[0], vertex->uv[1])), bits_of(0, vertex->at[1]));
    RecentVertex *found = &mason->recent[hash % RECENT_COUNT];
    if (found->number && found->check == hash >> 32 &&
        str_equal((Str){(const char *)vertex, sizeof *vertex},
                  (Str){(const char *)&map->vertices.items[found->number - 1], sizeof *vertex}))
        return found->number - 1;
    LIST_PUSH(map->vertices, *vertex);
    *found = (RecentVertex){map->vertices.count, (uint32_t)(hash >> 32)};
    return map->vertices.count - 1;
}

static void add_face(Mason *mason, const Face *face) {
    if (!corners_have_area(face->corners)) return;
    Vec3 normal = area_normal(face->corners);
    normal = vec3_scale(normal, 1 / vec3_length(normal));
    MapTile tile = {.texture = face->texture,
                    .footing = (uint8_t)mason->brush.footing,
                    .is_two_sided = face->is_two_sided};
    double flatness = face->is_two_sided ? fabs(normal.y) : normal.y;
    if (tile.footing == FOOTING_WALKABLE && flatness < STEEPEST) tile.footing = FOOTING_SOLID;
    MapVertex vertex = {.normal = {(int8_t)lrint(normal.x * 127), (int8_t)lrint(normal.y * 127),
                                   (int8_t)lrint(normal.z * 127)}};
    uint64_t facing = hash_bytes((Str){(const char *)vertex.normal, sizeof vertex.normal});
    for (int i = 0; i < 4; i++) {
        Vec3 at = face->corners[i];
        memcpy(vertex.at, (float[]){tidy(at.x), tidy(at.y), tidy(at.z)}, sizeof vertex.at);
        memcpy(vertex.uv, (float[]){tidy(face->uv[i][0]), tidy(face->uv[i][1])}, sizeof vertex.uv);
        tile.corners[i] = share_vertex(mason, &vertex, facing);
    }
    LIST_PUSH(mason->map->tiles, tile);
}

static Face fitted_face(const Vec3 corners[4], uint16_t texture) {
    Face face = {.uv = {{0, 0}, {1, 0}, {1, 1}, {0, 1}}, .texture = texture};
    memcpy(face.corners, corners, sizeof face.corners);
    return face;
}

/* Lays the texture upright on the face's plane, from `origin`, so that it runs on over the next. */
static void lay_texture(Face *face, Vec3 origin, Vec3 level_across, double span) {
    Vec3 normal = area_normal(face->corners), across = vec3_cross((Vec3){0, 1, 0}, normal);
    across =
        vec3_length(across) > 1e-9 ? vec3_scale(across, 1 / vec3_length(across)) : level_across;
    Vec3 down = vec3_scale(vec3_cross(across, normal), 1 / vec3_length(normal));
    for (int i = 0; i < 4; i++) {
        Vec3 offset = vec3_sub(face->corners[i], origin);
        face->uv[i][0] = vec3_dot(offset, across) / span;
        face->uv[i][1] = vec3_dot(offset, down) / span;
    }
}

void mason_add_tile(Mason *mason, const Vec3 corners[4]) {
    Face face = fitted_face(corners, mason->brush.texture);
    face.is_two_sided = true;
    if (mason->brush.span > 0) lay_texture(&face, corners[0], (Vec3){1, 0, 0}, mason->brush.span);
    add_face(mason, &face);
}

/* A solid being expanded. Its own coordinates run from 0 to 1 on each axis. */
typedef struct {
    Mason *mason;
    const Solid *solid;
    Vec3 ahead;
} Expansion;

static Vec3 locate(const Expansion *shape, Vec3 own) {
    Vec3 size = shape->solid->size;
    Vec3 offset = {(own.x - 0.5) * size.x, (own.y - 0.5) * size.y, (own.z - 0.5) * size.z};
    return vec3_add(shape->solid->centre, vec3_turn(offset, shape->ahead));
}

static void add_side(const Expansion *shape, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    const Vec3 corners[] = {locate(shape, a), locate(shape, b), locate(shape, c), locate(shape, d)};
    if (!corners_have_area(corners)) return;
    Mason *mason = shape->mason;
    bool is_top = area_normal(corners).y > 1e-9;
    Face face = fitted_face(corners, is_top ? shape->solid->top : mason->brush.texture);
    face.is_two_sided = shape->solid->kind == SOLID_GROUND;
    if (mason->brush.span > 0)
        lay_texture(&face, locate(shape, (Vec3){0, 0, 0}), vec3_turn((Vec3){1, 0, 0}, shape->ahead),
                    mason->brush.span);
    for (int i = 0; i < 4 && face.is_two_sided && mason->brush.span == 0; i++) {
        Vec3 own = (Vec3[]){a, b, c, d}[i];
        face.uv[i][0] = own.x;
        face.uv[i][1] = own.z;
    }
    add_face(mason, &face);
}

/* The top and the flanks of a slice across the solid, between two of its edges' (y, z). */
static void add_slice(const Expansion *shape, double back_y, double back, double front_y,
                      double front) {
    add_side(shape, (Vec3){0, back_y, back}, (Vec3){1, back_y, back}, (Vec3){1, front_y, front},
             (Vec3){0, front_y, front});
    add_side(shape, (Vec3){0, back_y, back}, (Vec3){0, front_y, front}, (Vec3){0, 0, front},
             (Vec3){0, 0, back});
    add_side(shape, (Vec3){1, front_y, front}, (Vec3){1, back_y, back}, (Vec3){1, 0, back},
             (Vec3){1, 0, front});
}

static void add_riser(const Expansion *shape, double low, double high, double z) {
    add_side(shape, (Vec3){0, high, z}, (Vec3){1, high, z}, (Vec3){1, low, z}, (Vec3){0, low, z});
}

static double whole_tiles(double length) {
    return ceil(length - 1e-9);
}

static void add_ground(const Expansion *shape) {
    Vec3 size = shape->solid->size;
    for (uint32_t row = 0; row < whole_tiles(size.z); row++) {
        for (uint32_t column = 0; column < whole_tiles(size.x); column++) {
            double left = column / size.x, right = fmin((column + 1) / size.x, 1);
            double back = row / size.z, front = fmin((row + 1) / size.z, 1);
            add_side(shape, (Vec3){left, 0.5, back}, (Vec3){right, 0.5, back},
                     (Vec3){right, 0.5, front}, (Vec3){left, 0.5, front});
        }
    }
}

double solid_tile_count(const Solid *solid) {
    if (solid->kind == SOLID_GROUND) return whole_tiles(solid->size.x) * whole_tiles(solid->size.z);
    return solid->kind == SOLID_STAIRS ? 4.0 * solid->steps + 2 : solid->kind == SOLID_ROOF ? 7 : 6;
}

void mason_add_solid(Mason *mason, const Solid *solid) {
    Expansion shape = {mason, solid, direction_of(solid->heading, 0)};
    switch (solid->kind) {
    case SOLID_GROUND: add_ground(&shape); return;
    case SOLID_SLOPE: add_slice(&shape, 1, 0, 0, 1); break;
    case SOLID_ROOF:
        add_slice(&shape, 0, 0, 1, 0.5);
        add_slice(&shape, 1, 0.5, 0, 1);
        break;
    case SOLID_BOX:
    case SOLID_STAIRS:
        for (uint32_t i = 0, steps = solid->kind == SOLID_BOX ? 1 : solid->steps; i < steps; i++) {
            double low = (double)i / steps, high = (i + 1.0) / steps;
            add_slice(&shape, high, 1 - high, high, 1 - low);
            add_riser(&shape, low, high, 1 - low);
        }
        break;
    }
    if (solid->kind != SOLID_ROOF)
        add_side(&shape, (Vec3){1, 1, 0}, (Vec3){0, 1, 0}, (Vec3){0, 0, 0}, (Vec3){1, 0, 0});
    add_side(&shape, (Vec3){0, 0, 1}, (Vec3){1, 0, 1}, (Vec3){1, 0, 0}, (Vec3){0, 0, 0});
}

void mason_free(Mason *mason) {
    memory_free(mason->recent);
}
