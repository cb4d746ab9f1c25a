/* Records filters, mixes, masks and paints as quads. src/draw/wgsl says what each role makes of a
 * quad's maps and numbers. */
#include "draw/canvas_effects.h"

#include <stdio.h>

/* Effects may cover the screen this many times in a frame, and each counts for at least one part in
 * so many. A busy scene has a tenth of that; past it, one frame could take minutes. */
enum { SCREENFUL_LIMIT = 64, LEAST_SHARE = 64 };

static double pixel_count(PixelRect rect) {
    return rect_is_empty(rect) ? 0 : (double)(rect.right - rect.left) * (rect.bottom - rect.top);
}

/* NULL too once the frame has had its share of effects. */
static const CompiledEffect *affordable(Canvas *canvas, const FrameEffect *effect) {
    if (!effect || rect_is_empty(canvas->clip)) return NULL;
    if (canvas->effect_screenfuls < SCREENFUL_LIMIT) return effects_get(canvas->effects, effect);
    if (!canvas->effects->has_reported_excess)
        fprintf(stderr, "warning: effects cover the screen over %d times; the rest are skipped\n",
                SCREENFUL_LIMIT);
    canvas->effects->has_reported_excess = true;
    return NULL;
}

static Quad start_quad(Canvas *canvas, const FrameEffect *effect, WGPURenderPipeline pipeline,
                       PixelRect rect, Affine box, Vector size) {
    Quad quad = effect_quad(canvas->effects, effect, pipeline, size);
    quad.rect = rect_intersect(rect, canvas->clip);
    quad.effect_arguments.data =
        arena_copy(&canvas->arena, effect->arguments.data, effect->arguments.size);
    quad.inputs[2].map = affine_invert(box);
    canvas->effect_screenfuls +=
        fmax(pixel_count(quad.rect) / pixel_count(canvas->whole), 1.0 / LEAST_SHARE);
    return quad;
}

EffectScope canvas_begin_effect(Canvas *canvas, const FrameEffect *effect) {
    EffectScope scope = {effect, affordable(canvas, effect), 0};
    if (scope.compiled) scope.group = canvas_begin_group(canvas);
    return scope;
}

void canvas_end_mask(Canvas *canvas, EffectScope scope, Affine place, Vector size) {
    if (!scope.compiled) return;
    Affine box = affine_compose(place, affine_rect(0, 0, size.x, size.y));
    PixelRect area = canvas_group_area(canvas, scope.group);
    if (rect_is_empty(affine_cover(box))) area = (PixelRect){0};
    Picture content = canvas_end_group(canvas, scope.group, area);
    if (rect_is_empty(area)) return;
    Quad quad = start_quad(canvas, scope.effect, scope.compiled->main, area, box, size);
    quad.inputs[0] = content.input;
    memcpy(quad.arguments.sharpness[0], content.sharpness, sizeof content.sharpness);
    canvas_add(canvas, &quad);
}

/* Around the content, as far as the effect can read or change anything. A game's own can anywhere.
 */
static PixelRect reach(const Canvas *canvas, EffectScope scope, PixelRect content) {
    enum { DEVIATIONS = 3 };
    if (!scope.compiled->is_local) return canvas->clip;
    if (!scope.compiled->is_blur || rect_is_empty(content)) return content;
    float radius;
    memcpy(&radius, scope.effect->arguments.data, sizeof radius);
    int32_t margin = 2 + (int32_t)fmin(fmax(radius, 0) * DEVIATIONS * canvas->view.down.y, 1e6);
    return rect_intersect(canvas->clip,
                          (PixelRect){content.left - margin, content.top - margin,
                                      content.right + margin, content.bottom + margin});
}

/* For a filter or a mix, whose textures are all of the target's size and hold something in `area`.
 */
static Quad screen_quad(Canvas *canvas, EffectScope scope, PixelRect area, float opacity) {
    PixelRect screen = canvas->screen;
    Quad quad = start_quad(canvas, scope.effect, scope.compiled->main, area,
                           affine_from_pixels(screen), canvas->design_size);
    float x = 1.0f / (float)canvas->targets->width, y = 1.0f / (float)canvas->targets->height;
    quad.arguments.color = (QuadColor){(float)screen.left * x, (float)screen.top * y,
                                       (float)(screen.right - screen.left) * x,
                                       (float)(screen.bottom - screen.top) * y};
    quad.arguments.end_color =
        (QuadColor){((float)area.left + 0.5f) * x, ((float)area.top + 0.5f) * y,
                    ((float)area.right - 0.5f) * x, ((float)area.bottom - 0.5f) * y};
    quad.arguments.numbers[0] = opacity;
    /* The group that has just ended. */
    quad.inputs[0].texture = &canvas->targets[canvas->depth + 1];
    return quad;
}

/* Draws on a target that no open group uses, `level` above the current one. */
static Texture *draw_aside(Canvas *canvas, Quad quad, uint32_t level) {
    quad.replaces = true;
    canvas->depth += level;
    canvas_add(canvas, &quad);
    canvas->depth -= level;
    return &canvas->targets[canvas->depth + level];
}

static void blur_across(Canvas *canvas, Quad *quad, WGPURenderPipeline pipeline, Texture *input,
                        uint32_t level) {
    Quad first = *quad;
    first.effect = pipeline;
    first.inputs[2].texture = input;
    first.arguments.numbers[1] = 1;
    quad->inputs[2].texture = draw_aside(canvas, first, level);
}

void canvas_end_filter(Canvas *canvas, EffectScope scope) {
    if (!scope.compiled) return;
    PixelRect area = reach(canvas, scope, canvas_group_area(canvas, scope.group));
    canvas_end_group(canvas, scope.group, area);
    if (rect_is_empty(area)) return;
    Quad quad = screen_quad(canvas, scope, area, 1);
    if (scope.compiled->is_blur)
        blur_across(canvas, &quad, scope.compiled->other, quad.inputs[0].texture, 2);
    canvas_add(canvas, &quad);
}

void canvas_end_mix(Canvas *canvas, EffectScope scope, float opacity) {
    PixelRect content = canvas_group_area(canvas, scope.group),
              area = reach(canvas, scope, content);
    canvas_end_group(canvas, scope.group, area);
    if (rect_is_empty(area)) return;
    /* Nothing can read the target that it draws on, so the backdrop is a copy. */
    Quad copy = {.rect = area,
                 .shader = SHADER_IMAGE,
                 .inputs = {canvas_target_input(&canvas->targets[canvas->depth])},
                 .arguments.opacity = 1};
    canvas->reads_result |= !canvas->depth;
    Quad quad = screen_quad(canvas, scope, area, opacity);
    quad.inputs[1].texture = draw_aside(canvas, copy, 2);
    if (scope.compiled->is_blur) blur_across(canvas, &quad, quad.effect, quad.inputs[1].texture, 3);
    if (scope.compiled->is_local) quad.rect = content;
    canvas_add(canvas, &quad);
}

void canvas_paint(Canvas *canvas, const FramePaint *paint, Affine place) {
    Vector size = {paint->width, paint->height};
    Affine box = affine_compose(place, affine_rect(0, 0, size.x, size.y));
    PixelRect cover = rect_intersect(affine_cover(box), canvas->clip);
    const CompiledEffect *texture =
        rect_is_empty(cover) ? NULL : affordable(canvas, paint->texture);
    if (!texture) return;
    EffectScope mask = canvas_begin_effect(canvas, paint->mask);
    Quad quad = start_quad(canvas, paint->texture, texture->main, cover, box, size);
    bool is_upright = affine_is_upright(box);
    quad.arguments.sharpness[0][0] = is_upright ? HARD_EDGE : (float)vector_length(box.across);
    quad.arguments.sharpness[0][1] = is_upright ? HARD_EDGE : (float)vector_length(box.down);
    canvas_add(canvas, &quad);
    canvas_end_mask(canvas, mask, place, size);
}

bool canvas_mask_transition(Canvas *canvas, Quad *quad, const FrameEffect *mask, Affine box,
                            Vector size) {
    const CompiledEffect *compiled = affordable(canvas, mask);
    if (!compiled) return false;
    Quad masked = start_quad(canvas, mask, compiled->other, quad->rect, box, size);
    memcpy(masked.inputs, quad->inputs, 2 * sizeof *quad->inputs);
    memcpy(masked.arguments.sharpness, quad->arguments.sharpness, sizeof quad->arguments.sharpness);
    masked.arguments.numbers[0] = quad->arguments.numbers[0];
    *quad = masked;
    return true;
}
