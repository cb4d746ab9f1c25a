/* The textures of cels. Each is put together on the GPU, from images that are there already, the
 * first time that it is shown, and is kept for when its turn comes again. */

#include "base/sort.h"
#include "draw/images.h"
#include "sprite/recipe.h"

enum { CEL_BUDGET = 96 << 20, CEL_COUNT_LIMIT = 8192 };

typedef struct CachedCel {
    CachedImage image;
    uint64_t key;
    LIST(CachedImage *) sources; /* Kept on the GPU, so that the next cel needs no upload. */
} CachedCel;

typedef struct {
    Images *images;
    CachedCel *cel;
    WGPUCommandEncoder encoder;
} Composing;

static WGPUTexelCopyTextureInfo corner(Gpu *gpu, Texture *texture, int32_t x, int32_t y) {
    texture_view(gpu, texture);
    return (WGPUTexelCopyTextureInfo){
        .texture = texture->handle, .origin = {x, y, 0}, .aspect = WGPUTextureAspect_All};
}

static void copy_piece(void *context, const CelPatch *given) {
    Composing *c = context;
    Gpu *gpu = c->images->painter->gpu;
    CachedImage *result = &c->cel->image;
    CachedImage *source = images_get_file(c->images, given->image);
    CelPatch piece = *given;
    if (!source || !patch_trim(&piece, source->levels->width, source->levels->height, given->to))
        return;
    if (!c->cel->sources.count || LIST_LAST(c->cel->sources) != source)
        LIST_PUSH(c->cel->sources, source);
    WGPUTexelCopyTextureInfo from = corner(gpu, source->levels, piece.from_x, piece.from_y);
    WGPUTexelCopyTextureInfo to = corner(gpu, result->levels, piece.to.x, piece.to.y);
    wgpuCommandEncoderCopyTextureToTexture(c->encoder, &from, &to,
                                           &(WGPUExtent3D){piece.to.width, piece.to.height, 1});
    PixelRect area = {piece.to.x, piece.to.y, piece.to.x + piece.to.width,
                      piece.to.y + piece.to.height};
    int32_t dx = piece.to.x - piece.from_x, dy = piece.to.y - piece.from_y;
    PixelRect visible = source->visible;
    visible =
        (PixelRect){visible.left + dx, visible.top + dy, visible.right + dx, visible.bottom + dy};
    result->visible = rect_union(result->visible, rect_intersect(visible, area));
    result->opaque &= source->opaque;
}

static bool compose(Images *images, const Cel *description, CachedCel *cel) {
    Gpu *gpu = images->painter->gpu;
    const CachedImage *base = images_get_file(images, description->base);
    if (!base || !images_have_room(images, description->base)) return false;
    uint32_t width = base->levels->width, height = base->levels->height;
    CelRect window = cel_window(description, width, height);
    cel->image.levels[0] =
        (Texture){.width = window.width, .height = window.height, .kind = TEXTURE_IMAGE};
    cel->image.opaque = true;
    cel->image.bytes = texture_row_bytes(cel->image.levels) * window.height;
    images->bytes += cel->image.bytes;
    Composing composing = {images, cel, wgpuDeviceCreateCommandEncoder(gpu->device, NULL)};
    cel_compose(description, width, height, copy_piece, &composing);
    gpu_submit(gpu, composing.encoder);
    return true;
}

/* Where nothing animates a recipe, it shows its image at rest. */
static bool describe(Str name, Cel *cel) {
    if (is_cel_name(name)) return cel_from_name(name, cel);
    *cel = (Cel){.base = recipe_image(name), .window = recipe_window(name)};
    return true;
}

CachedImage *cels_get(Images *images, Str name) {
    uint64_t key = hash_bytes(name);
    CachedCel *cel = map_get_pointer(&images->cels_by_name, key);
    if (!cel) {
        Cel description;
        cel = NEW(CachedCel);
        cel->key = key;
        cel->image.broken = !describe(name, &description) || !compose(images, &description, cel);
        LIST_FREE(description.patches);
        LIST_PUSH(images->cels, cel);
        map_put_pointer(&images->cels_by_name, key, cel);
    }
    cel->image.last_frame = images->frame;
    LIST_EACH (source, cel->sources) (*source)->last_frame = images->frame;
    return cel->image.broken ? NULL : &cel->image;
}

static int compare_recency(const void *left, const void *right) {
    uint64_t a = (*(CachedCel *const *)left)->image.last_frame;
    uint64_t b = (*(CachedCel *const *)right)->image.last_frame;
    return (a < b) - (a > b);
}

static void drop_last(Images *images) {
    CachedCel *cel = LIST_POP(images->cels);
    images_evict(images, &cel->image);
    LIST_FREE(cel->sources);
    memory_free(cel);
}

/* Down to three quarters of the limits, so that this is not done again at once. */
void cels_trim(Images *images) {
    size_t bytes = 0;
    LIST_EACH (cel, images->cels) bytes += (*cel)->image.bytes;
    if (bytes <= CEL_BUDGET && images->cels.count <= CEL_COUNT_LIMIT) return;
    LIST_SORT(images->cels, compare_recency);
    while (images->cels.count && LIST_LAST(images->cels)->image.last_frame != images->frame &&
           (bytes > CEL_BUDGET - CEL_BUDGET / 4 || images->cels.count > CEL_COUNT_LIMIT / 4 * 3)) {
        bytes -= LIST_LAST(images->cels)->image.bytes;
        drop_last(images);
    }
    map_free(&images->cels_by_name);
    LIST_EACH (cel, images->cels) map_put_pointer(&images->cels_by_name, (*cel)->key, *cel);
}

void cels_free(Images *images) {
    while (images->cels.count) drop_last(images);
    LIST_FREE(images->cels);
    map_free(&images->cels_by_name);
}
