/* One element tree in use: its layout, its looks, and where the pointer and the focus are. It reads
 * no device and no clock; the caller tells it what the player does, and the time. Handlers run at
 * once, but the tree changes only when the reactor is next flushed. */
#pragma once

#include "stage/frame.h"
#include "ui/element.h"
#include "ui/reactive.h"

/* What the elements of a running game show. Whoever plays it keeps this up to the moment. */
typedef struct {
    Value line; /* An Option<Text>. Raise `line_revision` with it, or with `text_scale`. */
    uint64_t line_revision;
    float text_scale;
    float revealed; /* Characters. A fraction is how far the next has faded in. */
    bool awaits_click;
    float sign_lift; /* Of the waiting sign, as it bobs. */
    float opacities[HUD_PART_COUNT];
    float glass;     /* The opacity of window glass. */
    float time_left; /* Of a timed choice, from 1 to 0. */
    FrameLayer side_image;
} GameMoment;

/* What all the interfaces of one game share. */
typedef struct {
    const UiHost *host;
    Reactor *reactor;
    Rect bounds;
    TextStyle text;         /* For text that has no other. */
    uint64_t text_revision; /* Raise it to have every text set again. */
    double now;
    bool is_still; /* Nothing fades. */
    GameMoment game;
    /* Either may be NULL. */
    void (*play_sound)(void *context, Value sound);
    void (*announce)(void *context, const Element *focused);
    void *context;
    uint64_t elements_made;
} UiContext;

/* It must stay where it is. */
typedef struct Ui {
    UiContext *context;
    Watcher *scope; /* Owns what its handlers make. */
    Element *root;
    bool needs_layout;
    bool has_changed;  /* Set when its picture does. The caller clears it. */
    double settles_at; /* Until then, something in it moves. */

    Element *hovered, *pressed, *focused;
    bool is_focus_visible;
    bool has_pointer; /* The pointer, rather than a key, was the last to point at anything. */
    float pointer_x, pointer_y;

    Element *modal;         /* The frontmost, or else the root. Input goes nowhere else. */
    Element *resting_focus; /* Where it was before a modal element took it. */
    Element *newcomer;      /* It has asked for the focus, and has not been laid out yet. */
    bool has_lost_focus;    /* Its control was at `lost_at`, and was destroyed. */
    Rect lost_at;
    float grip;         /* Where a scroll's thumb is held, below its top. */
    Element *typing_in; /* The input that takes what is typed, if any. */
    Buffer composition; /* What an input method has not yet committed. */
    uint64_t passes, text_revision, line_revision;
    float revealed;
} Ui;

typedef enum { TOWARD_UP, TOWARD_DOWN, TOWARD_LEFT, TOWARD_RIGHT } Toward;

/* Its root is a frame of the context's bounds. `scope` may be NULL if nothing is mounted in it. */
void ui_init(Ui *ui, UiContext *context, Watcher *scope);
void ui_destroy(Ui *ui);
/* Brings texts, looks and layout up to date. */
void ui_update(Ui *ui);

static inline bool ui_is_animating(const Ui *ui) {
    return ui->context->now < ui->settles_at;
}

/* Its own, as it is now, without that of its holders. */
float element_opacity(const Element *element);
RunColor element_accent(const Element *element);

/* Those that return a bool say whether the interface used the input up. */
void ui_move_pointer(Ui *ui, float x, float y);
bool ui_press(Ui *ui);
/* Clicks the button that was pressed, if the pointer is still on it. */
void ui_release(Ui *ui);
/* As when another mode covers it. */
void ui_drop_pointer(Ui *ui);
/* Scrolls what is under the pointer, or else the frontmost thing that can. Positive is down. It is
 * used up only if something moves. */
bool ui_scroll(Ui *ui, float distance);
bool ui_scroll_pages(Ui *ui, float pages);

/* The first of these only shows the focus. Later ones move it, round and round, by 1 or -1. */
bool ui_move_focus(Ui *ui, int direction);
/* The same, unless the arrow adjusts the focused control, or there is only something to scroll. */
bool ui_take_arrow(Ui *ui, Toward toward);
/* Hides the focus, and has it start again from the first control. */
bool ui_reset_focus(Ui *ui);
/* Clicks the focused control, if the focus is visible. */
bool ui_activate(Ui *ui);
/* Runs the frontmost handler of that kind. For HANDLER_INPUT, it must be for `input`. */
bool ui_handle(Ui *ui, HandlerKind kind, Value input);

/* For `typing_in`. */
void ui_type(Ui *ui, Str typed);
void ui_compose(Ui *ui, Str composition);
void ui_erase(Ui *ui);
void ui_submit(Ui *ui);

/* For element_destroy. */
void ui_forget(Ui *ui, const Element *element);
