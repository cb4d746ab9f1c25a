/* Values as bytes that another build of the game can read. Variants, fields and functions go by
 * name, texts by their stable ids and assets by their paths. */
#pragma once

#include "base/wire.h"
#include "story/runtime.h"

/* False if the value is not of that shape, or holds a closure or a reference. Then it adds nothing.
 */
bool portable_write(Runtime *runtime, const Shape *shape, Value value, Buffer *out);

typedef enum {
    PORTED_WHOLE,
    PORTED_IN_PART, /* A number was brought into range, or a part has its initial value. */
    PORTED_NOT,     /* The type is another, or the variant or the asset is gone. */
} Ported;

/* Reads all of `bytes` as a value of today's shape, which is not rooted. `initial`, or NULL, gives
 * the parts that are new or no longer fit. */
Ported portable_read(Runtime *runtime, Str bytes, const Shape *shape, const Value *initial,
                     Value *value);

/* The same without a shape, for values that the engine lays out: texts, and what a screen holds. */
bool portable_write_loose(Runtime *runtime, Value value, Buffer *out);
bool portable_read_loose(Runtime *runtime, Str bytes, Value *value);

/* Both accept NULL. The variant of a struct or a tuple, and a field that goes by its position, have
 * the empty name. */
const ShapeVariant *shape_find_variant(const Shape *shape, Str name);
const ShapeField *variant_find_field(const ShapeVariant *variant, Str name, uint32_t position);
