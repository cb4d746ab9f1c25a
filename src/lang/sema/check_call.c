/* Calls of functions and methods. */
#include "lang/sema/check_system.h"

static const char *const KIND_NOUNS[] = {"a `const fn`", "a plain `fn`", "a task",
                                         "an instant procedure", "a scene"};

static void check_kinds(Checker *c, const Ir *callee, FunctionKind kind, Span span) {
    Known known = callee->kind == IR_FUNCTION ? callee->item.def->known : KNOWN_NONE;
    if (check_order_caller(c, known, span)) return;
    if (scene_builtin_code(known)) {
        require_scene(c, span, known);
        return;
    }
    FunctionKind caller = c->routine->kind;
    /* An initializer gets E3010 instead. */
    if (kind_may_call(caller, kind) || (!c->routine->outer && c->def->kind != DEF_FUNCTION)) return;
    bool needs_scene = caller == KIND_INSTANT && kind == KIND_SCENE;
    const char *who =
        c->routine->outer && caller == KIND_INSTANT ? "a story closure" : KIND_NOUNS[caller];
    Diagnostic *diag =
        REPORT(c, needs_scene ? E3003 : E3001, span, "%s cannot call %s", who, KIND_NOUNS[kind]);
    const Def *def = callee->kind == IR_FUNCTION ? callee->item.def : NULL;
    if (def && !def->is_std)
        diag_note(diag, def->name.span, "`%s` is declared here", name_text(c, def->name));
    if (needs_scene && !c->routine->outer)
        diag_help(diag, "mark `%s` with `#[scene]`", name_text(c, c->def->name));
    else if (kind == KIND_TASK)
        diag_help(diag, "only an actor runs it: in a `#[task]`, which a scene asks for with `req` "
                        "or `req_wait`");
    else if (caller == KIND_TASK && kind != KIND_FN)
        diag_help(diag, "tasks are blind to the story, and call only `#[task]`s and `const fn`s");
    else if (kind == KIND_FN && def && !def->is_std)
        diag_help(diag, "if it is pure, declare it as `const fn`");
    else if (!needs_scene)
        diag_help(diag, "%s",
                  caller == KIND_CONST ? "const code calls only `const fn`s"
                  : caller == KIND_FN  ? "only the story runs `pushdown fn`s"
                                       : "story code calls only `pushdown fn`s and `const fn`s");
}

static void report_argument_count(Checker *c, const Ir *callee, uint32_t wanted, uint32_t given,
                                  Span span) {
    Diagnostic *diag = REPORT(c, E2024, span, "this takes %u argument%s, but %u %s given", wanted,
                              wanted == 1 ? "" : "s", given, given == 1 ? "is" : "are");
    if (callee->kind == IR_FUNCTION)
        diag_note(diag, callee->item.def->name.span, "declared here");
    else
        diag_label(diag, "its type is `%s`", describe(c, callee->type));
}

/* In `max<T>(a: T, b: T)`, two `Int`s of different ranges make `T` their hull. */
static void loosen_shared_parameter(Checker *c, const Type *signature, uint32_t index,
                                    Ir *argument) {
    Type *parameter = signature->parts[index];
    Type *given = infer_resolve(&c->infer, argument->type);
    if (!type_is_unknown(shallow(c, parameter)) || !type_is_known_int(given)) return;
    for (uint32_t later = index + 1; later + 1 < signature->count; later++) {
        if (signature->parts[later] != parameter) continue;
        infer_unify(&c->infer, parameter, flexible_copy(c, given, false, argument->span));
        return;
    }
}

static void note_parameter(Diagnostic *mismatch, const Ir *callee, uint32_t index) {
    const Def *def = mismatch && callee->kind == IR_FUNCTION ? callee->item.def : NULL;
    if (!def || def->kind != DEF_FUNCTION) return;
    const Parameter *parameter = &def->item->parameters.items[index];
    if (parameter->type)
        diag_note(mismatch, span_join(parameter->pattern->span, parameter->type->span),
                  "it is passed as this parameter");
}

static Ir *abandon_call(Checker *c, const Expr *expr, uint32_t first) {
    Ir *error = ir_error(c, expr->span);
    for (uint32_t i = first; i < expr->call.arguments.count; i++)
        check_coerced(c, expr->call.arguments.items[i], c->types->error);
    return error;
}

static Ir *complete_call(Checker *c, const Expr *expr, Ir *callee, Ir *receiver, Type *expected) {
    Type *signature = shallow(c, callee->type);
    const ExprList *arguments = &expr->call.arguments;
    uint32_t first = receiver != NULL;
    if (signature->kind == TYPE_ERROR) return abandon_call(c, expr, first);
    check_kinds(c, callee, signature->detail, expr->span);
    if (callee->kind == IR_FUNCTION && callee->item.def->known == KNOWN_NAV_START)
        return check_nav_start(c, expr, callee);
    if (arguments->count != signature->count - 1) {
        report_argument_count(c, callee, signature->count - 1 - first, arguments->count - first,
                              expr->span);
        return abandon_call(c, expr, first);
    }
    Ir *call = ir_create(c, IR_CALL, expr->span, type_result(signature), arguments->count + 1);
    call->operands[0] = callee;
    if (receiver) call->operands[1] = receiver;
    adopt_expected(c, call->type, expected);
    /* Closures go last, so that the other arguments can settle their parameters' types. */
    for (int closures = 0; closures < 2; closures++) {
        for (uint32_t i = first; i < arguments->count; i++) {
            if ((arguments->items[i]->kind == EXPR_CLOSURE) != closures) continue;
            Type *wanted = signature->parts[i];
            /* In `id<T>(value: T) -> T`, what is expected of the call is expected of the argument.
             */
            bool is_result =
                wanted == call->type && expected && type_is_unknown(shallow(c, wanted));
            Ir *argument = call->operands[i + 1] =
                check_expr(c, arguments->items[i], is_result ? expected : wanted);
            if (wanted->flags & TYPE_HAS_VARIABLE)
                loosen_shared_parameter(c, signature, i, argument);
            note_parameter(coerce(c, argument, wanted), callee, i);
        }
    }
    return lower_call(c, call);
}

Ir *check_call(Checker *c, const Expr *expr, Type *expected) {
    const Expr *target = expr->call.callee;
    Ir *callee = dereference_fully(c, target->kind == EXPR_PATH ? check_path(c, target, true)
                                                                : check_expr(c, target, NULL));
    Type *type = require_known(c, callee);
    if (type_is_function(type)) return complete_call(c, expr, callee, NULL, expected);
    if (type->kind != TYPE_ERROR)
        REPORT(c, E2025, callee->span, "a value of type `%s` cannot be called", describe(c, type));
    return abandon_call(c, expr, 0);
}

static const struct {
    const char *name, *advice;
} RUST_METHODS[] = {
    {"clone", "every value is copied when it is assigned or passed"},
    {"iter", "there are no iterators; `for` takes an array, a `Vec` or a range directly"},
    {"rev", "there are no iterators; count upward and subtract"},
    {"len", "only a `Vec` has it; the length of an array is in its type, `[T; N]`"},
    {"unwrap", "take the value out with `match`, `if let` or `?`"},
    {"to_string", "turn a number into a text with `t![{value}]`"},
};

static void report_no_method(Checker *c, Type *type, Name name) {
    const char *text = name_text(c, name);
    Diagnostic *diag =
        REPORT(c, E2022, name.span, "`%s` has no method `%s`", describe(c, type), text);
    if (type->kind == TYPE_NAMED && type->def->kind == DEF_STRUCT && !type_is_opaque(type)) {
        LIST_EACH (field, type->def->variant->fields) {
            if (field->name.symbol == name.symbol)
                diag_help(diag,
                          "`%s` is a field; to call a function held in it, write `(value.%s)(...)`",
                          text, text);
        }
    }
    NearMiss search = {.word = str_from(text)};
    offer_associated(c->types, type, &search);
    if (diag_near_miss(diag, name.span, &search)) return;
    for (size_t i = 0; i < COUNT_OF(RUST_METHODS); i++) {
        if (strcmp(text, RUST_METHODS[i].name) == 0) diag_help(diag, "%s", RUST_METHODS[i].advice);
    }
}

static Ir *adjust_receiver(Checker *c, Ir *receiver, Receiver style) {
    Ir *root = receiver;
    while (root->kind == IR_DEREF) root = root->operands[0];
    if (root->kind == IR_LOCAL) root->local->is_receiver = true;
    return style == RECEIVER_VALUE
               ? receiver
               : borrow(c, receiver, style == RECEIVER_MUT_REFERENCE, receiver->span);
}

Ir *check_method_call(Checker *c, const Expr *expr, Type *expected) {
    Ir *receiver = dereference_fully(c, check_expr(c, expr->call.arguments.items[0], NULL));
    Type *type = require_known(c, receiver);
    Name name = expr->call.method->name;
    Def *def = type->kind == TYPE_ERROR ? c->types->names->error
                                        : find_associated(c->types, type, name.symbol);
    OBSERVE(c->types, method, &c->env, name, type, def);
    if (def ? def->kind == DEF_ERROR : may_be_lost(c->types, name.symbol))
        return abandon_call(c, expr, 1);
    Ir *callee = def && def->kind == DEF_FUNCTION
                     ? instantiate(c, def, type, expr->call.method, name.span)
                     : NULL;
    if (!callee) {
        report_no_method(c, type, name);
        return abandon_call(c, expr, 1);
    }
    if (def->item->receiver == RECEIVER_NONE) {
        diag_help(REPORT(c, E2023, name.span, "`%s` does not take `self`, so it is not a method",
                         name_text(c, name)),
                  "call it as `%s::%s(...)`", name_text(c, def->parent->name), name_text(c, name));
        return abandon_call(c, expr, 1);
    }
    check_associated_privacy(c->types, &c->env, def, name.span);
    return complete_call(c, expr, callee, adjust_receiver(c, receiver, def->item->receiver),
                         expected);
}
