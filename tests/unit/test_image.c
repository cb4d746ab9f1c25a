#include <stdlib.h>
#include <zlib.h>

#include "formats/image.h"
#include "media.h"

enum { WIDTH = 21, HEIGHT = 10 };

typedef struct {
    const char *name;
    int tolerance, grey_bits;
    bool has_alpha, is_keyed;
} Sample;

static const Sample SAMPLES[] = {
    {"rgba.png", .has_alpha = true},
    {"rgba16-interlaced.png", .has_alpha = true},
    {"rgb.png", .tolerance = 0},
    {"rgb16-keyed.png", .is_keyed = true},
    {"grey1-interlaced.png", .grey_bits = 1},
    {"grey4.png", .grey_bits = 4},
    {"grey-alpha.png", .grey_bits = 8, .has_alpha = true},
    {"palette.png", .has_alpha = true},
    {"baseline.jpg", .tolerance = 5},
    {"progressive.jpg", .tolerance = 16},
    {"grey.jpg", .tolerance = 2, .grey_bits = 8},
    {"cmyk.jpg", .tolerance = 5},
    {"turned2.jpg", .tolerance = 5},
    {"turned3.jpg", .tolerance = 5},
    {"turned4.jpg", .tolerance = 5},
    {"turned5.jpg", .tolerance = 5},
    {"turned6.jpg", .tolerance = 5},
    {"turned7.jpg", .tolerance = 5},
    {"turned8.jpg", .tolerance = 5},
    {"lossless.webp", .has_alpha = true},
    {"lossy.webp", .tolerance = 16, .has_alpha = true},
};

#define EACH_SAMPLE(sample)                                                                        \
    for (const Sample *sample = SAMPLES; sample < SAMPLES + COUNT_OF(SAMPLES); sample++)

static int expected(const Sample *sample, int x, int y, int channel) {
    if (channel == 3 && sample->is_keyed) return x || y ? 255 : 0;
    if (channel == 3) return sample->has_alpha ? 255 - x * 10 : 255;
    int colour[] = {x * 12, y * 25, 200 - x * 4 - y * 5};
    int bits = sample->grey_bits;
    return bits ? (colour[0] >> (8 - bits)) * 255 / ((1 << bits) - 1) : colour[channel];
}

static void assert_refused(Str bytes, const char *words) {
    Image image;
    Problem problem;
    assert_false(image_verify(bytes, &problem));
    assert_says(&problem, words);
    assert_false(image_decode(bytes, &image, &problem));
    assert_says(&problem, words);
    assert_true(!image.pixels && !image.width);
}

TEST(every_kind_gives_the_same_picture) {
    EACH_SAMPLE(sample) {
        Buffer bytes = media_file(sample->name);
        Image size;
        Image image;
        Problem problem;
        assert_true(image_probe(buffer_str(&bytes), &size, &problem));
        assert_true(size.width == WIDTH && size.height == HEIGHT && !size.pixels);
        assert_true(image_verify(buffer_str(&bytes), &problem));
        assert_true(image_decode(buffer_str(&bytes), &image, &problem));
        for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
            int wanted = expected(sample, i / 4 % WIDTH, i / 4 / WIDTH, i % 4);
            if (abs(image.pixels[i] - wanted) > sample->tolerance)
                fail_msg("%s: byte %d is %d, not %d", sample->name, i, image.pixels[i], wanted);
        }
        image_free(&image);
        buffer_free(&bytes);
    }
}

TEST(a_file_cut_anywhere_is_refused) {
    EACH_SAMPLE(sample) {
        Buffer bytes = media_file(sample->name);
        for (size_t size = 12; size < bytes.size; size++) {
            Buffer cut = exact_copy(buffer_str(&bytes), size);
            assert_refused(buffer_str(&cut), "cut short");
            buffer_free(&cut);
        }
        buffer_free(&bytes);
    }
}

TEST(a_change_to_any_byte_of_a_png_is_found) {
    Buffer bytes = media_file("rgba.png");
    for (size_t at = 8; at < bytes.size; at++) {
        bytes.data[at] ^= 0x20;
        assert_refused(buffer_str(&bytes), "PNG");
        bytes.data[at] ^= 0x20;
    }
    buffer_free(&bytes);
}

TEST(other_files_are_named) {
    assert_refused(str_from(""), "empty");
    assert_refused(str_from("hello"), "is not a PNG, JPEG or WebP");
    assert_refused(str_from("GIF89a"), "is a GIF image");
    Buffer bytes = media_file("animated.webp");
    assert_refused(buffer_str(&bytes), "animated");
    buffer_free(&bytes);
}

static void put_number(char *out, uint32_t value) {
    for (int i = 0; i < 4; i++) out[i] = (char)(value >> (24 - i * 8));
}

static bool probe_png_sized(uint32_t width, uint32_t height) {
    Buffer bytes = media_file("rgba.png");
    put_number(bytes.data + 16, width);
    put_number(bytes.data + 20, height);
    put_number(bytes.data + 29, (uint32_t)crc32(0, (const Bytef *)bytes.data + 12, 17));
    Image image;
    Problem problem;
    bool fits = image_probe(buffer_str(&bytes), &image, &problem);
    if (!fits) assert_refused(buffer_str(&bytes), "the limit is");
    buffer_free(&bytes);
    return fits;
}

TEST(size_limits_are_exact) {
    assert_true(probe_png_sized(IMAGE_SIDE_LIMIT, 1));
    assert_false(probe_png_sized(IMAGE_SIDE_LIMIT + 1, 1));
    assert_false(probe_png_sized(1, IMAGE_SIDE_LIMIT + 1));
    assert_true(probe_png_sized(8192, 8192));
    assert_false(probe_png_sized(8192, 8193));
    assert_false(probe_png_sized(65536, 65536));
}

TEST(a_jpeg_with_endless_scans_is_refused) {
    Buffer bytes = media_file("progressive.jpg");
    buffer_truncate(&bytes, bytes.size - 2);
    for (int i = 0; i < 100; i++) buffer_add(&bytes, (Str){"\xff\xda\0\x08\1\1\0\1\x3f\0", 10});
    buffer_add(&bytes, str_from("\xff\xd9"));
    assert_refused(buffer_str(&bytes), "more than 100 scans");
    buffer_free(&bytes);
}

TEST(a_jpeg_that_lacks_pixels_is_not_filled_in) {
    Buffer bytes = media_file("baseline.jpg");
    buffer_truncate(&bytes, bytes.size - 40);
    buffer_add(&bytes, str_from("\xff\xd9"));
    Image image;
    Problem problem;
    assert_false(image_decode(buffer_str(&bytes), &image, &problem));
    assert_says(&problem, "damaged");
    buffer_free(&bytes);
}

TEST(a_written_png_reads_back) {
    Random random = random_seeded(1);
    uint8_t pixels[37 * 5 * 4];
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)random_next(&random);
    Buffer bytes = {0};
    image_encode_png(&(Image){37, 5, pixels}, &bytes);
    Image image;
    Problem problem;
    assert_true(image_decode(buffer_str(&bytes), &image, &problem));
    assert_true(image.width == 37 && image.height == 5);
    assert_memory_equal(image.pixels, pixels, sizeof pixels);
    image_free(&image);
    buffer_free(&bytes);
}

TEST(mutated_files_decode_or_give_a_reason) {
    Random random = random_seeded(2);
    int outcomes[2] = {0};
    EACH_SAMPLE(sample) {
        Buffer bytes = media_file(sample->name);
        for (int round = 0; round < 300; round++) {
            Buffer copy = mutated(buffer_str(&bytes), &random);
            Image image;
            Problem problem = {0};
            bool decoded = image_decode(buffer_str(&copy), &image, &problem);
            assert_true(decoded ? image.pixels && image.width && image.height : *problem.text != 0);
            outcomes[decoded]++;
            image_free(&image);
            buffer_free(&copy);
        }
        buffer_free(&bytes);
    }
    assert_true(outcomes[false] > 300 && outcomes[true] > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_gives_the_same_picture),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_change_to_any_byte_of_a_png_is_found),
        cmocka_unit_test(other_files_are_named),
        cmocka_unit_test(size_limits_are_exact),
        cmocka_unit_test(a_jpeg_with_endless_scans_is_refused),
        cmocka_unit_test(a_jpeg_that_lacks_pixels_is_not_filled_in),
        cmocka_unit_test(a_written_png_reads_back),
        cmocka_unit_test(mutated_files_decode_or_give_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
