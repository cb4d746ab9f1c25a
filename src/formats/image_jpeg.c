/* Baseline and progressive JPEG with libjpeg-turbo, turned upright as its Exif data asks. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "formats/bytes.h"
#include "formats/image_codec.h"

enum {
    /* Encoders write about ten. Each is a pass over the whole picture, however few its bytes. */
    SCAN_LIMIT = 100,
    MARKER_SCAN = 0xda,
    MARKER_EXIF = JPEG_APP0 + 1,
    TAG_ORIENTATION = 0x112,
};

/* How stored rows and columns become the picture's: mirrored first, then swapped. */
typedef struct {
    bool mirrors_x, mirrors_y, swaps;
} Orientation;

typedef struct {
    struct jpeg_decompress_struct jpeg; /* First, so that callbacks can find the rest. */
    struct jpeg_error_mgr errors;
    jmp_buf escape; /* libjpeg has no other way to fail without ending the process. */
    Problem *problem;
} Reader;

static bool cut_short(Problem *problem) {
    return problem_set(problem, "the JPEG image is cut short");
}

static void on_error(j_common_ptr jpeg) {
    Reader *reader = (Reader *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF) {
        cut_short(reader->problem);
    } else {
        problem_set(reader->problem, "the JPEG image is damaged or of a rare kind (%s)", message);
    }
    longjmp(reader->escape, 1);
}

/* After most warnings libjpeg makes up pixels. These few come from sloppy but whole files. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                       code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !is_harmless) on_error(jpeg);
}

static uint32_t exif_orientation(Str tiff) {
    uint32_t (*number)(Str, size_t, size_t) =
        bytes_match(tiff, 0, "II") ? bytes_little_endian : bytes_big_endian;
    Str directory = bytes_from(tiff, number(tiff, 4, 4));
    for (size_t i = 0, count = number(directory, 0, 2); i < count; i++) {
        Str entry = bytes_from(directory, 2 + i * 12);
        if (number(entry, 0, 2) == TAG_ORIENTATION) return number(entry, 8, 2);
    }
    return 0;
}

static Orientation find_orientation(const struct jpeg_decompress_struct *jpeg) {
    static const Orientation BY_CODE[] = {
        [2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false},
        [5] = {false, false, true}, [6] = {false, true, true}, [7] = {true, true, true},
        [8] = {true, false, true},
    };
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        Str data = {(const char *)marker->data, marker->data_length};
        if (!bytes_match(data, 0, "Exif")) continue;
        uint32_t code = exif_orientation(bytes_from(data, 6));
        return BY_CODE[code < COUNT_OF(BY_CODE) ? code : 0];
    }
    return BY_CODE[0];
}

/* Adobe's files, which are nearly all that there are, store the inks inverted. */
static void inks_to_light(uint8_t *row, size_t width, bool is_inverted) {
    int flip = is_inverted ? 0 : 255;
    for (uint8_t *pixel = row; pixel < row + width * 4; pixel += 4) {
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)(((pixel[i] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        pixel[3] = 255;
    }
}

static void place_row(Image *image, Orientation turn, const uint8_t *row, size_t stored_y) {
    size_t width = turn.swaps ? image->height : image->width;
    size_t height = turn.swaps ? image->width : image->height;
    size_t y = turn.mirrors_y ? height - 1 - stored_y : stored_y;
    for (size_t stored_x = 0; stored_x < width; stored_x++) {
        size_t x = turn.mirrors_x ? width - 1 - stored_x : stored_x;
        size_t index = turn.swaps ? x * height + y : y * width + x;
        memcpy(image->pixels + index * 4, row + stored_x * 4, 4);
    }
}

static void read_pixels(struct jpeg_decompress_struct *jpeg, Orientation turn, Image *image) {
    bool has_inks = jpeg->num_components == 4;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY rows =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * 4, 1);
    for (size_t y = 0; y < jpeg->output_height; y++) {
        jpeg_read_scanlines(jpeg, rows, 1);
        if (has_inks) inks_to_light(rows[0], jpeg->output_width, jpeg->saw_Adobe_marker);
        place_row(image, turn, rows[0], y);
    }
}

static bool read_or_escape(Reader *reader, Str bytes, Image *image) {
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (setjmp(reader->escape)) return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, (const uint8_t *)bytes.data, bytes.size);
    jpeg_save_markers(jpeg, MARKER_EXIF, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->arith_code || jpeg->jpeg_color_space == JCS_UNKNOWN)
        return problem_set(reader->problem, "the JPEG image is neither baseline nor progressive");
    Orientation turn = find_orientation(jpeg);
    image->width = turn.swaps ? jpeg->image_height : jpeg->image_width;
    image->height = turn.swaps ? jpeg->image_width : jpeg->image_height;
    if (image->pixels) read_pixels(jpeg, turn, image);
    return true;
}

/* Stops after the header if the image has no pixels to fill. */
static bool read_jpeg(Str bytes, Image *image, Problem *problem) {
    Reader reader = {.problem = problem};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool succeeded = read_or_escape(&reader, bytes, image);
    jpeg_destroy_decompress(&reader.jpeg);
    return succeeded;
}

/* Walks the markers to the last one. The format has no checksum. */
static bool verify_jpeg(Str bytes, Problem *problem) {
    int scans = 0;
    for (Str rest = bytes_from(bytes, 2);;) {
        const char *found = memchr(rest.data, 0xff, rest.size);
        if (!found) return cut_short(problem);
        rest = bytes_from(rest, (size_t)(found - rest.data) + 1);
        uint32_t marker = bytes_at(rest, 0);
        if (marker == JPEG_EOI) return true;
        /* An escaped data byte, padding, or a restart: none of them has a length. */
        if (marker == 0 || marker == 0xff || (marker & 0xf8) == JPEG_RST0) continue;
        if (marker < 0xc0) {
            return problem_set(problem, "the JPEG image is damaged (a stray marker at byte %zu)",
                               bytes.size - rest.size);
        }
        if (marker == MARKER_SCAN && ++scans > SCAN_LIMIT)
            return problem_set(problem, "the JPEG image has more than %d scans", SCAN_LIMIT);
        rest = bytes_from(rest, 1 + bytes_big_endian(rest, 1, 2));
    }
}

const ImageCodec JPEG_CODEC = {read_jpeg, verify_jpeg, read_jpeg};
