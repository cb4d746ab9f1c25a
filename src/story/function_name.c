#include "story/function_name.h"

#include "base/fields.h"

const Function *find_function_named(const Program *program, Str path) {
    const Function *whole = NULL, *moved = NULL;
    uint32_t wholes = 0, moveds = 0;
    Str last = path_last_segment(path);
    LIST_EACH (function, program->functions) {
        if (str_is(path, (*function)->name)) whole = *function, wholes++;
        if (str_is(last, function_short_name(*function))) moved = *function, moveds++;
    }
    return wholes == 1 ? whole : moveds == 1 && !moved->is_closure ? moved : NULL;
}

/* Without any number that depends on the rest of the program. `depth` is how far to follow calls,
 * since an instance may only hand its arguments on. */
static uint64_t hash_code(const Vm *vm, const Function *function, int depth) {
    const Program *program = &vm->program;
    uint64_t hash = hash_bytes(str_from(function->name));
    for (uint32_t pc = 0; depth && pc < function->code_size; pc++) {
        Instruction in = function->code[pc];
        ImmediateUse use = OPCODE_INFO[in.op].x;
        uint64_t operand = 0;
        if (use == X_FUNCTION)
            operand = hash_code(vm, program->functions.items[in.x], depth - 1);
        else if (use == X_CONSTANT || use == X_BOUNDS)
            operand = value_hash(program->constants.items[in.x]);
        else if (use <= X_BACK && in.op != OP_LINE && in.op != OP_CALL_VALUE &&
                 in.rep != REP_FUNCTION)
            operand = (uint32_t)in.x;
        hash = hash_mix(hash_mix(hash, map_pair(in.op, (uint32_t)in.number)), operand);
    }
    return hash;
}

enum { CALL_DEPTH = 2 };

/* Its path, its code, and its turn among how many of that path. */
void function_name_write(const Vm *vm, const Function *function, Buffer *out) {
    uint32_t turn = 0, count = 0;
    LIST_EACH (other, vm->program.functions) {
        if (*other == function) turn = count;
        count += strcmp((*other)->name, function->name) == 0;
    }
    wire_add_str(out, str_from(function->name));
    wire_add_word(out, hash_code(vm, function, CALL_DEPTH));
    wire_add_number(out, turn);
    wire_add_number(out, count);
}

const Function *function_name_read(const Vm *vm, Wire *wire) {
    Str path = wire_str(wire);
    uint64_t hash = wire_word(wire);
    uint64_t turn = wire_number(wire, UINT32_MAX);
    uint64_t count = wire_number(wire, UINT32_MAX), met = 0;
    const Function *same_code = NULL, *same_turn = NULL;
    LIST_EACH (function, vm->program.functions) {
        if (!str_is(path, (*function)->name)) continue;
        if (met++ == turn) same_turn = *function;
        if ((!same_code || same_turn == *function) && hash_code(vm, *function, CALL_DEPTH) == hash)
            same_code = *function;
    }
    if (same_code) return same_code;
    if (met) return met == count ? same_turn : NULL;
    return count == 1 ? find_function_named(&vm->program, path) : NULL;
}
