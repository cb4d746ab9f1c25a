/* Text layout: styled runs in, placed glyphs and lines out. Everything is in design pixels from the
 * top left of the box, y down, and does not depend on the scale at which it is drawn. */
#pragma once

#include "base/list.h"
#include "text/glyph.h"

/* sRGB with straight alpha. */
typedef struct {
    uint8_t r, g, b, a;
} RunColor;

typedef struct {
    Font *font; /* NULL is the default font, which also supplies what this one lacks. */
    float size;
    float letter_spacing;
    bool bold, italic;
    bool dots; /* An emphasis dot over each character. */
    /* Layout ignores the rest; it is for whoever draws the run's glyphs. */
    RunColor color;
    RunColor outline_color;
    float outline_width;   /* 0 for none. */
    RunColor shadow_color; /* Transparent for none. */
    float shadow_x, shadow_y, shadow_blur;
} RunStyle;

typedef struct {
    Str text; /* "\n" ends a line. */
    RunStyle style;
    /* Ruby over the whole run, which is then kept on one line. For mono ruby, give each character
     * a run of its own. */
    Str reading;
} TextRun;

/* Matches `TextAlign` in std/narrative/text.kis. */
typedef enum { TEXT_ALIGN_START, TEXT_ALIGN_CENTER, TEXT_ALIGN_END } TextAlign;

typedef struct {
    const TextRun *runs;
    uint32_t run_count;
    /* The box. Lines wrap to its width or, if vertical, its height, and align within that. A side
     * that is 0 or INFINITY is as long as the text needs. */
    float width, height;
    float line_height; /* A multiple of the largest size on the line. 0 means 1.5. */
    TextAlign align;
    float ruby_size;     /* 0 means half the size of the base. */
    bool hanging_indent; /* After a leading 「, 『 or （, wrapped lines indent by its width. */
    bool vertical;       /* Lines run down, from the box's right edge to the left. */
} TextLayoutDesc;

typedef struct {
    Glyph glyph;
    float x, y;   /* Its origin, on the baseline. */
    uint32_t run; /* Whose style it is drawn in. */
    /* The character that reveals it, counted from 0 through all runs. Spaces and line ends count.
     * Ruby and dots have that of the character below. */
    uint32_t grapheme;
} PlacedGlyph;

typedef struct {
    float x, y, width, height; /* Without the spaces at its end. */
    float baseline;            /* From the top of the box. */
    uint32_t first_glyph, glyph_count;
    uint32_t first_grapheme, grapheme_count;
} TextLine;

/* Where one character is, such as to put a "waiting" sign after it. */
typedef struct {
    float x, width;
    uint32_t line, run;
    uint32_t offset; /* In bytes, within all the runs' text joined. */
} PlacedGrapheme;

/* A zeroed layout is ready, and can be filled again and again. It refers to the runs' fonts. */
typedef struct {
    LIST(PlacedGlyph) glyphs; /* Line by line. White space has none. */
    LIST(TextLine) lines;     /* None if there is no text. */
    LIST(PlacedGrapheme) graphemes;
    /* The first grapheme of each run, then the count of all: where pauses and marks fall. */
    IndexList run_starts;
    float width, height; /* Of the longest line, and of all lines. */
} TextLayout;

typedef struct {
    float x, y, width, height;
} TextBox;

/* The square, `side` long, for a sign that follows the first `shown` characters: beside the last of
 * them, in the direction of reading. After a full line it stands out of the box. */
TextBox text_layout_sign(const TextLayout *layout, uint32_t shown, float side);
/* The line that holds the last of the first `shown` characters, to scroll it into view. */
TextBox text_layout_line(const TextLayout *layout, uint32_t shown);

/* Holds the break rules and working memory. It borrows the default font. */
typedef struct Typesetter Typesetter;

Typesetter *typesetter_create(Font *default_font);
void typesetter_destroy(Typesetter *typesetter);

/* Replaces the layout's contents. Malformed UTF-8 is shown as U+FFFD. */
void text_layout(Typesetter *typesetter, const TextLayoutDesc *desc, TextLayout *layout);
void text_layout_free(TextLayout *layout);
