#include "story/runtime.h"

/* A handle is a record of its static's path and its default. */
static uint64_t handle_key(Value handle) {
    return hash_bytes(value_str(value_field(handle, 0)));
}

Value runtime_get(const Runtime *runtime, Value handle) {
    uint64_t at = map_get(&runtime->stored_at, handle_key(handle));
    return value_share(at ? runtime->stored.items[at - 1] : value_field(handle, 1));
}

void runtime_set(Runtime *runtime, Value handle, Value value) {
    if (!map_get(&runtime->stored_at, handle_key(handle))) {
        LIST_PUSH(runtime->stored, value);
        map_put(&runtime->stored_at, handle_key(handle), runtime->stored.count);
    }
    runtime->stored.items[map_get(&runtime->stored_at, handle_key(handle)) - 1] =
        value_share(value);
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
    vm_add_root(runtime->vm, (Root){.owner = runtime, .list = &runtime->pending_writes});
    vm_add_root(runtime->vm, (Root){.owner = runtime, .list = &runtime->stored});
    return runtime;
}

void runtime_destroy(Runtime *runtime) {
    if (!runtime) return;
    stage_destroy(&runtime->stage);
    vm_destroy(runtime->vm);
    LIST_FREE(runtime->pending_writes);
    LIST_FREE(runtime->stored);
    map_free(&runtime->stored_at);
    memory_free(runtime);
}
