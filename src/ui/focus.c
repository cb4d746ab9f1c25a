/* The focus: which control the keyboard and the gamepad act on, and how it moves. */
#include <math.h>

#include "base/sort.h"
#include "ui/ui_private.h"

enum { ARROW_SCROLL = 60 };

typedef struct {
    Element *element;
    uint64_t rank; /* Its focus order, then its position in the tree. */
} Stop;

typedef LIST(Stop) StopList;

bool element_takes_focus(const Element *element) {
    if (!element->control || element->control->is_disabled) return false;
    while (element && !element->refuses_focus && element_is_shown(element))
        element = element->parent;
    return !element;
}

static int compare_stops(const void *left, const void *right) {
    uint64_t a = ((const Stop *)left)->rank, b = ((const Stop *)right)->rank;
    return (a > b) - (a < b);
}

/* The controls within an element, in focus order. The caller frees the list. */
static StopList find_stops(Element *within) {
    ElementList controls = {0};
    StopList stops = {0};
    element_find_all(within, element_takes_focus, &controls);
    LIST_EACH (control, controls) {
        const Element *orderer = *control;
        while (orderer->parent && !orderer->has_focus_order) orderer = orderer->parent;
        LIST_PUSH(stops, (Stop){*control, (uint64_t)orderer->focus_order << 32 | stops.count});
    }
    LIST_FREE(controls);
    LIST_SORT(stops, compare_stops);
    return stops;
}

static Element *first_stop(Element *within) {
    StopList stops = find_stops(within);
    Element *first = stops.count ? stops.items[0].element : NULL;
    LIST_FREE(stops);
    return first;
}

static bool may_have_focus(const Ui *ui, const Element *element) {
    return element && element_takes_focus(element) && element_is_within(element, ui->modal);
}

/* How far apart two spans are; zero if they overlap. */
static float gap_between(float a, float a_size, float b, float b_size) {
    return fmaxf(fmaxf(a - b - b_size, b - a - a_size), 0);
}

static float centre_distance(Rect a, Rect b) {
    return hypotf(a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2);
}

static Rect transposed(Rect rect) {
    return (Rect){rect.y, rect.x, rect.height, rect.width};
}

/* INFINITY if `to` does not lie that way. Straying from the line costs more than going far. */
static float distance_toward(Rect from, Rect to, Toward toward) {
    if (toward == TOWARD_UP || toward == TOWARD_DOWN) {
        from = transposed(from);
        to = transposed(to);
    }
    float centre = to.x + to.width / 2, own_centre = from.x + from.width / 2;
    bool is_ahead = toward == TOWARD_UP || toward == TOWARD_LEFT
                        ? centre < from.x && to.x + to.width <= own_centre
                        : centre > from.x + from.width && to.x >= own_centre;
    if (!is_ahead) return INFINITY;
    return gap_between(from.x, from.width, to.x, to.width) +
           3 * gap_between(from.y, from.height, to.y, to.height) + centre_distance(from, to) / 100;
}

/* In any direction if `toward` is NULL. */
static Element *nearest_stop(Element *within, Rect from, const Toward *toward) {
    StopList stops = find_stops(within);
    Element *nearest = NULL;
    float least = INFINITY;
    LIST_EACH (stop, stops) {
        Rect to = element_on_screen(stop->element);
        float distance = toward ? distance_toward(from, to, *toward) : centre_distance(from, to);
        if (distance >= least) continue;
        least = distance;
        nearest = stop->element;
    }
    LIST_FREE(stops);
    return nearest;
}

static bool is_input(const Element *element) {
    return element->kind == ELEMENT_INPUT;
}

static void choose_input(Ui *ui) {
    Element *input = ui->focused && is_input(ui->focused) ? ui->focused : ui->typing_in;
    if (!may_have_focus(ui, input)) input = element_find_last(ui->modal, is_input);
    if (input == ui->typing_in) return;
    if (ui->typing_in) ui->typing_in->is_text_stale = true;
    buffer_truncate(&ui->composition, 0);
    ui->typing_in = input;
    ui->has_changed = true;
}

static void focus(Ui *ui, Element *control) {
    ui->focused = control;
    ui->has_changed = true;
    if (!ui->is_focus_visible) return;
    ui_bring_into_view(ui, control, 0, control->rect.height);
    if (ui->context->announce) ui->context->announce(ui->context->context, control);
}

/* Where the focus should go when the control that had it can have it no longer. */
static Element *find_heir(Ui *ui) {
    if (ui->focused && !element_is_within(ui->focused, ui->modal)) {
        if (!ui->resting_focus) ui->resting_focus = ui->focused;
        return first_stop(ui->modal);
    }
    Element *resting = ui->resting_focus;
    if (may_have_focus(ui, resting)) {
        ui->resting_focus = NULL;
        return resting;
    }
    return nearest_stop(ui->modal, ui->focused ? element_on_screen(ui->focused) : ui->lost_at,
                        NULL);
}

void ui_settle_focus(Ui *ui) {
    if ((ui->focused || ui->has_lost_focus) && !may_have_focus(ui, ui->focused)) {
        Element *heir = find_heir(ui);
        ui->focused = NULL;
        ui->is_focus_visible &= heir != NULL;
        if (heir) focus(ui, heir);
    }
    ui->has_lost_focus = false;
    if (ui->newcomer && element_is_within(ui->newcomer, ui->modal)) {
        Element *wanted = first_stop(ui->newcomer);
        if (wanted) focus(ui, wanted);
    }
    ui->newcomer = NULL;
    choose_input(ui);
}

static bool go_to(Ui *ui, Element *control) {
    if (!control) return false;
    ui->is_focus_visible = true;
    ui_drop_pointer(ui);
    ui_play(ui, control->control->style.hover_sound);
    focus(ui, control);
    return true;
}

/* The next control in focus order that is not within `skipped`. */
static Element *next_stop(Ui *ui, int direction, const Element *skipped) {
    StopList stops = find_stops(ui->modal);
    Element *next = NULL;
    uint32_t at = 0;
    while (at < stops.count && stops.items[at].element != ui->focused) at++;
    for (uint32_t tries = 0; tries < stops.count && !next; tries++) {
        at = (at + (direction > 0 ? 1 : stops.count - 1)) % stops.count;
        if (!element_is_within(stops.items[at].element, skipped)) next = stops.items[at].element;
    }
    LIST_FREE(stops);
    return next;
}

bool ui_move_focus(Ui *ui, int direction) {
    if (!ui->focused) return go_to(ui, first_stop(ui->modal));
    return go_to(ui, ui->is_focus_visible ? next_stop(ui, direction, NULL) : ui->focused);
}

static bool adjust(Ui *ui, const Element *element, int direction) {
    const Control *control = element->control;
    if (element->kind == ELEMENT_SLIDER) {
        ui_slide(ui, element, (Int128)control->value + (Int128)direction * control->step);
        return true;
    }
    if (!value_is_some(control->on_turn)) return false;
    ui_play(ui, control->style.click_sound);
    ui_call(ui, control->on_turn, value_from_int(direction), 1);
    return true;
}

bool ui_take_arrow(Ui *ui, Toward toward) {
    int direction = toward == TOWARD_UP || toward == TOWARD_LEFT ? -1 : 1;
    bool is_upright = toward == TOWARD_UP || toward == TOWARD_DOWN;
    Element *area = ui->is_focus_visible ? ui->focused : NULL;
    if (area && !is_upright && adjust(ui, area, direction)) return true;
    while (area && !area->is_spatial) area = area == ui->modal ? NULL : area->parent;
    if (area && go_to(ui, nearest_stop(area, element_on_screen(ui->focused), &toward))) return true;
    if (!area && ui_move_focus(ui, direction)) return true;
    if (is_upright && ui_scroll(ui, (float)(direction * ARROW_SCROLL))) return true;
    if (area) go_to(ui, next_stop(ui, direction, area));
    return area != NULL;
}

bool ui_reset_focus(Ui *ui) {
    bool was_visible = ui->is_focus_visible;
    ui->focused = ui->resting_focus = NULL;
    ui->is_focus_visible = ui->has_lost_focus = false;
    ui->has_changed |= was_visible;
    return was_visible;
}

bool ui_activate(Ui *ui) {
    if (!ui->is_focus_visible || !may_have_focus(ui, ui->focused)) return false;
    ui_click(ui, ui->focused);
    return true;
}
