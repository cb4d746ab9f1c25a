#include "story/portable.h"

#include "sprite/library.h"
#include "story/catalog.h"
#include "story/function_name.h"
#include "vm/snapshot.h"
#include "vm/text.h"

/* A value is one of these, then as the comment says. */
typedef enum {
    FORM_BOOL,     /* 0 or 1. */
    FORM_INT,      /* A loose value. */
    FORM_NAMED,    /* The type's name and a loose value. */
    FORM_FUNCTION, /* See function_name_write. */
    FORM_RECORD,   /* The variant's name, a count, and each field's name and value. */
    FORM_LIST,     /* A count and the items. */
} Form;

enum { DEPTH_LIMIT = 200, SIZE_LIMIT = 16 << 20 };

/* Appends the id of each text within the value, in the order met. */
static bool write_ids(Runtime *runtime, Value value, Buffer *out) {
    if (value_is_int(value)) return true;
    const Object *object = value_object(value);
    if (object->kind >= OBJECT_CLOSURE) return false;
    if (object->line) {
        const CatalogEntry *entry = catalog_line(runtime_identify(runtime), object->line);
        wire_add_number(out, entry ? entry->id : 0);
    }
    for (uint32_t i = 0; i < value_count(value); i++) {
        if (!write_ids(runtime, object->items[i], out)) return false;
    }
    return true;
}

/* A snapshot as a string, then the ids. Appends some of that even if it fails. */
static bool write_loose(Runtime *runtime, Value value, Buffer *out) {
    Buffer snapshot = {0};
    bool is_stored = snapshot_value(runtime->vm, value, SNAPSHOT_WITH_LINES, &snapshot);
    wire_add_str(out, buffer_str(&snapshot));
    buffer_free(&snapshot);
    return is_stored && write_ids(runtime, value, out);
}

bool portable_write_loose(Runtime *runtime, Value value, Buffer *out) {
    size_t start = out->size;
    if (write_loose(runtime, value, out)) return true;
    buffer_truncate(out, start);
    return false;
}

typedef struct {
    const Program *program;
    bool is_missing;
} AssetSearch;

static void look_for_file(void *context, Str path) {
    AssetSearch *search = context;
    LIST_EACH (asset, search->program->assets) {
        if (str_is(path, asset->path)) return;
    }
    search->is_missing = true;
}

/* An animated image can be made of several files. */
static bool has_asset(Runtime *runtime, Str path) {
    AssetSearch search = {.program = &runtime->vm->program};
    sprite_library_list(runtime->stage.sprites, path, look_for_file, &search);
    return !search.is_missing;
}

static void note_unknown_effect(void *is_unknown, Value node) {
    *(bool *)is_unknown |= value_tag(node) == TEXT_EFFECT && value_field(node, 1) == VALUE_NONE;
}

static bool is_constant_text(const CatalogEntry *entry) {
    bool is_unknown = entry->blank_count;
    text_walk(entry->text, &(TextVisitor){.enter = note_unknown_effect, .context = &is_unknown});
    return !is_unknown;
}

/* Gives each text today's line id and, unless it was made during play, today's words. */
static bool renew(Runtime *runtime, Wire *wire, Value *value) {
    if (value_is_int(*value)) return true;
    Object *object = value_object(*value);
    if (object->kind >= OBJECT_CLOSURE) return wire_fail(wire);
    const CatalogEntry *entry =
        object->line ? catalog_find(runtime_identify(runtime), wire_number(wire, UINT64_MAX))
                     : NULL;
    bool fits = object->kind != OBJECT_ASSET || has_asset(runtime, value_str(*value));
    for (uint32_t i = 0; i < value_count(*value); i++)
        fits &= renew(runtime, wire, &object->items[i]);
    if (entry && value_is_int(entry->text)) entry = NULL;
    if (entry && is_constant_text(entry)) {
        *value = entry->text;
        return true;
    }
    if (object->line) object->line = entry ? value_object(entry->text)->line : 0;
    return fits;
}

static bool read_loose(Runtime *runtime, Wire *wire, Value *value) {
    *value = 0;
    if (!restore_value(runtime->vm, wire_str(wire), value)) return wire_fail(wire);
    return renew(runtime, wire, value) && !wire->failed;
}

bool portable_read_loose(Runtime *runtime, Str bytes, Value *value) {
    return read_loose(runtime, &(Wire){.rest = bytes}, value);
}

static bool write_typed(Runtime *runtime, const Shape *shape, Value value, Buffer *out, int depth);

static bool write_record(Runtime *runtime, const Shape *shape, Value value, Buffer *out,
                         int depth) {
    if (value_tag(value) >= shape->variant_count) return false;
    const ShapeVariant *variant = &shape->variants[value_tag(value)];
    if (variant->field_count != value_count(value)) return false;
    wire_add_number(out, FORM_RECORD);
    wire_add_str(out, str_from(shape->kind == SHAPE_ENUM ? variant->name : ""));
    wire_add_number(out, variant->field_count);
    for (uint32_t i = 0; i < variant->field_count; i++) {
        const ShapeField *field = &variant->fields[i];
        wire_add_str(out, str_from(field->name ? field->name : ""));
        if (!write_typed(runtime, field->shape, value_field(value, i), out, depth + 1))
            return false;
    }
    return true;
}

static bool is_integer(Value value) {
    return value_is_int(value) || value_is(value, OBJECT_INTEGER);
}

static bool write_typed(Runtime *runtime, const Shape *shape, Value value, Buffer *out, int depth) {
    const Program *program = &runtime->vm->program;
    if (depth > DEPTH_LIMIT || out->size > SIZE_LIMIT) return false;
    switch (shape->kind) {
    case SHAPE_BOOL:
        wire_add_number(out, FORM_BOOL);
        wire_add_number(out, value != 0);
        return value == 0 || value == value_from_int(1);
    case SHAPE_INT:
        wire_add_number(out, FORM_INT);
        return is_integer(value) && write_loose(runtime, value, out);
    case SHAPE_FUNCTION:
        if (!value_is_int(value) || (uint64_t)value_int(value) >= program->functions.count)
            return false;
        wire_add_number(out, FORM_FUNCTION);
        function_name_write(runtime->vm, program->functions.items[value_int(value)], out);
        return true;
    case SHAPE_TUPLE:
    case SHAPE_STRUCT:
    case SHAPE_ENUM: return write_record(runtime, shape, value, out, depth);
    case SHAPE_ARRAY:
    case SHAPE_VEC:
        wire_add_number(out, FORM_LIST);
        wire_add_number(out, value_count(value));
        for (uint32_t i = 0; i < value_count(value); i++) {
            if (!write_typed(runtime, shape->element, value_field(value, i), out, depth + 1))
                return false;
        }
        return value_is(value, OBJECT_RECORD);
    default:
        wire_add_number(out, FORM_NAMED);
        wire_add_str(out, str_from(shape->name));
        return write_loose(runtime, value, out);
    }
}

bool portable_write(Runtime *runtime, const Shape *shape, Value value, Buffer *out) {
    size_t start = out->size;
    if (write_typed(runtime, shape, value, out, 0)) return true;
    buffer_truncate(out, start);
    return false;
}

typedef struct {
    Runtime *runtime;
    Wire wire;
    bool is_partial;
} Reader;

/* What is wanted. Without a shape, the value is only passed over. */
typedef struct {
    const Shape *shape;
    const Value *initial;
    int depth;
} Wanted;

static bool read_typed(Reader *r, Wanted wanted, Value *value);

/* `initial` must be of the same variant. */
static Wanted want_part(Wanted whole, const Shape *shape, uint32_t index) {
    bool has_initial = whole.initial && index < value_count(*whole.initial);
    return (Wanted){shape, has_initial ? &value_object(*whole.initial)->items[index] : NULL,
                    whole.depth + 1};
}

/* Gives the parts that are still unset their initial values. */
static bool complete(Reader *r, Wanted wanted, Object *record, Value *value) {
    for (uint32_t i = 0; i < record->count; i++) {
        if (record->items[i] != r->runtime->vm->unset) continue;
        const Value *initial = want_part(wanted, NULL, i).initial;
        if (!initial) return false;
        record->items[i] = value_share(*initial);
    }
    *value = value_from_object(record);
    return true;
}

static Object *make_unset(Vm *vm, uint32_t tag, uint32_t count) {
    Object *record = heap_alloc(&vm->heap, OBJECT_RECORD, count);
    record->tag = (uint16_t)tag;
    while (record->count < count) record->items[record->count++] = vm->unset;
    return record;
}

static void read_part(Reader *r, Wanted wanted, Object *record, uint32_t index) {
    Value part;
    if (read_typed(r, wanted, &part))
        record->items[index] = part;
    else
        r->is_partial = true;
}

const ShapeVariant *shape_find_variant(const Shape *shape, Str name) {
    for (uint32_t i = 0; shape && i < shape->variant_count; i++) {
        if (str_is(name, shape->kind == SHAPE_ENUM ? shape->variants[i].name : ""))
            return &shape->variants[i];
    }
    return NULL;
}

const ShapeField *variant_find_field(const ShapeVariant *variant, Str name, uint32_t position) {
    for (uint32_t i = 0; variant && i < variant->field_count; i++) {
        const ShapeField *field = &variant->fields[(position + i) % variant->field_count];
        if (field->name ? str_is(name, field->name) : !name.size && position < variant->field_count)
            return field;
        if (!name.size) break;
    }
    return NULL;
}

static bool read_record(Reader *r, Wanted wanted, Value *value) {
    const ShapeVariant *variant = shape_find_variant(wanted.shape, wire_str(&r->wire));
    uint32_t tag = variant ? (uint32_t)(variant - wanted.shape->variants) : 0;
    if (wanted.initial && value_tag(*wanted.initial) != tag) wanted.initial = NULL;
    Object *record = make_unset(r->runtime->vm, tag, variant ? variant->field_count : 0);
    for (uint32_t i = 0, count = wire_count(&r->wire); i < count && !r->wire.failed; i++) {
        const ShapeField *field = variant_find_field(variant, wire_str(&r->wire), i);
        uint32_t index = field ? (uint32_t)(field - variant->fields) : 0;
        read_part(r, want_part(wanted, field ? field->shape : NULL, index), record, index);
    }
    *value = value_from_int(tag);
    return variant && (!variant->field_count || complete(r, wanted, record, value));
}

static bool read_list(Reader *r, Wanted wanted, Value *value) {
    const Shape *shape = wanted.shape;
    bool fits = shape && (shape->kind == SHAPE_ARRAY || shape->kind == SHAPE_VEC);
    uint32_t count = (uint32_t)wire_number(&r->wire, MIN(r->wire.rest.size, LIST_LENGTH_LIMIT));
    uint32_t length = !fits ? 0 : shape->kind == SHAPE_VEC ? count : shape->length;
    Object *record = make_unset(r->runtime->vm, 0, length);
    if (fits && shape->kind == SHAPE_VEC) wanted.initial = NULL;
    for (uint32_t i = 0; i < count && !r->wire.failed; i++)
        read_part(r, want_part(wanted, i < length ? shape->element : NULL, i), record, i);
    if (fits && shape->kind == SHAPE_VEC) {
        /* One item that is gone must not take the others with it. */
        record->count = 0;
        for (uint32_t i = 0; i < length; i++) {
            if (record->items[i] != r->runtime->vm->unset)
                record->items[record->count++] = record->items[i];
        }
    }
    return fits && complete(r, wanted, record, value);
}

static bool read_int(Reader *r, const Shape *shape, Value *value) {
    if (!read_loose(r->runtime, &r->wire, value) || !is_integer(*value) || !shape ||
        shape->kind != SHAPE_INT)
        return false;
    Heap *heap = &r->runtime->vm->heap;
    Value low = int128_value(heap, shape->low), high = int128_value(heap, shape->high);
    Value within = number_compare(*value, low) < 0    ? low
                   : number_compare(*value, high) > 0 ? high
                                                      : *value;
    r->is_partial |= within != *value;
    *value = within;
    return true;
}

static bool read_typed(Reader *r, Wanted wanted, Value *value) {
    const Shape *shape = wanted.shape;
    if (wanted.depth > DEPTH_LIMIT) return wire_fail(&r->wire);
    switch ((Form)wire_number(&r->wire, FORM_LIST)) {
    case FORM_BOOL:
        *value = value_from_int((int64_t)wire_number(&r->wire, 1));
        return shape && shape->kind == SHAPE_BOOL;
    case FORM_INT: return read_int(r, shape, value);
    case FORM_FUNCTION: {
        const Function *function = function_name_read(r->runtime->vm, &r->wire);
        *value = value_from_int(function ? function->index : 0);
        return function && shape && shape->kind == SHAPE_FUNCTION;
    }
    case FORM_RECORD: return read_record(r, wanted, value);
    case FORM_LIST: return read_list(r, wanted, value);
    default: {
        Str name = wire_str(&r->wire);
        return read_loose(r->runtime, &r->wire, value) && shape && str_is(name, shape->name) &&
               shape->kind < SHAPE_FUNCTION && shape->kind != SHAPE_BOOL &&
               shape->kind != SHAPE_INT;
    }
    }
}

Ported portable_read(Runtime *runtime, Str bytes, const Shape *shape, const Value *initial,
                     Value *value) {
    Reader reader = {runtime, {.rest = bytes}, false};
    if (!read_typed(&reader, (Wanted){shape, initial, 0}, value) || reader.wire.failed)
        return PORTED_NOT;
    return reader.is_partial ? PORTED_IN_PART : PORTED_WHOLE;
}
