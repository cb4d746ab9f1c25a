/* Private: the device, and the surface of its window.
 *
 * wgpu aborts if it is given invalid work to run. So the first error of any kind is kept in
 * `failure`, and nothing is submitted or presented after it. */
#pragma once

#include <stdatomic.h>
#include <wgpu.h>

#include "base/str.h"
#include "draw/native_window.h"

typedef struct {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUTextureFormat format; /* Of everything drawn to, so that one set of pipelines serves. */
    uint32_t side_limit;      /* Of a texture. */
    uint32_t storage_alignment;
    bool is_software;
    bool prefers_copies; /* To drawing one target on another, the window's picture included. */
    Buffer name, failure;
    atomic_flag is_failing; /* Taken by the one thread that writes `failure`, */
    atomic_bool has_failed; /* which sets this once it has. */

    NativeWindow window;
    WGPUSurface surface;
    bool has_timed_out; /* In the last gpu_acquire. Nothing will ask for that picture again. */
    uint32_t surface_width, surface_height; /* As configured; 0 if it must be done again. */
} Gpu;

/* The Gpu must be zeroed, and stay where it is. Close it even if this fails. */
bool gpu_open(Gpu *gpu, NativeWindow window);
void gpu_close(Gpu *gpu);
/* Only the first failure is kept. Any thread may call it. */
void gpu_fail(Gpu *gpu, const char *format, ...) PRINTF_LIKE(2, 3);
/* Invalid work between these two does not fail the GPU; it is added to `report` instead, and the
 * result is false. Nothing may be submitted meanwhile. */
void gpu_begin_attempt(Gpu *gpu);
bool gpu_end_attempt(Gpu *gpu, Buffer *report);
WGPUShaderModule gpu_create_module(Gpu *gpu, Str wgsl);
/* Runs and releases the encoder. */
void gpu_submit(Gpu *gpu, WGPUCommandEncoder encoder);

/* The window's next picture, or NULL if it cannot take one now. */
WGPUTexture gpu_acquire(Gpu *gpu, uint32_t width, uint32_t height);
void gpu_present(Gpu *gpu);

static inline bool gpu_failed(const Gpu *gpu) {
    return gpu->has_failed;
}

static inline WGPUStringView gpu_string(Str text) {
    return (WGPUStringView){text.data, text.size};
}
