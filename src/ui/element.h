/* The element tree: what an interface is made of. It is retained, so only what changes is changed.
 * Lengths are design pixels. It knows nothing of drawing. Its Values are rooted by whoever put them
 * there. */
#pragma once

#include "ui/style.h"

typedef struct {
    float x, y, width, height;
} Rect;

/* These three match the enums in std/ui/element.kis. */
typedef enum { FIT_STRETCH, FIT_CONTAIN, FIT_COVER, FIT_NATURAL } Fit;
typedef enum { ALIGN_START, ALIGN_CENTER, ALIGN_END, ALIGN_STRETCH, ALIGN_SPACE_BETWEEN } Align;
typedef enum { HUD_TEXT_WINDOW, HUD_QUICK_MENU, HUD_SPEAKER, HUD_MENU, HUD_PART_COUNT } HudPart;

typedef enum {
    ELEMENT_COLUMN, /* Without children it is a plain box, or with `grow` a spacer. */
    ELEMENT_ROW,
    ELEMENT_LAYER,  /* Later children are in front. */
    ELEMENT_FRAME,  /* Gives its children its whole box. Without any, it is absent. */
    ELEMENT_GROUP,  /* Has no box: its children are laid out as its parent's. */
    ELEMENT_SCROLL, /* A column that gives up height when there is too little, and scrolls. */
    ELEMENT_BUTTON, /* A row that takes clicks and focus. */
    ELEMENT_SLIDER,
    ELEMENT_INPUT,
    ELEMENT_LABEL,
    ELEMENT_MESSAGE, /* A label of the game's line, as far as it is revealed. */
    ELEMENT_IMAGE,
    ELEMENT_SIDE_IMAGE,
    ELEMENT_SCREEN,      /* The planes of the story's screen under the text window. */
    ELEMENT_OVER_WINDOW, /* The plane over it. */
    ELEMENT_COUNTDOWN,
} ElementKind;

/* Where a child of a layer goes: its anchor, in fractions of itself, lies on the point. */
typedef struct {
    bool covers; /* It fills the layer instead. */
    float x, y, anchor_x, anchor_y;
} Placement;

/* What a button, a slider or an input has. Each handler is an Option. */
typedef struct {
    bool is_disabled, is_on;
    Value on_click, on_turn, on_change;
    ButtonStyle style;
    SliderStyle slider;
    int64_t value, low, high, step; /* An input's `high` is its most characters. */
    /* Kept by the Ui: the look on show, which is changing from `left` to that of `look`. */
    LookKind look;
    bool is_outlined, is_faint, is_changing, is_dressed;
    Look shown, left;
    double changed_at;
} Control;

typedef enum { HANDLER_INPUT, HANDLER_BACK, HANDLER_FOCUS } HandlerKind;

typedef struct {
    HandlerKind kind;
    Value input, closure;
} Handler;

/* The size that an element would like, and the least height that it can do with. */
typedef struct {
    float width, height, least_height;
} Extent;

typedef struct Element Element;

/* Zero selects the default for every field. After changing any that bears on size, set the Ui's
 * `needs_layout`. */
struct Element {
    ElementKind kind;
    bool has_width, has_height; /* Fixed extents, padding included. */
    float width, height;
    float least_width, most_width, least_height, most_height;
    Insets padding;
    float gap, grow;
    Align main, cross;
    Placement placement;
    float shift_x, shift_y;

    Paint background;
    float transparency;
    Tween fade_in;
    double born_at;
    bool follows_hud, is_glass, clips, has_accent;
    HudPart hud_part;
    RunColor accent;

    bool has_focus_order, refuses_focus, is_spatial, is_modal;
    uint32_t focus_order; /* Lower goes first; equal ones go in the order of the tree. */
    LIST(Handler) handlers;
    bool is_lit; /* Its HANDLER_FOCUS was last told true. */
    Control *control;

    /* The Ui sets `text` from these while `is_text_stale`. Otherwise it can be set directly. */
    Value words;
    TextStyle own_style;
    bool has_own_style, is_text_stale;
    uint32_t max_lines;
    RichText text;

    Str image;
    Fit fit;
    Str sign;  /* The image where a message waits, if it has one. */
    Paint bar; /* Of a countdown. */
    struct {
        float offset, range;
        bool starts_at_end;
    } scroll;

    struct Ui *ui;
    uint64_t identity; /* No other element of its game ever has it. */
    Element *parent;
    LIST(Element *) children;

    /* Set by layout. `rect` is where it would be if nothing were scrolled. */
    Rect rect;
    bool is_absent;
    float given_height;   /* Within its padding. */
    LIST(Element *) flow; /* The children that have a box, with groups opened up. */
    struct {
        uint64_t pass;
        float room;
        Extent extent;
    } measured;
    /* Its text needs this much in any room from that width up to `room`. */
    struct {
        float room, width, height;
    } text_sizes[2];
};

/* Adds a copy of `desc` as the last child of `parent`. */
Element *element_add(Element *parent, const Element *desc);
Element *element_add_label(Element *parent, Str words, const TextStyle *style);
/* Frees it and all below it. It does not take it out of its parent's children. */
void element_destroy(Element *element);
/* Destroys its children. */
void element_clear(Element *element);

static inline bool element_has_text(const Element *element) {
    return element->kind >= ELEMENT_INPUT && element->kind <= ELEMENT_MESSAGE;
}

static inline bool element_is_row(const Element *element) {
    return element->kind == ELEMENT_ROW || element->kind == ELEMENT_BUTTON;
}

bool element_is_within(const Element *element, const Element *ancestor);
/* The rectangle within its padding. */
Rect element_content(const Element *element);
/* Its rectangle with all scrolling taken into account. */
Rect element_on_screen(const Element *element);
/* The line that a slider's thumb moves along, and where the thumb is. */
Rect slider_track(const Element *slider);
Rect slider_thumb(const Element *slider);
/* A scroll's bar, and the part of that which stands for what shows. */
Rect scroll_bar(const Element *scroll);
Rect scroll_thumb(const Element *scroll);

/* Places the element, and all below it, in `rect`. `pass` must differ from every earlier one. */
void element_lay_out(Element *element, const UiHost *host, Rect rect, uint64_t pass);
