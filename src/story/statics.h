/* The statics whose values outlive a playthrough. Each is a constant that gives its handle. */
#pragma once

#include "vm/program.h"

/* The shape of `T` if the function is a `Setting<T>` or a `Meta<T>`, as `type_name` says. Otherwise
 * NULL. */
static inline const Shape *static_value_shape(const Function *function, const char *type_name) {
    const Shape *shape = function->result_shape;
    bool is_handle = function->kind == KIND_CONST && shape && shape->kind == SHAPE_OPAQUE &&
                     strcmp(shape->name, type_name) == 0;
    return is_handle ? shape->element : NULL;
}
