/* Paths as values. */
#include "lang/sema/checker.h"

Ir *ir_item(Checker *c, IrKind kind, Span span, Type *type, Def *def, Type *arguments) {
    Ir *ir = ir_create(c, kind, span, type, 0);
    ir->item.def = def;
    ir->item.arguments = arguments;
    return ir;
}

Ir *instantiate(Checker *c, Def *def, Type *owner, const Segment *segment, Span span) {
    Types *types = c->types;
    IrKind kind = def->kind == DEF_FUNCTION ? IR_FUNCTION : IR_ITEM;
    Def *parent = def->parent;
    uint32_t inherited = def_inherited_generics(def);
    Type *arguments[GENERIC_LIMIT];
    arguments[0] = types->error;
    for (uint32_t i = 0; i < inherited; i++) arguments[i] = infer_fresh(&c->infer, span);
    if (owner) {
        Type *subject = parent->kind == DEF_IMPL
                            ? type_substitute(types, def_type(types, parent), arguments)
                            : arguments[0];
        c->infer.span = span;
        if (!infer_unify(&c->infer, subject, owner)) return NULL;
    }
    lower_arguments(types, &c->env, def, segment, inherited, arguments);
    require_bounds(types, &c->env, def, arguments, span);
    Type *tuple =
        def->generics.count ? type_tuple(types, arguments, def->generics.count) : types->unit;
    return ir_item(c, kind, span, type_substitute(types, def_type(types, def), arguments), def,
                   tuple);
}

Def *resolved_variant(Checker *c, Resolution named, const Path *path, Type **type) {
    const Segment *last = &LIST_LAST(path->segments);
    Def *def = named.def;
    if (!def) return NULL;
    if (def->kind == DEF_VARIANT) {
        *type = named.owner
                    ? named.owner
                    : resolution_type(c->types, &c->env, (Resolution){.def = def->parent}, last);
        return def;
    }
    if (def->kind != DEF_STRUCT && def->kind != DEF_ALIAS && def->kind != DEF_IMPL) return NULL;
    *type = resolution_type(c->types, &c->env, named, last);
    bool is_struct = (*type)->kind == TYPE_NAMED && (*type)->def->kind == DEF_STRUCT;
    return is_struct && (!type_is_opaque(*type) || c->def->is_std) ? (*type)->def : NULL;
}

/* A call, so that it is no place that could be changed, and the UI learns that it was read. */
static Ir *read_shown(Checker *c, Def *variable, Span span) {
    Types *types = c->types;
    Def *reader = types->names->known[KNOWN_SHOWN_VARIABLE];
    Type *type = def_type(types, variable);
    Ir *callee =
        ir_item(c, IR_FUNCTION, span, type_substitute(types, def_type(types, reader), &type),
                reader, type_tuple(types, &type, 1));
    return ir_binary(c, IR_CALL, span, type, callee,
                     ir_integer(c, span, types->machine[REP_U32], variable->index));
}

static Ir *check_static(Checker *c, Def *def, Span span) {
    Type *type = def_type(c->types, def);
    const char *name = name_text(c, def->name);
    if (!def->item->is_mut) {
        if (type_is(type, KNOWN_META) && c->routine->kind == KIND_CONST) {
            diag_help(REPORT(c, E3013, span, "const code cannot use the meta field `%s`", name),
                      "the story writes it with `.write(..)`, and system code reads it");
        }
        return ir_item(c, IR_ITEM, span, type, def, c->types->unit);
    }
    if (def->attributes & ATTRIBUTE_WORK && def->scope->module != c->def->scope->module) {
        diag_help(REPORT(c, E3029, span, "the work variable `%s` is used outside its module", name),
                  "it is reset on leaving that module; pass its value, or remove `#[work]`");
    }
    if (def->attributes & ATTRIBUTE_SHOWN && c->routine->kind == KIND_FN)
        return read_shown(c, def, span);
    if (!routine_is_story(c->routine)) {
        Diagnostic *diag =
            REPORT(c, E3007, span, "only story code can use the story variable `%s`", name);
        if (!c->routine->outer && c->def->kind != DEF_FUNCTION)
            diag_help(diag, "it has no value until the story runs; share a `const` instead");
        else if (c->routine->kind == KIND_TASK)
            diag_help(diag, "tasks are blind to the story; let the scene choose which to request");
        else if (c->routine->kind == KIND_CONST &&
                 type_result(c->routine->type) != c->types->render->parts[0])
            diag_help(diag, "pass its value in as an argument, or make this a `pushdown fn`");
        else if (c->routine->kind == KIND_CONST)
            diag_help(diag,
                      "renders cannot see the story; let the story choose: `render = if %s { a } "
                      "else { b }`",
                      name);
        else
            diag_help(diag, "make this a `pushdown fn` or, to show the variable to the player, "
                            "mark it `#[shown]`");
    }
    return ir_item(c, IR_GLOBAL, span, type, def, c->types->unit);
}

static Ir *check_constructor(Checker *c, Def *variant, Type *type, Span span) {
    if (type->kind == TYPE_ERROR) return ir_error(c, span);
    if (variant->variant->style == FIELDS_UNIT) {
        Ir *unit = ir_create(c, IR_RECORD, span, type, 0);
        unit->record.tag = variant->index;
        return unit;
    }
    Type *signature = type_substitute(c->types, sema_signature(c->types, variant), type->parts);
    return ir_item(c, IR_FUNCTION, span, signature, variant,
                   type_tuple(c->types, type->parts, type->count));
}

static Ir *check_item_value(Checker *c, Resolution named, const Expr *expr, bool is_callee) {
    Def *def = named.def;
    Ir *ir = instantiate(c, def, named.owner, &LIST_LAST(expr->path.segments), expr->span);
    if (!ir) {
        REPORT(c, E1016, expr->span, "`%s` belongs to `%s`, not to `%s`", name_text(c, def->name),
               describe(c, def_type(c->types, def->parent)), describe(c, named.owner));
        return ir_error(c, expr->span);
    }
    if (!is_callee && def->attributes & ATTRIBUTE_SIGNAL) return signal_as_value(c, ir);
    if (is_callee || def->known < KNOWN_ASSET) return ir;
    DiagCode code = def->known <= KNOWN_SYSTEM_FONT  ? E2028
                    : def->known == KNOWN_NAV_START  ? E2027
                    : scene_builtin_code(def->known) ? scene_builtin_code(def->known)
                                                     : E4007;
    REPORT(c, code, expr->span, "`%s` can only be called directly", name_text(c, def->name));
    return ir_error(c, expr->span);
}

static Resolution resolve_value(Checker *c, const Path *path) {
    Names *names = c->types->names;
    Symbol head = path->segments.items->name.symbol;
    Env env = c->env;
    NearMiss search = {.word = names->symbols.strings.items[head]};
    if (path->segments.count == 1 && c->diags->error_count < SEARCHED_REPORTS &&
        !scope_lookup(names, env.scope, NAMESPACE_VALUE, head)) {
        LIST_EACH (local, c->locals)
            near_miss_offer(&search, names->symbols.strings.items[(*local)->name.symbol]);
        env.local = &search;
    }
    return resolve_path(c->types, &env, path, NAMESPACE_VALUE);
}

Ir *check_path(Checker *c, const Expr *expr, bool is_callee) {
    const Path *path = &expr->path;
    const Segment *last = &LIST_LAST(path->segments);
    Local *local = path->segments.count == 1 && !last->arguments.count
                       ? local_find(c, last->name.symbol)
                       : NULL;
    if (local) {
        OBSERVE(c->types, local, last->name, local);
        return ir_local(c, expr->span, local);
    }
    Resolution named = resolve_value(c, path);
    if (named.generic && named.generic->const_type) {
        Type *type = named.generic->const_type;
        if (!c->env.arguments) return ir_create(c, IR_VALUE, expr->span, type, 0);
        return ir_integer(c, expr->span, type, c->env.arguments[named.generic->index]->value);
    }
    Def *def = named.def;
    if (def && def->kind == DEF_ERROR) return ir_error(c, expr->span);
    if (def && def->kind == DEF_STATIC) return check_static(c, def, expr->span);
    if (def && (def->kind == DEF_FUNCTION || def->kind == DEF_CONST))
        return check_item_value(c, named, expr, is_callee);
    Type *type = NULL;
    Def *variant = resolved_variant(c, named, path, &type);
    if (variant && variant->variant->style != FIELDS_NAMED)
        return check_constructor(c, variant, type, expr->span);
    if (type && type->kind == TYPE_ERROR) return ir_error(c, expr->span);
    Diagnostic *diag = REPORT(c, E2009, expr->span, "expected a value, found the %s `%s`",
                              def ? def_noun(def) : "type parameter", name_text(c, last->name));
    if (def && def->kind == DEF_ENUM && def->variants.count)
        diag_help(diag, "name one of its variants, such as `%s::%s`", name_text(c, last->name),
                  name_text(c, def->variants.items[0]->name));
    if (variant)
        diag_help(diag, "give its fields: `%.*s { ... }`", STR_ARG(written(c, expr->span)));
    return ir_error(c, expr->span);
}
