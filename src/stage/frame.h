/* What to draw at one instant. Lengths are design pixels, y runs down, angles are clockwise
 * degrees. Paths and values in a frame are borrowed from the timeline that filled it. */
#pragma once

#include "shader/shader.h"
#include "stage/screen.h"

/* sRGB with straight alpha, each from 0 to 1. */
typedef struct {
    float r, g, b, a;
} FrameColor;

/* A shader, with its arguments as they are at this instant. */
typedef struct {
    const Program *program; /* Where its text is. */
    ShaderRole role;
    Str path;
    Str arguments; /* `data` is NULL if they are too large. */
    float seconds; /* On its clock. */
} FrameEffect;

/* These two match `TransitionKind` and `Direction` in std/screen/anim.kis, where a slide or a push
 * is a sort of `Masked`. */
typedef enum {
    FRAME_CUT,
    FRAME_CROSSFADE,
    FRAME_RULE,
    FRAME_WIPE,
    FRAME_BLINDS,
    FRAME_THROUGH_COLOR,
    FRAME_MASKED,
    FRAME_SLIDE,
    FRAME_PUSH,
} FrameTransitionKind;
typedef enum { FRAME_LEFT, FRAME_RIGHT, FRAME_UP, FRAME_DOWN } FrameDirection;

typedef struct {
    FrameTransitionKind kind;
    /* Eased, and held within 0 to 1. Through a colour: the old content turns into the colour from
     * 0 to 0.5, it stays at 0.5 for the hold, and the new content appears from 0.5 to 1. */
    float progress;
    Str mask;                  /* Rule: an image's path. */
    const FrameEffect *shader; /* Masked */
    uint8_t softness;          /* Rule, masked */
    bool reverse;              /* Rule, masked: bright pixels turn first. */
    FrameDirection direction;  /* Wipe, blinds, slide, push: the way that the edge travels. */
    uint32_t count;            /* Blinds: at least 1. */
    FrameColor color;          /* Through a colour */
} FrameTransition;

typedef struct {
    const FrameEffect *texture, *mask; /* The mask may be NULL. */
    float width, height;
} FramePaint;

typedef struct {
    ContentKind kind;
    const FramePaint *paint;
    const struct FieldView *field; /* Of a map, once a FieldPlay has filled it in. */
    Str path;                      /* Of an image or a map. */
    Value text;                    /* Of a label. */
} FrameContent;

/* At rest, `from` is nothing and the transition is a cut with progress 1. */
typedef struct {
    Property property; /* PROPERTY_IMAGE, PROPERTY_LABEL or PROPERTY_SIDE_IMAGE. */
    uint8_t part;      /* Of an image; part 0 gives the entity its size. */
    FrameContent from, to;
    FrameTransition transition;
} FrameLayer;

/* Motions are already added in. */
typedef struct {
    float x, y, scale, rotation;
} FramePose;

/* Each is NULL if the entity has none. */
typedef struct {
    const FrameEffect *filter, *mix, *mask, *local_motion, *travel;
    float local_seconds; /* The local motion's `t`. */
    /* Of a travel. Its shader's result, with `motions` added, takes the place of the entity's pose.
     */
    FramePose start, end, motions;
    float progress;
} FrameEffects;

typedef struct {
    OwnerId id;
    Plane plane;
    int32_t z;
    FramePose pose; /* Where the anchor is, and the scale and turn about it. */
    float stretch_x, stretch_y;
    const FrameEffects *effects; /* NULL if it has none. */
    float anchor_x, anchor_y;    /* Fractions of the entity's box. */
    bool flip_x, flip_y;
    float opacity; /* From 0 to 1. Entities at 0 are listed too. */
    FrameColor fill;
    bool has_fill_size; /* Otherwise the fill covers the screen and ignores the pose. */
    float fill_width, fill_height;
    /* In drawing order: ascending parts, then the label. Empty ones and movies are left out. */
    const FrameLayer *layers;
    uint32_t layer_count;
    Value label_style; /* An Option<TextStyle>. */
    float label_width; /* INFINITY if lines are not wrapped. */
} FrameEntity;

typedef struct {
    float text_window, quick_menu; /* Opacities. */
    FrameLayer side_image;
} FrameHud;

/* A zeroed StageFrame is ready to be filled, and can be filled again and again. */
typedef struct {
    LIST(FrameEntity) entities; /* By plane, z, then id. Those whose gate is shut are left out. */
    FramePose camera;           /* Its offset, zoom and rotation, about the screen's centre. */
    const FrameEffect *filter;  /* Of the planes below the window; may be NULL. */
    FrameLayer field;           /* Between the planes Background and Stage. */
    FrameHud hud;
    LIST(FrameLayer) layers; /* What the entities point into. */
    Arena arena;             /* Holds the effects. */
} StageFrame;

static inline void frame_free(StageFrame *frame) {
    LIST_FREE(frame->entities);
    LIST_FREE(frame->layers);
    arena_destroy(&frame->arena);
}
