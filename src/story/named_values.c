#include "story/named_values.h"

#include "base/fields.h"

#define SEVERAL UINT64_MAX

void named_value_write(Runtime *runtime, const char *name, const Shape *shape, Value value,
                       Buffer *scratch, Buffer *out) {
    buffer_truncate(scratch, 0);
    if (!portable_write(runtime, shape, value, scratch)) return;
    wire_add_str(out, str_from(name));
    wire_add_str(out, buffer_str(scratch));
}

static uint64_t segment_key(Str name) {
    return hash_bytes(path_last_segment(name));
}

bool named_values_read(NamedValues *values, Str bytes) {
    Wire wire = {.rest = bytes};
    while (wire.rest.size) {
        Str name = wire_str(&wire);
        LIST_PUSH(values->list, (NamedValue){.name = name, .bytes = wire_str(&wire)});
        map_put(&values->by_name, hash_bytes(name), values->list.count);
    }
    return !wire.failed;
}

void named_values_free(NamedValues *values) {
    LIST_FREE(values->list);
    map_free(&values->by_name);
    map_free(&values->by_last_segment);
    map_free(&values->newcomers);
}

void named_values_expect(NamedValues *values, Str name) {
    uint64_t number = map_get(&values->by_name, hash_bytes(name)), key = segment_key(name);
    if (number)
        values->list.items[number - 1].is_expected = true;
    else
        map_put(&values->newcomers, key, map_get(&values->newcomers, key) + 1);
}

NamedValue *named_values_find(NamedValues *values, Str name) {
    uint64_t number = map_get(&values->by_name, hash_bytes(name));
    if (number) return &values->list.items[number - 1];
    if (!values->by_last_segment.count) {
        /* Never empty again, so that this is done once. */
        map_put(&values->by_last_segment, 0, SEVERAL);
        for (uint32_t i = 0; i < values->list.count; i++) {
            if (values->list.items[i].is_expected) continue;
            uint64_t key = segment_key(values->list.items[i].name);
            map_put(&values->by_last_segment, key,
                    map_get(&values->by_last_segment, key) ? SEVERAL : i + 1);
        }
    }
    number = map_get(&values->by_last_segment, segment_key(name));
    return number && number != SEVERAL && map_get(&values->newcomers, segment_key(name)) == 1
               ? &values->list.items[number - 1]
               : NULL;
}
