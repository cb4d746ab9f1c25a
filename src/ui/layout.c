/* Layout, after CSS flexbox without wrapping. Widths are settled first, and each element then says
 * how tall it is at its width. Only a scroll, and what holds one, ever shrinks below what its
 * contents need. */
#include <math.h>

#include "ui/element.h"

typedef struct {
    const UiHost *host;
    uint64_t number;
    bool
        *needs_another; /* A vertical text has been given another height than it was measured at. */
} Pass;

enum { SLIDER_WIDTH = 240, INPUT_WIDTH = 280, COUNTDOWN_HEIGHT = 6 };

static Extent measure(Element *element, const Pass *pass, float room);

static void gather_flow(Element *element, Element *holder) {
    LIST_EACH (each, element->children) {
        Element *child = *each;
        child->flow.count = 0;
        gather_flow(child, child->kind == ELEMENT_GROUP ? holder : child);
        child->is_absent = child->kind == ELEMENT_FRAME && !child->flow.count;
        if (child->kind != ELEMENT_GROUP && !child->is_absent) LIST_PUSH(holder->flow, child);
    }
}

static float sum_gaps(const Element *element) {
    return element->flow.count ? element->gap * (float)(element->flow.count - 1) : 0;
}

static float sum_grow(const Element *element) {
    float total = 0;
    LIST_EACH (child, element->flow) total += (*child)->grow;
    return total;
}

/* The part of `spare` that a child's `grow` earns it. */
static float share_of(const Element *child, float spare, float total_grow) {
    return child->grow > 0 && spare > 0 && isfinite(spare) ? spare * child->grow / total_grow : 0;
}

static float within(float length, float least, float most) {
    return fmaxf(most > 0 ? fminf(length, most) : length, least);
}

static float fit_width(const Element *element, float width) {
    return element->has_width ? element->width
                              : within(width, element->least_width, element->most_width);
}

static float fit_height(const Element *element, float height) {
    return element->has_height ? element->height
                               : within(height, element->least_height, element->most_height);
}

/* Gives each child of a row its own width, in its `rect`, and returns the width of them all. Fixed
 * widths are served first, then the rest in order, and last those that grow: so it is their text
 * that wraps when room is short. */
static float size_row(Element *row, const Pass *pass, float room) {
    float used = sum_gaps(row);
    for (int turn = 0; turn < 3; turn++) {
        LIST_EACH (child, row->flow) {
            if (turn != ((*child)->has_width ? 0 : (*child)->grow > 0 ? 2 : 1)) continue;
            used += (*child)->rect.width = measure(*child, pass, fmaxf(room - used, 0)).width;
        }
    }
    return used;
}

static Extent measure_children(Element *element, const Pass *pass, float room) {
    bool is_row = element_is_row(element);
    bool stacks = element->kind == ELEMENT_COLUMN || element->kind == ELEMENT_SCROLL;
    float gaps = stacks ? sum_gaps(element) : 0;
    Extent all = {is_row ? size_row(element, pass, room) : 0, gaps, gaps};
    LIST_EACH (child, element->flow) {
        Extent own = is_row ? (*child)->measured.extent : measure(*child, pass, room);
        Placement at = (*child)->placement;
        if (element->kind == ELEMENT_LAYER && !at.covers) {
            own.width = fmaxf(own.width, at.x + own.width * (1 - at.anchor_x));
            own.least_height = own.height =
                fmaxf(own.height, at.y + own.height * (1 - at.anchor_y));
        }
        all.width = fmaxf(all.width, own.width);
        all.height = stacks ? all.height + own.height : fmaxf(all.height, own.height);
        all.least_height = stacks ? all.least_height + own.least_height
                                  : fmaxf(all.least_height, own.least_height);
    }
    return all;
}

/* It would like its columns unbroken but can do with any height, and is as wide as the height that
 * it was last given makes it. */
static Extent measure_vertical_text(Element *element, const Pass *pass, float room) {
    float height = rich_text_layout_in(&element->text, pass->host, room, INFINITY)->height + 1;
    float given = element->given_height > 0 ? element->given_height : INFINITY;
    float width = rich_text_layout_in(&element->text, pass->host, room, given)->width;
    return (Extent){fminf(ceilf(width), room), ceilf(height), 0};
}

/* Most passes ask what the last one did, and laying text out is the dearest part of one. */
static Extent measure_text(Element *element, const Pass *pass, float room) {
    if (element->text.style.vertical) return measure_vertical_text(element, pass, room);
    __typeof__(&element->text_sizes[0]) sizes = element->text_sizes;
    for (int i = 0; i < 2; i++) {
        if (room <= sizes[i].room && (room >= sizes[i].width || room == sizes[i].room))
            return (Extent){fminf(sizes[i].width, room), sizes[i].height, sizes[i].height};
    }
    const TextLayout *layout = rich_text_layout(&element->text, pass->host, room);
    sizes[1] = sizes[0];
    sizes[0].room = room;
    /* Rounded up, so that laying it out again in its own width breaks no line. */
    sizes[0].width = element->text.runs.count ? ceilf(layout->width) + 1 : 0;
    sizes[0].height = layout->height;
    return (Extent){fminf(sizes[0].width, room), layout->height, layout->height};
}

static Extent rigid(float width, float height) {
    return (Extent){width, height, height};
}

/* With one extent fixed, it keeps its shape. */
static Extent measure_image(const Element *element, const Pass *pass, float room) {
    uint32_t width, height;
    if ((element->has_width && element->has_height) || !element->image.size ||
        !pass->host->measure_image(pass->host->context, element->image, &width, &height))
        return (Extent){0};
    float tall = element->height - element->padding.top - element->padding.bottom;
    float scale = element->fit == FIT_NATURAL ? 1
                  : element->has_width        ? room / (float)width
                  : element->has_height       ? fmaxf(tall, 0) / (float)height
                                              : 1;
    return rigid((float)width * scale, (float)height * scale);
}

static Extent measure_content(Element *element, const Pass *pass, float room) {
    const TextStyle *style = &element->text.style;
    switch (element->kind) {
    case ELEMENT_LABEL:
    case ELEMENT_MESSAGE: return measure_text(element, pass, room);
    case ELEMENT_IMAGE: return measure_image(element, pass, room);
    case ELEMENT_INPUT:
        return rigid(fminf(INPUT_WIDTH, room),
                     style->run.size * (style->line_height > 0 ? style->line_height : 1.5f));
    case ELEMENT_SLIDER:
        return rigid(fminf(SLIDER_WIDTH, room), element->control->slider.thumb_height);
    case ELEMENT_COUNTDOWN: return rigid(0, COUNTDOWN_HEIGHT);
    default: return measure_children(element, pass, room);
    }
}

/* The size that an element would like, given the width that there is room for. */
static Extent measure(Element *element, const Pass *pass, float room) {
    room = fit_width(element, room);
    if (element->measured.pass != pass->number || element->measured.room != room) {
        Insets padding = element->padding;
        float sides = padding.left + padding.right, ends = padding.top + padding.bottom;
        Extent content = measure_content(element, pass, fmaxf(room - sides, 0));
        if (element->kind == ELEMENT_SCROLL) content.least_height = 0;
        element->measured.pass = pass->number;
        element->measured.room = room;
        element->measured.extent = (Extent){fit_width(element, content.width + sides),
                                            fit_height(element, content.height + ends),
                                            fit_height(element, content.least_height + ends)};
    }
    return element->measured.extent;
}

static float offset_for(Align align, float spare) {
    return align == ALIGN_CENTER ? spare / 2 : align == ALIGN_END ? spare : 0;
}

/* Spare room goes to the children that grow. Without any, it moves the first child, by the result,
 * or widens `*gap`. */
static float spread(const Element *element, float spare, float *gap) {
    *gap = element->gap;
    if (spare <= 0 || sum_grow(element) > 0) return 0;
    if (element->main == ALIGN_SPACE_BETWEEN && element->flow.count > 1)
        *gap += spare / (float)(element->flow.count - 1);
    return offset_for(element->main, spare);
}

/* Its own height, or less if the room is short and it can shrink. */
static float height_in(Extent own, float room) {
    return fmaxf(fminf(own.height, room), own.least_height);
}

static void place(Element *element, const Pass *pass, Rect rect);

static void place_row(Element *row, const Pass *pass, Rect box) {
    float spare = box.width - size_row(row, pass, box.width), total_grow = sum_grow(row), gap;
    float x = box.x + spread(row, spare, &gap);
    LIST_EACH (child, row->flow) {
        float width = (*child)->rect.width + share_of(*child, spare, total_grow);
        width = within(width, 0, (*child)->most_width);
        float height = row->cross == ALIGN_STRETCH
                           ? fit_height(*child, box.height)
                           : height_in(measure(*child, pass, width), box.height);
        place(*child, pass,
              (Rect){x, box.y + offset_for(row->cross, box.height - height), width, height});
        x += width + gap;
    }
}

static void place_column(Element *column, const Pass *pass, Rect box) {
    float spare = box.height - measure_children(column, pass, box.width).height, gap;
    float y = box.y + spread(column, spare, &gap), total_grow = sum_grow(column);
    float excess = fmaxf(-spare, 0);
    if (column->kind == ELEMENT_SCROLL) {
        /* Rounding must not make something scroll that fits. */
        column->scroll.range = excess > 0.5f ? excess : 0;
        if (column->scroll.starts_at_end) column->scroll.offset = INFINITY;
        column->scroll.offset = fminf(column->scroll.offset, column->scroll.range);
        excess = 0;
    }
    LIST_EACH (child, column->flow) {
        Extent own = measure(*child, pass, box.width);
        float width = column->cross == ALIGN_STRETCH ? fit_width(*child, box.width) : own.width;
        float height = height_in(own, own.height - excess);
        excess -= own.height - height;
        height = within(height + share_of(*child, spare, total_grow), 0, (*child)->most_height);
        place(*child, pass,
              (Rect){box.x + offset_for(column->cross, box.width - width), y, width, height});
        y += height + gap;
    }
}

static void place_layer(Element *layer, const Pass *pass, Rect box) {
    LIST_EACH (child, layer->flow) {
        Placement at = (*child)->placement;
        Rect rect = box;
        if (layer->kind == ELEMENT_FRAME) {
            rect.width = fit_width(*child, box.width);
            rect.height = fit_height(*child, box.height);
        } else if (!at.covers) {
            /* A layer that has only such children may itself be measured as empty. */
            Extent own = measure(*child, pass, box.width > 0 ? box.width : INFINITY);
            rect = (Rect){box.x + at.x - own.width * at.anchor_x,
                          box.y + at.y - own.height * at.anchor_y, own.width, own.height};
        }
        place(*child, pass, rect);
    }
}

static void place(Element *element, const Pass *pass, Rect rect) {
    rect.x += element->shift_x;
    rect.y += element->shift_y;
    element->rect = rect;
    Rect box = element_content(element);
    *pass->needs_another |= element->text.style.vertical && element->given_height != box.height;
    element->given_height = box.height;
    if (element->kind == ELEMENT_INPUT)
        rich_text_layout(&element->text, pass->host, INFINITY);
    else if (element_has_text(element))
        rich_text_layout_in(&element->text, pass->host, box.width,
                            element->text.style.vertical ? box.height : INFINITY);
    else if (element->kind == ELEMENT_LAYER || element->kind == ELEMENT_FRAME)
        place_layer(element, pass, box);
    else if (element_is_row(element))
        place_row(element, pass, box);
    else
        place_column(element, pass, box);
}

/* A text that has been set again is measured afresh, even if this pass only places it. */
static void forget_stale_sizes(Element *element) {
    if (!element->text.is_laid_out) element->text_sizes[0].room = element->text_sizes[1].room = -1;
    LIST_EACH (child, element->children) forget_stale_sizes(*child);
}

void element_lay_out(Element *element, const UiHost *host, Rect rect, uint64_t pass) {
    element->flow.count = 0;
    gather_flow(element, element);
    forget_stale_sizes(element);
    bool needs_another = false;
    place(element, &(Pass){host, pass * 2, &needs_another}, rect);
    if (needs_another) place(element, &(Pass){host, pass * 2 + 1, &needs_another}, rect);
}
