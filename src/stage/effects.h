/* Effects as a screen holds them: the structs of std/screen/shader.kis. */
#pragma once

#include "stage/frame.h"

/* A filter, mix, mask, paint or local motion has its effect as its first field. */
enum { EFFECT_SHADER, EFFECT_ARGUMENTS };
enum { MASK_CARRY = 1 };
enum { PAINT_SIZE = 1, PAINT_MASK };
enum { LOCAL_MOTION_BEHAVIOR = 1 };
enum { BEHAVIOR_PERIODIC, BEHAVIOR_STALL };
enum { TRAVEL_EFFECT = 3 };

static inline bool property_is_effect(Property property) {
    return property >= PROPERTY_FILTER && property <= PROPERTY_LOCAL_MOTION;
}

static inline bool property_holds_paint(Property property, Value value) {
    return (property == PROPERTY_IMAGE || property == PROPERTY_SIDE_IMAGE) &&
           value_tag(value) == CONTENT_PAINT;
}

static inline bool property_holds_effect(Property property, Value value) {
    return property_is_effect(property) ? value_is_some(value)
                                        : property_holds_paint(property, value);
}

/* Of a property that holds one. */
ShaderRole property_role(Property property);

/* The effect in an Option of a filter, mix, mask or local motion, or in a layer's paint. */
static inline Value held_effect(Value value) {
    return value_field(value_field(value, 0), 0);
}

/* The effect of the mask on a layer's paint, or VALUE_NONE. */
static inline Value paint_mask(Value content) {
    return held_effect(value_field(value_field(content, 0), PAINT_MASK));
}

/* The effect that a Transition runs, or VALUE_NONE. */
Value transition_mask(Value transition);

static inline Str effect_path(Value effect) {
    return value_str(value_field(value_field(effect, EFFECT_SHADER), SHADER_PATH));
}

/* With its arguments part way from those of `from`, if that has the same shader. */
FrameEffect *effect_between(const Stage *stage, ShaderRole role, Value from, Value to,
                            double progress, Arena *arena);
/* Appends words such as "blur(radius: 4)", for a property that holds an effect. */
void effect_describe(Property property, Value value, Buffer *out);

/* Visits each effect that a step with this screen may draw, some of them more than once. */
typedef void EffectVisitor(void *context, const FrameEffect *effect);
void screen_visit_effects(const Stage *stage, Value screen, EffectVisitor *visit, void *context);
