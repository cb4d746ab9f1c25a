/* The virtual machine: one heap, one program and any number of fibers. The compiler evaluates
 * constants on it, the checker runs renders and the story on it, and the player plays on it. */
#pragma once

#include "base/diag.h"
#include "vm/program.h"

typedef struct Vm Vm;

/* Why an evaluation stopped. The code is the one that it gets at compile time, or DIAG_NONE when
 * it ran into code whose errors are already reported. */
typedef struct {
    DiagCode code;
    Span span;   /* The innermost place outside the standard library. */
    Span caller; /* The next one out. */
    Span origin; /* The outermost. */
    char message[200];
} Fault;

typedef struct {
    Vm *vm;
    void *context; /* As registered. */
    const Value *args;
    Value result; /* Unit unless set. Call value_share on one that stays reachable elsewhere. */
    bool pauses;  /* Set to make the fiber wait here, as FIBER_PAUSED, for fiber_answer. */
} NativeCall;

/* A builtin. Returns true, or the result of vm_fail. It must not run bytecode. */
typedef bool NativeFunction(NativeCall *call);

typedef struct {
    const char *name; /* The path of its `#[builtin]` declaration below `std`. */
    uint32_t arity;
    NativeFunction *function;
    void *context;
} Native;

typedef enum {
    FIBER_READY,
    FIBER_DONE,   /* `value` is the result. */
    FIBER_FAILED, /* See `vm->fault`. */
    FIBER_STEP,   /* Waiting at site `operand`; `value` is the step. */
    FIBER_DRAW,   /* Waiting at site `operand`. */
    FIBER_ITEM,   /* Needs constant `operand`; run it again once that is evaluated. */
    FIBER_PAUSED, /* A builtin has asked its host for something. */
} FiberStatus;

typedef struct {
    const Function *function;
    const Instruction *pc; /* The instruction being executed. */
    uint32_t base;
} Frame;

/* Where a frame is in the source. */
static inline Span frame_span(const Frame *frame) {
    return frame->function->spans[frame->pc - frame->function->code];
}

typedef struct {
    Value *stack;
    uint32_t stack_size;
    LIST(Frame) frames;
    uint32_t depth_limit;
    FiberStatus status;
    uint32_t operand;
    Value value;
    uint32_t index; /* In the Vm's list. */
} Fiber;

/* Values that C code keeps while bytecode runs: `count` in place, or those of a list. */
typedef struct {
    const void *owner;
    const Value *values;
    uint32_t count;
    const ValueList *list;
} Root;

struct Vm {
    Heap heap;
    Program program;
    Value globals;        /* A cell that holds a record of the story variables. */
    Value unset;          /* Held by a variable, or a constant, that has no value yet. */
    uint32_t depth_limit; /* For new fibers. */
    int64_t fuel;         /* Steps left to the running fiber. */
    Fault fault;
    LIST(Native) natives;
    LIST(Fiber *) fibers;
    LIST(Root) roots;
    uint8_t *entered; /* If given, gets a 1 for each scene that runs, by function. */
    /* If given, a COUNT in story code that saturates is a fault, unless its span's start is here.
     */
    const Map *may_saturate;
    bool is_supposing;  /* What runs is a checker's term, on values that may never occur. */
    uint64_t text_made; /* The sizes of all the texts that have been put together. */
    Fiber *caller;      /* Runs vm_call. */
};

enum {
    /* A step is a call, a lap of a loop, or the handling of 64 items in bulk. */
    EVALUATION_BUDGET = 1000000,
    DEFAULT_DEPTH_LIMIT = 2048,
    HEAP_LIMIT = 1 << 30,
};

Vm *vm_create(void);
void vm_destroy(Vm *vm);

void vm_register(Vm *vm, const Native *natives, size_t count, void *context);
/* -1 if no layer has registered it. */
int32_t vm_find_native(const Vm *vm, const char *name);
/* Records why the running fiber stops. Returns false. */
bool vm_fail(Vm *vm, DiagCode code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Reports `vm->fault` at `span`, with a note on where it struck. `context` begins the message. */
Diagnostic *vm_report_fault(const Vm *vm, Diagnostics *diags, Span span, const char *context);

void vm_add_root(Vm *vm, Root root);
void vm_remove_roots(Vm *vm, const void *owner);
void vm_collect(Vm *vm);

/* Gives every story variable its initial value. */
void vm_reset_globals(Vm *vm);

static inline Value *vm_globals(const Vm *vm) {
    return value_object(vm->globals)->items;
}

/* Runs a function to its end within EVALUATION_BUDGET. False on a fault. */
bool vm_call(Vm *vm, Value callee, const Value *args, uint32_t count, Value *result);

Fiber *fiber_create(Vm *vm);
void fiber_destroy(Vm *vm, Fiber *fiber);
/* Abandons what the fiber was doing. `callee` is a function pointer or a closure. */
void fiber_start(Vm *vm, Fiber *fiber, Value callee, const Value *args, uint32_t count);
/* Gives the story variables their initial values too. `arguments` is the entry's tuple. */
void fiber_start_entry(Vm *vm, Fiber *fiber, const Entry *entry, Value arguments);
/* Runs until the fiber ends, waits, or has used `budget` steps, which is a fault. */
FiberStatus fiber_run(Vm *vm, Fiber *fiber, int64_t budget);
/* Answers the step or draw that the fiber waits at. */
void fiber_answer(Fiber *fiber, Value answer);
/* Makes room for `size` registers. The stack may move. */
void fiber_reserve(Fiber *fiber, size_t size);
/* Pushes a frame for `callee`, whose `count` arguments are at `base`. False on a fault. */
bool fiber_enter(Vm *vm, Fiber *fiber, Value callee, uint32_t base, uint32_t count);

static inline bool vm_watches_counter(const Vm *vm, const Function *function, uint32_t pc) {
    return vm->may_saturate && function->kind >= KIND_INSTANT && !function->is_std &&
           !map_get(vm->may_saturate, function->spans[pc].start);
}
