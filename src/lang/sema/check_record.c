/* Structs, tuples and arrays: building them and taking them apart. */
#include "lang/sema/checker.h"

void adopt_expected(Checker *c, Type *type, Type *expected) {
    if (!expected || !(type->flags & TYPE_HAS_VARIABLE)) return;
    expected = shallow(c, expected);
    bool is_aggregate = type->kind >= TYPE_TUPLE && type->kind <= TYPE_NAMED;
    /* If this fails, so will the coercion that follows, which reports it. */
    if (is_aggregate && type->kind == expected->kind && type->def == expected->def)
        infer_unify(&c->infer, type, expected);
}

int32_t find_field(Checker *c, Type *type, const Def *variant, Name name) {
    const char *text = name_text(c, name);
    uint64_t position;
    if (type->kind == TYPE_TUPLE && str_to_unsigned(str_from(text), &position) &&
        position < type->count)
        return (int32_t)position;
    if (type_is_opaque(type) && !c->def->is_std) variant = NULL;
    OBSERVE(c->types, field, &c->env, name, type, variant);
    uint32_t count = variant ? variant->variant->fields.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (variant->variant->fields.items[i].name.symbol == name.symbol) return (int32_t)i;
    }
    c->is_tainted = true;
    if (type->kind == TYPE_ERROR) return -1;
    Diagnostic *diag = REPORT(c, E2020, name.span, "`%s` has no field `%s`",
                              variant && variant->kind == DEF_VARIANT ? name_text(c, variant->name)
                                                                      : describe(c, type),
                              text);
    NearMiss search = {.word = str_from(text)};
    Buffer fields = {0};
    for (uint32_t i = 0; i < count && diag; i++) {
        const char *field = name_text(c, variant->variant->fields.items[i].name);
        near_miss_offer(&search, str_from(field));
        if (i < 8) buffer_format(&fields, "%s`%s`", i ? ", " : "", field);
    }
    if (find_associated(c->types, type, name.symbol))
        diag_suggest(diag, (Span){name.span.end, name.span.end}, "()", "it is a method; call it");
    else if (!diag_near_miss(diag, name.span, &search) && fields.size)
        diag_help(diag, "its fields %s %s", count > 8 ? "include" : "are", fields.data);
    buffer_free(&fields);
    return -1;
}

static void report_missing_fields(Checker *c, const Expr *expr, const Def *variant,
                                  const bool *given) {
    Buffer missing = {0};
    for (uint32_t i = 0; i < variant->variant->fields.count; i++) {
        if (!given[i])
            buffer_format(&missing, "%s`%s`", missing.size ? ", " : "",
                          name_text(c, variant->variant->fields.items[i].name));
    }
    if (missing.size)
        REPORT(c, E2021, expr->record.path->span, "this `%s` lacks %s", name_text(c, variant->name),
               missing.data);
    buffer_free(&missing);
}

Ir *check_struct(Checker *c, const Expr *expr, Type *expected) {
    const Path *path = expr->record.path;
    Resolution named = resolve_path(c->types, &c->env, path, NAMESPACE_TYPE);
    Type *type = NULL;
    const Def *variant = resolved_variant(c, named, path, &type);
    if (!variant || type->kind == TYPE_ERROR) {
        if (type ? type->kind != TYPE_ERROR : !named.def || named.def->kind != DEF_ERROR) {
            bool is_opaque = type && type_is_opaque(type);
            REPORT(c, is_opaque ? E2020 : E2006, path->span, "`%.*s` %s",
                   STR_ARG(written(c, path->span)),
                   is_opaque ? "is opaque, and cannot be built from fields"
                             : "is not a struct or a variant");
        }
        LIST_EACH (field, expr->record.fields) check_coerced(c, field->value, c->types->error);
        return ir_error(c, expr->span);
    }
    adopt_expected(c, type, expected);
    Ir *record = ir_create(c, IR_RECORD, expr->span, type, expr->record.fields.count);
    uint32_t *slots = ARENA_ARRAY(c->arena, uint32_t, record->count);
    bool *given = ARENA_ARRAY(c->arena, bool, variant->variant->fields.count);
    record->record.tag = variant->index;
    record->record.slots = slots;
    bool is_sound = true;
    for (uint32_t i = 0; i < record->count; i++) {
        const FieldValue *field = &expr->record.fields.items[i];
        int32_t slot = find_field(c, type, variant, field->name);
        if (slot >= 0 && given[slot])
            REPORT(c, E1014, field->name.span, "the field `%s` is given twice",
                   name_text(c, field->name));
        is_sound &= slot >= 0 && !given[slot];
        if (slot >= 0) given[slot] = true;
        slots[i] = (uint32_t)slot;
        record->operands[i] = check_coerced(
            c, field->value,
            slot < 0 ? c->types->error : type_field(c->types, type, variant->index, slots[i]));
    }
    if (is_sound) report_missing_fields(c, expr, variant, given);
    return is_sound && record->count == variant->variant->fields.count ? record
                                                                       : ir_error(c, expr->span);
}

/* The type of a value that becomes part of a new aggregate, which later uses may still decide. */
static Type *part_type(Checker *c, Ir *part, Type *expected) {
    Type *type = expected ? expected : infer_fresh(&c->infer, part->span);
    coerce(c, part, type);
    return shallow(c, part->type)->kind == TYPE_NEVER && !expected ? part->type : type;
}

Ir *check_tuple(Checker *c, const Expr *expr, Type *expected) {
    Ir *tuple = ir_create(c, IR_RECORD, expr->span, NULL, expr->list.count);
    expected = expected ? shallow(c, expected) : NULL;
    bool guided = expected && expected->kind == TYPE_TUPLE && expected->count == tuple->count;
    Type **parts = ARENA_ARRAY(c->arena, Type *, tuple->count);
    for (uint32_t i = 0; i < tuple->count; i++) {
        Type *wanted = guided ? expected->parts[i] : NULL;
        tuple->operands[i] = check_expr(c, expr->list.items[i], wanted);
        parts[i] = part_type(c, tuple->operands[i], wanted);
    }
    tuple->type = type_tuple(c->types, parts, tuple->count);
    return tuple;
}

static Type *expected_element(Checker *c, Type *expected) {
    expected = expected ? shallow(c, expected) : NULL;
    return expected && expected->kind == TYPE_ARRAY ? expected->parts[0] : NULL;
}

Ir *check_array(Checker *c, const Expr *expr, Type *expected) {
    Ir *array = ir_create(c, IR_RECORD, expr->span, NULL, expr->list.count);
    Type *element = expected_element(c, expected);
    for (uint32_t i = 0; i < array->count; i++) {
        array->operands[i] = check_expr(c, expr->list.items[i],
                                        i ? sibling_hint(c, element, array->operands[0]) : element);
    }
    if (array->count)
        element = join(c, array->operands, array->count, element, expr->span);
    else if (!element)
        element = infer_fresh(&c->infer, expr->span);
    array->type = type_array(c->types, element, type_constant(c->types, array->count));
    return array;
}

Ir *check_repeat(Checker *c, const Expr *expr, Type *expected) {
    Type *element = expected_element(c, expected);
    Ir *item = check_expr(c, expr->pair.left, element);
    element = part_type(c, item, element);
    Type *length = lower_constant(c->types, &c->env, expr->pair.right, false);
    return ir_unary(c, IR_REPEAT, expr->span, type_array(c->types, element, length), item);
}

Ir *check_field(Checker *c, const Expr *expr) {
    Ir *base = dereference_fully(c, check_expr(c, expr->field.base, NULL));
    Type *type = require_known(c, base);
    int32_t index = find_field(
        c, type, type->kind == TYPE_NAMED && type->def->kind == DEF_STRUCT ? type->def : NULL,
        expr->field.name);
    if (index < 0) return ir_error(c, expr->span);
    Ir *field =
        ir_unary(c, IR_FIELD, expr->span, type_field(c->types, type, 0, (uint32_t)index), base);
    field->index = (uint32_t)index;
    return field;
}

void require_integer(Checker *c, Ir *ir, const char *role) {
    Type *type = shallow(c, ir->type);
    if (type_is_unknown(type))
        infer_unify(&c->infer, type, c->types->machine[REP_USIZE]);
    else if (!type_is_flexible(type) && !type_implements(c->types, type, KNOWN_INTEGER)) {
        REPORT(c, E2001, ir->span, "mismatched types: %s must be an integer, not `%s`", role,
               describe(c, type));
    }
}

Ir *check_index(Checker *c, const Expr *expr) {
    Ir *base = dereference_fully(c, check_expr(c, expr->pair.left, NULL));
    Type *type = require_known(c, base);
    Ir *index = dereference_fully(c, check_expr(c, expr->pair.right, NULL));
    if (index->kind == IR_INTEGER && type_is_flexible(index->type))
        coerce(c, index, c->types->machine[REP_USIZE]);
    require_integer(c, index, "an index");
    if (type->kind == TYPE_ARRAY || type_is(type, KNOWN_VEC))
        return ir_binary(c, IR_INDEX, expr->span, type->parts[0], base, index);
    if (type->kind != TYPE_ERROR) {
        Diagnostic *diag =
            REPORT(c, E2032, base->span, "`%s` cannot be indexed", describe(c, type));
        diag_help(diag, type->kind == TYPE_TUPLE ? "the parts of a tuple are fields: `.0`, `.1`"
                                                 : "only arrays and `Vec`s can");
    }
    return ir_error(c, expr->span);
}
