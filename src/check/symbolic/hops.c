#include "check/symbolic/hops.h"

void hops_begin_run(Hops *hops, const Model *model) {
    if (!hops->by_node) hops->by_node = NEW_ARRAY(Hop, model->nodes.count);
    hops->stamp++;
    hops->open = NULL;
}

/* False unless the test is of one variable against a number. */
static bool describe_test(const Term *test, Hop *hop) {
    Opcode op = test->instruction.op;
    if (test->kind != TERM_APPLY || op < OP_IF_EQ_N || op > OP_IF_GE_N ||
        test->parts[0]->kind != TERM_VARIABLE)
        return false;
    hop->variable = test->parts[0]->number;
    hop->low = test->instruction.number;
    hop->high = op == OP_IF_EQ_N || op == OP_IF_NE_N ? hop->low : INT32_MAX;
    return true;
}

/* NULL for a number too large for the range to speak of. */
static uint32_t *landing_of(Hop *hop, const Value *values) {
    int64_t number = value_int(values[hop->variable]);
    return value_is_int(values[hop->variable]) && number <= INT32_MAX
               ? &hop->landings[number >= hop->low && number <= hop->high]
               : NULL;
}

uint32_t hops_take(Hops *hops, const Model *model, uint32_t at, uint32_t goal, const Value *values,
                   int64_t *count) {
    NodeKind kind = model->nodes.items[at].kind;
    /* Stopping at each loop's head keeps a hop from going round for ever. */
    bool is_stop = at == goal || model->places[at].loop_end;
    if (!is_stop && (kind == NODE_ASSUME || kind == NODE_JOIN || kind == NODE_ENTER)) return at;
    if (hops->open) *hops->open = at;
    hops->open = NULL;
    if (is_stop || kind != NODE_BRANCH || model->places[at].loop == NO_NODE) return at;
    Hop *hop = &hops->by_node[at];
    if (hop->stamp != hops->stamp) {
        *hop = (Hop){0};
        if (model->places[at].successor_count != 2 ||
            !describe_test(model->nodes.items[successors_of(model, at)[0]].term, hop))
            return at;
        hop->stamp = hops->stamp;
    }
    for (; hop->stamp == hops->stamp; hop = &hops->by_node[at], ++*count) {
        uint32_t *landing = landing_of(hop, values);
        if (!landing || !*landing) {
            hops->open = landing;
            break;
        }
        at = *landing;
    }
    return at;
}
