/* Moves pixels to and from the GPU. */
#include "draw/texture.h"

enum { COPY_ROW_ALIGNMENT = 256 };

WGPUTextureFormat texture_format(const Gpu *gpu, TextureKind kind) {
    switch (kind) {
    case TEXTURE_TARGET: return gpu->format;
    case TEXTURE_COVERAGE: return WGPUTextureFormat_R8Unorm;
    case TEXTURE_STATES: return WGPUTextureFormat_RGBA32Uint;
    default: return WGPUTextureFormat_RGBA8Unorm;
    }
}

static WGPUTexture texture_handle(Gpu *gpu, Texture *texture) {
    if (texture->handle) return texture->handle;
    WGPUTextureDescriptor desc = {
        .usage =
            WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst | WGPUTextureUsage_CopySrc,
        .dimension = WGPUTextureDimension_2D,
        .size = {texture->width, texture->height, 1},
        .format = texture_format(gpu, texture->kind),
        .mipLevelCount = 1,
        .sampleCount = 1,
    };
    if (texture->kind == TEXTURE_TARGET || texture->kind == TEXTURE_STATES)
        desc.usage |= WGPUTextureUsage_RenderAttachment;
    return texture->handle = wgpuDeviceCreateTexture(gpu->device, &desc);
}

WGPUTextureView texture_view(Gpu *gpu, Texture *texture) {
    if (!texture->view) texture->view = wgpuTextureCreateView(texture_handle(gpu, texture), NULL);
    return texture->view;
}

static WGPUTexelCopyTextureInfo from_row(Gpu *gpu, Texture *texture, uint32_t top) {
    return (WGPUTexelCopyTextureInfo){
        .texture = texture_handle(gpu, texture), .origin.y = top, .aspect = WGPUTextureAspect_All};
}

void texture_write(Gpu *gpu, Texture *texture, uint32_t top, uint32_t rows, const uint8_t *pixels) {
    WGPUTexelCopyTextureInfo place = from_row(gpu, texture, top);
    size_t row_bytes = texture_row_bytes(texture);
    wgpuQueueWriteTexture(gpu->queue, &place, pixels, row_bytes * rows,
                          &(WGPUTexelCopyBufferLayout){0, (uint32_t)row_bytes, rows},
                          &(WGPUExtent3D){texture->width, rows, 1});
}

void texture_copy(Gpu *gpu, WGPUCommandEncoder encoder, Texture *from, Texture *to) {
    WGPUTexelCopyTextureInfo source = from_row(gpu, from, 0), place = from_row(gpu, to, 0);
    wgpuCommandEncoderCopyTextureToTexture(encoder, &source, &place,
                                           &(WGPUExtent3D){from->width, from->height, 1});
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *mapped,
                      void *unused) {
    (void)message, (void)unused;
    *(bool *)mapped = status == WGPUMapAsyncStatus_Success;
}

static const uint8_t *map_buffer(Gpu *gpu, WGPUBuffer buffer, size_t size) {
    if (gpu_failed(gpu)) return NULL;
    bool mapped = false;
    wgpuBufferMapAsync(buffer, WGPUMapMode_Read, 0, size,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_mapped,
                                                   .userdata1 = &mapped});
    wgpuDevicePoll(gpu->device, true, NULL);
    if (mapped) return wgpuBufferGetConstMappedRange(buffer, 0, size);
    gpu_fail(gpu, "the GPU did not hand back the picture");
    return NULL;
}

static void swap_red_and_blue(Image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint8_t *pixel = &image->pixels[4 * i], first = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = first;
    }
}

void texture_read(Gpu *gpu, Texture *texture, Image *image) {
    if (gpu_failed(gpu)) return;
    size_t row_bytes = texture_row_bytes(texture);
    size_t stride = (row_bytes + COPY_ROW_ALIGNMENT - 1) / COPY_ROW_ALIGNMENT * COPY_ROW_ALIGNMENT;
    size_t size = stride * texture->height;
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        gpu->device, &(WGPUBufferDescriptor){
                         .usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, .size = size});
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
    WGPUTexelCopyTextureInfo place = from_row(gpu, texture, 0);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder, &place, &(WGPUTexelCopyBufferInfo){{0, (uint32_t)stride, texture->height}, buffer},
        &(WGPUExtent3D){texture->width, texture->height, 1});
    gpu_submit(gpu, encoder);

    const uint8_t *rows = map_buffer(gpu, buffer, size);
    if (rows) {
        *image =
            (Image){texture->width, texture->height, memory_alloc(row_bytes * texture->height)};
        for (size_t y = 0; y < texture->height; y++)
            memcpy(image->pixels + y * row_bytes, rows + y * stride, row_bytes);
        if (texture_format(gpu, texture->kind) == WGPUTextureFormat_BGRA8Unorm)
            swap_red_and_blue(image);
        wgpuBufferUnmap(buffer);
    }
    wgpuBufferRelease(buffer);
}

void texture_release(Texture *texture) {
    for (size_t i = 0; i < COUNT_OF(texture->bindings); i++)
        if (texture->bindings[i]) wgpuBindGroupRelease(texture->bindings[i]);
    if (texture->view) wgpuTextureViewRelease(texture->view);
    if (texture->handle) wgpuTextureRelease(texture->handle);
    *texture = (Texture){.width = texture->width, .height = texture->height, .kind = texture->kind};
}
