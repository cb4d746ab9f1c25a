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
    uint64_t last_frame, version;
    size_t bytes;
    /* These three are preload.c's. */
    struct Preload *preload;
    uint64_t wanted_in;
    bool is_unused;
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
    struct Preloader *preloader;
    LIST(struct CachedCel *) cels;
    Map cels_by_name;
} Images;

/* By path, recipe or cel name (see sprite/cel.h). NULL if it cannot be loaded. It stays on the GPU
 * until the frame ends. A path that begins with `/` is of a picture that changes, such as a save's,
 * and its last segment tells one version from another. */
CachedImage *images_get(Images *images, Str path);
/* The level to draw from when a pixel of the target spans `shrink` pixels of the image. */
Texture *images_level(Images *images, CachedImage *image, double shrink);
void images_end_frame(Images *images);
void images_free(Images *images);

/* Also notes in the entry whether it is opaque, and which part of it shows. */
void image_premultiply(Image *image, CachedImage *entry);

/* Between images.c, cels.c and preload.c. */

CachedImage *images_get_file(Images *images, Str path);
/* Otherwise the GPU fails. */
bool images_have_room(Images *images, Str path);
CachedImage *cels_get(Images *images, Str name);
void cels_trim(Images *images);
void cels_free(Images *images);

/* Without loading it. */
CachedImage *images_entry(Images *images, Str path);
void images_evict(Images *images, CachedImage *entry);
/* Gives a blank entry its texture, and changes the image's pixels. Any thread may call it. */
void image_upload(Gpu *gpu, Image *image, CachedImage *entry);
/* Ends the entry's job, waiting if it is running. False if it had none, or that loaded nothing. */
bool preload_finish(Images *images, CachedImage *entry, Str path);
void preload_free(Images *images);
