#include "ui/element.h"

#include <math.h>

Element *element_add(Element *parent, const Element *desc) {
    Element *element = NEW(Element);
    *element = *desc;
    element->parent = parent;
    element->button.look = desc->button.is_disabled ? LOOK_DISABLED : LOOK_IDLE;
    element->button.changed_at = -INFINITY;
    if (parent) LIST_PUSH(parent->children, element);
    return element;
}

Element *element_add_label(Element *parent, Str words, const TextStyle *style) {
    Element *label = element_add(parent, &(Element){.kind = ELEMENT_LABEL});
    rich_text_set_plain(&label->text, words, style);
    return label;
}

void element_destroy(Element *element) {
    if (!element) return;
    LIST_EACH (child, element->children) element_destroy(*child);
    LIST_FREE(element->children);
    rich_text_free(&element->text);
    memory_free(element);
}

Rect element_content(const Element *element) {
    Rect rect = element->rect;
    Insets padding = element->padding;
    return (Rect){rect.x + padding.left, rect.y + padding.top,
                  fmaxf(rect.width - padding.left - padding.right, 0),
                  fmaxf(rect.height - padding.top - padding.bottom, 0)};
}
