#include "ui/mount.h"

#include <math.h>

#include "vm/number.h"

/* The fields of `Control` and of `Slider`. */
enum { CONTROL_DISABLED, CONTROL_STYLE, CONTROL_IS_ON, CONTROL_ON_CLICK, CONTROL_ON_TURN };
enum { SLIDER_VALUE = 2, SLIDER_STEP, SLIDER_ON_CHANGE, SLIDER_LOW, SLIDER_HIGH };

static float fraction_from_value(Value decimal) {
    return (float)fmin(fmax(number_to_double(decimal), -1e6), 1e6);
}

static void add_handler(Element *element, HandlerKind kind, Value input, Value closure) {
    LIST_PUSH(element->handlers, (Handler){kind, input, closure});
}

static void modify(Element *element, Value modifier) {
    Value first = value_field(modifier, 0), second = value_field(modifier, 1);
    float length = fmaxf(length_from_value(first), 0);
    switch ((ModifierKind)value_tag(modifier)) {
    case MOD_WIDTH: element->has_width = true, element->width = length; break;
    case MOD_HEIGHT: element->has_height = true, element->height = length; break;
    case MOD_MIN_WIDTH: element->least_width = length; break;
    case MOD_MAX_WIDTH: element->most_width = length; break;
    case MOD_MIN_HEIGHT: element->least_height = length; break;
    case MOD_MAX_HEIGHT: element->most_height = length; break;
    case MOD_PADDING: element->padding = insets_from_value(first); break;
    case MOD_GAP: element->gap = length; break;
    case MOD_ALIGN: element->main = value_tag(first), element->cross = value_tag(second); break;
    case MOD_GROW: element->grow = length; break;
    case MOD_BACKGROUND: element->background = paint_from_value(first); break;
    case MOD_WINDOW_GLASS: element->is_glass = true; break;
    case MOD_ACCENT: element->has_accent = true, element->accent = color_from_value(first); break;
    case MOD_OPACITY:
        element->transparency = 1 - fminf(fmaxf(fraction_from_value(first), 0), 1);
        break;
    case MOD_FADE_IN: element->fade_in = tween_from_value(first); break;
    case MOD_FOLLOW:
        element->follows_hud = true;
        element->hud_part = value_tag(first) % HUD_PART_COUNT;
        break;
    case MOD_SHIFT:
        element->shift_x = length_from_value(value_field(first, 0));
        element->shift_y = length_from_value(value_field(first, 1));
        break;
    case MOD_MAX_LINES: element->max_lines = (uint32_t)length; break;
    case MOD_CLIP: element->clips = true; break;
    case MOD_WAITING_SIGN: element->sign = value_str(first); break;
    case MOD_FOCUS_ORDER:
        element->has_focus_order = true;
        element->focus_order = (uint32_t)value_int(first);
        break;
    case MOD_NO_FOCUS: element->refuses_focus = true; break;
    case MOD_FOCUS_FIRST: element->ui->newcomer = element; break;
    case MOD_SPATIAL_FOCUS: element->is_spatial = true; break;
    case MOD_MODAL: element->is_modal = true; break;
    case MOD_FROM_END: element->scroll.starts_at_end = true; break;
    case MOD_ON_INPUT: add_handler(element, HANDLER_INPUT, first, second); break;
    case MOD_ON_BACK: add_handler(element, HANDLER_BACK, VALUE_NONE, first); break;
    case MOD_ON_FOCUS: add_handler(element, HANDLER_FOCUS, VALUE_NONE, first); break;
    }
}

/* Each of the functions that follow takes the new value of one attribute of an element. */

static Element *changed(void *target) {
    Element *element = target;
    element->ui->needs_layout = true;
    return element;
}

static void set_words(void *label, Value words) {
    changed(label)->words = words;
    changed(label)->is_text_stale = true;
}

static void set_text_style(void *target, Value style) {
    Element *label = changed(target);
    label->own_style = text_style_from_value(label->ui->context->host, style);
    label->has_own_style = label->is_text_stale = true;
}

static void set_image(void *image, Value asset) {
    changed(image)->image = value_str(asset);
}

static void set_fit(void *image, Value fit) {
    changed(image)->fit = value_tag(fit);
}

static void set_disabled(void *control, Value is_disabled) {
    changed(control)->control->is_disabled = is_disabled != 0;
}

static void set_on(void *toggle, Value is_on) {
    changed(toggle)->control->is_on = is_on != 0;
}

static void set_button_style(void *target, Value style) {
    Element *button = changed(target);
    button->control->style = button_style_from_value(button->ui->context->host, style);
    /* The look on show may borrow from the style before. */
    button->control->is_dressed = false;
}

static void set_slider_style(void *slider, Value style) {
    changed(slider)->control->slider = slider_style_from_value(style);
}

static void set_slider_value(void *slider, Value value) {
    changed(slider)->control->value = i64_from_value(value);
}

static void set_slider_step(void *slider, Value step) {
    changed(slider)->control->step = MIN(MAX(value_int(step), 1), UINT32_MAX);
}

static void watch(Element *element, Value closure, WatcherApply *apply) {
    Reactor *reactor = element->ui->context->reactor;
    watcher_create(reactor, reactor->owner, &(WatcherDesc){closure, NULL, apply, element});
}

static void watch_if_given(Element *element, Value option, WatcherApply *apply) {
    if (value_is_some(option)) watch(element, value_field(option, 0), apply);
}

static void mount_children(Element *parent, Value closures) {
    const Reactor *reactor = parent->ui->context->reactor;
    for (uint32_t i = 0; i < value_count(closures) && !reactor->has_failed; i++)
        mount_slot(parent, reactor->owner, value_field(closures, i), NULL);
}

/* `fields` is a `Control` or a `Slider`, which begin alike. */
static Control *add_control(Element *element, Value fields) {
    element->control = NEW(Control);
    element->control->style = plain_button_style(&element->ui->context->text);
    watch_if_given(element, value_field(fields, CONTROL_DISABLED), set_disabled);
    return element->control;
}

static void mount_button(Element *button, Value fields) {
    Control *control = add_control(button, fields);
    button->main = button->cross = ALIGN_CENTER;
    if (!value_is_some(value_field(fields, CONTROL_STYLE)))
        button->padding = (Insets){6, 16, 6, 16};
    control->on_click = value_field(fields, CONTROL_ON_CLICK);
    control->on_turn = value_field(fields, CONTROL_ON_TURN);
    watch_if_given(button, value_field(fields, CONTROL_STYLE), set_button_style);
    watch_if_given(button, value_field(fields, CONTROL_IS_ON), set_on);
}

static void mount_slider(Element *slider, Value fields) {
    Control *control = add_control(slider, fields);
    control->slider = plain_slider_style();
    control->step = 1;
    control->on_change = value_field(fields, SLIDER_ON_CHANGE);
    control->low = i64_from_value(value_field(fields, SLIDER_LOW));
    control->high = i64_from_value(value_field(fields, SLIDER_HIGH));
    watch_if_given(slider, value_field(fields, CONTROL_STYLE), set_slider_style);
    watch_if_given(slider, value_field(fields, SLIDER_STEP), set_slider_step);
    watch(slider, value_field(fields, SLIDER_VALUE), set_slider_value);
}

static const Element *holder_of(const Element *element) {
    while (element->kind == ELEMENT_GROUP) element = element->parent;
    return element;
}

/* A list has no box, unless it needs one for its modifiers or for its place in a layer. Then it
 * goes on in the manner of what holds it. */
static void shape_list(Element *list, bool is_show, bool has_modifiers) {
    const Element *holder = holder_of(list->parent);
    bool is_row = element_is_row(holder), flows = is_row || holder->kind == ELEMENT_COLUMN;
    if (!has_modifiers && (flows || holder->kind == ELEMENT_SCROLL)) {
        list->kind = ELEMENT_GROUP;
    } else if (!is_show) {
        list->kind = is_row ? ELEMENT_ROW : ELEMENT_COLUMN;
        list->cross = holder->cross;
        list->gap = holder->gap;
    }
}

static void mount_node(Element *element, Value node, bool has_modifiers) {
    Value first = value_field(node, 0), second = value_field(node, 1);
    NodeKind kind = value_tag(node);
    switch (kind) {
    case NODE_SCROLL: element->cross = ALIGN_STRETCH; break;
    case NODE_EACH:
    case NODE_SHOW: shape_list(element, kind == NODE_SHOW, has_modifiers); break;
    case NODE_TEXT:
        watch_if_given(element, first, set_text_style);
        watch(element, second, set_words);
        break;
    case NODE_IMAGE:
        element->fit = FIT_CONTAIN;
        watch_if_given(element, first, set_fit);
        watch(element, second, set_image);
        break;
    case NODE_MESSAGE: set_text_style(element, first); break;
    case NODE_COUNTDOWN: element->bar = paint_from_value(first); break;
    case NODE_BUTTON: mount_button(element, first); break;
    case NODE_SLIDER: mount_slider(element, first); break;
    case NODE_TEXT_INPUT:
        mount_button(element, first);
        watch(element, second, set_words);
        element->control->on_change = value_field(node, 2);
        element->control->high = value_int(value_field(node, 3));
        break;
    default: break;
    }
}

static Element *mount(Element *parent, Value value) {
    /* clang-format off */
    static const ElementKind KINDS[NODE_COUNT] = {
        [NODE_COLUMN] = ELEMENT_COLUMN, [NODE_ROW] = ELEMENT_ROW, [NODE_LAYER] = ELEMENT_LAYER,
        [NODE_EACH] = ELEMENT_COLUMN, [NODE_SHOW] = ELEMENT_FRAME, [NODE_EACH_PLACED] = ELEMENT_LAYER,
        [NODE_SCROLL] = ELEMENT_SCROLL, [NODE_TEXT] = ELEMENT_LABEL, [NODE_IMAGE] = ELEMENT_IMAGE,
        [NODE_MESSAGE] = ELEMENT_MESSAGE, [NODE_GAME_SCREEN] = ELEMENT_SCREEN,
        [NODE_OVER_WINDOW] = ELEMENT_OVER_WINDOW, [NODE_SIDE_IMAGE] = ELEMENT_SIDE_IMAGE,
        [NODE_COUNTDOWN] = ELEMENT_COUNTDOWN, [NODE_BUTTON] = ELEMENT_BUTTON,
        [NODE_SLIDER] = ELEMENT_SLIDER, [NODE_TEXT_INPUT] = ELEMENT_INPUT,
    };
    /* clang-format on */
    Value node = value_field(value, 0), modifiers = value_field(value, 1);
    NodeKind kind = value_tag(node);
    Element *element = element_add(parent, &(Element){.kind = KINDS[kind % NODE_COUNT]});
    if (kind >= NODE_COUNT) return element->kind = ELEMENT_COLUMN, element;
    mount_node(element, node, value_count(modifiers) > 0);
    for (uint32_t i = 0; i < value_count(modifiers); i++)
        modify(element, value_field(modifiers, i));
    /* Last, since a list among the children takes after this element as it has turned out. */
    if (kind <= NODE_LAYER || kind == NODE_SCROLL) mount_children(element, value_field(node, 0));
    if (kind == NODE_BUTTON) mount_children(element, value_field(node, 1));
    if (kind >= NODE_EACH && kind <= NODE_EACH_PLACED)
        mount_list(element, value_field(node, 0), value_field(node, 1));
    return element;
}

static void fill_slot(void *target, Value result) {
    Element *slot = target;
    element_clear(slot);
    if (slot->parent->kind != ELEMENT_LAYER) {
        mount(slot, result);
        return;
    }
    Value place = value_field(result, 1);
    Value point = value_field(value_field(place, 0), 0);
    Value anchor = value_field(value_field(place, 0), 1);
    mount(slot, value_field(result, 0))->placement =
        (Placement){.covers = !value_is_some(place),
                    .x = length_from_value(value_field(point, 0)),
                    .y = length_from_value(value_field(point, 1)),
                    .anchor_x = fraction_from_value(value_field(anchor, 0)),
                    .anchor_y = fraction_from_value(value_field(anchor, 1))};
}

Watcher *mount_slot(Element *parent, Watcher *owner, Value closure, const Value *argument) {
    Element *slot = element_add(parent, &(Element){.kind = ELEMENT_GROUP});
    return watcher_create(parent->ui->context->reactor, owner,
                          &(WatcherDesc){closure, argument, fill_slot, slot});
}

void mount_component(Ui *ui, Value component, const Value *argument, bool is_wrapped) {
    Reactor *reactor = ui->context->reactor;
    Value result = reactor_call(reactor, ui->scope, component, argument, argument != NULL);
    watcher_keep(ui->scope, result);
    Watcher *outer = reactor->owner;
    reactor->owner = ui->scope;
    mount(ui->root, is_wrapped ? value_field(result, 0) : result);
    reactor->owner = outer;
}
