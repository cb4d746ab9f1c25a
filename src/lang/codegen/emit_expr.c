/* Expressions that compute a value. */
#include "lang/codegen/signals.h"

/* Longer arrays are built item by item, to need few registers. */
enum { WIDEST_RECORD = 256 };

static bool has_effects(const Ir *ir) {
    return ir->flags & IR_HAS_EFFECTS;
}

uint32_t emit_temporary(Emitter *e, Ir *ir) {
    uint32_t reg = register_take(e);
    emit_expr(e, ir, reg);
    return reg;
}

uint32_t emit_operand(Emitter *e, Ir *ir, bool is_exposed) {
    while (ir->kind == IR_CONVERT && !ir->op) ir = ir->operands[0];
    return !is_exposed && is_place(e, ir) ? emit_place_read(e, ir, NO_REGISTER)
                                          : emit_temporary(e, ir);
}

/* Leaves room for the one that is added to turn `<=` into `<`. */
static bool small_number(const Ir *ir, int32_t *number) {
    bool is_variant = ir->kind == IR_RECORD && type_rep(ir->type) == REP_INT;
    if (ir->kind != IR_INTEGER && !is_variant) return false;
    Int128 value = is_variant ? ir->record.tag : ir->integer;
    *number = (int32_t)value;
    return value > INT32_MIN && value < INT32_MAX;
}

static bool is_immediate(const Ir *operation, int32_t *number) {
    if (operation->op > OPERATOR_REM || !small_number(operation->operands[1], number)) return false;
    return operation->op <= OPERATOR_MUL || *number > 0;
}

uint32_t emit_right_operand(Emitter *e, const Ir *ir, bool is_exposed) {
    int32_t number;
    return ir->count < 2 || is_immediate(ir, &number) || has_real_constant(ir)
               ? NO_REGISTER
               : emit_operand(e, ir->operands[1], is_exposed);
}

void emit_arithmetic(Emitter *e, const Ir *ir, Rep rep, uint32_t target, uint32_t left,
                     uint32_t right) {
    static const Opcode with_immediate[] = {OP_ADD_X, OP_ADD_X, OP_MUL_X, OP_DIV_X, OP_REM_X};
    int32_t number;
    if (rep >= REP_REAL) {
        emit_real_arithmetic(e, ir, rep, target, left, right);
    } else if (ir->count == 2 && is_immediate(ir, &number)) {
        EMIT(e, ir->span, with_immediate[ir->op], .rep = rep, .a = target, .b = left,
             .x = ir->op == OPERATOR_SUB ? -number : number);
    } else {
        EMIT(e, ir->span, OP_ADD + ir->op, .rep = rep, .a = target, .b = left,
             .c = ir->count == 2 ? right : 0);
    }
}

void emit_clamp(Emitter *e, Opcode op, Span span, Type *type, uint32_t target, uint32_t source) {
    Codegen *codegen = e->codegen;
    Heap *heap = &codegen->vm->heap;
    if (!map_get(&codegen->bounds, type->id)) {
        bool is_machine = type->kind == TYPE_MACHINE;
        constant_add(codegen,
                     integer_value(heap, is_machine ? integer_least(type->detail)
                                                    : integer_from(type->parts[0]->value)));
        map_put(&codegen->bounds, type->id,
                constant_add(codegen, integer_value(
                                          heap, is_machine ? integer_most(type->detail)
                                                           : integer_from(type->parts[1]->value))));
    }
    EMIT(e, span, op, .rep = type_rep(type), .a = target, .b = source,
         .x = (int32_t)map_get(&codegen->bounds, type->id) - 1);
}

static void emit_comparison(Emitter *e, Ir *ir, bool when, Label *label) {
    static const Operator opposites[] = {OPERATOR_NE, OPERATOR_EQ, OPERATOR_GE,
                                         OPERATOR_GT, OPERATOR_LE, OPERATOR_LT};
    static const Opcode with_number[] = {OP_IF_EQ_N, OP_IF_NE_N, OP_IF_LT_N,
                                         OP_IF_LT_N, OP_IF_GE_N, OP_IF_GE_N};
    static const Opcode with_register[] = {OP_IF_EQ, OP_IF_NE, OP_IF_LT,
                                           OP_IF_LE, OP_IF_LT, OP_IF_LE};
    Operator op = when ? ir->op : opposites[ir->op - OPERATOR_EQ];
    uint32_t left = emit_operand(e, ir->operands[0], has_effects(ir->operands[1]));
    int32_t number;
    if (small_number(ir->operands[1], &number)) {
        emit_jump_on_number(e, ir->span, with_number[op - OPERATOR_EQ], left,
                            number + (op == OPERATOR_LE || op == OPERATOR_GT), label);
        return;
    }
    if (emit_real_test(e, ir, op, left, label)) return;
    uint32_t right = emit_operand(e, ir->operands[1], false);
    bool swapped = op >= OPERATOR_GT;
    Operands operands = {.rep = type_rep(ir->operands[0]->type),
                         .a = swapped ? right : left,
                         .b = swapped ? left : right};
    Opcode test = with_register[op - OPERATOR_EQ];
    if (operands.rep == REP_REAL) test = test == OP_IF_LT ? OP_IF_REAL_LT : OP_IF_REAL_LE;
    emit_jump(e, ir->span, test, operands, label);
}

static bool is_logical(const Ir *ir) {
    return ir->kind == IR_OPERATOR &&
           (ir->op >= OPERATOR_EQ || (ir->op == OPERATOR_NOT && ir->type->kind == TYPE_BOOL));
}

void emit_branch(Emitter *e, Ir *condition, bool when, Label *label) {
    uint32_t top = e->top;
    if (!is_logical(condition) || (e->is_story && ir_is_constant(condition) &&
                                   fold(e->codegen, condition, &(Value){0}) != FOLD_UNKNOWN)) {
        emit_jump_on_number(e, condition->span, when ? OP_IF_NE_N : OP_IF_EQ_N,
                            emit_operand(e, condition, false), 0, label);
    } else if (condition->op == OPERATOR_NOT) {
        emit_branch(e, condition->operands[0], !when, label);
    } else if (condition->op >= OPERATOR_AND) {
        bool decisive = condition->op == OPERATOR_OR;
        Label past = {0};
        emit_branch(e, condition->operands[0], decisive, when == decisive ? label : &past);
        emit_branch(e, condition->operands[1], when, label);
        label_place(e, &past);
    } else {
        emit_comparison(e, condition, when, label);
    }
    e->top = top;
}

static void emit_operator(Emitter *e, Ir *ir, uint32_t target) {
    if (!is_logical(ir)) {
        uint32_t left =
            emit_operand(e, ir->operands[0], ir->count == 2 && has_effects(ir->operands[1]));
        emit_arithmetic(e, ir, type_rep(ir->type), target, left, emit_right_operand(e, ir, false));
        return;
    }
    Label is_false = {0};
    Label end = {0};
    emit_branch(e, ir, false, &is_false);
    emit_value(e, ir->span, REP_INT, value_from_int(true), target);
    emit_jump(e, ir->span, OP_JUMP, (Operands){0}, &end);
    label_place(e, &is_false);
    emit_value(e, ir->span, REP_INT, value_from_int(false), target);
    label_place(e, &end);
}

static void emit_record(Emitter *e, Ir *ir, uint32_t target) {
    uint32_t first = e->top;
    uint32_t width = ir->type->kind == TYPE_ARRAY ? MIN(ir->count, WIDEST_RECORD) : ir->count;
    /* A call loses the registers above its own, so fields written out of order wait below. */
    const uint32_t *slots = ir->record.slots;
    bool in_order = true;
    for (uint32_t i = 0; i < width; i++) {
        emit_temporary(e, ir->operands[i]);
        in_order &= !slots || slots[i] == i;
    }
    if (!in_order) {
        for (uint32_t i = 0; i < width; i++) {
            EMIT(e, ir->span, OP_MOVE, .rep = type_rep(ir->operands[i]->type),
                 .a = first + width + slots[i], .b = first + i);
            register_take(e);
        }
        first += width;
    }
    EMIT(e, ir->span, OP_RECORD, .rep = REP_DATA, .a = target, .b = first, .c = width,
         .x = (int32_t)ir->record.tag);
    for (uint32_t i = width; i < ir->count; i++) {
        e->top = first;
        EMIT(e, ir->span, OP_PUSH, .a = target, .b = emit_temporary(e, ir->operands[i]));
    }
}

static void emit_closure(Emitter *e, Ir *ir, uint32_t target) {
    uint32_t first = e->top;
    LIST_EACH (capture, ir->routine->captures) {
        /* A copy of the variable, so that reading it does not check whether it is set. */
        Local source = *(*capture)->captured_from;
        source.may_be_unset = false;
        emit_temporary(
            e, &(Ir){.kind = IR_LOCAL, .span = ir->span, .type = source.type, .local = &source});
    }
    EMIT(e, ir->span, OP_CLOSURE, .rep = REP_FUNCTION, .a = target, .b = first,
         .c = ir->routine->captures.count, .x = (int32_t)closure_function(e->codegen, ir->routine));
}

static Opcode resolve_callee(Emitter *e, const Ir *callee, int32_t *operand) {
    Codegen *codegen = e->codegen;
    Def *def = callee->item.def;
    if (!(def->attributes & ATTRIBUTE_BUILTIN)) {
        *operand =
            (int32_t)instance_get(codegen, def, callee->item.arguments, callee->span)->function;
        return OP_CALL;
    }
    uint64_t key = map_pair(def->id, UINT32_MAX);
    if (!map_get(&codegen->instances, key)) {
        const char *path = def_path(codegen->types->names, def);
        int32_t native = vm_find_native(codegen->vm, path);
        if (native < 0)
            diag_report(codegen->diags, E1026, callee->span,
                        "the engine lacks the builtin `std::%s`", path);
        map_put(&codegen->instances, key, (uint64_t)native + 2);
    }
    *operand = (int32_t)map_get(&codegen->instances, key) - 2;
    return OP_NATIVE;
}

static void emit_call(Emitter *e, Ir *ir, uint32_t target) {
    Ir *callee = ir->operands[0];
    if (e->is_story && callee->type->detail == KIND_CONST) tabulate(e->codegen, ir);
    Operands operands = {.rep = type_rep(ir->type), .c = ir->count - 1};
    Opcode op = OP_CALL_VALUE;
    if (callee->kind == IR_FUNCTION) {
        op = resolve_callee(e, callee, &operands.x);
    } else {
        bool is_exposed = false;
        for (uint32_t i = 1; i < ir->count; i++) is_exposed |= has_effects(ir->operands[i]);
        operands.b = emit_operand(e, callee, is_exposed);
        operands.x = (int32_t)signature_number(e->codegen, callee->type);
    }
    if (target + 1 == e->top) e->top = target;
    operands.a = e->top;
    for (uint32_t i = 1; i < ir->count; i++) emit_temporary(e, ir->operands[i]);
    if (ir->count == 1) register_take(e);
    emit(e, ir->span, op, operands);
    if (operands.a != target)
        EMIT(e, ir->span, OP_MOVE, .rep = operands.rep, .a = target, .b = operands.a);
}

static void name_renders(Codegen *codegen, Ir *ir, uint32_t site) {
    Value render;
    if (ir->type != codegen->types->render || !ir_is_constant(ir)) {
        for (uint32_t i = 0; i < ir->count; i++) name_renders(codegen, ir->operands[i], site);
    } else if (fold(codegen, ir, &render) == FOLD_DONE) {
        LIST_PUSH(codegen->vm->program.named_renders,
                  (NamedRender){site, (uint32_t)value_int(render)});
    }
}

static void emit_wait(Emitter *e, Ir *ir, uint32_t target) {
    Codegen *codegen = e->codegen;
    Program *program = &codegen->vm->program;
    Ir *step = ir->kind == IR_STEP ? ir->operands[0] : NULL;
    SiteKind kind = !step ? SITE_DRAW : type_is(step->type, KNOWN_SAY) ? SITE_SAY : SITE_CHOICE;
    Ir *render = step && step->kind == IR_RECORD
                     ? ir_record_field(step, kind == SITE_SAY ? STEP_RENDER : CHOICE_RENDER)
                     : NULL;
    uint32_t site = program->sites.count;
    LIST_PUSH(program->sites,
              (Site){.kind = kind,
                     .function = e->function,
                     .span = ir->span,
                     .render_span = render ? render->span : ir->span,
                     .answer = type_shape(codegen->types, &program->arena, ir->type),
                     .start = e->code.count,
                     .passes = ir->op != STEP_IS_SHOWN,
                     .waits = ir->op == STEP_WAITS,
                     .explores = kind == SITE_CHOICE && step->count > 7});
    if (!step && ir->count) {
        const Ir *handle = ir->operands[0];
        program->sites.items[site].meta =
            instance_get(codegen, handle->item.def, handle->item.arguments, ir->span)->constant + 1;
    }
    if (render) name_renders(codegen, render, site);
    EMIT(e, ir->span, step ? OP_STEP : OP_DRAW, .rep = type_rep(ir->type), .a = target,
         .b = step ? emit_operand(e, step, false) : 0, .x = (int32_t)site);
}

static void emit_computed(Emitter *e, Ir *ir, uint32_t target) {
    Rep rep = type_rep(ir->type);

    switch ((IrKind)ir->kind) {
    case IR_LOCAL:
    case IR_GLOBAL:
    case IR_FIELD:
    case IR_INDEX:
    case IR_DEREF:
        emit_place_read(e, ir, target);
        if (rep == REP_DATA) EMIT(e, ir->span, OP_SHARE, .a = target);
        break;
    case IR_ITEM:
        EMIT(e, ir->span, OP_ITEM, .rep = rep, .a = target,
             .x = (int32_t)instance_get(e->codegen, ir->item.def, ir->item.arguments, ir->span)
                      ->constant);
        break;
    case IR_CLOSURE: emit_closure(e, ir, target); break;
    case IR_RECORD: emit_record(e, ir, target); break;
    case IR_REPEAT:
        EMIT(e, ir->span, OP_REPEAT, .rep = rep, .a = target,
             .b = emit_operand(e, ir->operands[0], false),
             .x = (int32_t)MIN((Uint128)ir->type->parts[1]->value, INT32_MAX));
        break;
    case IR_BORROW: emit_borrow(e, ir->operands[0], target); break;
    case IR_OPERATOR: emit_operator(e, ir, target); break;
    case IR_CONVERT:
        if (ir->op)
            emit_clamp(e, OP_CLAMP, ir->span, ir->type, target,
                       emit_operand(e, ir->operands[0], false));
        else
            emit_expr(e, ir->operands[0], target);
        break;
    case IR_LENGTH:
        EMIT(e, ir->span, OP_LENGTH, .rep = rep, .a = target,
             .b = emit_operand(e, ir->operands[0], false));
        break;
    case IR_LINE:
        EMIT(e, ir->span, OP_LINE, .rep = rep, .a = target,
             .b = emit_operand(e, ir->operands[0], false),
             .x = (int32_t)line_number(e->codegen, ir));
        break;
    case IR_SF: emit_sf(e, ir, target); break;
    case IR_CALL:
        (is_signal_call(ir) ? emit_signal_call
         : is_advance(ir)   ? emit_advance
                            : emit_call)(e, ir, target);
        break;
    case IR_STEP:
    case IR_DRAW: emit_wait(e, ir, target); break;
    default: EMIT(e, ir->span, OP_TRAP, 0);
    }
}

void emit_expr(Emitter *e, Ir *ir, uint32_t target) {
    uint32_t top = e->top;
    if (e->is_story && ir_is_constant(ir) && ir->kind != IR_ITEM) fold(e->codegen, ir, &(Value){0});
    if (is_literal(ir)) {
        if (target != NO_REGISTER)
            emit_value(e, ir->span, type_rep(ir->type), literal_value(e->codegen, ir), target);
    } else if (ir->kind >= IR_ASSIGN && ir->kind <= IR_PUSH) {
        emit_update(e, ir);
        emit_value(e, ir->span, REP_INT, VALUE_UNIT, target);
    } else if (ir->kind >= IR_BLOCK && ir->kind != IR_STEP && ir->kind != IR_DRAW) {
        emit_control(e, ir, target);
    } else {
        emit_computed(e, ir, target == NO_REGISTER ? register_take(e) : target);
    }
    e->top = top;
}
