/* The pass after inference. It writes the final types into the tree, marks what is constant, and
 * applies the rules that need final types. */
#include "lang/sema/data.h"

static void finish(Checker *c, Ir *ir);

static const Type *first_variable(const Type *type) {
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->parts[i]->flags & TYPE_HAS_VARIABLE) return first_variable(type->parts[i]);
    }
    return type;
}

static Type *final_type(Checker *c, Type *type) {
    type = infer_resolve(&c->infer, type);
    if (type->flags & TYPE_HAS_VARIABLE) {
        /* After any other error, the missing type is most likely its consequence. */
        if (!c->diags->error_count ||
            (!c->is_tainted && c->diags->error_count == c->errors_before)) {
            Span span = infer_variable(&c->infer, first_variable(type))->span;
            Diagnostic *diag = REPORT(c, E2029, span, "cannot tell which type is meant here");
            if (type->kind != TYPE_VARIABLE)
                diag_label(diag, "known so far: `%s`", type_name(c->types, type));
            diag_help(diag, "state it, as in `let x: T` or `f::<T>()`");
        }
        type = c->types->error;
    }
    c->is_tainted |= (type->flags & TYPE_HAS_ERROR) != 0;
    return type;
}

static bool check_fit(Checker *c, Span span, Int128 value, Type *type) {
    Interval range;
    if (!type_interval(type, &range) || (value >= range.low && value <= range.high)) return true;
    Diagnostic *diag = REPORT(c, E2013, span, "%s does not fit in `%s`",
                              int128_text(c->arena, value), describe(c, type));
    if (type->kind == TYPE_MACHINE)
        diag_label(diag, "its values are %s to %s", int128_text(c->arena, range.low),
                   int128_text(c->arena, range.high));
    return false;
}

static void require_comparable(Checker *c, Span span, Type *type) {
    Type *cause = type_holds(c->types, type, HOLDS_INCOMPARABLE);
    if (!cause) return;
    Diagnostic *diag =
        REPORT(c, E2017, span, "values of `%s` cannot be compared", describe(c, type));
    if (cause->kind == TYPE_PARAMETER)
        diag_help(diag, "declare the parameter as `%s: Eq`", describe(c, cause));
    else if (cause != type)
        diag_note(diag, (Span){0}, "it contains `%s`", describe(c, cause));
}

static void finish_pattern(Checker *c, Pat *pat, bool of_constant) {
    pat->type = final_type(c, pat->type);
    if (pat->local) {
        pat->local->type = final_type(c, pat->local->type);
        pat->local->is_constant = of_constant && !pat->local->is_mut;
    }
    if (pat->low) finish(c, pat->low);
    if (pat->high) finish(c, pat->high);
    if (pat->kind == PAT_EQUAL) require_comparable(c, pat->span, pat->type);
    if (pat->kind == PAT_RANGE && pat->check_fit &&
        !(pat->is_on_literal && pat->type->kind == TYPE_INT)) {
        Interval range = pat->range;
        if ((range.low != INT128_MIN && !check_fit(c, pat->span, range.low, pat->type)) ||
            (range.high != INT128_MAX && !check_fit(c, pat->span, range.high, pat->type)))
            pat->type = c->types->error;
    }
    for (uint32_t i = 0; i < pat->count; i++) finish_pattern(c, pat->parts[i], of_constant);
}

static void check_conversion(Checker *c, const Ir *ir) {
    Type *source = ir->operands[0]->type;
    Interval from;
    Interval to;
    if (ir->op || !type_interval(source, &from) || !type_interval(ir->type, &to) ||
        source == ir->type)
        return;
    if (from.low >= to.low && from.high <= to.high && source != c->types->machine[REP_U128]) return;
    diag_help(REPORT(c, E2018, ir->span, "`into` could lose values: not every `%s` fits in `%s`",
                     describe(c, source), describe(c, ir->type)),
              "clamp it with `.saturate()`");
}

static void check_finished_call(Checker *c, const Ir *call) {
    Known known = ir_known_callee(call);
    if (known == KNOWN_EFFECT && !ir_is_constant(call->operands[2]) && !c->def->is_std) {
        diag_help(REPORT(c, E3022, call->operands[2]->span, "a text effect must be constant"),
                  "choose between whole texts instead");
    } else if (known == KNOWN_MAKE_META || known == KNOWN_MAKE_SETTING) {
        const char *name = known == KNOWN_MAKE_META ? "meta" : "setting";
        diag_help(REPORT(c, E4007, call->span, "`%s` can only initialize a plain `static`", name),
                  "for example: `static NAME: %s<bool> = %s(false);`",
                  known == KNOWN_MAKE_META ? "Meta" : "Setting", name);
    }
}

static const Type *must_use_type(const Type *type) {
    while (type->kind == TYPE_REFERENCE) type = type->parts[0];
    return type->kind == TYPE_NAMED && type->def->attributes & ATTRIBUTE_MUST_USE ? type : NULL;
}

static void report_unused(Checker *c, Span span, const Type *type, const Ir *statement) {
    const char *name = name_text(c, type->def->name);
    if (!type->def->is_std) {
        diag_help(REPORT(c, W3023, span, "this `%s` is never used", name),
                  "to discard it on purpose, write `let _ = ...`");
        return;
    }
    Diagnostic *diag = REPORT(c, W3023, span, "this change is never applied, so nothing happens");
    const char *at_once = strcmp(name, "Swap") == 0     ? "cut()"
                          : strcmp(name, "Change") == 0 ? "instant()"
                                                        : "crossfade(ms(0))";
    Span end = {statement->span.end, statement->span.end};
    diag_suggest(diag, end, str_format(c->arena, ".apply_animation(%s)", at_once),
                 "say how it happens, if only \"at once\"");
}

static void check_unused(Checker *c, const Ir *statement) {
    const Type *type = statement->flags & IR_IS_DISCARDED ? must_use_type(statement->type) : NULL;
    if (type) report_unused(c, statement->span, type, statement);
    if (statement->kind != IR_LET || statement->pattern->kind != PAT_BIND) return;
    const Local *local = statement->pattern->local;
    type = must_use_type(local->type);
    if (type && !local->is_receiver) report_unused(c, local->name.span, type, statement);
}

static bool binds_only_constants(const Pat *pattern) {
    LIST_EACH (local, pattern->locals) {
        if (!(*local)->is_constant) return false;
    }
    return true;
}

/* Whether the node is constant, given that its operands are. */
static bool may_be_constant(const Ir *ir) {
    switch (ir->kind) {
    case IR_LOCAL: return ir->local->is_constant;
    case IR_GLOBAL: return false;
    case IR_CLOSURE: return !ir->routine->captures.count;
    case IR_BORROW: return !ir->type->detail;
    case IR_CALL: return ir->operands[0]->type->detail == KIND_CONST && !is_signal_call(ir);
    case IR_LET: return ir->count && binds_only_constants(ir->pattern);
    default: return ir->kind < IR_ASSIGN;
    }
}

/* Patterns come between the operands, since they bind what the later ones use. */
static void finish_operands(Checker *c, Ir *ir) {
    uint32_t first_late = ir->count;
    if (ir->kind == IR_FOR) {
        for (uint32_t i = 1; i < ir->count; i++) finish(c, ir->operands[i]);
        finish_pattern(c, ir->pattern, false);
        check_irrefutable(c, ir->pattern, "`for`");
        first_late = 1;
    }
    for (uint32_t i = 0; i < first_late; i++) {
        if (ir->kind == IR_MATCH && i > 0)
            finish_pattern(c, ir->operands[i]->pattern, ir_is_constant(ir->operands[0]));
        finish(c, ir->operands[i]);
    }
    if (ir->kind == IR_LET) {
        finish_pattern(c, ir->pattern, ir->count && ir_is_constant(ir->operands[0]));
        check_irrefutable(c, ir->pattern, "`let`");
    }
}

static void finish(Checker *c, Ir *ir) {
    finish_operands(c, ir);
    ir->type = final_type(c, ir->type);
    switch (ir->kind) {
    case IR_INTEGER: check_fit(c, ir->span, ir->integer, ir->type); break;
    case IR_ITEM:
    case IR_FUNCTION: ir->item.arguments = final_type(c, ir->item.arguments); break;
    case IR_CLOSURE: finish_routine(c, ir->routine); break;
    case IR_ASSET: (ir->op == ASSET_OP_DATA ? resolve_data : resolve_asset)(c, ir); break;
    case IR_BORROW:
        if (ir_root(ir->operands[0])->kind == IR_LOCAL)
            ir_root(ir->operands[0])->local->is_boxed = true;
        break;
    case IR_OPERATOR:
        if (ir->op == OPERATOR_EQ || ir->op == OPERATOR_NE)
            require_comparable(c, ir->span, ir->operands[0]->type);
        break;
    case IR_CONVERT: check_conversion(c, ir); break;
    case IR_CALL: check_finished_call(c, ir); break;
    case IR_BLOCK:
        for (uint32_t i = 0; i + 1 < ir->count; i++) check_unused(c, ir->operands[i]);
        break;
    case IR_MATCH:
        if (!ir->op) check_match_coverage(c, ir);
        break;
    default: break;
    }
    uint8_t all = may_be_constant(ir) ? IR_IS_CONSTANT : 0;
    uint8_t any = ir->kind >= IR_ASSIGN || ir->kind == IR_CALL ? IR_HAS_EFFECTS : 0;
    for (uint32_t i = 0; i < ir->count; i++) {
        all &= ir->operands[i]->flags;
        any |= ir->operands[i]->flags & IR_HAS_EFFECTS;
    }
    ir->flags |= all | any;
}

void finish_routine(Checker *c, Routine *routine) {
    LIST_EACH (each, routine->captures) {
        Local *capture = *each;
        capture->type = final_type(c, capture->type);
        capture->is_constant = capture->captured_from->is_constant;
        capture->captured_from->is_receiver |= capture->is_receiver;
    }
    LIST_EACH (parameter, routine->parameters) {
        finish_pattern(c, *parameter, false);
        check_irrefutable(c, *parameter, "a parameter");
    }
    finish(c, routine->body);
    routine->type = final_type(c, routine->type);
}
