/* The integers in types. They are worked out from the syntax alone, without running any code. */
#include "lang/types/lower.h"

/* Why an expression is not such a constant. */
typedef struct {
    DiagCode code;
    Span span;
    const char *message;
} Refusal;

static Type *lower_part(Types *types, const Env *env, const Expr *expr, Refusal *refusal);

static Type *refuse(Refusal *refusal, DiagCode code, Span span, const char *message) {
    *refusal = (Refusal){code, span, message};
    return NULL;
}

static Type *lower_named(Types *types, const Env *env, const Expr *expr, Refusal *refusal) {
    if (env_has_local(env, &expr->path))
        return refuse(refusal, E2002, expr->span,
                      "a type cannot use a variable; make it a `const`");
    Resolution named = resolve_path(types, env, &expr->path, NAMESPACE_VALUE);
    if (named.generic && named.generic->const_type)
        return env->arguments ? env->arguments[named.generic->index] : named.generic->type;
    Def *def = named.def;
    if (def && def->kind == DEF_ERROR) return types->error;
    if (!def || def->kind != DEF_CONST || def->generics.count)
        return refuse(refusal, E2002, expr->span, "this is not a constant that a type can use");
    if (def->constant || !def->item->body) return def->constant ? def->constant : types->error;
    if (def->constant_progress == PROGRESS_UNDERWAY)
        return refuse(refusal, E2002, expr->span, "this constant depends on itself");
    def->constant_progress = PROGRESS_UNDERWAY;
    Env home = env_of(def);
    def->constant = lower_part(types, &home, def->item->body, refusal);
    def->constant_progress = PROGRESS_NONE;
    return def->constant;
}

static Type *lower_operation(Types *types, const Env *env, const Expr *expr, Refusal *refusal) {
    bool negates = expr->kind == EXPR_UNARY;
    Type *operands[2];
    operands[0] =
        negates ? type_constant(types, 0) : lower_part(types, env, expr->pair.left, refusal);
    if (!operands[0]) return NULL;
    operands[1] = lower_part(types, env, negates ? expr->pair.left : expr->pair.right, refusal);
    if (!operands[1]) return NULL;
    if (operands[0]->kind == TYPE_ERROR || operands[1]->kind == TYPE_ERROR) return types->error;
    Operator op = negates ? OPERATOR_SUB : expr->op;
    Int128 value;
    if (operands[0]->kind == TYPE_CONSTANT && operands[1]->kind == TYPE_CONSTANT &&
        !constant_apply(op, operands[0]->value, operands[1]->value, &value)) {
        return refuse(refusal, E2003, expr->span,
                      operands[1]->value ? "this constant overflows 128 bits"
                                         : "this constant divides by zero");
    }
    return type_make(
        types, (Type){.kind = TYPE_FORMULA, .detail = (uint8_t)op, .count = 2, .parts = operands});
}

static Type *lower_unchecked(Types *types, const Env *env, const Expr *expr, Refusal *refusal) {
    if (expr->kind == EXPR_ERROR) return types->error;
    if (expr->kind == EXPR_PATH) return lower_named(types, env, expr, refusal);
    if (expr->kind == EXPR_INTEGER) {
        if (expr->number->digits < 0)
            return refuse(refusal, E2003, expr->span, "this number is too large");
        return type_constant(types, expr->number->digits);
    }
    if ((expr->kind == EXPR_UNARY && expr->op == OPERATOR_NEG) ||
        (expr->kind == EXPR_BINARY && expr->op <= OPERATOR_REM)) {
        return lower_operation(types, env, expr, refusal);
    }
    if (expr->kind == EXPR_BLOCK && expr->block->tail && !expr->block->statements.count &&
        !expr->block->items.count) {
        return lower_part(types, env, expr->block->tail, refusal);
    }
    return refuse(refusal, E2002, expr->span, "this expression cannot be used in a type");
}

static Type *lower_part(Types *types, const Env *env, const Expr *expr, Refusal *refusal) {
    Type *constant = ++types->depth <= NESTING_LIMIT
                         ? lower_unchecked(types, env, expr, refusal)
                         : refuse(refusal, E2002, expr->span, "this constant nests too deeply");
    types->depth--;
    return constant;
}

Type *lower_constant(Types *types, const Env *env, const Expr *expr, bool quiet) {
    Refusal refusal = {0};
    Type *constant = lower_part(types, env, expr, &refusal);
    if (constant || quiet) return constant;
    Diagnostic *diag;
    if (refusal.span.start >= expr->span.start && refusal.span.end <= expr->span.end) {
        diag = diag_report(types->diags, refusal.code, refusal.span, "%s", refusal.message);
    } else {
        /* The item that it names may be a sound constant; the mistake is to use it here. */
        diag =
            diag_report(types->diags, refusal.code, expr->span, "a type cannot use this constant");
        diag_note(diag, refusal.span, "%s", refusal.message);
    }
    if (refusal.code == E2002)
        diag_help(diag, "a constant in a type is made of integers, `+ - * / %%`, const parameters "
                        "and constants made likewise");
    return types->error;
}
