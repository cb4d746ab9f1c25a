/* A* over a lattice that is never built: its points are made as they are met, one for each floor.
 */
#include "field/path.h"

#include <assert.h>

/* Two bodies this far apart touch, so no wall fits between neighbours. */
#define SPACING (2 * BODY_RADIUS)
#define SPEAKING_DISTANCE 1.4
/* Overestimating gives a slightly longer way for a far smaller search. */
#define HASTE 1.25
#define NO_NODE UINT32_MAX

bool goal_is_met(const Surface *surface, const Goal *goal, Vec3 feet) {
    Vec3 offset = vec3_sub(feet, goal->at);
    if (goal->kind == GOAL_AREA) {
        Vec3 half = vec3_scale(goal->area->size, 0.5);
        if (fabs(offset.x) + fabs(offset.z) > 2 * (half.x + half.z + SPACING)) return false;
        offset = vec3_turn(offset, direction_of(-goal->area->heading, 0));
        return fabs(offset.x) <= half.x + BODY_RADIUS && fabs(offset.z) <= half.z + BODY_RADIUS &&
               offset.y <= half.y && offset.y + 1 >= -half.y;
    }
    double distance = level_distance(feet, goal->at);
    if (goal->kind == GOAL_POINT)
        return distance <= 1.5 * SPACING && surface_joins(surface, feet, goal->at);
    /* A thing has a bulk of its own, which must not hide it. */
    return distance <= SPEAKING_DISTANCE && fabs(offset.y) <= 1 &&
           surface_shows(surface, feet, goal->at, goal->kind == GOAL_THING ? 0.6 : 0.1);
}

typedef struct {
    Vec3 at;
    float cost;
    uint32_t from;
    bool is_closed;
} Node;

typedef struct {
    float estimate;
    uint32_t node;
} Lead;

typedef struct {
    const Surface *surface;
    const Goal *goal;
    LIST(Node) nodes;
    LIST(Lead) leads; /* A binary heap. */
    Map known;        /* From a point to its node plus one. */
} Search;

static void push_lead(Search *s, Lead lead) {
    LIST_PUSH(s->leads, lead);
    Lead *leads = s->leads.items;
    uint32_t at = s->leads.count - 1;
    for (; at && leads[(at - 1) / 2].estimate > lead.estimate; at = (at - 1) / 2)
        leads[at] = leads[(at - 1) / 2];
    leads[at] = lead;
}

static uint32_t pop_lead(Search *s) {
    Lead *leads = s->leads.items, last = LIST_POP(s->leads);
    uint32_t best = leads[0].node, at = 0;
    for (uint32_t child; (child = 2 * at + 1) < s->leads.count; at = child) {
        child += child + 1 < s->leads.count && leads[child + 1].estimate < leads[child].estimate;
        if (leads[child].estimate >= last.estimate) break;
        leads[at] = leads[child];
    }
    leads[at] = last;
    return best;
}

/* For settled feet on the lattice. NO_NODE if a body does not fit there. */
static uint32_t node_at(Search *s, Vec3 at) {
    enum { BITS = 20, MIDDLE = 1 << (BITS - 1) };
    uint64_t key = (uint64_t)(at.x / SPACING + MIDDLE) << 2 * BITS |
                   (uint64_t)(at.z / SPACING + MIDDLE) << BITS |
                   (uint64_t)(at.y * 4 + MIDDLE + 0.37);
    uint64_t known = map_get(&s->known, key);
    if (known) return (uint32_t)(known - 1);
    uint32_t node = isinf(surface_clearance(s->surface, at, NULL)) ? s->nodes.count : NO_NODE;
    if (node != NO_NODE) LIST_PUSH(s->nodes, (Node){at, INFINITY, NO_NODE, false});
    map_put(&s->known, key, (uint64_t)node + 1);
    return node;
}

static double remaining(const Search *s, Vec3 at) {
    return vec3_length(vec3_sub(at, s->goal->at));
}

static void offer(Search *s, uint32_t index, uint32_t from, double cost) {
    assert(s->nodes.items);
    Node *node = &s->nodes.items[index];
    if (node->is_closed || (float)cost >= node->cost) return;
    node->cost = (float)cost;
    node->from = from;
    push_lead(s, (Lead){(float)(cost + HASTE * remaining(s, node->at)), index});
}

static bool try_step(Search *s, uint32_t from, int across, int along) {
    Node start = s->nodes.items[from];
    Vec3 at = start.at, half = {across * SPACING / 2, 0, along * SPACING / 2};
    for (int i = 0; i < 2; i++) {
        at = vec3_add(at, half);
        if (!surface_settle(s->surface, &at)) return false;
        if (!i && !isinf(surface_clearance(s->surface, at, NULL))) return false;
    }
    uint32_t node = node_at(s, at);
    if (node != NO_NODE) offer(s, node, from, start.cost + vec3_length(vec3_sub(at, start.at)));
    return node != NO_NODE;
}

static void expand(Search *s, uint32_t node) {
    bool across[] = {try_step(s, node, -1, 0), try_step(s, node, 1, 0)};
    bool along[] = {try_step(s, node, 0, -1), try_step(s, node, 0, 1)};
    for (int i = 0; i < 4; i++) {
        if (across[i % 2] && along[i / 2]) try_step(s, node, i % 2 * 2 - 1, i / 2 * 2 - 1);
    }
}

static void begin(Search *s, Vec3 from) {
    for (int i = 0; i < 9; i++) {
        int across = i % 3 - 1, along = i / 3 - 1;
        Vec3 at = {(round(from.x / SPACING) + across) * SPACING, from.y,
                   (round(from.z / SPACING) + along) * SPACING};
        if (!surface_settle(s->surface, &at) || !surface_joins(s->surface, from, at)) continue;
        uint32_t node = node_at(s, at);
        if (node != NO_NODE) offer(s, node, NO_NODE, level_distance(from, at));
    }
}

/* `trail` runs backward, and is used up. Corners that a straight line can cut are left out. */
static void straighten(const Surface *surface, Vec3 from, Waypoints *trail, Waypoints *way) {
    enum { LONGEST_CUT = 32 };
    while (trail->count) {
        uint32_t cut = MIN(trail->count, LONGEST_CUT);
        while (cut > 1 && !surface_joins(surface, from, trail->items[trail->count - cut]))
            cut = cut * 2 / 3;
        trail->count -= cut;
        from = trail->items[trail->count];
        LIST_PUSH(*way, from);
    }
}

bool path_find(const Surface *surface, Vec3 from, const Goal *goal, uint32_t effort,
               Waypoints *way) {
    Search s = {.surface = surface, .goal = goal};
    bool is_found = goal_is_met(surface, goal, from);
    uint32_t best = NO_NODE;
    double nearest = remaining(&s, from);
    if (!is_found) begin(&s, from);
    while (s.leads.count && !is_found && s.nodes.count < effort) {
        uint32_t index = pop_lead(&s);
        Node *node = &s.nodes.items[index];
        if (node->is_closed) continue;
        node->is_closed = true;
        is_found = goal_is_met(surface, goal, node->at);
        if (is_found || remaining(&s, node->at) < nearest) {
            best = index;
            nearest = remaining(&s, node->at);
        }
        expand(&s, index);
    }
    Waypoints trail = {0};
    if (is_found && goal->kind == GOAL_POINT) LIST_PUSH(trail, goal->at);
    for (; best != NO_NODE; best = s.nodes.items[best].from)
        LIST_PUSH(trail, s.nodes.items[best].at);
    way->count = 0;
    straighten(surface, from, &trail, way);
    LIST_FREE(trail);
    LIST_FREE(s.nodes);
    LIST_FREE(s.leads);
    map_free(&s.known);
    return is_found;
}
