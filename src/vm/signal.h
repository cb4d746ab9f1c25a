/* `Sf` values. One is a flat record: a header, then a slot for all that its body, and every signal
 * function that the body calls, keeps from tick to tick. A slot is unset until its first tick. */
#pragma once

#include "vm/vm.h"

enum {
    SF_BODY,   /* A function of this record and the input. */
    SF_DT,     /* Seconds since the last tick. */
    SF_CURSOR, /* Where the slots of the function that is running begin. */
    SF_FIRST_SLOT,
};

/* The registers of OP_TICK_NEXT. */
enum { EACH_STATES, EACH_OUTPUTS, EACH_DT, EACH_INPUT, EACH_COUNT };

/* Calls and laps in one tick: about a second's work. */
enum { TICK_BUDGET = 50000000 };

/* Runs one tick on an idle fiber. `*sf` must be rooted. False on a fault, which spoils `*sf`.
 * The fault has no span if only the standard library was running. */
bool signal_tick(Vm *vm, Fiber *fiber, Value *sf, double dt, Value input, Value *output);
void signal_register_builtins(Vm *vm);
/* hitboxes.c */
void hitboxes_register_builtins(Vm *vm);
