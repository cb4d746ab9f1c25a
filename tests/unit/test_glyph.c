/* Loading fonts and rasterising glyphs. Areas are checked against geometry. */
#include "base/random.h"
#include "text_fixture.h"

static GlyphBitmap bitmap;

static Glyph glyph_of(const char *text, RunStyle style) {
    lay_out((TextRun){.text = str_from(text), .style = style}, (TextLayoutDesc){0});
    assert_int_equal(layout.glyphs.count, 1);
    return layout.glyphs.items[0].glyph;
}

static Glyph square(float size) {
    return glyph_of("x", (RunStyle){.font = squares, .size = size});
}

static double coverage_at(int x, int y) {
    return (uint8_t)bitmap.coverage.data[(y - bitmap.top) * (int)bitmap.width + x - bitmap.left] /
           255.0;
}

static double ink(GlyphDesc desc) {
    assert_true(glyph_rasterize(&desc, &bitmap));
    assert_int_equal(bitmap.coverage.size, bitmap.width * bitmap.height);
    double sum = 0;
    for (size_t i = 0; i < bitmap.coverage.size; i++) sum += (uint8_t)bitmap.coverage.data[i];
    return sum / 255;
}

static void assert_refused(Str bytes, const char *expected) {
    Font *font = gothic;
    const char *reason = font_load(bytes, &font);
    assert_non_null(reason);
    assert_non_null(strstr(reason, expected));
    assert_null(font);
}

TEST(bad_fonts_are_refused_with_a_reason) {
    assert_refused((Str){0}, "not a TTF, OTF or TTC");
    assert_refused(str_from("\x89PNG\r\n"), "not a TTF, OTF or TTC");
    assert_refused(str_from("wOF2 and so on"), "convert it");
    assert_refused(str_from("OTTO and so on"), "damaged");
    Buffer bytes = square_font(false);
    assert_refused((Str){bytes.data, bytes.size / 2}, "cut short");
    assert_refused((Str){bytes.data, bytes.size - 4}, "cut short");
    bytes.data[12 + 3] = 'q'; /* Renames the character map. */
    assert_refused(buffer_str(&bytes), "no Unicode character map");
    buffer_free(&bytes);
}

TEST(a_collection_gives_its_first_font) {
    Buffer bytes = square_font(true);
    Font *font = NULL;
    assert_null(font_load(buffer_str(&bytes), &font));
    buffer_free(&bytes);
    Glyph glyph = glyph_of("x", (RunStyle){.font = font, .size = 10});
    assert_near(ink((GlyphDesc){.glyph = glyph, .scale = 1}), 100);
    font_destroy(font);
}

TEST(a_glyph_scales_about_its_origin) {
    for (int scale = 1; scale <= 3; scale++) {
        assert_near(ink((GlyphDesc){.glyph = square(10), .scale = (float)scale}),
                    100 * scale * scale);
        assert_int_equal(bitmap.left, 0);
        assert_int_equal(bitmap.top, -8 * scale);
        assert_int_equal(bitmap.width, 10 * scale);
        assert_int_equal(bitmap.height, 10 * scale);
    }
}

TEST(a_shift_moves_it_by_part_of_a_pixel) {
    assert_within(ink((GlyphDesc){.glyph = square(10), .scale = 1, .shift_x = 0.25f}), 100, 0.1);
    assert_within(coverage_at(0, -1), 0.75, 0.01);
    assert_within(coverage_at(10, -1), 0.25, 0.01);
}

TEST(an_outline_grows_the_shape_with_round_corners) {
    double area = 40 * 40 + 4 * 40 * 6 + acos(-1) * 6 * 6;
    assert_within(ink((GlyphDesc){.glyph = square(20), .scale = 2, .outline = 3}), area, 4);
    assert_int_equal(bitmap.left, -6);
    assert_near(coverage_at(20, -12), 1);
}

TEST(a_thick_outline_has_no_hole) {
    Glyph ring = glyph_of("。", (RunStyle){.size = 100});
    ink((GlyphDesc){.glyph = ring, .scale = 1});
    int x = bitmap.left + (int)bitmap.width / 2;
    int y = bitmap.top + (int)bitmap.height / 2;
    assert_near(coverage_at(x, y), 0);
    ink((GlyphDesc){.glyph = ring, .scale = 1, .outline = 20});
    assert_near(coverage_at(x, y), 1);
}

TEST(a_blurred_edge_follows_the_normal_distribution) {
    assert_within(ink((GlyphDesc){.glyph = square(50), .scale = 2, .blur = 5}), 10000, 20);
    for (int x = -10; x < 10; x++)
        assert_within(coverage_at(x, -30), (1 + erf((x + 0.5) / 5 / sqrt(2))) / 2, 0.015);
}

TEST(bold_is_real_where_the_font_has_it_and_imitated_elsewhere) {
    Glyph regular = glyph_of("語", (RunStyle){.size = 40});
    Glyph bold = glyph_of("語", (RunStyle){.size = 40, .bold = true});
    assert_false(bold.embolden);
    assert_true(ink((GlyphDesc){.glyph = bold, .scale = 1}) >
                1.2 * ink((GlyphDesc){.glyph = regular, .scale = 1}));
    Glyph imitated = glyph_of("x", (RunStyle){.font = squares, .size = 64, .bold = true});
    assert_near(layout.width, 66);
    assert_within(ink((GlyphDesc){.glyph = imitated, .scale = 1}), 66 * 65, 2);
}

TEST(italic_leans_right_and_keeps_its_area) {
    Glyph italic = glyph_of("x", (RunStyle){.font = squares, .size = 100, .italic = true});
    assert_within(ink((GlyphDesc){.glyph = italic, .scale = 1}), 10000, 5);
    assert_near(coverage_at(5, -79), 0);
    assert_near(coverage_at(110, -79), 1);
}

TEST(what_cannot_be_drawn_gives_an_empty_bitmap) {
    ink((GlyphDesc){.glyph = square(2045), .scale = 1, .outline = 1});
    Glyph absent = square(10);
    absent.id = 4;
    GlyphDesc refused[] = {
        {.glyph = square(2050), .scale = 1},
        {.glyph = square(10), .scale = 0},
        {.glyph = square(10), .scale = NAN},
        {.glyph = square(10), .scale = 1, .outline = 4e9f},
        {.glyph = square(10), .scale = 1, .blur = INFINITY},
        {.glyph = absent, .scale = 1},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_false(glyph_rasterize(&refused[i], &bitmap));
        assert_int_equal(bitmap.width + bitmap.height + bitmap.coverage.size, 0);
    }
}

TEST(whatever_changes_the_bitmap_changes_the_hash) {
    GlyphDesc descs[11];
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        descs[i] = (GlyphDesc){.glyph = square(10), .scale = 1};
    descs[2].glyph.font = gothic;
    descs[3].glyph.id++;
    descs[4].glyph.size++;
    descs[5].glyph.embolden = descs[6].glyph.slant = true;
    descs[7].scale = descs[8].outline = descs[9].blur = descs[10].shift_x = 0.5f;
    for (size_t i = 1; i < COUNT_OF(descs); i++)
        assert_int_equal(glyph_hash(&descs[i]) == glyph_hash(&descs[0]), i == 1);
}

TEST(a_damaged_font_is_refused_or_harmless) {
    Random random = random_seeded(7);
    int loaded = 0;
    for (int round = 0; round < 600; round++) {
        Buffer bytes = square_font(round % 2);
        for (int i = 0; i < 4; i++)
            bytes.data[random_up_to(&random, bytes.size - 1)] = (char)random_next(&random);
        Font *font = NULL;
        if (!font_load(buffer_str(&bytes), &font)) {
            loaded++;
            lay_out((TextRun){str_from("AV a"),
                              {.font = font, .size = 4, .bold = true},
                              .reading = {"V", 1}},
                    (TextLayoutDesc){.width = 10});
            assert_true(isfinite(layout.width + layout.height));
            LIST_EACH (placed, layout.glyphs)
                glyph_rasterize(&(GlyphDesc){placed->glyph, 1, 1, 1, 0}, &bitmap);
        }
        font_destroy(font);
        buffer_free(&bytes);
    }
    assert_in_range(loaded, 100, 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_fonts_are_refused_with_a_reason),
        cmocka_unit_test(a_collection_gives_its_first_font),
        cmocka_unit_test(a_glyph_scales_about_its_origin),
        cmocka_unit_test(a_shift_moves_it_by_part_of_a_pixel),
        cmocka_unit_test(an_outline_grows_the_shape_with_round_corners),
        cmocka_unit_test(a_thick_outline_has_no_hole),
        cmocka_unit_test(a_blurred_edge_follows_the_normal_distribution),
        cmocka_unit_test(bold_is_real_where_the_font_has_it_and_imitated_elsewhere),
        cmocka_unit_test(italic_leans_right_and_keeps_its_area),
        cmocka_unit_test(what_cannot_be_drawn_gives_an_empty_bitmap),
        cmocka_unit_test(whatever_changes_the_bitmap_changes_the_hash),
        cmocka_unit_test(a_damaged_font_is_refused_or_harmless),
    };
    int failed = cmocka_run_group_tests(tests, open_fonts, close_fonts);
    glyph_bitmap_free(&bitmap);
    return failed;
}
