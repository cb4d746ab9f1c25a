#include "field/map.h"

#include "field/wire_space.h"

enum { MAP_VERSION = 1 };

/* Vertices and tiles are stored as they lie in memory, so that a large map loads in one copy. */
_Static_assert(sizeof(MapVertex) == 24 && sizeof(MapTile) == 20, "the stored form has no padding");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the stored form is little-endian");

void field_map_free(FieldMap *map) {
    LIST_FREE(map->vertices);
    LIST_FREE(map->tiles);
    LIST_FREE(map->places);
    LIST_FREE(map->textures);
    map_free(&map->named);
    arena_destroy(&map->arena);
}

void field_map_add_place(FieldMap *map, MapPlace place) {
    place.name.data = str_copy(&map->arena, place.name);
    LIST_PUSH(map->places, place);
    map_put(&map->named, hash_mix(hash_bytes(place.name), place.kind), map->places.count);
}

const MapPlace *field_map_find(const FieldMap *map, PlaceKind kind, Str name) {
    uint64_t found = map_get(&map->named, hash_mix(hash_bytes(name), kind));
    return found ? &map->places.items[found - 1] : NULL;
}

/* All that comes before the vertices. */
static void write_head(const FieldMap *map, Buffer *out) {
    wire_add_number(out, MAP_VERSION);
    wire_add_number(out, map->textures.count);
    LIST_EACH (texture, map->textures) wire_add_str(out, *texture);
    wire_add_number(out, map->places.count);
    LIST_EACH (place, map->places) {
        wire_add_number(out, place->kind);
        wire_add_str(out, place->name);
        wire_add_number(out, place->texture);
        wire_add_point(out, place->at);
        wire_add_point(out, place->size);
        wire_add_real(out, place->heading);
    }
}

static void read_place(FieldMap *map, Wire *wire) {
    MapPlace place = {.kind = wire_index(wire, PLACE_KIND_COUNT)};
    place.name = wire_str(wire);
    place.texture = wire_index(wire, place.kind == PLACE_SPRITE ? map->textures.count : 1);
    place.at = wire_point(wire);
    place.size = wire_point(wire);
    place.heading = wire_real(wire);
    field_map_add_place(map, place);
}

static bool is_sound(const FieldMap *map) {
    LIST_EACH (vertex, map->vertices) {
        for (int i = 0; i < 3; i++) {
            if (!(fabsf(vertex->at[i]) <= MAP_EXTENT)) return false;
        }
    }
    LIST_EACH (tile, map->tiles) {
        for (int i = 0; i < 4; i++) {
            if (tile->corners[i] >= map->vertices.count) return false;
        }
        if (tile->texture >= map->textures.count || tile->is_two_sided > 1) return false;
    }
    return true;
}

bool field_map_read(FieldMap *map, Str bytes) {
    Wire wire = {.rest = bytes};
    if (wire_number(&wire, MAP_VERSION) != MAP_VERSION) return false;
    for (uint64_t left = wire_number(&wire, MAP_TEXTURE_LIMIT); left; left--)
        LIST_PUSH(map->textures, str_from(str_copy(&map->arena, wire_str(&wire))));
    for (uint64_t left = wire_number(&wire, MAP_PLACE_LIMIT); left && !wire.failed; left--)
        read_place(map, &wire);
    Str vertices = wire_str(&wire), tiles = wire_str(&wire);
    if (wire.failed || tiles.size > MAP_TILE_LIMIT * sizeof(MapTile) ||
        vertices.size > MAP_TILE_LIMIT * sizeof(MapVertex) * 4)
        return false;
    map->vertices.count = map->vertices.capacity = (uint32_t)(vertices.size / sizeof(MapVertex));
    map->vertices.items = memcpy(memory_alloc(vertices.size + 1), vertices.data, vertices.size);
    map->tiles.count = map->tiles.capacity = (uint32_t)(tiles.size / sizeof(MapTile));
    map->tiles.items = memcpy(memory_alloc(tiles.size + 1), tiles.data, tiles.size);
    return is_sound(map);
}

static const char *attachment_name(Arena *arena, Str path) {
    return str_format(arena, "map:%.*s", STR_ARG(path));
}

/* Its pieces go straight to where they stay: a large map has tens of megabytes. */
void field_map_attach(const FieldMap *map, Program *program, Str path) {
    Str vertices = {(char *)map->vertices.items, map->vertices.count * sizeof(MapVertex)};
    Str tiles = {(char *)map->tiles.items, map->tiles.count * sizeof(MapTile)};
    Buffer head = {0}, middle = {0};
    write_head(map, &head);
    wire_add_number(&head, vertices.size);
    wire_add_number(&middle, tiles.size);
    const Str pieces[] = {buffer_str(&head), vertices, buffer_str(&middle), tiles};
    char *bytes = arena_take(&program->arena, head.size + vertices.size + middle.size + tiles.size);
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(pieces); size += pieces[i++].size) {
        if (pieces[i].size) memcpy(bytes + size, pieces[i].data, pieces[i].size);
    }
    LIST_PUSH(program->attachments,
              (Attachment){attachment_name(&program->arena, path), {bytes, size}});
    buffer_free(&head);
    buffer_free(&middle);
}

Str field_map_attachment(const Program *program, Str path) {
    Arena arena = {0};
    Str bytes = program_attachment(program, attachment_name(&arena, path));
    arena_destroy(&arena);
    return bytes;
}

static void include_range(Bounds *bounds, const float low[3], const float high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = MIN(bounds->low[axis], low[axis]);
        bounds->high[axis] = MAX(bounds->high[axis], high[axis]);
    }
}

void bounds_include(Bounds *bounds, const Bounds *other) {
    include_range(bounds, other->low, other->high);
}

Bounds tile_bounds(const FieldMap *map, const MapTile *tile) {
    Bounds bounds = NO_BOUNDS;
    for (int i = 0; i < 4; i++) {
        const float *at = map->vertices.items[tile->corners[i]].at;
        include_range(&bounds, at, at);
    }
    return bounds;
}

Bounds field_map_bounds(const FieldMap *map) {
    Bounds bounds = map->vertices.count ? NO_BOUNDS : (Bounds){0};
    LIST_EACH (vertex, map->vertices) include_range(&bounds, vertex->at, vertex->at);
    return bounds;
}
