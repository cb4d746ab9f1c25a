/* The two pages that stand in for the story: its ending, and an error. Each covers a layer. */
#pragma once

#include "base/diag.h"
#include "ui/element.h"

Element *card_add_ending(Element *layer, bool in_japanese);
/* `failure` may be NULL if nothing is known. */
Element *card_add_error(Element *layer, const Diagnostic *failure);
