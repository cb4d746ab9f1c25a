#include "vm/signal.h"

#include "base/sort.h"
#include "vm/flow.h"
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
    uint32_t kept = 0, from = 0;
    for (uint32_t i = 0; i <= value_count(positions) && from < list->count; i++) {
        uint64_t gap = i < value_count(positions) ? (uint64_t)value_int(value_field(positions, i))
                                                  : list->count;
        if (gap < from || gap > list->count) continue;
        memmove(list->items + kept, list->items + from, (gap - from) * sizeof(Value));
        kept += (uint32_t)gap - from;
        from = (uint32_t)gap + 1;
    }
    call->vm->fuel -= list->count / 64;
    list->count = kept;
    return true;
}

/* Keys count up from zero, so each is a small integer, and those compare as their words do. */
static int64_t find_key(Value keys, Value key) {
    uint32_t low = 0, high = value_count(keys);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (value_object(keys)->items[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < value_count(keys) && value_field(keys, low) == key ? (int64_t)low : -1;
}

static bool position_of(NativeCall *call) {
    int64_t position = find_key(call->args[0], call->args[1]);
    if (position >= 0) call->result = heap_some(&call->vm->heap, value_from_int(position));
    return true;
}

static bool positions_of(NativeCall *call) {
    Value wanted = call->args[1];
    Object *positions = heap_alloc(&call->vm->heap, OBJECT_RECORD, value_count(wanted));
    for (uint32_t i = 0; i < value_count(wanted); i++) {
        int64_t position = find_key(call->args[0], value_field(wanted, i));
        if (position >= 0) positions->items[positions->count++] = value_from_int(position);
    }
    LIST_SORT(*positions, compare_i64);
    call->vm->fuel -= value_count(wanted);
    call->result = value_from_object(positions);
    return true;
}

static bool reversed(NativeCall *call) {
    uint32_t count = value_count(call->args[0]);
    Object *list = heap_alloc(&call->vm->heap, OBJECT_RECORD, count);
    while (count) list->items[list->count++] = value_share(value_field(call->args[0], --count));
    call->vm->fuel -= list->count / 64;
    call->result = value_from_object(list);
    return true;
}

static bool ignores_argument(NativeCall *call) {
    Program *program = &call->vm->program;
    Value callee = call->args[0];
    uint64_t index = (uint64_t)value_int(value_is_int(callee) ? callee : value_field(callee, 0));
    const Function *function =
        index < program->functions.count ? program->functions.items[index] : NULL;
    /* The compiler may not have got to it yet. */
    call->result = value_from_int(function && function->code->op != OP_TRAP &&
                                  !register_is_live(program, function, 0, 0));
    return true;
}

void signal_register_builtins(Vm *vm) {
    static const Native natives[] = {
        {"signal::switches::as_switch", 1, as_switch, NULL},
        {"signal::switches::successor", 1, successor, NULL},
        {"signal::collections::discard", 2, discard, NULL},
        {"signal::collections::position_of", 2, position_of, NULL},
        {"signal::collections::positions_of", 2, positions_of, NULL},
        {"signal::collections::reversed", 1, reversed, NULL},
        {"signal::collections::ignores_argument", 1, ignores_argument, NULL},
    };
    vm_register(vm, natives, COUNT_OF(natives), NULL);
    hitboxes_register_builtins(vm);
}
