/* The interpreter loop. It trusts what the verifier proved (operands in range, registers set) and
 * checks everything that it finds in the heap, so no verified code can corrupt memory. */
#ifndef __clang__
/* Otherwise GCC merges the handlers' dispatch jumps, and the processor cannot predict them. */
#pragma GCC optimize("no-crossjumping", "no-gcse", "no-tree-tail-merge")
#endif

#include <math.h>

#include "vm/builtins.h"
#include "vm/flow.h"
#include "vm/real.h"
#include "vm/signal.h"

/* Allocation counts against the budget at this many bytes to the step. */
enum { BYTES_PER_STEP = 64 * sizeof(Value) };

/* The results that need no slow path, as values: those within `span` above `least`. */
typedef struct {
    Value least;
    uint64_t span;
} FastRange;

#define FAST_BITS(bits, is_signed) MIN((bits) - (is_signed), 62)
#define FAST_LEAST(bits, is_signed) ((is_signed) ? -((uint64_t)2 << FAST_BITS(bits, true)) : 0)
#define FAST_RANGE(name, spelling, bits, is_signed)                                                \
    {(Value)FAST_LEAST(bits, is_signed),                                                           \
     ((uint64_t)2 << FAST_BITS(bits, is_signed)) - 2 - FAST_LEAST(bits, is_signed)},
static const FastRange FAST_RANGES[REP_COUNT] = {
    MACHINE_INTEGERS(FAST_RANGE){INT64_MIN, UINT64_MAX}};

static inline bool in_fast_range(Value value, uint8_t rep) {
    return (uint64_t)value - (uint64_t)FAST_RANGES[rep].least <= FAST_RANGES[rep].span;
}

static bool slow_arithmetic(Vm *vm, const Instruction *in, Value *registers) {
    static const ArithOp with_immediate[] = {ARITH_ADD, ARITH_MUL, ARITH_DIV, ARITH_REM};
    bool immediate = in->op >= OP_ADD_X;
    ArithOp op = immediate ? with_immediate[in->op - OP_ADD_X] : (ArithOp)(in->op - OP_ADD);
    Value right = immediate ? value_from_int(in->x) : op < ARITH_NEG ? registers[in->c] : 0;
    ArithStatus status =
        number_apply(&vm->heap, op, in->rep, registers[in->b], right, &registers[in->a]);
    return builtins_check_arithmetic(vm, status, in->rep);
}

static inline bool is_less(Value a, Value b) {
    return LIKELY(value_is_int(a | b)) ? a < b : number_compare(a, b) < 0;
}

static inline bool has_item(Value record, uint64_t index) {
    return LIKELY(!value_is_int(record)) && LIKELY(value_object(record)->kind == OBJECT_RECORD) &&
           LIKELY(index < value_object(record)->count);
}

static inline bool is_cell(Value reference) {
    return LIKELY(!value_is_int(reference)) && LIKELY(value_object(reference)->kind == OBJECT_CELL);
}

static inline const Value *target_to_read(Value reference) {
    return is_cell(reference) ? value_object(reference)->items : reference_target(reference);
}

static inline Value *target_to_write(Heap *heap, Value reference) {
    return is_cell(reference) ? value_object(reference)->items
                              : heap_reference_slot(heap, reference);
}

/* An object, such as a boxed integer, comes out too large to be any index. */
static inline uint64_t index_of(Value index) {
    return (uint64_t)index >> 1 | (uint64_t)index << 63;
}

static void fail_index(Vm *vm, Value record, Value index) {
    char digits[INTEGER_DIGITS];
    vm_fail(vm, E4005, "index %s is out of bounds: the length is %u",
            integer_format(value_integer(index), digits), value_count(record));
}

static inline Value own_slot(Heap *heap, Value *slot) {
    if (value_is(*slot, OBJECT_RECORD)) heap_own(heap, slot);
    return *slot;
}

static Value repeat(Heap *heap, Value item, uint32_t count) {
    Object *list = heap_alloc(heap, OBJECT_RECORD, count);
    list->count = count;
    value_share(item);
    for (uint32_t i = 0; i < count; i++) list->items[i] = item;
    return value_from_object(list);
}

static Value extend_reference(Heap *heap, Value reference, Value step) {
    const Object *old = value_object(reference);
    if (old->kind == OBJECT_CELL)
        return heap_object(heap, OBJECT_PATH, 0, (Value[]){reference, step}, 2);
    Object *path = heap_clone(heap, old, old->count + 1);
    path->items[path->count++] = step;
    return value_from_object(path);
}

static Value make_closure(Heap *heap, int32_t function, const Value *captures, uint32_t count) {
    Object *closure = heap_alloc(heap, OBJECT_CLOSURE, count + 1);
    closure->items[closure->count++] = value_from_int(function);
    for (uint32_t i = 0; i < count; i++) closure->items[closure->count++] = captures[i];
    return value_from_object(closure);
}

static Value with_line(Heap *heap, Value text, uint32_t line) {
    if (value_is(text, OBJECT_STRING)) {
        text = heap_bytes(heap, OBJECT_STRING, value_str(text));
    } else if (value_is(text, OBJECT_RECORD)) {
        text = value_from_object(heap_clone(heap, value_object(text), value_count(text)));
    } else {
        return text;
    }
    value_object(text)->line = line;
    return text;
}

static bool is_nested(const Fiber *fiber, const Frame *top, int32_t group) {
    for (const Frame *frame = fiber->frames.items; frame < top; frame++) {
        if (is_scene_of_group(frame->function, group)) return true;
    }
    return false;
}

/* NULL unless the state is the running function's own, and has so many slots from `first` on. */
static inline Value *signal_slots(Value state, int32_t first, uint32_t count) {
    if (!has_item(state, SF_CURSOR) || UNLIKELY(value_object(state)->flags & OBJECT_SHARED))
        return NULL;
    Object *record = value_object(state);
    uint64_t at = (uint32_t)(record->items[SF_CURSOR] >> 1) + (uint64_t)(uint32_t)first;
    return LIKELY(at + count <= record->count) ? record->items + at : NULL;
}

static void locate_fault(Fault *fault, const Fiber *fiber) {
    LIST_EACH (frame, fiber->frames) {
        if (frame->function->is_std) continue;
        fault->caller = fault->span;
        fault->span = frame_span(frame);
        if (!fault->origin.start) fault->origin = fault->span;
    }
}

#define A registers[pc->a]
#define B registers[pc->b]
#define C registers[pc->c]
#define DISPATCH() goto *handlers[pc->op]
#define NEXT() goto *handlers[(++pc)->op]
#define JUMP_IF(condition)                                                                         \
    if (condition) {                                                                               \
        pc += pc->x;                                                                               \
        DISPATCH();                                                                                \
    }                                                                                              \
    NEXT()
#define SPEND_STEP()                                                                               \
    if (UNLIKELY(--fuel < 0)) goto exhausted
/* Ends an instruction that may have allocated: the only moment when the heap is collected. */
#define NEXT_AFTER_ALLOCATING()                                                                    \
    if (UNLIKELY(heap_wants_collection(heap))) goto collect;                                       \
    NEXT()
/* `compute` sets `result` from small integers `left` and `right`, or is false. */
#define ARITHMETIC(right_operand, compute)                                                         \
    {                                                                                              \
        Value left = B;                                                                            \
        Value right = (right_operand);                                                             \
        Value result = 0;                                                                          \
        if (UNLIKELY(!value_is_int(left | right) || !(compute) ||                                  \
                     !in_fast_range(result, pc->rep)))                                             \
            goto slow_arithmetic;                                                                  \
        A = result;                                                                                \
        NEXT();                                                                                    \
    }
#define FAST_ADD !__builtin_add_overflow(left, right, &result)
#define FAST_MUL !__builtin_mul_overflow(left, right >> 1, &result)
#define FAST_DIV (right > 0 && (result = left / right * 2, true))
#define FAST_REM (right > 0 && (result = left % right, true))
#define REAL_RESULT(scaled)                                                                        \
    index = value_from_scaled_real(scaled);                                                        \
    if (UNLIKELY(!value_is_int(index))) goto real_overflow;                                        \
    A = index;                                                                                     \
    NEXT()
#define SCALED(value) value_scaled_real(value)
/* Keeps the fiber's own record in step before anything else looks at it. */
#define SAVE() (frame->pc = pc, fiber->frames.count = (uint32_t)(frame - fiber->frames.items) + 1)
#define HAS_ROOM_FOR(function)                                                                     \
    (frame < deepest && frame->base + pc->a + (function)->register_count <= fiber->stack_size)
#define HANDLER(name, a, b, c, x) &&op_##name,

/* NOLINTNEXTLINE(readability-function-size): one function, so that its state stays in registers. */
FiberStatus fiber_run(Vm *vm, Fiber *fiber, int64_t budget) {
    static const void *const handlers[] = {OPCODES(HANDLER)};
    if (fiber->status != FIBER_READY && fiber->status != FIBER_ITEM) return fiber->status;
    Heap *heap = &vm->heap;
    Function *const *functions = vm->program.functions.items;
    const Value *constants = vm->program.constants.items;
    const uint64_t allocated_before = heap->allocated;
    int64_t fuel = budget;
    Frame *frame;
    const Frame *deepest;
    const Instruction *pc;
    Value *registers;
    /* Operands that instructions hand to the code that they share. */
    Value index;
    Value callee;
    uint32_t arguments;
    const Function *called;
    Equality equality;

load_frame:
    frame = &LIST_LAST(fiber->frames);
    deepest = fiber->frames.items + MIN(fiber->frames.capacity, fiber->depth_limit) - 1;
    pc = frame->pc;
    registers = fiber->stack + frame->base;
    DISPATCH();

op_MOVE:
    A = B;
    NEXT();
op_SHARE:
    value_share(A);
    NEXT();
op_INT:
    A = value_from_int(pc->x);
    NEXT();
op_ITEM:
    if (UNLIKELY(constants[pc->x] == vm->unset)) {
        fiber->status = FIBER_ITEM;
        goto suspend;
    }
op_CONSTANT:
    A = constants[pc->x];
    NEXT();
op_UNSET:
    A = vm->unset;
    NEXT();
op_CHECK_SET:
    if (LIKELY(A != vm->unset)) NEXT();
    vm_fail(vm, E4014, "a variable is read before it is given a value");
    goto failed;

op_ADD:
    ARITHMETIC(C, FAST_ADD)
op_SUB:
    ARITHMETIC(C, !__builtin_sub_overflow(left, right, &result))
op_MUL:
    ARITHMETIC(C, FAST_MUL)
op_DIV:
    ARITHMETIC(C, FAST_DIV)
op_REM:
    ARITHMETIC(C, FAST_REM)
op_AND:
    ARITHMETIC(C, (result = left & right, true))
op_OR:
    ARITHMETIC(C, (result = left | right, true))
op_XOR:
    ARITHMETIC(C, (result = left ^ right, true))
op_SHL:
    ARITHMETIC(C, index_of(right) < (uint64_t)MIN(INTEGER_TYPES[pc->rep].bits, 62) &&
                      !__builtin_mul_overflow(left, (Value)1 << index_of(right), &result))
op_SHR:
    ARITHMETIC(C, index_of(right) < (uint64_t)MIN(INTEGER_TYPES[pc->rep].bits, 62) &&
                      (result = left >> index_of(right) & ~(Value)1, true))
op_NEG:
    ARITHMETIC(0, !__builtin_sub_overflow(right, left, &result))
op_ADD_X:
    ARITHMETIC(value_from_int(pc->x), FAST_ADD)
op_MUL_X:
    ARITHMETIC(value_from_int(pc->x), FAST_MUL)
op_DIV_X:
    ARITHMETIC(value_from_int(pc->x), FAST_DIV)
op_REM_X:
    ARITHMETIC(value_from_int(pc->x), FAST_REM)
op_NOT:
slow_arithmetic:
    if (!slow_arithmetic(vm, pc, registers)) goto failed;
    NEXT_AFTER_ALLOCATING();
op_COUNT:
    if (vm_watches_counter(vm, frame->function, (uint32_t)(pc - frame->function->code)) &&
        (is_less(B, constants[pc->x]) || is_less(constants[pc->x + 1], B))) {
        vm_fail(vm, W5014, "this counter can saturate, which loses part of the change");
        goto failed;
    }
op_CLAMP:
    A = is_less(B, constants[pc->x])       ? constants[pc->x]
        : is_less(constants[pc->x + 1], B) ? constants[pc->x + 1]
                                           : B;
    NEXT();

op_REAL_ADD:
    REAL_RESULT(SCALED(B) + SCALED(C));
op_REAL_SUB:
    REAL_RESULT(SCALED(B) - SCALED(C));
op_REAL_MUL:
    REAL_RESULT(SCALED(B) * REAL_SCALE * SCALED(C));
op_REAL_DIV:
op_REAL_REM:
    if (UNLIKELY(SCALED(C) == 0)) {
        builtins_check_arithmetic(vm, ARITH_ZERO_DIVISOR, REP_REAL);
        goto failed;
    }
    REAL_RESULT(pc->op == OP_REAL_DIV ? SCALED(B) / (SCALED(C) * REAL_SCALE)
                                      : fmod(SCALED(B), SCALED(C)));
op_REAL_NEG:
    REAL_RESULT(-SCALED(B));
op_REAL_ADD_K:
    REAL_RESULT(SCALED(B) + SCALED(constants[pc->x]));
op_REAL_MUL_K:
    REAL_RESULT(SCALED(B) * REAL_SCALE * SCALED(constants[pc->x]));
op_IF_REAL_LT_N:
    JUMP_IF(SCALED(A) < short_scaled_real(pc->number));
op_IF_REAL_LE_N:
    JUMP_IF(SCALED(A) <= short_scaled_real(pc->number));
op_IF_REAL_GT_N:
    JUMP_IF(SCALED(A) > short_scaled_real(pc->number));
op_IF_REAL_GE_N:
    JUMP_IF(SCALED(A) >= short_scaled_real(pc->number));
op_IF_REAL_LT:
    JUMP_IF(SCALED(A) < SCALED(B));
op_IF_REAL_LE:
    JUMP_IF(SCALED(A) <= SCALED(B));

op_LOOP:
    SPEND_STEP();
op_JUMP:
    pc += pc->x;
    DISPATCH();
op_FOR_UNTIL:
    if (LIKELY(value_is_int(A | B))) {
        SPEND_STEP();
        A = (Value)((uint64_t)A + 2);
        JUMP_IF(A < B);
    }
op_FOR_TO:
    SPEND_STEP();
    if (!is_less(A, B)) NEXT();
    if (LIKELY(value_is_int(A | B))) {
        A += 2;
        JUMP_IF(true);
    }
    number_apply(heap, ARITH_ADD, value_integer(A).negative ? REP_I128 : REP_U128, A,
                 value_from_int(1), &A);
    if (pc->op == OP_FOR_TO || is_less(A, B)) pc += pc->x - 1;
    NEXT_AFTER_ALLOCATING();
op_IF_EQ:
    if (UNLIKELY(!value_is_int(A & B))) goto compare_objects;
    JUMP_IF(A == B);
op_IF_NE:
    if (UNLIKELY(!value_is_int(A & B))) goto compare_objects;
    JUMP_IF(A != B);
compare_objects:
    vm->fuel = fuel;
    equality = value_compare(A, B, &vm->fuel);
    fuel = vm->fuel;
    if (equality == VALUES_TOO_LARGE) goto exhausted;
    if (equality == VALUES_POISONED) {
        vm_fail(vm, E4014, "a value that is not known is compared");
        goto failed;
    }
    JUMP_IF((equality == VALUES_EQUAL) == (pc->op == OP_IF_EQ));
op_IF_LT:
    JUMP_IF(is_less(A, B));
op_IF_LE:
    JUMP_IF(!is_less(B, A));
op_IF_EQ_N:
    JUMP_IF(A == value_from_int(pc->number));
op_IF_NE_N:
    JUMP_IF(A != value_from_int(pc->number));
op_IF_LT_N:
    JUMP_IF(is_less(A, value_from_int(pc->number)));
op_IF_GE_N:
    JUMP_IF(!is_less(A, value_from_int(pc->number)));

op_RECORD:
    A = heap_record(heap, (uint32_t)pc->x, &B, pc->c);
    NEXT_AFTER_ALLOCATING();
op_REPEAT:
    if ((uint32_t)pc->x > LIST_LENGTH_LIMIT) goto too_long;
    A = repeat(heap, B, (uint32_t)pc->x);
    NEXT_AFTER_ALLOCATING();
op_TAG:
    A = value_from_int(value_tag(B));
    NEXT();
op_LENGTH:
    A = value_from_int(value_count(B));
    NEXT();
op_FIELD:
    if (!has_item(B, (uint32_t)pc->x)) goto malformed;
    A = value_object(B)->items[pc->x];
    NEXT();
op_INDEX:
    if (!has_item(B, index_of(C))) goto out_of_bounds;
    A = value_object(B)->items[index_of(C)];
    NEXT();
op_OWN_FIELD:
    if (!has_item(B, (uint32_t)pc->x)) goto malformed;
    A = own_slot(heap, &heap_own(heap, &B)->items[pc->x]);
    NEXT_AFTER_ALLOCATING();
op_OWN_INDEX:
    if (!has_item(B, index_of(C))) goto out_of_bounds;
    index = C;
    A = own_slot(heap, &heap_own(heap, &B)->items[index_of(index)]);
    NEXT_AFTER_ALLOCATING();
op_SET_FIELD : {
    Value item = B;
    if (!has_item(A, (uint32_t)pc->x)) goto malformed;
    heap_own(heap, &A)->items[pc->x] = item;
    NEXT_AFTER_ALLOCATING();
}
op_SET_INDEX : {
    Value item = B;
    uint64_t at = index_of(C);
    if (!has_item(A, at)) {
        fail_index(vm, A, C);
        goto failed;
    }
    if (LIKELY(!(value_object(A)->flags & OBJECT_SHARED))) {
        value_object(A)->items[at] = item;
        NEXT();
    }
    heap_own(heap, &A)->items[at] = item;
    NEXT_AFTER_ALLOCATING();
}
op_PUSH : {
    if (UNLIKELY(!value_is(A, OBJECT_RECORD))) goto malformed;
    Object *list = value_object(A);
    if (UNLIKELY(list->count >= LIST_LENGTH_LIMIT)) goto too_long;
    if (LIKELY(list->count < list->capacity && !(list->flags & OBJECT_SHARED))) {
        list->items[list->count++] = B;
        NEXT();
    }
    heap_splice(heap, &A, list->count, 0, &(Value){B}, 1);
    NEXT_AFTER_ALLOCATING();
}

op_GLOBAL:
    A = value_field(*vm_globals(vm), (uint32_t)pc->x);
    NEXT();
op_OWN_GLOBAL:
    if (!has_item(*vm_globals(vm), (uint32_t)pc->x)) goto malformed;
    A = own_slot(heap, &heap_own(heap, vm_globals(vm))->items[pc->x]);
    NEXT_AFTER_ALLOCATING();
op_SET_GLOBAL:
    if (!has_item(*vm_globals(vm), (uint32_t)pc->x)) goto malformed;
    heap_own(heap, vm_globals(vm))->items[pc->x] = A;
    NEXT_AFTER_ALLOCATING();
op_REF_GLOBAL:
    A = extend_reference(heap, vm->globals, path_step(0, (uint32_t)pc->x));
    NEXT_AFTER_ALLOCATING();

op_BOX:
    A = heap_object(heap, OBJECT_CELL, 0, &B, 1);
    NEXT_AFTER_ALLOCATING();
op_LOAD : {
    const Value *target = target_to_read(B);
    if (UNLIKELY(!target)) goto dangling;
    A = *target;
    NEXT();
}
op_OWN : {
    Value *slot = target_to_write(heap, B);
    if (UNLIKELY(!slot)) goto dangling;
    A = own_slot(heap, slot);
    NEXT_AFTER_ALLOCATING();
}
op_STORE : {
    Value *slot = target_to_write(heap, A);
    if (UNLIKELY(!slot)) goto dangling;
    *slot = B;
    NEXT_AFTER_ALLOCATING();
}
op_LOAD_INDEX : {
    const Value *list = target_to_read(B);
    if (UNLIKELY(!list)) goto dangling;
    if (!has_item(*list, index_of(C))) {
        fail_index(vm, *list, C);
        goto failed;
    }
    A = value_object(*list)->items[index_of(C)];
    NEXT();
}
op_STORE_INDEX : {
    Value *list = target_to_write(heap, A);
    if (UNLIKELY(!list)) goto dangling;
    if (!has_item(*list, index_of(C))) {
        fail_index(vm, *list, C);
        goto failed;
    }
    heap_own(heap, list)->items[index_of(C)] = B;
    NEXT_AFTER_ALLOCATING();
}
op_REF_FIELD:
op_REF_INDEX : {
    const Value *target = reference_target(B);
    if (UNLIKELY(!target)) goto dangling;
    index = pc->op == OP_REF_FIELD ? value_from_int(pc->x) : C;
    if (!has_item(*target, index_of(index))) {
        fail_index(vm, *target, index);
        goto failed;
    }
    A = extend_reference(heap, B, path_step(value_tag(*target), (uint32_t)index_of(index)));
    NEXT_AFTER_ALLOCATING();
}
op_CLOSURE:
    A = make_closure(heap, pc->x, &B, pc->c);
    NEXT_AFTER_ALLOCATING();
op_LINE:
    A = with_line(heap, B, (uint32_t)pc->x);
    NEXT_AFTER_ALLOCATING();

op_BEGIN_TICK:
    if (UNLIKELY(!signal_slots(B, 0, 0))) goto malformed;
    value_object(B)->items[SF_DT] = C;
    A = value_object(B)->items[SF_BODY];
    NEXT();
op_TICK_AGAIN : {
    /* OP_TICK_NEXT has made the room. */
    if (UNLIKELY(!value_is(A, OBJECT_RECORD))) goto malformed;
    Object *outputs = value_object(A);
    if (UNLIKELY(outputs->count >= outputs->capacity || outputs->flags & OBJECT_SHARED))
        goto malformed;
    outputs->items[outputs->count++] = B;
    pc += pc->x;
    if (UNLIKELY(pc->op != OP_TICK_NEXT)) goto malformed;
}
op_TICK_NEXT : {
    Value *each = &B;
    if (UNLIKELY(pc->c != EACH_COUNT || pc->a + 2u > frame->function->register_count ||
                 !value_is(each[EACH_STATES], OBJECT_RECORD) ||
                 !value_is(each[EACH_OUTPUTS], OBJECT_RECORD)))
        goto malformed;
    const Object *outputs = value_object(each[EACH_OUTPUTS]);
    uint32_t count = value_object(each[EACH_STATES])->count;
    if (UNLIKELY(outputs->count >= count)) {
        pc += pc->x;
        DISPATCH();
    }
    if (UNLIKELY(outputs->capacity < count))
        each[EACH_OUTPUTS] = value_from_object(heap_clone(heap, outputs, count));
    Value *slot = &heap_own(heap, &each[EACH_STATES])->items[outputs->count];
    /* Members are born at different times, so they lie all over the heap. */
    if (LIKELY(outputs->count + 8 < count)) {
        __builtin_prefetch(value_object(slot[8]));
        __builtin_prefetch(value_object(slot[8])->items + SF_FIRST_SLOT + 2);
        __builtin_prefetch(value_object(value_field(slot[4], SF_BODY)));
    }
    Value state = own_slot(heap, slot);
    if (UNLIKELY(!has_item(state, SF_CURSOR))) goto malformed;
    value_object(state)->items[SF_DT] = each[EACH_DT];
    callee = value_object(state)->items[SF_BODY];
    registers[pc->a + 1] = value_share(each[EACH_INPUT]);
    A = state;
    arguments = 2;
    goto call_value;
}
op_SHIFT:
    if (UNLIKELY(!signal_slots(A, 0, 0))) goto malformed;
    value_object(A)->items[SF_CURSOR] =
        value_from_int(value_int(value_object(A)->items[SF_CURSOR]) + pc->x);
    NEXT();
op_KEPT : {
    const Value *slot = signal_slots(B, pc->c, 1);
    if (UNLIKELY(!slot)) goto malformed;
    A = *slot;
    JUMP_IF(A != vm->unset);
}
op_KEEP : {
    Value *slot = signal_slots(A, pc->x, 1);
    if (UNLIKELY(!slot)) goto malformed;
    *slot = B;
    NEXT();
}
op_PEEK_INTEGRAL:
op_INTEGRAL : {
    /* The sum so far, and the latest rate. */
    Value *slots = signal_slots(B, pc->x, 2);
    if (UNLIKELY(!slots)) goto malformed;
    double dt = SCALED(value_object(B)->items[SF_DT]) * REAL_SCALE;
    Value sum = value_is_int(slots[0])
                    ? value_from_scaled_real(SCALED(slots[0]) + dt * SCALED(slots[1]))
                    : 0;
    if (UNLIKELY(!value_is_int(sum))) goto real_overflow;
    if (LIKELY(pc->op == OP_INTEGRAL)) {
        slots[0] = sum;
        slots[1] = C;
    }
    A = sum;
    NEXT();
}

op_CALL_VALUE:
    callee = B;
    arguments = pc->c;
call_value : {
    uint32_t captures = value_is(callee, OBJECT_CLOSURE) ? value_object(callee)->count - 1 : 0;
    uint64_t number = index_of(captures ? value_object(callee)->items[0] : callee);
    if (UNLIKELY(number >= vm->program.functions.count)) goto enter;
    called = functions[number];
    if (UNLIKELY(called->arity != arguments + captures || !HAS_ROOM_FOR(called))) goto enter;
    for (uint32_t i = 0; i < captures; i++)
        registers[pc->a + arguments + i] = value_share(value_object(callee)->items[i + 1]);
    goto call;
}
op_CALL:
    called = functions[pc->x];
    if (UNLIKELY(!HAS_ROOM_FOR(called))) {
        callee = value_from_int(pc->x);
        arguments = pc->c;
        goto enter;
    }
call:
    SPEND_STEP();
    frame->pc = pc;
    frame[1].function = called;
    frame[1].base = frame->base + pc->a;
    frame++;
    registers += pc->a;
    pc = called->code;
    DISPATCH();
enter:
    SPEND_STEP();
    SAVE();
    if (!fiber_enter(vm, fiber, callee, frame->base + pc->a, arguments)) goto failed;
    goto load_frame;
op_TAIL_CALL:
    SPEND_STEP();
    SAVE();
    memmove(registers, &A, pc->c * sizeof(Value));
    fiber_reserve(fiber, (size_t)frame->base + functions[pc->x]->register_count);
    *frame = (Frame){functions[pc->x], functions[pc->x]->code, frame->base};
    goto load_frame;
op_NATIVE : {
    const Native *native = &vm->natives.items[pc->x];
    NativeCall call = {vm, native->context, &A, VALUE_UNIT, false};
    vm->fuel = fuel - 1;
    if (!native->function(&call)) goto failed;
    fuel = vm->fuel;
    if (UNLIKELY(fuel < 0)) goto exhausted;
    if (UNLIKELY(call.pauses)) {
        fiber->status = FIBER_PAUSED;
        goto suspend;
    }
    A = call.result;
    NEXT_AFTER_ALLOCATING();
}
op_RETURN:
    if (UNLIKELY(frame == fiber->frames.items)) {
        fiber->value = A;
        fiber->frames.count = 0;
        vm->fuel = fuel;
        return fiber->status = FIBER_DONE;
    }
    registers[0] = A;
    frame--;
    pc = frame->pc;
    registers -= pc->a;
    NEXT();

op_ENTER:
    if (vm->entered) vm->entered[frame->function->index] = 1;
    NEXT();
op_NESTED:
    A = value_from_int(is_nested(fiber, frame, pc->x));
    NEXT();
op_STEP:
    fiber->value = B;
    fiber->status = FIBER_STEP;
    goto suspend;
op_DRAW:
    fiber->status = FIBER_DRAW;
suspend:
    SAVE();
    fiber->operand = (uint32_t)pc->x;
    vm->fuel = fuel;
    return fiber->status;

collect:
    SAVE();
    vm_collect(vm);
    if (heap->live + heap->retired > HEAP_LIMIT) {
        vm_fail(vm, E4014, "the values in use take more than %d MiB", HEAP_LIMIT >> 20);
        goto failed;
    }
    /* A large heap would otherwise double before it is next measured. */
    heap->collect_at = MIN(heap->collect_at, heap->allocated + HEAP_LIMIT + HEAP_LIMIT / 8 -
                                                 heap->live - heap->retired);
    if ((heap->allocated - allocated_before) / BYTES_PER_STEP > (uint64_t)budget) goto exhausted;
    NEXT();

op_TRAP:
    vm_fail(vm, DIAG_NONE, "this code was not compiled");
    goto failed;
malformed:
    vm_fail(vm, E4014, "a value does not have the fields that are asked of it");
    goto failed;
real_overflow:
    builtins_check_arithmetic(vm, ARITH_OVERFLOW, REP_REAL);
    goto failed;
dangling:
    vm_fail(vm, E4014, "a reference is used after its target was replaced");
    goto failed;
too_long:
    vm_fail(vm, E4014, "a list would hold more than %d items", LIST_LENGTH_LIMIT);
    goto failed;
out_of_bounds:
    fail_index(vm, B, C);
    goto failed;
exhausted:
    vm_fail(vm, E4003, "evaluation does not finish within its budget of steps");
failed:
    SAVE();
    vm->fuel = fuel;
    locate_fault(&vm->fault, fiber);
    fiber->frames.count = 0;
    return fiber->status = FIBER_FAILED;
}
