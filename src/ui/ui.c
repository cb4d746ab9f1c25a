/* A Ui's upkeep: which look each control has, which style each text, and the layout. */
#include <math.h>

#include "ui/ui_private.h"

void ui_init(Ui *ui, UiContext *context, Watcher *scope) {
    *ui = (Ui){.context = context, .scope = scope, .text_revision = context->text_revision};
    ui->modal = ui->root = NEW(Element);
    *ui->root = (Element){.kind = ELEMENT_FRAME, .ui = ui};
    ui->needs_layout = true;
}

void ui_destroy(Ui *ui) {
    if (ui->root) element_destroy(ui->root);
    buffer_free(&ui->composition);
    *ui = (Ui){0};
}

void ui_forget(Ui *ui, const Element *element) {
    if (element == ui->focused) {
        ui->has_lost_focus = true;
        ui->lost_at = element_on_screen(element);
    }
    Element **watched[] = {&ui->hovered,       &ui->pressed,  &ui->focused,
                           &ui->resting_focus, &ui->newcomer, &ui->typing_in};
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        if (*watched[i] == element) *watched[i] = NULL;
    }
    if (element == ui->modal) ui->modal = ui->root;
    ui->needs_layout = true;
}

static float hud_opacity(const Element *element) {
    return element->follows_hud ? element->ui->context->game.opacities[element->hud_part] : 1;
}

bool element_is_shown(const Element *element) {
    return !element->is_absent && hud_opacity(element) > 0;
}

float element_opacity(const Element *element) {
    const UiContext *context = element->ui->context;
    float arrival =
        context->is_still ? 1 : tween_progress(&element->fade_in, context->now - element->born_at);
    return (1 - element->transparency) * arrival * hud_opacity(element) *
           (element->control && element->control->is_faint ? 0.5f : 1);
}

RunColor element_accent(const Element *element) {
    const Element *above = element;
    while (!above->has_accent && above->parent) above = above->parent;
    if (above->has_accent) return above->accent;
    return element_has_text(element) ? element->text.style.run.color
                                     : element->ui->context->text.run.color;
}

void element_find_all(Element *element, ElementTest *is_wanted, ElementList *found) {
    if (!element_is_shown(element)) return;
    if (is_wanted(element)) LIST_PUSH(*found, element);
    LIST_EACH (child, element->children) element_find_all(*child, is_wanted, found);
}

Element *element_find_last(Element *element, ElementTest *is_wanted) {
    if (!element_is_shown(element)) return NULL;
    for (uint32_t i = element->children.count; i-- > 0;) {
        Element *found = element_find_last(element->children.items[i], is_wanted);
        if (found) return found;
    }
    return is_wanted(element) ? element : NULL;
}

void ui_call(Ui *ui, Value handler, Value argument, uint32_t count) {
    if (value_is_some(handler))
        reactor_call(ui->context->reactor, ui->scope, value_field(handler, 0), &argument, count);
}

void ui_play(const Ui *ui, Value sound) {
    if (value_is_some(sound) && ui->context->play_sound)
        ui->context->play_sound(ui->context->context, value_field(sound, 0));
}

void ui_click(Ui *ui, const Element *control) {
    ui_play(ui, control->control->style.click_sound);
    ui_call(ui, control->control->on_click, VALUE_UNIT, 0);
}

static bool handle(Ui *ui, const Element *element, HandlerKind kind, Value input) {
    if (!element_is_shown(element)) return false;
    for (uint32_t i = element->children.count; i-- > 0;) {
        if (handle(ui, element->children.items[i], kind, input)) return true;
    }
    LIST_EACH (handler, element->handlers) {
        if (handler->kind != kind || (kind == HANDLER_INPUT && !value_equal(handler->input, input)))
            continue;
        reactor_call(ui->context->reactor, ui->scope, handler->closure, NULL, 0);
        return true;
    }
    return false;
}

bool ui_handle(Ui *ui, HandlerKind kind, Value input) {
    return handle(ui, ui->modal, kind, input);
}

static LookKind choose_look(const Ui *ui, const Element *element) {
    const Control *control = element->control;
    const bool *has = control->style.has_look;
    bool is_hovered = element == ui->hovered;
    bool is_focused = (element == ui->focused && ui->is_focus_visible) || element == ui->typing_in;
    if (control->is_disabled) return has[LOOK_DISABLED] ? LOOK_DISABLED : LOOK_IDLE;
    if (has[LOOK_PRESSED] && is_hovered && element == ui->pressed) return LOOK_PRESSED;
    if (has[LOOK_FOCUS] && is_focused) return LOOK_FOCUS;
    if (has[LOOK_HOVER] && is_hovered) return LOOK_HOVER;
    if (!control->is_on) return LOOK_IDLE;
    return has[LOOK_PRESSED] ? LOOK_PRESSED : has[LOOK_HOVER] ? LOOK_HOVER : LOOK_IDLE;
}

static void keep_moving(Ui *ui, const Tween *tween, double start) {
    if (!ui->context->is_still)
        ui->settles_at = fmax(ui->settles_at, start + tween->delay_ms + tween->length_ms);
}

/* True if the look on show is another than before. */
static bool update_look(Ui *ui, Element *element) {
    Control *control = element->control;
    const UiContext *context = ui->context;
    LookKind look = choose_look(ui, element);
    bool is_faint = control->is_disabled && look == LOOK_IDLE;
    bool is_outlined = control->is_on && !control->is_disabled && look == LOOK_IDLE;
    ui->has_changed |= is_faint != control->is_faint || is_outlined != control->is_outlined;
    control->is_faint = is_faint;
    control->is_outlined = is_outlined;
    if (!control->is_dressed || look != control->look) {
        control->left = control->shown;
        control->changed_at = control->is_dressed ? context->now : -INFINITY;
        control->look = look;
        control->is_dressed = control->is_changing = true;
        keep_moving(ui, &control->style.change, control->changed_at);
    }
    if (!control->is_changing) return false;
    const Tween *change = &control->style.change;
    double elapsed = context->is_still ? INFINITY : context->now - control->changed_at;
    control->shown =
        look_between(&control->left, &control->style.looks[look], tween_progress(change, elapsed));
    control->is_changing = elapsed < change->delay_ms + change->length_ms;
    return ui->has_changed = true;
}

static void set_text(Ui *ui, Element *element, TextStyle style) {
    const UiContext *context = ui->context;
    element->is_text_stale = false;
    ui->needs_layout = true;
    if (element->kind == ELEMENT_MESSAGE)
        style = text_style_scaled(style, context->game.text_scale);
    style.max_lines = element->max_lines;
    if (element->kind == ELEMENT_INPUT)
        ui_set_input_text(ui, element, &style);
    else if (element->kind == ELEMENT_LABEL)
        rich_text_set(&element->text, context->host, element->words, &style);
    else if (value_is_some(context->game.line))
        rich_text_set(&element->text, context->host, value_field(context->game.line, 0), &style);
    else
        rich_text_set_plain(&element->text, (Str){0}, &style);
}

/* What an element gets from those that hold it. */
typedef struct {
    const TextStyle *style;
    bool has_new_style, has_new_language, has_new_line;
} Dress;

static void dress(Ui *ui, Element *element, Dress from) {
    if (element->fade_in.length_ms > 0) keep_moving(ui, &element->fade_in, element->born_at);
    if (element->control) {
        from.has_new_style = update_look(ui, element);
        from.style = &element->control->shown.text;
    }
    bool is_message = element->kind == ELEMENT_MESSAGE;
    /* A label without `words` was set directly. */
    if (element_has_text(element) && (element->words || element->kind != ELEMENT_LABEL) &&
        (element->is_text_stale || from.has_new_language || (is_message && from.has_new_line) ||
         (from.has_new_style && !element->has_own_style)))
        set_text(ui, element, element->has_own_style ? element->own_style : *from.style);
    LIST_EACH (child, element->children) dress(ui, *child, from);
}

static void tell_of_focus(Ui *ui, Element *element, const Element *lit) {
    LIST_EACH (child, element->children) tell_of_focus(ui, *child, lit);
    if (!element->handlers.count || element->is_lit == element_is_within(lit, element)) return;
    element->is_lit ^= true;
    Value is_lit = value_from_int(element->is_lit);
    LIST_EACH (handler, element->handlers) {
        if (handler->kind == HANDLER_FOCUS)
            reactor_call(ui->context->reactor, ui->scope, handler->closure, &is_lit, 1);
    }
}

static bool is_message(const Element *element) {
    return element->kind == ELEMENT_MESSAGE;
}

static bool is_modal(const Element *element) {
    return element->is_modal;
}

static void follow_reveal(Ui *ui) {
    float revealed = ui->context->game.revealed;
    if (revealed == ui->revealed) return;
    ui->revealed = revealed;
    const Element *message = element_find_last(ui->root, is_message);
    if (!message) return;
    const TextLayout *layout = &message->text.layout;
    TextBox line =
        text_layout_line(layout, (uint32_t)fminf(ceilf(revealed), (float)layout->graphemes.count));
    float top = message->padding.top + line.y;
    ui_bring_into_view(ui, message, line.y > 0 ? top : 0, top + line.height);
}

static void dress_and_lay_out(Ui *ui) {
    const UiContext *context = ui->context;
    Dress all = {.style = &context->text,
                 .has_new_language = ui->text_revision != context->text_revision,
                 .has_new_line = ui->line_revision != context->game.line_revision};
    if (all.has_new_line) ui->revealed = -1;
    ui->text_revision = context->text_revision;
    ui->line_revision = context->game.line_revision;
    dress(ui, ui->root, all);
    if (!ui->needs_layout) return;
    element_lay_out(ui->root, context->host, context->bounds, ++ui->passes);
    ui->needs_layout = false;
    ui->has_changed = true;
}

void ui_update(Ui *ui) {
    dress_and_lay_out(ui);
    Element *modal = element_find_last(ui->root, is_modal);
    ui->modal = modal ? modal : ui->root;
    ui_settle_focus(ui);
    follow_reveal(ui);
    ui_find_hovered(ui);
    /* The layout has decided what is under the pointer, and that decides the looks. */
    dress_and_lay_out(ui);
    tell_of_focus(ui, ui->root, ui->is_focus_visible ? ui->focused : ui->hovered);
}
