/* PNG, read and written with libspng. */
#include <assert.h>
#include <spng.h>
#include <zlib.h>

#include "formats/bytes.h"
#include "formats/image_codec.h"

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12,       /* Length, type and checksum. */
    METADATA_LIMIT = 32 << 20, /* Text and colour profiles are compressed, so they can be bombs. */
};

static bool cut_short(Problem *problem) {
    return problem_set(problem, "the PNG image is cut short");
}

static spng_ctx *create_reader(Str bytes) {
    spng_ctx *reader = spng_ctx_new(0);
    spng_set_chunk_limits(reader, IMAGE_FILE_LIMIT, METADATA_LIMIT);
    spng_set_png_buffer(reader, bytes.data, bytes.size);
    return reader;
}

static bool finish_reading(spng_ctx *reader, int status, Problem *problem) {
    spng_ctx_free(reader);
    if (status == SPNG_IO_EOF) return cut_short(problem);
    return !status || problem_set(problem, "the PNG image is damaged (%s)", spng_strerror(status));
}

static bool verify_chunk(Str bytes, size_t at, Problem *problem) {
    Str chunk = bytes_from(bytes, at);
    size_t size = bytes_big_endian(chunk, 0, 4);
    if (chunk.size < CHUNK_OVERHEAD || size > chunk.size - CHUNK_OVERHEAD)
        return cut_short(problem);
    /* A small first letter marks a chunk as optional. Of those, only tRNS affects pixels. */
    if ((bytes_at(chunk, 4) & 0x20) && !bytes_match(chunk, 4, "tRNS")) return true;
    uLong checksum = crc32_z(0, (const Bytef *)chunk.data + 4, size + 4);
    return checksum == bytes_big_endian(chunk, size + 8, 4) ||
           problem_set(problem, "the PNG image is damaged (a bad checksum after byte %zu)", at);
}

static bool png_probe(Str bytes, Image *image, Problem *problem) {
    if (!verify_chunk(bytes, SIGNATURE_SIZE, problem)) return false;
    spng_ctx *reader = create_reader(bytes);
    struct spng_ihdr header = {0};
    int status = spng_get_ihdr(reader, &header);
    *image = (Image){header.width, header.height, NULL};
    return finish_reading(reader, status, problem);
}

static bool png_verify(Str bytes, Problem *problem) {
    bool has_pixels = false;
    for (size_t at = SIGNATURE_SIZE; verify_chunk(bytes, at, problem);) {
        has_pixels |= bytes_match(bytes, at + 4, "IDAT");
        if (bytes_match(bytes, at + 4, "IEND"))
            return has_pixels ||
                   problem_set(problem, "the PNG image is damaged (it has no pixels)");
        at += (size_t)bytes_big_endian(bytes, at, 4) + CHUNK_OVERHEAD;
    }
    return false;
}

static bool png_decode(Str bytes, Image *image, Problem *problem) {
    spng_ctx *reader = create_reader(bytes);
    int status = spng_decode_image(reader, image->pixels, (size_t)image->width * image->height * 4,
                                   SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    return finish_reading(reader, status, problem);
}

const ImageCodec PNG_CODEC = {png_probe, png_verify, png_decode};

static int append(spng_ctx *writer, void *out, void *data, size_t size) {
    (void)writer;
    buffer_add(out, (Str){data, size});
    return 0;
}

void image_encode_png(const Image *image, Buffer *out) {
    spng_ctx *writer = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_png_stream(writer, append, out);
    /* Captures are taken while a game runs, so speed counts for more than size. */
    spng_set_option(writer, SPNG_IMG_COMPRESSION_LEVEL, 2);
    spng_set_option(writer, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    spng_set_ihdr(writer, &(struct spng_ihdr){.width = image->width,
                                              .height = image->height,
                                              .bit_depth = 8,
                                              .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA});
    int status = spng_encode_image(writer, image->pixels, (size_t)image->width * image->height * 4,
                                   SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert(status == 0);
    spng_ctx_free(writer);
}
