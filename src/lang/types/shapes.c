/* What the compiled program remembers of a type. */
#include "lang/types/types.h"

/* A generic type can contain itself with ever larger arguments; past these it is left opaque. */
enum { SHAPE_DEPTH_LIMIT = 256, GENERIC_SHAPE_LIMIT = 50000 };

static ShapeVariant describe_variant(Types *types, Arena *arena, Type *type, uint32_t index) {
    const Def *def = type->kind == TYPE_NAMED ? type->def->variants.items[index] : NULL;
    uint32_t count = def ? def->variant->fields.count : type->count;
    ShapeField *fields = ARENA_ARRAY(arena, ShapeField, count);
    for (uint32_t i = 0; i < count; i++) {
        fields[i].shape = type_shape(types, arena, type_field(types, type, index, i));
        if (!def || def->variant->style != FIELDS_NAMED) continue;
        fields[i].name = str_copy(
            arena, types->names->symbols.strings.items[def->variant->fields.items[i].name.symbol]);
    }
    return (ShapeVariant){str_copy(arena, str_from(def ? def_name(types->names, def) : "")), fields,
                          count};
}

static ShapeKind kind_of(const Type *type) {
    switch (type->kind) {
    case TYPE_BOOL: return SHAPE_BOOL;
    case TYPE_INT: return type_is_known_int(type) ? SHAPE_INT : SHAPE_NUMBER;
    case TYPE_MACHINE: return SHAPE_NUMBER;
    case TYPE_TUPLE: return SHAPE_TUPLE;
    case TYPE_ARRAY: return SHAPE_ARRAY;
    case TYPE_POINTER: return SHAPE_FUNCTION;
    case TYPE_NAMED: break;
    default: return SHAPE_OPAQUE;
    }
    Known known = type->def->known;
    if (known == KNOWN_VEC) return SHAPE_VEC;
    if (known == KNOWN_DECIMAL || known == KNOWN_RAT) return SHAPE_NUMBER;
    if (known == KNOWN_F64) return SHAPE_REAL;
    if (known == KNOWN_TEXT) return SHAPE_TEXT;
    if (known >= KNOWN_IMAGE && known <= KNOWN_FONT) return SHAPE_ASSET;
    return type_is_opaque(type)          ? SHAPE_OPAQUE
           : type->def->kind == DEF_ENUM ? SHAPE_ENUM
                                         : SHAPE_STRUCT;
}

const Shape *type_shape(Types *types, Arena *arena, Type *type) {
    if (type->shape) return type->shape;
    Shape *shape = ARENA_NEW(arena, Shape);
    bool is_generic = type->kind == TYPE_NAMED && type->count;
    bool is_described = types->depth++ < SHAPE_DEPTH_LIMIT &&
                        (!is_generic || types->generic_shapes++ < GENERIC_SHAPE_LIMIT);
    /* Unlistable until it is finished, which is the truth for a type that contains itself. */
    *shape = (Shape){.kind = is_described ? kind_of(type) : SHAPE_OPAQUE, .size = SHAPE_UNLISTABLE};
    shape->name =
        str_copy(arena, str_from(type->kind == TYPE_NAMED ? def_name(types->names, type->def)
                                                          : type_name(types, type)));
    type->shape = shape;
    if (shape->kind == SHAPE_INT) {
        shape->low = type->parts[0]->value;
        shape->high = type->parts[1]->value;
    } else if (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_VEC) {
        shape->element = type_shape(types, arena, type->parts[0]);
        if (shape->kind == SHAPE_ARRAY)
            shape->length = (uint32_t)MIN((Uint128)type->parts[1]->value, LIST_LENGTH_LIMIT);
    } else if (is_described && (type_is(type, KNOWN_SETTING) || type_is(type, KNOWN_META))) {
        shape->element = type_shape(types, arena, type->parts[0]);
    } else if (is_described && type_is(type, KNOWN_SF)) {
        shape->element = type_shape(types, arena, type_tuple(types, type->parts, 2));
    } else if (shape->kind >= SHAPE_TUPLE) {
        shape->variant_count = shape->kind == SHAPE_TUPLE ? 1 : type->def->variants.count;
        ShapeVariant *variants = ARENA_ARRAY(arena, ShapeVariant, shape->variant_count);
        for (uint32_t i = 0; i < shape->variant_count; i++)
            variants[i] = describe_variant(types, arena, type, i);
        shape->variants = variants;
    }
    shape_measure(shape);
    types->depth--;
    return shape;
}
