/* The renderer, off screen: what games cannot reach or a capture at design size cannot show. */
#include "unit.h"

#include <stdlib.h>

#include "base/map.h"
#include "draw/renderer.h"
#include "draw/scene.h"

enum { WIDTH = 96, HEIGHT = 64, SIDE = 32, IMAGE_BYTES = SIDE * SIDE * 4 };

static const CanvasColor RED = {255, 0, 0, 255}, GREEN = {0, 255, 0, 255}, BLUE = {0, 0, 255, 255},
                         WHITE = {255, 255, 255, 255}, BLACK = {0, 0, 0, 255};
static const CanvasRect SCREEN = {0, 0, WIDTH, HEIGHT};

static Renderer *renderer;
static Image shot;
static int loads;

static CanvasColor pattern(Str name, uint32_t x, uint32_t y) {
    if (str_is(name, "lines")) return x % 8 == 0 ? WHITE : BLACK;
    /* White beside transparent black, which darkens it if filtered with straight alpha. */
    if (str_is(name, "half")) return x < SIDE / 2 ? WHITE : (CanvasColor){0};
    uint64_t bits = hash_mix(hash_mix(hash_bytes(name), x), y);
    return (CanvasColor){(uint8_t)(bits >> 8), (uint8_t)(bits >> 16), (uint8_t)(bits >> 24), 255};
}

static bool load(void *context, Str path, Image *image) {
    (void)context;
    loads++;
    if (str_is(path, "missing")) return false;
    CanvasColor *pixels = NEW_ARRAY(CanvasColor, SIDE * SIDE);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) pixels[i] = pattern(path, i % SIDE, i / SIDE);
    *image = (Image){SIDE, SIDE, (uint8_t *)pixels};
    return true;
}

static Renderer *create(Buffer *error) {
    return renderer_create(&(RendererDesc){.design_width = WIDTH,
                                           .design_height = HEIGHT,
                                           .load_image = load,
                                           .image_budget = (size_t)3 * IMAGE_BYTES},
                           error);
}

static Canvas *begin(uint32_t scale) {
    return renderer_begin(renderer, WIDTH * scale, HEIGHT * scale);
}

static void finish(void) {
    Buffer error = {0};
    image_free(&shot);
    if (!renderer_end(renderer, &shot, &error)) fail_msg("%s", error.data);
}

static const uint8_t *pixel_at(uint32_t x, uint32_t y) {
    return &shot.pixels[4 * ((size_t)y * shot.width + x)];
}

static void expect_pixel(uint32_t x, uint32_t y, CanvasColor color, int tolerance) {
    const uint8_t *got = pixel_at(x, y);
    if (abs(got[0] - color.r) > tolerance || abs(got[1] - color.g) > tolerance ||
        abs(got[2] - color.b) > tolerance || got[3] != 255)
        fail_msg("(%u, %u) is %d %d %d %d, not %d %d %d", x, y, got[0], got[1], got[2], got[3],
                 color.r, color.g, color.b);
}

static void fill(Canvas *canvas, CanvasRect rect, CanvasColor color) {
    canvas_box(canvas, &(CanvasBox){.rect = rect, .color = color});
}

TEST(an_image_at_its_own_size_is_exact) {
    canvas_image(begin(1), str_from("noise"), (CanvasRect){7, 5, SIDE, SIDE});
    finish();
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            expect_pixel(7 + x, 5 + y, pattern(str_from("noise"), x, y), 0);
    expect_pixel(6, 5, BLACK, 0);
}

TEST(a_dense_screen_shows_more_of_an_image) {
    canvas_image(begin(2), str_from("noise"), (CanvasRect){0, 0, SIDE / 2.0f, SIDE / 2.0f});
    finish();
    for (uint32_t i = 0; i < SIDE; i++) expect_pixel(i, i, pattern(str_from("noise"), i, i), 0);
}

TEST(magnified_edges_have_no_dark_fringe) {
    Canvas *canvas = begin(1);
    fill(canvas, SCREEN, WHITE);
    canvas_image(canvas, str_from("half"), SCREEN);
    finish();
    for (uint32_t x = 0; x < WIDTH; x++) expect_pixel(x, 9, WHITE, 1);
}

TEST(shrinking_averages_every_pixel) {
    canvas_image(begin(1), str_from("lines"), (CanvasRect){0, 0, SIDE / 8.0f, SIDE / 8.0f});
    finish();
    for (uint32_t x = 0; x < SIDE / 8; x++) expect_pixel(x, 1, (CanvasColor){32, 32, 32, 255}, 2);
}

TEST(what_is_drawn_at_a_point_is_what_the_mouse_finds_there) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        uint32_t width = 20 + (uint32_t)hash_mix(seed, 1) % 300,
                 height = 20 + (uint32_t)hash_mix(seed, 2) % 300;
        Canvas *canvas = renderer_begin(renderer, width, height);
        fill(canvas, (CanvasRect){-50, -50, 500, 500}, BLUE);
        fill(canvas, (CanvasRect){10.3f, 20.3f, 30, 30}, RED);
        finish();
        uint32_t lit = 0;
        for (uint32_t i = 0; i < width * height; i++) {
            uint32_t column = i % width, row = i / width;
            float x = (float)column + 0.5f, y = (float)row + 0.5f;
            renderer_to_design(renderer, width, height, &x, &y);
            bool on_screen = x > 0 && x < WIDTH && y > 0 && y < HEIGHT;
            bool on_box = x > 10.3f && x < 40.3f && y > 20.3f && y < 50.3f;
            expect_pixel(column, row, on_box ? RED : on_screen ? BLUE : BLACK, 0);
            lit += on_screen;
        }
        uint32_t largest = MIN(width * width * HEIGHT / WIDTH, height * height * WIDTH / HEIGHT);
        assert_in_range(lit, largest - MAX(width, height), largest + MAX(width, height));
    }
}

TEST(boxes_have_corners_borders_and_gradients) {
    canvas_box(begin(1), &(CanvasBox){.rect = {0, 0, 64, 40},
                                      .color = RED,
                                      .gradient = GRADIENT_RIGHT,
                                      .end_color = BLUE,
                                      .radius = 12,
                                      .border_width = 2,
                                      .border_color = GREEN});
    finish();
    expect_pixel(1, 1, BLACK, 0);
    expect_pixel(4, 4, GREEN, 0);
    expect_pixel(30, 0, GREEN, 0);
    expect_pixel(62, 20, GREEN, 0);
    expect_pixel(64, 20, BLACK, 0);
    expect_pixel(15, 2, (CanvasColor){193, 0, 62, 255}, 1);
}

TEST(opacity_applies_to_a_group_as_a_whole) {
    Canvas *canvas = begin(1);
    fill(canvas, SCREEN, BLUE);
    canvas_push_opacity(canvas, 0.5f);
    fill(canvas, (CanvasRect){0, 0, 20, 20}, RED);
    fill(canvas, (CanvasRect){10, 10, 20, 20}, GREEN);
    canvas_pop(canvas);
    /* The next group shares the first one's target, and must not see what is left there. */
    canvas_push_opacity(canvas, 0.5f);
    fill(canvas, (CanvasRect){0, 0, 1, 1}, WHITE);
    fill(canvas, (CanvasRect){40, 40, 1, 1}, WHITE);
    canvas_pop(canvas);
    finish();
    expect_pixel(5, 5, (CanvasColor){128, 0, 128, 255}, 1);
    expect_pixel(15, 15, (CanvasColor){0, 128, 128, 255}, 1);
    expect_pixel(25, 5, BLUE, 0);
}

TEST(opacity_nests_to_any_depth) {
    Canvas *canvas = begin(1);
    for (int i = 0; i < 12; i++) canvas_push_opacity(canvas, 0.9f);
    fill(canvas, (CanvasRect){0, 0, 9, 9}, RED);
    fill(canvas, (CanvasRect){9, 0, 9, 9}, GREEN);
    for (int i = 0; i < 12; i++) canvas_pop(canvas);
    finish();
    expect_pixel(4, 4, (CanvasColor){72, 0, 0, 255}, 2);
}

TEST(clips_combine_and_boxes_share_a_draw) {
    Canvas *canvas = begin(2);
    canvas_push_clip(canvas, (CanvasRect){10, 0, 20, 64});
    canvas_push_clip(canvas, (CanvasRect){0, 10, 96, 20});
    for (int i = 0; i < 50; i++) fill(canvas, SCREEN, RED);
    canvas_pop(canvas);
    canvas_pop(canvas);
    fill(canvas, (CanvasRect){80, 0, 4, 4}, GREEN);
    finish();
    expect_pixel(20, 20, RED, 0);
    expect_pixel(19, 20, BLACK, 0);
    expect_pixel(20, 60, BLACK, 0);
    expect_pixel(161, 1, GREEN, 0);
    assert_int_equal(renderer_stats(renderer).draws, 1);
}

TEST(hidden_and_needless_work_is_left_out) {
    Canvas *canvas = begin(1);
    fill(canvas, SCREEN, RED);
    canvas_image(canvas, str_from("noise"), SCREEN);
    canvas_push_opacity(canvas, 0.5f);
    canvas_image(canvas, str_from("half"), SCREEN);
    canvas_pop(canvas);
    finish();
    assert_int_equal(renderer_stats(renderer).quads, 2);
    assert_int_equal(renderer_stats(renderer).passes, 1);
}

/* Draws an image for each letter, and returns how many had to be loaded. */
static int loads_for(const char *letters) {
    loads = 0;
    Canvas *canvas = begin(1);
    for (const char *name = letters; *name; name++)
        canvas_image(canvas, (Str){name, 1}, (CanvasRect){(float)(name - letters), 0, SIDE, SIDE});
    finish();
    expect_pixel(0, 0, pattern((Str){letters, 1}, 0, 0), 0);
    return loads;
}

TEST(the_cache_drops_what_was_used_longest_ago) {
    assert_int_equal(loads_for("abc"), 3);
    assert_int_equal(loads_for("ac"), 0);
    assert_int_equal(loads_for("d"), 1);
    assert_int_equal(renderer_stats(renderer).image_bytes, 3 * IMAGE_BYTES);
    assert_int_equal(loads_for("acd"), 0);
    assert_int_equal(loads_for("bacde"), 2);
    assert_int_equal(loads_for("bacde"), 0);
}

TEST(a_missing_image_is_asked_for_once) {
    loads = 0;
    for (int i = 0; i < 2; i++) {
        canvas_image(begin(1), str_from("missing"), SCREEN);
        finish();
    }
    assert_int_equal(loads, 1);
    expect_pixel(9, 9, BLACK, 0);
}

/* The sum of one channel over the shot. */
static double ink(int channel) {
    double sum = 0;
    for (size_t i = 0; i < (size_t)shot.width * shot.height; i++)
        sum += shot.pixels[4 * i + channel];
    return sum / 255;
}

static double ink_of(CanvasText text, uint32_t scale, float revealed) {
    canvas_text(begin(scale), text, 8, 4, revealed);
    finish();
    return ink(0);
}

TEST(text_is_revealed_coated_and_sharp) {
    Font *font = NULL;
    assert_null(font_load_default(&font));
    Typesetter *typesetter = typesetter_create(font);
    TextRun run = {.text = str_from("田田"), .style = {.size = 32, .color = RED}};
    TextLayout layout = {0};
    text_layout(typesetter, &(TextLayoutDesc){.runs = &run, .run_count = 1}, &layout);
    CanvasText text = {&layout, &run};

    double all = ink_of(text, 1, REVEAL_ALL);
    assert_in_range(all, 300, 1200);
    assert_int_equal(renderer_stats(renderer).draws, 1);
    assert_in_range(100 * ink_of(text, 1, 0) / all, 0, 0);
    assert_in_range(100 * ink_of(text, 1, 1) / all, 49, 50);
    assert_in_range(100 * ink_of(text, 1, 1.5f) / all, 74, 75);

    /* Magnifying a bitmap would leave most of the ink grey. */
    double large = ink_of(text, 4, REVEAL_ALL), full = 0;
    assert_in_range(100 * large / 16 / all, 97, 103);
    for (size_t i = 0; i < (size_t)shot.width * shot.height; i++) full += shot.pixels[4 * i] == 255;
    assert_in_range(100 * full / large, 85, 100);

    run.style.outline_color = GREEN;
    run.style.outline_width = 2;
    run.style.shadow_color = BLUE;
    run.style.shadow_y = 5;
    assert_in_range(100 * ink_of(text, 1, REVEAL_ALL) / all, 99, 100);
    assert_true(ink(1) > all && ink(2) > all / 4);

    text_layout_free(&layout);
    typesetter_destroy(typesetter);
    font_destroy(font);
}

TEST(absurd_poses_are_harmless) {
    static const float VALUES[] = {0, 1, -1, 0.5f, 1e-9f, 45, 2e9f, -2e9f, 3e38f};
    FrameLayer layer = {.property = PROPERTY_IMAGE,
                        .from = {.kind = CONTENT_IMAGE, .path = str_from("half")},
                        .to = {.kind = CONTENT_IMAGE, .path = str_from("noise")}};
    StageFrame frame = {.camera.scale = 1};
    for (uint64_t i = 0; i < 300; i++) {
        float v[5];
        for (size_t k = 0; k < COUNT_OF(v); k++)
            v[k] = VALUES[hash_mix(hash_mix(0, i), k) % COUNT_OF(VALUES)];
        LIST_PUSH(frame.entities, (FrameEntity){.pose = {v[0], v[1], v[2], v[3]},
                                                .opacity = 0.5f,
                                                .fill = {1, 0, 0, 1},
                                                .has_fill_size = true,
                                                .fill_width = v[4],
                                                .fill_height = v[4],
                                                .layers = &layer,
                                                .layer_count = 1});
    }
    layer.transition =
        (FrameTransition){.kind = FRAME_BLINDS, .progress = 0.5f, .count = UINT32_MAX};
    Canvas *canvas = begin(1);
    scene_draw_under_window(canvas, &(Scene){.frame = &frame});
    fill(canvas, (CanvasRect){0, 0, 4, 4}, GREEN);
    finish();
    expect_pixel(1, 1, GREEN, 0);
    frame_free(&frame);
}

TEST(an_empty_target_drops_the_frame) {
    canvas_image(renderer_begin(renderer, 0, 0), str_from("noise"), SCREEN);
    finish();
    assert_null(shot.pixels);
}

/* A failure is final, so this replaces the renderer. */
static void expect_failure(const char *reason) {
    Buffer error = {0};
    assert_false(renderer_end(renderer, NULL, &error));
    assert_non_null(strstr(error.data, reason));
    renderer_destroy(renderer);
    renderer = create(&error);
    buffer_free(&error);
}

TEST(a_frame_past_a_limit_fails_with_a_reason) {
    fill(renderer_begin(renderer, 1 << 20, 8), SCREEN, RED);
    expect_failure("1048576 by 8 pixels");

    assert_int_equal(loads_for("abcdefghijklmnopqrstuvwx"), 24);
    canvas_image(begin(1), str_from("y"), SCREEN);
    expect_failure("the images of one frame");

    Canvas *canvas = begin(1);
    for (int i = 0; i <= 131072; i++) fill(canvas, (CanvasRect){0, 0, 1, 1}, RED);
    expect_failure("more than 131072");
}

static int set_up(void **state) {
    (void)state;
    Buffer error = {0};
    renderer = create(&error);
    print_message("%s\n", renderer ? renderer_stats(renderer).adapter : error.data);
    buffer_free(&error);
    return !renderer;
}

static int tear_down(void **state) {
    (void)state;
    image_free(&shot);
    renderer_destroy(renderer);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_at_its_own_size_is_exact),
        cmocka_unit_test(a_dense_screen_shows_more_of_an_image),
        cmocka_unit_test(magnified_edges_have_no_dark_fringe),
        cmocka_unit_test(shrinking_averages_every_pixel),
        cmocka_unit_test(what_is_drawn_at_a_point_is_what_the_mouse_finds_there),
        cmocka_unit_test(boxes_have_corners_borders_and_gradients),
        cmocka_unit_test(opacity_applies_to_a_group_as_a_whole),
        cmocka_unit_test(opacity_nests_to_any_depth),
        cmocka_unit_test(clips_combine_and_boxes_share_a_draw),
        cmocka_unit_test(hidden_and_needless_work_is_left_out),
        cmocka_unit_test(the_cache_drops_what_was_used_longest_ago),
        cmocka_unit_test(a_missing_image_is_asked_for_once),
        cmocka_unit_test(text_is_revealed_coated_and_sharp),
        cmocka_unit_test(absurd_poses_are_harmless),
        cmocka_unit_test(an_empty_target_drops_the_frame),
        cmocka_unit_test(a_frame_past_a_limit_fails_with_a_reason),
    };
    int failures = 0;
    static const char *const BACKENDS[] = {"vulkan", "gl"};
    for (size_t i = 0; i < COUNT_OF(BACKENDS); i++) {
        setenv("BUTAI_GPU", BACKENDS[i], 1);
        failures += cmocka_run_group_tests_name(BACKENDS[i], tests, set_up, tear_down);
    }
    return failures;
}
