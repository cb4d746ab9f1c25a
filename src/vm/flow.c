#include "vm/flow.h"

static size_t set_words(const Function *function) {
    return (function->register_count + 63) / 64;
}

static void add_reads(uint64_t *live, RegisterUse use, uint32_t reg, uint32_t many) {
    if (use == USE_NONE || use == USE_OUT || use == USE_NUMBER) return;
    uint32_t end = reg + (use == USE_MANY || use == USE_CALL ? many : 1);
    for (; reg < end; reg++) live[reg / 64] |= (uint64_t)1 << reg % 64;
}

static const uint64_t *compute_liveness(Arena *arena, const Function *function) {
    size_t words = set_words(function);
    uint64_t *sets = ARENA_ARRAY(arena, uint64_t, words * function->code_size);
    uint64_t *live = NEW_ARRAY(uint64_t, words);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = function->code_size; pc-- > 0;) {
            Instruction in = function->code[pc];
            const OpcodeInfo *info = &OPCODE_INFO[in.op];
            for (size_t i = 0; i < words; i++) {
                live[i] = instruction_continues(in) ? sets[(pc + 1) * words + i] : 0;
                if (instruction_jumps(in)) live[i] |= sets[(pc + in.x) * words + i];
            }
            if (info->a == USE_OUT || info->a == USE_CALL)
                live[in.a / 64] &= ~((uint64_t)1 << in.a % 64);
            add_reads(live, info->a, in.a, in.c);
            add_reads(live, info->b, in.b, in.c);
            add_reads(live, info->c, in.c, 0);
            changed |= memcmp(live, sets + pc * words, words * sizeof *live) != 0;
            memcpy(sets + pc * words, live, words * sizeof *live);
        }
    }
    memory_free(live);
    return sets;
}

bool register_is_live(Program *program, const Function *function, uint32_t pc, uint32_t reg) {
    if (!function->liveness)
        ((Function *)function)->liveness = compute_liveness(&program->arena, function);
    return function->liveness[pc * set_words(function) + reg / 64] >> reg % 64 & 1;
}
