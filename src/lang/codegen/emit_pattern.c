/* Testing a value against a pattern, and binding its locals. */
#include "lang/codegen/emitter.h"

/* What is being matched: its value and, behind a reference, its address. */
typedef struct {
    uint32_t value, address;
} Subject;

/* A patched game finds a saved scene's variables by their names. */
static void name_local(Emitter *e, const Local *local) {
    Program *program = &e->codegen->vm->program;
    Types *types = e->codegen->types;
    if (local->is_hidden || program->functions.items[e->function]->kind != KIND_SCENE) return;
    bool is_reference = local->type->kind == TYPE_REFERENCE;
    LIST_PUSH(
        program->locals,
        (SceneLocal){.name = str_copy(&program->arena,
                                      types->names->symbols.strings.items[local->name.symbol]),
                     .function = e->function,
                     .start = e->code.count,
                     .reg = local->reg,
                     .shape = type_shape(types, &program->arena,
                                         is_reference ? local->type->parts[0] : local->type),
                     .is_reference = is_reference || local->is_boxed});
}

void declare_locals(Emitter *e, const Pat *pattern) {
    LIST_EACH (local, pattern->locals) {
        (*local)->emitter = e;
        (*local)->reg = register_take(e);
        name_local(e, *local);
    }
}

void adopt_register(Emitter *e, Local *local, uint32_t reg) {
    local->emitter = e;
    local->reg = reg;
    if (local->is_boxed)
        EMIT(e, local->name.span, OP_BOX, .rep = REP_REFERENCE, .a = reg, .b = reg);
    name_local(e, local);
}

static bool borrows_anything(const Pat *pat) {
    for (uint32_t i = 0; i < pat->count; i++) {
        if (borrows_anything(pat->parts[i])) return true;
    }
    return pat->local && pat->local->borrows;
}

/* Jumps if the value compares with `bound` as `op`, one of the IF_..._N instructions, says. */
static void test_bound(Emitter *e, Span span, Opcode op, uint32_t value, Int128 bound,
                       Label *label) {
    if (bound == (int32_t)bound) {
        emit_jump_on_number(e, span, op, value, (int32_t)bound, label);
        return;
    }
    uint32_t reg = register_take(e);
    emit_value(e, span, REP_INT, int128_value(&e->codegen->vm->heap, bound), reg);
    if (op == OP_IF_GE_N)
        emit_jump(e, span, OP_IF_LE, (Operands){.rep = REP_INT, .a = reg, .b = value}, label);
    else
        emit_jump(e, span, op == OP_IF_LT_N ? OP_IF_LT : OP_IF_NE,
                  (Operands){.rep = REP_INT, .a = value, .b = reg}, label);
}

static void test_range(Emitter *e, const Pat *pat, uint32_t value, Label *mismatch) {
    Interval range = pat->range;
    if (range.low == range.high) {
        test_bound(e, pat->span, OP_IF_NE_N, value, range.low, mismatch);
        return;
    }
    if (range.low != INT128_MIN) test_bound(e, pat->span, OP_IF_LT_N, value, range.low, mismatch);
    if (range.high != INT128_MAX)
        test_bound(e, pat->span, OP_IF_GE_N, value, range.high + 1, mismatch);
}

static void test_part(Emitter *e, const Pat *pat, Subject subject, Label *mismatch);

static void test_record(Emitter *e, const Pat *pat, Subject subject, Label *mismatch) {
    if (pat->type->kind == TYPE_NAMED && pat->type->def->variants.count > 1) {
        uint32_t tag = type_rep(pat->type) == REP_INT ? subject.value : register_take(e);
        if (tag != subject.value)
            EMIT(e, pat->span, OP_TAG, .rep = REP_INT, .a = tag, .b = subject.value);
        emit_jump_on_number(e, pat->span, OP_IF_NE_N, tag, (int32_t)pat->tag, mismatch);
    }
    uint32_t top = e->top;
    for (uint32_t i = 0; i < pat->count; i++) {
        const Pat *part = pat->parts[i];
        if (part->kind == PAT_WILD) continue;
        Subject field = {register_take(e), NO_REGISTER};
        EMIT(e, part->span, OP_FIELD, .rep = type_rep(part->type), .a = field.value,
             .b = subject.value, .x = (int32_t)i);
        if (subject.address != NO_REGISTER && borrows_anything(part)) {
            field.address = register_take(e);
            EMIT(e, part->span, OP_REF_FIELD, .rep = REP_REFERENCE, .a = field.address,
                 .b = subject.address, .x = (int32_t)i);
        }
        test_part(e, part, field, mismatch);
        e->top = top;
    }
}

static void test_alternatives(Emitter *e, const Pat *pat, Subject subject, Label *mismatch) {
    Label matched = {0};
    for (uint32_t i = 0; i + 1 < pat->count; i++) {
        Label next = {0};
        test_part(e, pat->parts[i], subject, &next);
        emit_jump(e, pat->span, OP_JUMP, (Operands){0}, &matched);
        label_place(e, &next);
    }
    test_part(e, pat->parts[pat->count - 1], subject, mismatch);
    label_place(e, &matched);
}

static void bind(Emitter *e, Local *local, Subject subject) {
    Rep rep = type_rep(local->type);
    EMIT(e, local->name.span, OP_MOVE, .rep = rep, .a = local->reg,
         .b = local->borrows ? subject.address : subject.value);
    if (rep == REP_DATA) EMIT(e, local->name.span, OP_SHARE, .a = local->reg);
    adopt_register(e, local, local->reg);
}

static void test_part(Emitter *e, const Pat *pat, Subject subject, Label *mismatch) {
    uint32_t top = e->top;
    Rep rep = type_rep(pat->type);
    switch (pat->kind) {
    case PAT_WILD: break;
    case PAT_BIND: bind(e, pat->local, subject); break;
    case PAT_RANGE: test_range(e, pat, subject.value, mismatch); break;
    case PAT_RECORD: test_record(e, pat, subject, mismatch); break;
    case PAT_OR: test_alternatives(e, pat, subject, mismatch); break;
    case PAT_DEREF: {
        Subject target = {register_take(e), subject.value};
        EMIT(e, pat->span, OP_LOAD, .rep = type_rep(pat->type->parts[0]), .a = target.value,
             .b = subject.value);
        test_part(e, pat->parts[0], target, mismatch);
        break;
    }
    case PAT_EQUAL:
        emit_jump(e, pat->span, OP_IF_NE,
                  (Operands){.rep = rep, .a = subject.value, .b = emit_temporary(e, pat->low)},
                  mismatch);
        break;
    case PAT_BETWEEN:
        if (pat->low)
            emit_jump(e, pat->span, OP_IF_LT,
                      (Operands){.rep = rep, .a = subject.value, .b = emit_temporary(e, pat->low)},
                      mismatch);
        if (pat->high)
            emit_jump(e, pat->span, pat->inclusive ? OP_IF_LT : OP_IF_LE,
                      (Operands){.rep = rep, .a = emit_temporary(e, pat->high), .b = subject.value},
                      mismatch);
        break;
    }
    e->top = top;
}

void emit_pattern(Emitter *e, const Pat *pattern, uint32_t subject, Label *mismatch) {
    test_part(e, pattern, (Subject){subject, NO_REGISTER}, mismatch);
}

static bool binds_anything(const Pat *pat) {
    for (uint32_t i = 0; i < pat->count; i++) {
        if (binds_anything(pat->parts[i])) return true;
    }
    return pat->local != NULL;
}

/* The first alternatives whose choice a guard could notice. */
static Pat *find_binding_alternatives(Pat *pat) {
    if (pat->kind == PAT_OR) return binds_anything(pat) ? pat : NULL;
    Pat *found = NULL;
    for (uint32_t i = 0; i < pat->count && !found; i++)
        found = find_binding_alternatives(pat->parts[i]);
    return found;
}

typedef struct {
    Pat *pattern;
    uint32_t subject;
    Ir *guard;
    Label accepted;
    uint32_t count;
} Attempts;

enum { ATTEMPT_LIMIT = 256 };

static void emit_attempts(Emitter *e, Attempts *attempts) {
    Pat *either = find_binding_alternatives(attempts->pattern);
    if (!either) {
        Label next = {0};
        emit_pattern(e, attempts->pattern, attempts->subject, &next);
        emit_branch(e, attempts->guard, true, &attempts->accepted);
        label_place(e, &next);
        attempts->count++;
        return;
    }
    Pat whole = *either;
    for (uint32_t i = 0; i < whole.count && attempts->count <= ATTEMPT_LIMIT; i++) {
        *either = *whole.parts[i];
        emit_attempts(e, attempts);
    }
    *either = whole;
}

/* A guard that refuses one alternative's bindings is asked again with those of the next. */
void emit_guarded_pattern(Emitter *e, Pat *pattern, uint32_t subject, Ir *guard, Label *mismatch) {
    Attempts attempts = {pattern, subject, guard, {0}, 0};
    emit_attempts(e, &attempts);
    emit_jump(e, pattern->span, OP_JUMP, (Operands){0}, mismatch);
    label_place(e, &attempts.accepted);
    if (attempts.count <= ATTEMPT_LIMIT) return;
    diag_report(e->codegen->diags, E2040, pattern->span,
                "this guarded pattern can bind its names in more than %d ways", ATTEMPT_LIMIT);
}

void emit_binding(Emitter *e, const Pat *pattern, uint32_t subject) {
    Label mismatch = {0};
    Label matched = {0};
    declare_locals(e, pattern);
    emit_pattern(e, pattern, subject, &mismatch);
    if (!mismatch.last_jump) return;
    emit_jump(e, pattern->span, OP_JUMP, (Operands){0}, &matched);
    label_place(e, &mismatch);
    EMIT(e, pattern->span, OP_TRAP, 0);
    label_place(e, &matched);
}
