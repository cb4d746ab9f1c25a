#include "vm/snapshot.h"

#include "base/map.h"
#include "base/wire.h"
#include "vm/flow.h"

/* A value is a varint: an integer's zigzag form doubled, or an odd code that says what follows. */
enum { CODE_UNSET = 0, CODE_SEEN_CELL = OBJECT_PATH + 1 };
enum { DEPTH_LIMIT = 200, SIZE_LIMIT = 16 << 20 };

typedef struct {
    Vm *vm;
    SnapshotLines lines;
    Buffer *out;
    Map cells; /* To their numbers, from 1. The story variables' cell is 0. */
} Writer;

static void write_code(Buffer *out, uint32_t code) {
    wire_add_number(out, code * 2 + 1);
}

static bool write_value(Writer *w, Value value, int depth) {
    if (value_is_int(value)) {
        wire_add_number(w->out, (value < 0 ? ~(uint64_t)value : (uint64_t)value) << 1);
        return true;
    }
    if (value == w->vm->unset) {
        write_code(w->out, CODE_UNSET);
        return true;
    }
    const Object *object = value_object(value);
    if (object->kind == OBJECT_CELL) {
        uint64_t seen = map_get(&w->cells, (uint64_t)value);
        if (seen || value == w->vm->globals) {
            write_code(w->out, CODE_SEEN_CELL);
            wire_add_number(w->out, seen);
            return true;
        }
        map_put(&w->cells, (uint64_t)value, w->cells.count + 1);
    }
    if (depth > DEPTH_LIMIT || w->out->size > SIZE_LIMIT) return false;
    write_code(w->out, object->kind);
    wire_add_number(w->out, object->tag);
    wire_add_number(w->out, w->lines == SNAPSHOT_WITH_LINES ? object->line : 0);
    wire_add_number(w->out, object->count);
    if (!object_holds_values(object)) {
        buffer_add(w->out, (Str){(const char *)object->items, object->count});
        return true;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        if (!write_value(w, object->items[i], depth + 1)) return false;
    }
    return true;
}

bool snapshot_value(Vm *vm, Value value, SnapshotLines lines, Buffer *out) {
    Writer writer = {vm, lines, out, {0}};
    bool stored = write_value(&writer, value, 0);
    map_free(&writer.cells);
    return stored;
}

typedef enum { FRAME_CALLER, FRAME_TOP, FRAME_TOP_WITH_INPUTS } FrameRole;

/* A caller keeps what it will read after the call; the top frame, what it may read from here. */
static bool frame_keeps(Program *program, const Frame *frame, FrameRole role, uint32_t reg) {
    uint32_t pc = (uint32_t)(frame->pc - frame->function->code);
    if (role == FRAME_TOP_WITH_INPUTS &&
        register_is_live(program, frame->function,
                         MIN(program->sites.items[frame->pc->x].start, pc), reg))
        return true;
    if (role != FRAME_CALLER) return register_is_live(program, frame->function, pc, reg);
    return reg < frame->pc->a && register_is_live(program, frame->function, pc + 1, reg);
}

static bool write_fiber(Vm *vm, const Fiber *fiber, SnapshotLines lines, FrameRole top,
                        Buffer *out) {
    Writer writer = {vm, lines, out, {0}};
    bool stored = true;
    wire_add_number(out, fiber->frames.count);
    LIST_EACH (frame, fiber->frames) {
        wire_add_number(out, frame->function->index);
        wire_add_number(out, (uint64_t)(frame->pc - frame->function->code));
        for (uint32_t reg = 0; stored && reg < frame->function->register_count; reg++) {
            if (!frame_keeps(&vm->program, frame,
                             frame == &LIST_LAST(fiber->frames) ? top : FRAME_CALLER, reg))
                continue;
            stored = write_value(&writer, fiber->stack[frame->base + reg], 0);
        }
    }
    map_free(&writer.cells);
    return stored;
}

bool snapshot_fiber(Vm *vm, const Fiber *fiber, SnapshotLines lines, Buffer *out) {
    return write_fiber(vm, fiber, lines, FRAME_TOP, out);
}

bool snapshot_story_fiber(Vm *vm, const Fiber *fiber, Buffer *out) {
    return write_fiber(vm, fiber, SNAPSHOT_WITH_LINES, FRAME_TOP_WITH_INPUTS, out);
}

typedef struct {
    Vm *vm;
    Wire wire;
    ValueList cells;
} Reader;

static Value reject(Reader *r) {
    return (Value)wire_fail(&r->wire);
}

bool object_is_well_formed(const Object *object) {
    switch (object->kind) {
    case OBJECT_INTEGER:
    case OBJECT_DECIMAL:
    case OBJECT_RAT: return number_is_well_formed(value_from_object(object));
    case OBJECT_CELL: return object->count == 1;
    case OBJECT_CLOSURE: return object->count >= 1;
    case OBJECT_PATH: return object->count >= 1 && value_is(object->items[0], OBJECT_CELL);
    default: return true;
    }
}

static Value read_value(Reader *r, int depth) {
    uint64_t head = wire_number(&r->wire, UINT64_MAX);
    if (head % 2 == 0) return (Value)(head & 2 ? ~(head >> 1) : head >> 1);
    uint64_t code = head / 2;
    if (code == CODE_UNSET) return r->vm->unset;
    if (code == CODE_SEEN_CELL) {
        uint64_t number = wire_number(&r->wire, r->cells.count);
        return number ? r->cells.items[number - 1] : r->vm->globals;
    }
    uint16_t tag = (uint16_t)wire_number(&r->wire, UINT16_MAX);
    uint32_t line = (uint32_t)wire_number(&r->wire, UINT32_MAX);
    uint32_t count = (uint32_t)wire_number(&r->wire, LIST_LENGTH_LIMIT);
    if (r->wire.failed || code > OBJECT_PATH || count > r->wire.rest.size || depth > DEPTH_LIMIT)
        return reject(r);
    Object *object;
    if (code < OBJECT_RECORD) {
        object = value_object(
            heap_bytes(&r->vm->heap, (ObjectKind)code, (Str){r->wire.rest.data, count}));
        r->wire.rest = (Str){r->wire.rest.data + count, r->wire.rest.size - count};
    } else {
        object = heap_alloc(&r->vm->heap, (ObjectKind)code, count);
        if (code == OBJECT_CELL) LIST_PUSH(r->cells, value_from_object(object));
        while (object->count < count && !r->wire.failed) {
            Value item = read_value(r, depth + 1);
            object->items[object->count++] = item;
        }
    }
    object->tag = tag;
    object->line = line;
    return object_is_well_formed(object) ? value_from_object(object) : reject(r);
}

static bool finish_reading(Reader *r) {
    LIST_FREE(r->cells);
    return !r->wire.failed && r->wire.rest.size == 0;
}

bool restore_value(Vm *vm, Str bytes, Value *value) {
    Reader reader = {.vm = vm, .wire.rest = bytes};
    Value read = read_value(&reader, 0);
    if (!finish_reading(&reader)) return false;
    *value = read;
    return true;
}

static void read_frame(Reader *r, Fiber *fiber, FrameRole role) {
    Program *program = &r->vm->program;
    uint64_t index = wire_number(&r->wire, UINT32_MAX);
    if (index >= program->functions.count) {
        reject(r);
        return;
    }
    Frame frame = {.function = program->functions.items[index]};
    frame.pc = frame.function->code + wire_number(&r->wire, frame.function->code_size - 1);
    if (fiber->frames.count)
        frame.base = LIST_LAST(fiber->frames).base + LIST_LAST(fiber->frames).pc->a;
    Opcode op = frame.pc->op;
    bool acts = role == FRAME_TOP && op == OP_NATIVE && frame.function->kind == KIND_TASK;
    if (role != FRAME_CALLER ? op != OP_STEP && op != OP_DRAW && !acts
                             : op != OP_CALL && op != OP_CALL_VALUE)
        reject(r);
    if (frame.base > LIST_LENGTH_LIMIT) reject(r);
    if (r->wire.failed) return;
    fiber_reserve(fiber, (size_t)frame.base + frame.function->register_count);
    for (uint32_t reg = 0; reg < frame.function->register_count; reg++) {
        fiber->stack[frame.base + reg] =
            frame_keeps(program, &frame, role, reg) ? read_value(r, 0) : 0;
    }
    LIST_PUSH(fiber->frames, frame);
}

static bool read_fiber(Vm *vm, Str bytes, FrameRole role, Fiber *fiber) {
    Reader reader = {.vm = vm, .wire.rest = bytes};
    uint64_t depth = wire_number(&reader.wire, fiber->depth_limit);
    fiber->frames.count = 0;
    for (uint64_t i = 0; i < depth && !reader.wire.failed; i++)
        read_frame(&reader, fiber, i + 1 == depth ? role : FRAME_CALLER);
    if (!finish_reading(&reader) || !depth) {
        fiber->frames.count = 0;
        fiber->status = FIBER_FAILED;
        return false;
    }
    const Frame *top = &LIST_LAST(fiber->frames);
    fiber->status = top->pc->op == OP_STEP   ? FIBER_STEP
                    : top->pc->op == OP_DRAW ? FIBER_DRAW
                                             : FIBER_PAUSED;
    fiber->operand = (uint32_t)top->pc->x;
    fiber->value = fiber->status == FIBER_STEP ? fiber->stack[top->base + top->pc->b] : 0;
    return true;
}

bool restore_fiber(Vm *vm, Str bytes, Fiber *fiber) {
    return read_fiber(vm, bytes, FRAME_TOP, fiber);
}

bool restore_story_fiber(Vm *vm, Str bytes, Fiber *fiber) {
    return read_fiber(vm, bytes, FRAME_TOP_WITH_INPUTS, fiber);
}
