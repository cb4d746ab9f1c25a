/* An `ImageAsset` that std::screen::sprite has made from others. Its path is that of the image that
 * shows at rest, followed by parts that say how it moves. So it can go wherever an image can, and
 * is compared and saved like one. */
#pragma once

#include "sprite/cel.h"

#define RECIPE_PART '\x1e'
#define RECIPE_FIELD '\x1f'

/* A part's first field, as a digit. Matches `Way` in std/screen/sprite.kis. */
typedef enum {
    RECIPE_CLIP,  /* x, y, width, height */
    RECIPE_LOOP,  /* milliseconds, images... */
    RECIPE_BLINK, /* milliseconds, images... */
    RECIPE_MOUTH, /* speaker, images... */
    RECIPE_TIE,   /* speaker, segment, label */
} RecipeKind;

typedef struct {
    RecipeKind kind;
    CelRect window;
    Str speaker;
    uint32_t number; /* The milliseconds or the segment. */
    Str images;      /* Fields. */
    Str label;
} RecipePart;

/* Takes what comes before the separator out of `rest`, and the separator too. */
Str recipe_take(Str *rest, char separator);

/* A plain path gives itself. */
static inline Str recipe_image(Str path) {
    return recipe_take(&path, RECIPE_PART);
}

static inline Str recipe_parts(Str path) {
    recipe_take(&path, RECIPE_PART);
    return path;
}

/* False when there are no more. */
bool recipe_next_part(Str *parts, RecipePart *part);
/* Empty if it is not clipped. */
CelRect recipe_window(Str path);
