/* Typing expressions: the dispatch, literals, and the rules about places. */
#include "lang/sema/checker.h"

static Ir *check_integer(Checker *c, const Expr *expr) {
    const NumberLiteral *number = expr->number;
    if (number->digits < 0) {
        REPORT(c, E2013, expr->span, "a literal cannot be greater than the greatest `i128`");
        return ir_error(c, expr->span);
    }
    Type *type =
        number->suffix == REP_INT
            ? infer_fresh_integer(&c->infer, (Interval){number->digits, number->digits}, expr->span)
            : c->types->machine[number->suffix];
    return ir_integer(c, expr->span, type, number->digits);
}

static Ir *check_decimal(Checker *c, const Expr *expr, Type *expected) {
    Value value;
    if (decimal_create(&c->sema->vm->heap, expr->number->digits, expr->number->places, &value) ==
        ARITH_OK) {
        Ir *literal = ir_value(c, expr->span, c->types->decimal, value);
        const Type *wanted = expected ? shallow(c, expected) : c->types->unit;
        if (type_is(wanted, KNOWN_F64) || (wanted != c->types->decimal && prefers_reals(c)))
            adopt_real(c, literal);
        return literal;
    }
    REPORT(c, E0001, expr->span, "this decimal has too many places");
    return ir_error(c, expr->span);
}

static Ir *check_cast(Checker *c, const Expr *expr) {
    check_expr(c, expr->pair.left, NULL);
    diag_help(
        REPORT(c, E2019, expr->span, "there are no `as` casts"),
        "convert an integer with `.into()` if every value fits, or clamp it with `.saturate()`");
    return ir_error(c, expr->span);
}

static Ir *check_by_kind(Checker *c, const Expr *expr, Type *expected) {
    switch ((ExprKind)expr->kind) {
    case EXPR_INTEGER: return check_integer(c, expr);
    case EXPR_DECIMAL: return check_decimal(c, expr, expected);
    case EXPR_BOOL: return ir_integer(c, expr->span, c->types->boolean, expr->truth);
    case EXPR_STRING:
        return ir_value(c, expr->span, c->types->text,
                        heap_bytes(&c->sema->vm->heap, OBJECT_STRING, expr->string));
    case EXPR_PATH: return check_path(c, expr, false);
    case EXPR_TUPLE: return check_tuple(c, expr, expected);
    case EXPR_ARRAY: return check_array(c, expr, expected);
    case EXPR_REPEAT: return check_repeat(c, expr, expected);
    case EXPR_STRUCT: return check_struct(c, expr, expected);
    case EXPR_UNARY:
        return expr->op == OPERATOR_TRY ? check_try(c, expr) : check_unary(c, expr, expected);
    case EXPR_BINARY: return check_binary(c, expr, expected);
    case EXPR_COMPOUND: return check_compound(c, expr);
    case EXPR_CAST: return check_cast(c, expr);
    case EXPR_CALL: return check_call(c, expr, expected);
    case EXPR_METHOD: return check_method_call(c, expr, expected);
    case EXPR_FIELD: return check_field(c, expr);
    case EXPR_INDEX: return check_index(c, expr);
    case EXPR_CLOSURE: return check_closure(c, expr, expected);
    case EXPR_BLOCK: return check_block(c, expr, expected);
    case EXPR_IF: return check_if(c, expr, expected);
    case EXPR_MATCH: return check_match(c, expr, expected);
    case EXPR_LOOP:
    case EXPR_WHILE: return check_loop(c, expr, expected);
    case EXPR_FOR: return check_for(c, expr);
    case EXPR_BREAK:
    case EXPR_CONTINUE: return check_loop_jump(c, expr);
    case EXPR_RETURN: return check_return(c, expr);
    case EXPR_STEP: return check_step(c, expr);
    default: return ir_error(c, expr->span);
    }
}

Ir *check_expr(Checker *c, const Expr *expr, Type *expected) {
    Ir *ir = check_by_kind(c, expr, expected);
    if (expr->is_text_form) ir = ir_unary(c, IR_LINE, expr->span, ir->type, ir);
    c->diverges |= ir->type == c->types->never;
    if (UNLIKELY(c->types->overgrown || c->types->impossible)) {
        check_overgrowth(c->types, expr->span);
        c->is_tainted = true;
    }
    return ir;
}

Ir *check_coerced(Checker *c, const Expr *expr, Type *wanted) {
    Ir *ir = check_expr(c, expr, wanted);
    coerce(c, ir, wanted);
    return ir;
}

Ir *dereference_fully(Checker *c, Ir *ir) {
    for (Type *type; (type = shallow(c, ir->type))->kind == TYPE_REFERENCE;)
        ir = ir_unary(c, IR_DEREF, ir->span, type->parts[0], ir);
    return ir;
}

Ir *borrow(Checker *c, Ir *place, bool is_mut, Span span) {
    if (is_mut) require_mutable(c, place, false);
    return ir_unary(c, IR_BORROW, span, type_reference(c->types, place->type, is_mut), place);
}

void require_mutable(Checker *c, Ir *place, bool is_assignment) {
    const Ir *root = ir_root(place);
    const char *verb = is_assignment ? "assign to" : "change";
    if (root->kind == IR_GLOBAL || root->type->kind == TYPE_ERROR) return;
    if (root->kind == IR_LOCAL) {
        const Local *local = root->local;
        if (local->is_mut) return;
        Diagnostic *diag =
            REPORT(c, E3017, place->span, "cannot %s `%.*s`, because `%s` is not `mut`", verb,
                   STR_ARG(written(c, place->span)), name_text(c, local->name));
        if (local->may_be_unset) diag_label(diag, "even its first assignment needs `mut`");
        diag_suggest(diag, (Span){local->name.span.start, local->name.span.start}, "mut ",
                     "make it mutable");
    } else if (root->kind == IR_DEREF) {
        if (shallow(c, root->operands[0]->type)->detail) return;
        diag_help(REPORT(c, E3017, place->span, "cannot %s `%.*s`, which is behind a `&` reference",
                         verb, STR_ARG(written(c, place->span))),
                  "take the reference as `&mut`");
    } else if (root->kind == IR_ITEM) {
        diag_help(REPORT(c, E3017, place->span, "cannot %s the %s `%s`", verb,
                         def_noun(root->item.def), name_text(c, root->item.def->name)),
                  "a value that the story changes is a `static mut`");
    } else if (is_assignment) {
        REPORT(c, E3017, place->span, "cannot assign to a temporary value");
    }
}
