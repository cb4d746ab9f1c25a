/* Draws the stage's frame description on a canvas. */
#pragma once

#include "draw/canvas.h"
#include "stage/frame.h"

/* Lays out the text of one of an entity's labels, in its label_style and label_width. The result
 * need only last until the next call, and may be asked for more than once a frame. A NULL layout
 * draws nothing. */
typedef CanvasText LabelLayout(void *context, const FrameEntity *entity, Value text);

typedef struct {
    const StageFrame *frame;
    LabelLayout *layout_label;
    void *context;
} Scene;

/* The planes Background, Stage and Front, through the camera. */
void scene_draw_under_window(Canvas *canvas, const Scene *scene);
/* The plane OverWindow. */
void scene_draw_over_window(Canvas *canvas, const Scene *scene);

/* Draws one layer of images, such as the side image. Each image keeps its shape, shrinks if it is
 * too large for `rect`, and stands on the middle of the bottom edge. */
void scene_draw_layer(Canvas *canvas, const FrameLayer *layer, CanvasRect rect);
