#include "player/paint.h"

#include <math.h>

#include "draw/scene.h"
#include "player/theme.h"

typedef struct {
    Canvas *canvas;
    const Ui *ui;
    LabelCache *cache;
    Scene scene;
} Painter;

static CanvasText canvas_text_of(const RichText *text) {
    return (CanvasText){&text->layout, text->runs.items};
}

static CanvasText layout_label(void *context, const FrameEntity *entity, Value text) {
    Painter *painter = context;
    const UiHost *host = painter->ui->host;
    uint64_t key = hash_mix(value_hash(text), value_hash(entity->label_style)) | 1;
    uint32_t slot = (uint32_t)(key >> 1) % LABEL_CACHE_SIZE;
    RichText *rich = &painter->cache->labels[slot].text;
    if (painter->cache->labels[slot].key != key) {
        TextStyle style = value_is_some(entity->label_style)
                              ? text_style_from_value(host, value_field(entity->label_style, 0))
                              : theme_text(32, (RunColor){255, 255, 255, 255});
        rich_text_set(rich, host, text, &style);
        painter->cache->labels[slot].key = key;
    }
    rich_text_layout(rich, host, entity->label_width);
    return canvas_text_of(rich);
}

static CanvasColor canvas_color(RunColor color) {
    return (CanvasColor){color.r, color.g, color.b, color.a};
}

static CanvasRect lowered(Rect rect, float distance) {
    return (CanvasRect){rect.x, rect.y + distance, rect.width, rect.height};
}

static void paint_box(Canvas *canvas, CanvasRect rect, Paint paint) {
    static const Gradient GRADIENTS[] = {
        [BLEND_NONE] = GRADIENT_NONE, [BLEND_DOWN] = GRADIENT_DOWN, [BLEND_RIGHT] = GRADIENT_RIGHT};
    if (!paint.color.a && !paint.end_color.a && !paint.border_color.a) return;
    canvas_box(canvas, &(CanvasBox){.rect = rect,
                                    .color = canvas_color(paint.color),
                                    .gradient = GRADIENTS[paint.blend],
                                    .end_color = canvas_color(paint.end_color),
                                    .radius = paint.radius,
                                    .border_width = paint.border_width,
                                    .border_color = canvas_color(paint.border_color)});
}

static void paint_scroll_bar(Canvas *canvas, const Element *scroll, CanvasRect box) {
    enum { WIDTH = 4, LEAST_THUMB = 24 };
    CanvasRect track = {box.x + box.width - WIDTH, box.y, WIDTH, box.height}, thumb = track;
    thumb.height =
        fmaxf(box.height * box.height / (box.height + scroll->scroll.range), LEAST_THUMB);
    thumb.y += (box.height - thumb.height) * scroll->scroll.offset / scroll->scroll.range;
    paint_box(canvas, track, (Paint){NIGHT(150), .radius = WIDTH / 2.0f});
    paint_box(canvas, thumb, (Paint){GOLD(230), .radius = WIDTH / 2.0f});
}

static void paint_content(Painter *painter, const Element *element, CanvasRect box) {
    Canvas *canvas = painter->canvas;
    if (element->kind == ELEMENT_LABEL || element->kind == ELEMENT_MESSAGE) {
        canvas_text(canvas, canvas_text_of(&element->text), box.x, box.y,
                    element->kind == ELEMENT_MESSAGE ? element->revealed : REVEAL_ALL);
    } else if (element->kind == ELEMENT_IMAGE) {
        scene_draw_layer(canvas, &element->image, box);
    } else if (element->kind == ELEMENT_STAGE) {
        (element->is_over_window ? scene_draw_over_window
                                 : scene_draw_under_window)(canvas, &painter->scene);
    }
}

/* `shift` is how far its holders have moved it down. */
static void paint_element(Painter *painter, const Element *element, float shift) {
    Canvas *canvas = painter->canvas;
    shift += element->shift_y;
    CanvasRect rect = lowered(element->rect, shift);
    Rect screen = painter->ui->bounds;
    bool is_scrolled_away = element->parent && element->parent->scroll.range > 0 &&
                            (rect.y > screen.y + screen.height || rect.y + rect.height < screen.y);
    if (element->is_absent || element->transparency >= 1 || is_scrolled_away) return;
    canvas_push_opacity(canvas, 1 - element->transparency);
    paint_box(canvas, rect,
              element->kind == ELEMENT_BUTTON ? ui_button_paint(painter->ui, element)
                                              : element->background);
    paint_content(painter, element, lowered(element_content(element), shift));
    bool scrolls = element->scroll.range > 0;
    if (scrolls) canvas_push_clip(canvas, rect);
    LIST_EACH (child, element->children)
        paint_element(painter, *child, shift - element->scroll.offset);
    if (scrolls) {
        paint_scroll_bar(canvas, element, rect);
        canvas_pop(canvas);
    }
    canvas_pop(canvas);
}

void paint_ui(Canvas *canvas, const Ui *ui, const StageFrame *frame, LabelCache *cache) {
    Painter painter = {canvas, ui, cache, {frame, layout_label, &painter}};
    paint_element(&painter, ui->root, 0);
}

void label_cache_free(LabelCache *cache) {
    for (int i = 0; i < LABEL_CACHE_SIZE; i++) rich_text_free(&cache->labels[i].text);
}
