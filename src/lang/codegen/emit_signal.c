/* The code of signal functions. Register 0 holds the state, and each call gets a run of its slots.
 */
#include "lang/codegen/signals.h"
#include "vm/signal.h"

enum { STATE = 0, SLOT_LIMIT = UINT16_MAX };

/* A call is emitted up to three times, always with the slots that it took first. */
static uint32_t slots_of(Emitter *e, Ir *call, uint32_t count) {
    Signal *signal = e->signal;
    if (!call->index && signal->slot_count + count > SLOT_LIMIT) {
        diag_report(e->codegen->diags, E7002, call->span,
                    "this signal function keeps over %d values", SLOT_LIMIT);
    } else if (!call->index) {
        call->index = signal->slot_count + 1;
        signal->slot_count += count;
    }
    return MAX(call->index, 1) - 1;
}

static void emit_integral_of(Emitter *e, Span span, uint32_t slot, uint32_t target, uint32_t rate) {
    EMIT(e, span, e->signal->is_peeking ? OP_PEEK_INTEGRAL : OP_INTEGRAL, .rep = REP_REAL,
         .a = target, .b = STATE, .c = rate, .x = (int32_t)slot);
}

static void emit_integral(Emitter *e, Ir *call, uint32_t target) {
    bool is_real = type_rep(call->type) == REP_REAL;
    uint32_t slot = slots_of(e, call, is_real ? 2 : 4);
    uint32_t rate = e->signal->is_peeking ? STATE : emit_operand(e, call->operands[1], false);
    if (is_real) {
        emit_integral_of(e, call->span, slot, target, rate);
        return;
    }
    uint32_t first = e->top;
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t part = register_take(e);
        if (!e->signal->is_peeking)
            EMIT(e, call->span, OP_FIELD, .rep = REP_REAL, .a = part, .b = rate,
                 .x = (int32_t)axis);
        emit_integral_of(e, call->span, slot + 2 * axis, part, part);
    }
    EMIT(e, call->span, OP_RECORD, .rep = REP_DATA, .a = target, .b = first, .c = 2);
}

static void emit_unless_late(Emitter *e, Ir *value, bool is_needed, uint32_t target) {
    if (is_needed || !e->signal->is_peeking)
        emit_expr(e, value, target);
    else
        EMIT(e, value->span, OP_UNSET, .rep = type_rep(value->type), .a = target);
}

static void emit_call_with_state(Emitter *e, Ir *call, uint32_t target) {
    const Signal *callee = signal_of_call(e->codegen, call);
    if (!callee) {
        EMIT(e, call->span, OP_TRAP, 0);
        return;
    }
    int32_t slot = (int32_t)slots_of(e, call, callee->slot_count);
    uint32_t first = register_take(e);
    EMIT(e, call->span, OP_MOVE, .rep = REP_DATA, .a = first, .b = STATE);
    for (uint32_t i = 1; i < call->count; i++)
        emit_unless_late(e, call->operands[i], callee->needs & need_bit(i - 1), register_take(e));
    if (call->count == 1) emit_value(e, call->span, REP_INT, VALUE_UNIT, register_take(e));
    bool shifts = slot && callee->slot_count;
    if (shifts) EMIT(e, call->span, OP_SHIFT, .a = STATE, .x = slot);
    EMIT(e, call->span, OP_CALL, .rep = type_rep(call->type), .a = first, .c = e->top - first,
         .x = (int32_t)(e->signal->is_peeking ? callee->peek : callee->tick));
    if (shifts) EMIT(e, call->span, OP_SHIFT, .a = STATE, .x = -slot);
    EMIT(e, call->span, OP_MOVE, .rep = type_rep(call->type), .a = target, .b = first);
}

static bool may_call_here(Emitter *e, const Ir *call) {
    Diagnostics *diags = e->codegen->diags;
    const char *name = def_name(e->codegen->types->names, call->operands[0]->item.def);
    if (!e->signal) {
        diag_help(
            diag_report(diags, E8302, call->span,
                        "only signal code can call the signal function `%s`", name),
            "mark the caller `#[signal]`; a closure is signal code where an `Sf` is expected");
    } else if (e->loop) {
        diag_help(diag_report(diags, E8302, call->span,
                              "`%s` keeps state, so it cannot be called in a loop", name),
                  "for a number of them, use `p_switch`");
    } else if (ir_known_callee(call) == KNOWN_KEEP) {
        diag_report(diags, E8302, call->span,
                    "`keep` must be the whole value of a `let name`, at the top level of a signal "
                    "function");
    } else {
        return true;
    }
    return false;
}

void emit_signal_call(Emitter *e, Ir *call, uint32_t target) {
    if (!may_call_here(e, call)) {
        EMIT(e, call->span, OP_TRAP, 0);
        return;
    }
    switch (ir_known_callee(call)) {
    case KNOWN_INTEGRAL: emit_integral(e, call, target); break;
    case KNOWN_DELAYED: emit_unless_late(e, call->operands[1], false, target); break;
    case KNOWN_IS_PEEKING:
        emit_value(e, call->span, REP_INT, value_from_int(e->signal->is_peeking), target);
        break;
    case KNOWN_TICK_DT:
        EMIT(e, call->span, OP_FIELD, .rep = REP_REAL, .a = target, .b = STATE, .x = SF_DT);
        break;
    default: emit_call_with_state(e, call, target);
    }
}

static void emit_advance_all(Emitter *e, Ir *call, uint32_t target) {
    uint32_t each = register_take(e);
    uint32_t outputs = register_take(e);
    emit_temporary(e, call->operands[2]);
    emit_temporary(e, call->operands[3]);
    uint32_t output = register_take(e);
    register_take(e);
    emit_place_owned(e, call->operands[1], each);
    EMIT(e, call->span, OP_RECORD, .rep = REP_DATA, .a = outputs, .b = each);
    Label done = {0};
    emit_jump(
        e, call->span, OP_TICK_NEXT,
        (Operands){.rep = type_rep(call->type->parts[0]), .a = output, .b = each, .c = EACH_COUNT},
        &done);
    EMIT(e, call->span, OP_TICK_AGAIN, .a = outputs, .b = output, .x = -1);
    label_place(e, &done);
    EMIT(e, call->span, OP_MOVE, .rep = REP_DATA, .a = target, .b = outputs);
}

void emit_advance(Emitter *e, Ir *call, uint32_t target) {
    if (ir_known_callee(call) == KNOWN_ADVANCE_ALL) {
        emit_advance_all(e, call, target);
        return;
    }
    uint32_t dt = emit_operand(e, call->operands[2], call->operands[3]->flags & IR_HAS_EFFECTS);
    uint32_t body = register_take(e);
    uint32_t state = register_take(e);
    emit_temporary(e, call->operands[3]);
    emit_place_owned(e, call->operands[1], state);
    EMIT(e, call->span, OP_BEGIN_TICK, .rep = REP_FUNCTION, .a = body, .b = state, .c = dt);
    EMIT(e, call->span, OP_CALL_VALUE, .rep = type_rep(call->type), .a = state, .b = body, .c = 2);
    EMIT(e, call->span, OP_MOVE, .rep = type_rep(call->type), .a = target, .b = state);
}

/* The variable takes the slot's value without sharing it, so that it can be changed in place. */
static void emit_kept(Emitter *e, Ir *let) {
    Ir *keep = let->operands[0];
    Rep rep = type_rep(keep->type);
    uint32_t reg = register_take(e);
    Label ready = {0};
    emit_jump(e, let->span, OP_KEPT,
              (Operands){.rep = rep, .a = reg, .b = STATE, .c = slots_of(e, keep, 1)}, &ready);
    emit_expr(e, keep->operands[1], reg);
    label_place(e, &ready);
    if (e->signal->is_peeking && rep == REP_DATA) EMIT(e, let->span, OP_SHARE, .a = reg);
    adopt_register(e, let->pattern->local, reg);
    if (!e->signal->is_peeking) LIST_PUSH(e->signal->kept, let);
}

void emit_signal_exit(Emitter *e, Span span) {
    uint32_t top = e->top;
    LIST_EACH (each, e->signal->kept) {
        const Local *local = (*each)->pattern->local;
        uint32_t value = local->is_boxed ? register_take(e) : local->reg;
        if (local->is_boxed)
            EMIT(e, span, OP_LOAD, .rep = type_rep(local->type), .a = value, .b = local->reg);
        EMIT(e, span, OP_KEEP, .a = STATE, .b = value,
             .x = (int32_t)slots_of(e, (*each)->operands[0], 1));
        e->top = top;
    }
}

/* Those that were only peeked at run once every name has its value. */
static void emit_rec_let(Emitter *e, Ir *block, uint32_t index) {
    Signal *signal = e->signal;
    bool was_peeking = signal->is_peeking;
    signal->is_peeking |= (block->operands[index]->flags & IR_IS_PEEKED) != 0;
    emit_let(e, block->operands[index]);
    signal->is_peeking = was_peeking;
    if (was_peeking || ir_continues_rec(block->operands[index + 1])) return;
    do {
        if (block->operands[index]->flags & IR_IS_PEEKED)
            emit_expr(e, block->operands[index]->operands[0], NO_REGISTER);
    } while (ir_continues_rec(block->operands[index--]));
}

bool emit_signal_statement(Emitter *e, Ir *block, uint32_t index) {
    Ir *statement = block->operands[index];
    if (e->signal->is_peeking && statement->flags & IR_IS_LATE) return true;
    if (statement->kind != IR_LET || !statement->count) return false;
    if (statement->op) {
        emit_rec_let(e, block, index);
        return true;
    }
    bool is_kept = block == e->signal->body && statement->pattern->kind == PAT_BIND &&
                   is_signal_call(statement->operands[0]) &&
                   ir_known_callee(statement->operands[0]) == KNOWN_KEEP;
    if (is_kept) emit_kept(e, statement);
    return is_kept;
}

void emit_signal(Codegen *codegen, Routine *routine, Function function, Signal *signal) {
    uint32_t errors = codegen->diags->error_count;
    signal->tick = signal->peek = declare_signal_function(codegen, function, routine);
    signal->needs = order_signal_body(codegen, routine);
    signal->body = routine->body;
    if (codegen->diags->error_count == errors) emit_routine(codegen, routine, signal->tick, signal);
    LIST_FREE(signal->kept);
    /* A closure is only ever a value, and a value is peeked at by ticking a copy. */
    if (codegen->diags->error_count != errors || routine->outer) return;
    signal->peek = declare_signal_function(codegen, function, routine);
    signal->is_peeking = true;
    emit_routine(codegen, routine, signal->peek, signal);
}

static void emit_blank(Emitter *e, Span span, const Signal *signal, uint32_t target) {
    Vm *vm = e->codegen->vm;
    Object *blank = heap_alloc(&vm->heap, OBJECT_RECORD, SF_FIRST_SLOT + signal->slot_count);
    while (blank->count < SF_FIRST_SLOT + signal->slot_count)
        blank->items[blank->count++] = vm->unset;
    blank->items[SF_BODY] = value_from_int(signal->tick);
    blank->items[SF_DT] = 0;
    blank->items[SF_CURSOR] = value_from_int(SF_FIRST_SLOT);
    emit_value(e, span, REP_DATA, value_from_object(blank), target);
}

void emit_signal_maker(Codegen *codegen, const Instance *instance, Span span) {
    Emitter e = {.codegen = codegen, .function = instance->function, .result = REP_DATA};
    emit_blank(&e, span, instance->signal, register_take(&e));
    EMIT(&e, span, OP_RETURN, .rep = REP_DATA);
    emitter_finish(&e, span, &codegen->vm->program.arena);
}

void emit_sf(Emitter *e, Ir *ir, uint32_t target) {
    Ir *body = ir->operands[0];
    uint32_t reg = register_take(e);
    if (body->kind == IR_FUNCTION) {
        const Instance *instance =
            instance_get(e->codegen, body->item.def, body->item.arguments, ir->span);
        EMIT(e, ir->span, OP_CALL, .rep = REP_DATA, .a = reg, .x = (int32_t)instance->function);
        EMIT(e, ir->span, OP_MOVE, .rep = REP_DATA, .a = target, .b = reg);
        return;
    }
    emit_expr(e, body, reg);
    emit_blank(e, ir->span, body->routine->signal, target);
    if (body->routine->captures.count)
        EMIT(e, ir->span, OP_SET_FIELD, .a = target, .b = reg, .x = SF_BODY);
}
