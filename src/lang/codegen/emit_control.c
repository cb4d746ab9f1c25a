/* Blocks, branches and loops. */
#include "lang/codegen/signals.h"

/* As a target: return the value, from each branch by itself. */
#define RETURNED (NO_REGISTER - 1)

static void emit_to(Emitter *e, Ir *ir, uint32_t target) {
    if (target == RETURNED)
        emit_return(e, ir);
    else
        emit_expr(e, ir, target);
}

void emit_let(Emitter *e, Ir *let) {
    const Pat *pattern = let->pattern;
    if (!let->count) {
        LIST_EACH (local, pattern->locals) {
            EMIT(e, let->span, OP_UNSET, .rep = type_rep((*local)->type), .a = e->top);
            adopt_register(e, *local, register_take(e));
        }
        return;
    }
    if (e->is_story && ir_is_constant(let->operands[0]))
        fold_bindings(e->codegen, pattern, let->operands[0]);
    if (pattern->kind != PAT_BIND)
        emit_binding(e, pattern, emit_operand(e, let->operands[0], false));
    else if (!pattern->local->has_value)
        adopt_register(e, pattern->local, emit_temporary(e, let->operands[0]));
}

static void emit_block(Emitter *e, Ir *block, uint32_t target) {
    for (uint32_t i = 0; i + 1 < block->count; i++) {
        if (e->signal && emit_signal_statement(e, block, i)) continue;
        if (block->operands[i]->kind == IR_LET)
            emit_let(e, block->operands[i]);
        else
            emit_expr(e, block->operands[i], NO_REGISTER);
    }
    if (block->type->kind == TYPE_NEVER) {
        emit_expr(e, block->operands[block->count - 1], NO_REGISTER);
        EMIT(e, block->span, OP_TRAP, 0);
    } else {
        emit_to(e, block->operands[block->count - 1], target);
    }
}

static LoopTargets *find_targets(const Emitter *e, const Ir *loop) {
    LoopTargets *targets = e->loop;
    while (targets->loop != loop) targets = targets->outer;
    return targets;
}

static void emit_if(Emitter *e, Ir *ir, uint32_t target) {
    Ir *otherwise = ir->operands[2];
    Label is_false = {0};
    Label end = {0};
    /* A `while` leaves its loop straight from the test. */
    bool leaves_loop = otherwise->kind == IR_BREAK && !otherwise->count;
    emit_branch(e, ir->operands[0], false,
                leaves_loop ? &find_targets(e, otherwise->loop)->exit : &is_false);
    emit_to(e, ir->operands[1], target);
    if (leaves_loop) return;
    if (target != RETURNED && (target != NO_REGISTER || !is_literal(otherwise)))
        emit_jump(e, ir->span, OP_JUMP, (Operands){0}, &end);
    label_place(e, &is_false);
    emit_to(e, otherwise, target);
    label_place(e, &end);
}

static void emit_match(Emitter *e, Ir *match, uint32_t target) {
    bool is_exposed = false;
    for (uint32_t i = 1; i < match->count; i++) {
        const Ir *arm = match->operands[i];
        is_exposed |= arm->count > 1 && arm->operands[1]->flags & IR_HAS_EFFECTS;
        if (e->is_story && ir_is_constant(match->operands[0]))
            fold_bindings(e->codegen, arm->pattern, match->operands[0]);
    }
    uint32_t subject = emit_operand(e, match->operands[0], is_exposed);
    uint32_t top = e->top;
    Label end = {0};
    for (uint32_t i = 1; i < match->count; i++) {
        Ir *arm = match->operands[i];
        Label next = {0};
        declare_locals(e, arm->pattern);
        if (arm->count > 1)
            emit_guarded_pattern(e, arm->pattern, subject, arm->operands[1], &next);
        else
            emit_pattern(e, arm->pattern, subject, &next);
        emit_to(e, arm->operands[0], target);
        if (target != RETURNED) emit_jump(e, arm->span, OP_JUMP, (Operands){0}, &end);
        label_place(e, &next);
        e->top = top;
    }
    EMIT(e, match->span, OP_TRAP, 0);
    label_place(e, &end);
}

/* Emits the body and the jump back to `head`. */
static void emit_laps(Emitter *e, Ir *loop, LoopTargets *targets, uint32_t head, Opcode op,
                      Operands operands) {
    targets->outer = e->loop;
    targets->loop = loop;
    e->loop = targets;
    emit_expr(e, loop->operands[0], NO_REGISTER);
    e->loop = targets->outer;
    label_place(e, &targets->next_lap);
    operands.x = (int32_t)head - (int32_t)e->code.count;
    emit(e, loop->span, op, operands);
    label_place(e, &targets->exit);
}

static void emit_loop(Emitter *e, Ir *loop, uint32_t target) {
    bool is_unit = loop->type == e->codegen->types->unit;
    emit_laps(e, loop, &(LoopTargets){.result = is_unit ? NO_REGISTER : target}, e->code.count,
              OP_LOOP, (Operands){0});
    if (is_unit) emit_value(e, loop->span, REP_INT, VALUE_UNIT, target);
}

static bool known_value(Emitter *e, Ir *ir, Value *value) {
    if (e->is_story && ir_is_constant(ir)) return fold(e->codegen, ir, value) == FOLD_DONE;
    if (ir->kind == IR_INTEGER) *value = literal_value(e->codegen, ir);
    return ir->kind == IR_INTEGER;
}

static uint64_t laps_between(Value start, Value end, bool inclusive) {
    if (!value_is_int(start | end)) return number_compare(start, end) < 0 ? UINT64_MAX : 0;
    return (uint64_t)MAX(value_int(end) - value_int(start) + inclusive, 0);
}

/* How many times a `for` runs; zero too if that is not known. */
static uint64_t count_laps(Emitter *e, Ir *loop) {
    const Type *type = loop->operands[1]->type;
    Value first;
    Value second;
    if (type->kind == TYPE_ARRAY) return (uint64_t)type->parts[1]->value;
    if (!known_value(e, loop->operands[1], &first)) return 0;
    if (loop->op)
        return known_value(e, loop->operands[2], &second)
                   ? laps_between(first, second, loop->op == OPERATOR_TO)
                   : 0;
    return type_is(type, KNOWN_RANGE)
               ? laps_between(value_field(first, 0), value_field(first, 1), value_field(first, 2))
               : value_count(first);
}

/* Unpacks a `Range` value into a counter and an inclusive end. */
static void unpack_range(Emitter *e, Ir *range, Operands bounds, Label *exit) {
    uint32_t value = emit_operand(e, range, false);
    uint32_t inclusive = register_take(e);
    const uint32_t fields[] = {bounds.a, bounds.b, inclusive};
    for (int32_t i = 0; i < 3; i++)
        EMIT(e, range->span, OP_FIELD, .rep = REP_INT, .a = fields[i], .b = value, .x = i);
    Label ready = {0};
    emit_jump_on_number(e, range->span, OP_IF_NE_N, inclusive, 0, &ready);
    if (exit)
        emit_jump(e, range->span, OP_IF_LE,
                  (Operands){.rep = REP_INT, .a = bounds.b, .b = bounds.a}, exit);
    EMIT(e, range->span, OP_ADD_X, .rep = type_rep(range->type->parts[0]), .a = bounds.b,
         .b = bounds.b, .x = -1);
    label_place(e, &ready);
}

static void emit_for(Emitter *e, Ir *loop, uint32_t target) {
    Ir *source = loop->operands[1];
    Span span = source->span;
    uint64_t laps = count_laps(e, loop);
    if (e->is_story)
        LIST_PUSH(e->codegen->vm->program.counted_loops,
                  (CountedLoop){e->function, loop->span, laps});
    LoopTargets targets = {.result = NO_REGISTER};
    bool is_list = !loop->op && !type_is(source->type, KNOWN_RANGE);
    bool inclusive = loop->op ? loop->op == OPERATOR_TO : !is_list;
    uint32_t list = is_list ? emit_temporary(e, source) : 0;
    Operands bounds = {.rep = REP_INT,
                       .a = loop->op ? emit_temporary(e, source) : register_take(e)};
    bounds.b = loop->op ? emit_temporary(e, loop->operands[2]) : register_take(e);
    if (is_list) {
        emit_value(e, span, REP_INT, 0, bounds.a);
        EMIT(e, span, OP_LENGTH, .rep = REP_INT, .a = bounds.b, .b = list);
    } else if (!loop->op) {
        unpack_range(e, source, bounds, laps ? NULL : &targets.exit);
    }
    /* With no way round a loop that is known to run, a step inside it counts as certain. */
    if (!laps)
        emit_jump(e, span, inclusive ? OP_IF_LT : OP_IF_LE,
                  (Operands){.rep = REP_INT, .a = bounds.b, .b = bounds.a}, &targets.exit);
    uint32_t head = e->code.count;
    uint32_t item = is_list ? register_take(e) : bounds.a;
    if (is_list)
        EMIT(e, span, OP_INDEX, .rep = type_rep(loop->pattern->type), .a = item, .b = list,
             .c = bounds.a);
    Local *local = loop->pattern->local;
    if (local && !local->is_mut && !local->is_boxed)
        adopt_register(e, local, item);
    else
        emit_binding(e, loop->pattern, item);
    emit_laps(e, loop, &targets, head, inclusive ? OP_FOR_TO : OP_FOR_UNTIL, bounds);
    emit_value(e, loop->span, REP_INT, VALUE_UNIT, target);
}

static void emit_goto(Emitter *e, Ir *call) {
    const Ir *scene = call->operands[0];
    uint32_t first = e->top;
    for (uint32_t i = 1; i < call->count; i++) emit_temporary(e, call->operands[i]);
    if (call->count == 1) register_take(e);
    if (work_reset_of(e->codegen, scene->item.def) != e->work_reset) emit_work_reset(e, call->span);
    const Instance *instance =
        instance_get(e->codegen, scene->item.def, scene->item.arguments, scene->span);
    EMIT(e, call->span, OP_TAIL_CALL, .rep = e->result, .a = first, .c = call->count - 1,
         .x = (int32_t)instance->function);
}

void emit_control(Emitter *e, Ir *ir, uint32_t target) {
    switch (ir->kind) {
    case IR_BLOCK: emit_block(e, ir, target); break;
    case IR_IF: emit_if(e, ir, target); break;
    case IR_MATCH: emit_match(e, ir, target); break;
    case IR_LOOP: emit_loop(e, ir, target); break;
    case IR_FOR: emit_for(e, ir, target); break;
    case IR_RETURN: (ir->op ? emit_goto : emit_return)(e, ir->operands[0]); break;
    default: {
        LoopTargets *targets = find_targets(e, ir->loop);
        if (ir->count) emit_expr(e, ir->operands[0], targets->result);
        emit_jump(e, ir->span, OP_JUMP, (Operands){0},
                  ir->kind == IR_BREAK ? &targets->exit : &targets->next_lap);
    }
    }
}

void emit_return(Emitter *e, Ir *value) {
    uint32_t top = e->top;
    if ((value->kind == IR_BLOCK || value->kind == IR_IF || value->kind == IR_MATCH) &&
        !(e->is_story && ir_is_constant(value))) {
        emit_control(e, value, RETURNED);
    } else {
        /* A variable of this frame is given away rather than shared, unless it is a loop's item. */
        bool is_given = value->kind == IR_LOCAL && value->local->is_mut &&
                        !value->local->is_boxed && !e->signal;
        uint32_t result = emit_operand(e, value, !is_given && e->result == REP_DATA);
        if (e->signal) emit_signal_exit(e, value->span);
        emit_work_reset(e, value->span);
        EMIT(e, value->span, OP_RETURN, .rep = e->result, .a = result);
    }
    e->top = top;
}
