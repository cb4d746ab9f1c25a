/* What each operator accepts, and the range of its result on `Int`s. */
#include "lang/sema/checker.h"

static Int128 largest_magnitude(Interval range) {
    return MAX(range.high, range.low == INT128_MIN ? INT128_MAX : -range.low);
}

IntervalStatus interval_apply(Operator op, Interval a, Interval b, Interval *result) {
    if (op == OPERATOR_NEG) return interval_apply(OPERATOR_SUB, (Interval){0, 0}, a, result);
    if (op == OPERATOR_UNTIL || op == OPERATOR_TO) {
        *result = (Interval){a.low, b.high > a.low ? b.high - (op == OPERATOR_UNTIL) : a.low};
        return INTERVAL_OK;
    }
    if ((op == OPERATOR_DIV || op == OPERATOR_REM) && b.low <= 0 && b.high >= 0)
        return INTERVAL_ZERO_DIVISOR;
    if (op == OPERATOR_REM) {
        Int128 most = largest_magnitude(b) - 1;
        *result = (Interval){MAX(MIN(a.low, 0), -most), MIN(MAX(a.high, 0), most)};
        return INTERVAL_OK;
    }
    for (int corner = 0; corner < 4; corner++) {
        Int128 value;
        if (!constant_apply(op, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, &value))
            return INTERVAL_OVERFLOW;
        *result =
            corner ? interval_hull(*result, (Interval){value, value}) : (Interval){value, value};
    }
    return INTERVAL_OK;
}

static bool is_bitwise(Operator op) {
    return (op >= OPERATOR_BIT_AND && op <= OPERATOR_SHR) || op == OPERATOR_NOT;
}

static Type *int_result(Checker *c, Operator op, Type *left, Type *right, Span span) {
    Interval a;
    Interval b;
    if (!type_interval(left, &a) || !type_interval(right, &b)) {
        /* A bound is a parameter, so each instance of the function works the range out. */
        Type *bound = type_make(
            c->types, (Type){.kind = TYPE_FORMULA, .count = 2, .parts = (Type *[]){left, right}});
        return type_with_parts(c->types, left, (Type *[]){bound, bound});
    }
    Interval result = a;
    IntervalStatus status = interval_apply(op, a, b, &result);
    if (status == INTERVAL_OK) return type_int(c->types, result.low, result.high);
    if (status == INTERVAL_OVERFLOW) {
        diag_help(REPORT(c, E2015, span, "the result of `%s` could pass 128 bits",
                         OPERATOR_SPELLINGS[op]),
                  "narrow an operand first with `.saturate()`");
    } else {
        diag_help(
            REPORT(c, E2016, span, "the divisor is `%s`, which could be zero", describe(c, right)),
            "give it a range without zero, for example with `.saturate::<Int<1, %s>>()`",
            int128_text(c->arena, MAX(b.high, 1)));
    }
    return c->types->error;
}

static bool accepts(Operator op, const Type *type) {
    bool is_range = op == OPERATOR_UNTIL || op == OPERATOR_TO;
    if (type->kind == TYPE_MACHINE)
        return op != OPERATOR_NEG || INTEGER_TYPES[type->detail].is_signed;
    if (type->kind == TYPE_INT) return !is_bitwise(op);
    if (type->kind == TYPE_BOOL) return is_bitwise(op) && op != OPERATOR_SHL && op != OPERATOR_SHR;
    return (type_is(type, KNOWN_DECIMAL) || type_is(type, KNOWN_RAT) || type_is(type, KNOWN_F64)) &&
           !is_bitwise(op) && op != OPERATOR_REM && !is_range;
}

Type *settled_result(Checker *c, Operator op, Type *left, Type *right, Span span) {
    if (!right || op == OPERATOR_SHL || op == OPERATOR_SHR) right = left;
    if ((left->flags | right->flags) & TYPE_HAS_ERROR) return c->types->error;

    bool both_integers = (left->kind == TYPE_INT || left->kind == TYPE_MACHINE) &&
                         (right->kind == TYPE_INT || right->kind == TYPE_MACHINE);
    if (both_integers && left != right &&
        (left->kind == TYPE_MACHINE || right->kind == TYPE_MACHINE)) {
        Diagnostic *diag = REPORT(c, E2014, span, "`%s` cannot mix `%s` and `%s`",
                                  OPERATOR_SPELLINGS[op], describe(c, left), describe(c, right));
        diag_help(diag, "convert one side with `.into()`, or clamp it with `.saturate()`");
    } else if (!accepts(op, left)) {
        Diagnostic *diag = REPORT(c, E2015, span, "`%s` is not defined for `%s`",
                                  OPERATOR_SPELLINGS[op], describe(c, left));
        if (left->kind == TYPE_INT && op == OPERATOR_NOT)
            diag_help(diag, "to test for zero, write `== 0`");
        else if (left->kind == TYPE_INT)
            diag_help(diag, "bits belong to the machine integers; use a type such as `u32`");
        if (left->kind == TYPE_PARAMETER)
            diag_help(diag, "no bound gives operators; convert an `Integer` with `.saturate()`, or "
                            "pass a function");
        if (left->kind == TYPE_MACHINE) diag_help(diag, "an unsigned integer cannot be negative");
        if (type_is(left, KNOWN_VEC2))
            diag_help(diag, "a `Vec2` adds to a `Vec2`, and is multiplied or divided by an `f64`");
        if (left == c->types->text && op == OPERATOR_ADD)
            diag_help(diag, "join texts with `t![{a} {b}]`");
    } else if (!both_integers && left != right) {
        report_mismatch(c, span, left, right);
    } else if (op >= OPERATOR_EQ && op <= OPERATOR_GE) {
        return c->types->boolean;
    } else {
        return left->kind == TYPE_INT ? int_result(c, op, left, right, span) : left;
    }
    return c->types->error;
}
