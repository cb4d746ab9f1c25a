/* The tables of a Program, to and from a pack. Those that only the checker needs are left out. */
#include "vm/pack_index.h"

#include "vm/verify.h"

Str pack_bytes(Packer *p, Str bytes) {
    if (pack_reads(p)) return wire_str(&p->in);
    wire_add_str(&p->out, bytes);
    return bytes;
}

const char *pack_name(Packer *p, const char *name) {
    if (pack_reads(p)) return str_copy(&p->vm->program.arena, wire_str(&p->in));
    wire_add_str(&p->out, str_from(name));
    return name;
}

static uint32_t pack_below(Packer *p, uint32_t number, uint32_t count) {
    return pack_reads(p) ? wire_index(&p->in, count) : (uint32_t)pack_number(p, number, count);
}

static void require(Packer *p, bool holds) {
    if (!holds) wire_fail(&p->in);
}

/* `item` points at each item in turn. When reading, each is added, zeroed, just before. */
#define PACK_EACH(p, item, list)                                                                   \
    for (uint32_t at_ = 0, count_ = pack_count(p, (list).count); at_ < count_ && !(p)->in.failed;  \
         at_++)                                                                                    \
        for (__typeof__((list).items) item =                                                       \
                 pack_reads(p) ? (LIST_RESERVE(list, at_ + 1), (list).count++,                     \
                                  memset(&(list).items[at_], 0, sizeof(__typeof__(*item))))        \
                               : &(list).items[at_];                                               \
             item; item = NULL)

/* Opcodes are stored by number, so the two engines must have the same ones. Builtins go by name. */
static void pack_engine(Packer *p) {
    uint64_t opcodes = 0;
    for (int i = 0; i < OPCODE_COUNT; i++)
        opcodes = hash_mix(opcodes, hash_bytes(str_from(OPCODE_INFO[i].name)));
    if (pack_number(p, opcodes, UINT64_MAX) != opcodes && !p->in.failed) {
        p->problem = "it was built by another version of Butai";
        wire_fail(&p->in);
    }
    uint32_t count = pack_count(p, p->vm->natives.count);
    for (uint32_t i = 0; i < count && !p->in.failed; i++) {
        const char *name = pack_name(p, pack_reads(p) ? NULL : p->vm->natives.items[i].name);
        if (pack_reads(p)) LIST_PUSH(p->natives, vm_find_native(p->vm, name));
    }
    PACK_FIELD(p, p->vm->depth_limit, UINT32_MAX);
    require(p, p->vm->depth_limit > 0);
}

static int32_t renumber_native(Packer *p, int32_t number) {
    if ((uint32_t)number >= p->natives.count) return (int32_t)wire_fail(&p->in);
    if (p->natives.items[number] >= 0) return p->natives.items[number];
    p->problem = "it needs a builtin that this version of Butai lacks";
    return (int32_t)wire_fail(&p->in);
}

static Instruction pack_instruction(Packer *p, Instruction in) {
    PACK_FIELD(p, in.op, OPCODE_COUNT - 1);
    PACK_FIELD(p, in.rep, REP_COUNT - 1);
    PACK_FIELD(p, in.a, UINT16_MAX);
    if (OPCODE_INFO[in.op].b == USE_NUMBER) {
        in.number = (int32_t)pack_signed(p, in.number);
    } else {
        PACK_FIELD(p, in.b, UINT16_MAX);
        PACK_FIELD(p, in.c, UINT16_MAX);
    }
    in.x = (int32_t)pack_signed(p, in.x);
    if (pack_reads(p) && OPCODE_INFO[in.op].x == X_NATIVE) in.x = renumber_native(p, in.x);
    return in;
}

static void pack_code(Packer *p, Function *function) {
    uint32_t size = function->code_size = pack_count(p, function->code_size);
    if (!pack_reads(p)) {
        for (uint32_t pc = 0; pc < size; pc++) {
            pack_instruction(p, function->code[pc]);
            pack_span(p, function->spans[pc]);
        }
        return;
    }
    Instruction *code = ARENA_ARRAY(&p->vm->program.arena, Instruction, size);
    Span *spans = ARENA_ARRAY(&p->vm->program.arena, Span, size);
    for (uint32_t pc = 0; pc < size; pc++) {
        code[pc] = pack_instruction(p, (Instruction){0});
        spans[pc] = pack_span(p, (Span){0});
    }
    function->code = code;
    function->spans = spans;
}

static void pack_function(Packer *p, Function *function) {
    function->name = pack_name(p, function->name);
    function->span = pack_span(p, function->span);
    PACK_FIELD(p, function->kind, KIND_SCENE);
    PACK_FIELD(p, function->signature, UINT32_MAX);
    PACK_FIELD(p, function->is_std, 1);
    PACK_FIELD(p, function->is_closure, 1);
    PACK_FIELD(p, function->address_taken, 1);
    PACK_FIELD(p, function->register_count, REGISTER_LIMIT);
    PACK_FIELD(p, function->result, REP_COUNT - 1);
    function->result_shape = pack_optional_shape(p, function->result_shape);
    Str parameters = pack_bytes(p, (Str){(const char *)function->parameters, function->arity});
    require(p, parameters.size <= REGISTER_LIMIT);
    function->parameters = (const uint8_t *)parameters.data;
    function->arity = (uint32_t)parameters.size;
    for (uint32_t i = 0; i < function->arity; i++) require(p, function->parameters[i] < REP_COUNT);
    pack_code(p, function);
}

static void pack_site(Packer *p, Site *site) {
    const Program *program = &p->vm->program;
    PACK_FIELD(p, site->kind, SITE_DRAW);
    site->function = pack_below(p, site->function, program->functions.count);
    site->span = pack_span(p, site->span);
    site->render_span = pack_span(p, site->render_span);
    site->answer = pack_optional_shape(p, site->answer);
    PACK_FIELD(p, site->start, UINT32_MAX);
    PACK_FIELD(p, site->meta, program->constants.count);
    PACK_FIELD(p, site->passes, 1);
    PACK_FIELD(p, site->waits, 1);
    require(p, site->kind == SITE_SAY || site->answer);
    if (site->kind == SITE_DRAW && site->answer) require(p, shape_is_safe_to_list(site->answer));
}

static void pack_local(Packer *p, SceneLocal *local) {
    const Program *program = &p->vm->program;
    local->name = pack_name(p, local->name);
    local->function = pack_below(p, local->function, program->functions.count);
    if (p->in.failed) return;
    const Function *function = program->functions.items[local->function];
    PACK_FIELD(p, local->start, function->code_size);
    local->reg = pack_below(p, local->reg, function->register_count);
    local->shape = pack_shape(p, local->shape);
    PACK_FIELD(p, local->is_reference, 1);
}

static void pack_global(Packer *p, Global *global) {
    global->name = pack_name(p, global->name);
    global->span = pack_span(p, global->span);
    global->shape = pack_shape(p, global->shape);
    global->initial = pack_below(p, global->initial, p->vm->program.constants.count);
}

static void pack_entry(Packer *p, Entry *entry) {
    entry->function = pack_below(p, entry->function, p->vm->program.functions.count);
    const Shape *arguments = entry->arguments = pack_shape(p, entry->arguments);
    entry->result = pack_shape(p, entry->result);
    if (p->in.failed) return;
    bool is_listed = shape_is_listable(arguments);
    require(p, arguments->kind == SHAPE_TUPLE && (!is_listed || shape_is_safe_to_list(arguments)));
}

static void pack_program(Packer *p) {
    Program *program = &p->vm->program;
    pack_engine(p);
    pack_places(p);
    pack_shapes(p);
    pack_constants(p);
    PACK_EACH(p, function, program->functions) {
        if (pack_reads(p)) *function = ARENA_NEW(&program->arena, Function);
        (*function)->index = (uint32_t)(function - program->functions.items);
        pack_function(p, *function);
    }
    PACK_EACH(p, site, program->sites) pack_site(p, site);
    PACK_EACH(p, local, program->locals) pack_local(p, local);
    PACK_EACH(p, global, program->globals) pack_global(p, global);
    PACK_EACH(p, entry, program->entries) pack_entry(p, entry);
    PACK_EACH(p, line, program->lines) *line = pack_span(p, *line);
    PACK_EACH(p, asset, program->assets) {
        PACK_FIELD(p, asset->kind, ASSET_KIND_COUNT - 1);
        asset->path = pack_name(p, asset->path);
        asset->span = pack_span(p, asset->span);
    }
    PACK_EACH(p, attachment, program->attachments) {
        attachment->name = pack_name(p, attachment->name);
        attachment->bytes = pack_bytes(p, attachment->bytes);
    }
}

static bool finish(Packer *p, const char *otherwise, Buffer *error) {
    LIST_EACH (outline, p->outlines) {
        LIST_FREE(outline->widths);
        LIST_FREE(outline->starts);
    }
    LIST_FREE(p->outlines);
    interner_free(&p->file_names);
    map_free(&p->outline_numbers);
    LIST_FREE(p->shapes);
    map_free(&p->shape_numbers);
    LIST_FREE(p->natives);
    if (!p->problem && !p->in.failed) return true;
    buffer_add(error, str_from(p->problem ? p->problem : otherwise));
    return false;
}

bool pack_write_index(Vm *vm, Sources *sources, Buffer *index, Buffer *error) {
    Packer packer = {.mode = PACK_GATHERING, .vm = vm, .sources = sources};
    pack_program(&packer);
    buffer_truncate(&packer.out, 0);
    packer.mode = PACK_WRITING;
    pack_program(&packer);
    *index = packer.out;
    return finish(&packer, "a draw, or an entry's arguments, has over a million parts", error);
}

bool pack_read_index(Vm *vm, Sources *sources, Wire *index, Buffer *error) {
    Packer packer = {.mode = PACK_READING, .vm = vm, .sources = sources, .in = *index};
    pack_program(&packer);
    *index = packer.in;
    if (!finish(&packer, "its program is malformed", error)) return false;
    Buffer problem = {0};
    LIST_EACH (function, vm->program.functions) {
        if (verify_function(vm, *function, &problem)) continue;
        buffer_format(error, "its bytecode is not valid: %s", problem.data);
        buffer_free(&problem);
        return false;
    }
    return true;
}
