/* Private: the inside of a canvas, and drawing through any transform. A `place` takes something's
 * own coordinates to the target's pixels. */
#pragma once

#include "draw/atlas.h"
#include "draw/canvas.h"
#include "draw/effects.h"
#include "draw/images.h"

/* As sharpness, this makes an edge all or nothing. */
#define HARD_EDGE 1e9f

enum {
    /* Nested deeper, opacity applies to each thing alone: every level costs a whole target. */
    OPACITY_DEPTH_LIMIT = 6,
    /* The screen's filter; an entity's mix, filter and mask; the two sides of a transition; and the
     * mask of a paint. What a filter or a mix draws aside goes no deeper. */
    STAGE_DEPTH = 7,
    TARGET_COUNT = 1 + OPACITY_DEPTH_LIMIT + STAGE_DEPTH,
};

typedef struct {
    PixelRect screen, clip; /* To go back to. */
    float opacity;
    uint32_t first_quad;
    bool grouped;
} CanvasScope;

struct Canvas {
    Images *images;
    Atlas *atlas;
    Effects *effects;
    struct FieldRenderer *fields; /* Made when a field is first drawn. */
    Vector design_size;
    Affine view; /* The place of design pixels. */
    PixelRect screen, clip;
    PixelRect whole; /* The screen, outside any canvas_push_view. */
    /* The result, then one for each depth of group. All are the same size, so a group is drawn
     * where it will appear, and groups in turn can share one. */
    Texture targets[TARGET_COUNT];
    uint32_t depth;
    uint32_t fading; /* Open scopes with an opacity. */
    LIST(CanvasScope) scopes;
    LIST(Quad) quads;
    Arena arena;    /* For one frame. */
    Texture states; /* Of motion shaders. */
    double effect_screenfuls;
    bool reads_result; /* So it cannot be a window's own picture. */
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
/* The same for an opaque texture that has no smaller levels. */
Picture canvas_texture_picture(Canvas *canvas, Texture *texture, Affine place);
void canvas_draw_picture(Canvas *canvas, const Picture *picture, float opacity);
void canvas_placed_text(Canvas *canvas, CanvasText text, Affine place, float revealed);

/* What is drawn between these two goes to a picture, transparent elsewhere in `area`. Draw that
 * before another group begins. */
uint32_t canvas_begin_group(Canvas *canvas);
Picture canvas_end_group(Canvas *canvas, uint32_t group, PixelRect area);
/* Around all that was drawn since the group began. */
PixelRect canvas_group_area(const Canvas *canvas, uint32_t group);

/* Reads a target, pixel for pixel. */
static inline QuadInput canvas_target_input(Texture *target) {
    return (QuadInput){target, true, affine_rect(0, 0, 1.0 / target->width, 1.0 / target->height)};
}

static inline bool entity_is_seen(const FrameEntity *entity, bool over_window) {
    return entity->opacity > 0 && (entity->plane == PLANE_OVER_WINDOW) == over_window;
}

static inline QuadColor quad_color(float r, float g, float b, float a) {
    return (QuadColor){r * a, g * a, b * a, a};
}

static inline QuadColor quad_color_from_bytes(CanvasColor color) {
    return quad_color((float)color.r / 255, (float)color.g / 255, (float)color.b / 255,
                      (float)color.a / 255);
}
