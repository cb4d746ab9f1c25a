#include "lang/types/infer.h"

static Type *add_variable(Inference *infer, bool is_integer, Interval range, Span span) {
    uint32_t index = infer->variables.count;
    LIST_ADD(infer->arena, infer->variables,
             (Variable){.is_integer = is_integer, .span = span, .range = range, .family = index});
    return type_make(infer->types,
                     (Type){.kind = TYPE_VARIABLE, .detail = is_integer, .value = index});
}

Type *infer_fresh(Inference *infer, Span span) {
    return add_variable(infer, false, (Interval){0, 0}, span);
}

Type *infer_fresh_integer(Inference *infer, Interval range, Span span) {
    return add_variable(infer, true, range, span);
}

Variable *infer_family(const Inference *infer, const Type *variable) {
    Variable *all = infer->variables.items;
    Variable *member = infer_variable(infer, variable);
    while (member != &all[member->family]) {
        member->family = all[member->family].family;
        member = &all[member->family];
    }
    return member;
}

void infer_join_families(Inference *infer, const Type *a, const Type *b) {
    Variable *first = infer_family(infer, a);
    Variable *second = infer_family(infer, b);
    Variable *head = MIN(first, second);
    Variable *joining = MAX(first, second);
    joining->family = head->family;
    head->is_int |= joining->is_int;
}

Type *infer_follow(Inference *infer, Type *type) {
    while (type->kind == TYPE_VARIABLE) {
        Variable *variable = infer_variable(infer, type);
        Type *next = variable->binding;
        /* Skipping a link each time keeps a chain of variables from being walked again in full. */
        if (next && next->kind == TYPE_VARIABLE && infer_variable(infer, next)->binding)
            next = variable->binding = infer_variable(infer, next)->binding;
        if (!next && type->detail) next = infer_family(infer, type)->machine;
        if (!next) return type;
        type = next;
    }
    return type->kind == TYPE_FORMULA || type->kind == TYPE_OUTPUT ? infer_resolve(infer, type)
                                                                   : type;
}

static Type *resolve(void *context, Type *type) {
    Inference *infer = context;
    if (type->kind == TYPE_VARIABLE) type = infer_follow(infer, type);
    if (!(type->flags & TYPE_HAS_VARIABLE) || type->kind == TYPE_VARIABLE) return type;
    if (!infer->work) {
        infer->types->overgrown = true;
        return infer->types->error;
    }
    infer->work--;
    return type_map(infer->types, type, resolve, infer);
}

Type *infer_resolve(Inference *infer, Type *type) {
    if (!(type->flags & TYPE_HAS_VARIABLE)) return type;
    infer->work = TYPE_SIZE_LIMIT;
    return resolve(infer, type);
}

static bool occurs_in(const Type *variable, const Type *type) {
    if (!(type->flags & TYPE_HAS_VARIABLE)) return false;
    for (uint32_t i = 0; i < type->count; i++) {
        if (occurs_in(variable, type->parts[i])) return true;
    }
    return type == variable;
}

static bool unify(Inference *infer, Type *a, Type *b);

static bool bind_flexible(Inference *infer, Type *flexible, Type *other) {
    Variable *variable = infer_variable(infer, flexible);
    if (other->kind == TYPE_MACHINE) {
        if (infer_family(infer, flexible)->is_int) return false;
        infer_family(infer, flexible)->machine = other;
        return true;
    }
    if (other->kind == TYPE_INT) {
        infer_family(infer, flexible)->is_int = true;
        for (int i = 0; i < 2; i++) {
            Type *bound = infer_shallow(infer, other->parts[i]);
            if (type_is_unknown(bound))
                unify(infer, bound,
                      type_constant(infer->types, i ? variable->range.high : variable->range.low));
        }
    } else if (type_is_flexible(other)) {
        /* The older one stays the root, which keeps chains short. */
        if (other->value > flexible->value) return bind_flexible(infer, other, flexible);
        Variable *kept = infer_variable(infer, other);
        infer_join_families(infer, flexible, other);
        kept->range = interval_hull(kept->range, variable->range);
        kept->is_derived &= variable->is_derived;
    } else {
        return false;
    }
    variable->binding = other;
    return true;
}

static bool is_undecided(const Type *type) {
    return (type->kind == TYPE_FORMULA || type->kind == TYPE_OUTPUT) &&
           type->flags & (TYPE_HAS_VARIABLE | TYPE_HAS_PARAMETER);
}

/* Whatever meets an error becomes one, rather than being reported later as undetermined. */
static void spread_error(Inference *infer, Type *type) {
    type = infer_shallow(infer, type);
    if (type->kind == TYPE_VARIABLE) infer_variable(infer, type)->binding = infer->types->error;
    for (uint32_t i = 0; i < type->count && type->flags & TYPE_HAS_VARIABLE; i++)
        spread_error(infer, type->parts[i]);
}

static bool unify(Inference *infer, Type *a, Type *b) {
    a = infer_resolve(infer, a);
    b = infer_resolve(infer, b);
    if (a == b) return true;
    if (a->kind == TYPE_ERROR || b->kind == TYPE_ERROR) {
        spread_error(infer, a->kind == TYPE_ERROR ? b : a);
        return true;
    }
    if (type_is_unknown(b) && (!type_is_unknown(a) || b->value > a->value))
        return unify(infer, b, a);
    if (type_is_unknown(a)) {
        if (occurs_in(a, b)) return false;
        /* Other closures may flow to the same place, and those may capture. */
        if (b->kind == TYPE_CLOSURE) b = type_any_closure(infer->types, b);
        infer_variable(infer, a)->binding = b;
        return true;
    }
    if (is_undecided(a) || is_undecided(b)) {
        /* With parameters in it, each instance of the function decides. */
        if ((a->flags | b->flags) & TYPE_HAS_VARIABLE)
            LIST_ADD(infer->arena, infer->equations, (Equation){a, b, infer->span});
        return true;
    }
    if (type_is_flexible(a)) return bind_flexible(infer, a, b);
    if (type_is_flexible(b)) return bind_flexible(infer, b, a);
    if (a->kind != b->kind || a->detail != b->detail || a->def != b->def || a->count != b->count ||
        !a->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (!unify(infer, a->parts[i], b->parts[i])) return false;
    }
    return true;
}

bool infer_unify(Inference *infer, Type *a, Type *b) {
    return a == b || unify(infer, a, b);
}
