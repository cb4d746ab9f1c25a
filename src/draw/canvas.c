/* Records boxes, pictures and groups as quads, leaving out what cannot be seen. */
#include "draw/canvas_private.h"

/* A screen full of small outlined text has a tenth of this. */
enum { QUAD_LIMIT = 1 << 17 };

static void set_screen(Canvas *canvas, PixelRect screen) {
    Affine to_unit = affine_rect(0, 0, 1 / canvas->design_size.x, 1 / canvas->design_size.y);
    canvas->view = affine_compose(affine_from_pixels(screen), to_unit);
    canvas->screen = screen;
}

void canvas_reset(Canvas *canvas, uint32_t width, uint32_t height, PixelRect screen) {
    for (Texture *target = canvas->targets; target < canvas->targets + TARGET_COUNT; target++) {
        if (target->width != width || target->height != height) texture_release(target);
        target->width = width;
        target->height = height;
    }
    set_screen(canvas, screen);
    canvas->whole = canvas->clip = screen;
    canvas->depth = canvas->fading = canvas->scopes.count = canvas->quads.count = 0;
    canvas->effect_screenfuls = 0;
    canvas->reads_result = false;
    arena_reset(&canvas->arena);
}

void canvas_free(Canvas *canvas) {
    for (size_t i = 0; i < TARGET_COUNT; i++) texture_release(&canvas->targets[i]);
    texture_release(&canvas->states);
    arena_destroy(&canvas->arena);
    LIST_FREE(canvas->scopes);
    LIST_FREE(canvas->quads);
}

void canvas_add(Canvas *canvas, const Quad *quad) {
    PixelRect rect = rect_intersect(quad->rect, canvas->clip);
    if (rect_is_empty(rect)) return;
    bool hides_all = quad->replaces && rect_contains(rect, canvas->whole);
    if (hides_all && !canvas->depth && !canvas->fading) canvas->quads.count = 0;
    if (canvas->quads.count >= QUAD_LIMIT) {
        gpu_fail(canvas->images->painter->gpu,
                 "a frame shows more than %d glyphs, images and boxes", QUAD_LIMIT);
        return;
    }
    LIST_RESERVE(canvas->quads, canvas->quads.count + 1);
    Quad *added = &canvas->quads.items[canvas->quads.count++];
    *added = *quad;
    added->rect = rect;
    added->target = &canvas->targets[canvas->depth];
}

static Quad solid_quad(PixelRect rect, QuadColor color, QuadColor end_color) {
    return (Quad){.rect = rect,
                  .shader = SHADER_SOLID,
                  .arguments = {.color = color, .end_color = end_color, .opacity = 1}};
}

/* Gives a solid quad the smooth outline of the placed unit square. Lengths are in pixels. */
static void give_shape(Quad *quad, Affine place, double radius, double border_width) {
    double width = vector_length(place.across), height = vector_length(place.down);
    quad->shader = SHADER_SHAPE;
    quad->inputs[0].map =
        affine_compose(affine_rect(-width / 2, -height / 2, width, height), affine_invert(place));
    float *numbers = quad->arguments.numbers;
    numbers[0] = (float)width / 2;
    numbers[1] = (float)height / 2;
    numbers[2] = (float)fmin(radius, fmin(width, height) / 2);
    numbers[3] = (float)border_width;
}

void canvas_fill(Canvas *canvas, Affine place, QuadColor color) {
    Quad quad = solid_quad(affine_cover(place), color, color);
    if (color.a <= 0 || rect_is_empty(quad.rect)) return;
    if (affine_is_upright(place))
        quad.replaces = color.a >= 1;
    else
        give_shape(&quad, place, 0, 0);
    canvas_add(canvas, &quad);
}

static PixelRect to_pixels(const Canvas *canvas, CanvasRect rect) {
    if (!(rect.width > 0 && rect.height > 0)) return (PixelRect){0};
    return affine_cover(
        affine_compose(canvas->view, affine_rect(rect.x, rect.y, rect.width, rect.height)));
}

void canvas_box(Canvas *canvas, const CanvasBox *box) {
    CanvasColor end_color = box->gradient ? box->end_color : box->color;
    bool bordered = box->border_width > 0 && box->border_color.a;
    Quad quad = solid_quad(to_pixels(canvas, box->rect), quad_color_from_bytes(box->color),
                           quad_color_from_bytes(end_color));
    if (rect_is_empty(quad.rect) || !(box->color.a || end_color.a || bordered)) return;

    Affine place = affine_from_pixels(quad.rect);
    Affine along = {.across.x = box->gradient == GRADIENT_RIGHT,
                    .down.x = box->gradient == GRADIENT_DOWN};
    quad.inputs[1].map = affine_compose(along, affine_invert(place));
    if (box->radius > 0 || bordered) {
        double scale = canvas->view.down.y;
        give_shape(&quad, place, fmax(box->radius, 0) * scale,
                   bordered ? fmax(1, round(box->border_width * scale)) : 0);
        quad.arguments.border_color = quad_color_from_bytes(box->border_color);
    }
    canvas_add(canvas, &quad);
}

static bool is_whole(double value) {
    return fabs(value - round(value)) < 1e-3;
}

static bool falls_on_pixels(Affine place, const Texture *texture) {
    return affine_is_upright(place) && is_whole(place.origin.x) && is_whole(place.origin.y) &&
           fabs(fabs(place.across.x) - texture->width) < 1e-3 &&
           fabs(fabs(place.down.y) - texture->height) < 1e-3;
}

/* The part of the unit square where the image may show, once filtering has spread it. */
static Affine visible_part(const CachedImage *image, const Texture *level) {
    double width = image->levels[0].width, height = image->levels[0].height;
    double spread_x = 2.0 / level->width, spread_y = 2.0 / level->height;
    double left = fmax(0, image->visible.left / width - spread_x);
    double top = fmax(0, image->visible.top / height - spread_y);
    return affine_rect(left, top, fmin(1, image->visible.right / width + spread_x) - left,
                       fmin(1, image->visible.bottom / height + spread_y) - top);
}

Picture canvas_texture_picture(Canvas *canvas, Texture *texture, Affine place) {
    PixelRect cover = rect_intersect(affine_cover(place), canvas->clip);
    if (rect_is_empty(cover)) return (Picture){0};
    Picture picture = {
        .input = {texture, falls_on_pixels(place, texture), affine_invert(place)},
        .visible = cover,
        .sharpness = {(float)vector_length(place.across), (float)vector_length(place.down)},
        .opaque = true,
    };
    if (affine_is_upright(place)) {
        picture.solid = cover;
        picture.sharpness[0] = picture.sharpness[1] = HARD_EDGE;
    }
    return picture;
}

Picture canvas_picture(Canvas *canvas, CachedImage *image, Affine place) {
    PixelRect cover = rect_intersect(affine_cover(place), canvas->clip);
    if (!image || rect_is_empty(cover)) return (Picture){0};
    double width = vector_length(place.across), height = vector_length(place.down);
    /* By the axis that shrinks less, so that a picture squeezed one way stays sharp the other. */
    double shrink = fmin(image->levels[0].width / width, image->levels[0].height / height);
    Texture *level = images_level(canvas->images, image, shrink);
    Picture picture = canvas_texture_picture(canvas, level, place);
    picture.visible =
        rect_intersect(cover, affine_cover(affine_compose(place, visible_part(image, level))));
    picture.opaque = image->opaque;
    return picture;
}

void canvas_draw_picture(Canvas *canvas, const Picture *picture, float opacity) {
    bool solid = rect_contains(picture->solid, picture->visible);
    canvas_add(canvas,
               &(Quad){
                   .rect = picture->visible,
                   .shader = solid ? SHADER_IMAGE : SHADER_EDGED_IMAGE,
                   .replaces = solid && picture->opaque && opacity >= 1,
                   .inputs = {picture->input},
                   .arguments = {.sharpness = {{picture->sharpness[0], picture->sharpness[1]}},
                                 .opacity = opacity},
               });
}

void canvas_image(Canvas *canvas, Str path, CanvasRect rect) {
    PixelRect pixels = to_pixels(canvas, rect);
    if (rect_is_empty(rect_intersect(pixels, canvas->clip))) return;
    Picture picture =
        canvas_picture(canvas, images_get(canvas->images, path), affine_from_pixels(pixels));
    canvas_draw_picture(canvas, &picture, 1);
}

/* A group opens with a quad that wipes only as much of its target as it turns out to need. */
uint32_t canvas_begin_group(Canvas *canvas) {
    LIST_PUSH(canvas->quads, (Quad){.target = &canvas->targets[++canvas->depth],
                                    .shader = SHADER_SOLID,
                                    .replaces = true});
    return canvas->quads.count - 1;
}

PixelRect canvas_group_area(const Canvas *canvas, uint32_t group) {
    PixelRect area = {0};
    for (uint32_t i = group; i < canvas->quads.count; i++)
        area = rect_union(area, canvas->quads.items[i].rect);
    return area;
}

Picture canvas_end_group(Canvas *canvas, uint32_t group, PixelRect area) {
    Texture *target = &canvas->targets[canvas->depth--];
    canvas->quads.items[group].rect = area;
    if (rect_is_empty(area)) {
        canvas->quads.count = group;
        return (Picture){0};
    }
    return (Picture){
        .input = canvas_target_input(target),
        .visible = area,
        .solid = area,
        .sharpness = {HARD_EDGE, HARD_EDGE},
    };
}

void canvas_push_clip(Canvas *canvas, CanvasRect rect) {
    canvas_push_opacity(canvas, 1);
    canvas->clip = rect_intersect(canvas->clip, to_pixels(canvas, rect));
}

void canvas_push_view(Canvas *canvas, CanvasRect rect) {
    canvas_push_clip(canvas, rect);
    if (!rect_is_empty(canvas->clip)) set_screen(canvas, to_pixels(canvas, rect));
}

void canvas_push_opacity(Canvas *canvas, float opacity) {
    CanvasScope scope = {.screen = canvas->screen,
                         .clip = canvas->clip,
                         .opacity = 1,
                         .first_quad = canvas->quads.count};
    if (!(opacity > 0)) {
        canvas->clip = (PixelRect){0};
    } else if (opacity < 1) {
        scope.opacity = opacity;
        scope.grouped = canvas->fading++ < OPACITY_DEPTH_LIMIT;
        if (scope.grouped) canvas_begin_group(canvas);
    }
    LIST_PUSH(canvas->scopes, scope);
}

void canvas_pop(Canvas *canvas) {
    CanvasScope scope = LIST_POP(canvas->scopes);
    canvas->clip = scope.clip;
    if (memcmp(&scope.screen, &canvas->screen, sizeof scope.screen) != 0)
        set_screen(canvas, scope.screen);
    if (scope.opacity >= 1) return;
    canvas->fading--;
    uint32_t first = scope.first_quad;
    if (scope.grouped && canvas->quads.count != first + 2) {
        Picture picture = canvas_end_group(canvas, first, canvas_group_area(canvas, first));
        canvas_draw_picture(canvas, &picture, scope.opacity);
        return;
    }
    if (scope.grouped) {
        /* One quad cannot overlap itself, so it needs no group. */
        Quad only = LIST_LAST(canvas->quads);
        canvas_end_group(canvas, first, (PixelRect){0});
        only.replaces = false;
        canvas_add(canvas, &only);
    }
    for (uint32_t i = first; i < canvas->quads.count; i++) {
        Quad *quad = &canvas->quads.items[i];
        if (quad->target != &canvas->targets[canvas->depth]) continue;
        quad->arguments.opacity *= scope.opacity;
        quad->replaces = false;
    }
}
