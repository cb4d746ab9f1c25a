#include "formats/jpeg_writer.h"

#include <stdio.h>
#include <stdlib.h>

/* It needs stdio.h first. */
#include <jpeglib.h>

/* With such an image only running out of memory is an error, and libjpeg then ends the program, as
 * our own allocator does. */
void image_encode_jpeg(const Image *image, int quality, Buffer *out) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = image->width;
    jpeg.image_height = image->height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    while (jpeg.next_scanline < image->height) {
        JSAMPROW row = image->pixels + (size_t)jpeg.next_scanline * image->width * 4;
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    buffer_add(out, (Str){(const char *)bytes, size});
    free(bytes);
}
