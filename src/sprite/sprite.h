/* One image's .asd animation as it plays. It reads no clock: time is whole milliseconds since the
 * image was loaded, and each wait ends exactly its length after the last, so nothing drifts and the
 * result does not depend on how often it is looked at. */
#pragma once

#include "sprite/library.h"

#define SPRITE_NEVER INT64_MAX

typedef struct {
    AsdFile *file;
    uint32_t tag;
} AsdPlace;

typedef struct {
    AsdPlace back;
    bool is_macro;
    uint32_t first_argument;
} SegmentFrame;

typedef struct {
    uint64_t name;
    AsdPlace body;
} SegmentMacro;

/* A thread of an animation. Segment 0 starts by itself, at the top of the file. */
typedef struct {
    uint8_t number;
    AsdPlace place;
    const AsdLabel *start; /* NULL for the top. */
    int64_t wake_at;       /* SPRITE_NEVER once it has stopped. */
    bool loops, is_stopping;
    bool is_seeking; /* No branch of this `if` has been taken yet. */
    LIST(SegmentFrame) frames;
    AsdVariables arguments;
    LIST(SegmentMacro) macros;
} Segment;

typedef enum { SPRITE_CLIPPED, SPRITE_COPIED, SPRITE_PROBLEM } SpriteEventKind;

typedef struct {
    SpriteEventKind kind;
    int64_t ms;
    AsdPlace place;
    CelPatch copy;             /* As written. For a clip, `to` is the window after wrapping. */
    const AsdProblem *problem; /* An error stops its segment; a warning does not. */
} SpriteEvent;

/* Of a problem. NULL for a repeat. */
Diagnostic *sprite_report(const SpriteEvent *event, Diagnostics *diags);

typedef struct {
    SpriteLibrary *library;
    AsdSettings settings;
    void (*observe)(void *context, const SpriteEvent *event); /* May be NULL. */
    void *context;
} SpriteHost;

typedef struct {
    SpriteHost host;
    SpriteImage *image, *cell;
    LIST(Segment) segments; /* By number. */
    AsdVariables variables;
    Random random;
    int64_t now, fuel;
    Cel cel;
    bool has_changed; /* The cel has. Whoever shows it clears this. */
} Sprite;

/* Segment 0 is due at time 0, so the window can be set before it runs. */
void sprite_init(Sprite *sprite, const SpriteHost *host, SpriteImage *image, uint64_t seed);
void sprite_copy(Sprite *copy, const Sprite *sprite);
void sprite_free(Sprite *sprite);

/* Runs all that is due up to and including `ms`. */
void sprite_advance(Sprite *sprite, int64_t ms);
int64_t sprite_next_change(const Sprite *sprite);

/* These act at the time last advanced to. */
void sprite_set_window(Sprite *sprite, CelRect window);
void sprite_start(Sprite *sprite, uint8_t number, const AsdLabel *label);
/* The segment goes on until it reaches `home`. */
void sprite_stop(Sprite *sprite, uint8_t number);
/* NULL unless it is running. */
Segment *sprite_segment(const Sprite *sprite, uint8_t number);
/* Whether KAG's `wa` would be waiting for it. */
bool sprite_is_awaited(const Sprite *sprite, uint8_t number);
