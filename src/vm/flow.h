/* Control flow and liveness of verified bytecode. */
#pragma once

#include "vm/program.h"

/* Whether execution can go on to the next instruction. */
static inline bool instruction_continues(Instruction in) {
    return in.op != OP_JUMP && in.op != OP_LOOP && in.op != OP_RETURN && in.op != OP_TAIL_CALL &&
           in.op != OP_TRAP;
}

/* Whether it can go to the instruction x away. */
static inline bool instruction_jumps(Instruction in) {
    return OPCODE_INFO[in.op].x == X_JUMP || OPCODE_INFO[in.op].x == X_BACK;
}

/* The scenes that share `#[work]` variables are a group. */
static inline bool is_scene_of_group(const Function *function, int32_t group) {
    return function->code->op == OP_ENTER && function->code->x == group;
}

/* Whether, on reaching `pc`, the register's value may still be read. */
bool register_is_live(Program *program, const Function *function, uint32_t pc, uint32_t reg);
