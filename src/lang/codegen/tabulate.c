/* A `const fn` that story code calls with run-time arguments is tried here with every one that
 * their types allow, so that it cannot fail in front of a player. */
#include "lang/codegen/emitter.h"
#include "vm/describe.h"

enum { COMBINATION_LIMIT = 65536, TOTAL_STEP_LIMIT = 500000000 };

typedef struct {
    const Shape *shape; /* NULL for a constant. */
    Value constant;
    bool by_reference;
} Column;

/* False if the argument's values cannot be listed; exploring the story then covers the call. */
static bool describe_column(Codegen *codegen, Ir *argument, Column *column) {
    column->by_reference = argument->type->kind == TYPE_REFERENCE;
    if (ir_is_constant(argument))
        return fold(codegen, argument->kind == IR_BORROW ? argument->operands[0] : argument,
                    &column->constant) == FOLD_DONE;
    Type *type = column->by_reference ? argument->type->parts[0] : argument->type;
    column->shape = type_shape(codegen->types, &codegen->vm->program.arena, type);
    return column->shape->size != SHAPE_UNLISTABLE;
}

/* Column 0 is the callee. Returns the value of a column in one combination, before any borrow. */
static Value column_value(Heap *heap, const Column *columns, uint32_t column,
                          uint64_t combination) {
    if (!columns[column].shape) return columns[column].constant;
    for (uint32_t i = 0; i < column; i++)
        combination /= columns[i].shape ? columns[i].shape->size : 1;
    return shape_value(heap, columns[column].shape, combination % columns[column].shape->size);
}

static void report_failure(Codegen *codegen, const Ir *call, const Column *columns,
                           uint64_t combination) {
    Diagnostic *diag = vm_report_fault(codegen->vm, codegen->diags, call->span, "");
    Buffer text = {0};
    for (uint32_t i = 1; i < call->count; i++) {
        if (!columns[i].shape) continue;
        buffer_format(&text, "%s`%.*s` is ", text.size ? " and " : "when ",
                      STR_ARG(sources_text(codegen->diags->sources, call->operands[i]->span)));
        describe_value(&codegen->vm->program, columns[i].shape,
                       column_value(&codegen->vm->heap, columns, i, combination), &text);
    }
    diag_label(diag, "%s", buffer_str(&text).data);
    diag_help(diag, "the call must work for every value of its arguments' types; narrow them, or "
                    "handle this case");
    buffer_free(&text);
}

static void try_all(Codegen *codegen, const Ir *call, const Column *columns,
                    uint64_t combinations) {
    Heap *heap = &codegen->vm->heap;
    Value *args = NEW_ARRAY(Value, call->count);
    int64_t steps = 0;
    Evaluation evaluation = {columns[0].constant, args + 1, call->count - 1,
                             codegen->vm->depth_limit, &steps};
    for (uint64_t combination = 0; combination < combinations; combination++) {
        for (uint32_t i = 1; i < call->count; i++) {
            args[i] = column_value(heap, columns, i, combination);
            if (columns[i].by_reference) args[i] = heap_object(heap, OBJECT_CELL, 0, &args[i], 1);
        }
        if (!evaluate_call(codegen, evaluation, &args[0])) {
            report_failure(codegen, call, columns, combination);
            break;
        }
        if (steps > TOTAL_STEP_LIMIT) {
            diag_report(codegen->diags, E4004, call->span,
                        "trying this call with all its arguments takes over 500,000,000 steps");
            break;
        }
    }
    memory_free(args);
}

void tabulate(Codegen *codegen, Ir *call) {
    Known known = ir_known_callee(call);
    if (ir_is_constant(call) || (known >= KNOWN_RUBY && known <= KNOWN_CONCAT)) return;
    Column *columns = NEW_ARRAY(Column, call->count);
    Uint128 combinations = 1;
    uint64_t key = 0;
    bool listable = true;
    for (uint32_t i = 0; i < call->count && listable; i++) {
        listable = describe_column(codegen, call->operands[i], &columns[i]);
        key = hash_mix(key, columns[i].shape ? (uintptr_t)columns[i].shape
                                             : (uint64_t)columns[i].constant);
        if (listable && columns[i].shape)
            combinations = MIN(combinations * columns[i].shape->size, UINT64_MAX);
    }
    if (listable && combinations > COMBINATION_LIMIT) {
        Diagnostic *diag =
            diag_report(codegen->diags, E4004, call->span,
                        "the arguments of this call have more than 65,536 combinations");
        diag_help(diag, "story code tries a `const fn` on all of them beforehand; narrow their "
                        "types, or make it a `pushdown fn`");
    } else if (listable && !map_get(&codegen->tabulated, key)) {
        uint32_t errors = codegen->diags->error_count;
        compile_plain_jobs(codegen);
        try_all(codegen, call, columns, (uint64_t)combinations);
        if (codegen->diags->error_count == errors) map_put(&codegen->tabulated, key, 1);
    }
    memory_free(columns);
}
