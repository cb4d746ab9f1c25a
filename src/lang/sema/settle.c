/* Gives each integer variable its final type, then judges what had to wait for that. */
#include "lang/sema/checker.h"

/* Ranges mostly flow forward; a few more passes carry them round loops. One that still grows is
 * reported below as not fitting. */
enum { RANGE_PASSES = 8 };

static void ask_for_range(Checker *c, const Counter *counter, const Type *integer) {
    Str name = written(c, counter->span);
    Diagnostic *diag = c->is_tainted
                           ? NULL
                           : REPORT(c, E2029, counter->span, "`%.*s` needs a range", STR_ARG(name));
    diag_label(diag, "nothing says which values it may take");
    if (counter->accumulates || shallow(c, counter->type) != integer)
        diag_help(diag, "state the type where it is declared, with a range such as `Int<0, 100>`");
    else
        diag_suggest(diag, (Span){counter->span.end, counter->span.end}, ": Int<0, 100>",
                     "state the values that it can take");
    infer_family(&c->infer, integer)->machine = c->types->error;
}

/* Decides about one integer in a counter's type, which is still flexible. */
typedef void CounterRule(Checker *c, const Counter *counter, Type *integer);

static void apply_within(Checker *c, CounterRule *rule, const Counter *counter, Type *type) {
    if (type_is_flexible(shallow(c, type))) rule(c, counter, type);
    for (uint32_t i = 0; i < type->count && !type_is_function(type); i++)
        apply_within(c, rule, counter, type->parts[i]);
}

static void apply_to_counters(Checker *c, CounterRule *rule) {
    LIST_EACH (counter, c->counters)
        apply_within(c, rule, counter, infer_resolve(&c->infer, counter->type));
}

static void default_to_i32(Checker *c, const Counter *counter, Type *integer) {
    Variable *family = infer_family(&c->infer, integer);
    if (!family->is_int && !counter->in_story) family->machine = c->types->machine[REP_I32];
}

/* An `Int` variable takes the hull of what is assigned to it. That is of no use to one that `+=`
 * would clamp to it, that only ever has its first value, or that feeds on itself without end. */
static void require_range(Checker *c, const Counter *counter, Type *integer) {
    const Variable *variable = infer_variable(&c->infer, integer);
    bool is_stuck = variable->range.low == variable->range.high &&
                    shallow(c, counter->type) == integer &&
                    !infer_family(&c->infer, integer)->is_int;
    if (counter->accumulates || variable->keeps_growing || is_stuck)
        ask_for_range(c, counter, integer);
}

static bool widen_result(Checker *c, const Deferred *deferred, bool is_last_pass) {
    Type *result = shallow(c, deferred->result);
    Interval a;
    Interval b = {0, 0};
    if (!type_is_flexible(result) || !integer_range(c, deferred->left, &a) ||
        (deferred->right && !integer_range(c, deferred->right, &b)))
        return false;
    bool is_arithmetic = deferred->op <= OPERATOR_REM || deferred->op == OPERATOR_NEG ||
                         deferred->op == OPERATOR_UNTIL || deferred->op == OPERATOR_TO;
    if (is_arithmetic && interval_apply(deferred->op, a, b, &a) != INTERVAL_OK) return false;
    Variable *variable = infer_variable(&c->infer, result);
    Interval *range = &variable->range;
    bool grows = a.low < range->low || a.high > range->high;
    *range = interval_hull(*range, a);
    variable->keeps_growing |= grows && is_last_pass;
    return grows;
}

static void widen_ranges(Checker *c) {
    bool grew = true;
    for (int pass = 1; grew && pass <= RANGE_PASSES; pass++) {
        grew = false;
        LIST_EACH (deferred, c->deferred) grew |= widen_result(c, deferred, pass == RANGE_PASSES);
    }
}

/* As in `fold(items, 0, |sum, n| sum + n)`, something can count without being a `mut` variable. */
static void default_growing_to_i32(Checker *c) {
    if (routine_is_story(c->routines.items[0])) return;
    for (uint32_t i = 0; i < c->infer.variables.count; i++) {
        if (!c->infer.variables.items[i].keeps_growing) continue;
        Variable *family = infer_family(&c->infer, &(Type){.value = i});
        if (!family->is_int) family->machine = c->types->machine[REP_I32];
    }
}

static void bind_integers(Checker *c) {
    for (uint32_t i = 0; i < c->infer.variables.count; i++) {
        Variable *variable = &c->infer.variables.items[i];
        if (!variable->is_integer || variable->binding) continue;
        Type *machine = infer_family(&c->infer, &(Type){.value = i})->machine;
        variable->binding =
            machine ? machine : type_int(c->types, variable->range.low, variable->range.high);
    }
}

static bool is_undetermined(const Type *type) {
    return type->flags & TYPE_HAS_VARIABLE &&
           (type->kind == TYPE_INT || type->kind >= TYPE_VARIABLE);
}

static void judge(Checker *c, const Deferred *deferred) {
    Type *left = infer_resolve(&c->infer, deferred->left);
    Type *right = deferred->right ? infer_resolve(&c->infer, deferred->right) : NULL;
    Type *wanted = infer_resolve(&c->infer, deferred->result);
    /* Those get E2029. Anything else with a variable in it is no number, whatever that is. */
    if (is_undetermined(left) || (right && is_undetermined(right))) return;
    /* A range that rests on a const parameter is only a guess; each instance decides. */
    if (c->is_template && c->has_open_ranges && left->kind == TYPE_INT &&
        (!right || right->kind == TYPE_INT))
        return;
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
    apply_to_counters(c, default_to_i32);
    widen_ranges(c);
    default_growing_to_i32(c);
    apply_to_counters(c, require_range);
    bind_integers(c);
    LIST_EACH (deferred, c->deferred) judge(c, deferred);
    LIST_EACH (each, c->infer.obligations) {
        Obligation obligation = *each;
        obligation.type = infer_resolve(&c->infer, obligation.type);
        if (!(obligation.type->flags & TYPE_HAS_VARIABLE)) obligation_check(c->types, obligation);
    }
}
