/* The registers of a story's frames, by names that both builds can work out: a variable's own, a
 * `for` loop's by how deep it is, and for anything else its turn among the nameless. */
#include "story/portable.h"
#include "story/resume.h"
#include "vm/flow.h"

typedef struct {
    uint32_t reg;
    const char *name;
    const SceneLocal *local; /* NULL if it has no shape. */
    uint32_t defined_before; /* The instruction after the one that first sets it, or zero. */
    bool is_loop_bound;      /* So today's constant is right, whatever was saved. */
} Register;

typedef LIST(Register) Registers;

typedef enum {
    HELD_LOST,
    HELD_TYPED,
    HELD_LOOSE,
    /* References. The last two go on with a path. */
    HELD_IN_CELL,
    HELD_IN_VARIABLE, /* Its name. */
    HELD_IN_REGISTER, /* The frame and name of an earlier reference. */
} Held;

static Register *find_register(Registers *registers, uint32_t reg) {
    LIST_EACH (found, *registers) {
        if (found->reg == reg) return found;
    }
    return NULL;
}

/* The last instruction before `pc` that sets the register, plus one. */
static uint32_t definition_before(const Function *function, uint32_t pc, uint32_t reg) {
    for (; pc; pc--) {
        RegisterUse use = OPCODE_INFO[function->code[pc - 1].op].a;
        if (function->code[pc - 1].a == reg && (use == USE_OUT || use == USE_CALL)) break;
    }
    return pc;
}

static void name_loops(Registers *registers, const Function *function, uint32_t pc, Arena *arena) {
    for (uint32_t at = pc, depth = 0; at < function->code_size; at++) {
        Instruction in = function->code[at];
        if ((in.op != OP_FOR_UNTIL && in.op != OP_FOR_TO) || at + in.x > pc) continue;
        uint32_t head = at + in.x;
        Instruction first = function->code[head];
        bool is_list = first.op == OP_INDEX && first.c == in.a && first.b + 1 == in.a;
        const uint32_t regs[] = {in.a, in.b, is_list ? first.b : UINT32_MAX};
        for (uint32_t i = 0; i < COUNT_OF(regs); i++) {
            Register *r = find_register(registers, regs[i]);
            if (!r) continue;
            if (!r->local || r->local->start != head)
                *r = (Register){.reg = r->reg,
                                .name = str_format(arena, "for %u.%u", depth, i),
                                .is_loop_bound = i > 0};
            r->defined_before = definition_before(function, head, r->reg);
        }
        depth++;
    }
}

/* Those that a frame at `pc` needs if it is to go on from `from`, below `limit`. */
static Registers list_registers(Program *program, const Function *function, uint32_t from,
                                uint32_t pc, uint32_t limit, Arena *arena) {
    Registers registers = {0};
    for (uint32_t reg = 0; reg < limit; reg++) {
        if (register_is_live(program, function, from, reg))
            LIST_ADD(arena, registers, (Register){.reg = reg});
    }
    for (uint32_t i = 0; i < program->locals.count && registers.count; i++) {
        const SceneLocal *local = &program->locals.items[i];
        Register *r = local->function == function->index && local->start <= MIN(from, pc)
                          ? find_register(&registers, local->reg)
                          : NULL;
        if (r) *r = (Register){r->reg, local->name, local, local->start, false};
    }
    if (registers.count) name_loops(&registers, function, pc, arena);
    uint32_t nameless = 0;
    LIST_EACH (r, registers) nameless += !r->name;
    for (uint32_t i = 0, turn = 0; i < registers.count; i++) {
        Register *r = &registers.items[i];
        if (!r->name) r->name = str_format(arena, "%u of %u", ++turn, nameless);
        for (uint32_t inner = i + 1; inner < registers.count; inner++) {
            const char *other = registers.items[inner].name;
            if (other && strcmp(other, r->name) == 0) r->name = str_format(arena, "%s'", other);
        }
    }
    return registers;
}

static uint32_t resume_pc(const Program *program, const Function *function, uint32_t pc) {
    Instruction in = function->code[pc];
    return in.op == OP_STEP ? MIN(program->sites.items[in.x].start, pc) : pc + 1;
}

static Registers frame_registers(Program *program, const Function *function, uint32_t pc,
                                 Arena *arena) {
    Instruction in = function->code[pc];
    return list_registers(program, function, resume_pc(program, function, pc), pc,
                          in.op == OP_STEP ? function->register_count : in.a, arena);
}

/* A reference that an earlier register holds. */
typedef struct {
    Value reference;
    const Shape *shape;
    uint32_t frame;
    const char *name;
} Reference;

typedef struct {
    Runtime *runtime;
    Arena *arena;
    LIST(Reference) references;
} Porter;

static bool is_reference(Value value) {
    return value_is(value, OBJECT_CELL) || value_is(value, OBJECT_PATH);
}

/* A reference is its cell and then the steps from it. */
static uint32_t reference_length(Value reference) {
    return value_is(reference, OBJECT_PATH) ? value_count(reference) : 1;
}

static Value reference_part(Value reference, uint32_t index) {
    return value_is(reference, OBJECT_PATH) ? value_field(reference, index) : reference;
}

static bool leads_to(Value outer, Value inner) {
    uint32_t length = reference_length(outer);
    if (length > reference_length(inner)) return false;
    for (uint32_t i = 0; i < length; i++) {
        if (reference_part(outer, i) != reference_part(inner, i)) return false;
    }
    return true;
}

/* Each step is a variant's name, a field's name and a position. */
static bool write_path(const Shape *shape, Value reference, uint32_t from, Buffer *out) {
    for (uint32_t i = from; i < reference_length(reference); i++) {
        int64_t step = value_int(reference_part(reference, i));
        uint32_t tag = (uint32_t)(step >> 32), index = (uint32_t)step;
        const ShapeVariant *variant = tag < shape->variant_count ? &shape->variants[tag] : NULL;
        const ShapeField *field =
            variant && index < variant->field_count ? &variant->fields[index] : NULL;
        if (!field && shape->kind != SHAPE_ARRAY) return false;
        wire_add_str(out, str_from(field && shape->kind == SHAPE_ENUM ? variant->name : ""));
        wire_add_str(out, str_from(field && field->name ? field->name : ""));
        wire_add_number(out, index);
        shape = field ? field->shape : shape->element;
    }
    return true;
}

static bool write_reference(Porter *p, const Shape *shape, Value reference, Buffer *out) {
    Vm *vm = p->runtime->vm;
    if (reference_part(reference, 0) == vm->globals) {
        uint32_t index = (uint32_t)value_int(reference_part(reference, 1));
        if (index >= vm->program.globals.count) return false;
        wire_add_number(out, HELD_IN_VARIABLE);
        wire_add_str(out, str_from(vm->program.globals.items[index].name));
        return write_path(vm->program.globals.items[index].shape, reference, 2, out);
    }
    LIST_EACH (outer, p->references) {
        if (!leads_to(outer->reference, reference)) continue;
        wire_add_number(out, HELD_IN_REGISTER);
        wire_add_number(out, outer->frame);
        wire_add_str(out, str_from(outer->name));
        return write_path(outer->shape, reference, reference_length(outer->reference), out);
    }
    const Value *target = reference_target(reference);
    wire_add_number(out, HELD_IN_CELL);
    return target && portable_write(p->runtime, shape, *target, out);
}

static void write_register(Porter *p, uint32_t frame, const Register *r, Value value, Buffer *out) {
    const Shape *shape = r->local ? r->local->shape : NULL;
    if (shape && is_reference(value)) {
        if (!write_reference(p, shape, value, out)) buffer_truncate(out, 0);
        LIST_ADD(p->arena, p->references, (Reference){value, shape, frame, r->name});
        return;
    }
    wire_add_number(out, HELD_TYPED);
    if (shape && value != p->runtime->vm->unset && portable_write(p->runtime, shape, value, out))
        return;
    buffer_truncate(out, 0);
    wire_add_number(out, HELD_LOOSE);
    if (!portable_write_loose(p->runtime, value, out)) buffer_truncate(out, 0);
}

void resume_write_locals(const Story *story, Buffer *out) {
    Arena arena = {0};
    Porter porter = {.runtime = story->runtime, .arena = &arena};
    Buffer held = {0};
    for (uint32_t i = 0; i < story->fiber->frames.count; i++) {
        const Frame *frame = &story->fiber->frames.items[i];
        Registers registers =
            frame_registers(&story->runtime->vm->program, frame->function,
                            (uint32_t)(frame->pc - frame->function->code), &arena);
        wire_add_number(out, registers.count);
        LIST_EACH (r, registers) {
            buffer_truncate(&held, 0);
            write_register(&porter, i, r, story->fiber->stack[frame->base + r->reg], &held);
            wire_add_str(out, str_from(r->name));
            wire_add_str(out, buffer_str(&held));
        }
    }
    buffer_free(&held);
    arena_destroy(&arena);
}

static Value extend(Heap *heap, Value reference, uint32_t tag, uint32_t index) {
    uint32_t length = reference_length(reference);
    Object *path = heap_alloc(heap, OBJECT_PATH, length + 1);
    for (; path->count < length; path->count++)
        path->items[path->count] = reference_part(reference, path->count);
    path->items[path->count++] = path_step(tag, index);
    return value_from_object(path);
}

static bool read_path(Heap *heap, Wire *wire, const Shape *shape, const Shape *wanted,
                      Value *reference) {
    while (wire->rest.size) {
        const ShapeVariant *variant = shape_find_variant(shape, wire_str(wire));
        Str name = wire_str(wire);
        uint32_t index = (uint32_t)wire_number(wire, UINT32_MAX);
        const ShapeField *field = variant_find_field(variant, name, index);
        if (!field && shape->kind != SHAPE_ARRAY) return false;
        *reference = field ? extend(heap, *reference, (uint32_t)(variant - shape->variants),
                                    (uint32_t)(field - variant->fields))
                           : extend(heap, *reference, 0, index);
        shape = field ? field->shape : shape->element;
    }
    return !wire->failed && shape == wanted && reference_target(*reference);
}

static bool read_reference(Porter *p, Held held, Wire *wire, const Shape *shape, Value *value) {
    Vm *vm = p->runtime->vm;
    if (held == HELD_IN_VARIABLE) {
        Str name = wire_str(wire);
        for (uint32_t i = 0; i < vm->program.globals.count; i++) {
            if (!str_is(name, vm->program.globals.items[i].name)) continue;
            *value = extend(&vm->heap, vm->globals, 0, i);
            return read_path(&vm->heap, wire, vm->program.globals.items[i].shape, shape, value);
        }
        return false;
    }
    uint64_t frame = wire_number(wire, UINT32_MAX);
    Str name = wire_str(wire);
    LIST_EACH (outer, p->references) {
        if (outer->frame != frame || !str_is(name, outer->name)) continue;
        *value = outer->reference;
        return read_path(&vm->heap, wire, outer->shape, shape, value);
    }
    return false;
}

/* What the register is first set to, if that takes no more than reading it. */
static bool find_initial(Vm *vm, const Function *function, const Register *r, Value *value) {
    uint32_t pc = MIN(r->defined_before, function->code_size);
    if (pc && function->code[pc - 1].op == OP_BOX) pc--;
    if (pc && function->code[pc - 1].op == OP_SHARE) pc--;
    if (!pc || function->code[pc - 1].a != r->reg) return false;
    /* The last arm of an `if` gives only one of the values. */
    if (pc > 1 && function->code[pc - 2].op == OP_JUMP && function->code[pc - 2].x > 1)
        return false;
    Instruction in = function->code[pc - 1];
    switch (in.op) {
    case OP_INT: *value = value_from_int(in.x); return true;
    case OP_CONSTANT:
    case OP_ITEM: *value = vm->program.constants.items[in.x]; return true;
    case OP_GLOBAL: *value = value_share(value_field(*vm_globals(vm), (uint32_t)in.x)); return true;
    case OP_LENGTH: {
        Register list = {.reg = in.b, .defined_before = definition_before(function, pc - 1, in.b)};
        if (r->local || !r->is_loop_bound || !find_initial(vm, function, &list, value))
            return false;
        *value = value_from_int(value_count(*value));
        return true;
    }
    case OP_UNSET: *value = vm->unset; return true;
    default: return false;
    }
}

/* `saved` has no data if the register is new. */
static bool read_register(Porter *p, const Function *function, const Register *r, Str saved,
                          Value *value) {
    Vm *vm = p->runtime->vm;
    const SceneLocal *local = r->local;
    Value initial = 0;
    bool has_initial = find_initial(vm, function, r, &initial);
    Wire wire = {.rest = saved};
    Held held = saved.size ? (Held)wire_number(&wire, HELD_IN_REGISTER) : HELD_LOST;
    if (held >= HELD_IN_VARIABLE)
        return local && local->is_reference && read_reference(p, held, &wire, local->shape, value);
    bool is_read = held == HELD_LOOSE
                       ? portable_read_loose(p->runtime, wire.rest, value)
                       : held != HELD_LOST && local &&
                             portable_read(p->runtime, wire.rest, local->shape,
                                           has_initial ? &initial : NULL, value) != PORTED_NOT;
    if (!is_read && (!has_initial || (saved.data && !saved.size))) return false;
    if (!is_read || (r->is_loop_bound && has_initial)) *value = initial;
    if (local && local->is_reference) *value = heap_object(&vm->heap, OBJECT_CELL, 0, value, 1);
    return true;
}

/* A scene that is called may have jumped on to others. */
static bool call_can_reach(const Program *program, Instruction call, const Function *scene,
                           Arena *arena) {
    if (call.op != OP_CALL || (uint32_t)call.x == scene->index) return true;
    bool *is_met = ARENA_ARRAY(arena, bool, program->functions.count);
    IndexList waiting = {0};
    LIST_ADD(arena, waiting, (uint32_t)call.x);
    while (waiting.count) {
        const Function *function = program->functions.items[LIST_POP(waiting)];
        if (function == scene) return true;
        for (uint32_t pc = 0; pc < function->code_size; pc++) {
            Instruction in = function->code[pc];
            if (in.op != OP_TAIL_CALL || is_met[in.x]) continue;
            is_met[in.x] = true;
            LIST_ADD(arena, waiting, (uint32_t)in.x);
        }
    }
    return false;
}

static const char *read_frame(Porter *p, Wire *wire, const CatalogEntry *place, Fiber *fiber) {
    Program *program = &p->runtime->vm->program;
    const Function *function = program->functions.items[place->function];
    Frame frame = {function, function->code + place->pc, 0};
    if (fiber->frames.count) {
        const Frame *caller = &LIST_LAST(fiber->frames);
        frame.base = caller->base + caller->pc->a;
        if (frame.base > LIST_LENGTH_LIMIT ||
            !call_can_reach(program, *caller->pc, function, p->arena))
            return str_format(p->arena, "`%s` no longer leads to `%s` there",
                              caller->function->name, function->name);
    }
    fiber_reserve(fiber, (size_t)frame.base + function->register_count);
    memset(fiber->stack + frame.base, 0, function->register_count * sizeof(Value));
    Map saved = {0};
    for (uint32_t count = wire_count(wire); count && !wire->failed; count--) {
        uint64_t key = hash_bytes(wire_str(wire));
        Str held = wire_str(wire);
        map_put_pointer(&saved, key, arena_copy(p->arena, &held, sizeof held));
    }
    const char *obstacle = NULL;
    Registers registers = frame_registers(program, function, place->pc, p->arena);
    LIST_EACH (r, registers) {
        const Str *held = map_get_pointer(&saved, hash_bytes(str_from(r->name)));
        Value value = 0;
        if (!read_register(p, function, r, held ? *held : (Str){0}, &value)) {
            obstacle =
                r->local ? str_format(p->arena, "the save has no value for `%s` in `%s`",
                                      r->local->name, function->name)
                         : str_format(p->arena, "`%s` is now in the middle of a computation there",
                                      function->name);
            break;
        }
        fiber->stack[frame.base + r->reg] = value;
        if (r->local && is_reference(value))
            LIST_ADD(p->arena, p->references,
                     (Reference){value, r->local->shape, fiber->frames.count, r->name});
    }
    map_free(&saved);
    LIST_PUSH(fiber->frames, frame);
    return obstacle;
}

const char *resume_read_locals(Runtime *runtime, const SavedPlaces *places, Str bytes, Fiber *fiber,
                               Arena *arena) {
    Porter porter = {.runtime = runtime, .arena = arena};
    Wire wire = {.rest = bytes};
    fiber->frames.count = 0;
    if (!LIST_LAST(places->found)) return STEP_IS_GONE;
    for (uint32_t i = 0; i < places->found.count; i++) {
        const Anchor *anchor = &places->anchors.items[i];
        if (!places->found.items[i])
            return str_format(arena, "`%.*s` no longer calls `%.*s` there", STR_ARG(anchor->scene),
                              STR_ARG(anchor->source));
        const char *obstacle = read_frame(&porter, &wire, places->found.items[i], fiber);
        if (obstacle) return obstacle;
    }
    Frame *top = &LIST_LAST(fiber->frames);
    top->pc = top->function->code +
              resume_pc(&runtime->vm->program, top->function, LIST_LAST(places->found)->pc);
    fiber->status = FIBER_READY;
    return NULL;
}
