/* `Text` values. A text is a tree in the source language: a string, or a record tagged as below.
 * Holes stay apart from the words around them, so that a translation can move them. */
#pragma once

#include "vm/vm.h"

typedef enum {
    TEXT_CONCAT,    /* The pieces. */
    TEXT_RUBY,      /* The base and its reading. */
    TEXT_MONO_RUBY, /* The base, and an array of one reading for each character. */
    TEXT_EFFECT,    /* The base and a `TextEffect`. */
    TEXT_HOLE,      /* An interpolated number or text. */
} TextNode;

static inline bool text_is_ruby(Value node) {
    return value_tag(node) == TEXT_RUBY || value_tag(node) == TEXT_MONO_RUBY;
}

/* The fields of `TextEffect`, each an `Option`. */
typedef enum {
    EFFECT_COLOR,
    EFFECT_SIZE,
    EFFECT_WEIGHT,
    EFFECT_ITALIC,
    EFFECT_FONT,
    EFFECT_OUTLINE,
    EFFECT_SHADOW,
    EFFECT_EMPHASIS,
    EFFECT_REVEAL,
    EFFECT_PAUSE,
    EFFECT_MARK,
} EffectField;

/* Nodes plus bytes in one text, and its depth: far beyond a page, and they bound every walk. */
enum { TEXT_SIZE_LIMIT = 1 << 18, TEXT_DEPTH_LIMIT = 64 };
/* `concat` opens up a hole that holds a deeper `concat` than this, which is deeper than anything
 * written by hand. */
enum { TEXT_SPLICE_DEPTH = TEXT_DEPTH_LIMIT / 3 };

/* Any of the callbacks may be NULL. Readings are not walked; `enter` is given the ruby's node. */
typedef struct {
    void (*words)(void *context, Str words);
    void (*enter)(void *context, Value node);
    void (*leave)(void *context, Value node);
    void *context;
} TextVisitor;

/* Visits a text in reading order. Returns its size, or more than the limit if it stopped short. */
size_t text_walk(Value text, const TextVisitor *visitor);
/* Appends the words alone, without readings. */
void text_flatten(Value text, Buffer *out);
/* The number of the mark that a `TextEffect` sets, or -1. */
int text_effect_mark(Value effect);
void text_register_builtins(Vm *vm);
