/* What to draw at one instant. Lengths are design pixels, y runs down, angles are clockwise
 * degrees. Paths and values in a frame are borrowed from the timeline that filled it. */
#pragma once

#include "stage/screen.h"

/* sRGB with straight alpha, each from 0 to 1. */
typedef struct {
    float r, g, b, a;
} FrameColor;

/* These two match `TransitionKind` and `Direction` in std/screen/anim.kis. */
typedef enum {
    FRAME_CUT,
    FRAME_CROSSFADE,
    FRAME_RULE,
    FRAME_WIPE,
    FRAME_BLINDS,
    FRAME_THROUGH_COLOR,
} FrameTransitionKind;
typedef enum { FRAME_LEFT, FRAME_RIGHT, FRAME_UP, FRAME_DOWN } FrameDirection;

typedef struct {
    FrameTransitionKind kind;
    /* Eased, and held within 0 to 1. Through a colour: the old content turns into the colour from
     * 0 to 0.5, it stays at 0.5 for the hold, and the new content appears from 0.5 to 1. */
    float progress;
    Str mask;                 /* Rule: an image's path. */
    uint8_t softness;         /* Rule */
    bool reverse;             /* Rule: bright pixels turn first. */
    FrameDirection direction; /* Wipe, blinds: the way that the edge travels. */
    uint32_t count;           /* Blinds: at least 1. */
    FrameColor color;         /* Through a colour */
} FrameTransition;

typedef struct {
    ContentKind kind;
    Str path;   /* Of an image. */
    Value text; /* Of a label. */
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

typedef struct {
    OwnerId id;
    Plane plane;
    int32_t z;
    FramePose pose;           /* Where the anchor is, and the scale and turn about it. */
    float anchor_x, anchor_y; /* Fractions of the entity's box. */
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
    FrameHud hud;
    LIST(FrameLayer) layers; /* What the entities point into. */
} StageFrame;

static inline void frame_free(StageFrame *frame) {
    LIST_FREE(frame->entities);
    LIST_FREE(frame->layers);
}
