#include "story/sketch.h"

#include "vm/flow.h"

/* A step is far smaller than these, and they keep the work linear in any bytecode. */
enum { DEPTH_LIMIT = 12, WORK_LIMIT = 1 << 20 };

typedef struct {
    Sketcher *sketcher;
    Vm *vm;
    const Instruction *code;
    int64_t work;
} Sketch;

static bool is_target(Sketcher *sketcher, uint32_t pc) {
    const Function *function = sketcher->function;
    if (!sketcher->is_target) {
        sketcher->is_target = NEW_ARRAY(bool, function->code_size);
        for (uint32_t at = 0; at < function->code_size; at++) {
            if (instruction_jumps(function->code[at]))
                sketcher->is_target[at + function->code[at].x] = true;
        }
    }
    return sketcher->is_target[pc];
}

/* The instruction that gives a register its value, or -1 if branches give it several. A temporary
 * is written once, at the end of its expression; a variable may be written anywhere. */
static int64_t find_writer(Sketch *s, uint32_t pc, uint32_t reg, bool may_be_variable) {
    for (uint32_t at = pc; at-- > 0 && s->work-- > 0;) {
        RegisterUse use = OPCODE_INFO[s->code[at].op].a;
        bool writes = s->code[at].a == reg && (use == USE_OUT || use == USE_CALL);
        if ((writes || may_be_variable) && is_target(s->sketcher, at + 1)) return -1;
        if (writes) return at;
    }
    return -1;
}

static Value sketch(Sketch *s, uint32_t pc, uint32_t reg, int depth);

static Value add_blank(Sketch *s, uint32_t pc) {
    Catalog *catalog = s->sketcher->catalog;
    int64_t writer = find_writer(s, pc, s->code[pc].a, false);
    CatalogBlank blank = {.span = s->sketcher->function->spans[pc]};
    if (writer >= 0 && s->code[writer].op == OP_GLOBAL)
        blank.shape = s->vm->program.globals.items[s->code[writer].x].shape;
    LIST_PUSH(catalog->blanks, blank);
    return catalog->blank;
}

/* The builtins that make texts are pure, so they can be called on sketches. */
static Value sketch_builtin(Sketch *s, uint32_t pc, int depth) {
    Instruction in = s->code[pc];
    const Native *native = &s->vm->natives.items[in.x];
    Value args[2] = {0};
    if (in.c > COUNT_OF(args) || !str_starts_with(str_from(native->name), "narrative::text::"))
        return VALUE_NONE;
    bool is_hole = str_ends_with(str_from(native->name), "::to_text");
    for (uint32_t i = 0; i < in.c; i++)
        args[i] = is_hole ? add_blank(s, pc) : sketch(s, pc, in.a + i, depth + 1);
    NativeCall call = {.vm = s->vm, .context = native->context, .args = args};
    Fault fault = s->vm->fault;
    int64_t fuel = s->vm->fuel;
    bool is_made = native->function(&call);
    s->vm->fault = fault;
    s->vm->fuel = fuel;
    return is_made ? call.result : VALUE_NONE;
}

static Value sketch_line(Sketch *s, uint32_t pc, int depth) {
    Catalog *catalog = s->sketcher->catalog;
    uint32_t first = catalog->blanks.count;
    Value text = sketch(s, pc, s->code[pc].b, depth + 1);
    if (value_is(text, OBJECT_RECORD))
        text = value_from_object(heap_clone(&s->vm->heap, value_object(text), value_count(text)));
    else
        text = heap_bytes(&s->vm->heap, OBJECT_STRING, value_str(text));
    value_object(text)->line = (uint32_t)s->code[pc].x;
    if (catalog->blanks.count > first)
        map_put(&s->sketcher->blanks, value_object(text)->line,
                map_pair(first, catalog->blanks.count - first));
    return text;
}

static Value sketch_instruction(Sketch *s, int64_t writer, int depth) {
    if (writer < 0 || depth > DEPTH_LIMIT) return VALUE_NONE;
    uint32_t pc = (uint32_t)writer;
    Instruction in = s->code[pc];
    switch (in.op) {
    case OP_INT: return value_from_int(in.x);
    case OP_CONSTANT:
    case OP_ITEM: return s->vm->program.constants.items[in.x];
    case OP_MOVE: return sketch_instruction(s, find_writer(s, pc, in.b, true), depth + 1);
    case OP_NATIVE: return sketch_builtin(s, pc, depth);
    case OP_LINE: return sketch_line(s, pc, depth);
    case OP_RECORD: break;
    default: return VALUE_NONE;
    }
    Object *record = heap_alloc(&s->vm->heap, OBJECT_RECORD, in.c);
    record->tag = (uint16_t)in.x;
    for (; record->count < in.c; record->count++)
        record->items[record->count] = sketch(s, pc, in.b + record->count, depth + 1);
    return value_from_object(record);
}

static Value sketch(Sketch *s, uint32_t pc, uint32_t reg, int depth) {
    return sketch_instruction(s, find_writer(s, pc, reg, false), depth);
}

static Sketch begin(Sketcher *sketcher, const Function *function) {
    if (sketcher->function != function) {
        memory_free(sketcher->is_target);
        sketcher->is_target = NULL;
        sketcher->function = function;
    }
    return (Sketch){sketcher, sketcher->catalog->vm, function->code, WORK_LIMIT};
}

Value sketch_register(Sketcher *sketcher, const Function *function, uint32_t pc, uint32_t reg) {
    Sketch s = begin(sketcher, function);
    return heap_freeze(&s.vm->heap, sketch(&s, pc, reg, 0));
}

Value sketch_text(Sketcher *sketcher, const Function *function, uint32_t pc) {
    Sketch s = begin(sketcher, function);
    return heap_freeze(&s.vm->heap, sketch_line(&s, pc, 0));
}

void sketcher_free(Sketcher *sketcher) {
    memory_free(sketcher->is_target);
    map_free(&sketcher->blanks);
}
