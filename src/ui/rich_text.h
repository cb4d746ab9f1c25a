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
} UiHost;

/* Matches `EmphasisStyle` in std/narrative/text.kis. */
typedef enum { EMPHASIS_DOTS, EMPHASIS_BOLD, EMPHASIS_ITALIC } EmphasisStyle;

typedef struct {
    RunStyle run;
    float line_height, ruby_size; /* 0 selects the default. */
    TextAlign align;
    EmphasisStyle emphasis;
    bool hanging_indent;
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
    float layout_width; /* What it was wrapped to. */
    bool is_laid_out;
    Arena arena;
} RichText;

TextStyle text_style_from_value(const UiHost *host, Value style);

void rich_text_set(RichText *rich, const UiHost *host, Value text, const TextStyle *style);
void rich_text_set_plain(RichText *rich, Str words, const TextStyle *style);
/* Wraps to `width`, which may be INFINITY. Asking for the same width again costs nothing. */
const TextLayout *rich_text_layout(RichText *rich, const UiHost *host, float width);
void rich_text_free(RichText *rich);
