/* Draws fields. Each is rendered to a picture of its own, which the canvas then treats as any
 * other, so transitions and filters work on it. */
#pragma once

#include "draw/canvas.h"
#include "field/view.h"

/* Over the whole design resolution. */
void canvas_field(Canvas *canvas, const FieldView *view);
