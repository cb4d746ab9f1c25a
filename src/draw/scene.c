/* Places entities and their layers.
 *
 * An entity's box is that of its main image, or else its fill, or else its label. While the main
 * image or the label changes size, the old and the new are each anchored by their own box, so a
 * character's feet stay put, and the other layers glide from the one box to the other. */
#include "draw/scene.h"

#include "draw/transition.h"

typedef struct {
    Canvas *canvas;
    const Scene *scene;
    const FrameEntity *entity;
    Affine camera; /* The place of the plane's design pixels. */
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
    if (!scene || !scene->layout_label || content->kind != CONTENT_LABEL) return (CanvasText){0};
    return scene->layout_label(scene->context, painting->entity, content->text);
}

static Side measure(const Painting *painting, const FrameContent *content) {
    Side side = {.content = content};
    if (content->kind == CONTENT_IMAGE) {
        side.image = images_get(painting->canvas->images, content->path);
        if (side.image) side.size = (Vector){side.image->levels->width, side.image->levels->height};
    }
    const TextLayout *layout = label_text(painting, content).layout;
    if (layout) {
        float wrap = painting->entity->label_width;
        side.size = (Vector){wrap > 0 && isfinite(wrap) ? wrap : layout->width, layout->height};
    }
    return side;
}

static Sides measure_layer(const Painting *painting, const FrameLayer *layer) {
    static const FrameContent NOTHING = {.kind = CONTENT_NOTHING};
    const FrameContent *from = transition_shows_old(&layer->transition) ? &layer->from : &NOTHING;
    return (Sides){layer, measure(painting, from), measure(painting, &layer->to)};
}

static Affine unit_place(const Side *side) {
    return affine_compose(side->place, affine_rect(0, 0, side->size.x, side->size.y));
}

/* Around both sides, which are placed in the same coordinates but for a shift and a scale. It is
 * not flipped with them: a wipe travels the way that it was told to. */
static Affine layer_box(const Painting *painting, const Sides *sides) {
    Affine box = unit_place(is_present(&sides->to) ? &sides->to : &sides->from);
    if (is_present(&sides->from) && is_present(&sides->to)) {
        Affine other = affine_compose(affine_invert(box), unit_place(&sides->from));
        Vector far = affine_apply(other, (Vector){1, 1});
        double left = fmin(0, other.origin.x), top = fmin(0, other.origin.y);
        box = affine_compose(box,
                             affine_rect(left, top, fmax(1, far.x) - left, fmax(1, far.y) - top));
    }
    const FrameEntity *entity = painting->entity;
    if (entity && entity->flip_x) box = affine_compose(box, affine_rect(1, 0, -1, 1));
    if (entity && entity->flip_y) box = affine_compose(box, affine_rect(0, 1, 1, -1));
    return box;
}

static void draw_label(const Painting *painting, const Side *side) {
    canvas_placed_text(painting->canvas, label_text(painting, side->content), side->place,
                       REVEAL_ALL);
}

static void draw_layer(const Painting *painting, const Sides *sides) {
    Canvas *canvas = painting->canvas;
    const FrameTransition *transition = &sides->layer->transition;
    Picture from, to;
    if (sides->layer->property != PROPERTY_LABEL) {
        from = canvas_picture(canvas, sides->from.image, unit_place(&sides->from));
        to = canvas_picture(canvas, sides->to.image, unit_place(&sides->to));
    } else if (transition_shows_old(transition)) {
        uint32_t old_group = canvas_begin_group(canvas);
        draw_label(painting, &sides->from);
        uint32_t new_group = canvas_begin_group(canvas);
        draw_label(painting, &sides->to);
        PixelRect area = canvas_group_area(canvas, old_group);
        to = canvas_end_group(canvas, new_group, area);
        from = canvas_end_group(canvas, old_group, area);
    } else {
        draw_label(painting, &sides->to);
        return;
    }
    transition_draw(canvas, transition, &from, &to, layer_box(painting, sides));
}

/* The place of a box of this size, from its top left corner. A flip mirrors it where it stands. */
static Affine box_place(const Painting *painting, Vector size) {
    const FrameEntity *entity = painting->entity;
    FramePose pose = entity->pose;
    Vector anchor = {entity->anchor_x * size.x, entity->anchor_y * size.y};
    /* Centring an odd size would leave it between pixels, and blurred. So near its natural scale it
     * is nudged onto them, by an amount that changes smoothly as it grows. */
    double nudge = fmax(0, 1 - 2 * fabs((double)pose.scale - 1));
    Affine place =
        affine_pose(pose.x + nudge * (anchor.x - round(anchor.x)),
                    pose.y + nudge * (anchor.y - round(anchor.y)), pose.scale, pose.rotation);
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

static void draw_entity(const Painting *painting) {
    Canvas *canvas = painting->canvas;
    const FrameEntity *entity = painting->entity;
    Vector size = {0};
    if (entity->has_fill_size) size = (Vector){entity->fill_width, entity->fill_height};
    Affine fill = affine_rect(0, 0, size.x, size.y);
    const FrameLayer *sizing = sizing_layer(entity);
    Sides sizing_sides = {0};
    if (sizing) {
        sizing_sides = measure_layer(painting, sizing);
        size = size_between(&sizing_sides);
        sizing_sides.from.place = box_place(painting, sizing_sides.from.size);
        sizing_sides.to.place = box_place(painting, sizing_sides.to.size);
    }
    Affine place = box_place(painting, size);

    canvas_push_opacity(canvas, entity->opacity);
    canvas_fill(canvas,
                entity->has_fill_size ? affine_compose(place, fill)
                                      : affine_from_pixels(canvas->screen),
                quad_color_from_frame(entity->fill));
    for (uint32_t i = 0; i < entity->layer_count; i++) {
        Sides sides = sizing_sides;
        if (&entity->layers[i] != sizing) {
            sides = measure_layer(painting, &entity->layers[i]);
            sides.from.place = sides.to.place = place;
        }
        draw_layer(painting, &sides);
    }
    canvas_pop(canvas);
}

static void draw_planes(Canvas *canvas, const Scene *scene, Affine camera, bool over_window) {
    LIST_EACH (entity, scene->frame->entities) {
        if (gpu_failed(canvas->images->painter->gpu)) return;
        if (entity->opacity > 0 && (entity->plane == PLANE_OVER_WINDOW) == over_window)
            draw_entity(&(Painting){canvas, scene, entity, camera});
    }
}

void scene_draw_under_window(Canvas *canvas, const Scene *scene) {
    FramePose pose = scene->frame->camera;
    Vector centre = {canvas->design_size.x / 2, canvas->design_size.y / 2};
    Affine camera =
        affine_compose(affine_pose(centre.x + pose.x, centre.y + pose.y, pose.scale, pose.rotation),
                       affine_rect(-centre.x, -centre.y, 1, 1));
    draw_planes(canvas, scene, affine_compose(canvas->view, camera), false);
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
    Sides sides = measure_layer(&painting, layer);
    stand_in(canvas, &sides.from, rect);
    stand_in(canvas, &sides.to, rect);
    draw_layer(&painting, &sides);
}
