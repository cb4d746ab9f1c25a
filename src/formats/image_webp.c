/* Still WebP, lossy or lossless, with libwebp. */
#include <webp/decode.h>

#include "formats/bytes.h"
#include "formats/image_codec.h"

static bool damaged(Problem *problem) {
    return problem_set(problem, "the WebP image is damaged");
}

/* The format has no checksum, so its length is all that can be checked. */
static bool webp_verify(Str bytes, Problem *problem) {
    return bytes_little_endian(bytes, 4, 4) <= bytes.size - 8 ||
           problem_set(problem, "the WebP image is cut short");
}

static bool webp_probe(Str bytes, Image *image, Problem *problem) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures((const uint8_t *)bytes.data, bytes.size, &features) != VP8_STATUS_OK)
        return webp_verify(bytes, problem) && damaged(problem);
    if (features.has_animation)
        return problem_set(problem, "the WebP image is animated; only still ones can be shown");
    *image = (Image){features.width, features.height, NULL};
    return true;
}

static bool webp_decode(Str bytes, Image *image, Problem *problem) {
    size_t stride = (size_t)image->width * 4;
    return WebPDecodeRGBAInto((const uint8_t *)bytes.data, bytes.size, image->pixels,
                              stride * image->height, (int)stride) ||
           damaged(problem);
}

const ImageCodec WEBP_CODEC = {webp_probe, webp_verify, webp_decode};
