#include "check/symbolic/gates.h"

enum { GATES_SEEN = 24 };

static bool is_gain(const Model *model, const Node *node) {
    int64_t change;
    if (node->kind != NODE_ASSIGN) return false;
    LIST_EACH (assignment, node->assignments)
        if (is_increment(model, *assignment, &change) && change > 0) return true;
    return false;
}

Gates gates_before(const Model *model, uint32_t goal) {
    Gates gates = {0};
    for (uint32_t at = 0; at < goal; at++) {
        if (!is_gain(model, &model->nodes.items[at])) continue;
        Demands needs = demands_since_fork(model, at);
        for (uint32_t d = 0; d < needs.count; d++) {
            for (uint32_t c = 0; c < needs.counter_count; c++) {
                if (needs.sums[d].factors[c] <= 0) continue;
                LIST_PUSH(gates.nodes, at);
                LIST_PUSH(gates.gates, (Gate){needs.counters[c], -needs.sums[d].constant});
            }
        }
    }
    return gates;
}

void gates_free(Gates *gates) {
    LIST_FREE(gates->nodes);
    LIST_FREE(gates->gates);
}

int64_t gates_worth(const Gates *gates, uint32_t node, uint32_t counter, int64_t level,
                    int64_t care) {
    uint32_t first = first_after(&gates->nodes, node);
    int64_t worth = 0;
    for (uint32_t i = 0; i < MIN(gates->gates.count - first, GATES_SEEN); i++) {
        Gate gate = gates->gates.items[first + i];
        if (gate.counter == counter && level < gate.level) worth += care / (1 + i);
    }
    return worth;
}
