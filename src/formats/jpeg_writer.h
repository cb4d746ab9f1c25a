/* Small pictures as JPEG, for the thumbnails of saves. */
#pragma once

#include "formats/image.h"

/* Appends a file, without the image's alpha. `quality` is from 1 to 100. The image must not be
 * empty, nor any side of it longer than IMAGE_SIDE_LIMIT. */
void image_encode_jpeg(const Image *image, int quality, Buffer *out);
