/* Loops, `break` and `continue`. */
#include "lang/sema/checker.h"

static Ir *ir_loop_jump(Checker *c, IrKind kind, Span span, const LoopScope *target, Ir *value) {
    Ir *jump = value ? ir_unary(c, kind, span, c->types->never, value)
                     : ir_create(c, kind, span, c->types->never, 0);
    jump->loop = target->ir;
    return jump;
}

Ir *check_loop(Checker *c, const Expr *expr, Type *expected) {
    const LoopExpr *loop = expr->loop;
    if (c->routine->kind == KIND_INSTANT) {
        Span keyword = loop->head ? span_join(expr->span, loop->head->span)
                                  : (Span){expr->span.start, loop->body->span.start};
        Diagnostic *diag = REPORT(c, E3004, keyword, "%s cannot use `%s`",
                                  c->routine->outer ? "a story closure" : "an instant procedure",
                                  loop->head ? "while" : "loop");
        diag_help(diag, "it must plainly finish: use `for` over a constant range, or move the loop "
                        "to a scene or a `const fn`");
    }
    Ir *ir = ir_create(c, IR_LOOP, expr->span, c->types->unit, 1);
    LoopScope scope = {.outer = c->loop,
                       .label = loop->label.symbol,
                       .ir = ir,
                       .takes_value = !loop->head,
                       .expected = expected};
    bool diverged = c->diverges;
    c->loop = &scope;
    if (loop->head) {
        Ir *lap = ir->operands[0] = check_conditional(c, loop->head, loop->body, c->types->unit);
        coerce(c, *conditional_branch(lap, true), c->types->unit);
        *conditional_branch(lap, false) = ir_loop_jump(c, IR_BREAK, loop->head->span, &scope, NULL);
    } else {
        ir->operands[0] = check_coerced(c, loop->body, c->types->unit);
        ir->type = join(c, scope.values.items, scope.values.count, expected, expr->span);
    }
    c->loop = scope.outer;
    c->diverges = diverged;
    return ir;
}

/* The story holds no machine integers, so there a constant end of that sort counts as an `Int`. */
static Ir *check_range_end(Checker *c, const Expr *expr) {
    uint32_t uses = c->local_uses;
    Ir *end = dereference_fully(c, check_expr(c, expr, NULL));
    Type *type = shallow(c, end->type);
    if (!routine_is_story(c->routine) || type->kind != TYPE_MACHINE) return end;
    Interval range;
    type_interval(type, &range);
    range = (Interval){MAX(range.low, INT64_MIN), MIN(range.high, INT64_MAX)};
    Value value;
    if (uses == c->local_uses && evaluate_now(c, expr, &value) && value_is_int(value))
        range = (Interval){value_int(value), value_int(value)};
    Type *target = type_int(c->types, range.low, range.high);
    if (c->is_template && c->def->generics.count) {
        /* The end may be a const parameter; each instance of the function works the range out. */
        Type *bound =
            type_make(c->types, (Type){.kind = TYPE_FORMULA,
                                       .count = 2,
                                       .parts = (Type *[]){c->def->generics.items[0]->type, type}});
        target = type_with_parts(c->types, target, (Type *[]){bound, bound});
    }
    Ir *converted = ir_unary(c, IR_CONVERT, end->span, target, end);
    converted->op = true;
    return converted;
}

static Type *element_type(Checker *c, Ir *iterable) {
    Type *type = require_known(c, iterable);
    if (type->kind == TYPE_ERROR) return type;
    if (type->kind == TYPE_ARRAY || type_is(type, KNOWN_VEC)) return type->parts[0];
    if (type_is(type, KNOWN_RANGE)) {
        Type *element = shallow(c, type->parts[0]);
        if (type_is_flexible(element) || type_implements(c->types, element, KNOWN_INTEGER))
            return element;
    }
    Diagnostic *diag =
        REPORT(c, E2031, iterable->span, "`for` cannot run over `%s`", describe(c, type));
    diag_help(diag, type->kind == TYPE_REFERENCE
                        ? "it takes the array or `Vec` itself, not a reference to it"
                        : "it takes an array, a `Vec` or a range of integers");
    return c->types->error;
}

static Type *check_range_head(Checker *c, const Expr *head, Ir *ir) {
    ir->op = head->op;
    Ir *start = ir->operands[1] = check_range_end(c, head->pair.left);
    Ir *end = ir->operands[2] = check_range_end(c, head->pair.right);
    Type *type = shallow(c, start->type);
    if (type->kind == TYPE_VARIABLE || type_implements(c->types, type, KNOWN_INTEGER))
        return numeric_result(c, head->op, start, end, head->span);
    REPORT(c, E2031, head->span, "`for` cannot run over a range of `%s`", describe(c, type));
    return c->types->error;
}

Ir *check_for(Checker *c, const Expr *expr) {
    const LoopExpr *loop = expr->loop;
    const Expr *head = loop->head;
    bool is_range = head->kind == EXPR_BINARY &&
                    (head->op == OPERATOR_UNTIL || head->op == OPERATOR_TO) && head->pair.left &&
                    head->pair.right;
    Ir *ir = ir_create(c, IR_FOR, expr->span, c->types->unit, is_range ? 3 : 2);
    if (!is_range) ir->operands[1] = check_expr(c, head, NULL);
    Type *element = is_range ? check_range_head(c, head, ir) : element_type(c, ir->operands[1]);
    if (!is_range && routine_is_story(c->routine) &&
        type_is(shallow(c, ir->operands[1]->type), KNOWN_RANGE) &&
        shallow(c, element)->kind == TYPE_MACHINE) {
        Interval range;
        type_interval(shallow(c, element), &range);
        Value value;
        if (head->kind == EXPR_PATH && ir->operands[1]->kind == IR_ITEM &&
            evaluate_now(c, head, &value) &&
            value_is_int(value_field(value, 0) | value_field(value, 1))) {
            range =
                (Interval){value_int(value_field(value, 0)),
                           MAX(value_int(value_field(value, 0)), value_int(value_field(value, 1)))};
        }
        element = type_int(c->types, range.low, range.high);
    }
    uint32_t outer_locals = c->locals.count;
    bool diverged = c->diverges;
    ir->pattern = check_pattern(c, loop->pattern, element);
    locals_reveal(c, ir->pattern);
    LoopScope scope = {.outer = c->loop, .label = loop->label.symbol, .ir = ir};
    c->loop = &scope;
    ir->operands[0] = check_coerced(c, loop->body, c->types->unit);
    c->loop = scope.outer;
    c->diverges = diverged;
    locals_hide(c, outer_locals);
    return ir;
}

static LoopScope *find_loop(Checker *c, const Expr *expr) {
    Name label = expr->jump.label;
    NearMiss search = {.word = str_from(name_text(c, label))};
    for (LoopScope *scope = c->loop; scope; scope = scope->outer) {
        if (!label.symbol || scope->label == label.symbol) return scope;
        near_miss_offer(&search, str_from(name_text(c, (Name){.symbol = scope->label})));
    }
    if (label.symbol) {
        diag_near_miss(REPORT(c, E1019, label.span, "no enclosing loop has the label `%s`",
                              name_text(c, label)),
                       label.span, &search);
    } else {
        Diagnostic *diag = REPORT(c, E1020, expr->span, "`%s` is not inside a loop",
                                  expr->kind == EXPR_BREAK ? "break" : "continue");
        if (c->routine->outer) diag_note(diag, c->routine->span, "it cannot leave this closure");
    }
    return NULL;
}

Ir *check_loop_jump(Checker *c, const Expr *expr) {
    LoopScope *target = find_loop(c, expr);
    Ir *value =
        expr->jump.value ? check_expr(c, expr->jump.value, target ? target->expected : NULL) : NULL;
    if (!target) return ir_error(c, expr->span);
    if (expr->kind == EXPR_CONTINUE) return ir_loop_jump(c, IR_CONTINUE, expr->span, target, NULL);
    if (target->takes_value) {
        if (!value) value = ir_unit(c, expr->span);
        LIST_ADD(c->arena, target->values, value);
    } else if (value) {
        diag_help(REPORT(c, E2001, value->span, "`break` cannot give a value to `while` or `for`"),
                  "only `loop` has a value");
    }
    return ir_loop_jump(c, IR_BREAK, expr->span, target, value);
}
