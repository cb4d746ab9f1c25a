#include "field/surface.h"

/* Closes the cracks that rounding leaves between tiles. */
#define SEAM 0.002
#define SAMPLE_SPACING 0.2
#define EYE_HEIGHT 1.2

typedef struct {
    uint32_t left, back, right, front; /* Inclusive. */
} CellRange;

static CellRange cells_near(const Surface *s, const Bounds *bounds) {
    double reach = BODY_RADIUS + SEAM;
    return (CellRange){(uint32_t)((bounds->low[0] - reach - s->left) / s->cell),
                       (uint32_t)((bounds->low[2] - reach - s->back) / s->cell),
                       (uint32_t)((bounds->high[0] + reach - s->left) / s->cell),
                       (uint32_t)((bounds->high[2] + reach - s->back) / s->cell)};
}

/* Squares are a tile wide, unless the index would then be far larger than the map. */
static uint32_t choose_cell(Surface *s, Bounds all) {
    const FieldMap *map = s->map;
    for (s->cell = 1;; s->cell *= 2) {
        s->columns = (uint32_t)((all.high[0] + 1 - s->left) / s->cell) + 1;
        s->rows = (uint32_t)((all.high[2] + 1 - s->back) / s->cell) + 1;
        uint64_t entries = 0;
        for (uint32_t i = 0; i < map->tiles.count; i++) {
            CellRange r = cells_near(s, &s->bounds[i]);
            entries += (uint64_t)(r.right - r.left + 1) * (r.front - r.back + 1);
        }
        if (entries + (uint64_t)s->columns * s->rows <= 16 * (uint64_t)map->tiles.count + (1 << 18))
            return (uint32_t)entries;
    }
}

void surface_init(Surface *s, const FieldMap *map) {
    Bounds all = field_map_bounds(map);
    /* Squares are centred on the corners of whole tiles, so that each of those is in only four. */
    *s = (Surface){.map = map,
                   .bounds = NEW_ARRAY(Bounds, map->tiles.count + 1),
                   .left = floorf(all.low[0]) - 0.5,
                   .back = floorf(all.low[2]) - 0.5};
    for (uint32_t i = 0; i < map->tiles.count; i++)
        s->bounds[i] = tile_bounds(map, &map->tiles.items[i]);
    s->tiles = NEW_ARRAY(uint32_t, choose_cell(s, all) + 1);
    uint32_t cells = s->columns * s->rows;
    s->starts = NEW_ARRAY(uint32_t, cells + 2);
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        for (uint32_t i = 0; i < map->tiles.count; i++) {
            if (map->tiles.items[i].footing == FOOTING_THROUGH) continue;
            CellRange r = cells_near(s, &s->bounds[i]);
            for (uint32_t row = r.back; row <= r.front; row++) {
                for (uint32_t at = row * s->columns + r.left; at <= row * s->columns + r.right;
                     at++) {
                    if (is_filling)
                        s->tiles[s->starts[at + 1]++] = i;
                    else
                        s->starts[at + 2]++;
                }
            }
        }
        for (uint32_t at = 0; at < cells && !is_filling; at++)
            s->starts[at + 2] += s->starts[at + 1];
    }
}

void surface_free(Surface *surface) {
    memory_free(surface->bounds);
    memory_free(surface->starts);
    memory_free(surface->tiles);
}

typedef struct {
    const uint32_t *next, *end;
} Nearby;

static Nearby tiles_near(const Surface *s, Vec3 at) {
    double column = (at.x - s->left) / s->cell, row = (at.z - s->back) / s->cell;
    if (!(column >= 0 && column < s->columns && row >= 0 && row < s->rows)) return (Nearby){0};
    const uint32_t *start = &s->starts[(uint32_t)row * s->columns + (uint32_t)column];
    return (Nearby){s->tiles + start[0], s->tiles + start[1]};
}

static bool comes_within(const Bounds *b, Vec3 at, double reach, double low, double high) {
    return b->high[1] >= low && b->low[1] <= high && at.x >= b->low[0] - reach &&
           at.x <= b->high[0] + reach && at.z >= b->low[2] - reach && at.z <= b->high[2] + reach;
}

/* How far along the ray it meets the tile, from either side. NAN if it does not. */
static double meet_tile(const FieldMap *map, const MapTile *tile, Vec3 origin, Vec3 direction) {
    Vec3 first = tile_corner(map, tile, 0), offset = vec3_sub(origin, first);
    for (uint32_t half = 0; half < 2; half++) {
        Vec3 a = vec3_sub(tile_corner(map, tile, 1 + half), first);
        Vec3 b = vec3_sub(tile_corner(map, tile, 2 + half), first);
        Vec3 p = vec3_cross(direction, b), q = vec3_cross(offset, a);
        double area = vec3_dot(a, p);
        if (fabs(area) < 1e-5) continue;
        double u = vec3_dot(offset, p) / area, v = vec3_dot(direction, q) / area;
        if (u >= -SEAM && v >= -SEAM && u + v <= 1 + SEAM) return vec3_dot(b, q) / area;
    }
    return NAN;
}

static double height_at(const FieldMap *map, const MapTile *tile, Vec3 at) {
    return meet_tile(map, tile, (Vec3){at.x, 0, at.z}, (Vec3){0, 1, 0});
}

bool surface_settle(const Surface *s, Vec3 *feet) {
    const FieldMap *map = s->map;
    double best = feet->y - STEP_HEIGHT, top = feet->y + STEP_HEIGHT;
    bool is_walkable = false;
    for (Nearby near = tiles_near(s, *feet); near.next != near.end; near.next++) {
        if (!comes_within(&s->bounds[*near.next], *feet, SEAM, best - SEAM, top)) continue;
        const MapTile *tile = &map->tiles.items[*near.next];
        if (!tile->is_two_sided && map->vertices.items[tile->corners[0]].normal[1] <= 0) continue;
        double height = height_at(map, tile, *feet);
        /* Of two at one height, the later in the sheet counts. */
        if (!(height >= best - SEAM && height <= top)) continue;
        best = height;
        is_walkable = tile->footing == FOOTING_WALKABLE;
    }
    if (is_walkable) feet->y = best;
    return is_walkable;
}

typedef struct {
    Vec3 points[10];
    uint32_t count;
} Outline;

/* Keeps the part that is above the height, or with a `side` of -1 below it. */
static Outline clip(const Outline *outline, double height, double side) {
    Outline kept = {.count = 0};
    for (uint32_t i = 0; i < outline->count; i++) {
        Vec3 from = outline->points[i], to = outline->points[(i + 1) % outline->count];
        double a = (from.y - height) * side, b = (to.y - height) * side;
        if (a >= 0) kept.points[kept.count++] = from;
        if ((a >= 0) != (b >= 0)) kept.points[kept.count++] = vec3_mix(from, to, a / (a - b));
    }
    return kept;
}

static Vec3 nearest_on_edge(Vec3 from, Vec3 to, Vec3 at) {
    Vec3 edge = {to.x - from.x, 0, to.z - from.z};
    double along = vec3_dot(vec3_sub(at, from), edge) / fmax(vec3_dot(edge, edge), 1e-12);
    return vec3_along(from, edge, fmin(fmax(along, 0), 1));
}

/* Of whatever lies between two heights. */
static double distance_between(const Surface *s, Vec3 at, double low, double high, Vec3 *away) {
    double least = INFINITY;
    for (Nearby near = tiles_near(s, at); near.next != near.end; near.next++) {
        if (!comes_within(&s->bounds[*near.next], at, BODY_RADIUS, low, high)) continue;
        const MapTile *tile = &s->map->tiles.items[*near.next];
        double overhead = height_at(s->map, tile, at);
        if (overhead >= low && overhead <= high) return 0;
        Outline outline = {.count = 4};
        for (uint32_t i = 0; i < 4; i++) outline.points[i] = tile_corner(s->map, tile, i);
        outline = clip(&outline, low, 1);
        outline = clip(&outline, high, -1);
        for (uint32_t i = 0; i < outline.count; i++) {
            Vec3 point =
                nearest_on_edge(outline.points[i], outline.points[(i + 1) % outline.count], at);
            double distance = level_distance(point, at);
            if (distance >= least) continue;
            least = distance;
            if (away) *away = (Vec3){at.x - point.x, 0, at.z - point.z};
        }
    }
    return least <= BODY_RADIUS ? least : INFINITY;
}

double surface_clearance(const Surface *surface, Vec3 feet, Vec3 *away) {
    return distance_between(surface, feet, feet.y + STEP_HEIGHT, feet.y + BODY_HEIGHT, away);
}

bool surface_stand(const Surface *surface, Vec3 *feet) {
    return surface_settle(surface, feet) && isinf(surface_clearance(surface, *feet, NULL));
}

bool surface_joins(const Surface *surface, Vec3 from, Vec3 to) {
    uint32_t samples = (uint32_t)ceil(level_distance(from, to) / SAMPLE_SPACING);
    double height = from.y;
    for (uint32_t i = 1; i <= samples; i++) {
        Vec3 at = vec3_mix(from, to, (double)i / samples);
        at.y = height;
        if (!surface_stand(surface, &at)) return false;
        height = at.y;
    }
    return fabs(height - to.y) < STEP_HEIGHT;
}

bool surface_shows(const Surface *surface, Vec3 from, Vec3 to, double short_by) {
    double length = level_distance(from, to);
    for (uint32_t i = 1; i * SAMPLE_SPACING < length - short_by; i++) {
        Vec3 at = vec3_mix(from, to, i * SAMPLE_SPACING / length);
        double eye = at.y + EYE_HEIGHT;
        if (distance_between(surface, at, eye, eye + 0.1, NULL) <= SAMPLE_SPACING / 2) return false;
    }
    return true;
}

double surface_cast(const Surface *surface, Vec3 origin, Vec3 direction) {
    const FieldMap *map = surface->map;
    double nearest = INFINITY;
    LIST_EACH (tile, map->tiles) {
        if (tile->footing == FOOTING_THROUGH || !map->textures.items[tile->texture].size) continue;
        double distance = meet_tile(map, tile, origin, direction);
        if (distance > 0 && distance < nearest) nearest = distance;
    }
    return nearest;
}
