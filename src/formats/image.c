/* Picks the codec, and holds every format to the same limits before anything is allocated. */
#include "formats/image_codec.h"
#include "formats/sniff.h"

static const ImageCodec *const CODECS[FORMAT_COUNT] = {
    [FORMAT_PNG] = &PNG_CODEC, [FORMAT_JPEG] = &JPEG_CODEC, [FORMAT_WEBP] = &WEBP_CODEC};

bool image_probe(Str bytes, Image *image, Problem *problem) {
    *image = (Image){0};
    const ImageCodec *codec = CODECS[sniff_format(bytes)];
    if (!codec) return sniff_refuse(bytes, "a PNG, JPEG or WebP image", problem);
    Image size = {0};
    if (!codec->probe(bytes, &size, problem)) return false;
    if (size.width > IMAGE_SIDE_LIMIT || size.height > IMAGE_SIDE_LIMIT ||
        size.width * size.height > IMAGE_PIXEL_LIMIT) {
        return problem_set(problem,
                           "the image is %u by %u pixels; the limit is %d a side and %d in all",
                           size.width, size.height, IMAGE_SIDE_LIMIT, IMAGE_PIXEL_LIMIT);
    }
    *image = size;
    return true;
}

bool image_verify(Str bytes, Problem *problem) {
    Image size;
    return image_probe(bytes, &size, problem) &&
           CODECS[sniff_format(bytes)]->verify(bytes, problem);
}

bool image_decode(Str bytes, Image *image, Problem *problem) {
    const ImageCodec *codec = CODECS[sniff_format(bytes)];
    if (image_probe(bytes, image, problem) && codec->verify(bytes, problem)) {
        image->pixels = memory_resize(NULL, (size_t)image->width * image->height * 4);
        if (codec->decode(bytes, image, problem)) return true;
    }
    image_free(image);
    return false;
}

void image_free(Image *image) {
    memory_free(image->pixels);
    *image = (Image){0};
}
