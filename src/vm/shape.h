/* Shapes: as much of a type as is needed to print its values and to list them. */
#pragma once

#include "vm/number.h"

typedef enum {
    SHAPE_OPAQUE,
    SHAPE_BOOL,
    SHAPE_INT,
    SHAPE_NUMBER,
    SHAPE_REAL,
    SHAPE_TEXT,
    SHAPE_ASSET,
    SHAPE_FUNCTION,
    SHAPE_TUPLE,
    SHAPE_STRUCT,
    SHAPE_ENUM,
    SHAPE_ARRAY,
    SHAPE_VEC,
} ShapeKind;

typedef struct Shape Shape;

typedef struct {
    const char *name; /* NULL for a positional field. */
    const Shape *shape;
} ShapeField;

typedef struct {
    const char *name;
    const ShapeField *fields;
    uint32_t field_count;
} ShapeVariant;

struct Shape {
    ShapeKind kind;
    const char *name;
    Int128 low, high;             /* Int */
    const ShapeVariant *variants; /* Tuples and structs have one. */
    uint32_t variant_count;
    const Shape *element; /* Array, Vec */
    uint32_t length;      /* Array */
    uint64_t size;        /* How many values there are; see shape_measure. */
};

/* The size of a shape whose values cannot be listed. Larger finite sizes stop just below it. */
#define SHAPE_UNLISTABLE UINT64_MAX

/* Whether it has values, and they can be gone through by index. */
static inline bool shape_is_listable(const Shape *shape) {
    return shape->size && shape->size != SHAPE_UNLISTABLE;
}

/* Sets `size` from the sizes of the parts. */
void shape_measure(Shape *shape);
/* The values in a fixed order; `index` is below the size. */
Value shape_value(Heap *heap, const Shape *shape, uint64_t index);
/* The reverse. */
uint64_t shape_index(const Shape *shape, Value value);
