/* Scenes that jump to one another. All that one call can reach by jumps is written out once, in an
 * order that makes each cycle a loop with a single head. Where a cycle has several ways in, its
 * head dispatches on a variable that says which scene is meant. */
#include "check/symbolic/builder.h"

/* Finding loops within loops takes time for each level, so deeper ones share one head. */
enum { NESTING_LIMIT = 12 };

typedef struct {
    const Function *function;
    IndexList targets, origins; /* Other members. */
    FlowList arrivals;          /* With the arguments in their first registers. */
    bool is_door;               /* Of a loop that is being written: jumps to it go round. */
    uint32_t mark;
} Member;

typedef struct Region {
    Activation call; /* What all its scenes have in common. */
    LIST(Member) members;
    Map numbers; /* By function: its member plus one. */
    FlowList returns;
    uint32_t marks;
} Region;

static uint32_t member_of(Builder *b, Region *region, uint32_t function) {
    if (!map_get(&region->numbers, function)) {
        LIST_PUSH(region->members, (Member){.function = b->program->functions.items[function]});
        map_put(&region->numbers, function, region->members.count);
    }
    return (uint32_t)map_get(&region->numbers, function) - 1;
}

static void find_members(Builder *b, Region *region) {

    for (uint32_t from = 0; from < region->members.count; from++) {
        const Function *function = region->members.items[from].function;
        b->work += function->code_size;
        for (uint32_t pc = 0; pc < function->code_size; pc++) {
            if (function->code[pc].op != OP_TAIL_CALL) continue;
            uint32_t to = member_of(b, region, (uint32_t)function->code[pc].x);
            LIST_ADD(&b->scratch, region->members.items[from].targets, to);
            LIST_ADD(&b->scratch, region->members.items[to].origins, from);
        }
    }
}

static uint32_t mark_all(Region *region, IndexList set) {
    region->marks++;
    LIST_EACH (member, set) region->members.items[*member].mark = region->marks;
    return region->marks;
}

/* Reverse postorder within the set, from its members in their order, never entering a door. */
static IndexList in_flow_order(Builder *b, Region *region, IndexList set) {
    typedef struct {
        uint32_t member, followed;
    } Visit;
    Member *members = region->members.items;
    uint32_t unseen = mark_all(region, set);
    IndexList order = {ARENA_ARRAY(&b->scratch, uint32_t, set.count), set.count, 0};
    uint32_t left = set.count;
    LIST(Visit) path = {0};
    LIST_EACH (root, set) {
        if (members[*root].mark == unseen) LIST_PUSH(path, (Visit){*root, 0});
        while (path.count) {
            Member *here = &members[LIST_LAST(path).member];
            here->mark = 0;
            if (LIST_LAST(path).followed == here->targets.count) {
                order.items[--left] = LIST_POP(path).member;
                continue;
            }
            /* Last first, which leaves the branches of a scene in the order they were written. */
            uint32_t next = here->targets.items[here->targets.count - ++LIST_LAST(path).followed];
            if (members[next].mark == unseen && !members[next].is_door)
                LIST_PUSH(path, (Visit){next, 0});
        }
    }
    LIST_FREE(path);
    return order;
}

typedef LIST(IndexList) Components;

/* Kosaraju's algorithm. A component comes before those that it leads to. */
static Components find_components(Builder *b, Region *region, IndexList set) {
    Member *members = region->members.items;
    IndexList order = in_flow_order(b, region, set);
    uint32_t unseen = mark_all(region, set);
    Components components = {0};
    LIST_EACH (root, order) {
        if (members[*root].mark != unseen) continue;
        IndexList component = {0};
        LIST_ADD(&b->scratch, component, *root);
        members[*root].mark = 0;
        for (uint32_t i = 0; i < component.count; i++) {
            const Member *here = &members[component.items[i]];
            for (uint32_t j = 0; j < here->origins.count && !here->is_door; j++) {
                uint32_t origin = here->origins.items[j];
                if (members[origin].mark != unseen) continue;
                members[origin].mark = 0;
                LIST_ADD(&b->scratch, component, origin);
            }
        }
        LIST_ADD(&b->scratch, components, component);
    }
    return components;
}

static Activation activation_of(Region *region, const Function *function) {
    Activation a = region->call;
    a.function = function;
    a.region = region;
    return a;
}

static Flow take_arrivals(Builder *b, Region *region, Member *member) {
    Activation a = activation_of(region, member->function);
    Flow flow = merge(b, &a, member->arrivals, 0);
    member->arrivals = (FlowList){0};
    return flow;
}

static void write_scene(Builder *b, Region *region, Member *member, Flow flow) {
    if (flow.node == NO_NODE) return;
    Activation a = activation_of(region, member->function);
    a.flow = flow;
    const Term *result = inline_function(b, &a, &flow.node);
    flow.registers = arena_copy(&b->scratch, &result, sizeof result);
    if (flow.node != NO_NODE) LIST_ADD(&b->scratch, region->returns, flow);
}

/* A way into a loop. */
typedef struct {
    uint32_t member;
    const Term **parameters; /* Variables. */
} Door;

typedef struct {
    LIST(Door) doors;
    const Term *selector; /* Which door; NULL if there is only one. */
} Loop;

static void add_door(Builder *b, Region *region, Loop *loop, uint32_t number) {
    Member *member = &region->members.items[number];
    if (member->is_door) return;
    member->is_door = true;
    Door door = {number, ARENA_ARRAY(&b->scratch, const Term *, member->function->register_count)};
    for (uint32_t i = 0; i < member->function->arity; i++)
        door.parameters[i] = model_add_variable(b->model, MENTIONS_LOCAL, 0);
    LIST_ADD(&b->scratch, loop->doors, door);
}

/* With these as doors too, no cycle is left within the component. */
static void add_inner_heads(Builder *b, Region *region, Loop *loop, IndexList component) {
    IndexList order = in_flow_order(b, region, component);
    uint32_t passed = ++region->marks;
    LIST_EACH (number, order) {
        region->members.items[*number].mark = passed;
        LIST_EACH (target, region->members.items[*number].targets) {
            if (region->members.items[*target].mark == passed) add_door(b, region, loop, *target);
        }
    }
}

/* Joins all that wait at the doors. NO_NODE if nothing does. */
static uint32_t gather(Builder *b, Region *region, const Loop *loop) {
    IndexList sources = {0};
    for (uint32_t i = 0; i < loop->doors.count; i++) {
        const Door *door = &loop->doors.items[i];
        Member *member = &region->members.items[door->member];
        Flow flow = take_arrivals(b, region, member);
        if (flow.node == NO_NODE) continue;
        uint32_t open = 0;
        Activation a = activation_of(region, member->function);
        for (uint32_t reg = 0; reg < member->function->arity; reg++) {
            if (is_live(b, &a, 0, reg) && flow.registers[reg] != door->parameters[reg])
                assign(b, &flow.node, &open, door->parameters[reg], flow.registers[reg]);
        }
        if (loop->selector)
            assign(b, &flow.node, &open, loop->selector,
                   term_constant(b->terms, value_from_int(i)));
        LIST_ADD(&b->model->arena, sources, flow.node);
    }
    if (sources.count < 2) return sources.count ? sources.items[0] : NO_NODE;
    uint32_t join = node_add(b, NODE_JOIN, NO_NODE);
    LIST_LAST(b->model->nodes).sources = sources;
    return join;
}

static void write_set(Builder *b, Region *region, IndexList set, uint32_t nesting);

static void write_loop(Builder *b, Region *region, IndexList component, uint32_t nesting) {
    Loop loop = {0};
    LIST_EACH (number, component) {
        if (region->members.items[*number].arrivals.count) add_door(b, region, &loop, *number);
    }
    if (!loop.doors.count) return;
    if (nesting >= NESTING_LIMIT) add_inner_heads(b, region, &loop, component);
    if (loop.doors.count > 1) loop.selector = model_add_variable(b->model, MENTIONS_LOCAL, 0);
    uint32_t way_in = gather(b, region, &loop);
    uint32_t head = node_add(b, NODE_JOIN, NO_NODE);
    LIST_ADD(&b->model->arena, LIST_LAST(b->model->nodes).sources, way_in);
    uint32_t branch = loop.selector ? node_add(b, NODE_BRANCH, head) : NO_NODE;
    for (uint32_t i = 0; i < loop.doors.count; i++) {
        const Door *door = &loop.doors.items[i];
        Member *member = &region->members.items[door->member];
        Flow flow = {head, arena_copy(&b->scratch, door->parameters,
                                      member->function->register_count * sizeof(Term *))};
        if (loop.selector)
            flow.node =
                assume(b, branch, term_equals(b->terms, loop.selector, value_from_int(i)), true);
        write_scene(b, region, member, flow);
    }
    IndexList inside = {0};
    LIST_EACH (number, component) {
        if (!region->members.items[*number].is_door) LIST_ADD(&b->scratch, inside, *number);
    }
    write_set(b, region, inside, nesting + 1);
    uint32_t way_round = gather(b, region, &loop);
    if (way_round != NO_NODE) go_round(b, way_round, head);
}

static void write_set(Builder *b, Region *region, IndexList set, uint32_t nesting) {
    Components components = find_components(b, region, set);
    LIST_EACH (component, components) {
        if (b->model->obstacle) return;
        Member *first = &region->members.items[component->items[0]];
        if (component->count > 1 || list_holds(&first->targets, component->items[0]))
            write_loop(b, region, *component, nesting);
        else
            write_scene(b, region, first, take_arrivals(b, region, first));
    }
}

void translate_tail_call(Builder *b, Activation *a, Instruction in) {
    Member *target = &a->region->members.items[member_of(b, a->region, (uint32_t)in.x)];
    Flow flow = {a->flow.node,
                 ARENA_ARRAY(&b->scratch, const Term *, target->function->register_count)};
    memcpy(flow.registers, a->flow.registers + in.a, in.c * sizeof(Term *));
    LIST_ADD(&b->scratch, target->arrivals, flow);
    a->flow.node = NO_NODE;
}

const Term *inline_call(Builder *b, Activation *callee, uint32_t *node) {
    callee->called = callee->function;
    if (!function_has(b, callee->function, TRAIT_JUMPS)) return inline_function(b, callee, node);
    Region region = {.call = *callee};
    LIST_PUSH(region.members, (Member){.function = callee->function});
    map_put(&region.numbers, callee->function->index, 1);
    LIST_ADD(&b->scratch, region.members.items[0].arrivals, (Flow){*node, callee->flow.registers});
    find_members(b, &region);
    IndexList all = {0};
    for (uint32_t i = 0; i < region.members.count; i++) LIST_ADD(&b->scratch, all, i);
    write_set(b, &region, all, 0);
    LIST_FREE(region.members);
    map_free(&region.numbers);
    return join_returns(b, callee, region.returns, node);
}
