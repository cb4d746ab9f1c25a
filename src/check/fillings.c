#include "check/fillings.h"

#include <math.h>

#include "vm/flow.h"

/* Past these the search gives up, which is also how it leaves a loop. The work is in
 * instructions passed and values met. */
enum { DEPTH_LIMIT = 24, BLANK_WORK_LIMIT = 1 << 20, TOTAL_WORK_LIMIT = 1 << 26 };

/* Which part of a value is wanted: a field, and then the rest of the path within that. */
typedef struct Path {
    uint32_t field;
    const struct Path *rest;
} Path;

#define ANY_ITEM UINT32_MAX

/* The numbers are those from `low` to `high`; there are none if `low` is the greater. */
typedef struct {
    ValueList values;
    double low, high;
} Found;

#define NOTHING_FOUND ((Found){.low = INFINITY, .high = -INFINITY})

typedef struct {
    const Function *function;
    uint32_t pc;
} Place;

typedef LIST(Place) PlaceList;

/* By instruction. The jumps to one form a chain of their own places, each plus one. */
typedef struct {
    uint32_t *first_jump, *next_jump, *last_visit;
} Flow;

struct Fillings {
    const Catalog *catalog;
    const Program *program;
    ValueList *by_blank;
    bool *is_known;
    Flow *flows;        /* By function. */
    PlaceList *callers; /* Likewise, once any are asked for. */
    uint32_t visit;
    int64_t work, total_work;
    Arena arena;
};

Fillings *fillings_create(const Catalog *catalog) {
    Fillings *f = NEW(Fillings);
    f->catalog = catalog;
    f->program = &catalog->vm->program;
    f->by_blank = ARENA_ARRAY(&f->arena, ValueList, catalog->blanks.count);
    f->is_known = ARENA_ARRAY(&f->arena, bool, catalog->blanks.count);
    f->flows = ARENA_ARRAY(&f->arena, Flow, f->program->functions.count);
    f->total_work = TOTAL_WORK_LIMIT;
    return f;
}

void fillings_destroy(Fillings *fillings) {
    arena_destroy(&fillings->arena);
    memory_free(fillings);
}

static void add_range(Found *found, double low, double high) {
    found->low = fmin(found->low, low);
    found->high = fmax(found->high, high);
}

/* A number that cannot be traced is taken to have up to ten digits. */
static void add_unknown(Found *found, Rep rep, const Path *path) {
    if (path || rep > REP_RAT) return;
    bool is_narrow = rep < REP_INT && INTEGER_TYPES[rep].bits < 32;
    add_range(found, 0, ldexp(1, is_narrow ? INTEGER_TYPES[rep].bits : 32) - 1);
}

static void add_value(Fillings *f, Value value, const Path *path, Found *found) {
    if (f->work-- <= 0) return;
    if (!path && value_is_int(value)) {
        add_range(found, (double)value_int(value), (double)value_int(value));
    } else if (!path) {
        LIST_ADD(&f->arena, found->values, value);
    } else if (path->field == ANY_ITEM) {
        for (uint32_t i = 0; i < value_count(value); i++)
            add_value(f, value_field(value, i), path->rest, found);
    } else if (path->field < value_count(value)) {
        add_value(f, value_field(value, path->field), path->rest, found);
    }
}

static void add_shape(const Shape *shape, const Path *path, Found *found) {
    if (!path) {
        if (shape->kind == SHAPE_INT) add_range(found, (double)shape->low, (double)shape->high);
        return;
    }
    if (shape->element) add_shape(shape->element, path->rest, found);
    for (uint32_t i = 0; i < shape->variant_count; i++) {
        if (path->field < shape->variants[i].field_count)
            add_shape(shape->variants[i].fields[path->field].shape, path->rest, found);
    }
}

static Flow *flow_of(Fillings *f, const Function *function) {
    Flow *flow = &f->flows[function->index];
    if (flow->first_jump) return flow;
    flow->first_jump = ARENA_ARRAY(&f->arena, uint32_t, function->code_size);
    flow->next_jump = ARENA_ARRAY(&f->arena, uint32_t, function->code_size);
    flow->last_visit = ARENA_ARRAY(&f->arena, uint32_t, function->code_size);
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        if (!instruction_jumps(function->code[pc])) continue;
        uint32_t *first = &flow->first_jump[pc + function->code[pc].x];
        flow->next_jump[pc] = *first;
        *first = pc + 1;
    }
    return flow;
}

static bool counts_laps(Instruction in) {
    return in.op == OP_FOR_UNTIL || in.op == OP_FOR_TO;
}

static void add_predecessors(const Flow *flow, const Function *function, uint32_t pc,
                             IndexList *waiting) {
    if (pc > 0 && instruction_continues(function->code[pc - 1])) LIST_PUSH(*waiting, pc - 1);
    for (uint32_t jump = flow->first_jump[pc]; jump; jump = flow->next_jump[jump - 1])
        LIST_PUSH(*waiting, jump - 1);
}

/* Lists the instructions whose result a register can hold on reaching a place. True if it can also
 * still hold a parameter. */
static bool find_writers(Fillings *f, Place place, uint32_t reg, IndexList *writers) {
    Flow *flow = flow_of(f, place.function);
    IndexList waiting = {0};
    bool reaches_start = place.pc == 0;
    f->visit++;
    add_predecessors(flow, place.function, place.pc, &waiting);
    while (waiting.count && f->work-- > 0) {
        uint32_t pc = LIST_POP(waiting);
        if (flow->last_visit[pc] == f->visit) continue;
        flow->last_visit[pc] = f->visit;
        Instruction in = place.function->code[pc];
        RegisterUse use = OPCODE_INFO[in.op].a;
        bool writes = in.a == reg && (use == USE_OUT || use == USE_CALL);
        if (writes || (in.a == reg && counts_laps(in))) LIST_PUSH(*writers, pc);
        if (writes) continue;
        reaches_start |= pc == 0;
        add_predecessors(flow, place.function, pc, &waiting);
    }
    LIST_FREE(waiting);
    return reaches_start && reg < place.function->arity;
}

static PlaceList callers_of(Fillings *f, const Function *callee) {
    if (f->callers) return f->callers[callee->index];
    f->callers = ARENA_ARRAY(&f->arena, PlaceList, f->program->functions.count);
    LIST_EACH (function, f->program->functions) {
        for (uint32_t pc = 0; pc < (*function)->code_size; pc++) {
            Instruction in = (*function)->code[pc];
            if (in.op == OP_CALL || in.op == OP_TAIL_CALL)
                LIST_ADD(&f->arena, f->callers[in.x], (Place){*function, pc});
        }
    }
    return f->callers[callee->index];
}

static void trace(Fillings *f, Place place, uint32_t reg, const Path *path, int depth,
                  Found *found);

static void trace_parameter(Fillings *f, const Function *function, uint32_t reg, const Path *path,
                            int depth, Found *found) {
    PlaceList callers = callers_of(f, function);
    LIST_EACH (call, callers)
        trace(f, *call, call->function->code[call->pc].a + reg, path, depth, found);
    LIST_EACH (entry, f->program->entries) {
        if (entry->function == function->index)
            add_shape(entry->arguments, &(Path){reg, path}, found);
    }
    if (function->address_taken || function->is_closure)
        add_unknown(found, function->parameters[reg], path);
}

static void trace_result(Fillings *f, const Function *callee, const Path *path, int depth,
                         Found *found) {
    for (uint32_t pc = 0; pc < callee->code_size && f->work-- > 0; pc++) {
        if (callee->code[pc].op == OP_RETURN)
            trace(f, (Place){callee, pc}, callee->code[pc].a, path, depth, found);
    }
}

static void trace_arithmetic(Fillings *f, Place place, int depth, Found *found) {
    Instruction in = place.function->code[place.pc];
    Found a = NOTHING_FOUND, b = NOTHING_FOUND;
    trace(f, place, in.b, NULL, depth, &a);
    if (OPCODE_INFO[in.op].c == USE_NONE)
        add_range(&b, in.op == OP_NEG ? -1 : in.x, in.op == OP_NEG ? -1 : in.x);
    else
        trace(f, place, in.c, NULL, depth, &b);
    if (a.low > a.high || b.low > b.high || in.rep > REP_INT || depth == DEPTH_LIMIT) {
        add_unknown(found, in.rep, NULL);
    } else if (in.op == OP_ADD || in.op == OP_ADD_X) {
        add_range(found, a.low + b.low, a.high + b.high);
    } else if (in.op == OP_SUB) {
        add_range(found, a.low - b.high, a.high - b.low);
    } else if (in.op == OP_REM || in.op == OP_REM_X) {
        double most = fmax(fabs(b.low), fabs(b.high)) - 1;
        add_range(found, fmin(fmax(a.low, -most), 0), fmax(fmin(a.high, most), 0));
    } else {
        bool divides = in.op == OP_DIV || in.op == OP_DIV_X;
        if (divides && b.low <= 0) b = (Found){.low = b.low < 0 ? -1 : 1, .high = 1};
        for (int corner = 0; corner < 4; corner++) {
            double x = corner & 1 ? a.low : a.high, y = corner & 2 ? b.low : b.high;
            double result = divides ? trunc(x / y) : x * y;
            add_range(found, result, result);
        }
    }
}

static void trace_writer(Fillings *f, Place place, const Path *path, int depth, Found *found) {
    const Program *program = f->program;
    Instruction in = place.function->code[place.pc];
    switch (in.op) {
    case OP_UNSET: return;
    case OP_INT: add_value(f, value_from_int(in.x), path, found); return;
    case OP_CONSTANT:
    case OP_ITEM: add_value(f, program->constants.items[in.x], path, found); return;
    case OP_COUNT:
    case OP_CLAMP:
        add_value(f, program->constants.items[in.x], path, found);
        add_value(f, program->constants.items[in.x + 1], path, found);
        return;
    case OP_GLOBAL:
    case OP_REF_GLOBAL: add_shape(program->globals.items[in.x].shape, path, found); return;
    case OP_DRAW: add_shape(program->sites.items[in.x].answer, path, found); return;
    /* A reference stands for what it points to. */
    case OP_BOX:
    case OP_LOAD:
    case OP_MOVE:
    case OP_FOR_TO: trace(f, place, in.b, path, depth, found); return;
    case OP_FOR_UNTIL: {
        Found end = NOTHING_FOUND;
        trace(f, place, in.b, NULL, depth, &end);
        if (end.low <= end.high) add_range(found, end.high - 1, end.high - 1);
        return;
    }
    case OP_REF_FIELD:
    case OP_FIELD: trace(f, place, in.b, &(Path){(uint32_t)in.x, path}, depth, found); return;
    case OP_REF_INDEX:
    case OP_LOAD_INDEX:
    case OP_INDEX: trace(f, place, in.b, &(Path){ANY_ITEM, path}, depth, found); return;
    case OP_RECORD:
        for (uint32_t i = 0; path && i < in.c; i++) {
            if (path->field == i || path->field == ANY_ITEM)
                trace(f, place, in.b + i, path->rest, depth, found);
        }
        return;
    case OP_LINE: {
        const CatalogEntry *entry = catalog_line(f->catalog, (uint32_t)in.x);
        if (entry) add_value(f, entry->text, path, found);
        return;
    }
    case OP_CALL: trace_result(f, program->functions.items[in.x], path, depth, found); return;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_REM:
    case OP_NEG:
    case OP_ADD_X:
    case OP_MUL_X:
    case OP_DIV_X:
    case OP_REM_X: trace_arithmetic(f, place, depth, found); return;
    default: add_unknown(found, in.rep, path);
    }
}

static void trace(Fillings *f, Place place, uint32_t reg, const Path *path, int depth,
                  Found *found) {
    IndexList writers = {0};
    if (depth < DEPTH_LIMIT && find_writers(f, place, reg, &writers))
        trace_parameter(f, place.function, reg, path, depth + 1, found);
    LIST_EACH (pc, writers) trace_writer(f, (Place){place.function, *pc}, path, depth + 1, found);
    LIST_FREE(writers);
}

/* Digits differ in width, so besides an end of the range come those as long that repeat a digit. */
static void add_longest_numbers(Fillings *f, double end, Found *found) {
    Heap *heap = &f->catalog->vm->heap;
    double ones = 1;
    end = fmax(fmin(end, 0x1p126), -0x1p126);
    while (ones * 9 < fabs(end)) ones = ones * 10 + 1;
    for (int digit = 0; digit <= 9; digit++) {
        double number = digit ? copysign(ones * digit, end) : end;
        if (digit && (number < found->low || number > found->high)) continue;
        LIST_ADD(&f->arena, found->values, heap_freeze(heap, int128_value(heap, (Int128)number)));
    }
}

ValueList fillings_of(Fillings *f, const CatalogEntry *entry, uint32_t index) {
    uint32_t blank = entry->first_blank + index;
    if (index >= entry->blank_count) return (ValueList){0};
    if (f->is_known[blank]) return f->by_blank[blank];
    f->is_known[blank] = true;
    Span span = f->catalog->blanks.items[blank].span;
    Place place = {f->program->functions.items[entry->function], entry->pc};
    const Instruction *code = place.function->code;
    while (code[place.pc].op != OP_NATIVE || place.function->spans[place.pc].start != span.start ||
           place.function->spans[place.pc].end != span.end) {
        if (place.pc-- == 0) return (ValueList){0};
    }
    int64_t allowed = f->work = MIN(f->total_work, BLANK_WORK_LIMIT);
    Found found = NOTHING_FOUND;
    trace(f, place, code[place.pc].a, NULL, 0, &found);
    f->total_work -= allowed - MAX(f->work, 0);
    if (found.low <= found.high) add_longest_numbers(f, found.high, &found);
    if (found.low < 0 && found.low < found.high) add_longest_numbers(f, found.low, &found);
    return f->by_blank[blank] = found.values;
}
