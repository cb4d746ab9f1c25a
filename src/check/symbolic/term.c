#include "check/symbolic/term.h"

#include "vm/flow.h"

enum { MEMO_COUNT = 1 << 14, GIVEN_DEPTH = 4 };

typedef struct TermMemo {
    const Term *term;
    Value first, last, result;
} TermMemo;

Value value_intern(Terms *terms, Value value) {
    if (value_is_int(value) || value_is(value, OBJECT_POISON)) return value;
    uint64_t key = value_hash(value);
    for (Value known; (known = (Value)map_get(&terms->values, key)) != 0; key++) {
        if (value_equal(known, value)) return known;
    }
    map_put(&terms->values, key, (uint64_t)heap_freeze(&terms->vm->heap, value));
    return value;
}

/* Runs the instruction by itself, with its operands in the first registers. */
static Value execute(Terms *terms, const Term *term, Value *operands) {
    static const Span spans[5];
    Instruction in = term->instruction;
    const OpcodeInfo *info = &OPCODE_INFO[in.op];
    uint16_t next = 0;
    uint16_t result =
        (uint16_t)(info->a == USE_OUT ? term->count : info->a == USE_CALL && info->b == USE_FN);
    if (info->a != USE_OUT && info->a != USE_CALL) next++;
    if (info->b != USE_NONE && info->b != USE_NUMBER) in.b = next++;
    if (info->c != USE_NONE && info->c != USE_NUMBER) in.c = next;
    in.a = result;
    Instruction leave = {.op = OP_RETURN, .a = result};
    Instruction code[] = {in, leave, leave, {.op = OP_INT, .x = true}, leave};
    if (instruction_jumps(in)) {
        code[0].x = 3;
        code[1] = (Instruction){.op = OP_INT, .x = false};
    }
    Function function = {.code = code,
                         .code_size = COUNT_OF(code),
                         .spans = spans,
                         .register_count = term->count + 1};
    Fiber *fiber = terms->fiber;
    fiber_reserve(fiber, function.register_count);
    for (uint32_t i = 0; i < term->count; i++) fiber->stack[i] = operands[i];
    fiber->frames.count = 0;
    LIST_PUSH(fiber->frames, (Frame){&function, code, 0});
    fiber->status = FIBER_READY;
    terms->vm->is_supposing = true;
    FiberStatus status = fiber_run(terms->vm, fiber, EVALUATION_BUDGET);
    terms->vm->is_supposing = false;
    return status == FIBER_DONE ? fiber->value : terms->fault;
}

static Value call_with_references(Terms *terms, const Term *term, const Value *parts) {
    Heap *heap = &terms->vm->heap;
    Value operands[64];
    Value outcome[COUNT_OF(operands) + 1];
    for (uint32_t i = 0; i < term->count; i++) {
        operands[i] =
            term->boxed >> i & 1 ? heap_object(heap, OBJECT_CELL, 0, &parts[i], 1) : parts[i];
    }
    vm_add_root(terms->vm, (Root){.owner = operands, .values = operands, .count = term->count});
    outcome[0] = execute(terms, term, operands);
    vm_remove_roots(terms->vm, operands);
    for (uint32_t i = 0; i < term->count; i++)
        outcome[i + 1] = term->boxed >> i & 1 ? value_field(operands[i], 0) : VALUE_UNIT;
    return outcome[0] == terms->fault ? terms->fault
                                      : heap_record(heap, 0, outcome, term->count + 1);
}

static Value combine(Terms *terms, const Term *term, const Value *parts) {
    if (term->kind == TERM_FAULTS) return value_from_int(parts[0] == terms->fault);
    for (uint32_t i = 0; i < term->count; i++) {
        if (parts[i] == terms->fault) return terms->fault;
    }
    if (term->kind == TERM_RECORD)
        return value_intern(terms, heap_record(&terms->vm->heap, term->number, parts, term->count));
    return value_intern(terms, term->boxed ? call_with_references(terms, term, parts)
                                           : execute(terms, term, (Value *)parts));
}

/* Runs through the model repeat the same few operations, and each costs a call of the VM. */
Value term_combine(Terms *terms, const Term *term, const Value *parts) {
    if (term->kind != TERM_APPLY || !term->count || term->count > 2)
        return combine(terms, term, parts);
    Value first = parts[0];
    Value last = parts[term->count - 1];
    TermMemo *memo =
        &terms->memos[hash_mix(hash_mix(term->id, (uint64_t)first), (uint64_t)last) % MEMO_COUNT];
    if (memo->term != term || memo->first != first || memo->last != last)
        *memo = (TermMemo){term, first, last, combine(terms, term, parts)};
    return memo->result;
}

Value term_evaluate(Terms *terms, const Term *term, const Value *variables) {
    if (term->kind == TERM_CONSTANT) return term->value;
    if (term->kind == TERM_VARIABLE) return variables[term->number];
    if (term->kind == TERM_SELECT) {
        Value index = term_evaluate(terms, term->parts[0], variables);
        bool is_valid = value_is_int(index) && (uint64_t)value_int(index) < term->count - 1;
        return is_valid ? term_evaluate(terms, term->parts[value_int(index) + 1], variables)
                        : terms->fault;
    }
    Value few[4] = {0};
    Value *parts = term->count <= COUNT_OF(few) ? few : NEW_ARRAY(Value, term->count);
    for (uint32_t i = 0; i < term->count; i++)
        parts[i] = term_evaluate(terms, term->parts[i], variables);
    Value value = term_combine(terms, term, parts);
    if (parts != few) memory_free(parts);
    return value;
}

static uint32_t tag_of(const Term *record) {
    return record->kind == TERM_RECORD ? record->number : value_tag(record->value);
}

/* A selection among like records of story variables becomes a record of selections, so that to use
 * one field of `PARTY[i]` is not to depend on the others. */
static const Term *select_by_field(Terms *terms, const Term *select) {
    const Term *first = select->parts[1];
    uint32_t length = term_length(first);
    uint32_t mentions = 0;
    for (uint32_t i = 1; i < select->count; i++) {
        if (!length || term_length(select->parts[i]) != length ||
            tag_of(select->parts[i]) != tag_of(first))
            return NULL;
        mentions |= select->parts[i]->mentions;
    }
    if (!(mentions & MENTIONS_MUTABLE) || mentions & MENTIONS_ADDRESS) return NULL;
    const Term **fields = NEW_ARRAY(const Term *, length + select->count);
    const Term **parts = fields + length;
    parts[0] = select->parts[0];
    for (uint32_t field = 0; field < length; field++) {
        bool differs = false;
        for (uint32_t i = 1; i < select->count; i++) {
            parts[i] = term_field(terms, select->parts[i], field);
            differs |= parts[i] != parts[1];
        }
        fields[field] =
            differs ? term_make(terms,
                                (Term){.kind = TERM_SELECT, .parts = parts, .count = select->count})
                    : parts[1];
    }
    const Term *record = term_make(
        terms,
        (Term){.kind = TERM_RECORD, .number = tag_of(first), .parts = fields, .count = length});
    memory_free(fields);
    return record;
}

static const Term *simplify(Terms *terms, const Term *term) {
    if (term->kind < TERM_RECORD || term->kind > TERM_FAULTS) return NULL;
    if (term->kind == TERM_SELECT) {
        const Term *index = term->parts[0];
        bool is_valid =
            value_is_int(index->value) && (uint64_t)value_int(index->value) < term->count - 1;
        if (index->kind != TERM_CONSTANT)
            return term->count > 1 ? select_by_field(terms, term) : NULL;
        return is_valid ? term->parts[value_int(index->value) + 1]
                        : term_constant(terms, terms->fault);
    }
    for (uint32_t i = 0; i < term->count; i++) {
        if (term->parts[i]->kind != TERM_CONSTANT) return NULL;
    }
    /* The description is on the stack, so it must not be remembered. */
    Value *values = NEW_ARRAY(Value, term->count + 1);
    for (uint32_t i = 0; i < term->count; i++) values[i] = term->parts[i]->value;
    Value value = combine(terms, term, values);
    memory_free(values);
    return term_constant(terms, value);
}

static bool same_term(const Term *a, const Term *b) {
    return a->kind == b->kind && a->number == b->number && a->count == b->count &&
           a->value == b->value && a->boxed == b->boxed && a->instruction.op == b->instruction.op &&
           a->instruction.rep == b->instruction.rep &&
           a->instruction.number == b->instruction.number && a->instruction.x == b->instruction.x &&
           (!a->count || memcmp(a->parts, b->parts, a->count * sizeof(Term *)) == 0);
}

const Term *term_make(Terms *terms, Term description) {
    const Term *simpler = simplify(terms, &description);
    if (simpler) return simpler;
    Instruction in = description.instruction;
    uint64_t key = hash_mix(hash_mix(map_pair(description.kind << 8 | in.op, description.number),
                                     (uint64_t)description.value),
                            map_pair(in.number, in.x));
    for (uint32_t i = 0; i < description.count; i++) {
        key = hash_mix(key, description.parts[i]->id);
        description.size = MIN(description.size + description.parts[i]->size + 1, UINT32_MAX / 4);
        /* A reference is the same whatever its target holds. */
        if (i || description.kind < TERM_REFERENCE)
            description.mentions |= description.parts[i]->mentions;
    }
    for (const Term *known; (known = map_get_pointer(&terms->terms, key)) != NULL; key++) {
        if (same_term(known, &description)) return known;
    }
    if (description.kind >= TERM_CLOSURE) description.mentions |= MENTIONS_ADDRESS;
    description.id = terms->terms.count;
    description.parts =
        arena_copy(&terms->arena, description.parts, description.count * sizeof(Term *));
    const Term *term = arena_copy(&terms->arena, &description, sizeof description);
    map_put_pointer(&terms->terms, key, term);
    return term;
}

const Term *term_constant(Terms *terms, Value value) {
    return term_make(terms, (Term){.kind = TERM_CONSTANT, .value = value_intern(terms, value)});
}

const Term *term_apply(Terms *terms, Instruction instruction, const Term *const *parts,
                       uint32_t count) {
    /* Which registers it came from, and where it jumps to, do not matter. */
    const OpcodeInfo *info = &OPCODE_INFO[instruction.op];
    instruction.a = 0;
    if (info->b != USE_NUMBER) instruction.b = 0;
    if (info->c != USE_NUMBER) instruction.c = 0;
    if (instruction_jumps(instruction)) instruction.x = 0;
    return term_make(
        terms,
        (Term){.kind = TERM_APPLY, .instruction = instruction, .parts = parts, .count = count});
}

const Term *term_equals(Terms *terms, const Term *term, Value value) {
    return term_apply(terms, (Instruction){.op = OP_IF_EQ},
                      (const Term *[]){term, term_constant(terms, value)}, 2);
}

const Term *term_if(Terms *terms, const Term *condition, const Term *then, const Term *otherwise) {
    if (then == otherwise) return then;
    if (then == terms->truth && otherwise == terms->falsehood) return condition;
    return term_make(terms, (Term){.kind = TERM_SELECT,
                                   .parts = (const Term *[]){condition, otherwise, then},
                                   .count = 3});
}

uint32_t term_length(const Term *term) {
    return term->kind == TERM_RECORD ? term->count
           : term->kind == TERM_CONSTANT && value_is(term->value, OBJECT_RECORD)
               ? value_count(term->value)
               : 0;
}

const Term *term_field(Terms *terms, const Term *record, uint32_t index) {
    if (index >= term_length(record))
        return term_apply(terms, (Instruction){.op = OP_FIELD, .x = (int32_t)index}, &record, 1);
    return record->kind == TERM_RECORD ? record->parts[index]
                                       : term_constant(terms, value_field(record->value, index));
}

const Term *term_item(Terms *terms, const Term *record, const Term *index) {
    if (record->kind != TERM_RECORD)
        return term_apply(terms, (Instruction){.op = OP_INDEX}, (const Term *[]){record, index}, 2);
    const Term **parts = NEW_ARRAY(const Term *, record->count + 1);
    parts[0] = index;
    memcpy(parts + 1, record->parts, record->count * sizeof(Term *));
    const Term *item =
        term_make(terms, (Term){.kind = TERM_SELECT, .parts = parts, .count = record->count + 1});
    memory_free(parts);
    return item;
}

/* Takes `index` to be `number`, in the selections near the top of a term. */
static const Term *given(Terms *terms, const Term *term, const Term *index, uint32_t number,
                         int depth) {
    if (term->kind == TERM_SELECT && term->parts[0] == index && number + 1 < term->count)
        return term->parts[number + 1];
    if (!depth || term->kind != TERM_APPLY || term->count > 2) return term;
    const Term *parts[2];
    for (uint32_t i = 0; i < term->count; i++)
        parts[i] = given(terms, term->parts[i], index, number, depth - 1);
    Term simpler = {TERM_APPLY, .count = term->count, .boxed = term->boxed,
                    .instruction = term->instruction, .parts = parts};
    return term_make(terms, simpler);
}

const Term *term_with_item(Terms *terms, const Term *record, const Term *const *path,
                           uint32_t count, const Term *item) {
    if (!count) return item;
    const Term *index = path[0];
    uint32_t length = term_length(record);
    if (!length) {
        const Term *inner = count > 1 ? term_item(terms, record, index) : NULL;
        item = term_with_item(terms, inner, path + 1, count - 1, item);
        return term_apply(terms, (Instruction){.op = OP_SET_INDEX},
                          (const Term *[]){record, item, index}, 3);
    }
    const Term **parts = NEW_ARRAY(const Term *, length);
    for (uint32_t i = 0; i < length; i++) {
        bool is_known = index->kind == TERM_CONSTANT;
        parts[i] = term_field(terms, record, i);
        if (is_known && index->value != value_from_int(i)) continue;
        /* After `BONDS[who] += 1`, each bond depends on itself and on no other. */
        const Term *changed =
            term_with_item(terms, parts[i], path + 1, count - 1,
                           is_known ? item : given(terms, item, index, i, GIVEN_DEPTH));
        parts[i] = is_known ? changed
                            : term_if(terms, term_equals(terms, index, value_from_int(i)), changed,
                                      parts[i]);
    }
    const Term *whole = term_make(
        terms,
        (Term){.kind = TERM_RECORD, .number = tag_of(record), .parts = parts, .count = length});
    memory_free(parts);
    return whole;
}

bool list_holds(const IndexList *list, uint32_t item) {
    LIST_EACH (each, *list) {
        if (*each == item) return true;
    }
    return false;
}

void term_variables(const Term *term, IndexList *variables) {
    if (term->kind == TERM_VARIABLE && !list_holds(variables, term->number))
        LIST_PUSH(*variables, term->number);
    for (uint32_t i = 0; i < term->count; i++) term_variables(term->parts[i], variables);
}

void terms_init(Terms *terms, Vm *vm) {
    *terms =
        (Terms){.vm = vm,
                .fiber = fiber_create(vm),
                .fault = heap_freeze(&vm->heap, heap_bytes(&vm->heap, OBJECT_POISON, (Str){0}))};
    terms->memos = ARENA_ARRAY(&terms->arena, TermMemo, MEMO_COUNT);
    terms->falsehood = term_constant(terms, value_from_int(false));
    terms->truth = term_constant(terms, value_from_int(true));
}

void terms_destroy(Terms *terms) {
    fiber_destroy(terms->vm, terms->fiber);
    map_free(&terms->terms);
    map_free(&terms->values);
    arena_destroy(&terms->arena);
}
