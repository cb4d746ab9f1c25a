#include "vm/program.h"

#include "base/mapping.h"

#define INFO(name, a, b, c, x) {#name, USE_##a, USE_##b, USE_##c, X_##x},
const OpcodeInfo OPCODE_INFO[OPCODE_COUNT] = {OPCODES(INFO)};

uint32_t program_add_function(Program *program, Function function) {
    static const Instruction trap = {.op = OP_TRAP};
    Function *added = arena_copy(&program->arena, &function, sizeof function);
    added->index = program->functions.count;
    if (!added->code) {
        added->code = &trap;
        added->code_size = 1;
        added->spans = &added->span;
        added->register_count = MAX(added->arity, 1);
    }
    LIST_PUSH(program->functions, added);
    return added->index;
}

const char *function_short_name(const Function *function) {
    const char *colon = strrchr(function->name, ':');
    return colon ? colon + 1 : function->name;
}

int64_t program_find_function(const Program *program, Str name) {
    int64_t found = -1;
    uint32_t matches = 0;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        if (function->is_std || function->is_closure) continue;
        if (str_is(name, function->name)) return i;
        if (!str_is(name, function_short_name(function))) continue;
        found = i;
        matches++;
    }
    return matches == 1 ? found : -1;
}

static Attachment *find_attachment(const Program *program, const char *name) {
    LIST_EACH (attachment, program->attachments)
        if (strcmp(attachment->name, name) == 0) return attachment;
    return NULL;
}

void program_attach(Program *program, const char *name, Str bytes) {
    Str copy = {str_copy(&program->arena, bytes), bytes.size};
    Attachment *earlier = find_attachment(program, name);
    if (earlier)
        earlier->bytes = copy;
    else
        LIST_PUSH(program->attachments,
                  (Attachment){str_copy(&program->arena, str_from(name)), copy});
}

Str program_attachment(const Program *program, const char *name) {
    const Attachment *attachment = find_attachment(program, name);
    return attachment ? attachment->bytes : (Str){0};
}

static void add_operand(Buffer *out, RegisterUse use, uint32_t operand) {
    if (use != USE_NONE) buffer_format(out, use == USE_NUMBER ? " %u" : " r%u", operand);
}

void function_disassemble(const Function *function, Buffer *out) {
    buffer_format(out, "%s: %u parameters, %u registers\n", function->name, function->arity,
                  function->register_count);
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        Instruction in = function->code[pc];
        const OpcodeInfo *info = &OPCODE_INFO[in.op];
        buffer_format(out, "%5u  %-10s", pc, info->name);
        add_operand(out, info->a, in.a);
        if (info->b == USE_NUMBER) {
            buffer_format(out, " %d", in.number);
        } else {
            add_operand(out, info->b, in.b);
            add_operand(out, info->c, in.c);
        }
        if (info->x == X_JUMP || info->x == X_BACK)
            buffer_format(out, " -> %u", pc + in.x);
        else if (info->x != X_NONE)
            buffer_format(out, " #%d", in.x);
        buffer_add_char(out, '\n');
    }
}

void program_destroy(Program *program) {
    LIST_FREE(program->functions);
    LIST_FREE(program->constants);
    LIST_FREE(program->sites);
    LIST_FREE(program->locals);
    LIST_FREE(program->globals);
    LIST_FREE(program->entries);
    LIST_FREE(program->assets);
    LIST_FREE(program->attachments);
    LIST_FREE(program->named_renders);
    LIST_FREE(program->counted_loops);
    LIST_FREE(program->declared);
    LIST_FREE(program->lines);
    mapping_close(program->pack);
    arena_destroy(&program->arena);
}

bool program_has_maps(const Program *program) {
    LIST_EACH (asset, program->assets) {
        if (asset->kind == ASSET_MAP) return true;
    }
    return false;
}
