/* The integers in types. They are worked out from the syntax alone, without running any code. */
#include "lang/types/lower.h"

static Type *refuse(Types *types, bool quiet, DiagCode code, Span span, const char *message) {
    if (quiet) return NULL;
    Diagnostic *diag = diag_report(types->diags, code, span, "%s", message);
    if (code == E2002)
        diag_help(diag, "a constant in a type is made of integers, `+ - * / %%`, const parameters "
                        "and constants made likewise");
    return types->error;
}

static Type *lower_named(Types *types, const Env *env, const Expr *expr, bool quiet) {
    Resolution named = resolve_path(types, env, &expr->path, NAMESPACE_VALUE);
    if (named.generic && named.generic->const_type)
        return env->arguments ? env->arguments[named.generic->index] : named.generic->type;
    Def *def = named.def;
    if (def && def->kind == DEF_ERROR) return types->error;
    if (!def || def->kind != DEF_CONST || def->generics.count)
        return refuse(types, quiet, E2002, expr->span,
                      "this is not a constant that a type can use");
    if (def->constant || !def->item->body) return def->constant ? def->constant : types->error;
    if (def->constant_progress == PROGRESS_UNDERWAY)
        return refuse(types, quiet, E2002, expr->span, "this constant in a type depends on itself");
    def->constant_progress = PROGRESS_UNDERWAY;
    Env home = env_of(def);
    def->constant = lower_constant(types, &home, def->item->body, quiet);
    def->constant_progress = PROGRESS_NONE;
    return def->constant;
}

static Type *lower_operation(Types *types, const Env *env, const Expr *expr, bool quiet) {
    bool negates = expr->kind == EXPR_UNARY;
    Type *operands[2];
    operands[0] =
        negates ? type_constant(types, 0) : lower_constant(types, env, expr->pair.left, quiet);
    operands[1] = operands[0] ? lower_constant(types, env,
                                               negates ? expr->pair.left : expr->pair.right, quiet)
                              : NULL;
    if (!operands[1]) return NULL;
    if (operands[0]->kind == TYPE_ERROR || operands[1]->kind == TYPE_ERROR) return types->error;
    Operator op = negates ? OPERATOR_SUB : expr->op;
    Int128 value;
    if (operands[0]->kind == TYPE_CONSTANT && operands[1]->kind == TYPE_CONSTANT &&
        !constant_apply(op, operands[0]->value, operands[1]->value, &value)) {
        return refuse(types, quiet, E2003, expr->span,
                      operands[1]->value ? "this constant overflows 128 bits"
                                         : "this constant divides by zero");
    }
    return type_make(
        types, (Type){.kind = TYPE_FORMULA, .detail = (uint8_t)op, .count = 2, .parts = operands});
}

static Type *lower_unchecked(Types *types, const Env *env, const Expr *expr, bool quiet) {
    if (expr->kind == EXPR_ERROR) return types->error;
    if (expr->kind == EXPR_PATH) return lower_named(types, env, expr, quiet);
    if (expr->kind == EXPR_INTEGER) {
        if (expr->number->digits < 0)
            return refuse(types, quiet, E2003, expr->span, "this number is too large");
        return type_constant(types, expr->number->digits);
    }
    if ((expr->kind == EXPR_UNARY && expr->op == OPERATOR_NEG) ||
        (expr->kind == EXPR_BINARY && expr->op <= OPERATOR_REM)) {
        return lower_operation(types, env, expr, quiet);
    }
    if (expr->kind == EXPR_BLOCK && expr->block->tail && !expr->block->statements.count &&
        !expr->block->items.count) {
        return lower_constant(types, env, expr->block->tail, quiet);
    }
    return refuse(types, quiet, E2002, expr->span, "this expression cannot be used in a type");
}

Type *lower_constant(Types *types, const Env *env, const Expr *expr, bool quiet) {
    Type *constant =
        ++types->depth <= NESTING_LIMIT
            ? lower_unchecked(types, env, expr, quiet)
            : refuse(types, quiet, E2002, expr->span, "this constant in a type nests too deeply");
    types->depth--;
    return constant;
}

Type *lower_length(Types *types, const Env *env, const Expr *expr) {
    Type *length = lower_constant(types, env, expr, false);
    if (length->kind != TYPE_CONSTANT || (length->value >= 0 && length->value <= LIST_LENGTH_LIMIT))
        return length;
    diag_report(types->diags, E2003, expr->span, "an array's length must be from 0 to %d, not %s",
                LIST_LENGTH_LIMIT, type_name(types, length));
    return types->error;
}
