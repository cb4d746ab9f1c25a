/* Evaluates TJS. A variable's key is a hash of its path, such as `f.eyes[2]`, so reading a member
 * of something that was never set gives void instead of failing. */
#include <math.h>

#include "sprite/expr_tree.h"

enum { VARIABLE_LIMIT = 1024 };
/* So that a loop of tags is blamed on its jump, and not on some expression within it. */
enum { OVERDRAFT = 2000 };

static AsdValue *find_variable(const ExprScope *scope, uint64_t key) {
    *scope->fuel -= scope->variables->count / 32;
    LIST_EACH (variable, *scope->variables)
        if (variable->key == key) return &variable->value;
    return NULL;
}

static void set_variable(const ExprScope *scope, uint64_t key, AsdValue value) {
    AsdValue *variable = find_variable(scope, key);
    if (variable)
        *variable = value;
    else if (scope->variables->count < VARIABLE_LIMIT)
        LIST_PUSH(*scope->variables, (AsdVariable){key, value});
    else
        asd_fail(scope->problem, E8110, "the animation has over %d variables", VARIABLE_LIMIT);
}

static uint64_t member_key(uint64_t owner, AsdValue name) {
    return hash_mix(owner, hash_bytes(asd_text(&name)));
}

static uint64_t key_of(const Expr *expr, const ExprScope *scope) {
    if (expr->kind == EXPR_NAME) return expr->key;
    uint64_t owner = 0;
    AsdValue held;
    if (expr->a->kind == EXPR_NAME || expr->a->kind == EXPR_MEMBER) {
        const AsdValue *variable = find_variable(scope, owner = key_of(expr->a, scope));
        held = variable ? *variable : (AsdValue){0};
    } else {
        held = expr_evaluate(expr->a, scope);
    }
    return member_key(held.kind == ASD_OBJECT ? held.object : owner, expr_evaluate(expr->b, scope));
}

static AsdValue read_variable(const Expr *expr, uint64_t key, const ExprScope *scope) {
    AsdValue value = {0};
    for (uint32_t i = scope->argument_count; expr->is_argument && i-- > 0;)
        if (scope->arguments[i].key == expr->key) return scope->arguments[i].value;
    bool is_setting = expr->kind == EXPR_MEMBER && expr->key && !expr->is_argument;
    if (is_setting && scope->settings.read &&
        scope->settings.read(scope->settings.context, expr->key, &value))
        return value;
    const AsdValue *variable = find_variable(scope, key);
    return variable ? *variable : value;
}

static bool is_true(AsdValue value) {
    return asd_to_number(&value) != 0;
}

static int64_t whole(double number) {
    return isnan(number) ? 0 : (int64_t)fmax(fmin(number, 0x1p53), -0x1p53);
}

/* Below, at or above zero; NAN if there is no order. Void is the empty string beside a string. */
static double compare(AsdValue a, AsdValue b) {
    if (a.kind == ASD_NUMBER || b.kind == ASD_NUMBER) {
        double left = asd_to_number(&a), right = asd_to_number(&b);
        return left == right ? 0 : left - right;
    }
    if (a.kind == ASD_OBJECT || b.kind == ASD_OBJECT)
        return a.kind == b.kind && a.object == b.object ? 0 : NAN;
    Str left = asd_text(&a), right = asd_text(&b);
    int order = memcmp(left.data, right.data, MIN(left.size, right.size));
    return order ? order : (double)left.size - (double)right.size;
}

static AsdValue join(AsdValue a, AsdValue b) {
    Buffer text = {0};
    buffer_add(&text, asd_text(&a));
    buffer_add(&text, asd_text(&b));
    AsdValue joined = asd_string(buffer_str(&text));
    buffer_free(&text);
    return joined;
}

static double divide_whole(ExprKind kind, int64_t a, int64_t b, AsdProblem *problem) {
    if (!b) return asd_fail(problem, E8110, "this divides by zero");
    int64_t result = kind == EXPR_QUOTIENT ? a / b : a % b;
    return (double)result;
}

static double calculate(ExprKind kind, AsdValue a, AsdValue b, AsdProblem *problem) {
    double x = asd_to_number(&a), y = asd_to_number(&b);
    switch (kind) {
    case EXPR_AND: return x != 0 && y != 0;
    case EXPR_OR: return x != 0 || y != 0;
    case EXPR_BIT_OR: return (double)(whole(x) | whole(y));
    case EXPR_BIT_XOR: return (double)(whole(x) ^ whole(y));
    case EXPR_BIT_AND: return (double)(whole(x) & whole(y));
    case EXPR_EQUAL: return compare(a, b) == 0;
    case EXPR_UNEQUAL: return compare(a, b) != 0;
    case EXPR_IDENTICAL: return a.kind == b.kind && compare(a, b) == 0;
    case EXPR_DISTINCT: return a.kind != b.kind || compare(a, b) != 0;
    case EXPR_LESS: return compare(a, b) < 0;
    case EXPR_GREATER: return compare(a, b) > 0;
    case EXPR_AT_MOST: return compare(a, b) <= 0;
    case EXPR_AT_LEAST: return compare(a, b) >= 0;
    case EXPR_SHIFT_LEFT: return ldexp(trunc(x), (int)(whole(y) & 63));
    case EXPR_SHIFT_RIGHT: return (double)(whole(x) >> (whole(y) & 63));
    case EXPR_ADD: return x + y;
    case EXPR_SUBTRACT: return x - y;
    case EXPR_MULTIPLY: return x * y;
    case EXPR_DIVIDE: return x / y;
    case EXPR_QUOTIENT:
    case EXPR_REMAINDER: return divide_whole(kind, whole(x), whole(y), problem);
    case EXPR_NOT: return x == 0;
    case EXPR_COMPLEMENT: return (double)~whole(x);
    case EXPR_NEGATE: return -x;
    case EXPR_TO_INTEGER: return (double)whole(x);
    default: return x;
    }
}

static const char *type_name(AsdValue value) {
    if (value.kind == ASD_NUMBER) return value.number == trunc(value.number) ? "Integer" : "Real";
    return value.kind == ASD_STRING ? "String" : value.kind == ASD_OBJECT ? "Object" : "undefined";
}

static AsdValue apply(ExprKind kind, AsdValue a, AsdValue b, AsdProblem *problem) {
    if (kind == EXPR_TYPE_OF) return asd_string(str_from(type_name(a)));
    bool joins = kind == EXPR_ADD && (a.kind == ASD_STRING || b.kind == ASD_STRING);
    return joins || kind == EXPR_TO_STRING ? join(a, b)
                                           : asd_number(calculate(kind, a, b, problem));
}

static AsdValue assign(const Expr *expr, const ExprScope *scope) {
    AsdValue value = expr_evaluate(expr->b, scope);
    uint64_t key = key_of(expr->a, scope);
    AsdValue old = read_variable(expr->a, key, scope);
    if (expr->operation != EXPR_VALUE) value = apply(expr->operation, old, value, scope->problem);
    set_variable(scope, key, value);
    return expr->kind == EXPR_AFTER ? asd_number(asd_to_number(&old)) : value;
}

static AsdValue call(const Expr *expr, const ExprScope *scope) {
    const ExprFunction *function = expr->function;
    double first = 0, second = 0;
    for (const Expr *argument = expr->a; argument; argument = argument->next) {
        AsdValue value = expr_evaluate(argument, scope);
        second = argument == expr->a ? 0 : asd_to_number(&value);
        if (argument == expr->a)
            first = asd_to_number(&value);
        else if (function->of_many)
            first = function->of_many(first, second);
    }
    if (function->special) return asd_number(function->special(scope, first, second));
    if (function->of_one) return asd_number(function->of_one(first));
    return function->of_many ? asd_number(first) : (AsdValue){0};
}

static AsdValue make_list(const Expr *expr, const ExprScope *scope) {
    for (const Expr *name = expr->a; name && name->next; name = name->next->next) {
        uint64_t key = member_key(expr->key, expr_evaluate(name, scope));
        set_variable(scope, key, expr_evaluate(name->next, scope));
    }
    return (AsdValue){.kind = ASD_OBJECT, .object = expr->key};
}

AsdValue expr_evaluate(const Expr *expr, const ExprScope *scope) {
    AsdValue value = {0};
    if (--*scope->fuel < -OVERDRAFT)
        asd_fail(scope->problem, E8105, "the animation runs on and on here without a wait");
    if (!expr || scope->problem->code) return value;
    switch (expr->kind) {
    case EXPR_VALUE: return *expr->value;
    case EXPR_NAME:
    case EXPR_MEMBER: return read_variable(expr, key_of(expr, scope), scope);
    case EXPR_LIST: return make_list(expr, scope);
    case EXPR_CALL: return call(expr, scope);
    case EXPR_BLOCK:
        for (const Expr *part = expr->a; part; part = part->next)
            value = expr_evaluate(part, scope);
        return value;
    case EXPR_CHOOSE:
        return expr_evaluate(is_true(expr_evaluate(expr->a, scope)) ? expr->b : expr->c, scope);
    case EXPR_WHILE:
        while (is_true(expr_evaluate(expr->a, scope))) {
            expr_evaluate(expr->b, scope);
            expr_evaluate(expr->c, scope);
        }
        return value;
    case EXPR_ASSIGN:
    case EXPR_AFTER: return assign(expr, scope);
    default: break;
    }
    value = expr_evaluate(expr->a, scope);
    bool is_settled = expr->kind == (is_true(value) ? EXPR_OR : EXPR_AND);
    return apply(expr->kind, value, expr_evaluate(is_settled ? NULL : expr->b, scope),
                 scope->problem);
}
