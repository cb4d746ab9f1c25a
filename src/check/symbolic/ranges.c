/* Which values a narrow variable can have at each node, judging by that variable alone. With this,
 * a question about one that is written all through the story need not go back to the start. */
#include "check/symbolic/model.h"

enum { MANY_WRITERS = 64, RANGED_LIMIT = 8 };

typedef struct {
    Model *model;
    uint32_t variable;
    Value *values;
    IndexList mentioned;
} Ranger;

static bool depends_on_it_alone(Ranger *r, const Term *term) {
    r->mentioned.count = 0;
    term_variables(term, &r->mentioned);
    return !r->mentioned.count || (r->mentioned.count == 1 && r->mentioned.items[0] == r->variable);
}

static uint64_t range_after(Ranger *r, const Node *node, uint64_t before) {
    const Variable *variable = &r->model->variables.items[r->variable];
    const Term *term = node->kind == NODE_ASSUME ? node->term : NULL;
    for (uint32_t i = 0; node->kind == NODE_ASSIGN && i < node->assignments.count; i++) {
        if (node->assignments.items[i].variable == r->variable)
            term = node->assignments.items[i].term;
    }
    if (!term || !before) return before;
    if (!depends_on_it_alone(r, term)) return node->kind == NODE_ASSUME ? before : UINT64_MAX;
    uint64_t after = 0;
    for (uint32_t i = 0; i < count_positions(variable); i++) {
        if (!(before >> i & 1)) continue;
        r->values[r->variable] = value_at(variable, i);
        Value value = term_evaluate(&r->model->terms, term, r->values);
        uint64_t position = node->kind == NODE_ASSIGN              ? position_of(variable, value)
                            : value == value_from_int(node->truth) ? i + 1
                                                                   : 0;
        if (position) after |= (uint64_t)1 << (position - 1);
    }
    return after;
}

/* In program order, going back to the head of a loop whenever its end has gained values. */
static uint64_t *find_ranges(Model *model, uint32_t index) {
    const Variable *variable = &model->variables.items[index];
    Ranger r = {model, index, NEW_ARRAY(Value, index + 1), {0}};
    uint64_t *ranges = ARENA_ARRAY(&model->arena, uint64_t, model->nodes.count);
    ranges[0] = (uint64_t)1 << (position_of(variable, variable->initial) - 1);
    for (uint32_t at = 1; at < model->nodes.count; at++) {
        IndexList sources = sources_of(model, at);
        uint64_t before = 0;
        LIST_EACH (source, sources) before |= ranges[*source];
        ranges[at] = range_after(&r, &model->nodes.items[at], before);
        uint32_t next = model->places[at].successor_count ? successors_of(model, at)[0] : NO_NODE;
        if (next <= at && ranges[at] & ~ranges[next]) at = next - 1;
    }
    memory_free(r.values);
    LIST_FREE(r.mentioned);
    return ranges;
}

uint64_t variable_range(Model *model, uint32_t index, uint32_t node) {
    Variable *variable = &model->variables.items[index];
    if (!variable->ranges && variable->shape && count_positions(variable) <= 64 &&
        variable->writers.count >= MANY_WRITERS && model->ranged_count < RANGED_LIMIT) {
        variable->ranges = find_ranges(model, index);
        model->ranged_count++;
    }
    return variable->ranges ? variable->ranges[node] : UINT64_MAX;
}
