/* The types of items, and the rules about items that need no look at a body. */
#include "lang/types/lower.h"

static Type *receiver_type(Types *types, Def *function) {
    Def *parent = function->parent;
    if (parent->kind != DEF_IMPL && parent->kind != DEF_TRAIT) {
        diag_report(types->diags, E1021, function->item->parameters.items->pattern->span,
                    "only a function in an `impl` can take `self`");
        return types->error;
    }
    Type *self =
        parent->kind == DEF_IMPL ? def_type(types, parent) : parent->generics.items[0]->type;
    Receiver receiver = function->item->receiver;
    return receiver == RECEIVER_VALUE
               ? self
               : type_reference(types, self, receiver == RECEIVER_MUT_REFERENCE);
}

static Type *function_type(Types *types, Def *def, const Env *env) {
    const Item *item = def->item;
    Type description = {.kind = TYPE_POINTER, .detail = (uint8_t)def_function_kind(def)};
    description.parts = NEW_ARRAY(Type *, item->parameters.count + 1);
    LIST_EACH (parameter, item->parameters) {
        description.parts[description.count++] =
            parameter->type ? lower_type(types, env, parameter->type) : receiver_type(types, def);
    }
    description.parts[description.count++] =
        item->type ? lower_type(types, env, item->type) : types->unit;
    Type *type = type_make(types, description);
    check_overgrowth(types, def->name.span);
    memory_free(description.parts);
    return type;
}

Type *def_type(Types *types, Def *def) {
    if (def->type) return def->type;
    if (def->type_progress == PROGRESS_UNDERWAY) {
        Diagnostic *diag =
            diag_report(types->diags, E2010, def->name.span, "the type `%s` expands into itself",
                        def_name(types->names, def));
        diag_help(diag, "a type that contains itself must be a struct or an enum");
        return types->error;
    }
    def->type_progress = PROGRESS_UNDERWAY;
    Env env = env_of(def);
    def->type = def->kind == DEF_FUNCTION ? function_type(types, def, &env)
                : def->item->type         ? lower_type(types, &env, def->item->type)
                                          : types->error;
    return def->type;
}

Type **variant_fields(Types *types, Def *variant) {
    if (!variant->fields) {
        Env env = env_of(variant);
        variant->fields = ARENA_ARRAY(types->arena, Type *, variant->variant->fields.count);
        for (uint32_t i = 0; i < variant->variant->fields.count; i++) {
            variant->fields[i] = lower_type(types, &env, variant->variant->fields.items[i].type);
        }
    }
    return variant->fields;
}

/* The names of members that could not be attached to a type are kept under one key. */
static uint64_t associated_key(const Type *type, Symbol name) {
    return map_pair(type->kind == TYPE_NAMED ? type->def->id : 0, name);
}

bool may_be_lost(const Types *types, Symbol name) {
    return types->names->has_lost_impl ||
           map_get(&types->associated, associated_key(types->error, name));
}

Def *find_associated(Types *types, Type *type, Symbol name) {
    if (type->kind == TYPE_PARAMETER && type->generic->has_broken_bound) return types->names->error;
    if (type->kind == TYPE_NAMED)
        return map_get_pointer(&types->associated, associated_key(type, name));
    if (!type_is_flexible(type) && !type_implements(types, type, KNOWN_INTEGER)) return NULL;
    const Binding *method = scope_find(types->names, types->names->known[KNOWN_INTEGER]->members,
                                       NAMESPACE_VALUE, name);
    return method ? method->def : NULL;
}

void check_associated_privacy(Types *types, const Env *env, const Def *def, Span span) {
    if (def->kind == DEF_ERROR || def->is_pub || scope_is_within(env->scope, def->scope->module))
        return;
    Diagnostic *diag = diag_report(types->diags, E1017, span, "the %s `%s` is private",
                                   def_noun(def), def_name(types->names, def));
    if (!def->is_std)
        diag_note(diag, def->name.span, "write `pub` before it to use it from outside");
}

void offer_associated(Types *types, const Type *type, NearMiss *search) {
    if (types->diags->error_count > SEARCHED_REPORTS) return;
    LIST_EACH (each, types->associated_defs) {
        const Def *def = *each;
        if (type->kind != TYPE_NAMED || def->parent->type->def != type->def ||
            (def->is_std && !def->is_pub))
            continue;
        near_miss_offer(search, str_from(def_name(types->names, def)));
    }
}

static Def *resolve_trait(Types *types, const Env *env, const TypeExpr *syntax) {
    Def *def = syntax->kind == TYPE_EXPR_PATH
                   ? resolve_path(types, env, &syntax->path, NAMESPACE_TYPE).def
                   : NULL;
    if (def && def->kind == DEF_TRAIT) return def;
    if (!def || def->kind != DEF_ERROR) {
        diag_help(diag_report(types->diags, E2008, syntax->span, "`%.*s` is not a trait",
                              STR_ARG(sources_text(types->diags->sources, syntax->span))),
                  "the traits are `Eq`, `Integer`, `RandChoose`, `Asset`, `ToText`, `Step`, "
                  "`Shader`, `ShaderArg` and `Vector`");
    }
    return NULL;
}

static void describe_generic(Types *types, Def *def, Generic *generic) {
    Env env = env_of(def);
    const GenericExpr *syntax = generic->syntax;
    if (!syntax) {
        generic->bounds = trait_bit(def->known);
    } else if (syntax->const_type) {
        generic->const_type = lower_type(types, &env, syntax->const_type);
        if (generic->const_type->kind != TYPE_PARAMETER &&
            type_implements(types, generic->const_type, KNOWN_INTEGER))
            return;
        diag_report(types->diags, E2001, syntax->const_type->span,
                    "a const parameter must have an integer type");
        generic->const_type = types->error;
    } else {
        LIST_EACH (bound, syntax->bounds) {
            const Def *trait = resolve_trait(types, &env, *bound);
            if (trait && trait->known)
                generic->bounds |= trait_bit(trait->known);
            else
                generic->has_broken_bound = true;
        }
    }
}

static void check_impl(Types *types, Def *impl) {
    Type *subject = def_type(types, impl);
    if (impl->item->trait) {
        Env env = env_of(impl);
        const Def *trait = resolve_trait(types, &env, impl->item->trait);
        if (!trait) return;
        Diagnostic *diag = diag_report(types->diags, E1023, impl->item->trait->span,
                                       "a game cannot implement a trait");
        if (trait->known == KNOWN_EQ)
            diag_help(diag,
                      "`Eq` is automatic for any type whose parts have it; remove this `impl`");
    } else if (subject->kind != TYPE_NAMED && subject->kind != TYPE_ERROR) {
        diag_help(diag_report(types->diags, E1022, impl->name.span, "`%s` cannot have an `impl`",
                              type_name(types, subject)),
                  "only structs and enums can; wrap it in a struct, or write free functions");
    }
}

static void attach_member(Types *types, Def *member) {
    const Type *subject = def_type(types, member->parent);
    if (member->kind == DEF_ERROR) subject = types->error;
    uint64_t key = associated_key(subject, member->name.symbol);
    if (subject->kind != TYPE_NAMED) {
        map_put(&types->associated, key, 1);
        return;
    }
    if (member->name.symbol == SYM_UNDERSCORE) return;
    const Def *taken = map_get_pointer(&types->associated, key);
    if (taken) {
        diag_note(diag_report(types->diags, E1014, member->name.span,
                              "`%s` already has an item `%s`", def_name(types->names, subject->def),
                              def_name(types->names, member)),
                  taken->name.span, "first defined here");
        return;
    }
    map_put_pointer(&types->associated, key, member);
    LIST_PUSH(types->associated_defs, member);
}

static bool suits_shader(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return suits_shader(type->parts[0]) &&
               (type->parts[1]->kind != TYPE_CONSTANT || type->parts[1]->value > 0);
    if (type->kind == TYPE_MACHINE) return type->detail == REP_I32 || type->detail == REP_U32;
    if (type->kind != TYPE_NAMED) return type->kind == TYPE_BOOL || type->kind == TYPE_ERROR;
    Known known = type->def->known;
    return known == KNOWN_DECIMAL || known == KNOWN_RAT ||
           (known >= KNOWN_COLOR && known <= KNOWN_DURATION) ||
           type->def->attributes & ATTRIBUTE_SHADER_ARG ||
           (type_is_plain_enum(type) && type->def->variants.count);
}

static void check_shader_argument(Types *types, Def *def) {
    bool is_generic = false;
    LIST_EACH (generic, def->generics) is_generic |= !(*generic)->const_type;
    if (is_generic || def->variant->style != FIELDS_NAMED || !def->has_fields) {
        diag_report(types->diags, E3025, def->name.span, "a `#[shader_arg]` struct %s",
                    is_generic ? "cannot have type parameters" : "needs named fields");
        return;
    }
    for (uint32_t i = 0; i < def->variant->fields.count; i++) {
        const Type *type = variant_fields(types, def)[i];
        if (suits_shader(type)) continue;
        Diagnostic *diag = diag_report(types->diags, E3026, def->variant->fields.items[i].name.span,
                                       "a shader cannot be given `%s`", type_name(types, type));
        diag_help(
            diag,
            "it takes `bool`, `i32`, `u32`, `Decimal`, `Rat`, `Color`, `Point`, `Offset`, `Size`, "
            "`Anchor`, `Angle`, `Duration`, "
            "enums without fields, other `#[shader_arg]` structs, and non-empty arrays of these");
    }
}

static void check_constant(Types *types, Def *def) {
    Type *type = def_type(types, def);
    const char *name = def_name(types->names, def);
    Span span = def->item->type->span;
    if (type_holds(types, type, HOLDS_REFERENCE)) {
        diag_help(
            diag_report(types->diags, E3012, span, "the type of `%s` contains a reference", name),
            "hold the value itself; copying it is cheap");
    } else if (def->item->is_mut) {
        if (type_holds(types, type, HOLDS_INFINITE))
            report_infinite(types, span, type,
                            str_format(types->arena, "the story variable `%s`", name));
    } else if (def->kind == DEF_STATIC && type->kind != TYPE_ERROR &&
               !type_is(type, KNOWN_SETTING) && !type_is(type, KNOWN_META)) {
        diag_help(diag_report(types->diags, E3011, def->name.span,
                              "a plain `static` must be a `Setting` or a `Meta`"),
                  "write `static mut` for a story variable, or `const` for a fixed value");
    }
}

static void check_entry(Types *types, Def *def) {
    const Type *signature = def_type(types, def);
    for (uint32_t i = 0; i < signature->count; i++) {
        if (!type_holds(types, signature->parts[i], HOLDS_TEXT)) continue;
        const TypeExpr *written =
            i + 1 < signature->count ? def->item->parameters.items[i].type : def->item->type;
        diag_help(diag_report(types->diags, E3009, written ? written->span : def->name.span,
                              "an entry scene cannot take or return `Text`"),
                  "saves record these values; use an enum, and choose the words from it");
    }
}

static void check_item(Types *types, Def *def) {
    bool lacks_value =
        def->kind == DEF_CONST ? !def->item->body : def->kind == DEF_ALIAS && !def->item->type;
    if (lacks_value && def->parent->kind != DEF_TRAIT) {
        diag_report(types->diags, E1011, def->name.span, "the %s `%s` lacks `= ...`", def_noun(def),
                    def_name(types->names, def));
    }
    if (def->variant) variant_fields(types, def);
    if (def->kind == DEF_FUNCTION || def->kind == DEF_ALIAS) def_type(types, def);
    if (def->kind == DEF_CONST || def->kind == DEF_STATIC) check_constant(types, def);
    if (def->variant && def->attributes & ATTRIBUTE_SHADER_ARG) check_shader_argument(types, def);
    if (def->attributes & ATTRIBUTE_ENTRY) check_entry(types, def);
}

void check_items(Types *types) {
    Names *names = types->names;
    LIST_EACH (def, names->defs) {
        LIST_EACH (each, (*def)->generics) {
            Generic *generic = *each;
            generic->type = type_make(types, (Type){.kind = TYPE_PARAMETER, .generic = generic});
            /* For now it is enough to tell const parameters from the others. */
            if (generic->syntax && generic->syntax->const_type) generic->const_type = types->error;
        }
    }
    LIST_EACH (def, names->defs) {
        for (uint32_t i = def_inherited_generics(*def); i < (*def)->generics.count; i++)
            describe_generic(types, *def, (*def)->generics.items[i]);
    }
    LIST_EACH (def, names->defs) {
        if ((*def)->kind == DEF_IMPL)
            check_impl(types, *def);
        else if ((*def)->parent && (*def)->parent->kind == DEF_IMPL)
            attach_member(types, *def);
    }
    LIST_EACH (def, names->defs) {
        check_item(types, *def);
        check_overgrowth(types, (*def)->name.span);
    }
    LIST_EACH (obligation, types->obligations) obligation_check(types, *obligation);
}
