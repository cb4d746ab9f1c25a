/* Signal functions as values, and the names of a `rec` block. To the type checker a signal function
 * is a `const fn`; the code generator gives each call its state, and orders each `rec`. */
#include "lang/sema/checker.h"

static Ir *ir_sf(Checker *c, Ir *body, Type *input, Type *output) {
    return ir_unary(c, IR_SF, body->span, type_known(c->types, KNOWN_SF, (Type *[]){input, output}),
                    body);
}

Ir *signal_as_value(Checker *c, Ir *function) {
    const Type *type = function->type;
    if (type->kind == TYPE_ERROR) return function;
    if (type->count <= 2)
        return ir_sf(c, function, type->count == 2 ? type->parts[0] : c->types->unit,
                     type_result(type));
    diag_help(REPORT(c, E8302, function->span, "a signal function that is a value takes one input"),
              "wrap it in a closure: `|x| %s(x, ...)`", name_text(c, function->item.def->name));
    return ir_error(c, function->span);
}

Ir *check_signal_closure(Checker *c, const Expr *expr, Type *expected) {
    if (expr->closure.parameters->count != 1) {
        diag_help(REPORT(c, E8302, expr->span, "a signal function that is a value takes one input"),
                  "write `|_|` for none, or take a tuple");
        return ir_error(c, expr->span);
    }
    Type *guide = type_make(
        c->types,
        (Type){.kind = TYPE_CLOSURE, .detail = KIND_CONST, .count = 2, .parts = expected->parts});
    Ir *closure = check_closure_as(c, expr, guide, true);
    return closure->kind == IR_ERROR
               ? closure
               : ir_sf(c, closure, closure->type->parts[0], closure->type->parts[1]);
}

void check_rec(Checker *c, const Block *block, Ir **lets) {
    const ExprList *statements = &block->statements;
    for (uint32_t i = 0; i < statements->count; i++) {
        const Expr *expr = statements->items[i];
        if (expr->kind != EXPR_LET || !expr->let.value || !c->routine->is_signal) {
            REPORT(c, E8302, expr->span,
                   c->routine->is_signal ? "a `rec` block holds only `let name = value;`"
                                         : "`rec` belongs in a `#[signal]` function");
            lets[i] = ir_error(c, expr->span);
            continue;
        }
        lets[i] = ir_create(c, IR_LET, expr->span, c->types->unit, 1);
        lets[i]->op = i ? LET_IN_REC : LET_OPENS_REC;
        lets[i]->pattern =
            check_pattern(c, expr->let.pattern,
                          expr->let.type ? lower_type(c->types, &c->env, expr->let.type)
                                         : infer_fresh(&c->infer, expr->let.pattern->span));
        locals_reveal(c, lets[i]->pattern);
    }
    if (block->tail) {
        REPORT(c, E8302, block->tail->span, "a `rec` block holds only `let name = value;`");
    }
    for (uint32_t i = 0; i < statements->count; i++) {
        if (lets[i]->kind == IR_LET)
            lets[i]->operands[0] =
                check_coerced(c, statements->items[i]->let.value, lets[i]->pattern->type);
    }
    /* As in `let x = integral(x);`, which nothing else decides. */
    for (uint32_t i = 0; i < statements->count; i++) {
        if (lets[i]->kind == IR_LET && type_is_unknown(shallow(c, lets[i]->pattern->type)))
            infer_unify(&c->infer, lets[i]->pattern->type, type_known(c->types, KNOWN_F64, NULL));
    }
}
