#include "story/store.h"

#include "base/file.h"
#include "story/statics.h"

Str store_option(const Store *store, Str name) {
    for (uint32_t i = 0; i < store->options.count; i++) {
        if (str_equal(store->option_names.strings.items[i], name))
            return buffer_str(&store->options.items[i]);
    }
    return str_from("");
}

void store_set_option(Store *store, Str name, Str value) {
    uint32_t index = interner_add(&store->option_names, name);
    if (index == store->options.count) LIST_PUSH(store->options, (Buffer){0});
    Buffer *option = &store->options.items[index];
    if (str_equal(buffer_str(option), value)) return;
    buffer_truncate(option, 0);
    buffer_add(option, value);
    store->has_changes = true;
}

bool store_add_mark(Store *store, uint64_t mark) {
    if (map_get(&store->has_mark, mark)) return false;
    map_put(&store->has_mark, mark, 1);
    wire_add_word(&store->marks, mark);
    store->has_changes = true;
    return true;
}

static void find_statics(Store *store) {
    LIST_EACH (item, store->runtime->vm->program.functions) {
        if (static_value_shape(*item, store->kind->type_name)) LIST_PUSH(store->statics, *item);
    }
}

static void restore_values(Store *store) {
    Runtime *runtime = store->runtime;
    LIST_EACH (item, store->statics) named_values_expect(&store->values, str_from((*item)->name));
    LIST_EACH (item, store->statics) {
        Str name = str_from((*item)->name);
        NamedValue *named = named_values_find(&store->values, name);
        Value handle, value;
        if (!named || !vm_call(runtime->vm, value_from_int((*item)->index), NULL, 0, &handle))
            continue;
        Value initial = value_field(handle, 1);
        if (portable_read(runtime, named->bytes, (*item)->result_shape->element, &initial,
                          &value) == PORTED_NOT)
            continue;
        runtime_store(runtime, name, value);
        /* It may have moved, and from now on goes by its new path. */
        named->name = name;
    }
}

static bool read_contents(Store *store) {
    Wire wire = {.rest = buffer_str(&store->contents)};
    Str values = wire_str(&wire);
    Wire options = {.rest = wire_str(&wire)};
    Wire marks = {.rest = wire_str(&wire)};
    if (wire.failed || !named_values_read(&store->values, values)) return false;
    while (options.rest.size) {
        Str name = wire_str(&options);
        store_set_option(store, name, wire_str(&options));
    }
    while (marks.rest.size) store_add_mark(store, wire_word(&marks));
    restore_values(store);
    store->written_hash = hash_bytes(buffer_str(&store->contents));
    store->has_changes = false;
    return true;
}

/* The player starts afresh, but the file is left for whoever may be able to mend it. */
static const char *set_aside(const Store *store, const FileQueue *files, Arena *arena) {
    const char *path = path_join(arena, files->folder, store->kind->file_name);
    const char *aside = str_format(arena, "%s.damaged", path);
    for (int count = 2; file_kind(aside) != FILE_MISSING; count++)
        aside = str_format(arena, "%s.damaged-%d", path, count);
    return file_rename(path, aside) ? NULL : aside;
}

void store_open(Store *store, const StoreKind *kind, Runtime *runtime, FileQueue *files,
                Buffer *problem) {
    *store = (Store){.kind = kind, .runtime = runtime};
    find_statics(store);
    Buffer file = {0};
    const char *failure = file_queue_read(files, kind->file_name, SEALED_SIZE_LIMIT, &file);
    SealStatus status = failure ? SEAL_SOUND
                                : seal_open(&runtime->vm->program, kind->sealed, buffer_str(&file),
                                            &store->contents);
    buffer_free(&file);
    if (failure == FILE_QUEUE_ABSENT) return;
    if (!failure && status == SEAL_SOUND && !read_contents(store)) status = SEAL_DAMAGED;
    if (!failure && status == SEAL_SOUND) return;
    named_values_free(&store->values);
    Arena arena = {0};
    const char *aside =
        status == SEAL_DAMAGED || status == SEAL_UNKNOWN ? set_aside(store, files, &arena) : NULL;
    store->is_read_only = !aside;
    buffer_format(problem, "%sThe file of your %s cannot be used: %s. ", problem->size ? " " : "",
                  kind->description, failure ? failure : seal_problem(status));
    if (aside)
        buffer_format(problem, "It has been kept as %s.", aside);
    else
        buffer_format(problem, "It is left as it is, so changes to them will not be kept.");
    arena_destroy(&arena);
}

void store_destroy(Store *store) {
    LIST_FREE(store->statics);
    buffer_free(&store->contents);
    named_values_free(&store->values);
    interner_free(&store->option_names);
    LIST_EACH (option, store->options) buffer_free(option);
    LIST_FREE(store->options);
    buffer_free(&store->marks);
    map_free(&store->has_mark);
}

static void write_values(Store *store, Buffer *out) {
    Buffer scratch = {0};
    LIST_EACH (item, store->statics) {
        const Value *value = runtime_find_stored(store->runtime, str_from((*item)->name));
        if (value)
            named_value_write(store->runtime, (*item)->name, (*item)->result_shape->element, *value,
                              &scratch, out);
    }
    buffer_free(&scratch);
    LIST_EACH (named, store->values.list) {
        if (runtime_find_stored(store->runtime, named->name)) continue;
        wire_add_str(out, named->name);
        wire_add_str(out, named->bytes);
    }
}

void store_write(Store *store, FileQueue *files) {
    store->has_changes = false;
    if (store->is_read_only) return;
    Buffer contents = {0}, part = {0};
    write_values(store, &part);
    bool is_empty = !part.size && !store->options.count && !store->marks.size;
    wire_add_str(&contents, buffer_str(&part));
    buffer_truncate(&part, 0);
    for (uint32_t i = 0; i < store->options.count; i++) {
        wire_add_str(&part, store->option_names.strings.items[i]);
        wire_add_str(&part, buffer_str(&store->options.items[i]));
    }
    wire_add_str(&contents, buffer_str(&part));
    wire_add_str(&contents, buffer_str(&store->marks));
    uint64_t hash = hash_bytes(buffer_str(&contents));
    if (hash != store->written_hash && !is_empty) {
        store->written_hash = hash;
        seal_close(&store->runtime->vm->program, store->kind->sealed, buffer_str(&contents), &part);
        file_queue_put(files, store->kind->file_name, &part);
    }
    buffer_free(&contents);
    buffer_free(&part);
}
