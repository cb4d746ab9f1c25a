/* Chooses the shader for a transition. Each is a single quad. */
#include "draw/transition.h"

/* An absent side reads the other's texture, far from where it covers anything. */
static void set_side(Quad *quad, int side, const Picture *picture, const Picture *other) {
    static const float OUTSIDE[2] = {1, 1};
    bool absent = rect_is_empty(picture->visible);
    quad->inputs[side] = absent ? other->input : picture->input;
    if (absent) quad->inputs[side].map = (Affine){.origin = {-1, -1}};
    memcpy(quad->arguments.sharpness[side], absent ? OUTSIDE : picture->sharpness, sizeof OUTSIDE);
}

static void set_wipe(Quad *quad, FrameDirection direction, uint32_t stripes, Affine box) {
    static const Affine TRAVEL[] = {
        [FRAME_LEFT] = {.across.x = -1, .origin.x = 1},
        [FRAME_RIGHT] = {.across.x = 1},
        [FRAME_UP] = {.down.x = -1, .origin.x = 1},
        [FRAME_DOWN] = {.down.x = 1},
    };
    quad->shader = SHADER_WIPE;
    quad->inputs[2].map = affine_compose(affine_rect(0, 0, stripes, 0),
                                         affine_compose(TRAVEL[direction], affine_invert(box)));
}

/* Without its mask, it stays a crossfade. */
static void set_rule(Canvas *canvas, Quad *quad, const FrameTransition *transition, Affine box) {
    Picture mask = canvas_picture(canvas, images_get(canvas->images, transition->mask), box);
    if (!mask.input.texture) return;
    quad->shader = SHADER_RULE;
    quad->inputs[2] = mask.input;
    quad->arguments.numbers[1] = (float)transition->softness / 255;
    quad->arguments.numbers[2] = transition->reverse;
}

void transition_draw(Canvas *canvas, const FrameTransition *transition, const Picture *from,
                     const Picture *to, Affine box) {
    if (!transition_shows_old(transition) || !transition_shows_new(transition)) {
        canvas_draw_picture(canvas, transition_shows_new(transition) ? to : from, 1);
        return;
    }
    float progress = transition->progress;
    PixelRect rect = rect_union(from->visible, to->visible);
    if (rect_is_empty(rect)) return;
    bool solid = rect_contains(from->solid, rect) && rect_contains(to->solid, rect);
    Quad quad = {.rect = rect,
                 .shader = solid ? SHADER_FADE : SHADER_EDGED_FADE,
                 .replaces = solid && from->opaque && to->opaque,
                 .arguments = {.numbers = {progress}, .opacity = 1}};
    set_side(&quad, 0, from, to);
    set_side(&quad, 1, to, from);
    switch (transition->kind) {
    case FRAME_CUT: break;
    case FRAME_CROSSFADE:
        if (!rect_is_empty(from->visible) && !rect_is_empty(to->visible)) break;
        canvas_draw_picture(canvas, from, 1 - progress);
        canvas_draw_picture(canvas, to, progress);
        return;
    case FRAME_RULE: set_rule(canvas, &quad, transition, box); break;
    case FRAME_WIPE: set_wipe(&quad, transition->direction, 1, box); break;
    case FRAME_BLINDS: set_wipe(&quad, transition->direction, transition->count, box); break;
    case FRAME_THROUGH_COLOR:
        quad.shader = SHADER_THROUGH;
        quad.arguments.color = quad_color_from_frame(transition->color);
        quad.replaces &= transition->color.a >= 1;
        break;
    }
    canvas_add(canvas, &quad);
}
