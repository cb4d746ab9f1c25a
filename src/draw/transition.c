/* Chooses the shader for a transition. Each is a single quad. */
#include "draw/transition.h"

#include "draw/canvas_effects.h"

/* An absent side reads the other's texture, far from where it covers anything. */
static void set_side(Quad *quad, int side, const Picture *picture, const Picture *other) {
    static const float OUTSIDE[2] = {1, 1};
    bool absent = rect_is_empty(picture->visible);
    quad->inputs[side] = absent ? other->input : picture->input;
    if (absent) quad->inputs[side].map = (Affine){.origin = {-1, -1}};
    memcpy(quad->arguments.sharpness[side], absent ? OUTSIDE : picture->sharpness, sizeof OUTSIDE);
}

/* Turns the unit square so that its x runs in the direction of travel. */
static const Affine TRAVEL[] = {
    [FRAME_LEFT] = {{-1, 0}, {0, 1}, {1, 0}},
    [FRAME_RIGHT] = {{1, 0}, {0, 1}, {0, 0}},
    [FRAME_UP] = {{0, 1}, {-1, 0}, {1, 0}},
    [FRAME_DOWN] = {{0, 1}, {1, 0}, {0, 0}},
};

Vector transition_shift(const FrameTransition *transition, Affine box, bool of_old) {
    if (transition->kind != FRAME_PUSH && (transition->kind != FRAME_SLIDE || of_old))
        return (Vector){0};
    Vector way = affine_turn(box, affine_invert(TRAVEL[transition->direction]).across);
    double amount = transition->progress - (of_old ? 0 : 1);
    return (Vector){way.x * amount, way.y * amount};
}

static void set_wipe(Quad *quad, FrameDirection direction, uint32_t stripes, Affine box) {
    quad->shader = SHADER_WIPE;
    quad->inputs[2].map = affine_compose(affine_rect(0, 0, stripes, 1),
                                         affine_compose(TRAVEL[direction], affine_invert(box)));
}

/* Without its mask, it stays a crossfade. */
static void set_rule(Canvas *canvas, Quad *quad, const FrameTransition *transition, LayerBox box) {
    if (transition->kind == FRAME_MASKED) {
        if (!canvas_mask_transition(canvas, quad, transition->shader, box.place, box.size)) return;
    } else {
        Picture mask =
            canvas_picture(canvas, images_get(canvas->images, transition->mask), box.place);
        if (!mask.input.texture) return;
        quad->shader = SHADER_RULE;
        quad->inputs[2] = mask.input;
    }
    quad->arguments.numbers[1] = (float)transition->softness / 255;
    quad->arguments.numbers[2] = transition->reverse;
}

void transition_draw(Canvas *canvas, const FrameTransition *transition, const Picture *from,
                     const Picture *to, LayerBox box) {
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
    case FRAME_MASKED:
    case FRAME_RULE: set_rule(canvas, &quad, transition, box); break;
    case FRAME_WIPE: set_wipe(&quad, transition->direction, 1, box.place); break;
    case FRAME_BLINDS: set_wipe(&quad, transition->direction, transition->count, box.place); break;
    case FRAME_SLIDE:
    case FRAME_PUSH:
        set_wipe(&quad, transition->direction, 1, box.place);
        quad.shader = SHADER_SLIDE;
        quad.rect = rect_intersect(rect, affine_cover(box.place));
        break;
    case FRAME_THROUGH_COLOR:
        quad.shader = SHADER_THROUGH;
        quad.arguments.color = quad_color_from_frame(transition->color);
        quad.replaces &= transition->color.a >= 1;
        break;
    }
    canvas_add(canvas, &quad);
}
