/* Control flow: branches, joins, loops, and the walk through one function. */
#include "check/symbolic/builder.h"
#include "vm/flow.h"

enum { NODE_LIMIT = 4000000, WORK_LIMIT = 200000000 };

uint32_t node_add(Builder *b, NodeKind kind, uint32_t previous) {
    LIST_PUSH(b->model->nodes, (Node){.kind = kind, .previous = previous});
    return b->model->nodes.count - 1;
}

uint32_t assume(Builder *b, uint32_t branch, const Term *condition, bool truth) {
    uint32_t node = node_add(b, NODE_ASSUME, branch);
    LIST_LAST(b->model->nodes).term = condition;
    LIST_LAST(b->model->nodes).truth = truth;
    return node;
}

uint32_t fork_add(Builder *b, uint32_t previous, uint32_t site) {
    uint32_t fork = node_add(b, NODE_FORK, previous);
    LIST_LAST(b->model->nodes).site = site;
    return fork;
}

uint32_t option_add(Builder *b, uint32_t fork, const Term *condition, uint64_t answer) {
    uint32_t option = assume(b, fork, condition, true);
    LIST_LAST(b->model->nodes).answer = answer;
    return option;
}

Span current_span(const Activation *a) {
    while (a->function->is_std && a->caller) a = a->caller;
    return a->function->spans[a->pc];
}

void end_flow(Builder *b, Activation *a, NodeKind kind) {
    node_add(b, kind, a->flow.node);
    LIST_LAST(b->model->nodes).span = current_span(a);
    a->flow.node = NO_NODE;
}

void refuse(Builder *b, const Activation *a, const char *obstacle) {
    if (b->model->obstacle) return;
    b->model->obstacle = obstacle;
    b->model->obstacle_span = current_span(a);
}

bool is_live(const Builder *b, const Activation *a, uint32_t pc, uint32_t reg) {
    return register_is_live((Program *)b->program, a->function, pc, reg);
}

Flow flow_copy(Builder *b, const Activation *a, uint32_t node) {
    b->work += a->function->register_count;
    return (Flow){node, arena_copy(&b->scratch, a->flow.registers,
                                   a->function->register_count * sizeof(Term *))};
}

bool function_has(Builder *b, const Function *function, int trait) {
    uint64_t traits = map_get(&b->traits, function->index);
    if (traits) return traits & trait;
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        if (OPCODE_INFO[function->code[pc].op].x == X_BACK) traits |= TRAIT_LOOPS;
        if (function->code[pc].op == OP_TAIL_CALL) traits |= TRAIT_JUMPS;
    }
    map_put(&b->traits, function->index, traits | TRAITS_KNOWN);
    return traits & trait;
}

/* The end of the loop that begins at `pc`, or 0. Only there can a jump go backward. */
static uint32_t loop_end_at(const Activation *a, uint32_t pc) {
    return a->has_loops ? (uint32_t)map_get(&a->waiting, map_pair(1, pc)) : 0;
}

static bool is_wanted_spot(const Builder *b, const Activation *a, uint32_t pc) {
    return b->wanted && b->wanted->spots &&
           map_get(b->wanted->spots, map_pair(a->function->index, pc));
}

/* Passing the tests that are already decided takes each arm of a choice straight to its own code,
 * with no variable for the answer. */
void send(Builder *b, Activation *a, Flow flow, uint32_t pc) {
    while (!loop_end_at(a, pc) && !is_wanted_spot(b, a, pc)) {
        Instruction in = a->function->code[pc];
        const Term *condition =
            OPCODE_INFO[in.op].x == X_JUMP ? jump_condition(b, &flow, in) : NULL;
        if (condition && condition->kind == TERM_CONSTANT) {
            pc += condition->value ? in.x : 1;
        } else if (in.op == OP_INT || in.op == OP_CONSTANT ||
                   ((in.op == OP_MOVE || in.op == OP_TAG) &&
                    flow.registers[in.b]->kind == TERM_CONSTANT)) {
            Activation here = {.function = a->function, .pc = pc++, .flow = flow};
            translate_operation(b, &here, in);
        } else {
            break;
        }
    }
    FlowList *flows = map_get_pointer(&a->waiting, pc);
    if (!flows) flows = ARENA_NEW(&b->scratch, FlowList);
    map_put_pointer(&a->waiting, pc, flows);
    a->is_awaited[pc] = true;
    LIST_ADD(&b->scratch, *flows, flow);
}

static uint32_t merged_registers(const Activation *a, uint32_t pc) {
    return pc == NO_NODE ? 1 : a->function->register_count;
}

static bool is_merged(const Builder *b, const Activation *a, uint32_t pc, uint32_t reg) {
    return pc == NO_NODE || is_live(b, a, pc, reg);
}

/* Two sides of the latest branch that did nothing but pick values become those values. */
static bool merge_diamond(Builder *b, Activation *a, FlowList flows, uint32_t pc) {
    Model *model = b->model;
    uint32_t last = model->nodes.count - 1;
    if (flows.count != 2 || MIN(flows.items[0].node, flows.items[1].node) != last - 1 ||
        MAX(flows.items[0].node, flows.items[1].node) != last)
        return false;
    const Node *first = &model->nodes.items[flows.items[0].node];
    if (model->nodes.items[last].kind != NODE_ASSUME ||
        model->nodes.items[last].previous != last - 2 ||
        model->nodes.items[last - 2].kind != NODE_BRANCH)
        return false;
    const Term **then = flows.items[!first->truth].registers;
    const Term **otherwise = flows.items[first->truth].registers;
    for (int is_final = 0; is_final < 2; is_final++) {
        for (uint32_t reg = 0; reg < merged_registers(a, pc); reg++) {
            if (!is_merged(b, a, pc, reg) || then[reg] == otherwise[reg]) continue;
            if ((then[reg]->mentions | otherwise[reg]->mentions) & MENTIONS_ADDRESS) return false;
            if (is_final)
                flows.items[0].registers[reg] =
                    term_if(b->terms, first->term, then[reg], otherwise[reg]);
        }
    }
    flows.items[0].node = model->nodes.items[last - 2].previous;
    model->nodes.count -= 3;
    return true;
}

static const Term *new_local(Builder *b, const Activation *a, const Term *like) {
    if (like->mentions & MENTIONS_ADDRESS)
        refuse(b, a, "which reference or closure is used here depends on the route");
    return model_add_variable(b->model, MENTIONS_LOCAL, 0);
}

Flow merge(Builder *b, Activation *a, FlowList flows, uint32_t pc) {
    if (flows.count < 2) return flows.count ? flows.items[0] : (Flow){NO_NODE, a->flow.registers};
    if (merge_diamond(b, a, flows, pc)) return flows.items[0];
    const Term **merged = flows.items[0].registers;
    uint32_t *open = ARENA_ARRAY(&b->scratch, uint32_t, flows.count);
    for (uint32_t reg = 0; reg < merged_registers(a, pc); reg++) {
        bool differs = false;
        LIST_EACH (flow, flows) differs |= flow->registers[reg] != merged[reg];
        if (!differs || !is_merged(b, a, pc, reg)) continue;
        const Term *variable = new_local(b, a, merged[reg]);
        for (uint32_t i = 0; i < flows.count; i++)
            assign(b, &flows.items[i].node, &open[i], variable, flows.items[i].registers[reg]);
        merged[reg] = variable;
    }
    uint32_t join = node_add(b, NODE_JOIN, NO_NODE);
    LIST_EACH (flow, flows)
        LIST_ADD(&b->model->arena, LIST_LAST(b->model->nodes).sources, flow->node);
    return (Flow){join, merged};
}

static bool may_write(Instruction in, uint32_t reg) {
    RegisterUse use = OPCODE_INFO[in.op].a;
    if (in.op == OP_OWN_FIELD || in.op == OP_OWN_INDEX) return in.a == reg || in.b == reg;
    return in.a == reg &&
           (use == USE_OUT || use == USE_CALL || (use == USE_DATA && in.op != OP_SHARE) ||
            in.op == OP_FOR_UNTIL || in.op == OP_FOR_TO);
}

static void begin_loop(Builder *b, Activation *a, uint32_t end) {
    Flow *flow = &a->flow;
    uint32_t open = 0;
    Flow *head = ARENA_NEW(&b->scratch, Flow);
    head->registers = ARENA_ARRAY(&b->scratch, const Term *, a->function->register_count);
    for (uint32_t reg = 0; reg < a->function->register_count; reg++) {
        if (!is_live(b, a, a->pc, reg)) continue;
        bool changes = false;
        for (uint32_t pc = a->pc; pc <= end && !changes; pc++)
            changes = may_write(a->function->code[pc], reg);
        b->work += end - a->pc;
        if (changes) {
            head->registers[reg] = new_local(b, a, flow->registers[reg]);
            assign(b, &flow->node, &open, head->registers[reg], flow->registers[reg]);
        }
        flow->registers[reg] =
            changes ? head->registers[reg]
                    : detach(b, &flow->node, &open, flow->registers[reg], MENTIONS_MUTABLE);
    }
    head->node = node_add(b, NODE_JOIN, NO_NODE);
    LIST_ADD(&b->model->arena, LIST_LAST(b->model->nodes).sources, flow->node);
    flow->node = head->node;
    map_put_pointer(&a->waiting, map_pair(2, a->pc), head);
}

void go_round(Builder *b, uint32_t node, uint32_t head) {
    Model *model = b->model;
    /* Otherwise the loop could end before one that is inside it. */
    if (node + 1 != model->nodes.count) {
        uint32_t last = node_add(b, NODE_JOIN, NO_NODE);
        LIST_ADD(&model->arena, LIST_LAST(model->nodes).sources, node);
        node = last;
    }
    LIST_ADD(&model->arena, model->nodes.items[head].sources, node);
}

static void close_loop(Builder *b, Activation *a, Flow flow, uint32_t head_pc) {
    const Flow *head = map_get_pointer(&a->waiting, map_pair(2, head_pc));
    uint32_t open = 0;
    for (uint32_t reg = 0; reg < a->function->register_count; reg++) {
        if (head->registers[reg] && head->registers[reg] != flow.registers[reg])
            assign(b, &flow.node, &open, head->registers[reg], flow.registers[reg]);
    }
    go_round(b, flow.node, head->node);
}

static void translate_for(Builder *b, Activation *a, Instruction in) {
    Terms *terms = b->terms;
    const Term *counter = a->flow.registers[in.a];
    const Term *end = a->flow.registers[in.b];
    const Term *next =
        term_apply(terms, (Instruction){.op = OP_ADD_X, .rep = REP_INT, .x = 1}, &counter, 1);
    const Term *goes_on = term_apply(terms, (Instruction){.op = OP_IF_LT},
                                     (const Term *[]){in.op == OP_FOR_TO ? counter : next, end}, 2);
    uint32_t branch = node_add(b, NODE_BRANCH, a->flow.node);
    Flow again = flow_copy(b, a, assume(b, branch, goes_on, true));
    /* Repeating the test in the value keeps the counter's domain finite. */
    again.registers[in.a] = term_if(terms, goes_on, next, counter);
    close_loop(b, a, again, a->pc + in.x);
    const Flow *head = map_get_pointer(&a->waiting, map_pair(2, a->pc + in.x));
    b->model->nodes.items[head->node].site = head->registers[in.a]->number + 1;
    a->flow.node = assume(b, branch, goes_on, false);
}

static void translate_jump(Builder *b, Activation *a, Instruction in) {
    const Term *condition = jump_condition(b, &a->flow, in);
    if (condition->kind == TERM_CONSTANT) {
        send(b, a, flow_copy(b, a, a->flow.node), a->pc + (condition->value ? in.x : 1));
    } else {
        uint32_t branch = node_add(b, NODE_BRANCH, a->flow.node);
        LIST_LAST(b->model->nodes).span = current_span(a);
        send(b, a, flow_copy(b, a, assume(b, branch, condition, false)), a->pc + 1);
        send(b, a, flow_copy(b, a, assume(b, branch, condition, true)), a->pc + in.x);
    }
    a->flow.node = NO_NODE;
}

static void translate(Builder *b, Activation *a, Instruction in) {
    if (in.op == OP_FOR_UNTIL || in.op == OP_FOR_TO) {
        translate_for(b, a, in);
    } else if (in.op == OP_LOOP) {
        close_loop(b, a, a->flow, a->pc + in.x);
        a->flow.node = NO_NODE;
    } else if (instruction_jumps(in)) {
        translate_jump(b, a, in);
    } else if (in.op == OP_RETURN) {
        Flow leaving = flow_copy(b, a, a->flow.node);
        leaving.registers[0] = leaving.registers[in.a];
        LIST_ADD(&b->scratch, a->returns, leaving);
        a->flow.node = NO_NODE;
    } else if (in.op == OP_TAIL_CALL) {
        translate_tail_call(b, a, in);
    } else if (OPCODE_INFO[in.op].a == USE_CALL) {
        translate_call(b, a, in);
    } else if (in.op == OP_STEP || in.op == OP_DRAW) {
        translate_wait(b, a, in);
    } else {
        translate_operation(b, a, in);
    }
}

const Term *join_returns(Builder *b, Activation *a, FlowList returns, uint32_t *node) {
    Flow result = merge(b, a, returns, NO_NODE);
    *node = b->model->obstacle ? NO_NODE : result.node;
    return *node == NO_NODE ? b->terms->falsehood : result.registers[0];
}

const Term *inline_function(Builder *b, Activation *a, uint32_t *node) {
    const Function *function = a->function;
    a->has_loops = function_has(b, function, TRAIT_LOOPS);
    for (uint32_t pc = 0; a->has_loops && pc < function->code_size; pc++) {
        if (OPCODE_INFO[function->code[pc].op].x == X_BACK)
            map_put(&a->waiting, map_pair(1, pc + function->code[pc].x), pc + 1);
    }
    a->flow.node = *node;
    a->is_awaited = NEW_ARRAY(bool, function->code_size + 1);
    for (uint32_t pc = 0; pc < function->code_size && !b->model->obstacle; pc++) {
        /* A call with known arguments may use little of a long function, such as an event sheet's.
         */
        if (a->flow.node == NO_NODE) {
            const bool *next = memchr(a->is_awaited + pc, true, function->code_size - pc);
            if (!next) break;
            pc = (uint32_t)(next - a->is_awaited);
        }
        a->pc = pc;
        FlowList *arriving = map_get_pointer(&a->waiting, pc);
        if (arriving) {
            if (a->flow.node != NO_NODE) LIST_ADD(&b->scratch, *arriving, a->flow);
            a->flow = merge(b, a, *arriving, pc);
        }
        if (a->flow.node == NO_NODE) continue;
        if (loop_end_at(a, pc)) begin_loop(b, a, loop_end_at(a, pc) - 1);
        if (is_wanted_spot(b, a, pc)) mark_goal(b, a, ROUTE_OPEN, a->held_locals);
        if (a->flow.node != NO_NODE) translate(b, a, function->code[pc]);
        if (++b->work > WORK_LIMIT || b->model->nodes.count > NODE_LIMIT)
            refuse(b, a, "the story is too large once its calls are written out");
    }
    map_free(&a->waiting);
    memory_free(a->is_awaited);
    return join_returns(b, a, a->returns, node);
}
