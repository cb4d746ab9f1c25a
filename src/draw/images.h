/* Private: the images on the GPU, by asset path. Past the budget, those unused for longest go. */
#pragma once

#include "base/map.h"
#include "draw/painter.h"
#include "draw/renderer.h"

/* Enough halvings to bring the largest image down to a pixel. */
enum { IMAGE_LEVELS = 15 };

typedef struct {
    /* The image, then each half the size of the last. The smaller are made when first needed. */
    Texture levels[IMAGE_LEVELS];
    PixelRect visible; /* Outside this it is transparent. */
    bool opaque, broken;
    uint64_t last_frame;
    size_t bytes;
} CachedImage;

/* Set the first four fields in a zeroed one. */
typedef struct Images {
    Painter *painter;
    ImageLoader *load;
    void *context;
    size_t budget;
    Interner paths;
    LIST(CachedImage *) entries; /* By the number of the path. */
    size_t bytes;
    uint64_t frame;
} Images;

/* NULL if it cannot be loaded. It stays on the GPU until the frame ends. */
CachedImage *images_get(Images *images, Str path);
/* The level to draw from when a pixel of the target spans `shrink` pixels of the image. */
Texture *images_level(Images *images, CachedImage *image, double shrink);
void images_end_frame(Images *images);
void images_free(Images *images);
