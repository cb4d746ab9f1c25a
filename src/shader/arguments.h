/* A shader's arguments, in WGSL's storage layout.
 *
 * Values carry no types, so the compiler describes each `#[shader_arg]` struct in a value of its
 * own, a layout, whose variant is a LayoutKind. Every function here accepts any value as one. */
#pragma once

#include "vm/heap.h"

typedef enum {
    LAYOUT_UNIT,
    LAYOUT_BOOL,
    LAYOUT_U32, /* Also a variant's index. */
    LAYOUT_I32,
    LAYOUT_NUMBER,
    LAYOUT_ANGLE,
    LAYOUT_DURATION,
    LAYOUT_PAIR,
    LAYOUT_COLOR,
    LAYOUT_ARRAY,     /* The element's layout, and the length. */
    LAYOUT_STRUCT,    /* Names and layouts in turn. */
    LAYOUT_TOO_LARGE, /* Stands for a whole layout that has too many parts to describe. */
} LayoutKind;

enum { ARGUMENT_BYTE_LIMIT = 16384, LAYOUT_DEPTH_LIMIT = 32 };

/* In bytes. A size stops just past ARGUMENT_BYTE_LIMIT. */
typedef struct {
    uint32_t size, alignment;
} Footprint;

Footprint layout_footprint(Value layout);
/* Such as "vec2<f32>". NULL for an array or a struct. */
const char *layout_wgsl_name(Value layout);

static inline uint32_t align_up(uint32_t offset, uint32_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

static inline uint32_t layout_field_count(Value layout) {
    return value_count(layout) / 2;
}

static inline Str layout_field_name(Value layout, uint32_t index) {
    return value_str(value_field(layout, 2 * index));
}

static inline Value layout_field(Value layout, uint32_t index) {
    return value_field(layout, 2 * index + 1);
}

/* The bytes that a shader sees part way between two sets of arguments, padded or cut to `size`.
 * Integers are those of `to`. `data` is NULL if they would be over the limit. */
Str arguments_pack(Arena *arena, Value layout, uint32_t size, Value from, Value to,
                   double progress);
/* Appends words such as "radius: 4, tint: #ff0000", and nothing for unit. */
void arguments_describe(Value layout, Value arguments, Buffer *out);
