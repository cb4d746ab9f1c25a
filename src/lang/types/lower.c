/* Written types, and the paths in them and in expressions. */
#include "lang/types/lower.h"

#include "lang/types/observer.h"

static Type *generic_type(const Env *env, const Generic *generic) {
    return env->arguments ? env->arguments[generic->index] : generic->type;
}

static Resolution resolve_first(Types *types, const Env *env, Lookup lookup, Name name) {
    LIST_EACH (generic, env->owner->generics) {
        if ((*generic)->name.symbol == name.symbol) return (Resolution){.generic = *generic};
    }
    if (name.symbol != SYM_SELF_TYPE)
        return (Resolution){.def = resolve_head(types->names, lookup, name)};
    if (env->owner->parent && env->owner->parent->kind == DEF_IMPL)
        return (Resolution){.def = env->owner->parent};
    if (lookup.quiet) return (Resolution){0};
    diag_help(
        diag_report(types->diags, E1021, name.span, "`Self` has no meaning outside an `impl`"),
        "write the name of the type");
    return (Resolution){.def = types->names->error};
}

static Def *resolve_on_type(Types *types, const Env *env, Type *owner, Name name) {
    Names *names = types->names;
    if (owner->kind == TYPE_ERROR) return names->error;
    Scope *variants = owner->kind == TYPE_NAMED ? owner->def->members : NULL;
    const Binding *variant =
        variants ? scope_find(names, variants, NAMESPACE_VALUE, name.symbol) : NULL;
    if (variant) return variant->def;
    Def *def = find_associated(types, owner, name.symbol);
    if (def) {
        check_associated_privacy(types, env, def, name.span);
        return def;
    }
    if (may_be_lost(types, name.symbol)) return names->error;
    const char *text = symbol_text(&names->symbols, name.symbol);
    Diagnostic *diag = diag_report(
        types->diags, E1016, name.span, "`%s` has no %s `%s`",
        owner->kind == TYPE_NAMED ? def_name(names, owner->def) : type_name(types, owner),
        variants ? "variant or associated item" : "associated item", text);
    NearMiss search = {.word = str_from(text)};
    offer_associated(types, owner, &search);
    if (variants && types->diags->error_count <= SEARCHED_REPORTS) {
        LIST_EACH (binding, variants->listed)
            near_miss_offer(&search, names->symbols.strings.items[(*binding)->name]);
    }
    if (!diag_near_miss(diag, name.span, &search) && owner->kind == TYPE_MACHINE)
        diag_help(diag, "integers have only `into` and `saturate`; write a limit as a number");
    return names->error;
}

static Resolution resolve_segment(Types *types, const Env *env, Lookup lookup, Resolution parent,
                                  const Segment *segment) {
    if (!parent.def && !parent.generic && !parent.owner) return parent;
    if (parent.def && (parent.def->kind == DEF_MODULE || parent.def->kind == DEF_TRAIT ||
                       parent.def->kind == DEF_ERROR)) {
        return (Resolution){.def = resolve_member(types->names, lookup, parent.def, segment->name)};
    }
    const Binding *variant =
        parent.def && parent.def->kind == DEF_ENUM
            ? scope_find(types->names, parent.def->members, NAMESPACE_VALUE, segment->name.symbol)
            : NULL;
    /* In a signature, `Option::None` is wrong for being a variant, whatever its arguments. */
    if (variant && !env->infer) return (Resolution){.def = variant->def};
    /* The arguments of `Enum::Variant::<T>` are the enum's. */
    const Segment *written = variant && !segment[-1].arguments.count ? segment : segment - 1;
    Type *owner = resolution_type(types, env, parent, written);
    if (parent.generic && segment->name.symbol == SYM_OUTPUT &&
        parent.generic->bounds & trait_bit(KNOWN_STEP)) {
        return (Resolution){
            .owner = type_make(types, (Type){.kind = TYPE_OUTPUT, .count = 1, .parts = &owner})};
    }
    return (Resolution){.def = resolve_on_type(types, env, owner, segment->name), .owner = owner};
}

Resolution resolve_path(Types *types, const Env *env, const Path *path, Namespace space) {
    Lookup lookup = {.scope = env->scope, .code = E1016, .local = env->local};
    Resolution resolution = {0};
    LIST_EACH (segment, path->segments) {
        bool is_first = segment == path->segments.items;
        bool is_last = segment == &LIST_LAST(path->segments);
        Resolution parent = resolution;
        /* What is only in the other namespace is returned, for the caller to say what it is. */
        for (int attempt = is_last && !parent.owner ? 0 : 2; attempt < 3; attempt++) {
            lookup.space = !is_last ? NAMESPACE_TYPE : attempt == 1 ? !space : space;
            lookup.quiet = attempt < 2;
            if (attempt == 1 && segment->name.symbol == SYM_SELF) continue;
            resolution = is_first ? resolve_first(types, env, lookup, segment->name)
                                  : resolve_segment(types, env, lookup, parent, segment);
            if (resolution.def || resolution.generic || resolution.owner) break;
        }
        OBSERVE(types, segment, env, path, segment->name, parent, resolution);
    }
    return resolution;
}

static Type *lower_argument(Types *types, const Env *env, const TypeExpr *syntax,
                            bool wants_constant) {
    if (syntax->kind == TYPE_EXPR_INFER || syntax->kind == TYPE_EXPR_ERROR || !wants_constant)
        return lower_type(types, env, syntax);
    if (syntax->kind == TYPE_EXPR_CONSTANT) return lower_constant(types, env, syntax->value, false);
    if (syntax->kind == TYPE_EXPR_PATH) {

        Resolution named = env_has_local(env, &syntax->path)
                               ? (Resolution){.def = types->names->error}
                               : resolve_path(types, env, &syntax->path, NAMESPACE_VALUE);
        bool is_value =
            named.generic
                ? named.generic->const_type != NULL
                : named.def && (named.def->kind == DEF_ERROR ||
                                (named.def->kind >= DEF_FUNCTION && named.def->kind <= DEF_STATIC));
        if (is_value)
            return lower_constant(
                types, env, &(Expr){.kind = EXPR_PATH, .span = syntax->span, .path = syntax->path},
                false);
    }
    diag_report(types->diags, E2007, syntax->span, "expected an integer constant, found a type");
    return types->error;
}

static bool check_count(Types *types, const Env *env, const Def *def, const Segment *segment,
                        uint32_t wanted) {
    uint32_t given = segment->arguments.count;
    if (given == wanted || (!given && env->infer)) return true;
    Diagnostic *diag = diag_report(types->diags, E2005, segment->name.span,
                                   "`%s` takes %u generic argument%s, but %u %s given",
                                   def_name(types->names, def), wanted, wanted == 1 ? "" : "s",
                                   given, given == 1 ? "is" : "are");
    if (def->kind == DEF_PRIMITIVE && wanted)
        diag_help(diag, "give the least and the greatest value: `Int<0, 100>`");
    else if (!def->is_std && def->name.span.start)
        diag_note(diag, def->name.span, "declared here");
    return false;
}

void lower_arguments(Types *types, const Env *env, const Def *def, const Segment *segment,
                     uint32_t first, Type **arguments) {
    bool counted = check_count(types, env, def, segment, def->generics.count - first);
    for (uint32_t i = first; i < def->generics.count; i++) {
        Type *const_type = def->generics.items[i]->const_type;
        if (!counted || !segment->arguments.count) {
            arguments[i] = counted ? infer_fresh(env->infer, segment->name.span) : types->error;
            continue;
        }
        const TypeExpr *syntax = segment->arguments.items[i - first];
        Type *argument = arguments[i] = lower_argument(types, env, syntax, const_type != NULL);
        Interval range;
        if (const_type && argument->kind == TYPE_CONSTANT && type_interval(const_type, &range) &&
            (argument->value < range.low || argument->value > range.high)) {
            diag_report(types->diags, E2013, syntax->span, "%s does not fit in `%s`",
                        type_name(types, argument), type_name(types, const_type));
            arguments[i] = types->error;
        }
    }
}

void require_bounds(Types *types, const Env *env, const Def *def, Type *const *arguments,
                    Span span) {
    LIST_EACH (generic, def->generics) {
        for (uint64_t bounds = (*generic)->bounds; bounds; bounds &= bounds - 1) {
            Obligation obligation = {arguments[(*generic)->index],
                                     KNOWN_EQ + __builtin_ctzll(bounds), span};
            if (env->infer)
                LIST_ADD(env->infer->arena, env->infer->obligations, obligation);
            else
                LIST_PUSH(types->obligations, obligation);
        }
    }
}

static Type *lower_int(Types *types, const Env *env, const Def *def, const Segment *segment) {
    if (!check_count(types, env, def, segment, 2)) return types->error;
    Type *bounds[2];
    for (int i = 0; i < 2; i++) {
        bounds[i] = segment->arguments.count
                        ? lower_argument(types, env, segment->arguments.items[i], true)
                        : infer_fresh(env->infer, segment->name.span);
        if (bounds[i]->kind == TYPE_ERROR) return types->error;
        if (bounds[i]->kind == TYPE_CONSTANT &&
            (bounds[i]->value < INT64_MIN || bounds[i]->value > INT64_MAX)) {
            diag_report(types->diags, E2004, segment->arguments.items[i]->span,
                        "the bounds of an `Int` must fit in `i64`");
            return types->error;
        }
    }
    return type_make(types, (Type){.kind = TYPE_INT, .count = 2, .parts = bounds});
}

Type *resolution_type(Types *types, const Env *env, Resolution resolution, const Segment *segment) {
    Def *def = resolution.def;
    const char *name = symbol_text(&types->names->symbols, segment->name.symbol);
    if (!def && !resolution.generic) return resolution.owner;
    if (!def) {
        if (resolution.generic->const_type)
            diag_report(types->diags, E2006, segment->name.span,
                        "expected a type, found the const parameter `%s`", name);
        else if (segment->arguments.count)
            diag_report(types->diags, E2005, segment->name.span, "`%s` takes no generic arguments",
                        name);
        else
            return generic_type(env, resolution.generic);
        return types->error;
    }
    switch (def->kind) {
    case DEF_ERROR: return types->error;
    case DEF_IMPL: return type_substitute(types, def_type(types, def), env->arguments);
    case DEF_PRIMITIVE:
        if (def->index == REP_INT) return lower_int(types, env, def, segment);
        if (!check_count(types, env, def, segment, 0)) return types->error;
        return def->index < REP_INT ? types->machine[def->index] : types->boolean;
    case DEF_STRUCT:
    case DEF_ENUM:
    case DEF_ALIAS: {
        Type *arguments[GENERIC_LIMIT];
        lower_arguments(types, env, def, segment, 0, arguments);
        require_bounds(types, env, def, arguments, segment->name.span);
        if (def->kind == DEF_ALIAS) return type_substitute(types, def_type(types, def), arguments);
        return type_make(types, (Type){.kind = TYPE_NAMED,
                                       .def = def,
                                       .count = def->generics.count,
                                       .parts = arguments});
    }
    default:
        diag_report(types->diags, E2006, segment->name.span, "expected a type, found the %s `%s`",
                    def_noun(def), name);
        return types->error;
    }
}

/* A tuple's parts; or a function's parameters and result. */
static Type *lower_compound(Types *types, const Env *env, const TypeExpr *syntax) {
    Type description = {.kind = TYPE_TUPLE, .parts = NEW_ARRAY(Type *, syntax->parts.count + 1)};
    LIST_EACH (part, syntax->parts)
        description.parts[description.count++] = lower_type(types, env, *part);
    if (syntax->kind != TYPE_EXPR_TUPLE) {
        description.kind = syntax->kind == TYPE_EXPR_POINTER ? TYPE_POINTER : TYPE_CLOSURE;
        description.detail = (uint8_t)syntax->function_kind;
        description.parts[description.count++] =
            syntax->inner ? lower_type(types, env, syntax->inner) : types->unit;
    }
    Type *type = type_make(types, description);
    memory_free(description.parts);
    return type;
}

static Type *lower_unchecked(Types *types, const Env *env, const TypeExpr *syntax) {
    switch (syntax->kind) {
    case TYPE_EXPR_ERROR: return types->error;
    case TYPE_EXPR_INFER:
        if (env->infer) return infer_fresh(env->infer, syntax->span);
        diag_help(diag_report(types->diags, E2011, syntax->span,
                              "`_` cannot stand for a type in an item's signature"),
                  "write the type out");
        return types->error;
    case TYPE_EXPR_CONSTANT:
        diag_report(types->diags, E2006, syntax->span, "expected a type, found a constant");
        return types->error;
    case TYPE_EXPR_PATH:
        return resolution_type(types, env, resolve_path(types, env, &syntax->path, NAMESPACE_TYPE),
                               &LIST_LAST(syntax->path.segments));
    case TYPE_EXPR_REFERENCE:
        return type_reference(types, lower_type(types, env, syntax->inner), syntax->is_mut);
    case TYPE_EXPR_ARRAY: {
        Type *element = lower_type(types, env, syntax->inner);
        return type_array(types, element, lower_constant(types, env, syntax->value, false));
    }
    default: return lower_compound(types, env, syntax);
    }
}

Type *lower_type(Types *types, const Env *env, const TypeExpr *syntax) {
    /* Aliases can nest where the syntax does not. */
    Type *type = types->error;
    if (++types->depth <= NESTING_LIMIT)
        type = lower_unchecked(types, env, syntax);
    else
        types->overgrown = true;
    types->depth--;
    check_overgrowth(types, syntax->span);
    return type;
}

static void report_impossible(Types *types, const Type *type, Span span) {
    if (type->kind == TYPE_INT) {
        diag_help(
            diag_report(types->diags, E2004, span, "`%s` has no values", type_name(types, type)),
            "the lower bound comes first");
    } else {
        diag_report(types->diags, E2003, span, "an array's length must be from 0 to %d, not %s",
                    LIST_LENGTH_LIMIT, type_name(types, type->parts[1]));
    }
}

void check_overgrowth(Types *types, Span span) {
    if (types->impossible) report_impossible(types, types->impossible, span);
    types->impossible = NULL;
    if (!types->overgrown) return;
    types->overgrown = false;
    diag_help(diag_report(types->diags, E2040, span, "a type here is too large to work out"),
              "a type may have %d parts, and its constants must fit in 128 bits; a struct counts "
              "as one part",
              TYPE_SIZE_LIMIT);
}
