/* An `ImageAsset` while it is on show, whatever moves it: an .asd file, a list of images, or a
 * speaker. Times are milliseconds on its owner's clock. */
#pragma once

#include "sprite/recipe.h"
#include "sprite/sprite.h"

/* Lips are set this often. */
enum { SPEECH_TICK_MS = 60 };
/* As a level: words are appearing, but there is no voice to follow. */
#define SPEECH_UNVOICED (-1.0f)

/* The line on screen. Its ticks are counted from `origin`. */
typedef struct {
    uint64_t serial; /* Differs from line to line. */
    double origin;
    Str speaker; /* Empty for narration. */
    /* From 0, for silence, to 1. */
    float (*level)(void *context, int64_t tick);
    /* The first tick from this one that may not be silent, or SPRITE_NEVER. */
    int64_t (*next_tick)(void *context, int64_t tick);
    void *context;
} SpokenLine;

typedef struct {
    SpriteHost sprites;
    SpokenLine line;
    Str (*localize)(void *context, Str path); /* May be NULL. */
    void *context;
} AnimatedHost;

typedef struct {
    const AnimatedHost *host;
    Buffer path;
    double born;
    bool has_sprite;
    Sprite sprite;
    Cel cel;             /* Without a sprite. */
    RecipePart flipbook; /* A list of images, if it has `images`. */
    LIST(Str) frames;
    uint32_t frame;
    Random random;
    int64_t frame_due, blink_step;
    LIST(RecipePart) lips;
    uint64_t line_serial;
    int64_t tick; /* The first that is still to come. */
    bool is_speaking;
    Buffer name; /* Empty when it is out of date. */
} Animated;

/* Whether it needs one of these to be shown as it should be. */
bool image_is_animated(SpriteLibrary *library, Str path);
/* The host must outlive it. Nothing runs until it is advanced. */
void animated_init(Animated *animated, const AnimatedHost *host, Str path, double now,
                   uint64_t seed);
void animated_free(Animated *animated);

/* Asks the processor for what advancing will touch beyond the Animated itself. */
void animated_prefetch(const Animated *animated);
void animated_advance(Animated *animated, double now);
/* INFINITY if it is at rest for good. */
double animated_next_change(const Animated *animated);
/* What to draw: a cel's name or a path. It lasts until the next call. */
Str animated_picture(Animated *animated);

void animated_set_window(Animated *animated, CelRect window);
/* The sprite's own time. */
int64_t animated_age(const Animated *animated, double now);
