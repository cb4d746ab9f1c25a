#include "cli/report/chart.h"

#include <math.h>

#include "base/sort.h"

enum {
    MARGIN = 24,
    NODE_GAP = 20,
    RANK_GAP = 34,
    BACK_OFFSET = 28, /* Keeps an edge that returns off the one that left. */
    ORDERING_SWEEPS = 4,
    SWEEPS = 12,
    BEND_BUDGET = 100000, /* Past this, long edges cut across whatever is in their way. */
};

typedef struct {
    uint32_t node, turn;
    double wish;
} Seat;

typedef LIST(Seat) Rank;

/* Neighbours that are placed as one. */
typedef struct {
    double sum, weight;
    uint32_t end;
} Pool;

uint32_t chart_add(Chart *chart, int width, int height) {
    LIST_ADD(&chart->arena, chart->nodes, (ChartNode){.width = width, .height = height});
    return chart->nodes.count - 1;
}

void chart_connect(Chart *chart, uint32_t from, uint32_t to) {
    if (from == to || map_get(&chart->connected, map_pair(from, to))) return;
    map_put(&chart->connected, map_pair(from, to), 1);
    LIST_ADD(&chart->arena, chart->edges, (ChartEdge){.from = from, .to = to});
}

static uint32_t upper_end(const ChartEdge *edge) {
    return edge->goes_back ? edge->to : edge->from;
}

static uint32_t lower_end(const ChartEdge *edge) {
    return edge->goes_back ? edge->from : edge->to;
}

/* Depth first. Marks the edges that close a loop, and lists each node after all that are below it.
 */
static IndexList break_loops(Chart *chart) {
    enum { UNSEEN, OPEN, CLOSED };
    Arena *arena = &chart->arena;
    uint32_t count = chart->nodes.count, *followed = ARENA_ARRAY(arena, uint32_t, count);
    uint8_t *state = ARENA_ARRAY(arena, uint8_t, count);
    IndexList *out = ARENA_ARRAY(arena, IndexList, count), path = {0}, order = {0};
    for (uint32_t i = 0; i < chart->edges.count; i++)
        LIST_ADD(arena, out[chart->edges.items[i].from], i);
    for (uint32_t root = 0; root < count; root++) {
        if (state[root] == UNSEEN) LIST_ADD(arena, path, root);
        while (path.count) {
            uint32_t node = LIST_LAST(path);
            state[node] = followed[node] < out[node].count ? OPEN : CLOSED;
            if (state[node] == CLOSED) {
                LIST_ADD(arena, order, LIST_POP(path));
                continue;
            }
            ChartEdge *edge = &chart->edges.items[out[node].items[followed[node]++]];
            edge->goes_back = state[edge->to] == OPEN;
            if (state[edge->to] == UNSEEN) LIST_ADD(arena, path, edge->to);
        }
    }
    return order;
}

/* Returns how many there are. */
static uint32_t assign_ranks(Chart *chart) {
    IndexList order = break_loops(chart);
    IndexList *below = ARENA_ARRAY(&chart->arena, IndexList, chart->nodes.count);
    LIST_EACH (edge, chart->edges) LIST_ADD(&chart->arena, below[upper_end(edge)], lower_end(edge));
    ChartNode *nodes = chart->nodes.items;
    uint32_t count = 0;
    while (order.count) {
        uint32_t node = LIST_POP(order);
        count = MAX(count, nodes[node].rank + 1);
        LIST_EACH (next, below[node])
            nodes[*next].rank = MAX(nodes[*next].rank, nodes[node].rank + 1);
    }
    return count;
}

static void add_bends(Chart *chart) {
    uint32_t budget = BEND_BUDGET;
    LIST_EACH (edge, chart->edges) {
        uint32_t top = chart->nodes.items[upper_end(edge)].rank;
        uint32_t count = chart->nodes.items[lower_end(edge)].rank - top - 1;
        if (count > budget) continue;
        budget -= count;
        edge->first_bend = chart->nodes.count;
        edge->bend_count = count;
        for (uint32_t i = 1; i <= count; i++)
            LIST_ADD(&chart->arena, chart->nodes, (ChartNode){.rank = top + i});
    }
}

/* From 0, its upper end, to one past its bends. */
static uint32_t stop_of(const ChartEdge *edge, uint32_t stop) {
    return !stop                     ? upper_end(edge)
           : stop > edge->bend_count ? lower_end(edge)
                                     : edge->first_bend + stop - 1;
}

static int compare_seats(const void *left, const void *right) {
    const Seat *a = left, *b = right;
    if (a->wish != b->wish) return a->wish < b->wish ? -1 : 1;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

/* As near to their wishes as they can be without overlapping, by pooling adjacent violators. Bends
 * weigh more, which keeps long edges straight. */
static void place_rank(ChartNode *nodes, const Rank *rank, Pool *pools) {
    uint32_t count = 0;
    double right = 0;
    for (uint32_t i = 0; i < rank->count; i++) {
        ChartNode *node = &nodes[rank->items[i].node];
        node->x = right + node->width / 2.0;
        right += node->width + NODE_GAP;
        double weight = node->width ? 1 : 2;
        Pool pool = {weight * (rank->items[i].wish - node->x), weight, i + 1};
        for (; count && pools[count - 1].sum / pools[count - 1].weight > pool.sum / pool.weight;
             count--) {
            pool.sum += pools[count - 1].sum;
            pool.weight += pools[count - 1].weight;
        }
        pools[count++] = pool;
    }
    for (uint32_t i = 0, at = 0; i < count; i++) {
        for (; at < pools[i].end; at++)
            nodes[rank->items[at].node].x += pools[i].sum / pools[i].weight;
    }
}

static void sweep_rank(ChartNode *nodes, Rank *rank, const IndexList *neighbours, bool reorders,
                       Pool *pools) {
    for (uint32_t i = 0; i < rank->count; i++) {
        Seat *seat = &rank->items[i];
        const IndexList *others = &neighbours[seat->node];
        *seat = (Seat){seat->node, i, others->count ? 0 : nodes[seat->node].x};
        LIST_EACH (other, *others) seat->wish += nodes[*other].x / others->count;
    }
    if (reorders) LIST_SORT(*rank, compare_seats);
    place_rank(nodes, rank, pools);
}

/* Down and up by turns, each node moving to the middle of its neighbours in the rank before. */
static void place_across(Chart *chart, uint32_t rank_count) {
    Arena *arena = &chart->arena;
    uint32_t count = chart->nodes.count;
    Rank *ranks = ARENA_ARRAY(arena, Rank, rank_count);
    Pool *pools = ARENA_ARRAY(arena, Pool, count);
    IndexList *above = ARENA_ARRAY(arena, IndexList, count),
              *below = ARENA_ARRAY(arena, IndexList, count);
    for (uint32_t i = 0; i < count; i++)
        LIST_ADD(arena, ranks[chart->nodes.items[i].rank], (Seat){.node = i});
    LIST_EACH (edge, chart->edges) {
        for (uint32_t stop = 0; stop <= edge->bend_count; stop++) {
            LIST_ADD(arena, below[stop_of(edge, stop)], stop_of(edge, stop + 1));
            LIST_ADD(arena, above[stop_of(edge, stop + 1)], stop_of(edge, stop));
        }
    }
    for (int sweep = 0; sweep <= SWEEPS; sweep++) {
        bool goes_up = sweep % 2;
        for (uint32_t i = 0; i < rank_count; i++)
            sweep_rank(chart->nodes.items, &ranks[goes_up ? rank_count - 1 - i : i],
                       goes_up ? below : above, sweep <= ORDERING_SWEEPS, pools);
    }
}

void chart_lay_out(Chart *chart) {
    uint32_t rank_count = assign_ranks(chart);
    add_bends(chart);
    place_across(chart, rank_count);
    int *heights = chart->rank_heights = ARENA_ARRAY(&chart->arena, int, rank_count);
    double *middles = ARENA_ARRAY(&chart->arena, double, rank_count), left = INFINITY;
    LIST_EACH (node, chart->nodes) {
        heights[node->rank] = MAX(heights[node->rank], node->height);
        left = fmin(left, node->x - node->width / 2.0);
    }
    chart->height = MARGIN;
    for (uint32_t i = 0; i < rank_count; i++) {
        middles[i] = chart->height + heights[i] / 2.0;
        chart->height += heights[i] + RANK_GAP;
    }
    LIST_EACH (node, chart->nodes) {
        node->x = round(node->x + MARGIN - left);
        node->y = middles[node->rank];
        chart->width = fmax(chart->width, node->x + node->width / 2.0 + MARGIN);
    }
}

/* It is straight within a rank, and curves only between them, where there are no nodes. */
void chart_trace(const Chart *chart, const ChartEdge *edge, Buffer *out) {
    double last_x = 0, last_y = 0;
    for (uint32_t stop = 0; stop <= edge->bend_count + 1; stop++) {
        const ChartNode *node = &chart->nodes.items[stop_of(edge, stop)];
        double x = node->x + (edge->goes_back && node->width ? BACK_OFFSET : 0);
        double reach = chart->rank_heights[node->rank] / 2.0, top = node->y - reach - 6;
        if (!stop)
            buffer_format(out, "M%.0f %.0f", x, node->y + node->height / 2.0);
        else if (x != last_x)
            buffer_format(out, "V%.0fC%.0f %.0f %.0f %.0f %.0f %.0f", last_y, last_x,
                          (last_y + top) / 2, x, (last_y + top) / 2, x, top);
        if (stop > edge->bend_count) buffer_format(out, "V%.0f", node->y - node->height / 2.0);
        last_x = x;
        last_y = node->y + reach + 2;
    }
}

void chart_destroy(Chart *chart) {
    map_free(&chart->connected);
    arena_destroy(&chart->arena);
}
