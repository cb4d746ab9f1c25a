/* Blocks, branches, `return`, `?` and closures. */
#include "lang/sema/checker.h"

/* A new variable gets a type of its own, so that what is later asked of it stays with it. */
static Type *variable_type(Checker *c, const Pattern *pattern, const Ir *value) {
    Type *type = shallow(c, value->type);
    if (pattern->kind != PATTERN_NAME) return type;

    return type->kind == TYPE_CLOSURE && pattern->is_mut ? type_any_closure(c->types, type) : type;
}

static Ir *check_let(Checker *c, const Expr *expr) {
    Type *type = expr->let.type ? lower_type(c->types, &c->env, expr->let.type) : NULL;
    Ir *let = ir_create(c, IR_LET, expr->span, c->types->unit, expr->let.value != NULL);
    if (expr->let.value) {
        Ir *value = let->operands[0] = check_expr(c, expr->let.value, type);
        if (type)
            diag_note(coerce(c, value, type), expr->let.type->span, "expected because of this");
        else
            type = variable_type(c, expr->let.pattern, value);
    }
    let->pattern = check_pattern(c, expr->let.pattern,
                                 type ? type : infer_fresh(&c->infer, expr->let.pattern->span));
    LIST_EACH (local, let->pattern->locals) (*local)->may_be_unset = !let->count;
    locals_reveal(c, let->pattern);
    return let;
}

static Ir *check_statement(Checker *c, const Expr *expr) {
    if (expr->kind == EXPR_LET) return check_let(c, expr);
    /* What could not be parsed may have returned, so nothing is missed after it. */
    c->diverges |= expr->kind == EXPR_ERROR;
    Ir *ir =
        expr->has_semicolon ? check_expr(c, expr, NULL) : check_coerced(c, expr, c->types->unit);
    ir->flags |= IR_IS_DISCARDED;
    return ir;
}

static bool is_rec(const Expr *statement) {
    return statement->kind == EXPR_BLOCK && statement->block->is_rec;
}

Ir *check_block(Checker *c, const Expr *expr, Type *expected) {
    const Block *block = expr->block;
    Scope *outer_scope = c->env.scope;
    uint32_t outer_locals = c->locals.count;
    bool diverged = c->diverges;
    c->env.scope = scope_of_block(c->types->names, block, outer_scope);
    c->diverges = false;
    uint32_t count = 0;
    LIST_EACH (statement, block->statements)
        count += is_rec(*statement) ? (*statement)->block->statements.count : 1;
    Ir *ir = ir_create(c, IR_BLOCK, expr->span, NULL, count + 1);
    Ir **next = ir->operands;
    LIST_EACH (statement, block->statements) {
        if (is_rec(*statement)) {
            check_rec(c, (*statement)->block, next);
            next += (*statement)->block->statements.count;
        } else {
            *next++ = check_statement(c, *statement);
        }
    }
    Ir *result = block->tail ? check_expr(c, block->tail, expected)
                             : ir_unit(c, (Span){expr->span.end - 1, expr->span.end});
    ir->operands[count] = result;
    ir->type = !block->tail && c->diverges ? c->types->never : result->type;
    c->diverges |= diverged;
    c->env.scope = outer_scope;
    locals_hide(c, outer_locals);
    return ir;
}

/* Checks code that only sometimes runs. */
static Ir *check_branch(Checker *c, const Expr *expr, Type *expected) {
    bool diverged = c->diverges;
    Ir *ir = check_expr(c, expr, expected);
    c->diverges = diverged;
    return ir;
}

static Ir *ir_arm(Checker *c, Pat *pattern, Ir *body) {
    Ir *arm = ir_unary(c, IR_ARM, pattern->span, c->types->unit, body);
    arm->pattern = pattern;
    return arm;
}

static Ir *check_arm(Checker *c, const Arm *arm, Type *subject, Type *expected) {
    uint32_t outer_locals = c->locals.count;
    Ir *ir = ir_create(c, IR_ARM, arm->pattern->span, c->types->unit, arm->guard ? 2 : 1);
    ir->pattern = check_pattern(c, arm->pattern, subject);
    locals_reveal(c, ir->pattern);
    if (arm->guard) {
        ir->operands[1] = check_branch(c, arm->guard, c->types->boolean);
        coerce(c, ir->operands[1], c->types->boolean);
    }
    ir->operands[0] = check_branch(c, arm->body, expected);
    locals_hide(c, outer_locals);
    return ir;
}

/* A match whose second arm takes whatever the first does not. */
static Ir *ir_two_way_match(Checker *c, Span span, Ir *subject, Ir *first, Ir *second) {
    Ir *match = ir_create(c, IR_MATCH, span, c->types->unit, 3);
    match->op = true;
    match->operands[0] = subject;
    match->operands[1] = first;
    match->operands[2] = second;
    return match;
}

Ir *check_conditional(Checker *c, const Expr *condition, const Expr *then, Type *expected) {
    Span span = span_join(condition->span, then->span);
    if (condition->kind == EXPR_LET) {
        Ir *subject = check_expr(c, condition->let.value, NULL);
        Ir *taken = check_arm(c, &(Arm){.pattern = condition->let.pattern, .body = (Expr *)then},
                              subject->type, expected);
        return ir_two_way_match(c, span, subject, taken,
                                ir_arm(c, pat_create(c, PAT_WILD, span, subject->type, 0), NULL));
    }
    Ir *ir = ir_create(c, IR_IF, span, c->types->unit, 3);
    ir->operands[0] = check_expr(c, condition, c->types->boolean);
    Diagnostic *diag = coerce(c, ir->operands[0], c->types->boolean);
    if (condition->kind == EXPR_BINARY && condition->op == OPERATOR_ASSIGN)
        diag_help(diag, "`=` assigns; to compare, write `==`");
    ir->operands[1] = check_branch(c, then, expected);
    return ir;
}

Ir **conditional_branch(Ir *conditional, bool taken) {
    Ir **slot = &conditional->operands[taken ? 1 : 2];
    return conditional->kind == IR_IF ? slot : &(*slot)->operands[0];
}

Ir *check_if(Checker *c, const Expr *expr, Type *expected) {
    const Expr *otherwise = expr->branch.otherwise;
    Ir *ir = check_conditional(c, expr->branch.condition, expr->branch.then,
                               otherwise ? expected : c->types->unit);
    ir->span = expr->span;
    Ir *branches[2] = {*conditional_branch(ir, true)};
    if (otherwise) {
        branches[1] = check_branch(c, otherwise, sibling_hint(c, expected, branches[0]));
        ir->type = join(c, branches, 2, expected, expr->span);
    } else {
        branches[1] = ir_unit(c, expr->span);
        Diagnostic *diag = coerce(c, branches[0], c->types->unit);
        diag_help(diag, "an `if` without `else` has no value; add an `else`, or end this with `;`");
        if (diag) ir->type = c->types->error;
    }
    *conditional_branch(ir, false) = branches[1];
    return ir;
}

Ir *check_match(Checker *c, const Expr *expr, Type *expected) {
    uint32_t count = expr->match.arms.count;
    Ir *match = ir_create(c, IR_MATCH, expr->span, NULL, count + 1);
    Ir *subject = match->operands[0] = check_expr(c, expr->match.subject, NULL);
    Ir **bodies = ARENA_ARRAY(c->arena, Ir *, count);
    for (uint32_t i = 0; i < count; i++) {
        match->operands[i + 1] = check_arm(c, &expr->match.arms.items[i], subject->type,
                                           i ? sibling_hint(c, expected, bodies[0]) : expected);
        bodies[i] = match->operands[i + 1]->operands[0];
    }
    match->type = join(c, bodies, count, expected, expr->span);
    return match;
}

/* `Err(e)` is the same value whatever `Ok` would have held, so `?` returns its operand as it is. */
Ir *check_try(Checker *c, const Expr *expr) {
    Ir *subject = check_expr(c, expr->pair.left, NULL);
    Type *type = require_known(c, subject);
    bool is_option = type_is(type, KNOWN_OPTION);
    if (!is_option && !type_is(type, KNOWN_RESULT)) {
        if (type->kind != TYPE_ERROR)
            REPORT(c, E2034, expr->span, "`?` needs an `Option` or a `Result`, not `%s`",
                   describe(c, type));
        return ir_error(c, expr->span);
    }
    Type *returned = type_result(c->routine->type);
    Type *failure = type_with_parts(
        c->types, type, (Type *[]){infer_fresh(&c->infer, expr->span), type->parts[!is_option]});
    if (!infer_unify(&c->infer, returned, failure)) {
        Diagnostic *diag =
            REPORT(c, E2034, expr->span, "`?` would return `%s` from a function that returns `%s`",
                   describe(c, failure), describe(c, returned));
        diag_help(diag, "%s; take the value apart with `match`",
                  type_is(shallow(c, returned), KNOWN_RESULT) && !is_option
                      ? "errors are never converted"
                      : "`?` leaves the function");
    }
    Pat *success = pat_create(c, PAT_RECORD, expr->span, type, 1);
    success->tag = is_option;
    success->parts[0] = pat_hidden_binding(c, expr->span, type->parts[0]);
    success->locals = success->parts[0]->locals;
    Pat *other = pat_hidden_binding(c, expr->span, type);
    Ir *leave =
        ir_unary(c, IR_RETURN, expr->span, c->types->never, ir_local(c, expr->span, other->local));
    Ir *match =
        ir_two_way_match(c, expr->span, subject,
                         ir_arm(c, success, ir_local(c, expr->span, success->parts[0]->local)),
                         ir_arm(c, other, leave));
    match->type = type->parts[0];
    return match;
}

Ir *check_return(Checker *c, const Expr *expr) {
    Type *wanted = type_result(c->routine->type);
    Ir *value = expr->jump.value ? check_expr(c, expr->jump.value, wanted) : ir_unit(c, expr->span);
    Diagnostic *diag = coerce(c, value, wanted);
    if (!c->routine->outer) note_declared_result(c, diag);
    return ir_unary(c, IR_RETURN, expr->span, c->types->never, value);
}

static Type *closure_signature(Checker *c, const Expr *expr, FunctionKind kind, const Type *guide,
                               bool is_doomed) {
    const ParameterList *parameters = expr->closure.parameters;
    uint32_t count = parameters->count + 1;
    Type **parts = ARENA_ARRAY(c->arena, Type *, count);
    for (uint32_t i = 0; i < count; i++) {
        const TypeExpr *stated =
            i < parameters->count ? parameters->items[i].type : expr->closure.result;
        if (stated)
            parts[i] = lower_type(c->types, &c->env, stated);
        else if (guide && guide->count == count)
            parts[i] = guide->parts[i];
        else
            parts[i] = is_doomed ? c->types->error
                                 : infer_fresh(&c->infer, i < parameters->count
                                                              ? parameters->items[i].pattern->span
                                                              : expr->span);
    }
    return type_make(
        c->types,
        (Type){.kind = TYPE_CLOSURE, .detail = (uint8_t)kind, .count = count, .parts = parts});
}

static void report_capture(Checker *c, const Routine *routine, Type *pointer) {
    Name name = routine->captures.items[0]->name;
    Diagnostic *diag =
        REPORT(c, E2036, routine->span, "this closure captures `%s`, so it cannot be a `%s`",
               name_text(c, name), describe(c, pointer));
    diag_note(diag, name.span, "`%s` is declared here", name_text(c, name));
    if (pointer->detail == KIND_TASK)
        diag_help(diag, "a task sees only constants; let the story choose among tasks");
    if (pointer == c->types->render)
        diag_help(diag, "a render sees only constants; let the story choose among renders: `render "
                        "= if ... { a } else { b }`");
}

Ir *check_closure(Checker *c, const Expr *expr, Type *expected) {
    expected = expected ? shallow(c, expected) : c->types->unit;
    return type_is(expected, KNOWN_SF) ? check_signal_closure(c, expr, expected)
                                       : check_closure_as(c, expr, expected, false);
}

Ir *check_closure_as(Checker *c, const Expr *expr, Type *expected, bool is_signal) {
    Type *guide = type_is_function(expected) ? expected : NULL;
    FunctionKind kind = MIN(guide ? guide->detail : c->routine->kind, KIND_INSTANT);
    Type *signature = closure_signature(c, expr, kind, guide, expected->kind == TYPE_ERROR);
    if (signature->kind == TYPE_ERROR) return ir_error(c, expr->span);
    Routine *routine = routine_create(c, kind, expr->span);
    routine->type = signature;
    routine->is_signal = is_signal;
    LoopScope *outer_loop = c->loop;
    uint32_t outer_locals = c->locals.count;
    c->routine = routine;
    c->loop = NULL;
    check_parameters(c, routine, expr->closure.parameters);
    Type *result = type_result(signature);
    routine->body = check_branch(c, expr->closure.body, result);
    coerce(c, routine->body, result);
    if (routine->body->type == c->types->never && type_is_unknown(shallow(c, result)))
        infer_unify(&c->infer, result, c->types->unit);
    locals_hide(c, outer_locals);
    c->loop = outer_loop;
    c->routine = routine->outer;

    Type type = {.kind = TYPE_CLOSURE,
                 .detail = (uint8_t)kind,
                 .count = signature->count,
                 .parts = signature->parts,
                 .value = !routine->captures.count};
    if (expected->kind == TYPE_POINTER) {
        if (routine->captures.count) report_capture(c, routine, expected);
        type.kind = TYPE_POINTER;
        type.value = 0;
    }
    Ir *closure = ir_create(c, IR_CLOSURE, expr->span, type_make(c->types, type), 0);
    closure->routine = routine;
    return closure;
}
