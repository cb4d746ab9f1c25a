/* Directed graphs over nodes that are numbered from 0. */
#pragma once

#include "base/list.h"

typedef struct {
    uint32_t from, to;
} Arc;

typedef LIST(Arc) ArcList;

/* The neighbours of node n are those from `first[n]` up to `first[n + 1]`. */
typedef struct {
    uint32_t *first, *nodes;
} Neighbours;

Neighbours list_neighbours(uint32_t node_count, const ArcList *arcs, bool backward);
void free_neighbours(Neighbours all);

#define UNREACHED UINT32_MAX

/* Each of these gives a number for each node. Free it. */

/* The fewest arcs from the node to one of the goals, or UNREACHED. */
uint32_t *digraph_distances(uint32_t node_count, const ArcList *arcs, const IndexList *goals);
/* One of the nodes that it both leads to and is led to from, the same for all of those. */
uint32_t *digraph_components(uint32_t node_count, const ArcList *arcs);
