/* Constant expressions in story code. Plain data is built directly; anything else is compiled as
 * a function of its own and run on the VM. */
#include "lang/codegen/emitter.h"

bool is_literal(const Ir *ir) {
    switch (ir->kind) {
    case IR_INTEGER:
    case IR_VALUE:
    case IR_FUNCTION: return true;
    case IR_LOCAL: return ir->local->has_value;
    case IR_CLOSURE: return !ir->routine->captures.count;
    case IR_LINE:
        return ir->operands[0]->kind == IR_VALUE && value_is(ir->operands[0]->value, OBJECT_STRING);
    case IR_BLOCK: return ir->count == 1 && ir_is_constant(ir) && is_literal(ir->operands[0]);
    case IR_RECORD:
        for (uint32_t i = 0; i < ir->count; i++) {
            if (!ir_is_constant(ir) || !is_literal(ir->operands[i])) return false;
        }
        return true;
    default: return false;
    }
}

uint32_t line_number(Codegen *codegen, Ir *line) {
    Program *program = &codegen->vm->program;
    if (!line->index) {
        LIST_PUSH(program->lines, line->span);
        line->index = program->lines.count;
    }
    return line->index;
}

static Value literal_record(Codegen *codegen, Ir *ir) {
    if (!ir->count && ir->type->kind != TYPE_ARRAY && !type_is(ir->type, KNOWN_VEC))
        return value_from_int(ir->record.tag);
    Object *record = heap_alloc(&codegen->vm->heap, OBJECT_RECORD, ir->count);
    record->tag = (uint16_t)ir->record.tag;
    record->count = ir->count;
    /* Its parts are frozen already, so this is all that freezing it takes. */
    record->flags = OBJECT_PERMANENT | OBJECT_SHARED;
    for (uint32_t i = 0; i < ir->count; i++)
        record->items[ir->record.slots ? ir->record.slots[i] : i] =
            literal_value(codegen, ir->operands[i]);
    return value_from_object(record);
}

Value literal_value(Codegen *codegen, Ir *ir) {
    Vm *vm = codegen->vm;
    switch (ir->kind) {
    case IR_INTEGER: return heap_freeze(&vm->heap, int128_value(&vm->heap, ir->integer));
    case IR_LOCAL: return ir->local->value;
    case IR_CLOSURE: return value_from_int(closure_function(codegen, ir->routine));
    case IR_BLOCK: return literal_value(codegen, ir->operands[0]);
    case IR_RECORD: return literal_record(codegen, ir);
    case IR_FUNCTION: {
        uint32_t function =
            instance_get(codegen, ir->item.def, ir->item.arguments, ir->span)->function;
        vm->program.functions.items[function]->address_taken = true;
        return value_from_int(function);
    }
    case IR_LINE:
        /* Each string literal is an object of its own, so it can carry the id itself. */
        value_object(ir->operands[0]->value)->line = line_number(codegen, ir);
        return ir->operands[0]->value;
    default: return ir->value;
    }
}

static FoldResult run_scratch(Emitter *e, Span span, Value *value) {
    Codegen *codegen = e->codegen;
    if (e->lacks_a_value) {
        emitter_discard(e);
        return FOLD_UNKNOWN;
    }
    Function *scratch = codegen->vm->program.functions.items[codegen->scratch];
    Function idle = *scratch;
    Arena code = {0};
    Evaluation evaluation = {.callee = value_from_int(codegen->scratch),
                             .depth_limit = EVALUATION_BUDGET};
    codegen->vm->fault.code = DIAG_NONE;
    bool done = emitter_finish(e, span, &code) && evaluate_call(codegen, evaluation, value);
    if (done)
        heap_freeze(&codegen->vm->heap, *value);
    else
        vm_report_fault(codegen->vm, codegen->diags,
                        codegen->vm->fault.origin.start ? codegen->vm->fault.origin : span, "");
    *scratch = idle;
    arena_destroy(&code);
    return done ? FOLD_DONE : FOLD_FAILED;
}

/* A frozen reference would be shared by every run of the code. */
static bool can_be_frozen(Codegen *codegen, Type *type) {
    return !type_holds(codegen->types, type, HOLDS_REFERENCE);
}

FoldResult fold(Codegen *codegen, Ir *ir, Value *value) {
    FoldResult result = FOLD_DONE;
    if (ir->kind == IR_ERROR) return FOLD_FAILED;
    if (is_literal(ir)) {
        *value = literal_value(codegen, ir);
    } else if (can_be_frozen(codegen, ir->type)) {
        Emitter emitter = {
            .codegen = codegen, .function = codegen->scratch, .result = type_rep(ir->type)};
        emit_return(&emitter, ir);
        result = run_scratch(&emitter, ir->span, value);
    } else {
        result = FOLD_UNKNOWN;
    }
    if (result == FOLD_UNKNOWN || ir->kind == IR_INTEGER || ir->kind == IR_FUNCTION) return result;
    ir->kind = result == FOLD_DONE ? IR_VALUE : IR_ERROR;
    ir->count = 0;
    ir->value = result == FOLD_DONE ? *value : 0;
    return result;
}

void fold_bindings(Codegen *codegen, const Pat *pattern, Ir *subject) {
    Value values;
    if (!pattern->locals.count || fold(codegen, subject, &values) != FOLD_DONE) return;
    if (pattern->kind == PAT_BIND) {
        pattern->local->has_value = pattern->local->is_constant;
        pattern->local->value = values;
        return;
    }
    Emitter emitter = {.codegen = codegen, .function = codegen->scratch, .result = REP_DATA};
    Emitter *e = &emitter;
    Label mismatch = {0};
    uint32_t result = emit_temporary(e, subject);
    declare_locals(e, pattern);
    emit_pattern(e, pattern, result, &mismatch);
    uint32_t first = e->top;
    LIST_EACH (local, pattern->locals)
        emit_temporary(e, &(Ir){.kind = IR_LOCAL,
                                .span = pattern->span,
                                .type = (*local)->type,
                                .local = *local});
    EMIT(e, pattern->span, OP_RECORD, .rep = REP_DATA, .a = result, .b = first,
         .c = pattern->locals.count);
    EMIT(e, pattern->span, OP_RETURN, .rep = REP_DATA, .a = result);
    label_place(e, &mismatch);
    emit_value(e, pattern->span, REP_DATA, VALUE_NONE, result);
    EMIT(e, pattern->span, OP_RETURN, .rep = REP_DATA, .a = result);
    if (run_scratch(e, pattern->span, &values) != FOLD_DONE) return;
    for (uint32_t i = 0; i < value_count(values); i++) {
        Local *local = pattern->locals.items[i];
        local->has_value = local->is_constant;
        local->value = value_field(values, i);
    }
}
