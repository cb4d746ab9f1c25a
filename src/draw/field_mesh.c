/* Puts a map's tiles on the GPU in patches that can be culled, and its textures with mipmaps. */
#include <stdlib.h>

#include "base/sort.h"
#include "draw/field_private.h"

enum { PATCH_SIDE = 16, SKIN_MEBIBYTE_LIMIT = 2048 };

/* In place: each pixel is written before any that it is made from. */
static void halve(Image *image) {
    uint32_t width = MAX(image->width / 2, 1), height = MAX(image->height / 2, 1);
    size_t row = (size_t)image->width * 4;
    size_t across = image->width > 1 ? 4 : 0, down = image->height > 1 ? row : 0;
    uint8_t *to = image->pixels;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < (size_t)width * 4; x++) {
            const uint8_t *from = image->pixels + 2 * y * row + x / 4 * 8 + x % 4;
            *to++ = (uint8_t)((from[0] + from[across] + from[down] + from[down + across] + 2) / 4);
        }
    }
    image->width = width;
    image->height = height;
}

static void upload_skin(FieldRenderer *fields, Image *image, Skin *skin) {
    Gpu *gpu = fields->gpu;
    CachedImage facts = {0};
    image_premultiply(image, &facts);
    *skin = (Skin){.width = image->width, .height = image->height, .is_opaque = facts.opaque};
    uint32_t levels = 1;
    while (MAX(image->width, image->height) >> levels) levels++;
    WGPUTextureDescriptor desc = {.usage =
                                      WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = {image->width, image->height, 1},
                                  .format = texture_format(gpu, TEXTURE_IMAGE),
                                  .mipLevelCount = levels,
                                  .sampleCount = 1};
    Texture texture = {.handle = wgpuDeviceCreateTexture(gpu->device, &desc)};
    for (uint32_t level = 0; level < levels; level++, halve(image)) {
        size_t size = (size_t)image->width * image->height * 4;
        wgpuQueueWriteTexture(
            gpu->queue,
            &(WGPUTexelCopyTextureInfo){texture.handle, level, {0}, WGPUTextureAspect_All},
            image->pixels, size, &(WGPUTexelCopyBufferLayout){0, image->width * 4, image->height},
            &(WGPUExtent3D){image->width, image->height, 1});
        fields->skin_bytes += size;
    }
    WGPUBindGroupEntry entry = {.textureView = texture_view(gpu, &texture)};
    skin->binding = wgpuDeviceCreateBindGroup(
        gpu->device, &(WGPUBindGroupDescriptor){
                         .layout = fields->skin_layout, .entryCount = 1, .entries = &entry});
    texture_release(&texture);
}

static void load_skin(FieldRenderer *fields, Str name, Skin *skin) {
    Gpu *gpu = fields->gpu;
    Image image = {0};
    if (texture_is_color(name)) {
        unsigned long code = strtoul(name.data + 1, NULL, 16);
        uint8_t pixel[] = {(uint8_t)(code >> 16), (uint8_t)(code >> 8), (uint8_t)code, 255};
        upload_skin(fields, &(Image){1, 1, pixel}, skin);
    } else if (gpu_failed(gpu) || !fields->images->load(fields->images->context, name, &image)) {
        return;
    } else if (MAX(image.width, image.height) > gpu->side_limit ||
               fields->skin_bytes >> 20 >= SKIN_MEBIBYTE_LIMIT) {
        gpu_fail(gpu,
                 "%.*s does not fit: a field's textures can be %u pixels a side, and %d MiB in all",
                 STR_ARG(name), gpu->side_limit, SKIN_MEBIBYTE_LIMIT);
    } else {
        upload_skin(fields, &image, skin);
    }
    image_free(&image);
}

const Skin *field_skin(FieldRenderer *fields, Str name) {
    if (!name.size) return NULL;
    uint64_t key = hash_bytes(name);
    Skin *skin = map_get_pointer(&fields->skins_by_name, key);
    if (!skin) {
        skin = NEW(Skin);
        LIST_PUSH(fields->skins, skin);
        map_put_pointer(&fields->skins_by_name, key, skin);
        load_skin(fields, name, skin);
        skin->number = fields->skins.count;
    }
    return skin->binding ? skin : NULL;
}

/* A key is a pipe, a texture, a row and a column of patches, then the tile. */
enum { TILE_BITS = 20, SQUARE_BITS = 11, TEXTURE_BITS = 16 };
enum { TEXTURE_SHIFT = TILE_BITS + 2 * SQUARE_BITS, PIPE_SHIFT = TEXTURE_SHIFT + TEXTURE_BITS };

static uint64_t tile_key(const FieldMesh *mesh, uint32_t index) {
    const MapTile *tile = &mesh->map->tiles.items[index];
    uint64_t pipe = mesh->skins[tile->texture]->is_opaque ? tile->is_two_sided : PIPE_CUT_OUT;
    Vec3 at = tile_corner(mesh->map, tile, 0);
    uint64_t square = (uint64_t)((at.z + MAP_EXTENT) / PATCH_SIDE) << SQUARE_BITS |
                      (uint64_t)((at.x + MAP_EXTENT) / PATCH_SIDE);
    return pipe << PIPE_SHIFT | (uint64_t)tile->texture << TEXTURE_SHIFT | square << TILE_BITS |
           index;
}

static void enclose(Bounds bounds, Vec3 *centre, double *radius) {
    Vec3 low = {bounds.low[0], bounds.low[1], bounds.low[2]};
    *centre = vec3_mix(low, (Vec3){bounds.high[0], bounds.high[1], bounds.high[2]}, 0.5);
    *radius = vec3_length(vec3_sub(*centre, low));
}

static void form_patches(FieldMesh *mesh, IndexList *indices) {
    static const uint8_t CORNERS[] = {0, 1, 2, 0, 2, 3};
    const FieldMap *map = mesh->map;
    uint64_t *keys = NEW_ARRAY(uint64_t, map->tiles.count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->tiles.count; i++) {
        if (mesh->skins[map->tiles.items[i].texture]) keys[count++] = tile_key(mesh, i);
    }
    qsort(keys, count, sizeof *keys, compare_u64);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        Patch patch = {.pipe = (FieldPipe)(keys[first] >> PIPE_SHIFT), .first = indices->count};
        Bounds all = NO_BOUNDS;
        for (; end < count && keys[end] >> TILE_BITS == keys[first] >> TILE_BITS; end++) {
            const MapTile *tile = &map->tiles.items[keys[end] & ((1 << TILE_BITS) - 1)];
            Bounds bounds = tile_bounds(map, tile);
            bounds_include(&all, &bounds);
            patch.skin = mesh->skins[tile->texture];
            for (size_t i = 0; i < COUNT_OF(CORNERS); i++)
                LIST_PUSH(*indices, tile->corners[CORNERS[i]]);
        }
        patch.count = indices->count - patch.first;
        enclose(all, &patch.centre, &patch.radius);
        LIST_PUSH(mesh->patches, patch);
    }
    memory_free(keys);
}

static WGPUBuffer filled_buffer(Gpu *gpu, WGPUBufferUsage usage, const void *data, size_t size) {
    PainterBuffer buffer = {0};
    painter_upload(gpu, &buffer, usage, data, size);
    return buffer.handle;
}

const FieldMesh *field_mesh(FieldRenderer *fields, const FieldMap *map) {
    LIST_EACH (known, fields->meshes) {
        if (known->map == map) return known;
    }
    FieldMesh mesh = {.map = map, .skins = NEW_ARRAY(const Skin *, map->textures.count + 1)};
    for (uint32_t i = 0; i < map->textures.count; i++)
        mesh.skins[i] = field_skin(fields, map->textures.items[i]);
    IndexList indices = {0};
    form_patches(&mesh, &indices);
    enclose(field_map_bounds(map), &mesh.centre, &mesh.radius);
    mesh.vertices = filled_buffer(fields->gpu, WGPUBufferUsage_Vertex, map->vertices.items,
                                  map->vertices.count * sizeof(MapVertex));
    mesh.indices = filled_buffer(fields->gpu, WGPUBufferUsage_Index, indices.items,
                                 indices.count * sizeof(uint32_t));
    LIST_FREE(indices);
    LIST_PUSH(fields->meshes, mesh);
    return &LIST_LAST(fields->meshes);
}

void field_forget_meshes(FieldRenderer *fields) {
    LIST_EACH (mesh, fields->meshes) {
        if (mesh->vertices) wgpuBufferRelease(mesh->vertices);
        if (mesh->indices) wgpuBufferRelease(mesh->indices);
        LIST_FREE(mesh->patches);
        memory_free(mesh->skins);
    }
    LIST_EACH (skin, fields->skins) {
        if ((*skin)->binding) wgpuBindGroupRelease((*skin)->binding);
        memory_free(*skin);
    }
    LIST_FREE(fields->meshes);
    LIST_FREE(fields->skins);
    map_free(&fields->skins_by_name);
    fields->skin_bytes = 0;
    /* Another map may come to lie at the address of one of these. */
    fields->shadow_key = 0;
    memset(fields->picture_keys, 0, sizeof fields->picture_keys);
}
