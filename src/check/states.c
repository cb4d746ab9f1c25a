#include "check/states.h"

#include "vm/snapshot.h"

enum {
    VALUE_LIMIT = 100000,    /* Of one draw, or of one entry's arguments. */
    MOVES_PER_STATE = 50,    /* With the state cap, bounds the work of wide choices and draws. */
    STEP_LIMIT = 2000000000, /* Calls and laps, over the whole search. */
    BYTES_PER_STATE = 5000,
};

/* A position between two steps, at a draw whose outcomes are still to be tried. */
typedef struct {
    uint32_t globals, stack, trail;
} Position;

typedef struct {
    StateGraph *graph;
    uint32_t cap;
    Fiber *fiber;
    uint32_t from; /* The state being left. */
    bool has_decided;
    Trail latest;
    Map given_up;
    LIST(Position) draws;
    Map seen_draws;
    IndexList linked_from; /* By state: the last one that got an edge to it. */
    /* The story variables as last restored. Any write replaces the record, so a record that is
     * still this one needs no new snapshot. */
    Value clean_globals;
    uint32_t clean_id;
    Buffer bytes;
    uint64_t moves, steps, stored;
    bool is_stopped;
} Explorer;

uint32_t trail_add(StateGraph *graph, Trail trail) {
    LIST_PUSH(graph->trails, trail);
    return graph->trails.count;
}

static void add_decisions(const StateGraph *graph, uint32_t trail, Route *route) {
    uint32_t first = route->decisions.count;
    for (; trail; trail = graph->trails.items[trail - 1].before)
        LIST_PUSH(route->decisions, graph->trails.items[trail - 1].decision);
    for (uint32_t last = route->decisions.count; first + 1 < last; first++) {
        Decision swapped = route->decisions.items[first];
        route->decisions.items[first] = route->decisions.items[--last];
        route->decisions.items[last] = swapped;
    }
}

/* An edge to NO_STATE, which can only be the last, leaves the route open. */
Route route_along(const StateGraph *graph, const IndexList *edges) {
    const Edge *all = graph->edges.items;
    Route route =
        graph->beginnings.items[graph->states.items[all[LIST_LAST(*edges)].from].beginning];
    uint32_t end = all[edges->items[0]].to;
    route.site = end == NO_STATE ? ROUTE_OPEN : graph->states.items[end].site;
    for (uint32_t i = edges->count; i-- > 0;) {
        Edge edge = all[edges->items[i]];
        add_decisions(graph, edge.trail, &route);
        if (edge.trail) route.visits = 0;
        route.visits += edge.to != NO_STATE && graph->states.items[edge.to].site == route.site;
    }
    return route;
}

void tell_shortest_route(StateGraph *graph, Diagnostic *diag, uint32_t edge) {
    if (!diag) return;
    IndexList edges = {0};
    do {
        LIST_PUSH(edges, edge);
        edge = graph->states.items[graph->edges.items[edge].from].way_in;
    } while (edge != NO_EDGE);
    Route route = route_along(graph, &edges);
    tell_route(graph->findings->desc, diag, "the player gets there", &route);
    route_free(&route);
    LIST_FREE(edges);
}

static void return_to(Explorer *x, Position position) {
    StateGraph *graph = x->graph;
    if (heap_wants_collection(&graph->vm->heap)) vm_collect(graph->vm);
    if (position.globals != x->clean_id)
        restore_value(graph->vm, graph->snapshots.strings.items[position.globals],
                      &x->clean_globals);
    x->clean_id = position.globals;
    *vm_globals(graph->vm) = value_share(x->clean_globals);
    restore_fiber(graph->vm, graph->snapshots.strings.items[position.stack], x->fiber);
}

static uint32_t keep_bytes(Explorer *x) {
    uint32_t count = x->graph->snapshots.strings.count;
    uint32_t id = interner_add(&x->graph->snapshots, buffer_str(&x->bytes));
    if (id == count) x->stored += x->bytes.size;
    buffer_truncate(&x->bytes, 0);
    return id;
}

static bool take_position(Explorer *x, const Fiber *fiber, Position *position) {
    Vm *vm = x->graph->vm;
    position->globals = x->clean_id;
    bool stored = true;
    if (*vm_globals(vm) != x->clean_globals) {
        stored = snapshot_value(vm, *vm_globals(vm), SNAPSHOT_WITHOUT_LINES, &x->bytes);
        position->globals = keep_bytes(x);
    }
    stored &= snapshot_fiber(vm, fiber, SNAPSHOT_WITHOUT_LINES, &x->bytes);
    position->stack = keep_bytes(x);
    return stored;
}

/* The decisions made since the last step. */
static uint32_t current_trail(Explorer *x) {
    return x->has_decided ? trail_add(x->graph, x->latest) : 0;
}

static void report_fault(Explorer *x) {
    StateGraph *graph = x->graph;
    /* Each further try would take as long to fail. */
    if (graph->vm->fault.code == E4003 && graph->vm->fuel < 0) x->is_stopped = true;
    Diagnostic *diag = report_story_fault(graph->findings);
    if (!diag) return;
    LIST_PUSH(graph->edges, (Edge){x->from, NO_STATE, current_trail(x)});
    tell_shortest_route(graph, diag, graph->edges.count - 1);
    graph->edges.count--;
}

static void give_up(Explorer *x, Span span, const char *question) {
    x->graph->is_cut = true;
    if (!map_get(&x->given_up, span.start))
        leave_undecided(x->graph->findings, span, "%s", question);
    map_put(&x->given_up, span.start, 1);
}

static void stop(Explorer *x, Span span, const char *question) {
    if (!x->is_stopped) give_up(x, span, question);
    x->is_stopped = true;
}

static uint32_t add_state(Explorer *x, State state) {
    StateGraph *graph = x->graph;
    uint32_t key[] = {state.beginning, state.globals, state.stack};
    uint32_t index = interner_add(&graph->keys, (Str){(const char *)key, sizeof key});
    if (index == graph->states.count) {
        LIST_PUSH(graph->states, state);
        LIST_PUSH(x->linked_from, NO_STATE);
    }
    return index;
}

static void arrive_at_step(Explorer *x, const Site *site, Position position) {
    StateGraph *graph = x->graph;
    uint32_t state =
        add_state(x, (State){.site = x->fiber->operand,
                             .render = render_number(step_unpack(site, x->fiber->value).render),
                             .way_in = graph->edges.count,
                             .beginning = graph->states.items[x->from].beginning,
                             .globals = position.globals,
                             .stack = position.stack});
    graph->findings->steps[x->fiber->operand] = REACH_SOMETIMES;
    if (x->linked_from.items[state] != x->from)
        LIST_PUSH(graph->edges, (Edge){x->from, state, current_trail(x)});
    x->linked_from.items[state] = x->from;
    if (graph->states.count > x->cap)
        stop(x, site->span,
             "what can happen from here on, because the story has more states than `[build] "
             "state-cap` allows");
}

/* Runs the fiber until it next waits. */
static void move_on(Explorer *x) {
    StateGraph *graph = x->graph;
    Vm *vm = graph->vm;
    FiberStatus status = fiber_run(vm, x->fiber, STORY_BUDGET);
    runtime_discard_writes(graph->findings->desc->runtime);
    x->steps += (uint64_t)(STORY_BUDGET - vm->fuel);
    if (status == FIBER_FAILED) report_fault(x);
    if (status == FIBER_DONE) LIST_PUSH(graph->last_states, x->from);
    if (status != FIBER_STEP && status != FIBER_DRAW) return;
    const Site *site = &vm->program.sites.items[x->fiber->operand];
    Position position;
    if (!take_position(x, x->fiber, &position)) {
        diag_report(
            graph->findings->desc->diags, W5007, site->span,
            "the check stops here, because a value that the story holds is too large to store");
        graph->is_cut = x->is_stopped = true;
    } else if (status == FIBER_STEP) {
        arrive_at_step(x, site, position);
    } else if (!map_get(&x->seen_draws, map_pair(position.globals, position.stack))) {
        map_put(&x->seen_draws, map_pair(position.globals, position.stack), 1);
        position.trail = current_trail(x);
        LIST_PUSH(x->draws, position);
    }
    if (++x->moves > (uint64_t)x->cap * MOVES_PER_STATE + VALUE_LIMIT || x->steps > STEP_LIMIT ||
        x->stored > (uint64_t)x->cap * BYTES_PER_STATE) {
        stop(x, site->span,
             "what can happen from here on, because trying every choice and draw takes too long");
    }
}

static void try_draws(Explorer *x) {
    Vm *vm = x->graph->vm;
    for (uint32_t i = 0; i < x->draws.count; i++) {
        return_to(x, x->draws.items[i]);
        uint32_t site = x->fiber->operand;
        const Shape *outcomes = vm->program.sites.items[site].answer;
        if (outcomes->size > VALUE_LIMIT) {
            give_up(x, vm->program.sites.items[site].span,
                    "what follows this draw, because it has over 100,000 outcomes");
            continue;
        }
        for (uint64_t outcome = 0; outcome < outcomes->size && !x->is_stopped; outcome++) {
            return_to(x, x->draws.items[i]);
            x->has_decided = true;
            x->latest = (Trail){{site, outcome}, x->draws.items[i].trail};
            fiber_answer(x->fiber, shape_value(&vm->heap, outcomes, outcome));
            move_on(x);
        }
    }
    x->draws.count = 0;
    map_free(&x->seen_draws);
}

static void close_edges(Explorer *x, uint32_t first_edge) {
    State *state = &x->graph->states.items[x->from];
    state->first_edge = first_edge;
    state->edge_count = x->graph->edges.count - first_edge;
}

static void expand(Explorer *x, uint32_t index) {
    StateGraph *graph = x->graph;
    State state = graph->states.items[index];
    const Site *site = state_site(graph, index);
    Position position = {.globals = state.globals, .stack = state.stack};
    uint32_t first_edge = graph->edges.count;
    return_to(x, position);
    uint32_t arm_count =
        site->kind == SITE_SAY ? 1 : value_count(step_unpack(site, x->fiber->value).arms);
    bool is_stuck = true;
    bool has_moved = false;
    x->from = index;
    for (uint32_t i = 0; i < arm_count && !x->is_stopped; i++) {
        if (has_moved) return_to(x, position);
        Value arm = value_field(step_unpack(site, x->fiber->value).arms, i);
        has_moved = site->kind == SITE_SAY || arm_is_shown(arm);
        if (!has_moved) continue;
        is_stuck = false;
        x->has_decided = site->kind == SITE_CHOICE;
        x->latest = (Trail){{state.site, value_tag(arm_answer(arm))}, 0};
        fiber_answer(x->fiber, arm_answer(arm));
        move_on(x);
        try_draws(x);
    }
    close_edges(x, first_edge);
    if (is_stuck)
        tell_shortest_route(graph, report_stuck_choice(graph->findings->desc, site), state.way_in);
}

static void begin(Explorer *x, const Entry *entry) {
    StateGraph *graph = x->graph;
    Vm *vm = graph->vm;
    if (entry->arguments->size > VALUE_LIMIT) {
        give_up(x, vm->program.functions.items[entry->function]->span,
                "what this entry can do, because its arguments have over 100,000 values");
        return;
    }
    for (uint64_t i = 0; i < entry->arguments->size && !x->is_stopped; i++) {
        uint32_t first_edge = graph->edges.count;
        x->from = add_state(x, (State){.site = NO_SITE,
                                       .way_in = NO_EDGE,
                                       .beginning = graph->beginnings.count,
                                       .stack = UINT32_MAX});
        x->has_decided = false;
        LIST_PUSH(graph->beginnings, (Route){.entry = entry, .arguments = i});
        fiber_start_entry(vm, x->fiber, entry, shape_value(&vm->heap, entry->arguments, i));
        move_on(x);
        try_draws(x);
        close_edges(x, first_edge);
    }
}

static void explorer_init(Explorer *x, StateGraph *graph, uint32_t cap) {
    *x = (Explorer){
        .graph = graph, .cap = cap, .fiber = fiber_create(graph->vm), .clean_id = UINT32_MAX};
    vm_add_root(graph->vm, (Root){.owner = x, .values = &x->clean_globals, .count = 1});
}

/* Expands the states from `first` on, and then frees the explorer. */
static void explorer_finish(Explorer *x, uint32_t first) {
    StateGraph *graph = x->graph;
    for (uint32_t state = first; state < graph->states.count && !x->is_stopped; state++) {
        tell_progress(graph->findings, "visiting states", graph->states.count, x->cap);
        if (graph->states.items[state].site != NO_SITE) expand(x, state);
    }
    vm_remove_roots(graph->vm, x);
    fiber_destroy(graph->vm, x->fiber);
    LIST_FREE(x->draws);
    LIST_FREE(x->linked_from);
    map_free(&x->given_up);
    buffer_free(&x->bytes);
}

void states_explore(StateGraph *graph, uint32_t cap) {
    Explorer x;
    explorer_init(&x, graph, cap);
    LIST_EACH (entry, graph->vm->program.entries) begin(&x, entry);
    explorer_finish(&x, 0);
}

void states_explore_beyond(StateGraph *graph, Fiber *fiber, uint32_t cap) {
    Explorer x;
    explorer_init(&x, graph, graph->states.count + cap);
    State last = LIST_POP(graph->states);
    /* The states before it were not stored, so each gets a key that no other can have. */
    for (uint32_t state = 0; state < graph->states.count; state++) {
        interner_add(&graph->keys, (Str){(const char *)&state, sizeof state});
        LIST_PUSH(x.linked_from, NO_STATE);
    }
    Position position;
    x.is_stopped = !take_position(&x, fiber, &position);
    last.globals = position.globals;
    last.stack = position.stack;
    explorer_finish(&x, add_state(&x, last));
}

void states_destroy(StateGraph *graph) {
    LIST_FREE(graph->states);
    LIST_FREE(graph->edges);
    LIST_FREE(graph->trails);
    LIST_FREE(graph->last_states);
    LIST_FREE(graph->beginnings);
    interner_free(&graph->keys);
    interner_free(&graph->snapshots);
}
