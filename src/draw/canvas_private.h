/* Private: the inside of a canvas, and drawing through any transform. A `place` takes something's
 * own coordinates to the target's pixels. */
#pragma once

#include "draw/atlas.h"
#include "draw/canvas.h"
#include "draw/images.h"

enum {
    /* Nested deeper, opacity applies to each thing alone: every level costs a whole target. */
    OPACITY_DEPTH_LIMIT = 6,
    /* The result, those levels, and the two sides of a transition. */
    TARGET_COUNT = 1 + OPACITY_DEPTH_LIMIT + 2,
};

typedef struct {
    PixelRect clip; /* To go back to. */
    float opacity;
    uint32_t first_quad;
    bool grouped;
} CanvasScope;

struct Canvas {
    Images *images;
    Atlas *atlas;
    Vector design_size;
    Affine view; /* The place of design pixels. */
    PixelRect screen, clip;
    /* The result, then one for each depth of group. All are the same size, so a group is drawn
     * where it will appear, and groups in turn can share one. */
    Texture targets[TARGET_COUNT];
    uint32_t depth;
    uint32_t fading; /* Open scopes with an opacity. */
    LIST(CanvasScope) scopes;
    LIST(Quad) quads;
};

/* A texture, placed and ready to be drawn alone or in a transition. */
typedef struct {
    QuadInput input;
    PixelRect visible; /* Empty if there is nothing to draw. */
    PixelRect solid;   /* Pixels that lie wholly on the texture. */
    float sharpness[2];
    bool opaque;
} Picture;

/* Forgets the last frame. `screen` is where the design goes in a target of this size. */
void canvas_reset(Canvas *canvas, uint32_t width, uint32_t height, PixelRect screen);
void canvas_free(Canvas *canvas);

/* Clips the quad and gives it the current target. */
void canvas_add(Canvas *canvas, const Quad *quad);
/* These two place the unit square. `image` may be NULL. */
void canvas_fill(Canvas *canvas, Affine place, QuadColor color);
Picture canvas_picture(Canvas *canvas, CachedImage *image, Affine place);
void canvas_draw_picture(Canvas *canvas, const Picture *picture, float opacity);
void canvas_placed_text(Canvas *canvas, CanvasText text, Affine place, float revealed);

/* What is drawn between these two goes to a picture, transparent elsewhere in `area`. Draw that
 * before another group begins. */
uint32_t canvas_begin_group(Canvas *canvas);
Picture canvas_end_group(Canvas *canvas, uint32_t group, PixelRect area);
/* Around all that was drawn since the group began. */
PixelRect canvas_group_area(const Canvas *canvas, uint32_t group);

static inline QuadColor quad_color(float r, float g, float b, float a) {
    return (QuadColor){r * a, g * a, b * a, a};
}

static inline QuadColor quad_color_from_bytes(CanvasColor color) {
    return quad_color((float)color.r / 255, (float)color.g / 255, (float)color.b / 255,
                      (float)color.a / 255);
}
