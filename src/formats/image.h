/* Pictures from bytes: PNG, JPEG and still WebP, told apart by content. The bytes are untrusted.
 * Nothing here prints or keeps state, so any thread may call it. */
#pragma once

#include "base/str.h"
#include "formats/problem.h"

enum {
    IMAGE_SIDE_LIMIT = 16384,             /* The largest texture of desktop GPUs. */
    IMAGE_PIXEL_LIMIT = 8192 * 8192,      /* 256 MiB once decoded. */
    IMAGE_FILE_LIMIT = 256 * 1024 * 1024, /* For whoever reads the file. */
};

typedef struct {
    uint32_t width, height;
    uint8_t *pixels; /* RGBA8 with straight alpha, top row first, no padding. */
} Image;

/* Reads the header alone: the size that image_decode would give, and no pixels. */
bool image_probe(Str bytes, Image *image, Problem *problem);
/* Looks for damage anywhere in the file, as far as that can be done without decoding it. */
bool image_verify(Str bytes, Problem *problem);
/* A failure leaves the image zeroed. */
bool image_decode(Str bytes, Image *image, Problem *problem);
void image_free(Image *image);

/* Appends a PNG file. The image must not be empty. */
void image_encode_png(const Image *image, Buffer *out);
