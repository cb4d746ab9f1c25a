#include "draw/canvas_sprites.h"

#include "draw/canvas_private.h"

/* `box` is in the sprite's own pixels, about its pose. */
static Affine place_box(const Canvas *canvas, const SpritePose *pose, Affine box) {
    double c = cos(pose->radians), s = sin(pose->radians);
    Affine turn = {{c * pose->scale_x, s * pose->scale_x},
                   {-s * pose->scale_y, c * pose->scale_y},
                   {pose->x, pose->y}};
    return affine_compose(canvas->view, affine_compose(turn, box));
}

static Affine place_centred(const Canvas *canvas, const SpritePose *pose, double width,
                            double height) {
    return place_box(canvas, pose, affine_rect(-width / 2, -height / 2, width, height));
}

void sprite_draw_image(SpriteBrush *brush, const SpritePose *pose, Str path) {
    Canvas *canvas = brush->canvas;
    if (path.data != brush->path.data) brush->image = images_get(canvas->images, path);
    brush->path = path;
    CachedImage *image = brush->image;
    if (!image) return;
    Picture picture = canvas_picture(
        canvas, image, place_centred(canvas, pose, image->levels->width, image->levels->height));
    canvas_draw_picture(canvas, &picture, pose->opacity);
}

void sprite_draw_block(SpriteBrush *brush, const SpritePose *pose, double width, double height,
                       CanvasColor color) {
    color.a = (uint8_t)lroundf((float)color.a * pose->opacity);
    canvas_fill(brush->canvas, place_centred(brush->canvas, pose, width, height),
                quad_color_from_bytes(color));
}

void sprite_draw_text(SpriteBrush *brush, const SpritePose *pose, CanvasText text, double anchor) {
    const TextLayout *layout = text.layout;
    if (!layout || pose->scale_x == 0 || pose->scale_y == 0) return;
    Affine corner = affine_rect(-anchor * layout->box_width, -layout->box_height / 2, 1, 1);
    canvas_push_opacity(brush->canvas, pose->opacity);
    canvas_placed_text(brush->canvas, text, place_box(brush->canvas, pose, corner), REVEAL_ALL);
    canvas_pop(brush->canvas);
}
