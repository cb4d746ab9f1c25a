/* Owns the parts of the renderer, and takes a frame from the canvas to a window or a capture. */
#include "draw/renderer.h"

#include "draw/field_private.h"
#include "stage/effects.h"

#define DEFAULT_IMAGE_BUDGET ((size_t)256 << 20)

struct Renderer {
    Gpu gpu;
    Painter painter;
    Images images;
    Atlas atlas;
    Effects effects;
    Canvas canvas;
};

static bool report(const Gpu *gpu, Buffer *error) {
    if (gpu_failed(gpu)) buffer_add(error, buffer_str(&gpu->failure));
    return !gpu_failed(gpu);
}

Renderer *renderer_create(const RendererDesc *desc, Buffer *error) {
    Renderer *renderer = NEW(Renderer);
    renderer->painter.gpu = &renderer->gpu;
    renderer->images = (Images){
        .painter = &renderer->painter,
        .load = desc->load_image,
        .context = desc->context,
        .budget = desc->image_budget ? desc->image_budget : DEFAULT_IMAGE_BUDGET,
    };
    renderer->canvas.images = &renderer->images;
    renderer->canvas.atlas = &renderer->atlas;
    renderer->canvas.design_size =
        (Vector){MAX(1, desc->design_width), MAX(1, desc->design_height)};
    renderer->effects =
        (Effects){.painter = &renderer->painter, .design_size = renderer->canvas.design_size};
    renderer->canvas.effects = &renderer->effects;
    if (gpu_open(&renderer->gpu, desc->window)) return renderer;
    report(&renderer->gpu, error);
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    field_renderer_destroy(renderer->canvas.fields);
    canvas_free(&renderer->canvas);
    effects_free(&renderer->effects);
    atlas_free(&renderer->atlas);
    images_free(&renderer->images);
    painter_free(&renderer->painter);
    gpu_close(&renderer->gpu);
    memory_free(renderer);
}

void renderer_hand_over(Renderer *renderer, const RendererDesc *desc, bool keeps_files) {
    Images *images = &renderer->images;
    Vector size = {MAX(1, desc->design_width), MAX(1, desc->design_height)};
    /* These point into the build that is leaving: at its assets, its fonts and its maps. */
    preload_free(images);
    images->preloader = NULL;
    atlas_free(&renderer->atlas);
    renderer->atlas = (Atlas){0};
    if (renderer->canvas.fields) field_forget_meshes(renderer->canvas.fields);
    if (!keeps_files) {
        effects_free(&renderer->effects);
        renderer->effects = (Effects){.painter = &renderer->painter};
        images_free(images);
        *images =
            (Images){.painter = images->painter, .load = images->load, .budget = images->budget};
    }
    images->context = desc->context;
    renderer->canvas.design_size = renderer->effects.design_size = size;
}

/* On whole pixels, so that no edge is shared with a bar. */
static PixelRect letterbox(const Renderer *renderer, uint32_t width, uint32_t height) {
    Vector design = renderer->canvas.design_size;
    double scale = fmin(width / design.x, height / design.y);
    int32_t across = (int32_t)round(design.x * scale), down = (int32_t)round(design.y * scale);
    int32_t left = ((int32_t)width - across) / 2, top = ((int32_t)height - down) / 2;
    return (PixelRect){left, top, left + across, top + down};
}

void renderer_to_design(const Renderer *renderer, uint32_t width, uint32_t height, float *x,
                        float *y) {
    PixelRect screen = letterbox(renderer, width, height);
    Vector point = {-1, -1}, design = renderer->canvas.design_size;
    if (!rect_is_empty(screen))
        point = affine_apply(affine_invert(affine_from_pixels(screen)), (Vector){*x, *y});
    *x = (float)(point.x * design.x);
    *y = (float)(point.y * design.y);
}

Canvas *renderer_begin(Renderer *renderer, uint32_t width, uint32_t height) {
    Gpu *gpu = &renderer->gpu;
    if (MAX(width, height) > gpu->side_limit) {
        gpu_fail(gpu, "the picture is %u by %u pixels, and %s takes at most %u a side", width,
                 height, gpu->name.data, gpu->side_limit);
        width = height = 0;
    }
    atlas_trim(&renderer->atlas);
    canvas_reset(&renderer->canvas, width, height, letterbox(renderer, width, height));
    return &renderer->canvas;
}

static void paint(Renderer *renderer) {
    Canvas *canvas = &renderer->canvas;
    atlas_upload(&renderer->atlas, &renderer->gpu);
    painter_draw(&renderer->painter, canvas->targets, canvas->quads.items, canvas->quads.count);
}

/* Straight onto the window's picture, unless a mix must read what is beneath it. */
static void present(Renderer *renderer) {
    Canvas *canvas = &renderer->canvas;
    Texture *result = canvas->targets;
    Texture window = {.width = result->width, .height = result->height};
    window.handle = gpu_acquire(&renderer->gpu, window.width, window.height);
    if (!window.handle) return;
    if (canvas->reads_result) {
        paint(renderer);
        painter_draw(&renderer->painter, &window,
                     &(Quad){.target = &window,
                             .rect = {0, 0, (int32_t)window.width, (int32_t)window.height},
                             .shader = SHADER_IMAGE,
                             .replaces = true,
                             .inputs = {canvas_target_input(result)},
                             .arguments.opacity = 1},
                     1);
    } else {
        texture_release(result);
        *result = window;
        paint(renderer);
    }
    gpu_present(&renderer->gpu);
    texture_release(canvas->reads_result ? &window : result);
}

bool renderer_end(Renderer *renderer, Image *capture, Buffer *error) {
    Gpu *gpu = &renderer->gpu;
    Texture *result = renderer->canvas.targets;
    if (capture) *capture = (Image){0};
    if (renderer->atlas.overflowed)
        gpu_fail(gpu, "the glyphs of one frame take more than %d MiB", ATLAS_PAGE_LIMIT);
    if (gpu_failed(gpu) || !result->width || !result->height) return report(gpu, error);
    if (capture || !gpu->surface) {
        paint(renderer);
        if (capture) texture_read(gpu, result, capture);
        /* With no window to hold them back, frames would pile up. */
        if (!gpu_failed(gpu)) wgpuDevicePoll(gpu->device, true, NULL);
    } else {
        present(renderer);
    }
    images_end_frame(&renderer->images);
    return report(gpu, error);
}

bool renderer_image_size(Renderer *renderer, Str path, uint32_t *width, uint32_t *height) {
    const CachedImage *image = images_get(&renderer->images, path);
    if (!image) return false;
    *width = image->levels->width;
    *height = image->levels->height;
    return true;
}

static void prepare_effect(void *effects, const FrameEffect *effect) {
    effects_prepare(effects, effect);
}

void renderer_prepare_screen(Renderer *renderer, const Stage *stage, Value screen) {
    screen_visit_effects(stage, screen, prepare_effect, &renderer->effects);
}

struct Images *renderer_images(Renderer *renderer) {
    return &renderer->images;
}

RendererStats renderer_stats(const Renderer *renderer) {
    return (RendererStats){.adapter = renderer->gpu.name.data,
                           .passes = renderer->painter.passes,
                           .draws = renderer->painter.draws,
                           .quads = renderer->canvas.quads.count,
                           .image_bytes = renderer->images.bytes,
                           .was_dropped = renderer->gpu.has_timed_out};
}
