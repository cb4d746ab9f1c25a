/* The two calls of the game system that no signature can describe. */
#include "lang/sema/check_system.h"

static Ir *check_entry(Checker *c, const Expr *expr) {
    Ir *entry = check_expr(c, expr, NULL);
    if (entry->type->kind == TYPE_ERROR) return entry;
    const Def *def = expr->kind == EXPR_PATH && entry->kind == IR_FUNCTION ? entry->item.def : NULL;
    if (def && def->attributes & ATTRIBUTE_ENTRY && !def->generics.count) return entry;
    Diagnostic *diag =
        REPORT(c, E2027, expr->span, "`nav::start` needs the name of an entry scene");
    if (!def) {
        diag_help(diag, "to choose among entries, call `nav::start` once for each");
    } else if (def->attributes & ATTRIBUTE_ENTRY) {
        diag_help(diag, "a generic scene is not proved by itself; call it from an entry that is "
                        "not generic");
    } else if (def_function_kind(def) == KIND_SCENE) {
        diag_note(diag, def->name.span, "mark this scene with `#[entry]`");
    } else {
        diag_label(diag, "this is a %s", def_noun(def));
    }
    return ir_error(c, expr->span);
}

static Ir *check_fitting(Checker *c, const Expr *expr, Type *wanted, const Ir *entry,
                         const char *role) {
    Ir *argument = check_expr(c, expr, wanted);
    if (try_coerce(c, argument, wanted)) return argument;
    Diagnostic *diag = REPORT(c, E2027, expr->span, "%s of `%s` must be `%s`, not `%s`", role,
                              name_text(c, entry->item.def->name), describe(c, wanted),
                              describe(c, argument->type));
    if (wanted->kind == TYPE_TUPLE && wanted->count == 1 && argument->type->kind != TYPE_TUPLE)
        diag_help(diag, "a tuple of one is written with a comma: `(x,)`");
    diag_note(diag, entry->item.def->name.span, "the entry is declared here");
    return ir_error(c, expr->span);
}

/* A tuple that is written out is checked part by part, so that a misfit is reported as one. */
static Ir *check_arguments(Checker *c, const Expr *expr, Type *wanted, const Ir *entry) {
    if (expr->kind != EXPR_TUPLE || expr->list.count != wanted->count)
        return check_fitting(c, expr, wanted, entry, "the arguments");
    Ir *tuple = ir_create(c, IR_RECORD, expr->span, wanted, wanted->count);
    for (uint32_t i = 0; i < wanted->count; i++)
        tuple->operands[i] =
            check_fitting(c, expr->list.items[i], wanted->parts[i], entry, "this argument");
    return tuple;
}

Ir *check_nav_start(Checker *c, const Expr *expr, Ir *callee) {
    enum { ENTRY, ARGUMENTS, ON_EXIT, COUNT };
    const ExprList *given = &expr->call.arguments;
    if (given->count != COUNT)
        REPORT(c, E2027, expr->span,
               "`nav::start` takes an entry, the tuple of its arguments and an exit handler");
    Ir *entry = given->count == COUNT ? check_entry(c, given->items[ENTRY]) : NULL;
    if (!entry || entry->type->kind == TYPE_ERROR) {
        for (uint32_t i = entry != NULL; i < given->count; i++)
            check_coerced(c, given->items[i], c->types->error);
        return ir_error(c, expr->span);
    }
    Type *const *wanted = shallow(c, callee->type)->parts;
    Type *arguments = type_tuple(c->types, entry->type->parts, entry->type->count - 1);
    if (!infer_unify(&c->infer, wanted[ENTRY], entry->type) ||
        !infer_unify(&c->infer, wanted[ARGUMENTS], arguments) ||
        !infer_unify(&c->infer, wanted[ON_EXIT]->parts[0], type_result(entry->type))) {
        REPORT(c, E2027, callee->span, "these type arguments do not fit `%s`; leave them out",
               name_text(c, entry->item.def->name));
        return ir_error(c, expr->span);
    }
    Ir *call = ir_create(c, IR_CALL, expr->span, c->types->unit, COUNT + 1);
    call->operands[0] = callee;
    call->operands[1 + ENTRY] = entry;
    call->operands[1 + ARGUMENTS] = check_arguments(c, given->items[ARGUMENTS], arguments, entry);
    call->operands[1 + ON_EXIT] =
        check_fitting(c, given->items[ON_EXIT], infer_resolve(&c->infer, wanted[ON_EXIT]), entry,
                      "the exit handler");
    return call;
}

Ir *lower_customized(Checker *c, Ir *call) {
    Def *customizer = find_customizer(c->types);
    if (!customizer || def_type(c->types, customizer) != call->operands[0]->type)
        return call->operands[1];
    call->operands[0]->item.def = customizer;
    return call;
}
