/* Laying out a flowchart from top to bottom, in the layered manner of Sugiyama, Tagawa and Toda. */
#pragma once

#include "base/map.h"

typedef struct {
    int width, height;
    double x, y; /* The middle. */
    uint32_t rank;
} ChartNode;

typedef struct {
    uint32_t from, to;
    bool goes_back; /* Then it is laid out from `to` down to `from`. */
    /* It runs through this many nodes without a size, from `first_bend` on. */
    uint32_t first_bend, bend_count;
} ChartEdge;

/* A zeroed Chart is empty. Its lists grow in its arena. */
typedef struct {
    LIST(ChartNode) nodes;
    LIST(ChartEdge) edges;
    Map connected;
    int *rank_heights;
    double width, height;
    Arena arena;
} Chart;

/* Add nodes in the order of the story: the earlier ones are put higher, and further left. */
uint32_t chart_add(Chart *chart, int width, int height);
/* Repeats, and edges from a node to itself, are dropped. */
void chart_connect(Chart *chart, uint32_t from, uint32_t to);
void chart_lay_out(Chart *chart);
/* Appends the edge as the data of an SVG path, from its upper end. */
void chart_trace(const Chart *chart, const ChartEdge *edge, Buffer *out);
void chart_destroy(Chart *chart);
