/* The shape of the model's graph: successors, dominators and their frontiers, loops and guards.
 * With these, a question costs only as much as the nodes that bear on it. */
#include "check/symbolic/model.h"

static void link_successors(Model *model) {
    Placement *places = model->places;
    uint32_t count = model->nodes.count;
    for (uint32_t node = 0; node < count; node++) {
        IndexList sources = sources_of(model, node);
        LIST_EACH (source, sources) places[*source].successor_count++;
    }
    for (uint32_t node = 0; node < count; node++) {
        places[node].first_successor = model->successors.count;
        for (; places[node].successor_count; places[node].successor_count--)
            LIST_PUSH(model->successors, 0);
    }
    for (uint32_t node = 0; node < count; node++) {
        IndexList sources = sources_of(model, node);
        LIST_EACH (source, sources)
            model->successors
                .items[places[*source].first_successor + places[*source].successor_count++] = node;
    }
}

/* Cooper, Harvey and Kennedy's algorithms. One pass is enough, since loops have one way in. */
static void find_dominators(Model *model, uint32_t join) {
    Node *nodes = model->nodes.items;
    uint32_t common = nodes[join].sources.items[0];
    LIST_EACH (source, nodes[join].sources) {
        for (uint32_t other = *source; other < join && other != common;) {
            if (other > common)
                other = nodes[other].previous;
            else
                common = nodes[common].previous;
        }
    }
    nodes[join].previous = common;
}

static void find_frontiers(Model *model, uint32_t join) {
    const Node *nodes = model->nodes.items;
    LIST_EACH (source, nodes[join].sources) {
        for (uint32_t node = *source; node != nodes[join].previous; node = nodes[node].previous) {
            uint32_t *first = &model->places[node].frontier;
            if (*first && model->frontiers.items[*first - 1].join == join) break;
            LIST_PUSH(model->frontiers, (FrontierLink){join, *first});
            *first = model->frontiers.count;
        }
    }
}

static void number_dominator_tree(Model *model) {
    Placement *places = model->places;
    uint32_t count = model->nodes.count;
    uint32_t *size = NEW_ARRAY(uint32_t, count);
    for (uint32_t node = count; node-- > 1;)
        size[model->nodes.items[node].previous] += ++size[node];
    model->by_order = ARENA_ARRAY(&model->arena, uint32_t, count);
    /* `order_end` grows as each child takes its place. */
    places[0].order_end = 1;
    for (uint32_t node = 1; node < count; node++) {
        Placement *parent = &places[model->nodes.items[node].previous];
        places[node].order = parent->order_end;
        places[node].order_end = places[node].order + 1;
        parent->order_end += size[node];
        model->by_order[places[node].order] = node;
    }
    memory_free(size);
}

static void find_loops(Model *model) {
    Placement *places = model->places;
    uint32_t current = NO_NODE;
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        while (current != NO_NODE && places[current].loop_end < node)
            current = places[current].outer_loop;
        IndexList sources = sources_of(model, node);
        LIST_EACH (source, sources) {
            if (*source >= node) places[node].loop_end = MAX(places[node].loop_end, *source);
        }
        places[node].outer_loop = current;
        if (places[node].loop_end) current = node;
        places[node].loop = current;
    }
}

static void measure_distances(Model *model) {
    IndexList queue = {0};
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        model->places[node].distance = model->nodes.items[node].kind == NODE_END ? 0 : UINT32_MAX;
        if (!model->places[node].distance) LIST_PUSH(queue, node);
    }
    for (uint32_t next = 0; next < queue.count; next++) {
        IndexList sources = sources_of(model, queue.items[next]);
        LIST_EACH (source, sources) {
            if (model->places[*source].distance != UINT32_MAX) continue;
            model->places[*source].distance = model->places[queue.items[next]].distance + 1;
            LIST_PUSH(queue, *source);
        }
    }
    LIST_FREE(queue);
}

/* A segment tree of how far forward each node's edges lead. An ending leads past everything. */
static uint32_t *index_escapes(const Model *model) {
    size_t count = model->nodes.count;
    uint32_t *tree = NEW_ARRAY(uint32_t, 2 * count);
    for (uint32_t node = 0; node < count; node++) {
        uint32_t successors = model->places[node].successor_count;
        tree[count + node] = successors ? successors_of(model, node)[successors - 1]
                             : model->nodes.items[node].kind == NODE_END ? NO_NODE
                                                                         : 0;
    }
    for (size_t i = count; i-- > 1;) tree[i] = MAX(tree[2 * i], tree[2 * i + 1]);
    return tree;
}

/* Whether some way from a dominator passes the node by. */
static bool can_be_missed(const Model *model, const uint32_t *escapes, uint32_t from,
                          uint32_t node) {
    uint32_t furthest = 0;
    size_t count = model->nodes.count;
    for (size_t low = count + from, high = count + node; low < high; low /= 2, high /= 2) {
        if (low % 2) furthest = MAX(furthest, escapes[low]);
        low += low % 2;
        if (high % 2) furthest = MAX(furthest, escapes[high - 1]);
    }
    return furthest > node;
}

/* Nearly every run gets past the tests for faults, and out of a loop that has one way out. */
static uint32_t strong_guard(const Model *model, const uint32_t *escapes, uint32_t node,
                             bool is_open_join) {
    const Node *n = &model->nodes.items[node];
    const Placement *places = model->places;
    uint32_t before = n->previous;
    for (uint32_t loop = places[before].loop; loop != NO_NODE && places[loop].loop_end < node &&
                                              !can_be_missed(model, escapes, loop, node);
         loop = places[loop].outer_loop) {
        before = loop;
    }
    bool is_test = n->kind == NODE_ASSUME && before == n->previous &&
                   (n->truth || n->term->kind != TERM_FAULTS);
    return is_open_join || is_test ? node : places[before].guard;
}

static void find_guards(Model *model) {
    Placement *places = model->places;
    uint32_t *escapes = index_escapes(model);
    places[0].guard = places[0].weak_guard = NO_NODE;
    for (uint32_t node = 1; node < model->nodes.count; node++) {
        const Node *n = &model->nodes.items[node];
        bool is_open_join = n->kind == NODE_JOIN &&
                            can_be_missed(model, escapes, n->previous, node) &&
                            !places[node].loop_end;
        bool is_weak = n->kind == NODE_ASSUME || is_open_join || places[node].loop_end;
        places[node].guard = strong_guard(model, escapes, node, is_open_join);
        places[node].weak_guard = is_weak ? node : places[n->previous].weak_guard;
    }
    memory_free(escapes);
}

void model_place_nodes(Model *model) {
    model->places = ARENA_ARRAY(&model->arena, Placement, model->nodes.count);
    link_successors(model);
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        const Node *n = &model->nodes.items[node];
        if (n->kind == NODE_JOIN) find_dominators(model, node);
        if (n->kind != NODE_ASSIGN) continue;
        LIST_EACH (assignment, n->assignments)
            LIST_ADD(&model->arena, model->variables.items[assignment->variable].writers, node);
    }
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        if (model->nodes.items[node].kind == NODE_JOIN) find_frontiers(model, node);
    }
    number_dominator_tree(model);
    find_loops(model);
    measure_distances(model);
    find_guards(model);
}

bool *find_ways_to(const Model *model, uint32_t floor, uint32_t goal) {
    bool *leads = NEW_ARRAY(bool, model->nodes.count);
    IndexList waiting = {0};
    LIST_PUSH(waiting, goal);
    while (waiting.count) {
        uint32_t at = LIST_POP(waiting);
        if (leads[at] || at < floor) continue;
        leads[at] = true;
        IndexList sources = sources_of(model, at);
        LIST_EACH (source, sources) LIST_PUSH(waiting, *source);
    }
    LIST_FREE(waiting);
    return leads;
}

void find_exits(const Model *model, uint32_t head, IndexList *exits) {
    uint32_t end = model->places[head].loop_end;
    for (uint32_t node = head; node <= end; node++) {
        for (uint32_t i = 0; i < model->places[node].successor_count; i++) {
            uint32_t next = successors_of(model, node)[i];
            if (next > end || next < head)
                LIST_PUSH(*exits, model->nodes.items[next].kind == NODE_ASSUME ? next : node);
        }
    }
}

uint32_t outermost_head(const Model *model, uint32_t node) {
    for (uint32_t loop = model->places[node].loop; loop != NO_NODE;
         loop = model->places[loop].outer_loop)
        node = loop;
    return node;
}

uint32_t floor_before(const Model *model, uint32_t node, uint32_t latest) {
    while (node && (node > latest || !can_be_floor(model, node)))
        node = model->nodes.items[node].previous;
    return node;
}

uint32_t window_end(const Model *model, uint32_t from, uint32_t to) {
    uint32_t end = to;
    for (uint32_t loop = model->places[to].loop; loop != NO_NODE && loop > from;
         loop = model->places[loop].outer_loop) {
        end = MAX(end, model->places[loop].loop_end);
    }
    return end;
}

uint32_t first_after(const IndexList *sorted, uint32_t after) {
    uint32_t low = 0;
    for (uint32_t high = sorted->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (sorted->items[middle] <= after)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
