#include "vm/vm.h"

#include <assert.h>
#include <stdio.h>

#include "vm/builtins.h"
#include "vm/text.h"

Vm *vm_create(void) {
    Vm *vm = NEW(Vm);
    vm->depth_limit = DEFAULT_DEPTH_LIMIT;
    Value empty = heap_record(&vm->heap, 0, NULL, 0);
    vm->globals = heap_freeze(&vm->heap, heap_object(&vm->heap, OBJECT_CELL, 0, &empty, 1));
    vm->unset = heap_freeze(&vm->heap, heap_bytes(&vm->heap, OBJECT_POISON, (Str){0}));
    vm->caller = fiber_create(vm);
    builtins_register(vm);
    text_register_builtins(vm);
    return vm;
}

void vm_destroy(Vm *vm) {
    if (!vm) return;
    while (vm->fibers.count) fiber_destroy(vm, LIST_LAST(vm->fibers));
    LIST_FREE(vm->fibers);
    LIST_FREE(vm->natives);
    LIST_FREE(vm->roots);
    program_destroy(&vm->program);
    heap_destroy(&vm->heap);
    memory_free(vm);
}

void vm_register(Vm *vm, const Native *natives, size_t count, void *context) {
    for (size_t i = 0; i < count; i++) {
        LIST_PUSH(vm->natives, natives[i]);
        LIST_LAST(vm->natives).context = context;
    }
}

int32_t vm_find_native(const Vm *vm, const char *name) {
    for (uint32_t i = 0; i < vm->natives.count; i++) {
        if (strcmp(vm->natives.items[i].name, name) == 0) return (int32_t)i;
    }
    return -1;
}

bool vm_fail(Vm *vm, DiagCode code, const char *format, ...) {
    vm->fault = (Fault){.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(vm->fault.message, sizeof vm->fault.message, format, arguments);
    va_end(arguments);
    return false;
}

Diagnostic *vm_report_fault(const Vm *vm, Diagnostics *diags, Span span, const char *context) {
    const Fault *fault = &vm->fault;
    if (!fault->code) return NULL;
    Diagnostic *diag = diag_report(diags, fault->code, span, "%s%s", context, fault->message);
    if (fault->span.start && (fault->span.start != span.start || fault->span.end != span.end)) {
        diag_note(diag, fault->span,
                  fault->code == E4003 ? "it was running this" : "it fails here");
    }
    if (fault->code == E4003)
        diag_help(diag,
                  "look for a loop or a recursion that never ends; a constant or a render may "
                  "make 1,000,000 calls and laps");
    return diag;
}

void vm_add_root(Vm *vm, Root root) {
    LIST_PUSH(vm->roots, root);
}

void vm_remove_roots(Vm *vm, const void *owner) {
    uint32_t kept = 0;
    LIST_EACH (root, vm->roots) {
        if (root->owner != owner) vm->roots.items[kept++] = *root;
    }
    vm->roots.count = kept;
}

static void mark_fiber(Heap *heap, Fiber *fiber) {
    uint32_t used = 0;
    if (fiber->frames.count) {
        used = LIST_LAST(fiber->frames).base + LIST_LAST(fiber->frames).function->register_count;
    }
    for (uint32_t i = 0; i < used; i++) heap_mark(heap, fiber->stack[i]);
    /* New frames do not clear their registers, so leave nothing dangling for them to find. */
    for (uint32_t i = used; i < fiber->stack_size; i++) fiber->stack[i] = 0;
    heap_mark(heap, fiber->value);
}

void vm_collect(Vm *vm) {
    LIST_EACH (fiber, vm->fibers) mark_fiber(&vm->heap, *fiber);
    LIST_EACH (root, vm->roots) {
        for (uint32_t i = 0; i < root->count; i++) heap_mark(&vm->heap, root->values[i]);
        if (!root->list) continue;
        LIST_EACH (value, *root->list) heap_mark(&vm->heap, *value);
    }
    heap_sweep(&vm->heap);
}

void vm_reset_globals(Vm *vm) {
    const Program *program = &vm->program;
    Object *record = heap_alloc(&vm->heap, OBJECT_RECORD, program->globals.count);
    LIST_EACH (global, program->globals) {
        record->items[record->count++] = program->constants.items[global->initial];
    }
    *vm_globals(vm) = value_from_object(record);
}

bool vm_call(Vm *vm, Value callee, const Value *args, uint32_t count, Value *result) {
    vm->caller->depth_limit = vm->depth_limit;
    fiber_start(vm, vm->caller, callee, args, count);
    FiberStatus status = fiber_run(vm, vm->caller, EVALUATION_BUDGET);
    if (status == FIBER_FAILED) return false;
    if (status != FIBER_DONE) return vm_fail(vm, DIAG_NONE, "the function cannot run here");
    *result = value_share(vm->caller->value);
    return true;
}

Fiber *fiber_create(Vm *vm) {
    Fiber *fiber = NEW(Fiber);
    *fiber =
        (Fiber){.status = FIBER_DONE, .depth_limit = vm->depth_limit, .index = vm->fibers.count};
    LIST_PUSH(vm->fibers, fiber);
    return fiber;
}

void fiber_destroy(Vm *vm, Fiber *fiber) {
    Fiber *last = LIST_POP(vm->fibers);
    vm->fibers.items[fiber->index] = last;
    last->index = fiber->index;
    LIST_FREE(fiber->frames);
    memory_free(fiber->stack);
    memory_free(fiber);
}

void fiber_reserve(Fiber *fiber, size_t size) {
    if (size <= fiber->stack_size) return;
    size = MAX(size, (size_t)fiber->stack_size * 2);
    fiber->stack = memory_resize(fiber->stack, size * sizeof(Value));
    memset(fiber->stack + fiber->stack_size, 0, (size - fiber->stack_size) * sizeof(Value));
    fiber->stack_size = (uint32_t)size;
}

bool fiber_enter(Vm *vm, Fiber *fiber, Value callee, uint32_t base, uint32_t count) {
    uint32_t captures = value_is(callee, OBJECT_CLOSURE) ? value_count(callee) - 1 : 0;
    Value pointer = value_is(callee, OBJECT_CLOSURE) ? value_field(callee, 0) : callee;
    uint64_t index = value_is_int(pointer) ? (uint64_t)value_int(pointer) : UINT64_MAX;
    if (index >= vm->program.functions.count ||
        vm->program.functions.items[index]->arity != count + captures) {
        return vm_fail(vm, E4014, "the value called is not a function of %u arguments", count);
    }
    const Function *function = vm->program.functions.items[index];
    if (fiber->frames.count >= fiber->depth_limit || base > LIST_LENGTH_LIMIT) {
        return vm_fail(vm, E4003, "calls nest more than %u deep", fiber->frames.count);
    }
    fiber_reserve(fiber, (size_t)base + function->register_count);
    for (uint32_t i = 0; i < captures; i++) {
        fiber->stack[base + count + i] = value_share(value_field(callee, i + 1));
    }
    LIST_PUSH(fiber->frames, (Frame){function, function->code, base});
    return true;
}

void fiber_start(Vm *vm, Fiber *fiber, Value callee, const Value *args, uint32_t count) {
    fiber->frames.count = 0;
    fiber_reserve(fiber, count);
    for (uint32_t i = 0; i < count; i++) fiber->stack[i] = value_share(args[i]);
    fiber->status = fiber_enter(vm, fiber, callee, 0, count) ? FIBER_READY : FIBER_FAILED;
}

void fiber_start_entry(Vm *vm, Fiber *fiber, const Entry *entry, Value arguments) {
    uint32_t count = value_count(arguments);
    vm_reset_globals(vm);
    fiber_start(vm, fiber, value_from_int(entry->function),
                count ? value_object(arguments)->items : NULL, count);
}

void fiber_answer(Fiber *fiber, Value answer) {
    assert(fiber->status == FIBER_STEP || fiber->status == FIBER_DRAW ||
           fiber->status == FIBER_PAUSED);
    Frame *frame = &LIST_LAST(fiber->frames);
    fiber->stack[frame->base + frame->pc++->a] = value_share(answer);
    fiber->status = FIBER_READY;
}
