/* Every variant of `Easing`, from its name in a render to the value on screen. The figures come
 * from the usual closed form of each curve and, for Bézier curves, from the roots of the cubic. */
#include "timeline_fixture.h"

static const double TIMES_MS[] = {50, 200, 450, 800};
static const struct {
    const char *name;
    double values[COUNT_OF(TIMES_MS)];
} CURVES[] = {
    {"Linear", {0.05, 0.2, 0.45, 0.8}},
    {"InQuad", {0.0025, 0.04, 0.2025, 0.64}},
    {"OutQuad", {0.0975, 0.36, 0.6975, 0.96}},
    {"InOutQuad", {0.005, 0.08, 0.405, 0.92}},
    {"InCubic", {0.000125, 0.008, 0.091125, 0.512}},
    {"OutCubic", {0.142625, 0.488, 0.833625, 0.992}},
    {"InOutCubic", {0.0005, 0.032, 0.3645, 0.968}},
    {"InQuart", {6e-06, 0.0016, 0.041006, 0.4096}},
    {"OutQuart", {0.185494, 0.5904, 0.908494, 0.9984}},
    {"InOutQuart", {5e-05, 0.0128, 0.32805, 0.9872}},
    {"InQuint", {0, 0.00032, 0.018453, 0.32768}},
    {"OutQuint", {0.226219, 0.67232, 0.949672, 0.99968}},
    {"InOutQuint", {5e-06, 0.00512, 0.295245, 0.99488}},
    {"InSine", {0.003083, 0.048943, 0.239594, 0.690983}},
    {"OutSine", {0.078459, 0.309017, 0.649448, 0.951057}},
    {"InOutSine", {0.006156, 0.095492, 0.421783, 0.904508}},
    {"InExpo", {0.001381, 0.003906, 0.022097, 0.25}},
    {"OutExpo", {0.292893, 0.75, 0.955806, 0.996094}},
    {"InOutExpo", {0.000977, 0.007812, 0.25, 0.992188}},
    {"InCirc", {0.001251, 0.020204, 0.106971, 0.4}},
    {"OutCirc", {0.31225, 0.6, 0.835165, 0.979796}},
    {"InOutCirc", {0.002506, 0.041742, 0.282055, 0.958258}},
    {"InBack", {-0.003916, -0.046451, -0.098388, 0.294198}},
    {"OutBack", {0.219409, 0.705802, 1.06525, 1.04645}},
    {"InOutBack", {-0.011177, -0.092556, 0.259406, 1.09256}},
    {"InElastic", {0.000691, -0.001953, 0.011049, -0.125}},
    {"OutElastic", {0.646447, 1.125, 1.04419, 1.00195}},
    {"InOutElastic", {0.000977, -0.003906, 0.043412, 1.00391}},
    {"InBounce", {0.015469, 0.06, 0.249844, 0.6975}},
    {"OutBounce", {0.018906, 0.3025, 0.818906, 0.94}},
    {"InOutBounce", {0.005938, 0.11375, 0.462188, 0.88625}},
    {"CubicBezier(0.25, 0.1, 0.25, 1.0)", {0.032952, 0.295244, 0.747853, 0.975625}},
    {"CubicBezier(1.0, -0.5, 0.0, 1.5)", {-0.023676, -0.073862, 0.040321, 1.07386}},
    {"Steps(1)", {0, 0, 0, 0}},
    {"Steps(5)", {0, 0.2, 0.4, 0.8}},
};

static double progress_at(double ms, size_t curve) {
    timeline_sample(timeline, ms, &frame);
    return frame.entities.items[1 + curve].pose.x;
}

TEST(each_curve_has_its_shape_and_exact_ends) {
    Buffer render = {0};
    for (size_t i = 0; i < COUNT_OF(CURVES); i++) {
        buffer_format(&render, "slide(&mut s, EntityId(%zu), 1, tween(secs(1)).ease(Easing::%s));",
                      1 + i, CURVES[i].name);
    }
    open_story((const char *[]){render.data}, 1);
    buffer_free(&render);
    enter_step(false);
    for (size_t i = 0; i < COUNT_OF(CURVES); i++) {
        for (size_t j = 0; j < COUNT_OF(TIMES_MS); j++)
            assert_within(progress_at(TIMES_MS[j], i), CURVES[i].values[j], 1e-5);
        assert_true(progress_at(0, i) == 0 && progress_at(1000, i) == 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_curve_has_its_shape_and_exact_ends),
    };
    return cmocka_run_group_tests(tests, NULL, close_story);
}
