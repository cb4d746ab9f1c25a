/* Private: what the parts of a Ui share. */
#pragma once

#include "ui/ui.h"
#include "vm/number.h"

typedef LIST(Element *) ElementList;
typedef bool ElementTest(const Element *element);

/* Whether it can take input. Mere transparency does not stop it. */
bool element_is_shown(const Element *element);
/* Adds those at and below `element` that show and pass the test, from back to front. */
void element_find_all(Element *element, ElementTest *is_wanted, ElementList *found);
/* The frontmost of them, or NULL. */
Element *element_find_last(Element *element, ElementTest *is_wanted);
bool element_takes_focus(const Element *element);

/* `handler` is an Option of a closure that takes `count` arguments, at most one. */
void ui_call(Ui *ui, Value handler, Value argument, uint32_t count);
/* `sound` is an Option. */
void ui_play(const Ui *ui, Value sound);
void ui_click(Ui *ui, const Element *control);
/* Reports a slider's new value, held within its range, unless that is the one it has. */
void ui_slide(Ui *ui, const Element *slider, Int128 value);

/* Each follows a layout. */
void ui_find_hovered(Ui *ui);
void ui_settle_focus(Ui *ui);
/* Scrolls whatever holds the element until its part from `top` to `bottom` shows. */
void ui_bring_into_view(Ui *ui, const Element *element, float top, float bottom);
/* Sets the text of an input, with the composition after it if it has the keyboard. */
void ui_set_input_text(Ui *ui, Element *input, const TextStyle *style);
