/* What each value in a signal function needs within one tick. */
#include "lang/codegen/signals.h"

enum { REC_LIMIT = 64 };

typedef struct {
    Codegen *codegen;
    Map needs;          /* By local. */
    bool counts_delays; /* Then it follows even what is not needed until a later tick. */
} Tracer;

uint64_t call_needs(Codegen *codegen, const Ir *call) {
    Known known = ir_known_callee(call);
    if (call->operands[0]->item.def->attributes & ATTRIBUTE_BUILTIN)
        return known == KNOWN_KEEP ? UINT64_MAX : 0;
    const Signal *signal = signal_of_call(codegen, call);
    return signal ? signal->needs : 0;
}

static uint64_t local_needs(const Tracer *t, const Local *local) {
    return map_get(&t->needs, (uintptr_t)local);
}

static void add_needs(Tracer *t, const Local *local, uint64_t needs) {
    if (needs) map_put(&t->needs, (uintptr_t)local, local_needs(t, local) | needs);
}

static uint64_t needs_of(Tracer *t, const Ir *ir) {
    uint64_t needs = ir->kind == IR_LOCAL ? local_needs(t, ir->local) : 0;
    for (uint32_t i = 0; ir->kind == IR_CLOSURE && i < ir->routine->captures.count; i++)
        needs |= local_needs(t, ir->routine->captures.items[i]->captured_from);
    uint64_t taken =
        is_signal_call(ir) && !t->counts_delays ? call_needs(t->codegen, ir) : UINT64_MAX;
    for (uint32_t i = 0; i < ir->count; i++) {
        if (!i || taken & need_bit(i - 1)) needs |= needs_of(t, ir->operands[i]);
    }
    return needs;
}

/* The variable that this very node may change; NULL if none. */
static const Local *changed_local(const Ir *ir) {
    if (!is_advance(ir) && !(ir->kind >= IR_ASSIGN && ir->kind <= IR_PUSH) &&
        !(ir->kind == IR_BORROW && ir->type->detail))
        return NULL;
    const Ir *root = ir_root(ir->operands[is_advance(ir)]);
    return root->kind == IR_LOCAL ? root->local : NULL;
}

/* Gives these needs to all that a statement may change. True if it may return. */
static bool spread_needs(Tracer *t, const Ir *ir, uint64_t needs) {
    bool returns = ir->kind == IR_RETURN;
    if (changed_local(ir)) add_needs(t, changed_local(ir), needs);
    for (uint32_t i = 0; i < ir->count; i++) returns |= spread_needs(t, ir->operands[i], needs);
    return returns;
}

/* It is evaluated out of order, and perhaps twice. */
static void forbid_effects(Codegen *codegen, const Ir *ir, Span let) {
    const Local *local = changed_local(ir);
    if (ir->kind == IR_RETURN ||
        (local && (local->name.span.start < let.start || local->name.span.end > let.end)))
        diag_report(codegen->diags, E8302, ir->span,
                    "a `let` in a `rec` block cannot return, or change a variable from outside");
    for (uint32_t i = 0; i < ir->count; i++) forbid_effects(codegen, ir->operands[i], let);
}

/* Every one that is left needs another, so following them must come round. */
static void report_cycle(Codegen *codegen, Ir *const *lets, const uint64_t *needs, uint64_t left) {
    uint32_t at = (uint32_t)__builtin_ctzll(left);
    for (uint32_t i = 0; i < REC_LIMIT; i++) at = (uint32_t)__builtin_ctzll(needs[at] & left);
    Sources *sources = codegen->diags->sources;
    Diagnostic *diag = diag_report(codegen->diags, E8301, lets[at]->pattern->span,
                                   "`%.*s` needs its own value within one tick",
                                   STR_ARG(sources_text(sources, lets[at]->pattern->span)));
    for (uint32_t next = at; (next = (uint32_t)__builtin_ctzll(needs[next] & left)) != at;)
        diag_note(diag, lets[next]->pattern->span, "by way of `%.*s`",
                  STR_ARG(sources_text(sources, lets[next]->pattern->span)));
    diag_help(
        diag,
        "put a delay in the loop: `pre(first, x)`, `integral(x)` or `delay(seconds, first, x)`");
}

static void sort_rec(Codegen *codegen, Ir **lets, uint32_t count) {
    Tracer t = {.codegen = codegen};
    Ir *written[REC_LIMIT];
    uint64_t needs[REC_LIMIT];
    uint64_t uses[REC_LIMIT];
    uint64_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        written[i] = lets[i];
        left |= need_bit(i);
        LIST_EACH (local, lets[i]->pattern->locals) add_needs(&t, *local, need_bit(i));
        forbid_effects(codegen, lets[i], lets[i]->span);
    }
    for (uint32_t i = 0; i < count; i++) {
        t.counts_delays = false;
        needs[i] = needs_of(&t, lets[i]);
        t.counts_delays = true;
        uses[i] = needs_of(&t, lets[i]);
    }
    map_free(&t.needs);
    for (uint32_t placed = 0; placed < count; placed++) {
        uint32_t best = count;
        for (uint32_t i = count; i-- > 0;) {
            /* One that can run outright is better than one that must be peeked at first. */
            if (left & need_bit(i) && !(needs[i] & left) &&
                (best == count || !(uses[i] & left) || uses[best] & left))
                best = i;
        }
        if (best == count) {
            report_cycle(codegen, written, needs, left);
            return;
        }
        lets[placed] = written[best];
        lets[placed]->op = placed ? LET_IN_REC : LET_OPENS_REC;
        if (uses[best] & left) lets[placed]->flags |= IR_IS_PEEKED;
        left &= ~need_bit(best);
    }
}

static void sort_recs(Codegen *codegen, Ir *ir) {
    for (uint32_t i = 0; i < ir->count; i++) sort_recs(codegen, ir->operands[i]);
    for (uint32_t i = 0; ir->kind == IR_BLOCK && i < ir->count; i++) {
        if (ir->operands[i]->kind != IR_LET || ir->operands[i]->op != LET_OPENS_REC) continue;
        uint32_t count = 1;
        while (ir_continues_rec(ir->operands[i + count])) count++;
        if (count <= REC_LIMIT)
            sort_rec(codegen, ir->operands + i, count);
        else
            diag_report(codegen->diags, E2040, ir->operands[i]->span,
                        "a `rec` block can hold %d `let`s", REC_LIMIT);
    }
}

uint64_t order_signal_body(Codegen *codegen, Routine *routine) {
    Ir *body = routine->body;
    sort_recs(codegen, body);
    Tracer t = {.codegen = codegen};
    uint64_t all = 0;
    for (uint32_t i = 0; i < routine->parameters.count; i++) {
        all |= need_bit(i);
        LIST_EACH (local, routine->parameters.items[i]->locals) add_needs(&t, *local, need_bit(i));
    }
    uint32_t count = body->kind == IR_BLOCK ? body->count - 1 : 0;
    uint64_t *needs = NEW_ARRAY(uint64_t, count);
    uint64_t result = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Ir *statement = body->operands[i];
        needs[i] = needs_of(&t, statement);
        /* Whatever is later written through it would go unnoticed. */
        if (statement->kind == IR_LET &&
            type_holds(codegen->types, statement->pattern->type, HOLDS_REFERENCE))
            needs[i] = all;
        if (spread_needs(&t, statement, needs[i])) result |= needs[i];
        for (uint32_t k = 0; statement->kind == IR_LET && k < statement->pattern->locals.count; k++)
            add_needs(&t, statement->pattern->locals.items[k], needs[i]);
    }
    result |= needs_of(&t, body->kind == IR_BLOCK ? body->operands[count] : body);
    for (uint32_t i = 0; i < count; i++) {
        if (needs[i] & ~result) body->operands[i]->flags |= IR_IS_LATE;
    }
    /* Taking a parameter apart needs it too. */
    for (uint32_t i = 0; i < routine->parameters.count; i++) {
        if (routine->parameters.items[i]->kind > PAT_BIND) result |= need_bit(i);
    }
    memory_free(needs);
    map_free(&t.needs);
    return result;
}
