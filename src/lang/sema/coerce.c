/* The implicit conversions. None changes a value's representation, so they leave no trace in the
 * tree; they only decide whether one type may stand for another. */
#include "lang/sema/checker.h"

bool integer_range(Checker *c, Type *type, Interval *range) {
    type = infer_resolve(&c->infer, type);
    c->has_open_ranges |= type->kind == TYPE_INT && type->flags & TYPE_HAS_PARAMETER;
    if (!type_is_flexible(type)) return type_interval(type, range);
    *range = infer_variable(&c->infer, type)->range;
    return true;
}

bool int_contains(const Type *outer, const Type *inner) {
    /* With a parameter in a bound, each instance of the function decides. */
    if (!type_is_known_int(outer) || !type_is_known_int(inner)) return true;
    return outer->parts[0]->value <= inner->parts[0]->value &&
           inner->parts[1]->value <= outer->parts[1]->value;
}

/* Both are `Int`s or integer variables, and at least one is a variable. */
static void add_flow(Checker *c, Type *source, Type *target, Span span) {
    if (type_is_flexible(source) && type_is_flexible(target))
        infer_join_families(&c->infer, source, target);
    else
        infer_family(&c->infer, type_is_flexible(source) ? source : target)->is_int = true;
    Interval range;
    if (type_is_flexible(target) && integer_range(c, source, &range)) {
        Variable *variable = infer_variable(&c->infer, target);
        variable->range = interval_hull(variable->range, range);
    }
    LIST_ADD(c->arena, c->deferred, (Deferred){OPERATOR_ASSIGN, source, NULL, target, span});
}

Type *flexible_copy(Checker *c, Type *source, bool is_derived, Span span) {
    Interval range = {0, 0};
    integer_range(c, source, &range);
    Type *copy = infer_fresh_integer(&c->infer, range, span);
    infer_variable(&c->infer, copy)->is_derived = is_derived;
    add_flow(c, source, copy, span);
    return copy;
}

static bool coerce_function(Checker *c, Type *have, Type *wanted) {
    if (have->kind == TYPE_CLOSURE && wanted->kind == TYPE_POINTER && !have->value) return false;
    if (have->detail != wanted->detail || have->count != wanted->count) return false;
    for (uint32_t i = 0; i < have->count; i++) {
        if (!infer_unify(&c->infer, have->parts[i], wanted->parts[i])) return false;
    }
    return true;
}

bool try_coerce(Checker *c, Ir *ir, Type *wanted) {
    if (ir->type == wanted) return true;
    Type *have = infer_resolve(&c->infer, ir->type);
    wanted = infer_resolve(&c->infer, wanted);
    if (have == wanted || have->kind == TYPE_NEVER) return true;
    if (type_is(wanted, KNOWN_F64) && adopt_real(c, ir)) return true;
    c->infer.span = ir->span;
    bool has_int = have->kind == TYPE_INT && !(have->flags & TYPE_HAS_VARIABLE);
    bool wants_int = wanted->kind == TYPE_INT && !(wanted->flags & TYPE_HAS_VARIABLE);
    bool is_derived = type_is_flexible(have) && infer_variable(&c->infer, have)->is_derived;
    if (has_int && wanted->kind == TYPE_INT && !wants_int) {
        /* `Int<1, 3>` passed as `Int<0, N>` decides `N`, and widens at the other end. */
        for (int i = 0; i < 2; i++) {
            if (type_is_unknown(shallow(c, wanted->parts[i])))
                infer_unify(&c->infer, wanted->parts[i], have->parts[i]);
        }
        wanted = infer_resolve(&c->infer, wanted);
        wants_int = !(wanted->flags & TYPE_HAS_VARIABLE);
    }
    if (has_int && wants_int) return int_contains(wanted, have);
    if ((has_int || is_derived) && (wants_int || type_is_flexible(wanted))) {
        add_flow(c, have, wanted, ir->span);
        return true;
    }
    if (is_derived && type_is_unknown(wanted)) have = flexible_copy(c, have, false, ir->span);
    if (have->kind == TYPE_REFERENCE && wanted->kind == TYPE_REFERENCE &&
        have->detail >= wanted->detail) {
        return infer_unify(&c->infer, have->parts[0], wanted->parts[0]);
    }
    if (type_is_function(have) && type_is_function(wanted)) return coerce_function(c, have, wanted);
    return infer_unify(&c->infer, have, wanted);
}

static bool is_integer(const Type *type) {
    return type->kind == TYPE_INT || type->kind == TYPE_MACHINE || type_is_flexible(type);
}

/* For suggestions only, so it decides nothing. */
static bool would_suit(Checker *c, Type *found, Type *wanted) {
    found = infer_resolve(&c->infer, found);
    wanted = infer_resolve(&c->infer, wanted);
    return found == wanted || (type_is_flexible(found) && is_integer(wanted));
}

static void suggest_wrapping(Checker *c, Diagnostic *diag, Span span, const char *before,
                             const char *after, const char *advice) {
    Str text = written(c, span);
    if (memchr(text.data, '\n', text.size))
        diag_help(diag, "%s: `%s...%s`", advice, before, after);
    else
        diag_suggest(diag, span, str_format(c->arena, "%s%.*s%s", before, STR_ARG(text), after),
                     "%s", advice);
}

static void advise_integers(Checker *c, Diagnostic *diag, Span span, Type *wanted, Type *found) {
    Interval have;
    Interval room;
    bool fits = integer_range(c, found, &have) && integer_range(c, wanted, &room) &&
                have.low >= room.low && have.high <= room.high;
    Str text = written(c, span);
    bool simple = !memchr(text.data, ' ', text.size);
    suggest_wrapping(c, diag, span, simple ? "" : "(",
                     fits     ? (simple ? ".into()" : ").into()")
                     : simple ? ".saturate()"
                              : ").saturate()",
                     fits ? "every such value fits; convert it" : "clamp it to the range");
    if (wanted->kind == TYPE_INT && found->kind == TYPE_INT && !simple)
        diag_note(diag, (Span){0}, "`+=` and `-=` clamp by themselves");
}

/* An integer stands where something else is wanted. */
static void advise_on_integer(Checker *c, Diagnostic *diag, Span span, const Type *wanted,
                              const Type *found) {
    if (wanted == c->types->decimal)
        diag_help(diag, "integers and `Decimal`s never mix; a whole `Decimal` is written `1.0`");
    else if (type_is(wanted, KNOWN_F64))
        diag_help(diag, "a whole `f64` is written `1.0`; `f64::from(n)` converts an integer");
    else if (wanted == c->types->boolean && !type_is_flexible(found))
        suggest_wrapping(c, diag, span, "", " != 0", "compare it");
    else if (wanted == c->types->text)
        suggest_wrapping(c, diag, span, "t![{", "}]", "put it in a text");
    else if (type_is(wanted, KNOWN_DURATION))
        suggest_wrapping(c, diag, span, "ms(", ")", "give it a unit");
}

static void advise(Checker *c, Diagnostic *diag, Span span, Type *wanted, Type *found) {
    if (type_is_unknown(wanted) || type_is_unknown(found)) {
        diag_note(diag, (Span){0},
                  "the type would have to contain itself, as only a struct or an enum can");
    } else if (wanted->kind == TYPE_NAMED && found->kind == TYPE_NAMED &&
               wanted->def != found->def && wanted->def->name.symbol == found->def->name.symbol) {
        diag_note(diag, wanted->def->name.span, "this is the one expected");
        diag_note(diag, found->def->name.span, "this other type has the same name");
    } else if (is_integer(wanted) && is_integer(found)) {
        advise_integers(c, diag, span, wanted, found);

    } else if (found == c->types->decimal && is_integer(wanted)) {
        diag_help(diag, "a `Decimal` never becomes an integer");
    } else if (type_is(wanted, KNOWN_STRING) && found == c->types->text) {
        diag_help(diag, "a string literal is a `Text`; use that type instead of `String`");
    } else if (type_is(found, KNOWN_OPTION) && would_suit(c, found->parts[0], wanted)) {
        diag_help(diag, "take the value out with `match`, `if let` or `?`");
    } else if (wanted->kind == TYPE_REFERENCE && would_suit(c, found, wanted->parts[0])) {
        suggest_wrapping(c, diag, span, wanted->detail ? "&mut " : "&", "", "borrow it");
    } else if (found->kind == TYPE_REFERENCE && found->parts[0] == wanted) {
        suggest_wrapping(c, diag, span, "*", "", "copy the value that it refers to");
    } else if (type_is(wanted, KNOWN_OPTION) && would_suit(c, found, wanted->parts[0])) {
        suggest_wrapping(c, diag, span, "Some(", ")", "wrap it");
    } else if (type_is_function(wanted) && type_is_function(found) &&
               wanted->detail != found->detail) {
        diag_note(diag, (Span){0}, "a function's kind is part of its type, and must match exactly");
    } else if (type_is_function(found) && type_result(found) == wanted) {
        suggest_wrapping(c, diag, span, "", found->count > 1 ? "(...)" : "()", "call it");
    } else if (is_integer(found)) {
        advise_on_integer(c, diag, span, wanted, found);
    }
}

Diagnostic *report_mismatch(Checker *c, Span span, Type *wanted, Type *found) {
    wanted = infer_resolve(&c->infer, wanted);
    found = infer_resolve(&c->infer, found);
    if ((wanted->flags | found->flags) & TYPE_HAS_ERROR) {
        c->is_tainted = true;
        return NULL;
    }
    Diagnostic *diag = REPORT(c, E2001, span, "mismatched types: expected `%s`, found `%s`",
                              describe(c, wanted), describe(c, found));
    diag_label(diag, "expected `%s`", describe(c, wanted));
    if (diag) advise(c, diag, span, wanted, found);
    return diag;
}

Diagnostic *coerce(Checker *c, Ir *ir, Type *wanted) {
    if (try_coerce(c, ir, wanted)) return NULL;
    Type *have = shallow(c, ir->type);
    Type *goal = shallow(c, wanted);
    if (have->kind == TYPE_CLOSURE && goal->kind == TYPE_POINTER && !have->value &&
        have->detail == goal->detail) {
        return REPORT(c, E2036, ir->span, "a closure that may capture variables cannot be a `%s`",
                      describe(c, goal));
    }
    /* A block's value is its last expression, so that is the place to point at. */
    const Ir *block = NULL;
    const Ir *last = ir;
    for (; last->kind == IR_BLOCK; last = last->operands[last->count - 1]) block = last;
    Diagnostic *diag = report_mismatch(c, last->span, wanted, ir->type);
    const Ir *statement = block && block->count > 1 && have == c->types->unit
                              ? block->operands[block->count - 2]
                              : NULL;
    if (statement && statement->flags & IR_IS_DISCARDED && would_suit(c, statement->type, goal)) {
        diag_suggest(diag, (Span){statement->span.end, statement->span.end + 1}, "",
                     "remove this `;` to make it the value");
    }
    ir->type = c->types->error;
    return diag;
}

static Type *join_types(Checker *c, Type *joined, Type *next, Span span) {
    Interval a;
    Interval b;
    if (type_is_known_int(joined) && type_is_known_int(next) && type_interval(joined, &a) &&
        type_interval(next, &b)) {
        a = interval_hull(a, b);
        return type_int(c->types, a.low, a.high);
    }
    /* The hull with a literal is known only when the literal's own range is. */
    if (joined->kind == TYPE_INT && type_is_flexible(next))
        return flexible_copy(c, joined, false, span);
    if (joined->kind == TYPE_REFERENCE && next->kind == TYPE_REFERENCE && !next->detail)
        return next;
    if (type_is_function(joined) && next->kind == TYPE_CLOSURE && !next->value) return next;
    return joined;
}

Type *join(Checker *c, Ir **values, uint32_t count, Type *expected, Span span) {
    Type *joined = expected && !type_is_unknown(shallow(c, expected)) ? expected : NULL;
    bool is_demanded = joined != NULL;
    bool all_diverge = true;
    for (uint32_t i = 0; i < count; i++) {
        Type *type = infer_resolve(&c->infer, values[i]->type);
        if (type->kind == TYPE_NEVER) continue;
        all_diverge = false;
        if (is_demanded) break;
        if (joined)
            joined = join_types(c, joined, type, span);
        else
            joined = type_is_flexible(type) ? flexible_copy(c, type, false, span) : type;
    }
    if (all_diverge) return c->types->never;
    for (uint32_t i = 0; i < count; i++) {
        Diagnostic *diag = coerce(c, values[i], joined);
        if (!is_demanded && i > 0)
            diag_note(diag, values[0]->span, "this one gives `%s`",
                      diag ? describe(c, values[0]->type) : "");
    }
    return joined;
}

void note_counter(Checker *c, Type *type, Span span, bool accumulates) {
    if (type->flags & TYPE_HAS_VARIABLE)
        LIST_ADD(c->arena, c->counters,
                 (Counter){type, span, routine_is_story(c->routine), accumulates});
}

Type *require_known(Checker *c, Ir *ir) {
    Type *type = shallow(c, ir->type);
    if (!type_is_unknown(type)) return type;
    if (!c->is_tainted)
        diag_help(REPORT(c, E2029, ir->span, "the type of this must be known by now"),
                  "state it, as in `let x: T` or `f::<T>()`");
    infer_unify(&c->infer, type, c->types->error);
    return c->types->error;
}

Type *sibling_hint(Checker *c, Type *expected, Ir *sibling) {
    if (expected && !type_is_unknown(shallow(c, expected))) return expected;
    /* Not for the types that `join` may have to widen. */
    Type *type = shallow(c, sibling->type);
    return type->kind >= TYPE_TUPLE && type->kind <= TYPE_NAMED ? type : NULL;
}
