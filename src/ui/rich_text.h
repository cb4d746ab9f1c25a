/* A `Text` value in a `TextStyle`, as styled runs that are ready to lay out, with what the text
 * says about its own reveal. It copies all that it needs, so the value need not stay rooted. */
#pragma once

#include "text/layout.h"
#include "vm/text.h"

/* What an interface needs from the game around it. */
typedef struct {
    Typesetter *typesetter;
    /* NULL, which stands for the default font, if it cannot be loaded. */
    Font *(*find_font)(void *context, Str path);
    /* False if it cannot be loaded. */
    bool (*measure_image)(void *context, Str path, uint32_t *width, uint32_t *height);
    void *context;
    /* The text in the player's language, with the typed name put in. NULL changes nothing. */
    Value (*localize)(void *context, Value text);
    /* ui_host_set_up_text sets these. */
    float text_scale; /* The language's factor on every size. 0 means 1. */
    const Program *program;
} UiHost;

/* The fonts and the language that all text is set in. Fonts are asset paths. */
typedef struct {
    const char *language; /* A BCP 47 tag. NULL or "" leaves it to each text's characters. */
    const char *const *language_fonts;
    uint32_t language_font_count;
    float language_scale; /* 0 means 1. */
    Str game_font;        /* Empty for the bundled one. */
    /* Its fonts are the last resort for a character, and are loaded only then. May be NULL. */
    const Program *program;
} TextSetup;

/* The host must not move afterwards. Texts that were set before must be set again. */
void ui_host_set_up_text(UiHost *host, const TextSetup *setup);

/* Matches `EmphasisStyle` in std/narrative/text.kis. */
typedef enum { EMPHASIS_DOTS, EMPHASIS_BOLD, EMPHASIS_ITALIC } EmphasisStyle;

typedef struct {
    RunStyle run;
    float line_height, ruby_size; /* 0 selects the default. */
    TextAlign align;
    EmphasisStyle emphasis;
    bool hanging_indent;
    bool vertical;      /* Lines run down, and follow each other to the left. */
    uint32_t max_lines; /* A longer text is cut short with an ellipsis. 0 for no limit. */
} TextStyle;

/* Each character takes `fixed_ms`, plus the player's own time times `player_factor`. */
typedef struct {
    double fixed_ms, player_factor;
} RevealPace;

typedef enum { BEAT_CHARACTER, BEAT_PAUSE, BEAT_CLICK, BEAT_MARK } BeatKind;

/* A pause, a click wait or a mark. */
typedef struct {
    BeatKind kind;
    uint32_t run;   /* It comes before this one, which may be one past the last. */
    uint32_t value; /* A pause's milliseconds, or a mark's number. */
} TextCue;

/* A zeroed RichText is empty, and can be set again and again. */
typedef struct {
    TextStyle style;
    LIST(TextRun) runs;
    LIST(RevealPace) paces; /* One for each run. */
    LIST(TextCue) cues;
    TextLayout layout;
    float box_width, box_height; /* What it was laid out in. */
    bool is_laid_out;
    Arena arena;
} RichText;

TextStyle text_style_from_value(const UiHost *host, Value style);
/* With every length multiplied, as for a player who has asked for larger text. */
TextStyle text_style_scaled(TextStyle style, float factor);

/* Localises the text and applies the language's scale. */
void rich_text_set(RichText *rich, const UiHost *host, Value text, const TextStyle *style);
void rich_text_set_plain(RichText *rich, Str words, const TextStyle *style);
/* Lays it out in a box, either side of which may be INFINITY. Lines wrap to the width or, in a
 * vertical style, to the height. Draw the result at the box's top left corner, whatever the
 * alignment and direction. Asking for the same box again costs nothing. */
const TextLayout *rich_text_layout_in(RichText *rich, const UiHost *host, float width,
                                      float height);
/* The same with only a length for its lines, whichever way they run. */
const TextLayout *rich_text_layout(RichText *rich, const UiHost *host, float length);
/* What rich_text_layout_in lays out. */
TextLayoutDesc rich_text_describe(const RichText *rich, float width, float height);
void rich_text_free(RichText *rich);
