/* Layout, after CSS flexbox without wrapping. Widths are settled first, and each element then says
 * how tall it is at its width. Only a scroll ever shrinks below what its contents need. */
#include <math.h>

#include "ui/element.h"

typedef struct {
    const UiHost *host;
    uint64_t number;
} Pass;

typedef struct {
    float width, height;
} Extent;

static Extent measure(Element *element, const Pass *pass, float room);

#define EACH_PRESENT(child, element)                                                               \
    LIST_EACH (child, (element)->children)                                                         \
        if (!(*child)->is_absent)

static bool is_row(const Element *element) {
    return element->kind == ELEMENT_ROW || element->kind == ELEMENT_BUTTON;
}

static uint32_t count_gaps(const Element *element) {
    uint32_t count = 0;
    EACH_PRESENT(child, element) count++;
    return count ? count - 1 : 0;
}

/* The part of `spare` that a child's `grow` earns it. */
static float share_of(const Element *child, float spare, float total_grow) {
    return child->grow > 0 && spare > 0 && isfinite(spare) ? spare * child->grow / total_grow : 0;
}

static float sum_grow(const Element *element) {
    float total = 0;
    EACH_PRESENT(child, element) total += (*child)->grow;
    return total;
}

/* Gives each child of a row its own width, in its `rect`, and returns the width of them all. Fixed
 * widths are served first, then the rest in order, and last those that grow: so it is their text
 * that wraps when room is short. */
static float size_row(Element *row, const Pass *pass, float room) {
    float used = row->gap * (float)count_gaps(row);
    for (int turn = 0; turn < 3; turn++) {
        EACH_PRESENT(child, row) {
            if (turn != ((*child)->width > 0 ? 0 : (*child)->grow > 0 ? 2 : 1)) continue;
            used += (*child)->rect.width = measure(*child, pass, fmaxf(room - used, 0)).width;
        }
    }
    return used;
}

static Extent measure_children(Element *element, const Pass *pass, float room) {
    Extent all = {is_row(element) ? size_row(element, pass, room) : 0, 0};
    bool stacks = !is_row(element) && element->kind != ELEMENT_LAYER;
    if (stacks) all.height = element->gap * (float)count_gaps(element);
    EACH_PRESENT(child, element) {
        Extent own =
            is_row(element) ? (Extent){0, (*child)->measured.height} : measure(*child, pass, room);
        all.width = fmaxf(all.width, own.width);
        all.height = stacks ? all.height + own.height : fmaxf(all.height, own.height);
    }
    return all;
}

static Extent measure_content(Element *element, const Pass *pass, float room) {
    if (element->kind == ELEMENT_LABEL || element->kind == ELEMENT_MESSAGE) {
        const TextLayout *layout = rich_text_layout(&element->text, pass->host, room);
        /* Rounded up, so that laying it out again in its own width breaks no line. */
        return (Extent){fminf(ceilf(layout->width) + 1, room), layout->height};
    }
    if (element->kind != ELEMENT_IMAGE) return measure_children(element, pass, room);
    uint32_t width, height;
    bool is_known =
        element->image.to.kind == CONTENT_IMAGE &&
        pass->host->measure_image(pass->host->context, element->image.to.path, &width, &height);
    return is_known ? (Extent){(float)width, (float)height} : (Extent){0};
}

/* The size that an element would like, given the width that there is room for. */
static Extent measure(Element *element, const Pass *pass, float room) {
    if (element->width > 0) room = element->width;
    if (element->measured.pass != pass->number || element->measured.room != room) {
        Insets padding = element->padding;
        float sides = padding.left + padding.right;
        Extent content = measure_content(element, pass, fmaxf(room - sides, 0));
        float height = fmaxf(content.height + padding.top + padding.bottom, element->least_height);
        if (element->most_height > 0) height = fminf(height, element->most_height);
        element->measured.pass = pass->number;
        element->measured.room = room;
        element->measured.width = element->width > 0 ? element->width : content.width + sides;
        element->measured.height = element->height > 0 ? element->height : height;
    }
    return (Extent){element->measured.width, element->measured.height};
}

static float offset_for(Align align, float spare) {
    return align == ALIGN_CENTER ? spare / 2 : align == ALIGN_END ? spare : 0;
}

/* Spare room goes to the children that grow. Without any, it moves the first child, by the result,
 * or widens `*gap`. */
static float spread(const Element *element, float spare, float *gap) {
    uint32_t gaps = count_gaps(element);
    *gap = element->gap;
    if (spare <= 0 || sum_grow(element) > 0) return 0;
    if (element->main == ALIGN_SPACE_BETWEEN && gaps) *gap += spare / (float)gaps;
    return offset_for(element->main, spare);
}

static void place(Element *element, const Pass *pass, Rect rect);

static void place_row(Element *row, const Pass *pass, Rect box) {
    float spare = box.width - size_row(row, pass, box.width), total_grow = sum_grow(row), gap;
    float x = box.x + spread(row, spare, &gap);
    EACH_PRESENT(child, row) {
        float width = (*child)->rect.width + share_of(*child, spare, total_grow);
        float height = measure(*child, pass, width).height;
        if (row->cross == ALIGN_STRETCH && (*child)->height <= 0) height = box.height;
        if ((*child)->kind == ELEMENT_SCROLL) height = fminf(height, box.height);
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
        column->scroll.range = excess;
        column->scroll.offset = fminf(column->scroll.offset, excess);
        excess = 0;
    }
    EACH_PRESENT(child, column) {
        Extent own = measure(*child, pass, box.width);
        if (column->cross == ALIGN_STRETCH && (*child)->width <= 0) own.width = box.width;
        float given_up = (*child)->kind == ELEMENT_SCROLL ? fminf(excess, own.height) : 0;
        excess -= given_up;
        own.height += share_of(*child, spare, total_grow) - given_up;
        place(*child, pass,
              (Rect){box.x + offset_for(column->cross, box.width - own.width), y, own.width,
                     own.height});
        y += own.height + gap;
    }
}

static void place_layer(Element *layer, const Pass *pass, Rect box) {
    EACH_PRESENT(child, layer) {
        Placement at = (*child)->placement;
        Extent own = at.covers ? (Extent){0} : measure(*child, pass, box.width);
        place(*child, pass,
              at.covers ? box
                        : (Rect){box.x + at.x - own.width * at.anchor_x,
                                 box.y + at.y - own.height * at.anchor_y, own.width, own.height});
    }
}

static void place(Element *element, const Pass *pass, Rect rect) {
    element->rect = rect;
    Rect box = element_content(element);
    if (element->kind == ELEMENT_LABEL || element->kind == ELEMENT_MESSAGE)
        rich_text_layout(&element->text, pass->host, box.width);
    else if (element->kind == ELEMENT_LAYER)
        place_layer(element, pass, box);
    else if (is_row(element))
        place_row(element, pass, box);
    else
        place_column(element, pass, box);
}

void element_lay_out(Element *element, const UiHost *host, Rect rect, uint64_t pass) {
    place(element, &(Pass){host, pass}, rect);
}
