/* What the logical screen knows of sprites, and the builtins of std::screen::sprite.
 *
 * It is kept in a layer's content, after the image, so that changing the image discards it, as
 * loading one does in KAG. An image with neither a clip nor a looping segment has no such fields.
 */
#pragma once

#include "sprite/library.h"
#include "stage/screen.h"

enum {
    CONTENT_PATH,
    CONTENT_WINDOW,   /* x, y, width and height; or VALUE_NONE. */
    CONTENT_SEGMENTS, /* From here on, numbers and labels in turn, by number. */
};

/* The fields of `SpriteCue` in std/screen/sprite.kis. Its action is a SpriteUseKind. */
enum {
    SPRITE_CUE_KEY,
    SPRITE_CUE_ACTION,
    SPRITE_CUE_SEGMENT,
    SPRITE_CUE_LABEL,
    SPRITE_CUE_CONTENT
};

/* Empty unless the content is an image. */
static inline Str content_path(Value content) {
    return value_tag(content) == CONTENT_IMAGE ? value_str(value_field(content, CONTENT_PATH))
                                               : (Str){"", 0};
}

/* Empty if it has none. */
CelRect content_window(Value content);
/* The label of a looping segment, or VALUE_NONE. */
Value content_label(Value content, uint8_t segment);
ScreenPart sprite_cue_part(Value cue);
/* The label that a Text names, or NULL. */
const AsdLabel *sprite_label(const SpriteImage *image, Value text);

/* Registers the builtins and makes `stage->sprites`. */
void sprites_init(Stage *stage);
void sprites_destroy(Stage *stage);

/* Appends words such as "sora.png with segment 1 looping at *talk". */
void content_describe_image(Value content, Buffer *out);
