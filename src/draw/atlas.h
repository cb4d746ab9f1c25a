/* Private: rasterised glyphs, packed on shelves in a few textures. */
#pragma once

#include "base/map.h"
#include "draw/geometry.h"
#include "draw/texture.h"
#include "text/glyph.h"

/* Of 1 MiB each. */
enum { ATLAS_PAGE_LIMIT = 64 };

typedef struct {
    Texture *texture;  /* NULL if there is nothing to draw. */
    PixelRect rect;    /* In the texture, with an empty pixel all round. */
    int32_t left, top; /* From the glyph's origin to the corner of that. */
    bool is_oversized; /* For a page. At a smaller scale it would have a texture. */
} AtlasGlyph;

typedef struct {
    Texture texture;
    uint8_t *pixels;
    uint32_t x, shelf_top, shelf_bottom;
    uint32_t stale_top; /* From this row to the last shelf's bottom, the GPU's copy is old. */
    bool stale;
} AtlasPage;

/* A zeroed one is empty. */
typedef struct {
    AtlasPage pages[ATLAS_PAGE_LIMIT];
    uint32_t page_count;
    LIST(AtlasGlyph) glyphs;
    Map by_hash;
    GlyphBitmap bitmap;
    bool overflowed; /* A glyph found no room. */
} Atlas;

/* Valid until atlas_trim. */
AtlasGlyph atlas_get(Atlas *atlas, const GlyphDesc *desc);
/* Sends new glyphs to the GPU. */
void atlas_upload(Atlas *atlas, Gpu *gpu);
/* Starts afresh if it has grown large. Call it between frames. */
void atlas_trim(Atlas *atlas);
void atlas_free(Atlas *atlas);
