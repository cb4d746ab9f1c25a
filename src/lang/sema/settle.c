/* Gives each integer variable its final type, then judges what had to wait for that. */
#include "lang/sema/checker.h"

/* Ranges mostly flow forward; a few more passes carry them round loops. One that still grows is
 * reported below as not fitting. */
enum { RANGE_PASSES = 4 };

static void ask_for_range(Checker *c, const Counter *counter) {
    Str name = written(c, counter->span);
    Diagnostic *diag = c->is_tainted
                           ? NULL
                           : REPORT(c, E2029, counter->span, "`%.*s` needs a range", STR_ARG(name));
    diag_label(diag, "without one it could never leave the value that it starts with");
    if (counter->accumulates)
        diag_help(diag, "state the type where it is declared, such as `Int<0, 100>`");
    else
        diag_suggest(diag, (Span){counter->span.end, counter->span.end}, ": Int<0, 100>",
                     "state the values that it can take");
    infer_family(&c->infer, shallow(c, counter->type))->machine = c->types->error;
}

static void settle_counters(Checker *c) {
    LIST_EACH (counter, c->counters) {
        Type *type = shallow(c, counter->type);
        if (!type_is_flexible(type)) continue;
        Variable *family = infer_family(&c->infer, type);
        if (!family->is_int && !counter->in_story)
            family->machine = c->types->machine[REP_I32];
        else if (!family->is_int || counter->accumulates)
            ask_for_range(c, counter);
    }
}

static bool widen_result(Checker *c, const Deferred *deferred) {
    Type *result = shallow(c, deferred->result);
    Interval a;
    Interval b = {0, 0};
    if (!type_is_flexible(result) || !integer_range(c, deferred->left, &a) ||
        (deferred->right && !integer_range(c, deferred->right, &b)))
        return false;
    bool is_arithmetic = deferred->op <= OPERATOR_REM || deferred->op == OPERATOR_NEG ||
                         deferred->op == OPERATOR_UNTIL || deferred->op == OPERATOR_TO;
    if (is_arithmetic && interval_apply(deferred->op, a, b, &a) != INTERVAL_OK) return false;
    Interval *range = &infer_variable(&c->infer, result)->range;
    bool grows = a.low < range->low || a.high > range->high;
    *range = interval_hull(*range, a);
    return grows;
}

static void settle_ranges(Checker *c) {
    bool grew = true;
    for (int pass = 0; grew && pass < RANGE_PASSES; pass++) {
        grew = false;
        LIST_EACH (deferred, c->deferred) grew |= widen_result(c, deferred);
    }
    for (uint32_t i = 0; i < c->infer.variables.count; i++) {
        Variable *variable = &c->infer.variables.items[i];
        if (!variable->is_integer || variable->binding) continue;
        Type *machine = infer_family(&c->infer, &(Type){.value = i})->machine;
        variable->binding =
            machine ? machine : type_int(c->types, variable->range.low, variable->range.high);
    }
}

static void judge(Checker *c, const Deferred *deferred) {
    Type *left = infer_resolve(&c->infer, deferred->left);
    Type *right = deferred->right ? infer_resolve(&c->infer, deferred->right) : NULL;
    Type *wanted = infer_resolve(&c->infer, deferred->result);
    if ((left->flags | (right ? right->flags : 0)) & TYPE_HAS_VARIABLE) return;
    Type *found = deferred->op == OPERATOR_ASSIGN
                      ? left
                      : settled_result(c, deferred->op, left, right, deferred->span);
    c->is_tainted |= found == c->types->error;
    if (found->kind == TYPE_INT && wanted->kind == TYPE_INT && !int_contains(wanted, found))
        report_mismatch(c, deferred->span, wanted, found);
}

static void retry_equations(Checker *c) {
    for (uint32_t i = 0, count = c->infer.equations.count; i < count; i++) {
        Equation equation = c->infer.equations.items[i];
        c->infer.span = equation.span;
        if (!infer_unify(&c->infer, equation.left, equation.right))
            report_mismatch(c, equation.span, equation.right, equation.left);
    }
}

void settle_integers(Checker *c) {
    retry_equations(c);
    settle_counters(c);
    settle_ranges(c);
    LIST_EACH (deferred, c->deferred) judge(c, deferred);
    LIST_EACH (each, c->infer.obligations) {
        Obligation obligation = *each;
        obligation.type = infer_resolve(&c->infer, obligation.type);
        if (!(obligation.type->flags & TYPE_HAS_VARIABLE)) obligation_check(c->types, obligation);
    }
}
