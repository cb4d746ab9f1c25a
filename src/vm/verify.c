#include "vm/verify.h"

#include "vm/flow.h"

/* What a register holds: a Rep, with all the integer types taken as one, or nothing usable. */
enum { HOLDS_NOTHING = REP_COUNT };

typedef struct {
    const Vm *vm;
    const Function *function;
    uint8_t *holds;      /* At the instruction being checked. */
    uint8_t **at_target; /* For each instruction that is jumped to, once it is reached. */
    uint32_t high_water; /* No register from here up holds anything. */
    uint32_t redo_from;  /* The earliest loop head that has learnt something new. */
    Arena arena;
} Verifier;

static uint8_t class_of(Rep rep) {
    return (uint8_t)MAX(rep, REP_INT);
}

static const char *check_immediate(const Verifier *v, uint32_t pc, Instruction in) {
    const Program *program = &v->vm->program;
    uint32_t x = (uint32_t)in.x;
    bool valid = true;
    switch (OPCODE_INFO[in.op].x) {
    case X_NONE:
    case X_NUMBER: break;
    case X_POSITIVE: valid = in.x > 0; break;
    case X_JUMP: valid = in.x > 0 && x < v->function->code_size - pc; break;
    case X_BACK: valid = in.x <= 0 && -(int64_t)in.x <= pc; break;
    case X_CONSTANT: valid = x < program->constants.count; break;
    case X_BOUNDS: valid = (uint64_t)x + 1 < program->constants.count; break;
    case X_GLOBAL: valid = x < program->globals.count && v->function->kind >= KIND_INSTANT; break;
    case X_FUNCTION: valid = x < program->functions.count; break;
    case X_NATIVE: valid = x < v->vm->natives.count && v->vm->natives.items[x].arity == in.c; break;
    case X_SITE:
        valid = x < program->sites.count &&
                (v->function->kind == KIND_SCENE ||
                 (v->function->kind == KIND_TASK && in.op == OP_DRAW)) &&
                (program->sites.items[x].kind == SITE_DRAW) == (in.op == OP_DRAW);
        break;
    }
    return valid ? NULL : "its immediate operand is not valid here";
}

static const char *check_rep(Instruction in) {
    if (in.rep >= REP_COUNT) return "it has no such type";
    bool valid = true;
    if (in.op >= OP_ADD && in.op <= OP_CLAMP) {
        bool any_number = in.op <= OP_DIV || in.op == OP_NEG;
        valid = in.rep <= (any_number ? REP_RAT : REP_INT);
    } else if (in.op == OP_IF_LT || in.op == OP_IF_LE) {
        valid = in.rep <= REP_RAT;
    } else if (in.op == OP_BOX || in.op == OP_REF_GLOBAL || in.op == OP_REF_FIELD ||
               in.op == OP_REF_INDEX) {
        valid = in.rep == REP_REFERENCE;
    } else if (in.op == OP_RECORD || in.op == OP_REPEAT) {
        valid = in.rep == REP_DATA;
    }
    return valid ? NULL : "it does not apply to that type";
}

static uint32_t registers_used(Instruction in, RegisterUse use) {
    return use == USE_MANY || use == USE_CALL ? in.c : 1;
}

static bool in_frame(const Verifier *v, Instruction in, RegisterUse use, uint32_t reg) {
    return use == USE_NONE || use == USE_NUMBER ||
           reg + MAX(registers_used(in, use), 1) <= v->function->register_count;
}

/* Holds of unreachable code too, since a snapshot can name any instruction. */
static const char *check_operands(const Verifier *v, uint32_t pc) {
    Instruction in = v->function->code[pc];
    if (in.op >= OPCODE_COUNT) return "there is no such opcode";
    const OpcodeInfo *info = &OPCODE_INFO[in.op];
    if (!in_frame(v, in, info->a, in.a) || !in_frame(v, in, info->b, in.b) ||
        !in_frame(v, in, info->c, in.c)) {
        return "it names a register beyond the frame";
    }
    if (instruction_continues(in) && pc + 1 == v->function->code_size)
        return "execution runs off the end";
    const char *problem = check_rep(in);
    return problem ? problem : check_immediate(v, pc, in);
}

static const char *check_register(const Verifier *v, Instruction in, RegisterUse use,
                                  uint32_t reg) {
    if (use == USE_NONE || use == USE_NUMBER || use == USE_OUT) return NULL;
    for (uint32_t i = reg; i < reg + registers_used(in, use); i++) {
        if (v->holds[i] == HOLDS_NOTHING) return "it reads a register that is not set";
    }
    uint8_t holds = v->holds[reg];
    bool wrong = (use == USE_REP && holds != class_of(in.rep)) ||
                 (use == USE_INT && holds != REP_INT) || (use == USE_DATA && holds != REP_DATA) ||
                 (use == USE_REF && holds != REP_REFERENCE) ||
                 (use == USE_FN && holds != REP_FUNCTION);
    return wrong ? "it reads a register of another type" : NULL;
}

/* Checks the c registers from `first` against the callee's last parameters. */
static const char *check_arguments(const Verifier *v, Instruction in, uint32_t first) {
    const Function *callee = v->vm->program.functions.items[in.x];
    if (in.op == OP_CLOSURE ? in.c > callee->arity : in.c != callee->arity)
        return "it passes the wrong number of values";
    for (uint32_t i = 0; i < in.c; i++) {
        if (v->holds[first + i] != class_of(callee->parameters[callee->arity - in.c + i])) {
            return "it passes a value of the wrong type";
        }
    }
    if (in.op == OP_CLOSURE) return NULL;
    Rep wanted = in.op == OP_CALL ? in.rep : v->function->result;
    if (class_of(callee->result) != class_of(wanted)) return "it mistakes the type of the result";
    return kind_may_call(v->function->kind, callee->kind)
               ? NULL
               : "it calls a function of a forbidden kind";
}

static const char *check_instruction(const Verifier *v, Instruction in) {
    const OpcodeInfo *info = &OPCODE_INFO[in.op];
    const char *problem = check_register(v, in, info->a, in.a);
    if (!problem) problem = check_register(v, in, info->b, in.b);
    if (!problem) problem = check_register(v, in, info->c, in.c);
    if (problem) return problem;
    if (info->x == X_FUNCTION) return check_arguments(v, in, in.op == OP_CLOSURE ? in.b : in.a);
    if (in.op == OP_RETURN && class_of(in.rep) != class_of(v->function->result))
        return "it returns the wrong type";
    return NULL;
}

/* Joins the current state into a jump target's. True if that changed. */
static bool merge_into(Verifier *v, uint32_t target) {
    uint32_t count = v->function->register_count;
    uint8_t *known = v->at_target[target];
    if (!known) {
        v->at_target[target] = arena_copy(&v->arena, v->holds, count);
        return true;
    }
    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (known[i] == v->holds[i] || known[i] == HOLDS_NOTHING) continue;
        known[i] = HOLDS_NOTHING;
        changed = true;
    }
    return changed;
}

static void apply_instruction(Verifier *v, uint32_t pc, Instruction in) {
    RegisterUse use = OPCODE_INFO[in.op].a;
    if (use == USE_CALL && v->high_water > in.a) {
        memset(v->holds + in.a, HOLDS_NOTHING, v->high_water - in.a);
        v->high_water = in.a;
    }
    if (use == USE_OUT || use == USE_CALL) {
        v->holds[in.a] = class_of(in.rep);
        v->high_water = MAX(v->high_water, in.a + 1u);
    }
    if (instruction_jumps(in) && merge_into(v, pc + in.x) && in.x <= 0) {
        v->redo_from = MIN(v->redo_from, pc + in.x);
    }
}

/* Walks the code in order, and again from any loop head whose state has changed since. */
static const char *check_flow(Verifier *v, const bool *is_target, uint32_t *pc) {
    const Function *function = v->function;
    merge_into(v, 0);
    while (v->redo_from != UINT32_MAX) {
        *pc = v->redo_from;
        v->redo_from = UINT32_MAX;
        bool reached = false;
        for (; *pc < function->code_size; ++*pc) {
            if (is_target[*pc]) {
                if (reached) merge_into(v, *pc);
                reached = v->at_target[*pc] != NULL;
                if (reached) memcpy(v->holds, v->at_target[*pc], function->register_count);
                v->high_water = function->register_count;
            }
            if (!reached) continue;
            Instruction in = function->code[*pc];
            const char *problem = check_instruction(v, in);
            if (problem) return problem;
            apply_instruction(v, *pc, in);
            reached = instruction_continues(in);
        }
    }
    return NULL;
}

static const char *check_function(Verifier *v, uint32_t *pc) {
    const Function *function = v->function;
    uint32_t registers = function->register_count;
    if (!function->code_size || registers < MAX(function->arity, 1) || registers > REGISTER_LIMIT ||
        (uint64_t)registers * function->code_size > FUNCTION_AREA_LIMIT) {
        return "the function's size is not valid";
    }
    bool *is_target = ARENA_ARRAY(&v->arena, bool, function->code_size);
    is_target[0] = true;
    for (; *pc < function->code_size; ++*pc) {
        Instruction in = function->code[*pc];
        const char *problem = check_operands(v, *pc);
        if (problem) return problem;
        if (instruction_jumps(in)) is_target[*pc + in.x] = true;
    }
    v->at_target = ARENA_ARRAY(&v->arena, uint8_t *, function->code_size);
    v->holds = memset(arena_alloc(&v->arena, registers), HOLDS_NOTHING, registers);
    for (uint32_t i = 0; i < function->arity; i++) v->holds[i] = class_of(function->parameters[i]);
    return check_flow(v, is_target, pc);
}

bool verify_function(const Vm *vm, const Function *function, Buffer *problem) {
    Verifier verifier = {.vm = vm, .function = function};
    uint32_t pc = 0;
    const char *reason = check_function(&verifier, &pc);
    arena_destroy(&verifier.arena);
    if (reason) buffer_format(problem, "instruction %u of `%s`: %s", pc, function->name, reason);
    return !reason;
}
