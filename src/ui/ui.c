#include "ui/ui.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Element *element;
    uint32_t position; /* In the tree. */
} Found;

typedef LIST(Found) FoundList;

static bool is_shown(const Element *element) {
    return !element->is_absent && element->transparency < 1;
}

static bool is_enabled_button(const Element *element) {
    return element->kind == ELEMENT_BUTTON && !element->button.is_disabled;
}

static bool can_scroll(const Element *element) {
    return element->kind == ELEMENT_SCROLL && element->scroll.range > 0;
}

static void find_all(Element *element, bool (*is_wanted)(const Element *), FoundList *found) {
    if (!is_shown(element)) return;
    if (is_wanted(element)) LIST_PUSH(*found, (Found){element, found->count});
    LIST_EACH (child, element->children) find_all(*child, is_wanted, found);
}

static int compare_focus(const void *left, const void *right) {
    const Found *a = left, *b = right;
    uint32_t first = a->element->button.focus_order, second = b->element->button.focus_order;
    return first != second ? (first > second) - (first < second)
                           : (a->position > b->position) - (a->position < b->position);
}

/* In focus order. The caller frees the list. */
static FoundList find_controls(const Ui *ui) {
    FoundList controls = {0};
    find_all(ui->root, is_enabled_button, &controls);
    if (controls.count) qsort(controls.items, controls.count, sizeof(Found), compare_focus);
    return controls;
}

static uint8_t mix_byte(uint8_t from, uint8_t to, float amount) {
    return (uint8_t)lroundf((float)from + (float)(to - from) * amount);
}

static RunColor mix_color(RunColor from, RunColor to, float amount) {
    return (RunColor){mix_byte(from.r, to.r, amount), mix_byte(from.g, to.g, amount),
                      mix_byte(from.b, to.b, amount), mix_byte(from.a, to.a, amount)};
}

Paint ui_button_paint(const Ui *ui, const Element *button) {
    Paint paint = button->button.style->looks[button->button.look], left = button->button.left;
    double elapsed = ui->now - button->button.changed_at;
    if (elapsed >= button->button.style->change_ms) return paint;
    float amount = (float)(elapsed / button->button.style->change_ms);
    paint.color = mix_color(left.color, paint.color, amount);
    paint.end_color = mix_color(left.end_color, paint.end_color, amount);
    paint.border_color = mix_color(left.border_color, paint.border_color, amount);
    paint.border_width = left.border_width + (paint.border_width - left.border_width) * amount;
    return paint;
}

static Look choose_look(const Ui *ui, const Element *button) {
    if (button->button.is_disabled) return LOOK_DISABLED;
    if (button == ui->pressed && button == ui->hovered) return LOOK_PRESSED;
    if (button == ui->focused && ui->is_focus_visible) return LOOK_FOCUS;
    return button == ui->hovered ? LOOK_HOVER : LOOK_IDLE;
}

static void update_looks(Ui *ui, Element *element) {
    LIST_EACH (child, element->children) update_looks(ui, *child);
    if (element->kind != ELEMENT_BUTTON || element->button.look == choose_look(ui, element)) return;
    element->button.left = ui_button_paint(ui, element);
    element->button.look = choose_look(ui, element);
    element->button.changed_at = ui->now;
    ui->settles_at = fmax(ui->settles_at, ui->now + element->button.style->change_ms);
    ui->has_changed = true;
}

/* Follows anything that may have moved the pointer, or moved something under it. */
static void refresh(Ui *ui) {
    Element *under =
        ui->has_pointer ? ui_hit(ui, ELEMENT_BUTTON, ui->pointer_x, ui->pointer_y) : NULL;
    ui->hovered = under && is_enabled_button(under) ? under : NULL;
    update_looks(ui, ui->root);
}

void ui_destroy(Ui *ui) {
    element_destroy(ui->root);
    *ui = (Ui){0};
}

static bool is_below(const Element *element, const Element *ancestor) {
    while (element && element->parent != ancestor) element = element->parent;
    return element != NULL;
}

void ui_clear(Ui *ui, Element *element) {
    if (is_below(ui->hovered, element)) ui->hovered = NULL;
    if (is_below(ui->pressed, element)) ui->pressed = NULL;
    if (is_below(ui->focused, element)) ui->focused = NULL;
    ui->is_focus_visible &= ui->focused != NULL;
    while (element->children.count) element_destroy(LIST_POP(element->children));
    element->scroll.offset = 0;
    ui->has_changed = true;
}

void ui_lay_out(Ui *ui) {
    element_lay_out(ui->root, ui->host, ui->bounds, ++ui->passes);
    ui->has_changed = true;
    refresh(ui);
}

static Element *hit(Element *element, ElementKind kind, float x, float y) {
    Rect rect = element->rect;
    bool is_inside =
        x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
    if (!is_shown(element) || (element->kind == ELEMENT_SCROLL && !is_inside)) return NULL;
    for (uint32_t i = element->children.count; i-- > 0;) {
        Element *found = hit(element->children.items[i], kind, x, y + element->scroll.offset);
        if (found) return found;
    }
    return is_inside && element->kind == kind ? element : NULL;
}

Element *ui_hit(const Ui *ui, ElementKind kind, float x, float y) {
    return hit(ui->root, kind, x, y);
}

void ui_move_pointer(Ui *ui, float x, float y) {
    ui->has_pointer = true;
    ui->pointer_x = x;
    ui->pointer_y = y;
    /* Two lit buttons would leave it unclear which one Enter picks. */
    Element *under = ui_hit(ui, ELEMENT_BUTTON, x, y);
    if (under && is_enabled_button(under) && under != ui->focused) {
        ui->focused = under;
        ui->is_focus_visible = false;
    }
    refresh(ui);
}

bool ui_press(Ui *ui) {
    refresh(ui);
    ui->pressed = ui->hovered;
    refresh(ui);
    return ui->pressed != NULL;
}

static bool click(const Element *button) {
    if (button && button->button.on_click)
        button->button.on_click(button->button.context, button->button.argument);
    return button != NULL;
}

void ui_cancel_press(Ui *ui) {
    ui->pressed = NULL;
    refresh(ui);
}

void ui_release(Ui *ui) {
    const Element *pressed = ui->pressed;
    ui_cancel_press(ui);
    if (pressed == ui->hovered) click(pressed);
}

static bool scroll_to(Ui *ui, Element *scroll, float offset) {
    offset = fminf(fmaxf(offset, 0), scroll->scroll.range);
    if (offset == scroll->scroll.offset) return false;
    scroll->scroll.offset = offset;
    ui->has_changed = true;
    refresh(ui);
    return true;
}

bool ui_scroll(Ui *ui, float distance) {
    Element *scroll =
        ui->has_pointer ? ui_hit(ui, ELEMENT_SCROLL, ui->pointer_x, ui->pointer_y) : NULL;
    if (!scroll || !can_scroll(scroll)) {
        FoundList scrolls = {0};
        find_all(ui->root, can_scroll, &scrolls);
        scroll = scrolls.count ? LIST_LAST(scrolls).element : NULL;
        LIST_FREE(scrolls);
    }
    return scroll && scroll_to(ui, scroll, scroll->scroll.offset + distance);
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

bool ui_move_focus(Ui *ui, int direction) {
    FoundList controls = find_controls(ui);
    if (!controls.count) return false;
    uint32_t at = 0;
    while (at < controls.count && controls.items[at].element != ui->focused) at++;
    if (at == controls.count)
        at = 0;
    else if (ui->is_focus_visible)
        at = (at + (direction > 0 ? 1 : controls.count - 1)) % controls.count;
    ui->focused = controls.items[at].element;
    ui->is_focus_visible = true;
    ui->has_pointer = false;
    LIST_FREE(controls);
    ui_bring_into_view(ui, ui->focused, 0, ui->focused->rect.height);
    refresh(ui);
    return true;
}

bool ui_activate(Ui *ui) {
    const Element *above = ui->focused;
    while (above && is_shown(above)) above = above->parent;
    return ui->is_focus_visible && !above && click(ui->focused);
}

bool ui_activate_nth(Ui *ui, uint32_t index) {
    FoundList controls = find_controls(ui);
    const Element *button = index < controls.count ? controls.items[index].element : NULL;
    LIST_FREE(controls);
    return click(button);
}
