#include "vm/signal.h"

#include "vm/real.h"

/* The tag of an `Sf` whose first slot holds, once it has switched, a list of its successor. */
enum { TAG_SWITCH = 1 };

static bool is_signal(Value sf) {
    return value_is(sf, OBJECT_RECORD) && value_count(sf) >= SF_FIRST_SLOT;
}

bool signal_tick(Vm *vm, Fiber *fiber, Value *sf, double dt, Value input, Value *output) {
    if (!is_signal(*sf)) return vm_fail(vm, E4014, "this is not a signal function");
    Object *state = heap_own(&vm->heap, sf);
    real_to_value(dt, &state->items[SF_DT]);
    fiber_start(vm, fiber, state->items[SF_BODY], (Value[]){VALUE_UNIT, input}, 2);
    /* Not through fiber_start, which would take it for shared. */
    fiber->stack[0] = *sf;
    if (fiber_run(vm, fiber, TICK_BUDGET) != FIBER_DONE) return false;
    *output = value_share(fiber->value);
    return true;
}

static bool as_switch(NativeCall *call) {
    call->result = call->args[0];
    if (is_signal(call->result)) heap_own(&call->vm->heap, &call->result)->tag = TAG_SWITCH;
    return true;
}

static bool successor(NativeCall *call) {
    const Value *sf = reference_target(call->args[0]);
    Value list =
        sf && is_signal(*sf) && value_tag(*sf) == TAG_SWITCH ? value_field(*sf, SF_FIRST_SLOT) : 0;
    if (value_count(list))
        call->result = heap_some(&call->vm->heap, value_share(value_field(list, 0)));
    return true;
}

/* In place, since a copy would mark each item as shared, and each would then be copied too. */
static bool discard(NativeCall *call) {
    Heap *heap = &call->vm->heap;
    Value *slot = heap_reference_slot(heap, call->args[0]);
    if (!slot || !value_is(*slot, OBJECT_RECORD))
        return vm_fail(call->vm, E4014, "this is not a list");
    Object *list = heap_own(heap, slot);
    Value positions = call->args[1];
    for (uint32_t i = 0; i < value_count(positions); i++) {
        uint64_t position = (uint64_t)value_int(value_field(positions, i));
        if (position < list->count) list->items[position] = call->vm->unset;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i] != call->vm->unset) list->items[kept++] = list->items[i];
    }
    call->vm->fuel -= list->count / 64;
    list->count = kept;
    return true;
}

void signal_register_builtins(Vm *vm) {
    static const Native natives[] = {
        {"signal::switches::as_switch", 1, as_switch, NULL},
        {"signal::switches::successor", 1, successor, NULL},
        {"signal::collections::discard", 2, discard, NULL},
    };
    vm_register(vm, natives, COUNT_OF(natives), NULL);
    hitboxes_register_builtins(vm);
}
