/* The pointer: what is under it, pressing and dragging, and scrolling. */
#include <math.h>

#include "ui/ui_private.h"

enum { BAR_REACH = 12 }; /* A scroll bar is thin, so a press this near counts. */

static bool contains(Rect rect, float x, float y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static bool is_control(const Element *element) {
    return element->control != NULL;
}

static bool can_scroll(const Element *element) {
    return element->kind == ELEMENT_SCROLL && element->scroll.range > 0;
}

static Element *hit(Element *element, ElementTest *is_wanted, float x, float y) {
    bool is_inside = contains(element->rect, x, y);
    bool clips = element->clips || element->kind == ELEMENT_SCROLL;
    if (!element_is_shown(element) || (clips && !is_inside)) return NULL;
    for (uint32_t i = element->children.count; i-- > 0;) {
        Element *found = hit(element->children.items[i], is_wanted, x, y + element->scroll.offset);
        if (found) return found;
    }
    return is_inside && is_wanted(element) ? element : NULL;
}

static Element *under_pointer(const Ui *ui, ElementTest *is_wanted) {
    if (!ui->has_pointer) return NULL;
    float scrolled = ui->modal->rect.y - element_on_screen(ui->modal).y;
    return hit(ui->modal, is_wanted, ui->pointer_x, ui->pointer_y + scrolled);
}

void ui_find_hovered(Ui *ui) {
    Element *under = under_pointer(ui, is_control);
    if (under && under->control->is_disabled) under = NULL;
    ui->has_changed |= under != ui->hovered;
    ui->hovered = under;
}

static bool scroll_to(Ui *ui, Element *scroll, float offset) {
    offset = fminf(fmaxf(offset, 0), scroll->scroll.range);
    if (offset == scroll->scroll.offset) return false;
    scroll->scroll.offset = offset;
    scroll->scroll.starts_at_end = false;
    return ui->has_changed = true;
}

void ui_slide(Ui *ui, const Element *slider, Int128 value) {
    const Control *control = slider->control;
    value = MAX(MIN(value, control->high), control->low);
    if (value != control->value)
        ui_call(ui, control->on_change, int128_value(&ui->context->reactor->vm->heap, value), 1);
}

static void drag(Ui *ui) {
    Element *held = ui->pressed;
    if (held && held->kind == ELEMENT_SLIDER && !held->control->is_disabled) {
        const Control *control = held->control;
        Rect track = slider_track(held);
        double along = fmin(fmax((ui->pointer_x - track.x) / fmaxf(track.width, 1), 0), 1);
        double span = (double)control->high - (double)control->low;
        /* The far end is within reach even if the range is no whole number of steps. */
        Int128 steps = (Int128)(along < 1 ? round(along * span / (double)control->step) : span + 1);
        ui_slide(ui, held, control->low + steps * control->step);
    } else if (held && can_scroll(held)) {
        Rect bar = element_on_screen(held);
        float travel = fmaxf(bar.height - scroll_thumb(held).height, 1);
        scroll_to(ui, held, (ui->pointer_y - ui->grip - bar.y) / travel * held->scroll.range);
    }
}

void ui_move_pointer(Ui *ui, float x, float y) {
    const Element *before = ui->hovered;
    ui->has_pointer = true;
    ui->pointer_x = x;
    ui->pointer_y = y;
    drag(ui);
    ui_find_hovered(ui);
    if (!ui->hovered || ui->hovered == before) return;
    ui_play(ui, ui->hovered->control->style.hover_sound);
    /* Two lit buttons would leave it unclear which one Enter picks. */
    if (ui->hovered != ui->focused) ui->is_focus_visible = false;
    if (element_takes_focus(ui->hovered)) ui->focused = ui->hovered;
}

static bool press_scroll_bar(Ui *ui) {
    Element *scroll = under_pointer(ui, can_scroll);
    if (!scroll || ui->pointer_x < scroll_bar(scroll).x - BAR_REACH) return false;
    Rect thumb = scroll_thumb(scroll);
    float below_top = ui->pointer_y - (thumb.y + element_on_screen(scroll).y - scroll->rect.y);
    ui->grip = below_top >= 0 && below_top < thumb.height ? below_top : thumb.height / 2;
    ui->pressed = scroll;
    return true;
}

bool ui_press(Ui *ui) {
    ui->pressed = ui->hovered;
    bool is_used = under_pointer(ui, is_control) || press_scroll_bar(ui);
    drag(ui);
    return is_used || ui->modal != ui->root;
}

void ui_release(Ui *ui) {
    Element *pressed = ui->pressed;
    ui->pressed = NULL;
    if (pressed && pressed == ui->hovered && pressed->kind == ELEMENT_BUTTON) ui_click(ui, pressed);
}

void ui_drop_pointer(Ui *ui) {
    ui->pressed = NULL;
    ui->has_pointer = false;
}

static Element *scroll_to_use(const Ui *ui) {
    Element *scroll = under_pointer(ui, can_scroll);
    return scroll ? scroll : element_find_last(ui->modal, can_scroll);
}

bool ui_scroll(Ui *ui, float distance) {
    Element *scroll = scroll_to_use(ui);
    return scroll && scroll_to(ui, scroll, scroll->scroll.offset + distance);
}

bool ui_scroll_pages(Ui *ui, float pages) {
    /* A little of one page stays in sight on the next. */
    const Element *scroll = scroll_to_use(ui);
    return scroll && ui_scroll(ui, pages * 0.85f * scroll->rect.height);
}

void ui_bring_into_view(Ui *ui, const Element *element, float top, float bottom) {
    top += element->rect.y;
    bottom += element->rect.y;
    for (Element *holder = element->parent; holder; holder = holder->parent) {
        if (!can_scroll(holder)) continue;
        Rect view = element_content(holder);
        scroll_to(ui, holder,
                  fminf(fmaxf(holder->scroll.offset, bottom - view.y - view.height), top - view.y));
        top -= holder->scroll.offset;
        bottom -= holder->scroll.offset;
    }
}
