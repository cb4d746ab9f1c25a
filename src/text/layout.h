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
    /* Either may be NULL. A character comes from the first font that has it: `effect_font`, the
     * language's, `font`, the game's, the default one, and last the spares. */
    Font *font, *effect_font;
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
    float reading_size;  /* 0 means half the size of the base. */
    bool continues_word; /* Mono ruby on one word with the run before: the readings share room. */
} TextRun;

/* Matches `TextAlign` in std/narrative/text.kis. A right-to-left paragraph starts at the right. */
typedef enum { TEXT_ALIGN_START, TEXT_ALIGN_CENTER, TEXT_ALIGN_END } TextAlign;

typedef struct {
    const TextRun *runs;
    uint32_t run_count;
    /* The box. Lines wrap to its width or, if vertical, its height, and align within that. A side
     * that is 0 or INFINITY is as long as the text needs. */
    float width, height;
    float line_height; /* A multiple of the largest size on the line. 0 means 1.5. */
    TextAlign align;
    bool hanging_indent; /* After a leading 「, 『 or （, wrapped lines indent by its width. */
    bool vertical;       /* Lines run down, from the box's right edge to the left. */
    uint32_t max_lines;  /* A longer text is cut short with an ellipsis. 0 for no limit. */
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
    float baseline;            /* Its y or, in vertical text, the x of its centre line. */
    uint32_t first_glyph, glyph_count;
    uint32_t first_grapheme, grapheme_count;
    bool is_right_to_left;
} TextLine;

/* Where one character is along its line: in vertical text these are its y and its height. */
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
    IndexList missing;           /* The characters that no font has, in order, with repeats. */
    float width, height;         /* What the text needs. */
    float box_width, box_height; /* The same, but for the sides that the box fixed. */
    bool vertical;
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

/* The system's fonts are never used, so a game looks the same on every machine. */
typedef struct {
    const char *language; /* A BCP 47 tag, or NULL. */
    Font *const *language_fonts;
    uint32_t language_font_count;
    Font *game_font; /* May be NULL. */
    /* The game's other fonts, asked for only when a character or a bold or italic face is lacking.
     * It gives NULL for one that is unusable. */
    Font *(*spare_font)(void *context, uint32_t index);
    uint32_t spare_count;
    void *context;
} TypesetterSetup;

/* It borrows the fonts themselves, and copies the rest. */
void typesetter_set_up(Typesetter *typesetter, const TypesetterSetup *setup);

/* Where the grapheme that starts at byte `at` ends. */
size_t text_next_grapheme(Typesetter *typesetter, Str text, size_t at);

/* Replaces the layout's contents. Malformed UTF-8 is shown as U+FFFD. */
void text_layout(Typesetter *typesetter, const TextLayoutDesc *desc, TextLayout *layout);
void text_layout_free(TextLayout *layout);

/* Far quicker than a layout. True only if the text would lie within its box and lack no glyph;
 * false proves nothing. */
bool text_surely_fits(Typesetter *typesetter, const TextLayoutDesc *desc);
