/* Calls, steps and draws. */
#include "check/symbolic/builder.h"
#include "story/step.h"

enum { CALL_DEPTH_LIMIT = 200 };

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

/* The same `concat` of only some of its pieces. */
static const Term *with_pieces(Builder *b, const Term *text, uint64_t kept) {
    const Term *all = text->parts[0];
    if (all->kind != TERM_RECORD) return text;
    const Term **pieces = ARENA_ARRAY(&b->scratch, const Term *, all->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        if (kept & piece_bit(i)) pieces[count++] = all->parts[i];
    }
    const Term *some =
        term_make(b->terms, (Term){.kind = TERM_RECORD, .parts = pieces, .count = count});
    return term_apply(b->terms, text->instruction, &some, 1);
}

static void check_text(Builder *b, Activation *a, const Term *text) {
    uint64_t call = map_pair(a->function->index, a->pc);
    if (text->kind == TERM_CONSTANT) {
        if (text->value == b->terms->fault) check_for_fault(b, a, text);
    } else if (map_get(b->doubted_pieces, call)) {
        check_for_fault(b, a, with_pieces(b, text, map_get(b->doubted_pieces, call)));
    } else {
        LIST_PUSH(b->texts, (BuiltText){text, call, .span = current_span(a)});
    }
}

static void call_pure(Builder *b, Activation *a, Instruction in) {
    const Term **registers = a->flow.registers;
    uint32_t first = in.op == OP_CALL_VALUE;
    Term call = {.kind = TERM_APPLY,
                 .instruction = {.op = in.op, .rep = in.rep, .c = in.c, .x = in.x},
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
    if (is_named(b, in, "narrative::text::"))
        check_text(b, a, outcome);
    else
        check_for_fault(b, a, outcome);
    if (call.boxed && may_write_through_references(b, in)) {
        outcome = detach(b, &a->flow.node, &(uint32_t){0}, outcome, MENTIONS_MUTABLE);
        registers[in.a] = term_field(b->terms, outcome, 0);
        for (uint32_t i = 0; i < call.count; i++) {
            if (call.boxed >> i & 1) store(b, a, given[i], term_field(b->terms, outcome, i + 1));
        }
    }
    registers[in.a] = call.boxed ? term_field(b->terms, outcome, 0) : outcome;
}

/* Scenes that call one another make exponentially many stacks, few of which a story can have. So
 * each is written out only once the one before it has been shown to lead there. */
static bool may_inline(const Builder *b, const Activation *a, Activation *callee) {
    bool is_recursive = b->circles[a->function->index] == b->circles[callee->function->index];
    for (const Activation *outer = a; outer; outer = outer->caller)
        is_recursive |= outer->called == callee->function;
    callee->is_in_recursion = a->is_in_recursion || is_recursive;
    callee->spare_depth = (uint32_t)map_get(b->depths, callee->context);
    if (callee->place == a->place && a->spare_depth)
        callee->spare_depth = MAX(callee->spare_depth, a->spare_depth - 1);
    return callee->depth < MIN(CALL_DEPTH_LIMIT, b->terms->vm->depth_limit) &&
           (!is_recursive || !a->is_in_recursion || callee->spare_depth);
}

/* Gives the result, and moves `a->flow` past the call. `closure` may be NULL. */
static const Term *call_story(Builder *b, Activation *a, const Function *function, Instruction in,
                              const Term *closure, IndexList held) {
    Activation callee = {
        .caller = a, .function = function, .depth = a->depth + 1, .held_locals = held};
    callee.place = map_pair(a->function->index + 1, a->pc);
    callee.context = hash_mix(hash_mix(a->context, callee.place), function->index);
    if (!may_inline(b, a, &callee)) {
        end_flow(b, a, NODE_CUT);
        LIST_LAST(b->model->nodes).context = callee.context;
        for (const Activation *outer = a; outer; outer = outer->caller)
            LIST_LAST(b->model->nodes).site += outer->place == callee.place;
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

void mark_goal(Builder *b, Activation *a, uint32_t site, IndexList held) {
    const Term *condition = b->terms->truth;
    uint32_t first = b->model->nodes.count;
    if (b->wanted->condition)
        condition = call_story(b, a, b->wanted->condition, (Instruction){0}, NULL, held);
    for (uint32_t at = first; at < b->model->nodes.count; at++)
        b->model->nodes.items[at].truth |= b->model->nodes.items[at].kind == NODE_FAULT;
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
    if (b->wanted && b->wanted->sites && b->wanted->sites[in.x])
        mark_goal(b, a, (uint32_t)in.x, locals);
    if (a->flow.node == NO_NODE) return;
    if (site->kind == SITE_SAY)
        a->flow.registers[in.a] = b->terms->falsehood;
    else
        translate_choice(b, a, in, term_field(b->terms, step, CHOICE_ARMS_FIELD));
}
