/* Gathers quads into as few draw calls as is cheap to find.
 *
 * Neighbours that are drawn alike share a call. In a crowd, neighbours are seldom alike, so there a
 * quad may also join an earlier batch, provided that it overlaps nothing drawn since. */
#include "draw/painter.h"

enum {
    CROWD_BATCHES = 24, /* With fewer in a pass, searching costs more than it saves. */
    SEARCHED_BATCHES = 24,
    CELL_SHIFT = 4, /* Overlap is judged on squares of 16 pixels. */
};

static bool are_drawn_alike(const Quad *a, const Quad *b) {
    if (a->target != b->target || a->shader != b->shader || a->replaces != b->replaces ||
        a->effect != b->effect || !str_equal(a->effect_arguments, b->effect_arguments))
        return false;
    for (uint32_t i = 0; i < quad_texture_count(a); i++) {
        if (a->inputs[i].texture != b->inputs[i].texture ||
            a->inputs[i].exact != b->inputs[i].exact)
            return false;
    }
    return true;
}

/* The first batch from `earliest` that suits the quad, or else a new one. */
static uint32_t join(Batches *batches, const Quad *quad, uint32_t earliest) {
    uint32_t end = MIN(batches->list.count, earliest + SEARCHED_BATCHES), at = earliest;
    while (at < end && !are_drawn_alike(batches->list.items[at].model, quad)) at++;
    if (at == end) {
        at = batches->list.count;
        if (end < at && are_drawn_alike(LIST_LAST(batches->list).model, quad))
            at--;
        else
            LIST_PUSH(batches->list, (Batch){.model = quad});
    }
    batches->list.items[at].count++;
    return at;
}

static uint32_t cells_across(uint32_t pixels) {
    return (pixels >> CELL_SHIFT) + 1;
}

/* `floor` is the earliest batch that nothing before the crowd can lie over. */
static uint32_t join_in_crowd(Batches *batches, const Quad *quad, uint32_t floor) {
    const Texture *target = quad->target;
    PixelRect rect = rect_intersect(
        quad->rect, (PixelRect){0, 0, (int32_t)target->width, (int32_t)target->height});
    if (rect_is_empty(rect)) return join(batches, quad, floor);
    uint32_t stride = cells_across(target->width), earliest = floor;
    uint32_t left = (uint32_t)rect.left >> CELL_SHIFT,
             right = (uint32_t)(rect.right - 1) >> CELL_SHIFT;
    uint32_t top = (uint32_t)rect.top >> CELL_SHIFT,
             bottom = (uint32_t)(rect.bottom - 1) >> CELL_SHIFT;
    uint32_t *cells = batches->cells.items;
    for (uint32_t y = top; y <= bottom; y++) {
        for (uint32_t x = left; x <= right; x++) earliest = MAX(earliest, cells[y * stride + x]);
    }
    uint32_t batch = join(batches, quad, earliest);
    for (uint32_t y = top; y <= bottom; y++) {
        for (uint32_t x = left; x <= right; x++) cells[y * stride + x] = batch;
    }
    return batch;
}

static void begin_crowd(Batches *batches, const Texture *target) {
    uint32_t count = cells_across(target->width) * cells_across(target->height);
    LIST_RESERVE(batches->cells, count);
    memset(batches->cells.items, 0, count * sizeof *batches->cells.items);
}

void batches_form(Batches *batches, const Quad *quads, uint32_t count) {
    LIST_RESERVE(batches->of_quad, count);
    batches->list.count = 0;
    /* Nothing moves between passes, since one may read what another drew. */
    uint32_t pass_start = 0;
    bool is_crowd = false;
    for (uint32_t i = 0; i < count; i++) {
        if (i && quads[i].target != quads[i - 1].target) {
            pass_start = batches->list.count;
            is_crowd = false;
        }
        if (!is_crowd && batches->list.count - pass_start == CROWD_BATCHES) {
            is_crowd = true;
            begin_crowd(batches, quads[i].target);
        }
        batches->of_quad.items[i] =
            is_crowd ? join_in_crowd(batches, &quads[i], pass_start + CROWD_BATCHES - 1)
                     : join(batches, &quads[i], MAX(batches->list.count, 1) - 1);
    }
}

void batches_free(Batches *batches) {
    LIST_FREE(batches->list);
    LIST_FREE(batches->of_quad);
    LIST_FREE(batches->cells);
}
