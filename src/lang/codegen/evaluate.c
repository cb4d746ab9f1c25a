/* Running code at compile time. A fiber that needs a constant waits while another computes it, so
 * a chain of constants of any length takes no C stack, and a cycle shows as a repeat. */
#include "lang/codegen/codegen.h"

typedef struct {
    Fiber *fiber;
    Instance *constant; /* NULL for the call that was asked for. */
    int64_t fuel;
} Waiter;

typedef LIST(Waiter) WaiterList;

static void start(Codegen *codegen, WaiterList *waiters, Instance *constant,
                  Evaluation evaluation) {
    Fiber *fiber = fiber_create(codegen->vm);
    fiber->depth_limit = evaluation.depth_limit;
    fiber_start(codegen->vm, fiber, evaluation.callee, evaluation.args, evaluation.count);
    if (constant) constant->evaluation = PROGRESS_UNDERWAY;
    LIST_PUSH(*waiters, (Waiter){fiber, constant, EVALUATION_BUDGET});
}

/* A constant never runs in the player, so only the budget limits its depth. */
static Evaluation evaluation_of(const Instance *constant) {
    return (Evaluation){.callee = value_from_int(constant->function),
                        .depth_limit = EVALUATION_BUDGET};
}

static void report_cycle(Codegen *codegen, const WaiterList *waiters, const Instance *repeated) {
    const Names *names = codegen->types->names;
    const Instance *needed = repeated;
    for (uint32_t i = waiters->count; i-- > 0;) {
        const Instance *member = waiters->items[i].constant;
        Diagnostic *diag =
            diag_report(codegen->diags, E4006, member->def->name.span,
                        "the value of `%s` depends on itself", def_name(names, member->def));
        if (needed != member) diag_label(diag, "through `%s`", def_name(names, needed->def));
        if (member == repeated) return;
        needed = member;
    }
}

/* Takes the top waiter one stage further. False when the whole evaluation has failed. */
static bool advance(Codegen *codegen, WaiterList *waiters, Value *result) {
    Vm *vm = codegen->vm;
    Waiter *top = &LIST_LAST(*waiters);
    FiberStatus status = fiber_run(vm, top->fiber, top->fuel);
    top->fuel = vm->fuel;
    if (status == FIBER_DONE) {
        *result = top->fiber->value;
        if (top->constant) {
            vm->program.constants.items[top->constant->constant] = heap_freeze(&vm->heap, *result);
            top->constant->evaluation = PROGRESS_DONE;
        }
        fiber_destroy(vm, LIST_POP(*waiters).fiber);
        return true;
    }
    if (status == FIBER_ITEM) {
        Instance *needed = map_get_pointer(&codegen->by_constant, top->fiber->operand);
        if (needed->evaluation == PROGRESS_UNDERWAY) report_cycle(codegen, waiters, needed);
        if (needed->evaluation == PROGRESS_NONE) {
            start(codegen, waiters, needed, evaluation_of(needed));
            return true;
        }
    } else if (!top->constant) {
        return false;
    } else {
        Span span = vm->fault.origin.start ? vm->fault.origin : top->constant->wanted_at;
        vm_report_fault(vm, codegen->diags, span, "");
    }
    vm->fault.code = DIAG_NONE;
    return false;
}

static bool run(Codegen *codegen, Instance *constant, Evaluation evaluation, Value *result) {
    compile_plain_jobs(codegen);
    WaiterList waiters = {0};
    start(codegen, &waiters, constant, evaluation);
    while (waiters.count && advance(codegen, &waiters, result)) continue;
    bool succeeded = !waiters.count;
    if (evaluation.steps) *evaluation.steps += EVALUATION_BUDGET - codegen->vm->fuel;
    LIST_EACH (waiter, waiters) {
        /* Done, but with no value: whatever needs it fails quietly. */
        if (waiter->constant) waiter->constant->evaluation = PROGRESS_DONE;
        fiber_destroy(codegen->vm, waiter->fiber);
    }
    LIST_FREE(waiters);
    return succeeded;
}

bool evaluate_call(Codegen *codegen, Evaluation evaluation, Value *result) {
    return run(codegen, NULL, evaluation, result);
}

void evaluate_constant(Codegen *codegen, Instance *constant) {
    Value value;
    if (constant->evaluation == PROGRESS_NONE)
        run(codegen, constant, evaluation_of(constant), &value);
}
