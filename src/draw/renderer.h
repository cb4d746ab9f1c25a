/* Turns a canvas into pixels on the GPU, for a window or for capture. For one thread only.
 *
 * The design resolution is scaled to fit the target, centred between black bars, and drawn at the
 * target's own density. Colours blend as premultiplied sRGB values, as in the painting programs
 * that the art comes from. */
#pragma once

#include "draw/canvas.h"
#include "draw/native_window.h"
#include "formats/image.h"
#include "stage/screen.h"

typedef struct Renderer Renderer;

/* Decodes the image at an asset path; the renderer then owns it. On failure, report why and return
 * false: the path is not asked for again. */
typedef bool ImageLoader(void *context, Str path, Image *image);

typedef struct {
    uint32_t design_width, design_height;
    NativeWindow window; /* Zeroed, to draw off screen. */
    ImageLoader *load_image;
    void *context;
    /* Bytes of cached images; 0 means 256 MiB. Those in the current frame stay regardless, but a
     * frame that needs eight times as much fails. */
    size_t image_budget;
} RendererDesc;

/* NULL on failure, with the reason added to `error`. */
Renderer *renderer_create(const RendererDesc *desc, Buffer *error);
void renderer_destroy(Renderer *renderer);
/* Serves another build of the game from now on, with the same window and device. It takes the
 * desc's size and context. With `keeps_files`, no file that it has loaded may have changed. */
void renderer_hand_over(Renderer *renderer, const RendererDesc *desc, bool keeps_files);

/* Starts a black frame for a target of this many real pixels. With a size of zero, as when the
 * window is minimised, the frame is accepted and dropped. */
Canvas *renderer_begin(Renderer *renderer, uint32_t width, uint32_t height);
/* Draws the frame. Given `capture`, it goes there, for the caller to image_free, instead of to the
 * window. False if the GPU has failed, with the reason added to `error`. */
bool renderer_end(Renderer *renderer, Image *capture, Buffer *error);

/* Loads the image if need be. False if it cannot be loaded. */
bool renderer_image_size(Renderer *renderer, Str path, uint32_t *width, uint32_t *height);

/* Builds the pipelines of the effects that a step with this screen may draw, so that none has to be
 * built in mid-animation. Call it outside a frame. */
void renderer_prepare_screen(Renderer *renderer, const Stage *stage, Value screen);

/* For whoever loads images ahead of their frame. */
struct Images *renderer_images(Renderer *renderer);

/* Converts a point in a target of this size to design pixels. On a bar, it is out of range. */
void renderer_to_design(const Renderer *renderer, uint32_t width, uint32_t height, float *x,
                        float *y);

typedef struct {
    const char *adapter;           /* Such as "llvmpipe on Vulkan". */
    uint32_t passes, draws, quads; /* Of the last frame. */
    size_t image_bytes;
    bool was_dropped; /* The window was too busy to take the last frame, so draw it again. */
} RendererStats;

RendererStats renderer_stats(const Renderer *renderer);
