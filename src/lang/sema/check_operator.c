/* Operators, assignment and range expressions. */
#include "lang/sema/checker.h"

static bool is_flexible_literal(const Ir *ir) {
    return ir->kind == IR_INTEGER && type_is_flexible(ir->type);
}

static Ir *flexible_literal(Checker *c, Span span, Int128 value) {
    return ir_integer(c, span, infer_fresh_integer(&c->infer, (Interval){value, value}, span),
                      value);
}

/* Passes what is known of `other` to an operand whose type is still open. */
static void inform(Checker *c, Ir *operand, Type *other) {
    Type *type = shallow(c, operand->type);
    other = shallow(c, other);
    if (other->kind == TYPE_NEVER) return;
    if (type_is_unknown(type) && type_is_flexible(other)) {
        /* Not the literal's own variable, whose range would then grow with this operand's. */
        infer_unify(&c->infer, type, flexible_copy(c, other, false, operand->span));
    } else if (type_is_unknown(type) || (type_is_flexible(type) && (other->kind == TYPE_MACHINE ||
                                                                    other->kind == TYPE_ERROR))) {
        infer_unify(&c->infer, type, other);
    } else if (type_is_flexible(type) && type_is_flexible(other)) {
        infer_join_families(&c->infer, type, other);
    } else if (type_is_flexible(type) && other->kind == TYPE_INT) {
        infer_family(&c->infer, type)->is_int = true;
        if (operand->kind == IR_INTEGER)
            infer_unify(&c->infer, type, type_int(c->types, operand->integer, operand->integer));
    }
}

static Type *derived_result(Checker *c, Operator op, Type *left, Type *right, Span span) {
    Interval a = {0, 0};
    Interval b = {0, 0};
    Interval range = {0, 0};
    if (integer_range(c, left, &a) && (!right || integer_range(c, right, &b)))
        interval_apply(op, a, b, &range);
    Type *result = infer_fresh_integer(&c->infer, range, span);
    infer_variable(&c->infer, result)->is_derived = true;
    infer_join_families(&c->infer, result, type_is_flexible(left) ? left : right);
    return result;
}

Type *numeric_result(Checker *c, Operator op, Ir *left, Ir *right, Span span) {
    Type *real = real_result(c, op, left, right);
    if (real) return real;
    if (op == OPERATOR_SHL || op == OPERATOR_SHR) {
        require_integer(c, right, "a shift count");
        right = NULL;
    }
    if (right) {
        inform(c, left, right->type);
        inform(c, right, left->type);
    }
    Type *a = infer_resolve(&c->infer, left->type);
    Type *b = right ? infer_resolve(&c->infer, right->type) : NULL;
    const Type *other = b ? b : a;
    if (a->kind == TYPE_NEVER || other->kind == TYPE_NEVER) return c->types->never;
    bool is_open = (a->flags | other->flags) & TYPE_HAS_VARIABLE;
    bool may_be_integers = (a->kind == TYPE_VARIABLE || a->kind == TYPE_INT) &&
                           (other->kind == TYPE_VARIABLE || other->kind == TYPE_INT);
    if (!is_open || (!may_be_integers && !type_is_flexible(a) && !type_is_flexible(other)))
        return settled_result(c, op, a, b, span);
    Type *result = a;
    if (op >= OPERATOR_EQ && op <= OPERATOR_GE) {
        result = c->types->boolean;
    } else if (!may_be_integers) {
        result = c->types->error;
    } else if ((type_is_flexible(a) || type_is_flexible(other)) &&
               (op <= OPERATOR_REM || op == OPERATOR_NEG || op >= OPERATOR_UNTIL)) {
        result = derived_result(c, op, a, b, span);
    }
    LIST_ADD(c->arena, c->deferred, (Deferred){op, a, b, result, span});
    return result;
}

static Ir *ir_operator(Checker *c, const Expr *expr, Type *type, Ir *left, Ir *right) {
    Ir *ir = right ? ir_binary(c, IR_OPERATOR, expr->span, type, left, right)
                   : ir_unary(c, IR_OPERATOR, expr->span, type, left);
    ir->op = expr->op;
    return ir;
}

static Ir *check_operand(Checker *c, const Expr *expr) {
    return dereference_fully(c, check_expr(c, expr, NULL));
}

static Ir *check_dereference(Checker *c, const Expr *expr) {
    Ir *operand = check_expr(c, expr->pair.left, NULL);
    Type *type = require_known(c, operand);
    if (type->kind == TYPE_REFERENCE)
        return ir_unary(c, IR_DEREF, expr->span, type->parts[0], operand);
    if (type->kind != TYPE_ERROR) {
        diag_suggest(REPORT(c, E2033, expr->span, "`%s` is not a reference", describe(c, type)),
                     (Span){expr->span.start, expr->span.start + 1}, "", "remove the `*`");
    }
    return ir_error(c, expr->span);
}

Ir *check_unary(Checker *c, const Expr *expr, Type *expected) {
    if (expr->op == OPERATOR_DEREF) return check_dereference(c, expr);
    if (expr->op == OPERATOR_BORROW || expr->op == OPERATOR_BORROW_MUT) {
        expected = expected ? shallow(c, expected) : NULL;
        Ir *place =
            check_expr(c, expr->pair.left,
                       expected && expected->kind == TYPE_REFERENCE ? expected->parts[0] : NULL);
        return borrow(c, place, expr->op == OPERATOR_BORROW_MUT, expr->span);
    }
    bool is_decimal = expr->pair.left->kind == EXPR_DECIMAL;
    Ir *operand =
        dereference_fully(c, check_expr(c, expr->pair.left, is_decimal ? expected : NULL));
    if (expr->op == OPERATOR_NEG && operand->kind == IR_INTEGER && operand->integer != INT128_MIN) {
        if (is_flexible_literal(operand)) return flexible_literal(c, expr->span, -operand->integer);
        bool is_signed =
            operand->type->kind == TYPE_MACHINE && INTEGER_TYPES[operand->type->detail].is_signed;
        if (is_signed) return ir_integer(c, expr->span, operand->type, -operand->integer);
    }
    if (expr->op == OPERATOR_NEG && operand->kind == IR_VALUE &&
        operand->type == c->types->decimal) {
        Value negated = 0;
        number_apply(&c->sema->vm->heap, ARITH_NEG, REP_DECIMAL, operand->value, 0, &negated);
        return ir_value(c, expr->span, operand->type, negated);
    }
    return ir_operator(c, expr, numeric_result(c, expr->op, operand, NULL, expr->span), operand,
                       NULL);
}

static bool may_be_integer(Checker *c, const Ir *ir) {
    const Type *type = shallow(c, ir->type);
    return type->kind == TYPE_INT || type->kind == TYPE_MACHINE || type_is_flexible(type);
}

static Ir *check_equality(Checker *c, const Expr *expr) {
    Ir *left = check_operand(c, expr->pair.left);
    Ir *right = dereference_fully(c, check_expr(c, expr->pair.right, sibling_hint(c, NULL, left)));
    if (may_be_integer(c, left) && may_be_integer(c, right))
        numeric_result(c, expr->op, left, right, expr->span);
    else if (left->type != c->types->never)
        coerce(c, right, left->type);
    return ir_operator(c, expr, c->types->boolean, left, right);
}

static Ir *check_logic(Checker *c, const Expr *expr) {
    Ir *left = check_coerced(c, expr->pair.left, c->types->boolean);
    bool diverges = c->diverges;
    Ir *right = check_coerced(c, expr->pair.right, c->types->boolean);
    c->diverges = diverges;
    return ir_operator(c, expr, c->types->boolean, left, right);
}

static Ir *check_range(Checker *c, const Expr *expr, Type *expected) {
    if (!expr->pair.left || !expr->pair.right) {
        diag_help(REPORT(c, E2030, expr->span, "a range needs both ends"),
                  "only a pattern can leave one out");
        return ir_error(c, expr->span);
    }
    expected = expected ? shallow(c, expected) : NULL;
    Type *element = expected && type_is(expected, KNOWN_RANGE) ? expected->parts[0] : NULL;
    Ir *range = ir_create(c, IR_RECORD, expr->span, NULL, 3);
    range->operands[0] = check_expr(c, expr->pair.left, element);
    range->operands[1] = check_expr(c, expr->pair.right, element);
    range->operands[2] = ir_integer(c, expr->span, c->types->boolean, expr->op == OPERATOR_TO);
    element = join(c, range->operands, 2, element, expr->span);
    range->type = type_known(c->types, KNOWN_RANGE, &element);
    return range;
}

/* Reports a reference that is assigned to where its target was meant. */
static bool lacks_dereference(Checker *c, Ir *place, Ir *value, DiagCode code) {
    const Type *given = shallow(c, value->type);
    if (shallow(c, place->type)->kind != TYPE_REFERENCE || given->kind == TYPE_REFERENCE ||
        given->kind <= TYPE_NEVER || type_is_unknown(given))
        return false;
    Diagnostic *diag = REPORT(c, code, place->span, "cannot change the reference `%s` with a `%s`",
                              describe(c, place->type), describe(c, value->type));
    diag_suggest(diag, (Span){place->span.start, place->span.start}, "*",
                 "change what it refers to");
    return true;
}

static Ir *check_assignment(Checker *c, const Expr *expr) {
    Ir *place = check_expr(c, expr->pair.left, NULL);
    Ir *value = check_expr(c, expr->pair.right, place->type);
    if (lacks_dereference(c, place, value, E2001)) return ir_error(c, expr->span);
    require_mutable(c, place, true);
    coerce(c, value, place->type);
    return ir_binary(c, IR_ASSIGN, expr->span, c->types->unit, place, value);
}

Ir *check_binary(Checker *c, const Expr *expr, Type *expected) {
    Operator op = expr->op;
    if (op == OPERATOR_ASSIGN) return check_assignment(c, expr);
    if (op == OPERATOR_UNTIL || op == OPERATOR_TO) return check_range(c, expr, expected);
    if (op == OPERATOR_AND || op == OPERATOR_OR) return check_logic(c, expr);
    if (op == OPERATOR_EQ || op == OPERATOR_NE) return check_equality(c, expr);
    Ir *left = check_operand(c, expr->pair.left);
    Ir *right = check_operand(c, expr->pair.right);
    Int128 folded;
    if (op <= OPERATOR_REM && is_flexible_literal(left) && is_flexible_literal(right) &&
        constant_apply(op, left->integer, right->integer, &folded)) {
        return flexible_literal(c, expr->span, folded);
    }
    return ir_operator(c, expr, numeric_result(c, op, left, right, expr->span), left, right);
}

Ir *check_compound(Checker *c, const Expr *expr) {
    Ir *place = check_expr(c, expr->pair.left, NULL);
    Ir *value = check_operand(c, expr->pair.right);
    if (lacks_dereference(c, place, value, E2015)) return ir_error(c, expr->span);
    require_mutable(c, place, true);
    Type *result = numeric_result(c, expr->op, place, value, expr->span);
    c->is_tainted |= result == c->types->error;
    if (type_is(result, KNOWN_VEC2)) coerce(c, place, result);
    note_counter(c, place->type, place->span, true);
    Ir *ir = ir_binary(c, IR_COMPOUND, expr->span, c->types->unit, place, value);
    ir->op = expr->op;
    return ir;
}
