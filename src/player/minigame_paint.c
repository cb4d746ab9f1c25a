/* Draws the sprites of std/minigame.kis. */
#include <math.h>

#include "draw/canvas_sprites.h"
#include "player/minigame.h"
#include "vm/real.h"

enum { SPRITE_LOOK, SPRITE_POSITION, SPRITE_ROTATION, SPRITE_SCALE, SPRITE_OPACITY };
enum { LOOK_IMAGE, LOOK_BLOCK, LOOK_LABEL };
enum { STYLE_ALIGN = 5 };

/* Far beyond any screen, and small enough that their products stay finite as floats. */
static double bounded(Value record, uint32_t field) {
    const double limit = 1e6, number = value_real(value_field(record, field));
    return MIN(MAX(number, -limit), limit);
}

static SpritePose pose_of(Value sprite) {
    Value position = value_field(sprite, SPRITE_POSITION),
          scale = value_field(sprite, SPRITE_SCALE);
    double opacity = bounded(sprite, SPRITE_OPACITY);
    return (SpritePose){.x = bounded(position, 0),
                        .y = bounded(position, 1),
                        .radians = value_real(value_field(sprite, SPRITE_ROTATION)),
                        .scale_x = bounded(scale, 0),
                        .scale_y = bounded(scale, 1),
                        .opacity = (float)MIN(MAX(opacity, 0), 1)};
}

static void paint_label(SpriteBrush *brush, const SpritePose *pose, Value look,
                        const Scene *scene) {
    FrameEntity entity = {.label_style = value_field(look, 1), .label_width = INFINITY};
    TextAlign align = value_tag(value_field(value_field(entity.label_style, 0), STYLE_ALIGN));
    sprite_draw_text(brush, pose,
                     scene->layout_label(scene->context, &entity, value_field(look, 0)),
                     align == TEXT_ALIGN_CENTER ? 0.5 : align == TEXT_ALIGN_END);
}

void paint_sprites(Value sprites, Locale *locale, Canvas *canvas, const Scene *scene) {
    SpriteBrush brush = {.canvas = canvas};
    Value image = VALUE_NONE;
    Str path = {"", 0};
    for (uint32_t i = 0; i < value_count(sprites); i++) {
        Value sprite = value_field(sprites, i), look = value_field(sprite, SPRITE_LOOK);
        Value first = value_field(look, 0);
        SpritePose pose = pose_of(sprite);
        if (pose.opacity <= 0) continue;
        if (value_tag(look) == LOOK_IMAGE) {
            if (first != image) path = locale_asset(locale, value_str(image = first));
            sprite_draw_image(&brush, &pose, path);
        } else if (value_tag(look) == LOOK_BLOCK) {
            sprite_draw_block(&brush, &pose, bounded(first, 0), bounded(first, 1),
                              color_from_value(value_field(look, 1)));
        } else {
            paint_label(&brush, &pose, look, scene);
        }
    }
}
