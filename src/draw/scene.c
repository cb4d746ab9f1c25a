/* Places entities and their layers.
 *
 * An entity's box is that of its main image, or else its fill, or else its label. While the main
 * image or the label changes size, the old and the new are each anchored by their own box, so a
 * character's feet stay put, and the other layers glide from the one box to the other. */
#include "draw/scene.h"

#include "draw/canvas_effects.h"
#include "draw/field_private.h"
#include "draw/transition.h"

typedef struct {
    Canvas *canvas;
    const Scene *scene;
    const FrameEntity *entity;
    Affine camera; /* The place of the plane's design pixels. */
    Affine turn;   /* The entity's pose and stretch, about its anchor. */
    double nudge;  /* See box_place. */
} Painting;

/* The old or the new content of a layer. */
typedef struct {
    const FrameContent *content;
    Vector size; /* Zero if there is nothing. */
    CachedImage *image;
    Affine place; /* Of its own pixels. */
} Side;

typedef struct {
    const FrameLayer *layer;
    Side from, to;
} Sides;

static bool is_present(const Side *side) {
    return side->size.x > 0;
}

static CanvasText label_text(const Painting *painting, const FrameContent *content) {
    const Scene *scene = painting->scene;
    if (!scene || !scene->layout_label) return (CanvasText){0};
    return scene->layout_label(scene->context, painting->entity, content->text);
}

static void measure(const Painting *painting, const FrameContent *content, Side *side) {
    *side = (Side){.content = content};
    if (content->kind == CONTENT_IMAGE) {
        side->image = images_get(painting->canvas->images, content->path);
        if (side->image)
            side->size = (Vector){side->image->levels->width, side->image->levels->height};
    } else if (content->kind == CONTENT_PAINT) {
        side->size = (Vector){content->paint->width, content->paint->height};
    } else if (content->kind == CONTENT_LABEL) {
        const TextLayout *layout = label_text(painting, content).layout;
        if (layout) side->size = (Vector){layout->box_width, layout->box_height};
    }
}

static void measure_layer(const Painting *painting, const FrameLayer *layer, Sides *sides) {
    static const FrameContent NOTHING = {.kind = CONTENT_NOTHING};
    const FrameContent *from = transition_shows_old(&layer->transition) ? &layer->from : &NOTHING;
    sides->layer = layer;
    measure(painting, from, &sides->from);
    measure(painting, &layer->to, &sides->to);
}

static Affine unit_place(const Side *side) {
    return affine_compose(side->place, affine_rect(0, 0, side->size.x, side->size.y));
}

/* Around both sides, which are placed in the same coordinates but for a shift and a scale. It is
 * not flipped with them: a wipe travels the way that it was told to. */
static LayerBox layer_box(const Painting *painting, const Sides *sides) {
    const Side *first = is_present(&sides->to) ? &sides->to : &sides->from;
    Affine box = unit_place(first), around = affine_rect(0, 0, 1, 1);
    if (is_present(&sides->from) && is_present(&sides->to)) {
        Affine other = affine_compose(affine_invert(box), unit_place(&sides->from));
        Vector far = affine_apply(other, (Vector){1, 1});
        double left = fmin(0, other.origin.x), top = fmin(0, other.origin.y);
        around = affine_rect(left, top, fmax(1, far.x) - left, fmax(1, far.y) - top);
        box = affine_compose(box, around);
    }
    const FrameEntity *entity = painting->entity;
    if (entity && entity->flip_x) box = affine_compose(box, affine_rect(1, 0, -1, 1));
    if (entity && entity->flip_y) box = affine_compose(box, affine_rect(0, 1, 1, -1));
    return (LayerBox){box, affine_turn(around, first->size)};
}

static Picture image_picture(Canvas *canvas, const Side *side) {
    return canvas_picture(canvas, side->image, unit_place(side));
}

static void draw_side(const Painting *painting, const Side *side) {
    Canvas *canvas = painting->canvas;
    if (side->content->kind == CONTENT_PAINT) {
        canvas_paint(canvas, side->content->paint, side->place);
    } else if (side->content->kind == CONTENT_LABEL) {
        canvas_placed_text(canvas, label_text(painting, side->content), side->place, REVEAL_ALL);
    } else {
        Picture picture = image_picture(canvas, side);
        canvas_draw_picture(canvas, &picture, 1);
    }
}

/* A label or a paint has no texture for a transition to read, until it is drawn on one. */
static bool needs_drawing(const Side *side) {
    return side->content->kind == CONTENT_LABEL || side->content->kind == CONTENT_PAINT;
}

static void shift_side(Side *side, Vector by) {
    side->place.origin = (Vector){side->place.origin.x + by.x, side->place.origin.y + by.y};
}

static void draw_layer(const Painting *painting, Sides *sides) {
    Canvas *canvas = painting->canvas;
    const FrameTransition *transition = &sides->layer->transition;
    if (!transition_shows_old(transition) || !transition_shows_new(transition)) {
        draw_side(painting, transition_shows_new(transition) ? &sides->to : &sides->from);
        return;
    }
    LayerBox box = layer_box(painting, sides);
    shift_side(&sides->from, transition_shift(transition, box.place, true));
    shift_side(&sides->to, transition_shift(transition, box.place, false));
    Picture from, to;
    if (needs_drawing(&sides->from) || needs_drawing(&sides->to)) {
        uint32_t old_group = canvas_begin_group(canvas);
        draw_side(painting, &sides->from);
        uint32_t new_group = canvas_begin_group(canvas);
        draw_side(painting, &sides->to);
        PixelRect area = canvas_group_area(canvas, old_group);
        to = canvas_end_group(canvas, new_group, area);
        from = canvas_end_group(canvas, old_group, area);
    } else {
        from = image_picture(canvas, &sides->from);
        to = image_picture(canvas, &sides->to);
    }
    transition_draw(canvas, transition, &from, &to, box);
}

/* The place of a box of this size, from its top left corner. A flip mirrors it where it stands. */
static Affine box_place(const Painting *painting, Vector size) {
    const FrameEntity *entity = painting->entity;
    Vector anchor = {entity->anchor_x * size.x, entity->anchor_y * size.y};
    /* Centring an odd size would leave it between pixels, and blurred. So near its natural scale it
     * is nudged onto them, by an amount that changes smoothly as it grows. */
    Affine place = painting->turn;
    if (painting->nudge > 0) {
        place.origin.x += painting->nudge * (anchor.x - round(anchor.x));
        place.origin.y += painting->nudge * (anchor.y - round(anchor.y));
    }
    Affine corner = affine_rect((entity->flip_x ? size.x : 0) - anchor.x,
                                (entity->flip_y ? size.y : 0) - anchor.y, entity->flip_x ? -1 : 1,
                                entity->flip_y ? -1 : 1);
    return affine_compose(painting->camera, affine_compose(place, corner));
}

/* NULL if the fill, or nothing, gives the box. */
static const FrameLayer *sizing_layer(const FrameEntity *entity) {
    if (!entity->layer_count) return NULL;
    const FrameLayer *first = entity->layers, *last = first + entity->layer_count - 1;
    if (first->property == PROPERTY_IMAGE && first->part == 0) return first;
    return !entity->has_fill_size && last->property == PROPERTY_LABEL ? last : NULL;
}

static Vector size_between(const Sides *sides) {
    Vector from = sides->from.size, to = sides->to.size;
    if (!is_present(&sides->from)) return to;
    if (!is_present(&sides->to)) return from;
    double progress = sides->layer->transition.progress;
    return (Vector){from.x + (to.x - from.x) * progress, from.y + (to.y - from.y) * progress};
}

static void draw_content(const Painting *painting) {
    Canvas *canvas = painting->canvas;
    const FrameEntity *entity = painting->entity;
    Vector size = {0};
    if (entity->has_fill_size) size = (Vector){entity->fill_width, entity->fill_height};
    Affine fill = affine_rect(0, 0, size.x, size.y);
    const FrameLayer *sizing = sizing_layer(entity);
    Sides sides;
    if (sizing) {
        measure_layer(painting, sizing, &sides);
        size = size_between(&sides);
    }
    Affine place = box_place(painting, size);

    QuadColor color = quad_color_from_frame(entity->fill);
    if (!entity->has_fill_size && color.a > 0)
        canvas_fill(canvas, affine_from_pixels(canvas->screen), color);
    EffectScope mask = canvas_begin_effect(canvas, entity->effects ? entity->effects->mask : NULL);
    if (entity->has_fill_size) canvas_fill(canvas, affine_compose(place, fill), color);
    for (uint32_t i = 0; i < entity->layer_count; i++) {
        const FrameLayer *layer = &entity->layers[i];
        if (i || layer != sizing) measure_layer(painting, layer, &sides);
        sides.from.place = sides.to.place = place;
        if (layer == sizing && is_present(&sides.from) && is_present(&sides.to)) {
            sides.from.place = box_place(painting, sides.from.size);
            sides.to.place = box_place(painting, sides.to.size);
        }
        draw_layer(painting, &sides);
    }
    canvas_end_mask(canvas, mask, place, size);
}

/* As most of a crowd are: one image at rest, and nothing else. */
static bool is_bare_image(const FrameEntity *entity) {
    const FrameLayer *layer = entity->layers;
    return entity->layer_count == 1 && layer == sizing_layer(entity) && !entity->has_fill_size &&
           !(entity->fill.a > 0) && layer->to.kind == CONTENT_IMAGE &&
           !transition_shows_old(&layer->transition) && transition_shows_new(&layer->transition);
}

static void draw_bare_image(const Painting *painting) {
    Side side;
    measure(painting, &painting->entity->layers->to, &side);
    side.place = box_place(painting, side.size);
    draw_side(painting, &side);
}

static void draw_entity(const Painting *painting) {
    static const FrameEffects NO_EFFECTS;
    Canvas *canvas = painting->canvas;
    const FrameEntity *entity = painting->entity;
    const FrameEffects *effects = entity->effects ? entity->effects : &NO_EFFECTS;
    if (!entity->effects && entity->opacity >= 1) {
        if (is_bare_image(entity))
            draw_bare_image(painting);
        else
            draw_content(painting);
        return;
    }
    /* A mix applies the opacity itself. */
    EffectScope mix = canvas_begin_effect(canvas, effects->mix);
    if (!mix.compiled) canvas_push_opacity(canvas, entity->opacity);
    EffectScope filter = canvas_begin_effect(canvas, effects->filter);
    draw_content(painting);
    canvas_end_filter(canvas, filter);
    if (mix.compiled)
        canvas_end_mix(canvas, mix, entity->opacity);
    else
        canvas_pop(canvas);
}

static void draw_planes(Canvas *canvas, const Scene *scene, Affine camera, bool over_window) {
    const FramePose *poses = canvas_solve_poses(canvas, scene->frame, over_window);
    bool owes_field = !over_window;
    for (uint32_t i = 0; i < scene->frame->entities.count; i++) {
        const FrameEntity *entity = &scene->frame->entities.items[i];
        if (gpu_failed(canvas->images->painter->gpu)) return;
        if (owes_field && entity->plane != PLANE_BACKGROUND) {
            canvas_field_layer(canvas, &scene->frame->field, camera);
            owes_field = false;
        }
        if (!entity_is_seen(entity, over_window)) continue;
        FramePose pose = poses ? poses[i] : entity->pose;
        Affine turn = affine_compose(affine_pose(pose.x, pose.y, pose.scale, pose.rotation),
                                     affine_rect(0, 0, entity->stretch_x, entity->stretch_y));
        draw_entity(
            &(Painting){canvas, scene, entity, camera, turn, 1 - 2 * fabs((double)pose.scale - 1)});
    }
    if (owes_field) canvas_field_layer(canvas, &scene->frame->field, camera);
}

void scene_draw_under_window(Canvas *canvas, const Scene *scene) {
    FramePose pose = scene->frame->camera;
    Vector centre = {canvas->design_size.x / 2, canvas->design_size.y / 2};
    Affine camera =
        affine_compose(affine_pose(centre.x + pose.x, centre.y + pose.y, pose.scale, pose.rotation),
                       affine_rect(-centre.x, -centre.y, 1, 1));
    EffectScope filter = canvas_begin_effect(canvas, scene->frame->filter);
    /* What no entity covers is black, to a filter as to the eye. */
    if (filter.compiled)
        canvas_fill(canvas, affine_from_pixels(canvas->screen), quad_color(0, 0, 0, 1));
    draw_planes(canvas, scene, affine_compose(canvas->view, camera), false);
    canvas_end_filter(canvas, filter);
}

void scene_draw_over_window(Canvas *canvas, const Scene *scene) {
    draw_planes(canvas, scene, canvas->view, true);
}

static void stand_in(const Canvas *canvas, Side *side, CanvasRect rect) {
    if (!is_present(side)) return;
    double scale = fmin(1, fmin(rect.width / side->size.x, rect.height / side->size.y));
    Affine place = affine_pose(round(rect.x + (rect.width - side->size.x * scale) / 2),
                               round(rect.y + rect.height - side->size.y * scale), scale, 0);
    side->place = affine_compose(canvas->view, place);
}

void scene_draw_layer(Canvas *canvas, const FrameLayer *layer, CanvasRect rect) {
    Painting painting = {.canvas = canvas};
    Sides sides;
    measure_layer(&painting, layer, &sides);
    stand_in(canvas, &sides.from, rect);
    stand_in(canvas, &sides.to, rect);
    draw_layer(&painting, &sides);
}
