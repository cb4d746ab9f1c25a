#include "vm/shape.h"

static uint64_t saturate(Uint128 size) {
    return (uint64_t)MIN(size, (Uint128)SHAPE_UNLISTABLE - 1);
}

static uint64_t product(uint64_t a, uint64_t b) {
    return a == SHAPE_UNLISTABLE || b == SHAPE_UNLISTABLE ? SHAPE_UNLISTABLE
                                                          : saturate((Uint128)a * b);
}

static uint64_t variant_size(const ShapeVariant *variant) {
    uint64_t size = 1;
    for (uint32_t i = 0; i < variant->field_count; i++) {
        size = product(size, variant->fields[i].shape->size);
    }
    return size;
}

void shape_measure(Shape *shape) {
    uint64_t size = 0;
    switch (shape->kind) {
    case SHAPE_BOOL: size = 2; break;
    case SHAPE_INT:
        size = saturate((Uint128)saturate((Uint128)shape->high - (Uint128)shape->low) + 1);
        break;
    case SHAPE_ARRAY:
        size = 1;
        /* Any size but 0 and 1 has saturated after 64 factors. */
        for (uint32_t i = 0; i < MIN(shape->length, 64); i++)
            size = product(size, shape->element->size);
        break;
    case SHAPE_TUPLE:
    case SHAPE_STRUCT:
    case SHAPE_ENUM:
        for (uint32_t i = 0; i < shape->variant_count && size != SHAPE_UNLISTABLE; i++) {
            uint64_t more = variant_size(&shape->variants[i]);
            size = more == SHAPE_UNLISTABLE ? more : saturate((Uint128)size + more);
        }
        break;
    default: size = SHAPE_UNLISTABLE;
    }
    shape->size = size;
}

Value shape_value(Heap *heap, const Shape *shape, uint64_t index) {
    if (shape->kind == SHAPE_BOOL) return value_from_int((int64_t)index);
    if (shape->kind == SHAPE_INT) return int128_value(heap, shape->low + index);
    uint32_t tag = 0;
    uint32_t count = shape->length;
    if (shape->kind != SHAPE_ARRAY) {
        for (uint64_t size; index >= (size = variant_size(&shape->variants[tag])); tag++)
            index -= size;
        count = shape->variants[tag].field_count;
        if (!count) return value_from_int(tag);
    }
    Object *record = heap_alloc(heap, OBJECT_RECORD, count);
    record->tag = (uint16_t)tag;
    record->count = count;
    for (uint32_t i = count; i-- > 0;) {
        const Shape *part =
            shape->kind == SHAPE_ARRAY ? shape->element : shape->variants[tag].fields[i].shape;
        record->items[i] = shape_value(heap, part, index % part->size);
        index /= part->size;
    }
    return value_from_object(record);
}

uint64_t shape_index(const Shape *shape, Value value) {
    if (shape->kind == SHAPE_BOOL || shape->kind == SHAPE_INT) {
        Integer number = value_integer(value);
        return (uint64_t)((number.negative ? -number.magnitude : number.magnitude) -
                          (Uint128)shape->low);
    }
    bool is_array = shape->kind == SHAPE_ARRAY;
    uint64_t index = 0;
    for (uint32_t i = 0; i < value_count(value); i++) {
        const Shape *part =
            is_array ? shape->element : shape->variants[value_tag(value)].fields[i].shape;
        index = index * part->size + shape_index(part, value_field(value, i));
    }
    for (uint32_t tag = 0; !is_array && tag < value_tag(value); tag++)
        index += variant_size(&shape->variants[tag]);
    return index;
}
