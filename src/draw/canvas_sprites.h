/* Things that move freely: placed by their centres, between pixels, at any angle. */
#pragma once

#include "draw/canvas.h"

typedef struct {
    double x, y, radians, scale_x, scale_y;
    float opacity;
} SpritePose;

/* Begin a run of them with the canvas alone set. It lasts for one frame. */
typedef struct {
    Canvas *canvas;
    /* Neighbours mostly have one image, which is then looked up once. */
    Str path;
    void *image;
} SpriteBrush;

/* The path must last as long as the brush. */
void sprite_draw_image(SpriteBrush *brush, const SpritePose *pose, Str path);
void sprite_draw_block(SpriteBrush *brush, const SpritePose *pose, double width, double height,
                       CanvasColor color);
/* `anchor` is the fraction of its width that lies left of the pose. */
void sprite_draw_text(SpriteBrush *brush, const SpritePose *pose, CanvasText text, double anchor);
