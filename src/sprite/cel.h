/* What an animated image shows at one moment: an image, with pieces of others copied over it, seen
 * through a window. It travels to the renderer as a name that stands where an image's path would,
 * so that sprites which show the same cel share one texture. */
#pragma once

#include "base/list.h"
#include "base/str.h"

typedef struct {
    int32_t x, y, width, height;
} CelRect;

typedef struct {
    Str image;
    CelRect to; /* On the base. */
    int32_t from_x, from_y;
} CelPatch;

typedef struct {
    Str base;
    LIST(CelPatch) patches; /* In order. They replace pixels, alpha included. */
    CelRect window;         /* It wraps around the base's edges. Empty means all of the base. */
} Cel;

enum { CEL_PATCH_LIMIT = 1024 };

/* Drops the patches that the new one hides. False past the limit. */
bool cel_add_patch(Cel *cel, CelPatch patch);

/* Appends its name, which is just the base's path if nothing else is set. Each path goes
 * through `localize`, unless that is NULL. */
void cel_name(const Cel *cel, Str (*localize)(void *context, Str path), void *context,
              Buffer *name);

static inline bool is_cel_name(Str name) {
    return name.size && name.data[0] == '\0';
}

/* Accepts any bytes. The paths are borrowed from the name. Free the patches either way. */
bool cel_from_name(Str name, Cel *cel);

/* The same for the GPU and for files: `copy` is called for each piece, in order, to build a picture
 * of the window's size. `to` lies within that picture, but a source must be checked. */
typedef void CelCopier(void *context, const CelPatch *piece);
/* The window, held within a base of this size. */
CelRect cel_window(const Cel *cel, uint32_t width, uint32_t height);
void cel_compose(const Cel *cel, uint32_t width, uint32_t height, CelCopier *copy, void *context);
/* Cuts a patch down to what lies within a source of this size and within `bounds`. False if nothing
 * is left. */
bool patch_trim(CelPatch *patch, uint32_t width, uint32_t height, CelRect bounds);
