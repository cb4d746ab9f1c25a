/* How a program carries its languages: one attachment, in the numbers and strings of base/wire.h.
 *
 *     attachment = version, count, language...
 *     language   = code, name, text scale in thousandths, count, font..., sheet's name,
 *                  sheet's column, entries (as one string)
 *     entry      = key (a word), value (a string)
 *
 * The value of a text is the row of its cell, then a template: the translation, with references to
 * the holes and effects of the source text. */
#pragma once

#include "base/map.h"
#include "vm/text.h"

#define LOCALE_ATTACHMENT "languages"
enum { LOCALE_VERSION = 1, LANGUAGE_LIMIT = 256, LANGUAGE_FONT_LIMIT = 16 };

typedef enum {
    KEY_LINE,   /* By line id: a text. */
    KEY_PHRASE, /* By the hash of a string that has no line id, such as a name: a text. */
    KEY_ASSET,  /* By the hash of its path: another path. */
    KEY_VOICE,  /* By line id: a path. */
} LocaleKeyKind;

static inline uint64_t locale_key(LocaleKeyKind kind, uint64_t number) {
    return number << 2 | kind;
}

/* A template is pieces up to a PIECE_END. */
typedef enum {
    PIECE_END,
    PIECE_WORDS,     /* A string. */
    PIECE_HOLE,      /* Its index. */
    PIECE_RUBY,      /* The base and the reading, as strings. */
    PIECE_MONO_RUBY, /* The base, a count, and the readings. */
    /* Each of the rest is followed by a number, then by the template that it applies to. */
    PIECE_EFFECT, /* The index of one of the source's. */
    PIECE_BOLD,
    PIECE_ITALIC,
    PIECE_EMPHASIS,
    PIECE_DOTS,
    PIECE_WAIT, /* In milliseconds. */
    PIECE_CLICK,
    PIECE_KIND_COUNT,
} PieceKind;

/* The nodes of a text that a template can refer to, in reading order. What a hole holds is a text
 * of its own, and is not looked into. */
typedef struct {
    ValueList holes, effects;
} TextParts;

/* Adds to the lists. The text must be within the limits of vm/text.h. */
void text_parts_find(TextParts *parts, Value text);
void text_parts_free(TextParts *parts);
/* The `TextEffect` of a piece from PIECE_BOLD on. */
Value piece_effect(Heap *heap, PieceKind kind, uint32_t number);
