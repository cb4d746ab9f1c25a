#include "cli/line_code.h"

/* 0 if it is in another file. */
static uint32_t line_of(Sources *sources, Span span, Str file) {
    Location at = sources_locate(sources, span);
    return str_is(file, at.file) ? at.line : 0;
}

static bool is_test(Instruction in) {
    return OPCODE_INFO[in.op].x == X_JUMP && in.op != OP_JUMP;
}

/* 0 for what has a whole block's span, such as the jump that closes it: that does not run at the
 * block's first line. */
static uint32_t line_of_code(Sources *sources, const Function *function, uint32_t pc, Str file) {
    Span span = function->spans[pc];
    uint32_t line = line_of(sources, span, file);
    return line && line == line_of(sources, (Span){span.end - 1, span.end}, file) ? line : 0;
}

/* The first from this line on, or 0. */
static uint32_t next_line_with_code(Sources *sources, const Function *function, SourceLine line) {
    uint32_t first = line_of(sources, function->span, line.file);
    if (function->kind < KIND_INSTANT || !first || first > line.number) return 0;
    uint32_t next = 0;
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        uint32_t at = line_of_code(sources, function, pc, line.file);
        if (at >= line.number && (!next || at < next)) next = at;
    }
    return next;
}

/* A test that jumps to later code of the same line, as in `a = b && c`, opens no block. One that
 * follows a call of a scene comes too late, since that scene's steps are the line's first. */
static uint32_t spot_of(Game *game, const Function *function, SourceLine line, bool enters) {
    Sources *sources = &game->sources;
    const Program *program = &game->runtime->vm->program;
    uint32_t spot = function->code_size;
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        if (line_of_code(sources, function, pc, line.file) != line.number) continue;
        Instruction in = function->code[pc];
        spot = MIN(spot, pc);
        if (!enters) break;
        if (in.op == OP_CALL && program->functions.items[in.x]->kind == KIND_SCENE) break;
        if (is_test(in) && line_of_code(sources, function, pc + in.x, line.file) != line.number)
            spot = pc + 1;
    }
    return spot;
}

uint32_t find_line_code(Game *game, SourceLine line, Map *spots) {
    SourceLine taken = {line.file, 0};
    LIST_EACH (function, game->runtime->vm->program.functions) {
        uint32_t next = next_line_with_code(&game->sources, *function, line);
        if (!next || (taken.number && next > taken.number)) continue;
        /* A generic function has the same line once for each of its instances. */
        if (next != taken.number) map_free(spots);
        taken.number = next;
        uint32_t spot = spot_of(game, *function, taken, next == line.number);
        map_put(spots, map_pair((*function)->index, spot), 1);
    }
    return taken.number;
}
