#include "ui/element.h"

#include <math.h>

#include "ui/ui.h"

Element *element_add(Element *parent, const Element *desc) {
    Element *element = NEW(Element);
    *element = *desc;
    element->parent = parent;
    element->ui = parent->ui;
    LIST_PUSH(parent->children, element);
    element->identity = ++element->ui->context->elements_made;
    element->born_at = element->ui->context->now;
    element->ui->needs_layout = true;
    return element;
}

Element *element_add_label(Element *parent, Str words, const TextStyle *style) {
    Element *label = element_add(parent, &(Element){.kind = ELEMENT_LABEL});
    rich_text_set_plain(&label->text, words, style);
    return label;
}

void element_clear(Element *element) {
    while (element->children.count) element_destroy(LIST_POP(element->children));
}

void element_destroy(Element *element) {
    element_clear(element);
    ui_forget(element->ui, element);
    LIST_FREE(element->children);
    LIST_FREE(element->flow);
    LIST_FREE(element->handlers);
    rich_text_free(&element->text);
    memory_free(element->control);
    memory_free(element);
}

bool element_is_within(const Element *element, const Element *ancestor) {
    while (element && element != ancestor) element = element->parent;
    return element != NULL;
}

Rect element_content(const Element *element) {
    Rect rect = element->rect;
    Insets padding = element->padding;
    return (Rect){rect.x + padding.left, rect.y + padding.top,
                  fmaxf(rect.width - padding.left - padding.right, 0),
                  fmaxf(rect.height - padding.top - padding.bottom, 0)};
}

Rect element_on_screen(const Element *element) {
    Rect rect = element->rect;
    for (const Element *above = element->parent; above; above = above->parent)
        rect.y -= above->scroll.offset;
    return rect;
}

Rect slider_track(const Element *slider) {
    const SliderStyle *style = &slider->control->slider;
    Rect box = element_content(slider);
    float thickness = fmaxf(roundf(style->thumb_height / 6), 1) * 2;
    return (Rect){box.x + style->thumb_width / 2, box.y + (box.height - thickness) / 2,
                  fmaxf(box.width - style->thumb_width, 0), thickness};
}

Rect slider_thumb(const Element *slider) {
    const Control *control = slider->control;
    Rect track = slider_track(slider);
    double span = (double)control->high - (double)control->low;
    double along = span > 0 ? ((double)control->value - (double)control->low) / span : 0;
    float width = control->slider.thumb_width, height = control->slider.thumb_height;
    return (Rect){track.x + track.width * (float)fmin(fmax(along, 0), 1) - width / 2,
                  track.y + (track.height - height) / 2, width, height};
}

Rect scroll_bar(const Element *scroll) {
    enum { WIDTH = 5 };
    Rect box = scroll->rect;
    return (Rect){box.x + box.width - WIDTH, box.y, WIDTH, box.height};
}

Rect scroll_thumb(const Element *scroll) {
    enum { LEAST_THUMB = 24 };
    Rect thumb = scroll_bar(scroll);
    float whole = thumb.height;
    thumb.height = fminf(fmaxf(whole * whole / (whole + scroll->scroll.range), LEAST_THUMB), whole);
    thumb.y += (whole - thumb.height) * scroll->scroll.offset / scroll->scroll.range;
    return thumb;
}
