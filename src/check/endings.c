/* W5013 on a graph that has every state: those from which no way leads to an ending. */
#include "check/states.h"

/* By state, the first edge into it plus one; by edge, the next edge into the same state. */
static void mark_leading_to(const StateGraph *graph, bool *can_end, IndexList *waiting) {
    uint32_t *first = NEW_ARRAY(uint32_t, graph->states.count);
    uint32_t *next = NEW_ARRAY(uint32_t, graph->edges.count + 1);
    for (uint32_t edge = 0; edge < graph->edges.count; edge++) {
        next[edge] = first[graph->edges.items[edge].to];
        first[graph->edges.items[edge].to] = edge + 1;
    }
    while (waiting->count) {
        uint32_t state = LIST_POP(*waiting);
        if (can_end[state]) continue;
        can_end[state] = true;
        for (uint32_t link = first[state]; link; link = next[link - 1])
            LIST_PUSH(*waiting, graph->edges.items[link - 1].from);
    }
    memory_free(first);
    memory_free(next);
}

void check_endings(StateGraph *graph) {
    if (graph->is_cut || !graph->states.count || graph->findings->desc->diags->error_count) return;
    bool *can_end = NEW_ARRAY(bool, graph->states.count);
    mark_leading_to(graph, can_end, &graph->last_states);
    for (uint32_t at = 0; at < graph->states.count; at++) {
        const State *state = &graph->states.items[at];
        if (can_end[at] || state->site == NO_SITE) continue;
        /* Only the point of no return is reported, not all that follows it. */
        uint32_t from = graph->edges.items[state->way_in].from;
        if (can_end[from] || graph->states.items[from].site == NO_SITE)
            tell_shortest_route(graph,
                                report_no_ending(graph->findings->desc, state_site(graph, at)),
                                state->way_in);
    }
    memory_free(can_end);
}
