/* The start and end of checking a body, and its locals. */
#include "lang/sema/checker.h"

/* Bodies are checked within bodies for constant patterns and loop bounds, and share the C stack. */
enum { BODY_NESTING_LIMIT = 4 };

Ir *ir_create(Checker *c, IrKind kind, Span span, Type *type, uint32_t count) {
    Ir *ir = arena_alloc(c->arena, sizeof *ir + count * sizeof(Ir *));
    ir->kind = (uint8_t)kind;
    ir->span = span;
    ir->type = type;
    ir->count = count;
    ir->operands = (Ir **)(ir + 1);
    return ir;
}

Ir *ir_unary(Checker *c, IrKind kind, Span span, Type *type, Ir *operand) {
    Ir *ir = ir_create(c, kind, span, type, 1);
    ir->operands[0] = operand;
    return ir;
}

Ir *ir_binary(Checker *c, IrKind kind, Span span, Type *type, Ir *left, Ir *right) {
    Ir *ir = ir_create(c, kind, span, type, 2);
    ir->operands[0] = left;
    ir->operands[1] = right;
    return ir;
}

Ir *ir_error(Checker *c, Span span) {
    c->is_tainted = true;
    return ir_create(c, IR_ERROR, span, c->types->error, 0);
}

Ir *ir_unit(Checker *c, Span span) {
    return ir_create(c, IR_RECORD, span, c->types->unit, 0);
}

Ir *ir_integer(Checker *c, Span span, Type *type, Int128 integer) {
    Ir *ir = ir_create(c, IR_INTEGER, span, type, 0);
    ir->integer = integer;
    return ir;
}

Ir *ir_local(Checker *c, Span span, Local *local) {
    Ir *ir = ir_create(c, IR_LOCAL, span, local->type, 0);
    ir->local = local;
    return ir;
}

Ir *ir_value(Checker *c, Span span, Type *type, Value value) {
    Ir *ir = ir_create(c, IR_VALUE, span, type, 0);
    ir->value = heap_freeze(&c->sema->vm->heap, value);
    return ir;
}

const char *describe(Checker *c, Type *type) {
    return type_name(c->types, infer_resolve(&c->infer, type));
}

Local *local_create(Checker *c, Name name, Type *type) {
    Local *local = ARENA_NEW(c->arena, Local);
    *local = (Local){.name = name, .type = type, .routine = c->routine};
    return local;
}

void locals_reveal(Checker *c, const Pat *pattern) {
    LIST_EACH (each, pattern->locals) {
        Local *local = *each;
        local->shadowed = c->sema->visible[local->name.symbol];
        c->sema->visible[local->name.symbol] = local;
        LIST_ADD(c->arena, c->locals, local);
    }
}

void locals_hide(Checker *c, uint32_t count) {
    while (c->locals.count > count) {
        const Local *local = LIST_POP(c->locals);
        c->sema->visible[local->name.symbol] = local->shadowed;
    }
}

static Local *reach_local(Checker *c, Routine *routine, Local *local) {
    if (!routine || local->routine == routine) return routine ? local : NULL;
    Local *outer = reach_local(c, routine->outer, local);
    if (!outer) return NULL;
    LIST_EACH (capture, routine->captures) {
        if ((*capture)->captured_from == outer) return *capture;
    }
    if (routine->captures.count == MEMBER_LIMIT) {
        REPORT(c, E2040, routine->span, "this closure captures more than %d variables",
               MEMBER_LIMIT);
        return local;
    }
    Local *capture = local_create(c, local->name, local->type);
    capture->routine = routine;
    capture->captured_from = outer;
    capture->is_mut = local->is_mut;
    capture->may_be_unset = local->may_be_unset;
    LIST_ADD(c->arena, routine->captures, capture);
    return capture;
}

Local *local_find(Checker *c, Symbol name) {
    Local *local = c->sema->visible[name];
    if (local) local = reach_local(c, c->routine, local);
    c->local_uses += local != NULL;
    return local;
}

Routine *routine_create(Checker *c, FunctionKind kind, Span span) {
    Routine *routine = ARENA_NEW(c->arena, Routine);
    *routine = (Routine){.kind = kind, .span = span, .outer = c->routine};
    LIST_ADD(c->arena, c->routines, routine);
    return routine;
}

static void begin_body(Checker *c, Sema *sema, Env env, Body *body) {
    body->def = env.owner;
    *c = (Checker){.sema = sema,
                   .types = sema->types,
                   .diags = sema->types->diags,
                   .arena = &body->arena,
                   .def = env.owner,
                   .env = env,
                   .infer = {.types = sema->types, .arena = &body->arena},
                   .errors_before = sema->types->diags->error_count};
    c->env.infer = &c->infer;
    /* A constant that is checked for a pattern cannot see the locals of the body around it. */
    if (!sema->nesting) c->env.visible = sema->visible;
    c->is_template = !env.arguments && env.owner->generics.count;
    sema->nesting++;
}

static bool has_errors(const Checker *c) {
    return c->is_tainted || c->diags->error_count != c->errors_before;
}

static void end_body(Checker *c, Body *body) {
    locals_hide(c, 0);
    settle_integers(c);
    body->routine = c->routines.items[0];
    finish_routine(c, body->routine);
    check_overgrowth(c->types, body->routine->span);
    LIST_EACH (routine, c->routines) {
        if (!routine_is_story(*routine)) continue;
        check_story_rules(c, *routine);
        trace_influence(c, *routine);
    }
    /* Otherwise the function would be left without code, and nobody told. */
    if (c->is_tainted && !c->diags->error_count)
        REPORT(c, E7003, body->routine->span,
               "the compiler failed to check this, which is its own bug");
    body->is_sound = !has_errors(c) && !c->is_template;
    c->sema->nesting--;
}

static Type *nullary_type(Checker *c, Type *result) {
    return type_make(c->types, (Type){.kind = TYPE_POINTER, .count = 1, .parts = &result});
}

/* A builtin or a constructor has no body of its own; as a pointer it is a call of itself. */
static void make_wrapper(Checker *c, Routine *routine) {
    Type *type = routine->type;
    Ir *call = ir_create(c, IR_CALL, routine->span, type_result(type), type->count);
    call->operands[0] = ir_create(c, IR_FUNCTION, routine->span, type, 0);
    call->operands[0]->item.def = c->def;
    call->operands[0]->item.arguments = c->types->unit;
    for (uint32_t i = 0; i + 1 < type->count; i++) {
        Pat *parameter = pat_hidden_binding(c, routine->span, type->parts[i]);
        LIST_ADD(c->arena, routine->parameters, parameter);
        call->operands[i + 1] = ir_local(c, routine->span, parameter->local);
    }
    routine->body = lower_call(c, call);
}

void note_declared_result(Checker *c, Diagnostic *mismatch) {
    if (c->def->kind == DEF_FUNCTION && c->def->item->type)
        diag_note(mismatch, c->def->item->type->span, "the function is declared to return this");
}

static void check_function(Checker *c, Routine *routine) {
    const Item *item = c->def->item;
    Type *type = routine->type =
        type_substitute(c->types, sema_signature(c->types, c->def), c->env.arguments);
    if (type->kind == TYPE_ERROR || (c->def->kind == DEF_FUNCTION && !item->body &&
                                     !(c->def->attributes & ATTRIBUTE_BUILTIN))) {
        routine->type = nullary_type(c, c->types->error);
        routine->body = ir_error(c, routine->span);
        return;
    }
    if (c->def->kind != DEF_FUNCTION || !item->body) {
        make_wrapper(c, routine);
        return;
    }
    check_parameters(c, routine, &item->parameters);
    routine->body = check_expr(c, item->body, type_result(type));
    Type *found = routine->body->type;
    Diagnostic *diag = coerce(c, routine->body, type_result(type));
    note_declared_result(c, diag);
    if (!item->type)
        diag_help(diag, "end the expression with `;`, or declare the result with `-> %s`",
                  diag ? describe(c, found) : "");
}

void check_parameters(Checker *c, Routine *routine, const ParameterList *parameters) {
    for (uint32_t i = 0; i < parameters->count; i++) {
        Pat *pattern = check_pattern(c, parameters->items[i].pattern, routine->type->parts[i]);
        LIST_EACH (local, pattern->locals) {
            const Local *earlier = c->sema->visible[(*local)->name.symbol];
            if (earlier && earlier->routine == routine) {
                diag_note(REPORT(c, E1024, (*local)->name.span, "two parameters are named `%s`",
                                 name_text(c, earlier->name)),
                          earlier->name.span, "the first is here");
            }
        }
        locals_reveal(c, pattern);
        LIST_ADD(c->arena, routine->parameters, pattern);
    }
}

static const Ir *first_non_constant(const Ir *ir) {
    for (uint32_t i = 0; i < ir->count && ir->kind < IR_ASSIGN; i++) {
        if (!ir_is_constant(ir->operands[i])) return first_non_constant(ir->operands[i]);
    }
    return ir;
}

static void require_constant_initializer(Checker *c, Body *body) {
    const Ir *value = body->routine->body;
    if (ir_is_constant(value) || c->is_tainted) return;
    const Ir *cause = first_non_constant(value);
    Diagnostic *diag = REPORT(c, E3010, cause->span, "the value of `%s` is not constant",
                              name_text(c, c->def->name));
    if (cause->kind == IR_CALL)
        diag_label(diag, "this calls something that is not a `const fn`");
    else if (cause->kind != IR_GLOBAL)
        diag_help(diag, "move loops and mutable variables into a `const fn`, and call that");
    body->is_sound = false;
}

void sema_check(Sema *sema, Def *def, Type *const *arguments, Body *body) {
    Checker checker;
    Checker *c = &checker;
    Env env = env_of(def);
    env.arguments = arguments;
    begin_body(c, sema, env, body);
    c->def = body->def = def;
    Routine *routine = c->routine = routine_create(c, def_function_kind(def), def->name.span);
    routine->is_signal = def->attributes & ATTRIBUTE_SIGNAL;
    bool is_constant = def->kind == DEF_CONST || def->kind == DEF_STATIC;
    if (is_constant) {
        Type *type = type_substitute(c->types, def_type(c->types, def), arguments);
        routine->type = nullary_type(c, type);
        routine->body =
            def->item->body ? check_coerced(c, def->item->body, type) : ir_error(c, routine->span);
        if (def->kind == DEF_STATIC && !def->item->is_mut)
            routine->body = lower_handle(c, routine->body);
    } else {
        check_function(c, routine);
    }
    end_body(c, body);
    if (is_constant) require_constant_initializer(c, body);
}

const Ir *constant_initializer(Checker *c, Def *def) {
    Sema *sema = c->sema;
    Body *body = map_get_pointer(&sema->pattern_constants, def->id);
    if (!body) {
        if (sema->nesting >= BODY_NESTING_LIMIT || def->generics.count) return NULL;
        body = NEW(Body);
        LIST_PUSH(sema->kept, body);
        map_put_pointer(&sema->pattern_constants, def->id, body);
        sema_check(sema, def, NULL, body);
    }
    return body->is_sound ? body->routine->body : NULL;
}

bool evaluate_now(Checker *c, const Expr *expr, Value *value) {
    if (c->is_template || !routine_is_story(c->routines.items[0]) || c->sema->nesting > 1)
        return false;
    Checker inner;
    Body body = {0};
    begin_body(&inner, c->sema, c->env, &body);
    Routine *routine = inner.routine = routine_create(&inner, c->routine->kind, expr->span);
    routine->type = nullary_type(&inner, c->types->unit);
    routine->body = check_expr(&inner, expr, NULL);
    routine->type = nullary_type(&inner, routine->body->type);
    /* Only a constant is run, and a constant is not story code. */
    routine->kind = KIND_CONST;
    end_body(&inner, &body);
    bool known = body.is_sound && ir_is_constant(routine->body) && inner.routines.count == 1 &&
                 c->sema->evaluate(c->sema->context, &body, value);
    arena_destroy(&body.arena);
    return known;
}

Type *sema_signature(Types *types, Def *def) {
    if (def->kind == DEF_FUNCTION) return def_type(types, def);
    Def *owner = variant_owner(def);
    uint32_t count = def->variant->fields.count;
    Type **parts = NEW_ARRAY(Type *, MAX(count + 1, GENERIC_LIMIT));
    for (uint32_t i = 0; i < owner->generics.count; i++) parts[i] = owner->generics.items[i]->type;
    parts[count] = type_make(
        types,
        (Type){.kind = TYPE_NAMED, .def = owner, .count = owner->generics.count, .parts = parts});
    for (uint32_t i = 0; i < count; i++) parts[i] = variant_fields(types, def)[i];
    Type *type = type_make(
        types,
        (Type){.kind = TYPE_POINTER, .detail = KIND_CONST, .count = count + 1, .parts = parts});
    memory_free(parts);
    return type;
}

void sema_init(Sema *sema, Types *types, Vm *vm) {
    *sema = (Sema){.types = types,
                   .vm = vm,
                   .visible = NEW_ARRAY(Local *, types->names->symbols.strings.count)};
}

void sema_destroy(Sema *sema) {
    LIST_EACH (body, sema->kept) {
        arena_destroy(&(*body)->arena);
        memory_free(*body);
    }
    LIST_FREE(sema->kept);
    LIST_FREE(sema->influence.edges);
    map_free(&sema->influence.nodes);
    map_free(&sema->assets);
    map_free(&sema->asset_listings);
    map_free(&sema->pattern_constants);
    memory_free(sema->visible);
}
