/* Compiling signal functions. Each becomes two functions that take the state of their `Sf` first.
 * Its *tick* is the body. Its *peek* gives the same result but changes no state, and does without
 * the inputs that the result does not need at once: that is what lets a `rec` block close a loop.
 */
#pragma once

#include "lang/codegen/emitter.h"

typedef struct Signal {
    uint32_t tick, peek;
    uint32_t slot_count;
    uint64_t needs; /* A bit for each parameter that the result needs at once. */
    Progress progress;
    /* While it is emitted. */
    const Ir *body;
    bool is_peeking;
    LIST(const Ir *) kept; /* The `let`s so far whose variables go back into their slots. */
} Signal;

static inline uint64_t need_bit(uint32_t index) {
    return (uint64_t)1 << MIN(index, 63);
}

/* instances.c. Compiles the function that is called, if need be. NULL, after a report, if it
 * cannot. */
const Signal *signal_of_call(Codegen *codegen, const Ir *call);
uint32_t declare_signal_function(Codegen *codegen, Function function, const Routine *routine);

/* signal_order.c */
/* The bits of the arguments that a call of a signal function needs at once. */
uint64_t call_needs(Codegen *codegen, const Ir *call);
/* Sorts each `rec`, and marks the statements that a peek leaves out. Gives the result's needs. */
uint64_t order_signal_body(Codegen *codegen, Routine *routine);

/* emit_signal.c. `function` tells its name and place. */
void emit_signal(Codegen *codegen, Routine *routine, Function function, Signal *signal);
/* Makes the function that gives a named signal function as an `Sf`. */
void emit_signal_maker(Codegen *codegen, const Instance *instance, Span span);
void emit_sf(Emitter *e, Ir *ir, uint32_t target);
void emit_signal_call(Emitter *e, Ir *call, uint32_t target);
void emit_advance(Emitter *e, Ir *call, uint32_t target);
/* False if it is no statement that signal code treats in its own way. */
bool emit_signal_statement(Emitter *e, Ir *block, uint32_t index);
/* Before a return. */
void emit_signal_exit(Emitter *e, Span span);
