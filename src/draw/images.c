/* Loads, prepares, reduces and evicts images. */
#include "draw/images.h"

#include "base/trace.h"
#include "sprite/recipe.h"

/* Bilinear filtering begins to skip pixels at 2, and shimmers a little before that. */
#define SHRINK_LIMIT 1.7

/* One frame may exceed the budget, but not so far as to exhaust the machine. */
enum { BUDGET_OVERRUN_LIMIT = 8 };

/* Premultiplied pixels can be filtered without the colour of transparent ones bleeding in. The
 * same sweep finds what lets drawing skip work. */
void image_premultiply(Image *image, CachedImage *entry) {
    entry->opaque = true;
    entry->visible = (PixelRect){0};
    uint8_t *pixel = image->pixels;
    for (int32_t y = 0; y < (int32_t)image->height; y++) {
        PixelRect row = {INT32_MAX, y, 0, y + 1};
        for (int32_t x = 0; x < (int32_t)image->width; x++, pixel += 4) {
            unsigned alpha = pixel[3];
            if (alpha) {
                row.left = MIN(row.left, x);
                row.right = x + 1;
            }
            if (alpha == 255) continue;
            entry->opaque = false;
            for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)((pixel[i] * alpha + 127) / 255);
        }
        entry->visible = rect_union(entry->visible, row);
    }
}

static void count_level(Images *images, CachedImage *entry, const Texture *level) {
    size_t bytes = texture_row_bytes(level) * level->height;
    entry->bytes += bytes;
    images->bytes += bytes;
}

void images_evict(Images *images, CachedImage *entry) {
    for (size_t i = 0; i < IMAGE_LEVELS; i++) texture_release(&entry->levels[i]);
    images->bytes -= entry->bytes;
    entry->bytes = 0;
}

void image_upload(Gpu *gpu, Image *image, CachedImage *entry) {
    image_premultiply(image, entry);
    entry->levels[0] =
        (Texture){.width = image->width, .height = image->height, .kind = TEXTURE_IMAGE};
    texture_write(gpu, &entry->levels[0], 0, image->height, image->pixels);
    entry->bytes = texture_row_bytes(&entry->levels[0]) * image->height;
}

bool images_have_room(Images *images, Str path) {
    if (images->bytes / BUDGET_OVERRUN_LIMIT >= images->budget) {
        gpu_fail(images->painter->gpu,
                 "the images of one frame take more than %zu MiB, before %.*s",
                 images->budget * BUDGET_OVERRUN_LIMIT >> 20, STR_ARG(path));
    }
    return !gpu_failed(images->painter->gpu);
}

static void load(Images *images, Str path, CachedImage *entry) {
    Gpu *gpu = images->painter->gpu;
    Image image = {0};
    entry->broken = true;
    if (gpu_failed(gpu) || !images->load(images->context, path, &image)) return;
    if (MAX(image.width, image.height) > gpu->side_limit) {
        gpu_fail(gpu, "%.*s is %u by %u pixels, and %s takes at most %u a side", STR_ARG(path),
                 image.width, image.height, gpu->name.data, gpu->side_limit);
    } else if (images_have_room(images, path)) {
        entry->broken = false;
        image_upload(gpu, &image, entry);
        images->bytes += entry->bytes;
        trace_detail("upload", path);
    }
    image_free(&image);
}

CachedImage *images_entry(Images *images, Str path) {
    uint32_t number = interner_add(&images->paths, path);
    if (number == images->entries.count) LIST_PUSH(images->entries, NEW(CachedImage));
    return images->entries.items[number];
}

/* Keeps only the latest version of a picture that changes, unless this frame draws an earlier. */
static CachedImage *changing_entry(Images *images, Str path) {
    Str name = path;
    while (name.data[name.size - 1] != '/') name.size--;
    CachedImage *entry = images_entry(images, name);
    if (entry->version == hash_bytes(path)) return entry;
    bool is_in_use = entry->bytes && entry->last_frame == images->frame;
    entry->version = is_in_use ? 0 : hash_bytes(path);
    entry->broken = false;
    if (!is_in_use) images_evict(images, entry);
    return entry;
}

CachedImage *images_get_file(Images *images, Str path) {
    CachedImage *entry =
        str_starts_with(path, "/") ? changing_entry(images, path) : images_entry(images, path);
    entry->last_frame = images->frame;
    entry->is_unused = false;
    if (!entry->bytes && !entry->broken) {
        if (!preload_finish(images, entry, path)) trace_detail("image-unforeseen", path);
        if (!entry->bytes) load(images, path, entry);
    }
    return entry->broken ? NULL : entry;
}

CachedImage *images_get(Images *images, Str path) {
    if (is_cel_name(path) || recipe_window(path).width) return cels_get(images, path);
    return images_get_file(images, recipe_image(path));
}

/* Sampling between four pixels averages them. */
static void halve(Images *images, Texture *from, Texture *to) {
    *to = (Texture){.width = (from->width + 1) / 2, .height = (from->height + 1) / 2};
    Quad quad = {
        .target = to,
        .rect = {0, 0, (int32_t)to->width, (int32_t)to->height},
        .shader = SHADER_IMAGE,
        .replaces = true,
        .inputs = {{.texture = from, .map = affine_rect(0, 0, 1.0 / to->width, 1.0 / to->height)}},
        .arguments.opacity = 1,
    };
    painter_draw(images->painter, to, &quad, 1);
}

Texture *images_level(Images *images, CachedImage *image, double shrink) {
    Texture *level = image->levels;
    while (shrink > SHRINK_LIMIT && MAX(level->width, level->height) > 1 &&
           level < &image->levels[IMAGE_LEVELS - 1]) {
        level++;
        shrink /= 2;
        if (level->handle) continue;
        halve(images, level - 1, level);
        count_level(images, image, level);
    }
    return level;
}

void images_end_frame(Images *images) {
    cels_trim(images);
    while (images->bytes > images->budget) {
        CachedImage *oldest = NULL;
        LIST_EACH (entry, images->entries)
            if ((*entry)->bytes && (!oldest || (*entry)->last_frame < oldest->last_frame))
                oldest = *entry;
        if (!oldest || oldest->last_frame == images->frame) break;
        images_evict(images, oldest);
    }
    images->frame++;
}

void images_free(Images *images) {
    preload_free(images);
    cels_free(images);
    LIST_EACH (entry, images->entries) {
        images_evict(images, *entry);
        memory_free(*entry);
    }
    LIST_FREE(images->entries);
    interner_free(&images->paths);
}
