#include "ui/style.h"

#include <math.h>

#include "vm/number.h"

enum { PAINT_NONE, PAINT_COLOR, PAINT_IMAGE, PAINT_NINE_SLICE, PAINT_PANEL };
enum { STYLE_CHANGE = LOOK_COUNT, STYLE_HOVER_SOUND, STYLE_CLICK_SOUND };
enum { PIXEL_LIMIT = 1 << 20 };

int64_t i64_from_value(Value number) {
    Integer integer = value_integer(number);
    return (int64_t)(integer.negative ? -integer.magnitude : integer.magnitude);
}

float length_from_value(Value pixels) {
    return (float)MIN(MAX(value_int(pixels), -PIXEL_LIMIT), PIXEL_LIMIT);
}

static float length_at(Value record, uint32_t field) {
    return length_from_value(value_field(record, field));
}

Insets insets_from_value(Value insets) {
    return (Insets){length_at(insets, 0), length_at(insets, 1), length_at(insets, 2),
                    length_at(insets, 3)};
}

RunColor color_from_value(Value color) {
    return (RunColor){(uint8_t)length_at(color, 0), (uint8_t)length_at(color, 1),
                      (uint8_t)length_at(color, 2), (uint8_t)length_at(color, 3)};
}

Paint paint_from_value(Value paint) {
    Value first = value_field(paint, 0), gradient = value_field(first, 1);
    switch (value_tag(paint)) {
    case PAINT_COLOR: return (Paint){.color = color_from_value(first)};
    case PAINT_IMAGE:
    case PAINT_NINE_SLICE:
        return (Paint){.image = value_str(first),
                       .slices = insets_from_value(value_field(paint, 1))};
    case PAINT_PANEL:
        return (Paint){.color = color_from_value(value_field(first, 0)),
                       .blend = (Blend)MIN(value_tag(gradient), BLEND_RIGHT),
                       .end_color = color_from_value(value_field(gradient, 0)),
                       .radius = length_at(first, 2),
                       .border_width = length_at(first, 3),
                       .border_color = color_from_value(value_field(first, 4))};
    default: return (Paint){0};
    }
}

Tween tween_from_value(Value tween) {
    return (Tween){.length_ms = length_at(value_field(tween, 0), 0),
                   .easing = easing_from_value(value_field(tween, 1)),
                   .delay_ms = length_at(value_field(tween, 2), 0)};
}

ButtonStyle button_style_from_value(const UiHost *host, Value style) {
    ButtonStyle result = {.change = tween_from_value(value_field(style, STYLE_CHANGE)),
                          .hover_sound = value_field(style, STYLE_HOVER_SOUND),
                          .click_sound = value_field(style, STYLE_CLICK_SOUND)};
    for (LookKind kind = 0; kind < LOOK_COUNT; kind++) {
        Value look = value_field(style, kind);
        result.has_look[kind] = kind == LOOK_IDLE || value_is_some(look);
        if (!result.has_look[kind]) continue;
        if (kind != LOOK_IDLE) look = value_field(look, 0);
        result.looks[kind] = (Look){paint_from_value(value_field(look, 0)),
                                    text_style_from_value(host, value_field(look, 1))};
    }
    return result;
}

SliderStyle slider_style_from_value(Value style) {
    Value size = value_field(style, 3);
    return (SliderStyle){
        paint_from_value(value_field(style, 0)), paint_from_value(value_field(style, 1)),
        paint_from_value(value_field(style, 2)), length_at(size, 0), length_at(size, 1)};
}

/* A wash of the text's own colour is legible on whatever the text is. */
ButtonStyle plain_button_style(const TextStyle *text) {
    static const uint8_t WASHES[] = {
        [LOOK_IDLE] = 28, [LOOK_HOVER] = 60, [LOOK_FOCUS] = 60, [LOOK_PRESSED] = 96};
    ButtonStyle style = {0};
    for (LookKind kind = 0; kind < COUNT_OF(WASHES); kind++) {
        Paint wash = {.color = text->run.color, .radius = 4, .border_color = text->run.color};
        wash.color.a = WASHES[kind];
        wash.border_width = kind == LOOK_FOCUS ? 2 : 0;
        style.looks[kind] = (Look){wash, *text};
        style.has_look[kind] = true;
    }
    return style;
}

SliderStyle plain_slider_style(void) {
    return (SliderStyle){.track = {.color = {128, 128, 128, 160}, .radius = 3},
                         .fill = {.color = {220, 220, 220, 255}, .radius = 3},
                         .thumb = {.color = {255, 255, 255, 255}, .radius = 10},
                         .thumb_width = 20,
                         .thumb_height = 20};
}

float tween_progress(const Tween *tween, double elapsed_ms) {
    double into = elapsed_ms - tween->delay_ms;
    if (into >= tween->length_ms) return 1;
    if (into <= 0) return 0;
    return (float)fmin(fmax(easing_apply(&tween->easing, into / tween->length_ms), 0), 1);
}

static float mix(float from, float to, float amount) {
    return from + (to - from) * amount;
}

/* By weight of alpha, so that a transparent colour lends no hue. */
static RunColor mix_color(RunColor from, RunColor to, float amount) {
    float alpha = mix(from.a, to.a, amount), share = alpha > 0 ? (float)to.a * amount / alpha : 1;
    return (RunColor){(uint8_t)lroundf(mix(from.r, to.r, share)),
                      (uint8_t)lroundf(mix(from.g, to.g, share)),
                      (uint8_t)lroundf(mix(from.b, to.b, share)), (uint8_t)lroundf(alpha)};
}

static RunColor far_color(const Paint *paint) {
    return paint->blend ? paint->end_color : paint->color;
}

Look look_between(const Look *from, const Look *to, float amount) {
    Look look = *to;
    if (amount >= 1) return look;
    const Paint *a = &from->background, *b = &to->background;
    look.background.blend = b->blend ? b->blend : a->blend;
    look.background.color = mix_color(a->color, b->color, amount);
    look.background.end_color = mix_color(far_color(a), far_color(b), amount);
    look.background.border_color = mix_color(a->border_color, b->border_color, amount);
    look.background.border_width = mix(a->border_width, b->border_width, amount);
    if (!b->color.a && !b->border_color.a) look.background.radius = a->radius;
    look.text.run.color = mix_color(from->text.run.color, to->text.run.color, amount);
    return look;
}
