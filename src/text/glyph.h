/* Glyphs as coverage bitmaps, at any scale. They are not hinted, so a layout in design pixels fits
 * them on every screen. */
#pragma once

#include "text/font.h"

typedef struct {
    Font *font;
    uint32_t id;
    float size;           /* The em, in design pixels. */
    bool embolden, slant; /* Imitations of a bold and an italic that the font lacks. */
    bool turned;          /* A quarter turn clockwise about its origin, for vertical text. */
    float squeeze;        /* The fraction of its width that it loses. */
} Glyph;

typedef struct {
    Glyph glyph;
    float scale;   /* Device pixels to a design pixel. */
    float outline; /* Grows the shape by this many design pixels. Draw the plain glyph over it. */
    float blur;    /* A shadow's blur radius in design pixels: twice the deviation, as in CSS. */
    float shift_x; /* The fraction of a device pixel by which the origin is moved right. */
} GlyphDesc;

/* A zeroed bitmap is ready, and can be used again and again. */
typedef struct {
    int32_t left, top; /* From the origin to the top left corner, in device pixels, y down. */
    uint32_t width, height;
    Buffer coverage; /* A byte a pixel, row by row without padding. */
} GlyphBitmap;

/* The widest and tallest bitmap, in device pixels. */
enum { GLYPH_PIXEL_LIMIT = 2048 };

/* False, with an empty bitmap, if there is nothing to draw: the glyph is blank, damaged or over the
 * limit. */
bool glyph_rasterize(const GlyphDesc *desc, GlyphBitmap *bitmap);
/* A key for a cache of bitmaps. No two fonts share keys, even after one is destroyed. */
uint64_t glyph_hash(const GlyphDesc *desc);

static inline void glyph_bitmap_free(GlyphBitmap *bitmap) {
    buffer_free(&bitmap->coverage);
}
