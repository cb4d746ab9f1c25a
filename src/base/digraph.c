#include "base/digraph.h"

Neighbours list_neighbours(uint32_t node_count, const ArcList *arcs, bool backward) {
    Neighbours all = {NEW_ARRAY(uint32_t, node_count + 2), NEW_ARRAY(uint32_t, arcs->count + 1)};
    LIST_EACH (arc, *arcs) all.first[(backward ? arc->to : arc->from) + 2]++;
    for (uint32_t node = 0; node < node_count; node++) all.first[node + 2] += all.first[node + 1];
    LIST_EACH (arc, *arcs)
        all.nodes[all.first[(backward ? arc->to : arc->from) + 1]++] =
            backward ? arc->from : arc->to;
    return all;
}

void free_neighbours(Neighbours all) {
    memory_free(all.first);
    memory_free(all.nodes);
}

static uint32_t *all_unreached(uint32_t node_count) {
    uint32_t *numbers = NEW_ARRAY(uint32_t, node_count + 1);
    for (uint32_t node = 0; node < node_count; node++) numbers[node] = UNREACHED;
    return numbers;
}

/* Breadth first from the queue's nodes. Each new node gets its finder's number plus `step`. */
static void flood(Neighbours all, IndexList *queue, uint32_t *numbers, uint32_t step) {
    for (uint32_t next = 0; next < queue->count; next++) {
        uint32_t node = queue->items[next];
        for (uint32_t i = all.first[node]; i < all.first[node + 1]; i++) {
            if (numbers[all.nodes[i]] != UNREACHED) continue;
            numbers[all.nodes[i]] = numbers[node] + step;
            LIST_PUSH(*queue, all.nodes[i]);
        }
    }
    queue->count = 0;
}

uint32_t *digraph_distances(uint32_t node_count, const ArcList *arcs, const IndexList *goals) {
    Neighbours sources = list_neighbours(node_count, arcs, true);
    uint32_t *distances = all_unreached(node_count);
    IndexList queue = {0};
    LIST_EACH (goal, *goals) {
        distances[*goal] = 0;
        LIST_PUSH(queue, *goal);
    }
    flood(sources, &queue, distances, 1);
    LIST_FREE(queue);
    free_neighbours(sources);
    return distances;
}

/* The nodes in the order in which a search, depth first, is done with them. */
static IndexList finishing_order(uint32_t node_count, const ArcList *arcs) {
    Neighbours targets = list_neighbours(node_count, arcs, false);
    uint32_t *next = all_unreached(node_count);
    IndexList order = {0}, path = {0};
    for (uint32_t root = 0; root < node_count; root++) {
        if (next[root] == UNREACHED) LIST_PUSH(path, root);
        while (path.count) {
            uint32_t node = LIST_LAST(path);
            if (next[node] == UNREACHED) next[node] = targets.first[node];
            if (next[node] == targets.first[node + 1]) {
                LIST_PUSH(order, LIST_POP(path));
                continue;
            }
            uint32_t target = targets.nodes[next[node]++];
            if (next[target] == UNREACHED) LIST_PUSH(path, target);
        }
    }
    LIST_FREE(path);
    memory_free(next);
    free_neighbours(targets);
    return order;
}

/* Kosaraju's algorithm. */
uint32_t *digraph_components(uint32_t node_count, const ArcList *arcs) {
    IndexList order = finishing_order(node_count, arcs), queue = {0};
    Neighbours sources = list_neighbours(node_count, arcs, true);
    uint32_t *components = all_unreached(node_count);
    while (order.count) {
        uint32_t root = LIST_POP(order);
        if (components[root] != UNREACHED) continue;
        components[root] = root;
        LIST_PUSH(queue, root);
        flood(sources, &queue, components, 0);
    }
    LIST_FREE(order);
    LIST_FREE(queue);
    free_neighbours(sources);
    return components;
}
