#include "sprite/cel.h"

#include "base/wire.h"
#include "formats/image.h"

static bool contains(CelRect outer, CelRect inner) {
    return outer.x <= inner.x && outer.x + outer.width >= inner.x + inner.width &&
           outer.y <= inner.y && outer.y + outer.height >= inner.y + inner.height;
}

static bool overlaps(CelRect a, CelRect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/* Patches that do not overlap are kept in order of place, so that an eye and a mouth give the same
 * name whichever moved last. */
bool cel_add_patch(Cel *cel, CelPatch patch) {
    uint32_t at = 0;
    LIST_EACH (earlier, cel->patches)
        if (!contains(patch.to, earlier->to)) cel->patches.items[at++] = *earlier;
    cel->patches.count = at;
    if (at == CEL_PATCH_LIMIT) return false;
    LIST_PUSH(cel->patches, patch);
    for (CelPatch *items = cel->patches.items; at > 0; at--) {
        CelRect before = items[at - 1].to;
        if (overlaps(before, patch.to) || before.y < patch.to.y ||
            (before.y == patch.to.y && before.x < patch.to.x))
            break;
        items[at] = items[at - 1];
        items[at - 1] = patch;
    }
    return true;
}

static void write_rect(Buffer *name, CelRect rect) {
    int32_t numbers[] = {rect.x, rect.y, rect.width, rect.height};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) wire_add_number(name, (uint32_t)numbers[i]);
}

void cel_name(const Cel *cel, Str (*localize)(void *context, Str path), void *context,
              Buffer *name) {
    Str base = localize ? localize(context, cel->base) : cel->base;
    if (!cel->patches.count && !cel->window.width) {
        buffer_add(name, base);
        return;
    }
    buffer_add_char(name, '\0');
    wire_add_str(name, base);
    write_rect(name, cel->window);
    Str image = {"", 0};
    LIST_EACH (patch, cel->patches) {
        bool is_same = str_equal(patch->image, image);
        image = patch->image;
        wire_add_str(name, is_same ? (Str){"", 0} : localize ? localize(context, image) : image);
        write_rect(name, patch->to);
        wire_add_number(name, (uint32_t)patch->from_x);
        wire_add_number(name, (uint32_t)patch->from_y);
    }
}

static int32_t read_length(Wire *wire) {
    return (int32_t)wire_number(wire, IMAGE_SIDE_LIMIT);
}

static CelRect read_rect(Wire *wire) {
    int32_t numbers[4];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = read_length(wire);
    return (CelRect){numbers[0], numbers[1], numbers[2], numbers[3]};
}

bool cel_from_name(Str name, Cel *cel) {
    Wire wire = {.rest = name};
    wire_number(&wire, 0);
    *cel = (Cel){.base = wire_str(&wire)};
    cel->window = read_rect(&wire);
    CelPatch patch = {.image = {"", 0}};
    while (wire.rest.size && cel->patches.count < CEL_PATCH_LIMIT) {
        Str image = wire_str(&wire);
        if (image.size) patch.image = image;
        patch.to = read_rect(&wire);
        patch.from_x = read_length(&wire);
        patch.from_y = read_length(&wire);
        LIST_PUSH(cel->patches, patch);
    }
    return !wire.failed && !wire.rest.size;
}

static bool trim_span(int32_t *to, int32_t *from, int32_t *size, int32_t source_size, int32_t start,
                      int32_t end) {
    int32_t lead = MAX(MAX(start - *to, -*from), 0);
    *to += lead;
    *from += lead;
    *size = MIN(*size - lead, MIN(end - *to, source_size - *from));
    return *size > 0;
}

bool patch_trim(CelPatch *patch, uint32_t width, uint32_t height, CelRect bounds) {
    return trim_span(&patch->to.x, &patch->from_x, &patch->to.width, (int32_t)width, bounds.x,
                     bounds.x + bounds.width) &&
           trim_span(&patch->to.y, &patch->from_y, &patch->to.height, (int32_t)height, bounds.y,
                     bounds.y + bounds.height);
}

static int32_t wrapped(int32_t position, int32_t size) {
    return (position % size + size) % size;
}

CelRect cel_window(const Cel *cel, uint32_t width, uint32_t height) {
    CelRect whole = {0, 0, (int32_t)width, (int32_t)height};
    CelRect window = cel->window;
    if (window.width <= 0 || window.height <= 0) return whole;
    return (CelRect){wrapped(window.x, whole.width), wrapped(window.y, whole.height),
                     MIN(window.width, whole.width), MIN(window.height, whole.height)};
}

/* A window that wraps sees up to four copies of the base, laid like tiles. */
void cel_compose(const Cel *cel, uint32_t width, uint32_t height, CelCopier *copy, void *context) {
    CelRect window = cel_window(cel, width, height);
    CelPatch base = {cel->base, {0, 0, (int32_t)width, (int32_t)height}, 0, 0};
    for (int tile = 0; tile < 4; tile++) {
        for (uint32_t i = 0; i <= cel->patches.count; i++) {
            CelPatch piece = i ? cel->patches.items[i - 1] : base;
            piece.to.x += tile % 2 * base.to.width - window.x;
            piece.to.y += tile / 2 * base.to.height - window.y;
            if (patch_trim(&piece, IMAGE_SIDE_LIMIT, IMAGE_SIDE_LIMIT,
                           (CelRect){0, 0, window.width, window.height}))
                copy(context, &piece);
        }
    }
}
