/* Flat drawing, in design pixels with y down. Each call paints over the earlier ones. Calls only
 * record; renderer_end does the drawing. Nothing passed in is kept beyond the call. */
#pragma once

#include "text/layout.h"

typedef struct Canvas Canvas;

typedef RunColor CanvasColor;

typedef struct {
    float x, y, width, height;
} CanvasRect;

typedef enum { GRADIENT_NONE, GRADIENT_DOWN, GRADIENT_RIGHT } Gradient;

/* Edges fall on whole device pixels, so they are sharp at any window size. */
typedef struct {
    CanvasRect rect;
    CanvasColor color;
    Gradient gradient; /* From `color` to `end_color`. */
    CanvasColor end_color;
    float radius;
    float border_width; /* Inside the rectangle, over its colour. */
    CanvasColor border_color;
} CanvasBox;

void canvas_box(Canvas *canvas, const CanvasBox *box);
/* Stretches the image at an asset path over `rect`. One that cannot be loaded draws nothing. */
void canvas_image(Canvas *canvas, Str path, CanvasRect rect);

typedef struct {
    const TextLayout *layout;
    const TextRun *runs; /* Those that it was laid out from, for their colours. */
} CanvasText;

#define REVEAL_ALL 1e9f

/* Draws a layout with its top left corner at (x, y). Only the first `revealed` graphemes show; a
 * fraction is the opacity of the next. */
void canvas_text(Canvas *canvas, CanvasText text, float x, float y, float revealed);

/* Both last until the matching canvas_pop, and combine with those already pushed. Opacity applies
 * to all that is drawn meanwhile as one picture, so overlapping things do not show through each
 * other. An opacity of 0 or 1 costs nothing. */
void canvas_push_opacity(Canvas *canvas, float opacity);
void canvas_push_clip(Canvas *canvas, CanvasRect rect);
/* Until the matching canvas_pop, the whole design resolution is fitted into `rect`, and clipped. */
void canvas_push_view(Canvas *canvas, CanvasRect rect);
void canvas_pop(Canvas *canvas);
