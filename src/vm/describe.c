#include "vm/describe.h"

#include "vm/real.h"
#include "vm/text.h"

enum { SIZE_LIMIT = 1 << 16, DEPTH_LIMIT = 100 };

typedef struct {
    const Program *program;
    Buffer *out;
    size_t size_limit;
} Describer;

static void describe(Describer *d, const Shape *shape, Value value, int depth);

static void describe_variant(Describer *d, const Shape *shape, Value value, int depth) {
    const ShapeVariant *variant = &shape->variants[MIN(value_tag(value), shape->variant_count - 1)];
    bool is_named = variant->field_count && variant->fields[0].name;
    bool is_prelude = strcmp(shape->name, "Option") == 0 || strcmp(shape->name, "Result") == 0;
    if (shape->kind == SHAPE_ENUM && !is_prelude) buffer_format(d->out, "%s::", shape->name);
    buffer_add(d->out, str_from(variant->name));
    if (!variant->field_count && shape->kind != SHAPE_TUPLE) return;
    buffer_add(d->out, str_from(is_named ? " { " : "("));
    for (uint32_t i = 0; i < variant->field_count; i++) {
        if (i) buffer_add(d->out, str_from(", "));
        if (is_named) buffer_format(d->out, "%s: ", variant->fields[i].name);
        describe(d, variant->fields[i].shape, value_field(value, i), depth);
    }
    buffer_add(d->out, str_from(is_named                                                  ? " }"
                                : shape->kind == SHAPE_TUPLE && variant->field_count == 1 ? ",)"
                                                                                          : ")"));
}

static void describe(Describer *d, const Shape *shape, Value value, int depth) {
    Buffer *out = d->out;
    if (depth > DEPTH_LIMIT || out->size > d->size_limit) {
        buffer_add(out, str_from("..."));
    } else if (shape->kind == SHAPE_BOOL) {
        buffer_add(out, str_from(value ? "true" : "false"));
    } else if (shape->kind == SHAPE_INT || shape->kind == SHAPE_NUMBER) {
        number_format(value, out);
    } else if (shape->kind == SHAPE_REAL) {
        real_format(value_real(value), out);
    } else if (shape->kind == SHAPE_TEXT) {
        buffer_add_char(out, '"');
        text_flatten(value, out);
        buffer_add_char(out, '"');
    } else if (shape->kind == SHAPE_ASSET) {
        buffer_format(out, "asset(\"%s\")", value_str(value).data);
    } else if (shape->kind == SHAPE_FUNCTION &&
               (uint64_t)value_int(value) < d->program->functions.count) {
        buffer_add(out, str_from(d->program->functions.items[value_int(value)]->name));
    } else if (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_VEC) {
        buffer_add_char(out, '[');
        for (uint32_t i = 0; i < value_count(value) && out->size <= d->size_limit; i++) {
            if (i) buffer_add(out, str_from(", "));
            describe(d, shape->element, value_field(value, i), depth + 1);
        }
        buffer_add(out, str_from(out->size > d->size_limit ? "...]" : "]"));
    } else if (shape->variant_count) {
        describe_variant(d, shape, value, depth + 1);
    } else {
        buffer_format(out, "<%s>", shape->name);
    }
}

void describe_value(const Program *program, const Shape *shape, Value value, Buffer *out) {
    describe(&(Describer){program, out, out->size + SIZE_LIMIT}, shape, value, 0);
}
