/* Finds a device, and keeps the window's surface fit to draw on. */
#include "draw/gpu.h"

#include <stdlib.h>

#include "base/worker.h"
#include "draw/driver.h"

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>

/* Mesa keeps a few blocks in its globals, which look leaked once it is unloaded. Leaving it loaded
 * needs no suppression, so real leaks of GPU objects are still reported. */
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
#endif

typedef struct {
    const char *option, *name;
    WGPUInstanceBackend flag;
} Backend;

/* Each gets an instance of its own, since merely starting OpenGL is slow. */
static const Backend BACKENDS[] = {
    {"vulkan", "Vulkan", WGPUInstanceBackend_Vulkan},
    {"gl", "OpenGL", WGPUInstanceBackend_GL},
};

static bool is_allowed(const Backend *backend) {
    const char *option = getenv("BUTAI_GPU");
    return !option || !*option || strcmp(option, backend->option) == 0;
}

static WGPUInstance create_instance(const Backend *backend) {
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = backend->flag,
                                 .flags = WGPUInstanceFlag_DiscardHalLabels};
    return wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
}

/* An instance of the first backend, made ahead of need. */
static struct {
    Worker *worker;
    Job job;
    WGPUInstance instance;
} early;

static void load_driver(Job *job) {
    (void)job;
    early.instance = create_instance(BACKENDS);
}

void driver_begin_loading(void) {
    if (!is_allowed(BACKENDS)) return;
    early.worker = worker_create();
    early.job.run = load_driver;
    worker_submit(early.worker, &early.job);
}

void driver_wait(void) {
    if (early.worker) worker_wait(early.worker, &early.job);
    worker_destroy(early.worker);
    early.worker = NULL;
}

/* NULL if there is none. */
static WGPUInstance take_early_instance(void) {
    driver_wait();
    WGPUInstance instance = early.instance;
    early.instance = NULL;
    return instance;
}

void driver_end_loading(void) {
    WGPUInstance instance = take_early_instance();
    if (instance) wgpuInstanceRelease(instance);
}

void gpu_fail(Gpu *gpu, const char *format, ...) {
    if (atomic_flag_test_and_set(&gpu->is_failing)) return;
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_add(&gpu->failure, str_from(str_vformat(&arena, format, arguments)));
    va_end(arguments);
    arena_destroy(&arena);
    gpu->has_failed = true;
}

static Str from_view(WGPUStringView view) {
    if (!view.data) return str_from("");
    return view.length == WGPU_STRLEN ? str_from(view.data) : (Str){view.data, view.length};
}

static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                     void *gpu, void *unused) {
    (void)device, (void)unused;
    gpu_fail(gpu, "the GPU %s: %.*s",
             type == WGPUErrorType_OutOfMemory ? "is out of memory" : "reported an error",
             STR_ARG(from_view(message)));
}

static void on_lost(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message,
                    void *gpu, void *unused) {
    (void)device, (void)reason, (void)unused;
    gpu_fail(gpu, "the GPU was lost: %.*s", STR_ARG(from_view(message)));
}

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *gpu, void *unused) {
    (void)message, (void)unused;
    if (status == WGPURequestAdapterStatus_Success) ((Gpu *)gpu)->adapter = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *gpu, void *unused) {
    (void)unused;
    if (status == WGPURequestDeviceStatus_Success)
        ((Gpu *)gpu)->device = device;
    else
        gpu_fail(gpu, "the GPU would not start: %.*s", STR_ARG(from_view(message)));
}

static void create_surface(Gpu *gpu) {
    WGPUSurfaceSourceXlibWindow x11 = {.chain.sType = WGPUSType_SurfaceSourceXlibWindow,
                                       .display = gpu->window.display,
                                       .window = gpu->window.x11_window};
    WGPUSurfaceSourceWaylandSurface wayland = {.chain.sType = WGPUSType_SurfaceSourceWaylandSurface,
                                               .display = gpu->window.display,
                                               .surface = gpu->window.wayland_surface};
    WGPUSurfaceDescriptor desc = {.nextInChain = gpu->window.system == NATIVE_X11 ? &x11.chain
                                                                                  : &wayland.chain};
    if (gpu->surface) wgpuSurfaceRelease(gpu->surface);
    gpu->surface = wgpuInstanceCreateSurface(gpu->instance, &desc);
}

static void release_instance(Gpu *gpu) {
    if (gpu->surface) wgpuSurfaceRelease(gpu->surface);
    if (gpu->adapter) wgpuAdapterRelease(gpu->adapter);
    if (gpu->instance) wgpuInstanceRelease(gpu->instance);
    gpu->surface = NULL;
    gpu->adapter = NULL;
    gpu->instance = NULL;
}

static bool find_adapter(Gpu *gpu, const Backend *backend) {
    release_instance(gpu);
    if (backend == BACKENDS) gpu->instance = take_early_instance();
    if (!gpu->instance) gpu->instance = create_instance(backend);
    if (!gpu->instance) return false;
    if (gpu->window.system != NATIVE_NONE) {
        /* Asking for a surface aborts if the backend has no driver. */
        if (!wgpuInstanceEnumerateAdapters(gpu->instance, NULL, NULL)) return false;
        create_surface(gpu);
    }
    WGPURequestAdapterOptions options = {.featureLevel = WGPUFeatureLevel_Core,
                                         .powerPreference = WGPUPowerPreference_LowPower,
                                         .compatibleSurface = gpu->surface};
    wgpuInstanceRequestAdapter(gpu->instance, &options,
                               (WGPURequestAdapterCallbackInfo){
                                   .mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = on_adapter,
                                   .userdata1 = gpu,
                               });
    WGPUAdapterInfo info = {0};
    if (!gpu->adapter || wgpuAdapterGetInfo(gpu->adapter, &info) != WGPUStatus_Success)
        return false;
    buffer_format(&gpu->name, "%.*s on %s", STR_ARG(from_view(info.device)), backend->name);
    gpu->is_software = gpu->prefers_copies = info.adapterType == WGPUAdapterType_CPU;
    wgpuAdapterInfoFreeMembers(info);
    return true;
}

/* Surfaces list an sRGB format first, which would blend in linear light. */
static void choose_format(Gpu *gpu) {
    gpu->format = WGPUTextureFormat_RGBA8Unorm;
    if (!gpu->surface) return;
    WGPUSurfaceCapabilities offer = {0};
    wgpuSurfaceGetCapabilities(gpu->surface, gpu->adapter, &offer);
    gpu->prefers_copies &= (offer.usages & WGPUTextureUsage_CopyDst) != 0;
    size_t at = 0;
    while (at < offer.formatCount && offer.formats[at] != WGPUTextureFormat_BGRA8Unorm &&
           offer.formats[at] != WGPUTextureFormat_RGBA8Unorm)
        at++;
    if (at < offer.formatCount)
        gpu->format = offer.formats[at];
    else
        gpu_fail(gpu, "the window is gone, or %s cannot show 8-bit colour in it", gpu->name.data);
    wgpuSurfaceCapabilitiesFreeMembers(offer);
}

static void open_device(Gpu *gpu) {
    /* The adapter's own limits, since the defaults are too low for some and too high for others. */
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(gpu->adapter, &limits);
    gpu->side_limit = limits.maxTextureDimension2D;
    gpu->storage_alignment = limits.minStorageBufferOffsetAlignment;
    WGPUDeviceDescriptor desc = {
        .requiredLimits = &limits,
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = on_lost,
                                   .userdata1 = gpu},
        .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = gpu},
    };
    wgpuAdapterRequestDevice(gpu->adapter, &desc,
                             (WGPURequestDeviceCallbackInfo){
                                 .mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = on_device,
                                 .userdata1 = gpu,
                             });
    if (gpu->device) gpu->queue = wgpuDeviceGetQueue(gpu->device);
}

bool gpu_open(Gpu *gpu, NativeWindow window) {
    gpu->window = window;
    const char *option = getenv("BUTAI_GPU");
    bool any = !option || !*option, found = false;
    for (size_t i = 0; i < COUNT_OF(BACKENDS) && !found; i++)
        if (is_allowed(&BACKENDS[i])) found = find_adapter(gpu, &BACKENDS[i]);
    if (found) {
        choose_format(gpu);
        open_device(gpu);
    } else if (any) {
        gpu_fail(gpu, "there is no Vulkan or OpenGL driver; Mesa has ones that need no GPU "
                      "(on Debian, install mesa-vulkan-drivers)");
    } else {
        gpu_fail(gpu, "there is no driver for BUTAI_GPU=%s (it may be vulkan or gl)", option);
    }
    return !gpu_failed(gpu);
}

void gpu_close(Gpu *gpu) {
    if (gpu->queue) wgpuQueueRelease(gpu->queue);
    if (gpu->device) wgpuDeviceRelease(gpu->device);
    release_instance(gpu);
    buffer_free(&gpu->name);
    buffer_free(&gpu->failure);
}

void gpu_begin_attempt(Gpu *gpu) {
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_Validation);
}

static void on_scope(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                     void *report, void *unused) {
    (void)status, (void)unused;
    if (type != WGPUErrorType_NoError) buffer_format(report, "%.*s\n", STR_ARG(from_view(message)));
}

bool gpu_end_attempt(Gpu *gpu, Buffer *report) {
    size_t size = report->size;
    wgpuDevicePopErrorScope(
        gpu->device, (WGPUPopErrorScopeCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                     .callback = on_scope,
                                                     .userdata1 = report});
    return report->size == size;
}

WGPUShaderModule gpu_create_module(Gpu *gpu, Str wgsl) {
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                   .code = gpu_string(wgsl)};
    return wgpuDeviceCreateShaderModule(
        gpu->device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
}

void gpu_submit(Gpu *gpu, WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    if (!gpu_failed(gpu)) wgpuQueueSubmit(gpu->queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

static void configure_surface(Gpu *gpu, uint32_t width, uint32_t height) {
    if (width == gpu->surface_width && height == gpu->surface_height) return;
    /* Configuring aborts if the window is gone, and then the surface offers no format. */
    choose_format(gpu);
    if (gpu_failed(gpu)) return;
    gpu->surface_width = width;
    gpu->surface_height = height;
    WGPUTextureUsage copied = gpu->prefers_copies ? WGPUTextureUsage_CopyDst : 0;
    wgpuSurfaceConfigure(gpu->surface, &(WGPUSurfaceConfiguration){
                                           .device = gpu->device,
                                           .format = gpu->format,
                                           .usage = WGPUTextureUsage_RenderAttachment | copied,
                                           .width = width,
                                           .height = height,
                                           .alphaMode = WGPUCompositeAlphaMode_Auto,
                                           .presentMode = WGPUPresentMode_Fifo,
                                       });
}

WGPUTexture gpu_acquire(Gpu *gpu, uint32_t width, uint32_t height) {
    /* If the second try fails too, the window is still changing and will ask to be drawn again. */
    for (int attempt = 0; attempt < 2 && !gpu_failed(gpu); attempt++) {
        configure_surface(gpu, width, height);
        if (gpu_failed(gpu)) break;
        WGPUSurfaceTexture next = {0};
        wgpuSurfaceGetCurrentTexture(gpu->surface, &next);
        gpu->has_timed_out = next.status == WGPUSurfaceGetCurrentTextureStatus_Timeout;
        switch (next.status) {
        case WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal:
        case WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal: return next.texture;
        case WGPUSurfaceGetCurrentTextureStatus_Timeout: return NULL;
        case WGPUSurfaceGetCurrentTextureStatus_Outdated: break;
        case WGPUSurfaceGetCurrentTextureStatus_Lost: create_surface(gpu); break;
        default: gpu_fail(gpu, "the window can no longer be drawn to"); break;
        }
        gpu->surface_width = 0;
    }
    return NULL;
}

void gpu_present(Gpu *gpu) {
    if (!gpu_failed(gpu)) wgpuSurfacePresent(gpu->surface);
}
