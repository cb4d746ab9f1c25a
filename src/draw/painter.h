/* Private: draws quads. Everything on screen is one: an upright rectangle of whole pixels, whose
 * shader sees each pixel through up to three affine maps. Turning and scaling are in the maps, so
 * clipping is only a smaller rectangle, and neither breaks a batch. */
#pragma once

#include "base/list.h"
#include "draw/geometry.h"
#include "draw/texture.h"

/* X(name, its entry point in quad.wgsl, how many textures it reads). They are many and small
 * because a software driver pays for every branch at every pixel. */
#define SHADERS(X)                                                                                 \
    X(SOLID, solid, 0)                                                                             \
    X(SHAPE, shape, 0)                                                                             \
    X(GLYPH, glyph, 1)                                                                             \
    X(IMAGE, image, 1)                                                                             \
    X(EDGED_IMAGE, edged_image, 1)                                                                 \
    X(FADE, fade, 2)                                                                               \
    X(EDGED_FADE, edged_fade, 2)                                                                   \
    X(WIPE, wipe, 2)                                                                               \
    X(SLIDE, slide, 2)                                                                             \
    X(THROUGH, through, 2)                                                                         \
    X(RULE, rule, 3)

#define SHADER_ENUMERATOR(name, entry, textures) SHADER_##name,
typedef enum { SHADERS(SHADER_ENUMERATOR) SHADER_COUNT } Shader;
#undef SHADER_ENUMERATOR

enum { QUAD_INPUTS = 3 };

typedef struct {
    Texture *texture;
    bool exact; /* Its pixels fall on the target's, so it needs no filtering. */
    Affine map; /* From the target's pixels; to 0..1 across the texture, if there is one. */
} QuadInput;

/* Premultiplied sRGB. */
typedef struct {
    float r, g, b, a;
} QuadColor;

/* quad.wgsl says what each shader makes of these. */
typedef struct {
    QuadColor color, end_color, border_color;
    float numbers[4];
    float sharpness[2][2];
    float opacity;
} QuadArguments;

typedef struct {
    Texture *target;
    PixelRect rect;
    Shader shader;
    bool replaces; /* What is beneath, rather than blending over it, which is slower. */
    QuadInput inputs[QUAD_INPUTS];
    QuadArguments arguments;
    /* If given, it runs in place of `shader`, and itself decides whether it replaces. */
    WGPURenderPipeline effect;
    Str effect_arguments;
} Quad;

/* On the GPU. It grows as needed. */
typedef struct {
    WGPUBuffer handle;
    size_t size;
} PainterBuffer;

void painter_upload(Gpu *gpu, PainterBuffer *buffer, WGPUBufferUsage usage, const void *data,
                    size_t size);

/* Quads that one call draws. */
typedef struct {
    const Quad *model;
    uint32_t first, count;    /* Of the instances. */
    uint32_t argument_offset; /* Of an effect. */
} Batch;

typedef struct {
    LIST(Batch) list;
    IndexList of_quad;
    IndexList cells; /* For each square of the target, the last batch to touch it. */
} Batches;

/* batches.c: puts each quad in a batch. Drawing those in order gives the same picture. */
void batches_form(Batches *batches, const Quad *quads, uint32_t count);
void batches_free(Batches *batches);
uint32_t quad_texture_count(const Quad *quad);

/* Set `gpu` in a zeroed one. Pipelines are made when first needed. */
typedef struct {
    Gpu *gpu;
    WGPUShaderModule module;
    WGPUBindGroupLayout input_layout, argument_layout;
    WGPUSampler samplers[2];
    WGPURenderPipeline pipelines[SHADER_COUNT][2];
    LIST(struct Instance) instances;
    Batches batches;
    Buffer arguments;
    PainterBuffer instance_buffer, argument_buffer;
    Texture blank;          /* For the inputs that an effect does without. */
    uint32_t passes, draws; /* Of the last painter_draw. */
} Painter;

typedef struct {
    WGPUShaderModule module; /* It holds pixel.wgsl. */
    const char *entry;
    uint32_t textures;
    bool is_effect; /* It has every texture, then its arguments. */
    bool replaces;
    TextureKind target;
} PipelineDesc;

WGPURenderPipeline painter_create_pipeline(Painter *painter, const PipelineDesc *wanted);
/* Clears `result` to black, then draws the quads in order, each on its own target. */
void painter_draw(Painter *painter, Texture *result, const Quad *quads, uint32_t count);
void painter_free(Painter *painter);
