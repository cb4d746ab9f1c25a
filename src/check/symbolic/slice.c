/* Builds a sparse graph, as Choi, Cytron and Ferrante do: the nodes that matter, the joins where
 * their effects meet, and an edge wherever the model has a path that passes none of them. */
#include "check/symbolic/slice.h"

#include "base/sort.h"

enum { SHORT_LOOP = 400, WIDE_RANGE = 256 };

typedef struct {
    Slice *slice;
    Prover *prover;
    Model *model;
    uint32_t floor, end;
    IndexList marked;
    IndexList anchors; /* Nodes whose guards are still to be marked. */
    LIST(ExtraWrite) writes;
    IndexList forced; /* Assumptions to take in, whatever depends on them. */
    Map lapped;       /* The heads of the loops whose tests are among those. */
} Cutter;

static bool in_window(const Cutter *c, uint32_t node) {
    return node > c->floor && node <= c->end && dominates(c->model, c->floor, node);
}

static void mark(Cutter *c, uint32_t node) {
    NodeMark *mark = &c->prover->marks[node];
    if (mark->stamp == c->prover->stamp) return;
    mark->stamp = c->prover->stamp;
    LIST_PUSH(c->marked, node);
}

static void track_variable(Cutter *c, uint32_t variable) {
    VariableMark *mark = &c->prover->variable_marks.items[variable];
    if (mark->stamp == c->prover->stamp) return;
    *mark = (VariableMark){c->prover->stamp, 0};
    if (c->slice->query->assumed && is_assumed(c->slice->query->assumed[variable])) return;
    if (!c->slice->query->needs_no_domains && !variable_find_numbering(c->model, variable)) return;
    LIST_ADD(&c->slice->arena, c->slice->fields, (Field){.variable = variable});
    mark->field = c->slice->fields.count;
}

static void track_term(Cutter *c, const Term *term) {
    if (term->kind == TERM_VARIABLE) track_variable(c, term->number);
    for (uint32_t i = 0; i < term->count; i++) track_term(c, term->parts[i]);
    if (term->kind == TERM_SELECT && term->parts[0]->kind == TERM_VARIABLE && term->count > 3 &&
        slice_field(c->slice, term->parts[0]->number))
        slice_field(c->slice, term->parts[0]->number)->is_index = true;
}

static void add_write(Cutter *c, ExtraWrite write) {
    mark(c, write.node);
    LIST_PUSH(c->anchors, write.node);
    LIST_PUSH(c->writes, write);
    track_term(c, write.assignment.term);
}

/* Without its test, a short loop that changes a wide number would be gone round once for each
 * value.
 */
static void track_laps(Cutter *c, uint32_t writer) {
    const Model *model = c->model;
    for (uint32_t head = model->places[writer].loop;
         head != NO_NODE && head > c->floor && model->places[head].loop_end < head + SHORT_LOOP &&
         !map_get(&c->lapped, head);
         head = model->places[head].outer_loop) {
        map_put(&c->lapped, head, 1);
        IndexList exits = {0};
        find_exits(model, head, &exits);
        LIST_EACH (exit, exits) {
            if (model->nodes.items[*exit].kind != NODE_ASSUME) continue;
            track_term(c, model->nodes.items[*exit].term);
            LIST_PUSH(c->forced, *exit);
        }
        LIST_FREE(exits);
    }
}

static void mark_writes(Cutter *c) {
    const Query *query = c->slice->query;
    LIST_EACH (variable, query->tracked) track_variable(c, *variable);
    track_term(c, query->condition);
    LIST_EACH (test, query->states) track_variable(c, test->variable);
    if (query->varying) track_term(c, query->varying);
    LIST_EACH (write, query->writes) {
        if (write->node != c->floor && !in_window(c, write->node)) continue;
        track_variable(c, write->assignment.variable);
        add_write(c, *write);
    }
    for (uint32_t field = 0; field < c->slice->fields.count; field++) {
        uint32_t variable = c->slice->fields.items[field].variable;
        const IndexList *writers = &c->model->variables.items[variable].writers;
        const Shape *shape = c->model->variables.items[variable].shape;
        for (uint32_t i = first_after(writers, c->floor);
             i < writers->count && writers->items[i] <= c->end; i++) {
            LIST_EACH (assignment, c->model->nodes.items[writers->items[i]].assignments) {
                if (assignment->variable != variable || !in_window(c, writers->items[i])) continue;
                add_write(c, (ExtraWrite){writers->items[i], *assignment});
                if (shape && shape->size > WIDE_RANGE) track_laps(c, writers->items[i]);
            }
        }
    }
}

static uint32_t guard_of(const Cutter *c, uint32_t node) {
    return c->slice->query->takes_weak_guards ? c->model->places[node].weak_guard
                                              : c->model->places[node].guard;
}

/* An assumption comes with its alternatives, so that a run can be steered between them. */
static void mark_assumption(Cutter *c, uint32_t assumption) {
    uint32_t branch = c->model->nodes.items[assumption].previous;
    LIST_ADD(&c->slice->arena, c->slice->guards, assumption);
    if (c->slice->query->is_pessimist) mark(c, branch);
    if (c->prover->marks[assumption].stamp == c->prover->stamp) return;
    for (uint32_t i = 0; i < c->model->places[branch].successor_count; i++) {
        mark(c, successors_of(c->model, branch)[i]);
        if (c->slice->query->is_pessimist)
            LIST_ADD(&c->slice->arena, c->slice->guards, successors_of(c->model, branch)[i]);
    }
}

static void mark_guards(Cutter *c) {
    for (uint32_t node = c->floor; c->slice->query->takes_every_test && node <= c->end; node++) {
        if (c->model->nodes.items[node].kind == NODE_ASSUME && in_window(c, node))
            mark_assumption(c, node);
    }
    LIST_EACH (assumption, c->slice->query->forced) LIST_PUSH(c->forced, *assumption);
    LIST_EACH (assumption, c->forced) {
        if (!in_window(c, *assumption)) continue;
        mark_assumption(c, *assumption);
        LIST_PUSH(c->anchors, *assumption);
    }
    while (c->anchors.count) {
        uint32_t guard = guard_of(c, LIST_POP(c->anchors));
        if (guard == NO_NODE || !in_window(c, guard) ||
            c->prover->marks[guard].chain_stamp == c->prover->stamp)
            continue;
        c->prover->marks[guard].chain_stamp = c->prover->stamp;
        const Node *node = &c->model->nodes.items[guard];
        LIST_PUSH(c->anchors, node->previous);
        if (node->kind == NODE_ASSUME) {
            mark_assumption(c, guard);
            continue;
        }
        LIST_EACH (source, node->sources) LIST_PUSH(c->anchors, *source);
    }
}

static void mark_frontiers(Cutter *c) {
    const Model *model = c->model;
    for (uint32_t next = 0; next < c->marked.count; next++) {
        for (uint32_t link = model->places[c->marked.items[next]].frontier; link;
             link = model->frontiers.items[link - 1].next) {
            if (in_window(c, model->frontiers.items[link - 1].join))
                mark(c, model->frontiers.items[link - 1].join);
        }
    }
}

/* A place in the dominator tree: a marked node, or one from which `into` is entered. */
typedef struct {
    uint32_t order, into;
} Stop;

static int compare_stops(const void *left, const void *right) {
    const Stop *a = left;
    const Stop *b = right;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return (a->into < b->into) - (a->into > b->into);
}

/* What reaches a node is whatever left the nearest marked dominator of its predecessor. */
static void link_nodes(Cutter *c) {
    Slice *slice = c->slice;
    const Placement *places = c->model->places;
    LIST(Stop) stops = {0};
    for (uint32_t i = 0; i < slice->nodes.count; i++) {

        LIST_PUSH(stops, (Stop){places[slice->nodes.items[i].node].order, NO_NODE});
        IndexList sources = sources_of(c->model, slice->nodes.items[i].node);
        uint32_t node = slice->nodes.items[i].node;
        for (uint32_t k = 0; i > 0 && k < sources.count; k++) {
            if (sources.items[k] < node || node != slice->query->unlapped)
                LIST_PUSH(stops, (Stop){places[sources.items[k]].order, i});
        }
    }
    LIST_SORT(stops, compare_stops);
    IndexList above = {0};
    LIST_EACH (stop, stops) {
        while (above.count && places[LIST_LAST(above)].order_end <= stop->order) above.count--;
        if (stop->into == NO_NODE) {
            LIST_PUSH(above, c->model->by_order[stop->order]);
        } else if (above.count) {
            uint32_t from = c->prover->marks[LIST_LAST(above)].index;
            LIST_ADD(&slice->arena, slice->nodes.items[from].successors, stop->into);
            LIST_ADD(&slice->arena, slice->nodes.items[stop->into].predecessors, from);
        }
    }
    LIST_FREE(above);
    LIST_FREE(stops);
}

void slice_build(Slice *slice, Prover *prover, const Query *query) {
    Model *model = &prover->model;
    *slice = (Slice){.prover = prover, .query = query};
    prover->stamp++;
    while (prover->variable_marks.count < model->variables.count)
        LIST_PUSH(prover->variable_marks, (VariableMark){0});
    Cutter c = {slice, prover, model, query->floor,
                .end = window_end(model, query->floor, query->goal)};
    mark(&c, query->floor);
    mark(&c, query->goal);
    LIST_PUSH(c.anchors, query->goal);
    LIST_EACH (exit, query->exits) {
        c.end = MAX(c.end, *exit);
        LIST_PUSH(c.anchors, *exit);
        if (model->nodes.items[*exit].kind == NODE_ASSUME) mark_assumption(&c, *exit);
        mark(&c, *exit);
    }
    mark_writes(&c);
    mark_guards(&c);
    mark_frontiers(&c);
    LIST_SORT(c.marked, compare_u32);
    LIST_RESERVE_IN(&slice->arena, slice->nodes, c.marked.count);
    LIST_EACH (node, c.marked) {
        prover->marks[*node].index = slice->nodes.count;
        LIST_ADD(&slice->arena, slice->nodes, (SliceNode){.node = *node});
    }
    LIST_EACH (write, c.writes)
        LIST_ADD(&slice->arena, slice_find(slice, write->node)->assignments, write->assignment);
    link_nodes(&c);
    prover->work -= 4 * (int64_t)slice->nodes.count;
    LIST_FREE(c.marked);
    LIST_FREE(c.anchors);
    LIST_FREE(c.writes);
    LIST_FREE(c.forced);
    map_free(&c.lapped);
}

void slice_destroy(Slice *slice) {
    bdds_destroy(&slice->bdds);
    map_free(&slice->outcomes);
    map_free(&slice->words);
    arena_destroy(&slice->arena);
}
