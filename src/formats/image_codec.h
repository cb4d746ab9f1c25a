/* What image.c needs from each format. It calls the three in order, each only after the one before
 * has passed, and checks the size limits in between. */
#pragma once

#include "formats/image.h"

typedef struct {
    bool (*probe)(Str bytes, Image *image, Problem *problem);
    bool (*verify)(Str bytes, Problem *problem);
    /* Fills the pixels, which are already allocated. */
    bool (*decode)(Str bytes, Image *image, Problem *problem);
} ImageCodec;

extern const ImageCodec PNG_CODEC, JPEG_CODEC, WEBP_CODEC;
