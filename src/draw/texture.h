/* Private: textures. One is described by its size and kind, and takes memory only once used. */
#pragma once

#include "draw/gpu.h"
#include "formats/image.h"

typedef enum {
    TEXTURE_TARGET,   /* Drawn to. */
    TEXTURE_IMAGE,    /* Written: premultiplied RGBA. */
    TEXTURE_COVERAGE, /* Written: a byte a pixel. */
    TEXTURE_STATES,   /* Drawn to: four words a pixel, for motion shaders. */
} TextureKind;

enum { STATE_BYTES = 16 };

typedef struct {
    uint32_t width, height;
    TextureKind kind;
    WGPUTexture handle;
    WGPUTextureView view;
    WGPUBindGroup bindings[2]; /* Smooth, then exact. The painter makes them. */
} Texture;

WGPUTextureFormat texture_format(const Gpu *gpu, TextureKind kind);
WGPUTextureView texture_view(Gpu *gpu, Texture *texture);
/* Replaces whole rows. `pixels` is the first of them. */
void texture_write(Gpu *gpu, Texture *texture, uint32_t top, uint32_t rows, const uint8_t *pixels);
/* The two have one size and format. */
void texture_copy(Gpu *gpu, WGPUCommandEncoder encoder, Texture *from, Texture *to);
/* Waits for a target's pixels. On failure the image is left alone. */
void texture_read(Gpu *gpu, Texture *texture, Image *image);
/* Frees its memory but keeps its description. */
void texture_release(Texture *texture);

static inline size_t texture_row_bytes(const Texture *texture) {
    TextureKind kind = texture->kind;
    return (size_t)texture->width * (kind == TEXTURE_COVERAGE ? 1
                                     : kind == TEXTURE_STATES ? STATE_BYTES
                                                              : 4);
}
