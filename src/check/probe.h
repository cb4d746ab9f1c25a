/* Measures the room that a laid-out interface has for the text of one element, by trying texts of
 * other sizes in it. */
#pragma once

#include "check/rooms.h"
#include "ui/ui.h"

/* A box that has a least height counts as being just that high, whether or not it could grow or
 * scroll. Only the holders up to `outermost` bound the text, and the screen if that is the root.
 * The tree is left changed. */
Room probe_room(Ui *ui, Element *element, const Element *outermost);
