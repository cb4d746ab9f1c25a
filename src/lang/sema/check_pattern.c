/* Typing patterns, with Rust's default binding modes. */
#include "lang/sema/checker.h"

typedef enum { BIND_VALUE, BIND_REFERENCE, BIND_MUT_REFERENCE } BindingMode;

typedef struct {
    Checker *c;
    Span whole;
    LocalList bound;   /* So far, on the way to here. */
    LocalList *shared; /* Within a later alternative: the locals of the first. */
} Binder;

static Pat *check_part(Binder *binder, const Pattern *pattern, Type *type, BindingMode mode);

Pat *pat_create(Checker *c, PatKind kind, Span span, Type *type, uint32_t count) {
    Pat *pat = ARENA_NEW(c->arena, Pat);
    *pat = (Pat){.kind = kind,
                 .span = span,
                 .type = type,
                 .count = count,
                 .parts = ARENA_ARRAY(c->arena, Pat *, count)};
    return pat;
}

Pat *pat_hidden_binding(Checker *c, Span span, Type *type) {
    Pat *pat = pat_create(c, PAT_BIND, span, type, 0);
    pat->local = local_create(c, (Name){.span = span}, type);
    pat->local->is_hidden = true;
    LIST_ADD(c->arena, pat->locals, pat->local);
    return pat;
}

static Local *find_bound(const LocalList *list, uint32_t first, Symbol name) {
    for (uint32_t i = first; i < list->count; i++) {
        if (list->items[i]->name.symbol == name) return list->items[i];
    }
    return NULL;
}

static Pat *check_binding(Binder *binder, const Pattern *pattern, Type *type, BindingMode mode) {
    Checker *c = binder->c;
    Name name = pattern->path.segments.items->name;
    bool borrows = mode != BIND_VALUE && !pattern->is_mut;
    Type *bound_type = borrows ? type_reference(c->types, type, mode == BIND_MUT_REFERENCE) : type;
    /* A copy gets a type of its own, so that what is later asked of it stays with it. */
    if (type_is_flexible(bound_type))
        bound_type = flexible_copy(c, type, !pattern->is_mut, name.span);
    Pat *pat = pat_create(c, PAT_BIND, pattern->span, type, 0);
    if (binder->bound.count >= MEMBER_LIMIT) {
        REPORT(c, E2040, binder->whole, "this pattern binds more than %d names", MEMBER_LIMIT);
        pat->kind = PAT_WILD;
        return pat;
    }
    const Local *repeated = find_bound(&binder->bound, 0, name.symbol);
    if (repeated)
        diag_note(REPORT(c, E1024, name.span, "this pattern binds `%s` twice", name_text(c, name)),
                  repeated->name.span, "first bound here");
    pat->local = binder->shared ? find_bound(binder->shared, 0, name.symbol) : NULL;
    if (!pat->local) {
        pat->local = local_create(c, name, bound_type);
        pat->local->is_mut = pattern->is_mut;
        pat->local->borrows = borrows;
        if (pattern->is_mut) note_counter(c, bound_type, name.span, false);
    } else if (pat->local->borrows != borrows ||
               !infer_unify(&c->infer, pat->local->type, bound_type)) {
        report_mismatch(c, name.span, pat->local->type, bound_type);
    }
    OBSERVE(c->types, local, name, pat->local);
    LIST_ADD(c->arena, binder->bound, pat->local);
    return pat;
}

static void report_unshared(Checker *c, const LocalList *these, uint32_t first,
                            const LocalList *those, uint32_t those_first, Span lacking) {
    for (uint32_t i = first; i < these->count; i++) {
        Name name = these->items[i]->name;
        if (find_bound(those, those_first, name.symbol)) continue;
        diag_note(
            REPORT(c, E1025, lacking, "this alternative does not bind `%s`", name_text(c, name)),
            name.span, "another binds it here");
    }
}

static Pat *check_alternatives(Binder *binder, const Pattern *pattern, Type *type,
                               BindingMode mode) {
    Checker *c = binder->c;
    Pat *pat = pat_create(c, PAT_OR, pattern->span, type, pattern->parts.count);
    uint32_t before = binder->bound.count;
    LocalList *outer_shared = binder->shared;
    LocalList first = {0};
    LocalList all = {0};
    for (uint32_t i = 0; i < pat->count; i++) {
        binder->bound.count = before;
        pat->parts[i] = check_part(binder, pattern->parts.items[i].pattern, type, mode);
        for (uint32_t k = before; i == 0 && k < binder->bound.count; k++)
            LIST_ADD(c->arena, first, binder->bound.items[k]);
        report_unshared(c, &first, 0, &binder->bound, before, pat->parts[i]->span);
        report_unshared(c, &binder->bound, before, &first, 0, pat->parts[0]->span);
        /* A name that the first lacks is bound all the same, so that its uses are not errors. */
        for (uint32_t k = before; k < binder->bound.count; k++) {
            Local *local = binder->bound.items[k];
            if (all.count < MEMBER_LIMIT && !find_bound(&all, 0, local->name.symbol))
                LIST_ADD(c->arena, all, local);
        }
        binder->shared = &first;
    }
    binder->shared = outer_shared;
    binder->bound.count = before;
    LIST_EACH (local, all) LIST_ADD(c->arena, binder->bound, *local);
    return pat;
}

/* Still binds the names inside, so that their uses are not errors too. */
static Pat *abandon(Binder *binder, const Pattern *pattern) {
    Checker *c = binder->c;
    c->is_tainted = true;
    LIST_EACH (part, pattern->parts) {
        if (part->pattern->kind != PATTERN_REST)
            check_part(binder, part->pattern, c->types->error, BIND_VALUE);
    }
    return pat_create(c, PAT_WILD, pattern->span, c->types->error, 0);
}

static bool expect_type(Checker *c, Span span, Type *subject, Type *pattern_type) {
    c->infer.span = span;
    if (shallow(c, subject)->kind == TYPE_NEVER || infer_unify(&c->infer, subject, pattern_type))
        return true;
    report_mismatch(c, span, subject, pattern_type);
    return false;
}

static Pat *record_of_wildcards(Checker *c, Span span, Type *type, const Def *variant) {
    Pat *pat = pat_create(c, PAT_RECORD, span, type,
                          variant ? variant->variant->fields.count : type->count);
    pat->tag = variant ? variant->index : 0;
    for (uint32_t i = 0; i < pat->count; i++)
        pat->parts[i] = pat_create(c, PAT_WILD, span, type_field(c->types, type, pat->tag, i), 0);
    return pat;
}

static Pat *check_positional(Binder *binder, const Pattern *pattern, Type *type, const Def *variant,
                             BindingMode mode) {
    Checker *c = binder->c;
    Pat *pat = record_of_wildcards(c, pattern->span, type, variant);
    uint32_t given = 0;
    LIST_EACH (part, pattern->parts) given += part->pattern->kind != PATTERN_REST;
    if (given == pattern->parts.count ? given != pat->count : given > pat->count) {
        REPORT(c, E2035, pattern->span, "this pattern has %u part%s, but `%s` has %u", given,
               given == 1 ? "" : "s", variant ? name_text(c, variant->name) : describe(c, type),
               pat->count);
        return abandon(binder, pattern);
    }
    uint32_t at = 0;
    LIST_EACH (part, pattern->parts) {
        if (part->pattern->kind == PATTERN_REST) {
            at += pat->count - given;
        } else {
            pat->parts[at] = check_part(binder, part->pattern, pat->parts[at]->type, mode);
            at++;
        }
    }
    return pat;
}

static Pat *check_tuple_pattern(Binder *binder, const Pattern *pattern, Type *type,
                                BindingMode mode) {
    Checker *c = binder->c;
    if (type->kind != TYPE_TUPLE) {
        Type **parts = ARENA_ARRAY(c->arena, Type *, pattern->parts.count);
        for (uint32_t i = 0; i < pattern->parts.count; i++)
            parts[i] = infer_fresh(&c->infer, pattern->span);
        Type *tuple = type_tuple(c->types, parts, pattern->parts.count);
        if (!expect_type(c, pattern->span, type, tuple) || tuple->kind == TYPE_ERROR)
            return abandon(binder, pattern);
        type = tuple;
    }
    return check_positional(binder, pattern, type, NULL, mode);
}

static Pat *check_named_fields(Binder *binder, const Pattern *pattern, Type *type,
                               const Def *variant, BindingMode mode) {
    Checker *c = binder->c;
    Pat *pat = record_of_wildcards(c, pattern->span, type, variant);
    bool *given = ARENA_ARRAY(c->arena, bool, pat->count);
    LIST_EACH (part, pattern->parts) {
        int32_t field = find_field(c, type, variant, part->field);
        Pat *checked = check_part(binder, part->pattern,
                                  field < 0 ? c->types->error : pat->parts[field]->type, mode);
        if (field < 0) {
            pat->type = c->types->error;
            continue;
        }
        if (given[field])
            REPORT(c, E2035, part->field.span, "the field `%s` is matched twice",
                   name_text(c, part->field));
        given[field] = true;
        pat->parts[field] = checked;
    }
    return pat;
}

/* The pattern that a constant's initializer spells, or NULL if it is more than plain data. */
static Pat *pattern_from_value(Checker *c, const Ir *value, Type *type, Span span) {
    if (value->kind == IR_INTEGER) {
        Pat *pat = pat_create(c, PAT_RANGE, span, type, 0);
        pat->range = (Interval){value->integer, value->integer};
        return pat;
    }
    if (value->kind == IR_VALUE) {
        Pat *pat = pat_create(c, PAT_EQUAL, span, type, 0);
        pat->low = ir_value(c, span, type, value->value);
        return pat;
    }
    if (value->kind != IR_RECORD || type->kind == TYPE_ARRAY || type_is_opaque(type)) return NULL;
    Pat *pat = pat_create(c, PAT_RECORD, span, type, value->count);
    pat->tag = value->record.tag;
    for (uint32_t i = 0; i < pat->count; i++) {
        pat->parts[i] = pattern_from_value(c, ir_record_field(value, i),
                                           type_field(c->types, type, pat->tag, i), span);
        if (!pat->parts[i]) return NULL;
    }
    return pat;
}

/* A constant or literal in a pattern is only compared, so `Int` ranges need not agree. */
static bool expect_comparable(Checker *c, Ir *value, Type *subject) {
    Type *type = shallow(c, value->type);
    if (type_is_flexible(subject) && type_is_flexible(type)) return true;
    if (type->kind == TYPE_INT && type_is_flexible(subject))
        infer_family(&c->infer, subject)->is_int = true;
    if (type->kind == TYPE_INT && (subject->kind == TYPE_INT || type_is_flexible(subject)))
        return true;
    return type->kind != TYPE_ERROR && expect_type(c, value->span, subject, type);
}

static Pat *check_value_pattern(Binder *binder, const Pattern *pattern, const Expr *expr,
                                Type *type) {
    Checker *c = binder->c;
    Ir *value = expr->kind == EXPR_PATH ? check_path(c, expr, false) : check_expr(c, expr, NULL);
    if (!expect_comparable(c, value, type)) return abandon(binder, pattern);
    const Ir *spelling = value->kind == IR_ITEM ? constant_initializer(c, value->item.def) : value;
    Pat *pat = spelling ? pattern_from_value(c, spelling, spelling == value ? type : value->type,
                                             pattern->span)
                        : NULL;
    if (!pat) {
        pat = pat_create(c, PAT_EQUAL, pattern->span, type, 0);
        pat->low = value;
    }
    pat->type = type;
    pat->check_fit = spelling == value;
    pat->is_on_literal = type_is_flexible(type);
    return pat;
}

static Pat *check_range_pattern(Binder *binder, const Pattern *pattern, Type *type) {
    Checker *c = binder->c;
    if (type->kind != TYPE_VARIABLE && !type_implements(c->types, type, KNOWN_INTEGER)) {
        REPORT(c, E2001, pattern->span, "mismatched types: a range matches integers, not `%s`",
               describe(c, type));
        return abandon(binder, pattern);
    }
    Pat *pat = pat_create(c, PAT_RANGE, pattern->span, type, 0);
    pat->range = (Interval){INT128_MIN, INT128_MAX};
    pat->inclusive = pattern->inclusive;
    pat->check_fit = true;
    pat->is_on_literal = type_is_flexible(type);
    for (int high = 0; high < 2; high++) {
        const Expr *expr = high ? pattern->high : pattern->low;
        if (!expr) continue;
        Ir *bound = *(high ? &pat->high : &pat->low) = check_expr(c, expr, NULL);
        if (bound->kind != IR_INTEGER && bound->kind != IR_ITEM && bound->kind != IR_VALUE &&
            bound->kind != IR_ERROR) {
            REPORT(c, E2035, expr->span,
                   "the end of a range pattern must be a literal or a constant");
            return abandon(binder, pattern);
        }
        if (!expect_comparable(c, bound, shallow(c, type))) return abandon(binder, pattern);
        const Type *constant = lower_constant(c->types, &c->env, expr, true);
        /* A const parameter covers nothing, and may leave the range empty, in every instance. */
        bool is_parameter = expr->kind == EXPR_PATH && bound->kind != IR_ITEM;
        if (is_parameter || !constant || constant->kind != TYPE_CONSTANT)
            pat->kind = PAT_BETWEEN;
        else if (high)
            pat->range.high =
                constant->value - (!pattern->inclusive && constant->value != INT128_MIN);
        else
            pat->range.low = constant->value;
    }
    /* An interval cannot tell this end from an open one, and `u128` goes on past it. */
    if (pat->high && pat->range.high == INT128_MAX && type == c->types->machine[REP_U128])
        pat->kind = PAT_BETWEEN;
    if (pat->kind == PAT_BETWEEN) return pat;
    pat->low = pat->high = NULL;
    if (pat->range.low <= pat->range.high) return pat;
    REPORT(c, E2035, pattern->span, "this range is empty");
    return abandon(binder, pattern);
}

static Pat *check_path_pattern(Binder *binder, const Pattern *pattern, Type *type,
                               BindingMode mode) {
    Checker *c = binder->c;
    const Path *path = &pattern->path;
    FieldStyle style = pattern->kind == PATTERN_STRUCT         ? FIELDS_NAMED
                       : pattern->kind == PATTERN_TUPLE_STRUCT ? FIELDS_TUPLE
                                                               : FIELDS_UNIT;
    Resolution named = resolve_path(c->types, &c->env, path,
                                    style == FIELDS_NAMED ? NAMESPACE_TYPE : NAMESPACE_VALUE);
    if (named.def && named.def->kind == DEF_ERROR) return abandon(binder, pattern);
    if (named.def && named.def->kind == DEF_CONST && style == FIELDS_UNIT) {
        return check_value_pattern(
            binder, pattern, &(Expr){.kind = EXPR_PATH, .span = path->span, .path = *path}, type);
    }
    Type *own = NULL;
    const Def *variant = resolved_variant(c, named, path, &own);
    const char *name = name_text(c, LIST_LAST(path->segments).name);
    if (own && own->kind == TYPE_ERROR) return abandon(binder, pattern);
    if (!variant) {
        Diagnostic *diag = REPORT(c, E2035, path->span, "the %s `%s` cannot be a pattern",
                                  named.def ? def_noun(named.def) : "generic parameter", name);
        if (named.def && named.def->kind == DEF_ENUM) diag_help(diag, "name one of its variants");
        if (own && type_is_opaque(own))
            diag_help(diag, "it is opaque, so it has no fields to match");
        if (named.def && named.def->kind == DEF_STATIC)
            diag_help(diag, "compare with it in a guard: `x if x == %s`", name);
    } else if (style != FIELDS_NAMED && style != variant->variant->style) {
        static const char *const shapes[] = {"", "(..)", " { .. }"};
        REPORT(c, E2035, pattern->span, "this is matched as `%s%s`", name,
               shapes[variant->variant->style]);
    } else if (expect_type(c, pattern->span, type, own)) {
        return style == FIELDS_NAMED ? check_named_fields(binder, pattern, own, variant, mode)
                                     : check_positional(binder, pattern, own, variant, mode);
    }
    return abandon(binder, pattern);
}

static bool names_an_item(Checker *c, const Pattern *pattern) {
    const Binding *binding = scope_lookup(c->types->names, c->env.scope, NAMESPACE_VALUE,
                                          pattern->path.segments.items->name.symbol);
    const Def *def = binding ? binding->def : NULL;
    if (!def || pattern->is_mut) return false;
    return def->kind == DEF_CONST || def->kind == DEF_STATIC || def->kind == DEF_ERROR ||
           def->variant;
}

static Pat *check_part(Binder *binder, const Pattern *pattern, Type *type, BindingMode mode) {
    Checker *c = binder->c;
    type = shallow(c, type);
    if (pattern->kind == PATTERN_WILD) return pat_create(c, PAT_WILD, pattern->span, type, 0);
    if (pattern->kind == PATTERN_OR) return check_alternatives(binder, pattern, type, mode);
    if (pattern->kind == PATTERN_NAME && !names_an_item(c, pattern))
        return check_binding(binder, pattern, type, mode);
    if (type->kind == TYPE_REFERENCE) {
        Pat *pat = pat_create(c, PAT_DEREF, pattern->span, type, 1);
        pat->parts[0] = check_part(binder, pattern, type->parts[0],
                                   type->detail && mode != BIND_REFERENCE ? BIND_MUT_REFERENCE
                                                                          : BIND_REFERENCE);
        return pat;
    }
    switch (pattern->kind) {
    case PATTERN_ERROR: return abandon(binder, pattern);
    case PATTERN_LITERAL: return check_value_pattern(binder, pattern, pattern->low, type);
    case PATTERN_RANGE: return check_range_pattern(binder, pattern, type);
    case PATTERN_TUPLE: return check_tuple_pattern(binder, pattern, type, mode);
    default: return check_path_pattern(binder, pattern, type, mode);
    }
}

Pat *check_pattern(Checker *c, const Pattern *pattern, Type *type) {
    Binder binder = {.c = c, .whole = pattern->span};
    Pat *pat = check_part(&binder, pattern, type, BIND_VALUE);
    pat->locals = binder.bound;
    return pat;
}
