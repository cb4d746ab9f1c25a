/* Constants in a pack: every object once, after those that it holds, and then the constants. So
 * what was shared stays shared, and no pack can describe a cycle.
 *
 * A value is one number: an integer's zigzag form doubled, or else odd, to say how many objects
 * back its own is. */
#include "vm/pack_index.h"
#include "vm/snapshot.h"

#define BEING_LISTED UINT64_MAX

typedef struct {
    ValueList objects; /* The Vm's own two come first. */
    Map numbers;       /* From 1. */
} ObjectTable;

typedef struct {
    Value value;
    uint32_t next_item;
} Visit;

static void enter(ObjectTable *table, Value value) {
    LIST_PUSH(table->objects, value);
    map_put(&table->numbers, (uint64_t)value, table->objects.count);
}

/* Without recursion, since a constant can be a list that nests to any depth. False at a cycle. */
static bool list_objects(ObjectTable *table, const ValueList *constants) {
    LIST(Visit) path = {0};
    bool has_cycle = false;
    for (uint32_t next = 0; !has_cycle && (path.count || next < constants->count);) {
        Visit *visit = path.count ? &LIST_LAST(path) : NULL;
        if (visit && visit->next_item == value_count(visit->value)) {
            enter(table, LIST_POP(path).value);
            continue;
        }
        Value value =
            visit ? value_field(visit->value, visit->next_item++) : constants->items[next++];
        if (value_is_int(value)) continue;
        uint64_t number = map_get(&table->numbers, (uint64_t)value);
        has_cycle = number == BEING_LISTED;
        if (number) continue;
        map_put(&table->numbers, (uint64_t)value, BEING_LISTED);
        LIST_PUSH(path, (Visit){value, 0});
    }
    LIST_FREE(path);
    return !has_cycle;
}

static void write_value(Packer *p, const ObjectTable *table, uint32_t written, Value value) {
    if (value_is_int(value))
        wire_add_number(&p->out, (value < 0 ? ~(uint64_t)value : (uint64_t)value) << 1);
    else
        wire_add_number(&p->out, (written - map_get(&table->numbers, (uint64_t)value)) * 2 + 1);
}

static void write_constants(Packer *p, ObjectTable *table) {
    const ValueList *constants = &p->vm->program.constants;
    uint32_t first = table->objects.count;
    if (!list_objects(table, constants)) {
        p->problem = "a constant refers to itself";
        return;
    }
    wire_add_number(&p->out, table->objects.count - first);
    for (uint32_t i = first; i < table->objects.count; i++) {
        const Object *object = value_object(table->objects.items[i]);
        wire_add_number(&p->out, object->kind);
        wire_add_number(&p->out, object->tag);
        wire_add_number(&p->out, object->line);
        if (!object_holds_values(object)) {
            wire_add_str(&p->out, (Str){(const char *)object->items, object->count});
            continue;
        }
        wire_add_number(&p->out, object->count);
        for (uint32_t j = 0; j < object->count; j++) write_value(p, table, i, object->items[j]);
    }
    wire_add_number(&p->out, constants->count);
    LIST_EACH (constant, *constants) write_value(p, table, table->objects.count, *constant);
}

static Value read_value(Wire *in, const ValueList *objects) {
    uint64_t head = wire_number(in, UINT64_MAX);
    if (head % 2 == 0) return (Value)(head & 2 ? ~(head >> 1) : head >> 1);
    return head / 2 < objects->count ? objects->items[objects->count - 1 - head / 2]
                                     : (Value)wire_fail(in);
}

static Value read_object(Wire *in, Heap *heap, const ValueList *objects) {
    ObjectKind kind = (ObjectKind)wire_number(in, OBJECT_PATH);
    uint16_t tag = (uint16_t)wire_number(in, UINT16_MAX);
    uint32_t line = (uint32_t)wire_number(in, UINT32_MAX);
    if (kind == OBJECT_FREE) return (Value)wire_fail(in);
    Object *object;
    if (kind < OBJECT_RECORD) {
        object = value_object(heap_bytes(heap, kind, wire_str(in)));
    } else {
        uint32_t count = (uint32_t)wire_number(in, MIN(in->rest.size, LIST_LENGTH_LIMIT));
        object = heap_alloc(heap, kind, count);
        while (object->count < count) object->items[object->count++] = read_value(in, objects);
    }
    object->tag = tag;
    object->line = line;
    return object_is_well_formed(object) ? heap_freeze(heap, value_from_object(object))
                                         : (Value)wire_fail(in);
}

static void read_constants(Packer *p, ValueList *objects) {
    for (uint32_t count = wire_count(&p->in); count-- && !p->in.failed;)
        LIST_PUSH(*objects, read_object(&p->in, &p->vm->heap, objects));
    for (uint32_t count = wire_count(&p->in); count--;)
        LIST_PUSH(p->vm->program.constants, read_value(&p->in, objects));
}

void pack_constants(Packer *p) {
    ObjectTable table = {0};
    enter(&table, p->vm->unset);
    enter(&table, p->vm->globals);
    if (pack_reads(p)) read_constants(p, &table.objects);
    if (p->mode == PACK_WRITING) write_constants(p, &table);
    LIST_FREE(table.objects);
    map_free(&table.numbers);
}
