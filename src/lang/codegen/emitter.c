#include "lang/codegen/emitter.h"

#include "vm/verify.h"

void emit(Emitter *e, Span span, Opcode op, Operands operands) {
    LIST_PUSH(e->code, (Instruction){.op = (uint8_t)op,
                                     .rep = (uint8_t)operands.rep,
                                     .a = (uint16_t)operands.a,
                                     .b = (uint16_t)operands.b,
                                     .c = (uint16_t)operands.c,
                                     .x = operands.x});
    LIST_PUSH(e->spans, span);
}

void emit_jump(Emitter *e, Span span, Opcode op, Operands operands, Label *label) {
    operands.x = (int32_t)label->last_jump;
    emit(e, span, op, operands);
    label->last_jump = e->code.count;
}

void emit_jump_on_number(Emitter *e, Span span, Opcode op, uint32_t reg, int32_t number,
                         Label *label) {
    emit_jump(e, span, op, (Operands){.a = reg}, label);
    LIST_LAST(e->code).number = number;
}

void label_place(Emitter *e, Label *label) {
    while (label->last_jump) {
        uint32_t at = label->last_jump - 1;
        label->last_jump = (uint32_t)e->code.items[at].x;
        e->code.items[at].x = (int32_t)(e->code.count - at);
    }
}

uint32_t register_take(Emitter *e) {
    e->register_count = MAX(e->register_count, e->top + 1);
    return e->top++;
}

uint32_t constant_add(Codegen *codegen, Value value) {
    ValueList *constants = &codegen->vm->program.constants;
    LIST_PUSH(*constants, heap_freeze(&codegen->vm->heap, value));
    return constants->count - 1;
}

void emit_value(Emitter *e, Span span, Rep rep, Value value, uint32_t target) {
    if (target == NO_REGISTER) return;
    bool is_small = value_is_int(value) && value_int(value) == (int32_t)value_int(value);
    EMIT(e, span, is_small ? OP_INT : OP_CONSTANT, .rep = rep, .a = target,
         .x = is_small ? (int32_t)value_int(value) : (int32_t)constant_add(e->codegen, value));
}

void emitter_discard(Emitter *e) {
    LIST_FREE(e->code);
    LIST_FREE(e->spans);
}

bool emitter_finish(Emitter *e, Span span, Arena *arena) {
    Codegen *codegen = e->codegen;
    Function *declared = codegen->vm->program.functions.items[e->function];
    /* Labels at the very end need an instruction to point at. */
    EMIT(e, span, OP_TRAP, 0);
    Function function = *declared;
    function.register_count = MAX(e->register_count, 1);
    function.code_size = e->code.count;
    function.code = arena_copy(arena, e->code.items, e->code.count * sizeof(Instruction));
    function.spans = arena_copy(arena, e->spans.items, e->spans.count * sizeof(Span));
    function.result = e->result;
    emitter_discard(e);
    if (function.register_count > REGISTER_LIMIT ||
        (uint64_t)function.register_count * function.code_size > FUNCTION_AREA_LIMIT) {
        diag_help(
            diag_report(codegen->diags, E7002, span,
                        "this function is too large: it needs %u registers and %u instructions",
                        function.register_count, function.code_size),
            "split it up; there may be %d registers, and fewer in a very long function",
            REGISTER_LIMIT);
        return false;
    }
    Buffer problem = {0};
    bool valid = verify_function(codegen->vm, &function, &problem);
    if (valid) *declared = function;
    /* Calls of functions whose signatures had errors fail too, and are no news. */
    else if (!codegen->diags->error_count)
        diag_report(codegen->diags, E7003, span,
                    "the compiler made invalid code, which is a bug in Butai: %s", problem.data);
    buffer_free(&problem);
    return valid;
}

void emit_routine(Codegen *codegen, Routine *routine, uint32_t function, struct Signal *signal) {
    Program *program = &codegen->vm->program;
    Emitter emitter = {.codegen = codegen,
                       .function = function,
                       .result = program->functions.items[function]->result,
                       .signal = signal,
                       .is_story = routine_is_story(routine)};
    Emitter *e = &emitter;
    e->top = e->register_count = program->functions.items[function]->arity;
    if (routine->kind == KIND_SCENE) {
        e->work_reset = work_reset_of(codegen, codegen->current->def);
        EMIT(e, routine->span, OP_ENTER, .x = (int32_t)e->work_reset);
    }
    for (uint32_t i = 0; i < routine->captures.count; i++) {
        Local *capture = routine->captures.items[i];
        adopt_register(e, capture, e->top - routine->captures.count + i);
        capture->has_value = capture->captured_from->has_value;
        capture->value = capture->captured_from->value;
    }
    for (uint32_t i = 0; i < routine->parameters.count; i++) {
        const Pat *parameter = routine->parameters.items[i];
        if (parameter->kind == PAT_BIND)
            adopt_register(e, parameter->local, i + (signal != NULL));
        else
            emit_binding(e, parameter, i + (signal != NULL));
    }
    emit_return(e, routine->body);
    emitter_finish(e, routine->span, &program->arena);
}
