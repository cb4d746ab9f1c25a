/* Calls, steps and draws, and the entries that start it all. */
#include "check/symbolic/builder.h"
#include "story/step.h"

enum {
    OUTCOME_LIMIT = 4096, /* Of a draw, or of one argument of an entry: each gets a node. */
    LEAF_LIMIT = 100000,  /* Variables in one story variable. */
    CALL_DEPTH_LIMIT = 200,
};

static bool is_named(const Builder *b, Instruction in, const char *prefix) {
    return in.op == OP_NATIVE &&
           str_starts_with(str_from(b->terms->vm->natives.items[in.x].name), prefix);
}

static bool may_write_through_references(const Builder *b, Instruction in) {
    const Function *function = in.op == OP_CALL ? b->program->functions.items[in.x] : NULL;
    for (uint32_t pc = 0; function && pc < function->code_size; pc++) {
        Opcode op = function->code[pc].op;
        if (op == OP_STORE || op == OP_STORE_INDEX || op == OP_OWN || OPCODE_INFO[op].a == USE_CALL)
            return true;
    }
    return !function;
}

static void call_pure(Builder *b, Activation *a, Instruction in) {
    const Term **registers = a->flow.registers;
    uint32_t first = in.op == OP_CALL_VALUE;
    Term call = {.kind = TERM_APPLY,
                 .instruction = {.op = in.op, .c = in.c, .x = in.x},
                 .count = first + in.c};
    const Term **given = ARENA_ARRAY(&b->scratch, const Term *, 2 * call.count);
    const Term **parts = given + call.count;
    for (uint32_t i = 0; i < call.count; i++) {
        given[i] = parts[i] = registers[i < first ? in.b : in.a + i - first];
        if (given[i]->kind == TERM_REFERENCE && call.count < 64) {
            call.boxed |= (uint64_t)1 << i;
            parts[i] = load(b, a, given[i]);
        }
        if (parts[i]->mentions & MENTIONS_ADDRESS || in.rep == REP_REFERENCE)
            refuse(b, a, "a `const fn` here takes a closure or gives a reference");
    }
    if (b->model->obstacle) return;
    call.parts = parts;
    const Term *outcome = term_make(b->terms, call);
    /* Showing a number cannot fail, and asking would mean listing every number that can be shown.
     */
    if (!is_named(b, in, "narrative::text::")) check_for_fault(b, a, outcome);
    if (call.boxed && may_write_through_references(b, in)) {
        outcome = detach(b, &a->flow.node, &(uint32_t){0}, outcome, MENTIONS_MUTABLE);
        registers[in.a] = term_field(b->terms, outcome, 0);
        for (uint32_t i = 0; i < call.count; i++) {
            if (call.boxed >> i & 1) store(b, a, given[i], term_field(b->terms, outcome, i + 1));
        }
    }
    registers[in.a] = call.boxed ? term_field(b->terms, outcome, 0) : outcome;
}

/* Gives the result, and moves `a->flow` past the call. `closure` may be NULL. */
static const Term *call_story(Builder *b, Activation *a, const Function *function, Instruction in,
                              const Term *closure, IndexList held) {
    Activation callee = {
        .caller = a, .function = function, .depth = a->depth + 1, .held_locals = held};
    uint32_t repeats = 0;
    for (const Activation *outer = a; outer; outer = outer->caller)
        repeats += outer->called == function;
    if (callee.depth >= MIN(CALL_DEPTH_LIMIT, b->terms->vm->depth_limit) ||
        repeats >= recursion_depth(b->depths, function->index)) {
        end_flow(b, a, NODE_CUT);
        LIST_LAST(b->model->nodes).site = function->index;
        return b->terms->falsehood;
    }
    callee.flow.registers = ARENA_ARRAY(&b->scratch, const Term *, function->register_count);
    for (uint32_t i = 0; i < function->arity; i++)
        callee.flow.registers[i] =
            closure && i >= in.c ? closure->parts[i - in.c] : a->flow.registers[in.a + i];
    return inline_call(b, &callee, &a->flow.node);
}

static bool could_be_called(const Function *function, Instruction in) {
    return function->address_taken && function->signature == (uint32_t)in.x &&
           function->arity == in.c;
}

/* A pointer that is not known yet: one branch for each function that it could hold. */
static void call_any(Builder *b, Activation *a, Instruction in, IndexList held) {
    const Term *pointer = a->flow.registers[in.b];
    uint32_t branch = node_add(b, NODE_BRANCH, a->flow.node);
    LIST_EACH (function, b->program->functions) {
        if (!could_be_called(*function, in)) continue;
        a->flow.node = assume(
            b, branch, term_equals(b->terms, pointer, value_from_int((*function)->index)), true);
        const Term *result = call_story(b, a, *function, in, NULL, held);
        if (a->flow.node == NO_NODE) continue;
        Flow after = flow_copy(b, a, a->flow.node);
        after.registers[in.a] = result;
        send(b, a, after, a->pc + 1);
    }
    a->flow.node = NO_NODE;
}

void translate_call(Builder *b, Activation *a, Instruction in) {
    const Term *callee = in.op == OP_CALL_VALUE ? a->flow.registers[in.b] : NULL;
    const Function *function = in.op == OP_CALL ? b->program->functions.items[in.x] : NULL;
    if (callee && callee->kind == TERM_CLOSURE)
        function = b->program->functions.items[callee->number];
    if (callee && callee->kind == TERM_CONSTANT && value_is_int(callee->value))
        function = b->program->functions.items[value_int(callee->value)];
    bool is_story = function && function->kind >= KIND_INSTANT;
    for (uint32_t i = 0; callee && !function && i < b->program->functions.count; i++) {
        is_story |= could_be_called(b->program->functions.items[i], in) &&
                    b->program->functions.items[i]->kind >= KIND_INSTANT;
    }
    if (is_named(b, in, "narrative::Meta::")) {
        a->flow.registers[in.a] = b->terms->falsehood;
    } else if (!is_story) {
        call_pure(b, a, in);
    } else if (callee && value_is(callee->value, OBJECT_CLOSURE)) {
        refuse(b, a, "a closure that was made at compile time is called here");
    } else {
        IndexList held = {0};
        pin_registers(b, a, a->pc + 1, in.a, MENTIONS_LOCAL | MENTIONS_MUTABLE, &held);
        if (function)
            a->flow.registers[in.a] = call_story(b, a, function, in, callee, held);
        else
            call_any(b, a, in, held);
    }
}

static uint32_t fork_add(Builder *b, uint32_t previous, uint32_t site) {
    uint32_t fork = node_add(b, NODE_FORK, previous);
    LIST_LAST(b->model->nodes).site = site;
    return fork;
}

static uint32_t option_add(Builder *b, uint32_t fork, const Term *condition, uint64_t answer) {
    uint32_t option = assume(b, fork, condition, true);
    LIST_LAST(b->model->nodes).answer = answer;
    return option;
}

static void offer(Builder *b, Activation *a, uint32_t option, uint32_t reg, Value answer) {
    Flow flow = flow_copy(b, a, option);
    flow.registers[reg] = term_constant(b->terms, answer);
    send(b, a, flow, a->pc + 1);
}

static void translate_choice(Builder *b, Activation *a, Instruction in, const Term *arms) {
    Terms *terms = b->terms;
    uint32_t fork = fork_add(b, a->flow.node, (uint32_t)in.x);
    const Term *any_shown = terms->falsehood;
    bool is_safe = false;
    for (uint32_t i = 0; i < term_length(arms); i++) {
        const Term *arm = term_field(terms, arms, i);
        const Term *shown = term_field(terms, arm, ARM_SHOWN);
        Value answer = term_field(terms, arm, ARM_ANSWER)->value;
        if (shown != terms->falsehood)
            offer(b, a, option_add(b, fork, shown, value_tag(answer)), in.a, answer);
        is_safe |= shown == terms->truth;
        any_shown = term_if(terms, shown, terms->truth, any_shown);
    }
    a->flow.node = NO_NODE;
    if (is_safe) return;
    a->flow.node = assume(b, fork, any_shown, false);
    end_flow(b, a, NODE_FAULT);
}

static void mark_goal(Builder *b, Activation *a, uint32_t site, IndexList held) {
    const Term *condition = b->terms->truth;
    if (b->wanted->condition >= 0)
        condition = call_story(b, a, b->program->functions.items[b->wanted->condition],
                               (Instruction){0}, NULL, held);
    if (a->flow.node == NO_NODE) return;
    uint32_t branch = node_add(b, NODE_BRANCH, a->flow.node);
    uint32_t sources[2] = {assume(b, branch, condition, false)};
    sources[1] = node_add(b, NODE_GOAL, assume(b, branch, condition, true));
    LIST_LAST(b->model->nodes).site = site;
    a->flow.node = node_add(b, NODE_JOIN, NO_NODE);
    for (int i = 0; i < 2; i++)
        LIST_ADD(&b->model->arena, LIST_LAST(b->model->nodes).sources, sources[i]);
}

void translate_wait(Builder *b, Activation *a, Instruction in) {
    const Site *site = &b->program->sites.items[in.x];
    if (in.op == OP_DRAW) {
        uint32_t fork = fork_add(b, a->flow.node, (uint32_t)in.x);
        if (site->answer->size > OUTCOME_LIMIT) refuse(b, a, "this draw has over 4,096 outcomes");
        for (uint64_t i = 0; i < site->answer->size && !b->model->obstacle; i++) {
            offer(b, a, option_add(b, fork, b->terms->truth, i), in.a,
                  shape_value(&b->terms->vm->heap, site->answer, i));
        }
        a->flow.node = NO_NODE;
        return;
    }
    IndexList locals = {0};
    pin_registers(b, a, a->pc, a->function->register_count, MENTIONS_LOCAL, &locals);
    const Term *step = a->flow.registers[in.b];
    const Term *render =
        term_field(b->terms, step, site->kind == SITE_SAY ? SAY_RENDER : CHOICE_RENDER_FIELD);
    a->flow.node = node_add(b, NODE_STEP, a->flow.node);
    LIST_LAST(b->model->nodes) = (Node){.kind = NODE_STEP,
                                        .previous = LIST_LAST(b->model->nodes).previous,
                                        .site = (uint32_t)in.x,
                                        .term = render,
                                        .locals = locals};
    if (b->wanted && b->wanted->sites[in.x]) mark_goal(b, a, (uint32_t)in.x, locals);
    if (a->flow.node == NO_NODE) return;
    if (site->kind == SITE_SAY)
        a->flow.registers[in.a] = b->terms->falsehood;
    else
        translate_choice(b, a, in, term_field(b->terms, step, CHOICE_ARMS_FIELD));
}

const Term *model_add_variable(Model *model, uint32_t mentions, Value initial) {
    const Term *term = term_make(
        &model->terms,
        (Term){.kind = TERM_VARIABLE, .number = model->variables.count, .mentions = mentions});
    LIST_PUSH(model->variables,
              (Variable){.term = term, .initial = value_intern(&model->terms, initial)});
    return term;
}

/* Each part of a struct, a tuple or an array is a variable of its own. */
static const Term *split_global(Builder *b, const Shape *shape, Value initial) {
    bool splits =
        shape->kind == SHAPE_TUPLE || shape->kind == SHAPE_STRUCT || shape->kind == SHAPE_ARRAY;
    if (!splits || !value_count(initial) ||
        b->model->variables.count + value_count(initial) > LEAF_LIMIT) {
        const Term *variable = model_add_variable(b->model, MENTIONS_MUTABLE, initial);
        LIST_LAST(b->model->variables).shape = shape;
        return variable;
    }
    const Term **parts = ARENA_ARRAY(&b->scratch, const Term *, value_count(initial));
    for (uint32_t i = 0; i < value_count(initial); i++) {
        parts[i] =
            split_global(b, shape->element ? shape->element : shape->variants->fields[i].shape,
                         value_field(initial, i));
    }
    return term_make(b->terms,
                     (Term){.kind = TERM_RECORD, .parts = parts, .count = value_count(initial)});
}

/* `weight` is what each further value adds to the number of the argument tuple. */
static const Term *choose_argument(Builder *b, uint32_t *node, const Shape *shape,
                                   uint64_t weight) {
    const Term *variable = model_add_variable(b->model, 0, 0);
    uint32_t fork = fork_add(b, *node, FORK_ARGUMENT);
    IndexList sources = {0};
    for (uint64_t i = 0; i < shape->size; i++) {
        uint32_t option = option_add(b, fork, b->terms->truth, i * weight);
        assign(b, &option, &(uint32_t){0}, variable,
               term_constant(b->terms, shape_value(&b->terms->vm->heap, shape, i)));
        LIST_ADD(&b->model->arena, sources, option);
    }
    *node = node_add(b, NODE_JOIN, NO_NODE);
    LIST_LAST(b->model->nodes).sources = sources;
    return variable;
}

static void translate_entry(Builder *b, uint32_t index) {
    const Entry *entry = &b->program->entries.items[index];
    Activation a = {.function = b->program->functions.items[entry->function]};
    a.flow.registers = ARENA_ARRAY(&b->scratch, const Term *, a.function->register_count);
    uint32_t node = option_add(b, 0, b->terms->truth, index);
    uint64_t weight = entry->arguments->size;
    for (uint32_t i = 0; i < a.function->arity && weight; i++) {
        const Shape *shape = entry->arguments->variants->fields[i].shape;
        if (shape->size > OUTCOME_LIMIT || entry->arguments->size >= SHAPE_UNLISTABLE - 1) {
            refuse(b, &a, "an argument of this entry has over 4,096 values");
            return;
        }
        weight /= shape->size;
        a.flow.registers[i] = choose_argument(b, &node, shape, weight);
    }
    if (!weight) return;
    inline_call(b, &a, &node);
    if (node != NO_NODE) node_add(b, NODE_END, node);
}

bool model_build(Model *model, Vm *vm, const Wanted *wanted, const Map *depths) {
    *model = (Model){0};
    terms_init(&model->terms, vm);
    const Program *program = &vm->program;
    Builder b = {.model = model,
                 .terms = &model->terms,
                 .program = program,
                 .wanted = wanted,
                 .depths = depths};
    b.globals = ARENA_ARRAY(&b.scratch, const Term *, program->globals.count);
    for (uint32_t i = 0; i < program->globals.count; i++) {
        b.globals[i] = split_global(&b, program->globals.items[i].shape,
                                    program->constants.items[program->globals.items[i].initial]);
    }
    fork_add(&b, NO_NODE, FORK_ENTRY);
    for (uint32_t i = 0; i < program->entries.count && !model->obstacle; i++)
        translate_entry(&b, i);
    map_free(&b.traits);
    arena_destroy(&b.scratch);
    if (!model->obstacle) model_place_nodes(model);
    return !model->obstacle;
}

void model_destroy(Model *model) {
    LIST_EACH (variable, model->variables) {
        LIST_FREE(variable->domain);
        map_free(&variable->positions);
    }
    LIST_FREE(model->nodes);
    LIST_FREE(model->variables);
    LIST_FREE(model->successors);
    LIST_FREE(model->frontiers);
    map_free(&model->term_values);
    terms_destroy(&model->terms);
    arena_destroy(&model->arena);
}
