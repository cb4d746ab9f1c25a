/* The element tree: what an interface is made of. It is retained, so a view builds it once and then
 * changes only what changes. Lengths are design pixels. It knows nothing of drawing. */
#pragma once

#include "stage/frame.h"
#include "ui/rich_text.h"

typedef struct {
    float x, y, width, height;
} Rect;

typedef struct {
    float top, right, bottom, left;
} Insets;

typedef enum { ALIGN_START, ALIGN_CENTER, ALIGN_END, ALIGN_STRETCH, ALIGN_SPACE_BETWEEN } Align;
typedef enum { BLEND_NONE, BLEND_DOWN, BLEND_RIGHT } Blend;

/* A zeroed Paint paints nothing. */
typedef struct {
    RunColor color;
    Blend blend; /* From `color` to `end_color`. */
    RunColor end_color;
    float radius;
    float border_width;
    RunColor border_color;
} Paint;

typedef enum { LOOK_IDLE, LOOK_HOVER, LOOK_FOCUS, LOOK_PRESSED, LOOK_DISABLED, LOOK_COUNT } Look;

typedef struct {
    Paint looks[LOOK_COUNT];
    double change_ms;
} ButtonStyle;

typedef enum {
    ELEMENT_COLUMN, /* Without children it is a plain box, or with `grow` a spacer. */
    ELEMENT_ROW,
    ELEMENT_LAYER,  /* Later children are in front. */
    ELEMENT_SCROLL, /* A column that gives up height when there is too little, and scrolls. */
    ELEMENT_BUTTON, /* A row that takes clicks and focus. */
    ELEMENT_LABEL,
    ELEMENT_MESSAGE, /* A label that shows only its first `revealed` characters. */
    ELEMENT_IMAGE,   /* It shrinks to fit its box, and stands on the bottom edge. */
    ELEMENT_STAGE,   /* The planes of the story's screen under the text window, or those over it. */
} ElementKind;

/* Where a child of a layer goes: its anchor, in fractions of itself, lies on the point. */
typedef struct {
    bool covers; /* It fills the layer instead. */
    float x, y, anchor_x, anchor_y;
} Placement;

typedef struct Element Element;

/* Zero selects the default for every field. After changing any that bears on size, call
 * ui_lay_out. */
struct Element {
    ElementKind kind;
    float width, height; /* Fixed extents, padding included. */
    float least_height, most_height;
    Insets padding;
    float gap, grow;
    Align main, cross;
    Placement placement;
    Paint background;
    float transparency;
    float shift_y;  /* Moves its picture, not its place. */
    bool is_absent; /* It takes no room, and is neither drawn nor hit. */

    struct {
        const ButtonStyle *style;
        bool is_disabled;
        uint32_t focus_order; /* Lower goes first; equal ones go in the order of the tree. */
        void (*on_click)(void *context, uint64_t argument);
        void *context;
        uint64_t argument;
        /* Kept by the Ui: the look that it is changing to, from what, and since when. */
        Look look;
        Paint left;
        double changed_at;
    } button;
    RichText text;
    float revealed;
    FrameLayer image;    /* It may be in the middle of a transition. */
    bool is_over_window; /* Which planes a stage shows. */
    struct {
        float offset, range;
    } scroll;

    Element *parent;
    LIST(Element *) children;
    /* Set by layout. `rect` is where it would be if nothing were scrolled. */
    Rect rect;
    struct {
        uint64_t pass;
        float room, width, height;
    } measured;
};

/* Adds a copy of `desc` as the last child of `parent`, which may be NULL. */
Element *element_add(Element *parent, const Element *desc);
Element *element_add_label(Element *parent, Str words, const TextStyle *style);
/* Frees it and all below it. It must have no parent; for those that do, see ui_clear. */
void element_destroy(Element *element);

/* The rectangle within its padding. */
Rect element_content(const Element *element);

/* Places the element, and all below it, in `rect`. `pass` must differ from every earlier one. */
void element_lay_out(Element *element, const UiHost *host, Rect rect, uint64_t pass);
