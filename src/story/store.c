#include "story/store.h"

#include "base/file.h"
#include "story/statics.h"

/* In `restored`, where hashes are odd. */
enum { CHANGED = 2 };

Str store_option(const Store *store, Str name) {
    for (uint32_t i = 0; i < store->options.count; i++) {
        if (str_equal(store->option_names.strings.items[i], name))
            return buffer_str(&store->options.items[i].value);
    }
    return str_from("");
}

static void put_option(Store *store, Str name, Str value, bool is_ours) {
    uint32_t index = interner_add(&store->option_names, name);
    if (index == store->options.count) LIST_PUSH(store->options, (StoreOption){0});
    StoreOption *option = &store->options.items[index];
    if (str_equal(buffer_str(&option->value), value) || (option->is_ours && !is_ours)) return;
    buffer_truncate(&option->value, 0);
    buffer_add(&option->value, value);
    option->is_ours = is_ours;
    store->has_changes = true;
}

void store_set_option(Store *store, Str name, Str value) {
    put_option(store, name, value, true);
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
        map_put(&store->restored, hash_bytes(name), value_hash(value) | 1);
        /* It may have moved, and from now on goes by its new path. */
        named->name = name;
    }
}

/* Takes over `contents`, unless they are malformed. */
static bool take_contents(Store *store, Buffer *contents) {
    Wire wire = {.rest = buffer_str(contents)};
    Str value_bytes = wire_str(&wire);
    Wire options = {.rest = wire_str(&wire)};
    Wire marks = {.rest = wire_str(&wire)};
    NamedValues values = {0};
    if (wire.failed || !named_values_read(&values, value_bytes)) {
        named_values_free(&values);
        return false;
    }
    while (options.rest.size) {
        Str name = wire_str(&options);
        put_option(store, name, wire_str(&options), false);
    }
    while (marks.rest.size) store_add_mark(store, wire_word(&marks));
    named_values_free(&store->values);
    buffer_free(&store->contents);
    store->values = values;
    store->contents = *contents;
    *contents = (Buffer){0};
    store->written_hash = hash_bytes(buffer_str(&store->contents));
    store->has_changes = false;
    return true;
}

/* Takes in the file, unless it is as this copy left it. Fails like file_queue_read. */
static const char *read_file(Store *store, FileQueue *files, SealStatus *status) {
    Buffer file = {0}, contents = {0};
    const char *failure = file_queue_read(files, store->kind->file_name, SEALED_SIZE_LIMIT, &file);
    *status = failure ? SEAL_SOUND
                      : seal_open(&store->runtime->vm->program, store->kind->sealed,
                                  buffer_str(&file), &contents);
    if (!failure && *status == SEAL_SOUND &&
        hash_bytes(buffer_str(&contents)) != store->written_hash &&
        !take_contents(store, &contents))
        *status = SEAL_DAMAGED;
    buffer_free(&file);
    buffer_free(&contents);
    return failure;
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
    SealStatus status;
    const char *failure = read_file(store, files, &status);
    if (failure == FILE_QUEUE_ABSENT) return;
    if (!failure && status == SEAL_SOUND) {
        restore_values(store);
        return;
    }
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
    LIST_EACH (option, store->options) buffer_free(&option->value);
    LIST_FREE(store->options);
    buffer_free(&store->marks);
    map_free(&store->has_mark);
    map_free(&store->restored);
}

/* Until this copy changes a value, the file's own stands. */
static bool is_ours(Store *store, const Function *item) {
    Str name = str_from(item->name);
    uint64_t key = hash_bytes(name), restored = map_get(&store->restored, key);
    const Value *value = runtime_find_stored(store->runtime, name);
    if (!value) return false;
    if (restored == (value_hash(*value) | 1)) return !map_get(&store->values.by_name, key);
    map_put(&store->restored, key, CHANGED);
    return true;
}

static void write_values(Store *store, Buffer *out) {
    Buffer scratch = {0};
    Map written = {0};
    LIST_EACH (item, store->statics) {
        if (!is_ours(store, *item)) continue;
        Str name = str_from((*item)->name);
        named_value_write(store->runtime, name.data, (*item)->result_shape->element,
                          *runtime_find_stored(store->runtime, name), &scratch, out);
        map_put(&written, hash_bytes(name), 1);
    }
    LIST_EACH (named, store->values.list) {
        if (map_get(&written, hash_bytes(named->name))) continue;
        wire_add_str(out, named->name);
        wire_add_str(out, named->bytes);
    }
    buffer_free(&scratch);
    map_free(&written);
}

void store_write(Store *store, FileQueue *files) {
    store->has_changes = false;
    if (store->is_read_only) return;
    SealStatus status;
    read_file(store, files, &status);
    Buffer contents = {0}, part = {0};
    write_values(store, &part);
    bool is_empty = !part.size && !store->options.count && !store->marks.size;
    wire_add_str(&contents, buffer_str(&part));
    buffer_truncate(&part, 0);
    for (uint32_t i = 0; i < store->options.count; i++) {
        wire_add_str(&part, store->option_names.strings.items[i]);
        wire_add_str(&part, buffer_str(&store->options.items[i].value));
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
