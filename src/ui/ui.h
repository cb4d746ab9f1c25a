/* One element tree in use: its layout, and where the pointer and the focus are. It reads no device
 * and no clock; the caller tells it what the player does, and the time. */
#pragma once

#include "ui/element.h"

/* Zero it, then set `host`, `root` and `bounds`. */
typedef struct {
    const UiHost *host;
    Element *root;
    Rect bounds;
    double now;
    bool has_changed; /* Set when its picture does. The caller clears it. */
    Element *hovered, *pressed, *focused;
    bool is_focus_visible;
    bool has_pointer; /* The pointer, rather than a key, was the last to point at anything. */
    float pointer_x, pointer_y;
    double settles_at;
    uint64_t passes;
} Ui;

void ui_destroy(Ui *ui);
/* Destroys an element's children. */
void ui_clear(Ui *ui, Element *element);
void ui_lay_out(Ui *ui);

/* The frontmost element of a kind at a point, or NULL. */
Element *ui_hit(const Ui *ui, ElementKind kind, float x, float y);

/* Those that return a bool say whether the interface used the input up. */
void ui_move_pointer(Ui *ui, float x, float y);
bool ui_press(Ui *ui);
/* Clicks the button that was pressed, if the pointer is still on it. */
void ui_release(Ui *ui);
void ui_cancel_press(Ui *ui);
/* Scrolls what is under the pointer, or else the frontmost thing that can. Positive is down. */
bool ui_scroll(Ui *ui, float distance);
/* The first call only shows the focus. Later ones move it, round and round, by 1 or -1. */
bool ui_move_focus(Ui *ui, int direction);
/* Clicks the focused button, if the focus is visible. */
bool ui_activate(Ui *ui);
/* Clicks an enabled button by its place in the focus order, from 0. */
bool ui_activate_nth(Ui *ui, uint32_t index);

/* Scrolls whatever holds the element until its part from `top` to `bottom` shows. */
void ui_bring_into_view(Ui *ui, const Element *element, float top, float bottom);
/* A button's background as it is now, which may be between two looks. */
Paint ui_button_paint(const Ui *ui, const Element *button);

static inline bool ui_is_animating(const Ui *ui) {
    return ui->now < ui->settles_at;
}
