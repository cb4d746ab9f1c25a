/* Typing `f64` and `Vec2`: which literals are theirs, and what their operators give. */
#include "lang/sema/checker.h"
#include "vm/real.h"

static bool mentions_reals(const Type *type) {
    bool mentions =
        type_is(type, KNOWN_F64) || type_is(type, KNOWN_VEC2) || type_is(type, KNOWN_SF);
    for (uint32_t i = 0; i < type->count && !mentions; i++)
        mentions = mentions_reals(type->parts[i]);
    return mentions;
}

bool prefers_reals(const Checker *c) {
    for (const Routine *routine = c->routine; routine; routine = routine->outer) {
        if (routine->is_signal || (routine->type && mentions_reals(routine->type))) return true;
    }
    return false;
}

static bool is_made_of_literals(const Checker *c, const Ir *ir) {
    if (ir->type != c->types->decimal || (ir->kind != IR_VALUE && ir->kind != IR_OPERATOR))
        return false;
    for (uint32_t i = 0; i < ir->count; i++) {
        if (!is_made_of_literals(c, ir->operands[i])) return false;
    }
    return true;
}

static void make_real(Checker *c, Ir *ir) {
    ir->type = type_known(c->types, KNOWN_F64, NULL);
    if (ir->kind == IR_VALUE) real_from_number(ir->value, &ir->value);
    for (uint32_t i = 0; i < ir->count; i++) make_real(c, ir->operands[i]);
}

bool adopt_real(Checker *c, Ir *ir) {
    if (!is_made_of_literals(c, ir)) return false;
    make_real(c, ir);
    return true;
}

static bool is_vector(Checker *c, Type *type) {
    return (type->kind == TYPE_NAMED || type->kind == TYPE_PARAMETER) &&
           type_implements(c->types, type, KNOWN_VECTOR);
}

Type *real_result(Checker *c, Operator op, Ir *left, Ir *right) {
    Type *real = type_known(c->types, KNOWN_F64, NULL);
    Ir *operands[] = {left, right ? right : left};
    Type *types[] = {shallow(c, left->type), shallow(c, operands[1]->type)};
    bool are_unknown = type_is_unknown(types[0]) && type_is_unknown(types[1]);
    if (!is_vector(c, types[0]) && !is_vector(c, types[1]) && !(are_unknown && prefers_reals(c)))
        return NULL;
    for (int i = 0; i < 2; i++) {
        bool is_scalar = are_unknown || op == OPERATOR_MUL || op == OPERATOR_DIV;
        if (type_is_unknown(types[i]))
            infer_unify(&c->infer, types[i], is_scalar ? real : types[!i]);
        adopt_real(c, operands[i]);
        types[i] = shallow(c, operands[i]->type);
    }
    bool is_comparison = op >= OPERATOR_LT && op <= OPERATOR_GE;
    if (types[0] == real && types[1] == real &&
        (is_comparison || op <= OPERATOR_REM || op == OPERATOR_NEG))
        return is_comparison ? c->types->boolean : real;
    if (op == OPERATOR_ADD || op == OPERATOR_SUB || op == OPERATOR_NEG)
        return types[0] == types[1] ? types[0] : NULL;
    if ((op == OPERATOR_MUL || op == OPERATOR_DIV) && types[1] == real && is_vector(c, types[0]))
        return types[0];
    return op == OPERATOR_MUL && types[0] == real && is_vector(c, types[1]) ? types[1] : NULL;
}
