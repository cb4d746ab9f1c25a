/* The operators of `f64` and `Vec2`. */
#include "lang/codegen/emitter.h"
#include "vm/real.h"

static bool is_real_literal(const Ir *ir) {
    return ir->kind == IR_VALUE && type_rep(ir->type) == REP_REAL;
}

bool has_real_constant(const Ir *ir) {
    return ir->count == 2 && ir->op <= OPERATOR_MUL && is_real_literal(ir->operands[1]);
}

bool emit_real_test(Emitter *e, const Ir *ir, Operator op, uint32_t left, Label *label) {
    int32_t number;
    if (op < OPERATOR_LT || !is_real_literal(ir->operands[1]) ||
        !real_to_short(ir->operands[1]->value, &number))
        return false;
    emit_jump_on_number(e, ir->span, OP_IF_REAL_LT_N + (op - OPERATOR_LT), left, number, label);
    LIST_LAST(e->code).rep = REP_REAL;
    return true;
}

static void emit_real_operator(Emitter *e, const Ir *ir, uint32_t target, uint32_t left,
                               uint32_t right) {
    if (has_real_constant(ir)) {
        double scaled = value_scaled_real(ir->operands[1]->value);
        Value constant = value_from_scaled_real(ir->op == OPERATOR_SUB ? -scaled : scaled);
        EMIT(e, ir->span, ir->op == OPERATOR_MUL ? OP_REAL_MUL_K : OP_REAL_ADD_K, .rep = REP_REAL,
             .a = target, .b = left, .x = (int32_t)constant_add(e->codegen, constant));
        return;
    }
    EMIT(e, ir->span, ir->count == 1 ? OP_REAL_NEG : OP_REAL_ADD + ir->op, .rep = REP_REAL,
         .a = target, .b = left, .c = ir->count == 1 ? 0 : right);
}

/* An `f64` stands for itself on both axes. */
static uint32_t emit_axis(Emitter *e, const Ir *operand, uint32_t reg, int32_t axis) {
    if (type_rep(operand->type) == REP_REAL) return reg;
    uint32_t part = register_take(e);
    EMIT(e, operand->span, OP_FIELD, .rep = REP_REAL, .a = part, .b = reg, .x = axis);
    return part;
}

void emit_real_arithmetic(Emitter *e, const Ir *ir, Rep rep, uint32_t target, uint32_t left,
                          uint32_t right) {
    if (rep == REP_REAL) {
        emit_real_operator(e, ir, target, left, right);
        return;
    }
    uint32_t first = register_take(e);
    register_take(e);
    for (int32_t axis = 0; axis < 2; axis++) {
        uint32_t one = emit_axis(e, ir->operands[0], left, axis);
        emit_real_operator(e, ir, first + axis, one,
                           ir->count == 1 ? 0 : emit_axis(e, ir->operands[1], right, axis));
        e->top = first + 2;
    }
    EMIT(e, ir->span, OP_RECORD, .rep = REP_DATA, .a = target, .b = first, .c = 2);
    e->top = first;
}
