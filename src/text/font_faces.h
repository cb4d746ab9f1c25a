/* The inside of a font, for this layer alone. HarfBuzz measures it and FreeType draws it, both in
 * the font's own units. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

#include "text/font.h"

struct Font {
    uint64_t serial;
    Buffer bytes;
    FT_Library library; /* One each, so that different fonts can be used on different threads. */
    FT_Face face;
    hb_font_t *shaper;
    float units_per_em;
    float ascent, descent; /* Fractions of the em, both positive. */
    bool is_bold, is_italic;
    const char *bold_file; /* Of the default font: its bold face, until that has been read. */
    Font *bold;
};

/* The bold face that came with the font, or NULL. It is read when first asked for. */
Font *font_bold_face(Font *font);

/* An imitated bold is wider by this fraction of the em. */
#define EMBOLDEN_EMS (1.0f / 32)
