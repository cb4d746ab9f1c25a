/* The values of std::ui::style, read into C. Paths and sounds are borrowed from the values. */
#pragma once

#include "stage/easing.h"
#include "ui/rich_text.h"

typedef struct {
    float top, right, bottom, left;
} Insets;

/* Matches `Gradient` in std/ui/style.kis. */
typedef enum { BLEND_NONE, BLEND_DOWN, BLEND_RIGHT } Blend;

/* A zeroed Paint paints nothing. */
typedef struct {
    RunColor color;
    Blend blend; /* From `color` to `end_color`. */
    RunColor end_color;
    float radius;
    float border_width;
    RunColor border_color;
    Str image;
    Insets slices; /* The image's edges that are not stretched. */
} Paint;

typedef struct {
    double length_ms, delay_ms;
    Easing easing;
} Tween;

typedef struct {
    Paint background;
    TextStyle text;
} Look;

/* In the order of the fields of `ButtonStyle`. */
typedef enum {
    LOOK_IDLE,
    LOOK_HOVER,
    LOOK_FOCUS,
    LOOK_PRESSED,
    LOOK_DISABLED,
    LOOK_COUNT
} LookKind;

typedef struct {
    Look looks[LOOK_COUNT];
    bool has_look[LOOK_COUNT];
    Tween change;
    Value hover_sound, click_sound; /* Each an Option<Sound>. */
} ButtonStyle;

typedef struct {
    Paint track, fill, thumb;
    float thumb_width, thumb_height;
} SliderStyle;

/* An `i64`, which may be too large for a plain value. */
int64_t i64_from_value(Value number);
/* Held to what a screen could show. */
float length_from_value(Value pixels);
Insets insets_from_value(Value insets);
RunColor color_from_value(Value color);
Paint paint_from_value(Value paint);
Tween tween_from_value(Value tween);
ButtonStyle button_style_from_value(const UiHost *host, Value style);
SliderStyle slider_style_from_value(Value style);

/* For controls that are given no style. */
ButtonStyle plain_button_style(const TextStyle *text);
SliderStyle plain_slider_style(void);

/* From 0 to 1, eased. */
float tween_progress(const Tween *tween, double elapsed_ms);
/* Colours and borders are mixed. All else is as in `to`. */
Look look_between(const Look *from, const Look *to, float amount);
