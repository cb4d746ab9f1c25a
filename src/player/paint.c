#include "player/paint.h"

#include <math.h>

#include "draw/scene.h"
#include "player/balloons.h"
#include "player/minigame.h"

typedef struct {
    const PaintDesc *desc;
    Canvas *canvas;
    const Ui *ui;
    Scene scene;
    const Element *screen; /* Its plane over the window is still to be drawn. */
} Brush;

static CanvasText canvas_text_of(const RichText *text) {
    return (CanvasText){&text->layout, text->runs.items};
}

static CanvasText layout_label(void *context, const FrameEntity *entity, Value text) {
    /* A soft shadow keeps it legible over a bright picture. */
    static const TextStyle PLAIN = {.run = {.size = 32,
                                            .color = {255, 255, 255, 255},
                                            .shadow_color = {0, 0, 8, 190},
                                            .shadow_y = 1.5f,
                                            .shadow_blur = 3},
                                    .line_height = 1.4f};
    const PaintDesc *desc = ((Brush *)context)->desc;
    const UiHost *host = desc->context->host;
    uint64_t key = hash_mix(value_hash(text), value_hash(entity->label_style));
    key = hash_mix(key, desc->context->text_revision) | 1;
    uint32_t slot = (uint32_t)(key >> 1) % LABEL_CACHE_SIZE;
    RichText *rich = &desc->cache->labels[slot].text;
    if (desc->cache->labels[slot].key != key) {
        TextStyle style = value_is_some(entity->label_style)
                              ? text_style_from_value(host, value_field(entity->label_style, 0))
                              : PLAIN;
        rich_text_set(rich, host, text, &style);
        desc->cache->labels[slot].key = key;
    }
    rich_text_layout(rich, host, entity->label_width);
    return canvas_text_of(rich);
}

static CanvasRect lowered(Rect rect, float distance) {
    return (CanvasRect){rect.x, rect.y + distance, rect.width, rect.height};
}

static bool measure(const Brush *brush, Str path, float *width, float *height) {
    const UiHost *host = brush->desc->context->host;
    uint32_t across, down;
    if (!path.size || !host->measure_image(host->context, path, &across, &down)) return false;
    *width = (float)across;
    *height = (float)down;
    return true;
}

/* Stretches an image over `whole`, and shows the part of that within `clip`, if there is one. */
static void paint_image(const Brush *brush, const Element *element, Str path, CanvasRect whole,
                        const CanvasRect *clip) {
    if (clip) canvas_push_clip(brush->canvas, *clip);
    void *context = brush->desc->context->host->context;
    canvas_image(brush->canvas, brush->desc->find_image(context, element->identity, path), whole);
    if (clip) canvas_pop(brush->canvas);
}

/* Where an image is cut along one axis, and where those cuts fall in the box. */
typedef struct {
    float source[4], target[4];
} Cuts;

static Cuts cut(float size, float near, float far, float start, float length) {
    near = fminf(fmaxf(near, 0), size);
    far = fminf(fmaxf(far, 0), size - near);
    float shrink = near + far > length ? length / (near + far) : 1;
    return (Cuts){{0, near, size - far, size},
                  {start, start + near * shrink, start + length - far * shrink, start + length}};
}

static void paint_slices(const Brush *brush, const Element *element, const Paint *paint,
                         CanvasRect rect) {
    float width, height;
    if (!measure(brush, paint->image, &width, &height)) return;
    Cuts x = cut(width, paint->slices.left, paint->slices.right, rect.x, rect.width);
    Cuts y = cut(height, paint->slices.top, paint->slices.bottom, rect.y, rect.height);
    for (int cell = 0; cell < 9; cell++) {
        int i = cell % 3, j = cell / 3;
        CanvasRect part = {x.target[i], y.target[j], x.target[i + 1] - x.target[i],
                           y.target[j + 1] - y.target[j]};
        float across = x.source[i + 1] - x.source[i], down = y.source[j + 1] - y.source[j];
        if (part.width <= 0 || part.height <= 0 || across <= 0 || down <= 0) continue;
        float scale_x = part.width / across, scale_y = part.height / down;
        paint_image(brush, element, paint->image,
                    (CanvasRect){part.x - x.source[i] * scale_x, part.y - y.source[j] * scale_y,
                                 width * scale_x, height * scale_y},
                    &part);
    }
}

static void paint_box(const Brush *brush, const Element *element, Paint paint, CanvasRect rect) {
    static const Gradient GRADIENTS[] = {
        [BLEND_NONE] = GRADIENT_NONE, [BLEND_DOWN] = GRADIENT_DOWN, [BLEND_RIGHT] = GRADIENT_RIGHT};
    if (paint.image.size) paint_slices(brush, element, &paint, rect);
    if (!paint.color.a && !paint.end_color.a && !paint.border_color.a) return;
    canvas_box(brush->canvas, &(CanvasBox){.rect = rect,
                                           .color = paint.color,
                                           .gradient = GRADIENTS[paint.blend],
                                           .end_color = paint.end_color,
                                           .radius = paint.radius,
                                           .border_width = paint.border_width,
                                           .border_color = paint.border_color});
}

static void paint_picture(const Brush *brush, const Element *element, CanvasRect box) {
    float width, height;
    if (!measure(brush, element->image, &width, &height)) return;
    CanvasRect whole = {box.x, box.y, width, height};
    if (element->fit == FIT_CONTAIN || element->fit == FIT_COVER) {
        float scale =
            (element->fit == FIT_COVER ? fmaxf : fminf)(box.width / width, box.height / height);
        whole =
            (CanvasRect){box.x + (box.width - width * scale) / 2,
                         box.y + (box.height - height * scale) / 2, width * scale, height * scale};
    }
    paint_image(brush, element, element->image, element->fit == FIT_STRETCH ? box : whole, &box);
}

static void paint_sign(const Brush *brush, const Element *message, CanvasRect box) {
    const UiContext *context = brush->desc->context;
    const TextLayout *layout = &message->text.layout;
    float side = roundf(message->text.style.run.size * (message->sign.size ? 1 : 0.56f));
    float shown = fminf(ceilf(context->game.revealed), (float)layout->graphemes.count);
    TextBox at = text_layout_sign(layout, (uint32_t)shown, side);
    CanvasRect square = {box.x + at.x, box.y + at.y - context->game.sign_lift, side, side};
    if (message->sign.size) {
        paint_image(brush, message, message->sign, square, NULL);
        return;
    }
    RunColor color = element_accent(message);
    uint64_t key = hash_mix(hash_bytes((Str){(const char *)&color, sizeof color}), (uint64_t)side);
    key = hash_mix(key, context->text_revision);
    RichText *sign = &brush->desc->cache->sign.text;
    if (brush->desc->cache->sign.key != key) {
        TextStyle style = {.run = {.size = fmaxf(side, 1), .color = color}, .line_height = 1};
        rich_text_set_plain(sign, str_from("▼"), &style);
        rich_text_layout(sign, context->host, INFINITY);
        brush->desc->cache->sign.key = key;
    }
    canvas_text(brush->canvas, canvas_text_of(sign), square.x, square.y, REVEAL_ALL);
}

/* A text too long for the box shows its end, where the caret is. */
static void paint_input(const Brush *brush, const Element *input, CanvasRect box) {
    enum { CARET_WIDTH = 2 };
    const TextLayout *layout = &input->text.layout;
    float width = 0, size = input->text.style.run.size;
    LIST_EACH (character, layout->graphemes) width = fmaxf(width, character->x + character->width);
    float spare = box.width - width - CARET_WIDTH;
    TextAlign align = input->text.style.align;
    float x = box.x + (spare < 0 || align == TEXT_ALIGN_END ? spare
                       : align == TEXT_ALIGN_CENTER         ? spare / 2
                                                            : 0);
    float middle = box.y + box.height / 2;
    canvas_push_clip(brush->canvas, box);
    canvas_text(brush->canvas, canvas_text_of(&input->text), x, middle - layout->height / 2,
                REVEAL_ALL);
    if (input == brush->ui->typing_in) {
        Paint ink = {.color = element_accent(input)};
        paint_box(brush, input, ink,
                  (CanvasRect){x + width, middle - size * 0.6f, CARET_WIDTH, size * 1.2f});
        /* What an input method has not committed is underlined. */
        size_t total = input->text.runs.count ? input->text.runs.items[0].text.size : 0;
        LIST_EACH (character, layout->graphemes) {
            if (character->offset + brush->ui->composition.size >= total)
                paint_box(
                    brush, input, ink,
                    (CanvasRect){x + character->x, middle + size * 0.55f, character->width, 2});
        }
    }
    canvas_pop(brush->canvas);
}

static void paint_slider(const Brush *brush, const Element *slider, float shift) {
    enum { RING = 5 };
    const SliderStyle *style = &slider->control->slider;
    CanvasRect track = lowered(slider_track(slider), shift), fill = track;
    CanvasRect thumb = lowered(slider_thumb(slider), shift);
    fill.width = thumb.x + thumb.width / 2 - track.x;
    paint_box(brush, slider, style->track, track);
    paint_box(brush, slider, style->fill, fill);
    paint_box(brush, slider, style->thumb, thumb);
    if (slider != brush->ui->focused || !brush->ui->is_focus_visible) return;
    paint_box(brush, slider,
              (Paint){.radius = style->thumb.radius + RING,
                      .border_width = 2,
                      .border_color = element_accent(slider)},
              (CanvasRect){thumb.x - RING, thumb.y - RING, thumb.width + 2 * RING,
                           thumb.height + 2 * RING});
}

/* The whole of the design resolution is scaled to the box of the `game_screen`. */
static void paint_planes(Brush *brush, const Element *screen, bool is_over_window) {
    brush->screen = is_over_window ? NULL : screen;
    if (!screen || !brush->scene.frame) return;
    Rect box = element_content(screen), all = brush->desc->context->bounds;
    box.y += element_on_screen(screen).y - screen->rect.y;
    bool is_sized = box.width > 0 && box.height > 0;
    canvas_push_view(brush->canvas, lowered(is_sized ? box : all, 0));
    (is_over_window ? scene_draw_over_window : scene_draw_under_window)(brush->canvas,
                                                                        &brush->scene);
    if (!is_over_window) minigame_paint(brush->desc->minigame, brush->canvas, &brush->scene);
    if (is_over_window && brush->desc->balloons)
        balloons_paint(brush->desc->balloons, brush->canvas, all);
    canvas_pop(brush->canvas);
}

static void paint_content(Brush *brush, const Element *element, float shift) {
    const GameMoment *game = &brush->desc->context->game;
    CanvasRect box = lowered(element_content(element), shift);
    switch (element->kind) {
    case ELEMENT_LABEL:
        canvas_text(brush->canvas, canvas_text_of(&element->text), box.x, box.y, REVEAL_ALL);
        break;
    case ELEMENT_MESSAGE:
        canvas_text(brush->canvas, canvas_text_of(&element->text), box.x, box.y, game->revealed);
        if (game->awaits_click) paint_sign(brush, element, box);
        break;
    case ELEMENT_INPUT: paint_input(brush, element, box); break;
    case ELEMENT_SLIDER: paint_slider(brush, element, shift); break;
    case ELEMENT_IMAGE: paint_picture(brush, element, box); break;
    case ELEMENT_SIDE_IMAGE:
        if (brush->scene.frame) scene_draw_layer(brush->canvas, &game->side_image, box);
        break;
    case ELEMENT_SCREEN: paint_planes(brush, element, false); break;
    case ELEMENT_OVER_WINDOW: paint_planes(brush, brush->screen, true); break;
    case ELEMENT_COUNTDOWN:
        box.width *= game->time_left;
        paint_box(brush, element, element->bar, box);
        break;
    default: break;
    }
}

static void paint_backdrop(const Brush *brush, const Element *element, CanvasRect rect) {
    canvas_push_opacity(brush->canvas, element->is_glass ? brush->desc->context->game.glass : 1);
    paint_box(brush, element, element->background, rect);
    canvas_pop(brush->canvas);
    const Control *control = element->control;
    if (!control || element->kind == ELEMENT_SLIDER) return;
    paint_box(brush, element, control->shown.background, rect);
    if (!control->is_outlined) return;
    paint_box(brush, element,
              (Paint){.radius = control->shown.background.radius,
                      .border_width = 2,
                      .border_color = control->shown.text.run.color},
              rect);
}

static void paint_scroll_bar(const Brush *brush, const Element *scroll, float shift) {
    Paint paint = {.color = element_accent(scroll), .radius = scroll_bar(scroll).width / 2};
    paint_box(brush, scroll, paint, lowered(scroll_thumb(scroll), shift));
    paint.color.a /= 6;
    paint_box(brush, scroll, paint, lowered(scroll_bar(scroll), shift));
}

/* `shift` is how far scrolling has moved it down. */
static void paint_element(Brush *brush, const Element *element, float shift, bool is_scrolled) {
    Canvas *canvas = brush->canvas;
    CanvasRect rect = lowered(element->rect, shift);
    Rect screen = brush->desc->context->bounds;
    bool is_scrolled_away = is_scrolled && element->kind != ELEMENT_GROUP &&
                            (rect.y > screen.y + screen.height || rect.y + rect.height < screen.y);
    if (element->is_absent || is_scrolled_away) return;
    float opacity = element_opacity(element);
    if (opacity <= 0) return;
    bool scrolls = element->scroll.range > 0, clips = scrolls || element->clips;
    canvas_push_opacity(canvas, opacity);
    if (clips) canvas_push_clip(canvas, rect);
    paint_backdrop(brush, element, rect);
    paint_content(brush, element, shift);
    LIST_EACH (child, element->children)
        paint_element(brush, *child, shift - element->scroll.offset, is_scrolled || scrolls);
    if (scrolls) paint_scroll_bar(brush, element, shift);
    if (clips) canvas_pop(canvas);
    canvas_pop(canvas);
}

void paint_ui(const PaintDesc *desc, const Ui *ui) {
    Brush brush = {desc, desc->canvas, ui, {desc->frame, layout_label, &brush}, NULL};
    paint_element(&brush, ui->root, 0, false);
    paint_planes(&brush, brush.screen, true);
}

void paint_screen(const PaintDesc *desc) {
    Brush brush = {.desc = desc, .scene = {desc->frame, layout_label, &brush}};
    scene_draw_under_window(desc->canvas, &brush.scene);
    scene_draw_over_window(desc->canvas, &brush.scene);
}

void paint_cache_free(PaintCache *cache) {
    for (int i = 0; i < LABEL_CACHE_SIZE; i++) rich_text_free(&cache->labels[i].text);
    rich_text_free(&cache->sign.text);
}
