/* Private: the parts of the field renderer. field_gpu.c makes its pipelines, field_mesh.c its
 * meshes and textures, and field.c draws with them. */
#pragma once

#include "draw/canvas_private.h"
#include "draw/field.h"
#include "stage/frame.h"

/* The first three are the sorts of tile, in the order that leaves the fewest pixels drawn twice. */
typedef enum {
    PIPE_ONE_SIDED,
    PIPE_TWO_SIDED,
    PIPE_CUT_OUT,
    PIPE_SPRITE,
    PIPE_SKY,
    PIPE_CASTER,
    PIPE_CUT_OUT_CASTER,
    PIPE_SPRITE_CASTER,
    PIPE_COUNT,
} FieldPipe;

enum {
    SMOOTH_SAMPLES = 4,
    FIELD_PICTURE_LIMIT = 4, /* Both sides of a transition, in two views of the screen. */
};

#define DEPTH_FORMAT WGPUTextureFormat_Depth32Float
#define SHADOW_FORMAT WGPUTextureFormat_Depth16Unorm

/* Matches `View` in field.wgsl. */
typedef struct {
    float centre[4], to_clip[4][4], to_shadow[3][4];
    float right[4], up[4], forward[4], sun[4];
    float tints[TINT_COUNT][4];
} FieldUniforms;

/* A texture with all its mipmaps. */
typedef struct {
    WGPUBindGroup binding;
    uint32_t width, height;
    uint32_t number; /* In the order of loading. */
    bool is_opaque;
} Skin;

/* Up to `skin`, it matches `Sprite` in field.wgsl. */
typedef struct {
    float feet[3], size[2], cell[4];
    float depth;
    const Skin *skin;
} SpriteCard;

/* Neighbouring tiles that one call can draw. */
typedef struct {
    FieldPipe pipe;
    const Skin *skin;
    uint32_t first, count; /* Of the indices. */
    Vec3 centre;
    double radius;
} Patch;

typedef struct {
    const FieldMap *map;
    WGPUBuffer vertices, indices;
    LIST(Patch) patches;
    const Skin **skins; /* By the map's texture; NULL for one that is not drawn. */
    Vec3 centre;
    double radius;
} FieldMesh;

/* The tiles' shadows change only with the sun, so they are kept, and the sprites' are added. */
typedef enum { SHADOWS_OF_TILES, SHADOWS_OF_ALL, SHADOW_MAP_COUNT } ShadowMap;

typedef struct FieldRenderer {
    Gpu *gpu;
    Images *images;
    uint32_t shadow_side; /* A software driver has a smaller map, over less ground. */
    WGPUShaderModule module;
    WGPUBindGroupLayout view_layout, skin_layout;
    WGPURenderPipeline pipelines[PIPE_COUNT][2];
    WGPUBuffer uniforms;
    Texture shadows[SHADOW_MAP_COUNT];
    WGPUBindGroup views[SHADOW_MAP_COUNT]; /* Each reads that shadow map. */
    uint64_t shadow_key;

    LIST(FieldMesh) meshes;
    LIST(Skin *) skins;
    Map skins_by_name;
    size_t skin_bytes;

    LIST(SpriteCard) cards;
    PainterBuffer card_buffer;
    Texture depth, samples;
    bool is_smoothed; /* As those two were made. */
    Texture pictures[FIELD_PICTURE_LIMIT];
    uint64_t picture_keys[FIELD_PICTURE_LIMIT];
    uint32_t pictures_used; /* In `frame`. */
    uint64_t frame;
} FieldRenderer;

/* field_gpu.c */
FieldRenderer *field_renderer_create(Images *images);
void field_renderer_destroy(FieldRenderer *fields);
WGPURenderPipeline field_pipeline(FieldRenderer *fields, FieldPipe pipe, bool is_smoothed);
/* Something to draw on, in a format that a Texture has no kind for. */
Texture field_attachment(Gpu *gpu, WGPUTextureFormat format, uint32_t width, uint32_t height,
                         uint32_t samples);

/* field_mesh.c. Both last until field_forget_meshes. */
const FieldMesh *field_mesh(FieldRenderer *fields, const FieldMap *map);
/* NULL if it cannot be loaded. */
const Skin *field_skin(FieldRenderer *fields, Str name);
void field_forget_meshes(FieldRenderer *fields);

/* field.c. `camera` is the place of the plane's design pixels. */
void canvas_field_layer(Canvas *canvas, const FrameLayer *layer, Affine camera);
