/* Values and places: what the instructions that neither jump nor call do to terms and variables. */
#include "check/symbolic/builder.h"
#include "story/step.h"
#include "vm/flow.h"

/* Past this a term gets a variable of its own, so that no walk over one is long. */
enum { TERM_SIZE_LIMIT = 20000 };

/* `open` is the assignment node that is being filled, or 0 before there is one. */
void assign(Builder *b, uint32_t *node, uint32_t *open, const Term *variable, const Term *term) {
    Model *model = b->model;
    if (!*open) *open = *node = node_add(b, NODE_ASSIGN, *node);
    LIST_ADD(&model->arena, model->nodes.items[*open].assignments,
             (Assignment){variable->number, term});
}

static const Term *with_parts(Builder *b, const Term *term, const Term *const *parts,
                              uint32_t count) {
    return term_make(
        b->terms,
        (Term){.kind = term->kind, .number = term->number, .parts = parts, .count = count});
}

const Term *detach(Builder *b, uint32_t *node, uint32_t *open, const Term *term,
                   uint32_t mentions) {
    if (!(term->mentions & mentions) ||
        (term->kind == TERM_VARIABLE && !(term->mentions & MENTIONS_MUTABLE)))
        return term;
    if (term->kind != TERM_RECORD && term->kind < TERM_CLOSURE) {
        const Term *copy = model_add_variable(b->model, MENTIONS_LOCAL, 0);
        assign(b, node, open, copy, term);
        return copy;
    }
    const Term **parts = arena_copy(&b->scratch, term->parts, term->count * sizeof(Term *));
    for (uint32_t i = term->kind >= TERM_REFERENCE; i < term->count; i++)
        parts[i] = detach(b, node, open, parts[i], mentions);
    return with_parts(b, term, parts, term->count);
}

static void list_locals(Builder *b, const Term *term, IndexList *locals) {
    if (!(term->mentions & (MENTIONS_LOCAL | MENTIONS_ADDRESS))) return;
    if (term->kind == TERM_VARIABLE && !list_holds(locals, term->number))
        LIST_ADD(&b->model->arena, *locals, term->number);
    for (uint32_t i = 0; i < term->count; i++) list_locals(b, term->parts[i], locals);
}

void pin_registers(Builder *b, Activation *a, uint32_t pc, uint32_t limit, uint32_t mentions,
                   IndexList *locals) {
    uint32_t open = 0;
    LIST_EACH (held, a->held_locals) LIST_ADD(&b->model->arena, *locals, *held);
    for (uint32_t reg = 0; reg < limit; reg++) {
        if (!is_live(b, a, pc, reg)) continue;
        a->flow.registers[reg] = detach(b, &a->flow.node, &open, a->flow.registers[reg], mentions);
        list_locals(b, a->flow.registers[reg], locals);
    }
}

void check_for_fault(Builder *b, Activation *a, const Term *term) {
    const Term *faults =
        term_make(b->terms, (Term){.kind = TERM_FAULTS, .parts = &term, .count = 1});
    if (faults == b->terms->falsehood || term->kind == TERM_VARIABLE || term->kind == TERM_RECORD ||
        a->flow.node == NO_NODE)
        return;
    uint32_t branch = node_add(b, NODE_BRANCH, a->flow.node);
    a->flow.node = assume(b, branch, faults, true);
    end_flow(b, a, NODE_FAULT);
    a->flow.node = assume(b, branch, faults, false);
}

/* The test is spelt as a fault, so that getting past it is taken for the formality that it is. */
static void check_for_saturation(Builder *b, Activation *a, Instruction in) {
    const Term *wanted = a->flow.registers[in.b];
    const Term *operands[] = {wanted, term_apply(b->terms, in, &wanted, 1)};
    const Term *fits = term_apply(b->terms, (Instruction){.op = OP_IF_EQ}, operands, 2);
    check_for_fault(
        b, a,
        term_if(b->terms, fits, b->terms->falsehood, term_constant(b->terms, b->terms->fault)));
}

static const Term *item_of(Builder *b, const Term *record, const Term *index) {
    bool is_plain = index->kind == TERM_CONSTANT && value_is_int(index->value) &&
                    (uint64_t)value_int(index->value) < term_length(record);
    return is_plain ? term_field(b->terms, record, (uint32_t)value_int(index->value))
                    : term_item(b->terms, record, index);
}

/* An alias of a register has that register's number for its root. */
static const Term *root_value(const Activation *a, const Term *address) {
    return address->number ? a->flow.registers[address->number - 1] : address->parts[0];
}

const Term *load(Builder *b, Activation *a, const Term *address) {
    if (address->kind < TERM_REFERENCE) {
        refuse(b, a, "a reference here comes from a `const fn`");
        return b->terms->falsehood;
    }
    const Term *value = root_value(a, address);
    for (uint32_t i = 1; i < address->count; i++) value = item_of(b, value, address->parts[i]);
    return value;
}

static void assign_leaves(Builder *b, Activation *a, uint32_t *open, const Term *tree,
                          const Term *value) {
    if (tree == value) return;
    if (tree->kind == TERM_VARIABLE) assign(b, &a->flow.node, open, tree, value);
    for (uint32_t i = 0; i < tree->count; i++)
        assign_leaves(b, a, open, tree->parts[i], term_field(b->terms, value, i));
}

void store(Builder *b, Activation *a, const Term *address, const Term *value) {
    if (address->kind < TERM_REFERENCE || value->mentions & MENTIONS_ADDRESS)
        refuse(b, a, "a reference or a closure is stored here");
    if (b->model->obstacle || a->flow.node == NO_NODE) return;
    const Term *whole = term_with_item(b->terms, root_value(a, address), address->parts + 1,
                                       address->count - 1, value);
    if (address->number) {
        a->flow.registers[address->number - 1] = whole;
        return;
    }
    /* What is still to be read must keep the old values. */
    uint32_t open = 0;
    for (uint32_t reg = 0; reg < a->function->register_count; reg++) {
        const Term **held = &a->flow.registers[reg];
        if (*held && is_live(b, a, a->pc + 1, reg))
            *held = detach(b, &a->flow.node, &open, *held, MENTIONS_MUTABLE);
    }
    assign_leaves(b, a, &open, address->parts[0], whole);
}

static const Term *address_of(Builder *b, TermKind kind, const Term *root) {
    return term_make(b->terms, (Term){.kind = kind, .parts = &root, .count = 1});
}

/* The address of an item of what `base` addresses, having checked the index if it can be wrong. */
static const Term *extend(Builder *b, Activation *a, TermKind kind, const Term *base,
                          Instruction in) {
    bool is_index = OPCODE_INFO[in.op].c == USE_INT;
    const Term *index =
        is_index ? a->flow.registers[in.c] : term_constant(b->terms, value_from_int(in.x));
    const Term *list = load(b, a, base);
    if (b->model->obstacle) return base;
    if (is_index && term_length(list)) {
        /* A list of the same length that depends on nothing else. */
        const Term *blank =
            term_apply(b->terms, (Instruction){.op = OP_REPEAT, .x = (int32_t)term_length(list)},
                       &b->terms->falsehood, 1);
        check_for_fault(b, a, term_item(b->terms, blank, index));
    } else if (is_index) {
        check_for_fault(b, a, term_item(b->terms, list, index));
    }
    const Term **parts = ARENA_ARRAY(&b->scratch, const Term *, base->count + 1);
    memcpy(parts, base->parts, base->count * sizeof(Term *));
    parts[base->count] = index;
    return term_make(
        b->terms,
        (Term){.kind = kind, .number = base->number, .parts = parts, .count = base->count + 1});
}

/* A register as something that can be changed in place. */
static const Term *alias_of(Builder *b, const Activation *a, uint32_t reg) {
    const Term *held = a->flow.registers[reg];
    return held->kind == TERM_ALIAS ? held
                                    : term_make(b->terms, (Term){.kind = TERM_ALIAS,
                                                                 .number = reg + 1,
                                                                 .parts = &b->terms->falsehood,
                                                                 .count = 1});
}

static const Term *box(Builder *b, Activation *a, const Term *value) {
    if (value->mentions & MENTIONS_ADDRESS)
        refuse(b, a, "a reference to a reference is taken here");
    uint32_t open = 0;
    const Term *cell = model_add_variable(b->model, MENTIONS_LOCAL | MENTIONS_MUTABLE, 0);
    assign(b, &a->flow.node, &open, cell, value);
    return address_of(b, TERM_REFERENCE, cell);
}

const Term *jump_condition(Builder *b, const Flow *flow, Instruction in) {
    if (in.op == OP_JUMP) return b->terms->truth;
    bool has_two = OPCODE_INFO[in.op].b != USE_NUMBER;
    const Term *operands[] = {flow->registers[in.a], has_two ? flow->registers[in.b] : NULL};
    if ((operands[0]->mentions | (has_two ? operands[1]->mentions : 0)) & MENTIONS_ADDRESS) {
        b->model->obstacle = "references are compared";
        return b->terms->truth;
    }
    /* A `match` on a known value passes one of these for each arm, too many to make terms of. */
    if (in.op == OP_IF_NE_N && operands[0]->kind == TERM_CONSTANT &&
        value_is_int(operands[0]->value))
        return value_int(operands[0]->value) != in.number ? b->terms->truth : b->terms->falsehood;
    return term_apply(b->terms, in, operands, 1 + has_two);
}

static bool is_nested(const Activation *a, int32_t group) {
    for (a = a->caller; a; a = a->caller) {
        if (is_scene_of_group(a->function, group)) return true;
    }
    return false;
}

static bool is_plain_line(const Builder *b, const Activation *a, Instruction in) {
    Instruction next = a->function->code[a->pc + 1];
    return next.op == OP_STEP && next.b == in.a &&
           b->program->sites.items[next.x].kind == SITE_SAY && !is_live(b, a, a->pc + 2, in.a);
}

/* Only a line's render bears on the story, and interning its words would cost far more. */
static const Term *line_without_words(Builder *b, Value line) {
    const Term *parts[SAY_RENDER + 1] = {b->terms->falsehood, b->terms->falsehood,
                                         term_constant(b->terms, value_field(line, SAY_RENDER))};
    return term_make(b->terms,
                     (Term){.kind = TERM_RECORD, .parts = parts, .count = COUNT_OF(parts)});
}

static const Term *compute(Builder *b, Activation *a, Instruction in) {
    Terms *terms = b->terms;
    const Term *const *registers = a->flow.registers;
    const Value *constants = b->program->constants.items;
    switch (in.op) {
    case OP_MOVE:
    case OP_LINE: return registers[in.b];
    case OP_INT: return term_constant(terms, value_from_int(in.x));
    case OP_ITEM:
    case OP_CONSTANT:
        return is_plain_line(b, a, in) ? line_without_words(b, constants[in.x])
                                       : term_constant(terms, constants[in.x]);
    case OP_UNSET: return term_constant(terms, terms->vm->unset);
    case OP_RECORD:
    case OP_CLOSURE:
        return term_make(terms, (Term){.kind = in.op == OP_RECORD ? TERM_RECORD : TERM_CLOSURE,
                                       .number = (uint32_t)in.x,
                                       .parts = registers + in.b,
                                       .count = in.c});
    case OP_FIELD: return term_field(terms, registers[in.b], (uint32_t)in.x);
    case OP_INDEX: return load(b, a, extend(b, a, TERM_ALIAS, alias_of(b, a, in.b), in));
    case OP_OWN_FIELD:
    case OP_OWN_INDEX: return extend(b, a, TERM_ALIAS, alias_of(b, a, in.b), in);
    case OP_GLOBAL: return b->globals[in.x];
    case OP_OWN_GLOBAL: return address_of(b, TERM_ALIAS, b->globals[in.x]);
    case OP_REF_GLOBAL: return address_of(b, TERM_REFERENCE, b->globals[in.x]);
    case OP_NESTED: return is_nested(a, in.x) ? terms->truth : terms->falsehood;
    case OP_BOX: return box(b, a, registers[in.b]);
    case OP_LOAD: return load(b, a, registers[in.b]);
    case OP_OWN:
        return term_make(terms, (Term){.kind = TERM_ALIAS,
                                       .parts = registers[in.b]->parts,
                                       .count = registers[in.b]->count});
    case OP_LOAD_INDEX: return load(b, a, extend(b, a, TERM_REFERENCE, registers[in.b], in));
    case OP_REF_FIELD:
    case OP_REF_INDEX: return extend(b, a, TERM_REFERENCE, registers[in.b], in);
    default: break;
    }
    if (in.op == OP_TAG && registers[in.b]->kind == TERM_RECORD)
        return term_constant(terms, value_from_int(registers[in.b]->number));
    if (in.op == OP_LENGTH && term_length(registers[in.b]))
        return term_constant(terms, value_from_int(term_length(registers[in.b])));
    bool has_two = OPCODE_INFO[in.op].c != USE_NONE;
    return term_apply(terms, in,
                      (const Term *[]){registers[in.b], has_two ? registers[in.c] : NULL},
                      1 + has_two);
}

void translate_operation(Builder *b, Activation *a, Instruction in) {
    const Term **registers = a->flow.registers;
    switch (in.op) {
    case OP_SHARE: break;
    case OP_SET_GLOBAL:
        store(b, a, address_of(b, TERM_REFERENCE, b->globals[in.x]), registers[in.a]);
        break;
    case OP_STORE: store(b, a, registers[in.a], registers[in.b]); break;
    case OP_STORE_INDEX:
        store(b, a, extend(b, a, TERM_REFERENCE, registers[in.a], in), registers[in.b]);
        break;
    case OP_SET_FIELD:
    case OP_SET_INDEX:
        store(b, a, extend(b, a, TERM_ALIAS, alias_of(b, a, in.a), in), registers[in.b]);
        break;
    case OP_CHECK_SET:
        if (registers[in.a]->kind == TERM_ALIAS) break;
        check_for_fault(b, a, term_apply(b->terms, in, &registers[in.a], 1));
        break;
    case OP_ENTER:
        a->flow.node = node_add(b, NODE_ENTER, a->flow.node);
        LIST_LAST(b->model->nodes).site = a->function->index;
        break;
    case OP_COUNT:
        if (vm_watches_counter(b->terms->vm, a->function, a->pc)) check_for_saturation(b, a, in);
        registers[in.a] = compute(b, a, in);
        break;
    case OP_TRAP: a->flow.node = NO_NODE; break;
    case OP_PUSH: refuse(b, a, "the model has no rule for what is done here"); break;
    default: registers[in.a] = compute(b, a, in);
    }
    if (OPCODE_INFO[in.op].a == USE_OUT && registers[in.a]->size > TERM_SIZE_LIMIT &&
        registers[in.a]->kind < TERM_CLOSURE && a->flow.node != NO_NODE) {
        registers[in.a] =
            detach(b, &a->flow.node, &(uint32_t){0}, registers[in.a],
                   registers[in.a]->kind == TERM_RECORD ? 0 : MENTIONS_LOCAL | MENTIONS_MUTABLE);
    }
}
