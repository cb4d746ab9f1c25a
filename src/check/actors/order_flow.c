#include "check/actors/order_flow.h"

#include "check/symbolic/model.h"

/* The term of the order that the node gives, or NULL. */
static const Term *find_order(const Monitor *monitor, const Node *node) {
    if (node->kind != NODE_ASSIGN) return NULL;
    LIST_EACH (assignment, node->assignments) {
        const Term *term = assignment->term;
        if (term->kind == TERM_APPLY && term->instruction.op == OP_NATIVE &&
            term->instruction.x == monitor->native)
            return term->parts[1];
    }
    return NULL;
}

static OrderList read_orders(OrderFlow *flow, Model *model, Repertoire *repertoire,
                             const Term *term) {
    const ValueList *values = term_values(model, term);
    OrderList orders = {0};
    flow->is_known &= values != NULL;
    for (uint32_t i = 0; values && i < values->count; i++) {
        Order order;
        if (values->items[i] != model->terms.fault &&
            repertoire_read_order(repertoire, values->items[i], &order))
            LIST_ADD(&flow->arena, orders, order);
    }
    return orders;
}

/* The order, or meeting of ways, that is the last on every way there. NO_NODE if there is none. */
static uint32_t find_only_past(const Model *model, uint32_t node, const uint32_t *places) {
    IndexList sources = sources_of(model, node);
    uint32_t past = NO_NODE;
    LIST_EACH (source, sources) {
        if (*source >= node || (past != NO_NODE && places[*source] != past)) return NO_NODE;
        past = places[*source];
    }
    return past;
}

static void condense(OrderFlow *flow, Model *model, const Monitor *monitor,
                     Repertoire *repertoire) {
    uint32_t *places = NEW_ARRAY(uint32_t, model->nodes.count);
    IndexList kept = {0};
    for (uint32_t at = 0; at < model->nodes.count; at++) {
        const Term *order = find_order(monitor, &model->nodes.items[at]);
        flow->is_known &= model->nodes.items[at].kind != NODE_CUT;
        places[at] = order ? NO_NODE : find_only_past(model, at, places);
        if (places[at] != NO_NODE) continue;
        places[at] = kept.count;
        LIST_PUSH(kept, at);
        LIST_ADD(&flow->arena, flow->nodes,
                 order ? read_orders(flow, model, repertoire, order) : (OrderList){0});
    }
    ArcList arcs = {0};
    LIST_EACH (at, kept) {
        IndexList sources = sources_of(model, *at);
        LIST_EACH (source, sources) LIST_PUSH(arcs, (Arc){places[*source], places[*at]});
    }
    flow->next = list_neighbours(kept.count, &arcs, false);
    LIST_FREE(arcs);
    LIST_FREE(kept);
    memory_free(places);
}

void order_flow_init(OrderFlow *flow, Repertoire *repertoire) {
    Monitor monitor;
    Model model;
    monitor_init(&monitor, repertoire, &(Cone){0}, 1, 0);
    monitor_enter_story(&monitor);
    *flow = (OrderFlow){.is_known = model_build(&model, repertoire->vm, NULL, &(Map){0})};
    if (flow->is_known) condense(flow, &model, &monitor, repertoire);
    model_destroy(&model);
    monitor_leave_story(&monitor);
    monitor_destroy(&monitor);
}

void order_flow_destroy(OrderFlow *flow) {
    free_neighbours(flow->next);
    arena_destroy(&flow->arena);
}

typedef struct {
    uint32_t node, set;
} Arrival;

bool order_flow_is_safe(const OrderFlow *flow, Monitor *monitor) {
    enum { ARRIVAL_COST = 20 };
    Timings *timings = &monitor->timings;
    LIST(Arrival) arrivals = {0};
    Map seen = {0};
    LIST_PUSH(arrivals, (Arrival){0, monitor->start});
    bool is_safe = flow->is_known && monitor->start != DEADLOCKED;
    while (is_safe && arrivals.count) {
        Arrival arrival = LIST_POP(arrivals);
        const OrderList *orders = &flow->nodes.items[arrival.node];
        for (uint32_t i = 0; i < MAX(orders->count, 1) && is_safe; i++) {
            uint32_t set = orders->count ? monitor_follow(monitor, arrival.set, orders->items[i])
                                         : arrival.set;
            timings->strider.work_left -= ARRIVAL_COST;
            is_safe = set != DEADLOCKED && !timings->is_cut && timings->strider.work_left > 0;
            if (map_get(&seen, map_pair(arrival.node, set))) continue;
            map_put(&seen, map_pair(arrival.node, set), 1);
            for (uint32_t arc = flow->next.first[arrival.node];
                 arc < flow->next.first[arrival.node + 1]; arc++)
                LIST_PUSH(arrivals, (Arrival){flow->next.nodes[arc], set});
        }
    }
    LIST_FREE(arrivals);
    map_free(&seen);
    return is_safe && !timings->is_cut;
}
