#include "story/runtime.h"

#include "base/file.h"
#include "base/unicode.h"
#include "story/catalog.h"
#include "story/ids.h"
#include "story/locale.h"
#include "story/system_builtins.h"
#include "story/typed_name.h"

void runtime_set_project(Runtime *runtime, const char *name, const char *folder) {
    Program *program = &runtime->vm->program;
    program_attach(program, "name", str_from(name ? name : ""));
    runtime->ids_path = path_join(&program->arena, folder, IDS_FILE_NAME);
}

Catalog *runtime_catalog(Runtime *runtime) {
    if (!runtime->catalog) runtime->catalog = catalog_create(runtime->vm);
    return runtime->catalog;
}

Catalog *runtime_identify(Runtime *runtime) {
    if (!runtime_catalog(runtime)->is_identified) ids_assign(runtime);
    return runtime->catalog;
}

const Value *runtime_find_stored(const Runtime *runtime, Str name) {
    uint64_t at = map_get(&runtime->stored_at, hash_bytes(name));
    return at ? &runtime->stored.items[at - 1] : NULL;
}

void runtime_store(Runtime *runtime, Str name, Value value) {
    uint64_t at = map_get(&runtime->stored_at, hash_bytes(name));
    if (at && runtime->stored.items[at - 1] == value) return;
    runtime->revision++;
    if (at) {
        runtime->stored.items[at - 1] = value_share(value);
        return;
    }
    LIST_PUSH(runtime->stored, value_share(value));
    map_put(&runtime->stored_at, hash_bytes(name), runtime->stored.count);
}

/* A handle is a record of its static's path and its default. */
static Str handle_name(Value handle) {
    return value_str(value_field(handle, 0));
}

Value runtime_get(const Runtime *runtime, Value handle) {
    const Value *stored = runtime_find_stored(runtime, handle_name(handle));
    return value_share(stored ? *stored : value_field(handle, 1));
}

void runtime_set(Runtime *runtime, Value handle, Value value) {
    runtime_store(runtime, handle_name(handle), value);
}

Value runtime_get_written(const Runtime *runtime, Value handle) {
    const ValueList *writes = &runtime->pending_writes;
    for (uint32_t i = 0; i + 1 < writes->count; i += 2) {
        if (writes->items[i] == handle) return value_share(writes->items[i + 1]);
    }
    return runtime_get(runtime, handle);
}

static GivenName *find_name(const Runtime *runtime, Str key) {
    LIST_EACH (name, runtime->typed_names) {
        if (str_is(key, name->key)) return name;
    }
    return NULL;
}

Str runtime_typed_name(const Runtime *runtime, Str key) {
    const GivenName *name = find_name(runtime, key);
    return str_from(name ? name->text : "");
}

static Str give_name(void *runtime, Str key) {
    return runtime_typed_name(runtime, key);
}

static void announce_names(Runtime *runtime) {
    runtime->revision++;
    locale_use_names(runtime->locale, give_name, runtime);
}

static char *copy_to_heap(Str text) {
    return memcpy(memory_alloc(text.size + 1), text.data, text.size);
}

/* C0, DEL and C1. The text is valid UTF-8. */
static bool is_control(const char *character) {
    const uint8_t *bytes = (const uint8_t *)character;
    return bytes[0] < ' ' || bytes[0] == 0x7F || (bytes[0] == 0xC2 && bytes[1] < 0xA0);
}

void runtime_set_typed_name(Runtime *runtime, Str key, Str text) {
    Buffer valid = {0}, clean = {0};
    unicode_decode(text, NULL, &valid);
    for (size_t at = 0, end, count = 0; at < valid.size && count < TYPED_NAME_LIMIT; at = end) {
        for (end = at + 1; (valid.data[end] & 0xC0) == 0x80;) end++;
        if (is_control(valid.data + at) || (valid.data[at] == ' ' && !count)) continue;
        buffer_add(&clean, (Str){valid.data + at, end - at});
        count++;
    }
    while (str_ends_with(buffer_str(&clean), " ")) buffer_truncate(&clean, clean.size - 1);
    GivenName *name = find_name(runtime, key);
    if (!name) {
        LIST_PUSH(runtime->typed_names, (GivenName){copy_to_heap(key), NULL});
        name = &LIST_LAST(runtime->typed_names);
    }
    memory_free(name->text);
    name->text = copy_to_heap(buffer_str(&clean));
    announce_names(runtime);
    buffer_free(&valid);
    buffer_free(&clean);
}

void runtime_forget_typed_names(Runtime *runtime) {
    LIST_EACH (name, runtime->typed_names) {
        memory_free(name->key);
        memory_free(name->text);
    }
    LIST_FREE(runtime->typed_names);
    announce_names(runtime);
}

void runtime_commit_writes(Runtime *runtime) {
    const ValueList *writes = &runtime->pending_writes;
    for (uint32_t i = 0; i + 1 < writes->count; i += 2)
        runtime_set(runtime, writes->items[i], writes->items[i + 1]);
    runtime_discard_writes(runtime);
}

void runtime_discard_writes(Runtime *runtime) {
    runtime->pending_writes.count = 0;
}

static Value receiver(const NativeCall *call) {
    const Value *handle = reference_target(call->args[0]);
    return handle ? *handle : VALUE_NONE;
}

static bool get(NativeCall *call) {
    call->result = runtime_get(call->context, receiver(call));
    return true;
}

static bool set(NativeCall *call) {
    runtime_set(call->context, receiver(call), call->args[1]);
    return true;
}

static bool write_later(NativeCall *call) {
    Runtime *runtime = call->context;
    ValueList *writes = &runtime->pending_writes;
    Value handle = receiver(call);
    /* Only the last write to a field matters, and a loop may make any number. */
    for (uint32_t i = 0; i < writes->count; i += 2) {
        if (writes->items[i] != handle) continue;
        writes->items[i + 1] = call->args[1];
        return true;
    }
    LIST_PUSH(*writes, handle);
    LIST_PUSH(*writes, call->args[1]);
    return true;
}

static bool require(NativeCall *call) {
    return call->args[0] || vm_fail(call->vm, E5012, "this requirement does not hold");
}

static bool assume_args(NativeCall *call) {
    return call->args[0] ||
           vm_fail(call->vm, E5015, "the arguments break the precondition of the entry");
}

bool is_precondition(const Vm *vm, Span span) {
    LIST_EACH (entry, vm->program.entries) {
        const Function *function = vm->program.functions.items[entry->function];
        for (uint32_t pc = 0; pc < function->code_size; pc++) {
            Instruction in = function->code[pc];
            if (in.op == OP_NATIVE && vm->natives.items[in.x].function == assume_args &&
                function->spans[pc].start == span.start)
                return true;
        }
    }
    return false;
}

Runtime *runtime_create(void) {
    static const Native natives[] = {
        {"system::Setting::get", 1, get, NULL},           {"system::Setting::set", 2, set, NULL},
        {"narrative::Meta::get", 1, get, NULL},           {"narrative::Meta::set", 2, set, NULL},
        {"narrative::Meta::write", 2, write_later, NULL}, {"narrative::require", 1, require, NULL},
        {"narrative::assume_args", 1, assume_args, NULL},
    };
    Runtime *runtime = NEW(Runtime);
    runtime->vm = vm_create();
    stage_init(&runtime->stage, runtime->vm);
    vm_register(runtime->vm, natives, COUNT_OF(natives), runtime);
    runtime->locale = locale_create(runtime->vm);
    announce_names(runtime);
    system_builtins_declare(runtime->vm);
    typed_name_register_builtins(runtime->vm);
    actors_register_builtins(runtime->vm, &runtime->listener);
    vm_add_root(runtime->vm, (Root){.owner = runtime, .list = &runtime->pending_writes});
    vm_add_root(runtime->vm, (Root){.owner = runtime, .list = &runtime->stored});
    return runtime;
}

void runtime_destroy(Runtime *runtime) {
    if (!runtime) return;
    catalog_destroy(runtime->catalog);
    runtime_forget_typed_names(runtime);
    locale_destroy(runtime->locale);
    stage_destroy(&runtime->stage);
    vm_destroy(runtime->vm);
    LIST_FREE(runtime->pending_writes);
    LIST_FREE(runtime->stored);
    map_free(&runtime->stored_at);
    memory_free(runtime);
}
