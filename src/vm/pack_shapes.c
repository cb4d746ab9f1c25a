/* Shapes in a pack. Sizes are not stored but measured again, since shape_value relies on them. */
#include "vm/pack_index.h"

/* Of one value that is drawn, or given to an entry. */
enum { LISTED_DEPTH_LIMIT = 256, LISTED_PARTS_LIMIT = 1 << 20 };
#define BEING_GATHERED UINT64_MAX

static void gather(Packer *p, const Shape *shape) {
    if (!shape || map_get(&p->shape_numbers, (uintptr_t)shape)) return;
    map_put(&p->shape_numbers, (uintptr_t)shape, BEING_GATHERED);
    gather(p, shape->element);
    for (uint32_t i = 0; i < shape->variant_count; i++) {
        for (uint32_t j = 0; j < shape->variants[i].field_count; j++)
            gather(p, shape->variants[i].fields[j].shape);
    }
    LIST_PUSH(p->shapes, (Shape *)shape);
    map_put(&p->shape_numbers, (uintptr_t)shape, p->shapes.count);
}

const Shape *pack_shape(Packer *p, const Shape *shape) {
    if (pack_reads(p)) {
        uint32_t number = wire_index(&p->in, p->shapes.count);
        return p->in.failed ? NULL : p->shapes.items[number];
    }
    gather(p, shape);
    wire_add_number(&p->out, map_get(&p->shape_numbers, (uintptr_t)shape) - 1);
    return shape;
}

const Shape *pack_optional_shape(Packer *p, const Shape *shape) {
    return pack_number(p, shape != NULL, 1) ? pack_shape(p, shape) : NULL;
}

static Int128 pack_bound(Packer *p, Int128 bound) {
    Uint128 high = (Uint128)pack_signed(p, (int64_t)(bound >> 64));
    return (Int128)(high << 64 | pack_number(p, (uint64_t)bound, UINT64_MAX));
}

static void pack_variant(Packer *p, ShapeVariant *variant) {
    variant->name = pack_name(p, variant->name);
    variant->field_count = pack_count(p, variant->field_count);
    bool is_named =
        pack_number(p, variant->field_count && variant->fields && variant->fields->name, 1);
    if (pack_reads(p))
        variant->fields = ARENA_ARRAY(&p->vm->program.arena, ShapeField, variant->field_count);
    for (uint32_t i = 0; i < variant->field_count && !p->in.failed; i++) {
        ShapeField *field = (ShapeField *)&variant->fields[i];
        if (is_named) field->name = pack_name(p, field->name);
        field->shape = pack_shape(p, field->shape);
    }
}

static void pack_variants(Packer *p, Shape *shape) {
    shape->variant_count = pack_count(p, shape->variant_count);
    if (pack_reads(p)) {
        if (shape->kind != SHAPE_ENUM && shape->variant_count != 1) wire_fail(&p->in);
        shape->variants = ARENA_ARRAY(&p->vm->program.arena, ShapeVariant, shape->variant_count);
    }
    for (uint32_t i = 0; i < shape->variant_count && !p->in.failed; i++)
        pack_variant(p, (ShapeVariant *)&shape->variants[i]);
}

static void pack_definition(Packer *p, Shape *shape) {
    PACK_FIELD(p, shape->kind, SHAPE_VEC);
    shape->name = pack_name(p, shape->name);
    if (shape->kind == SHAPE_INT) {
        shape->low = pack_bound(p, shape->low);
        shape->high = pack_bound(p, shape->high);
        if (pack_reads(p) && shape->low > shape->high) wire_fail(&p->in);
    } else if (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_VEC) {
        shape->element = pack_shape(p, shape->element);
        PACK_FIELD(p, shape->length, LIST_LENGTH_LIMIT);
    } else if (shape->kind >= SHAPE_TUPLE) {
        pack_variants(p, shape);
    } else if (shape->kind == SHAPE_OPAQUE) {
        shape->element = pack_optional_shape(p, shape->element);
    }
}

void pack_shapes(Packer *p) {
    if (p->mode == PACK_GATHERING) return;
    uint32_t count = pack_count(p, p->shapes.count);
    while (p->shapes.count < count) {
        LIST_PUSH(p->shapes, ARENA_NEW(&p->vm->program.arena, Shape));
        /* Until it is measured, which is the truth for one that contains itself. */
        LIST_LAST(p->shapes)->size = SHAPE_UNLISTABLE;
    }
    for (uint32_t i = 0; i < count && !p->in.failed; i++) {
        pack_definition(p, p->shapes.items[i]);
        if (pack_reads(p) && !p->in.failed) shape_measure(p->shapes.items[i]);
    }
}

/* Takes `copies` from `room` for each part. */
static bool parts_fit(const Shape *shape, uint64_t copies, int depth, uint64_t *room) {
    if (copies > *room || depth > LISTED_DEPTH_LIMIT) return false;
    *room -= copies;
    if (shape->kind == SHAPE_ARRAY)
        return !shape->length || parts_fit(shape->element, copies * shape->length, depth + 1, room);
    for (uint32_t i = 0; i < shape->variant_count; i++) {
        for (uint32_t j = 0; j < shape->variants[i].field_count; j++) {
            if (!parts_fit(shape->variants[i].fields[j].shape, copies, depth + 1, room))
                return false;
        }
    }
    return true;
}

bool shape_is_safe_to_list(const Shape *shape) {
    uint64_t room = LISTED_PARTS_LIMIT;
    return shape_is_listable(shape) && parts_fit(shape, 1, 0, &room);
}
