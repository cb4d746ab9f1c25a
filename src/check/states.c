#include "check/states.h"

#include "vm/describe.h"
#include "vm/snapshot.h"
#include "vm/text.h"

enum {
    VALUE_LIMIT = 100000,    /* Of one draw, or of one entry's arguments. */
    MOVES_PER_STATE = 50,    /* With the state cap, bounds the work of wide choices and draws. */
    STEP_LIMIT = 2000000000, /* Calls and laps, over the whole search. */
    SNAPSHOT_BYTE_LIMIT = 1 << 30,
    TOLD_CHOICES = 8,
    TOLD_VARIABLES = 8,
};

/* A position between two steps, at a draw whose outcomes are still to be tried. */
typedef struct {
    uint32_t globals, stack;
} Position;

typedef struct {
    StateGraph *graph;
    uint32_t from, arm;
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

void states_give_up(StateGraph *graph, Span span, const char *question) {
    graph->is_complete = false;
    Diagnostic *diag = diag_report(graph->desc->diags, W5006, span, "undecided: %s", question);
    diag_note(diag, (Span){0},
              "whatever is reported is real, but there may be faults and dead steps that are not");
}

static void restore_position(StateGraph *graph, Position position) {
    restore_value(graph->vm, graph->snapshots.strings.items[position.globals],
                  vm_globals(graph->vm));
    restore_fiber(graph->vm, graph->snapshots.strings.items[position.stack], graph->fiber);
}

Step state_restore(StateGraph *graph, uint32_t state) {
    restore_position(
        graph, (Position){graph->states.items[state].globals, graph->states.items[state].stack});
    return step_unpack(state_site(graph, state), graph->fiber->value);
}

static void return_to(Explorer *x, Position position) {
    StateGraph *graph = x->graph;
    if (heap_wants_collection(&graph->vm->heap)) vm_collect(graph->vm);
    if (position.globals != x->clean_id)
        restore_value(graph->vm, graph->snapshots.strings.items[position.globals],
                      &x->clean_globals);
    x->clean_id = position.globals;
    *vm_globals(graph->vm) = value_share(x->clean_globals);
    restore_fiber(graph->vm, graph->snapshots.strings.items[position.stack], graph->fiber);
}

static uint32_t keep_bytes(Explorer *x) {
    uint32_t count = x->graph->snapshots.strings.count;
    uint32_t id = interner_add(&x->graph->snapshots, buffer_str(&x->bytes));
    if (id == count) x->stored += x->bytes.size;
    buffer_truncate(&x->bytes, 0);
    return id;
}

static bool take_position(Explorer *x, Position *position) {
    Vm *vm = x->graph->vm;
    position->globals = x->clean_id;
    bool stored = true;
    if (*vm_globals(vm) != x->clean_globals) {
        stored = snapshot_value(vm, *vm_globals(vm), SNAPSHOT_WITHOUT_LINES, &x->bytes);
        position->globals = keep_bytes(x);
    }
    stored &= snapshot_fiber(vm, x->graph->fiber, SNAPSHOT_WITHOUT_LINES, &x->bytes);
    position->stack = keep_bytes(x);
    return stored;
}

void state_note_route(StateGraph *graph, Diagnostic *diag, uint32_t state) {
    if (!diag) return;
    IndexList choices = {0};
    for (uint32_t at = state; graph->states.items[at].site != NO_SITE;
         at = graph->states.items[at].parent) {
        uint32_t parent = graph->states.items[at].parent;
        if (graph->states.items[parent].site != NO_SITE &&
            state_site(graph, parent)->kind == SITE_CHOICE)
            LIST_PUSH(choices, at);
    }
    Buffer text = {0};
    if (choices.count > TOLD_CHOICES)
        buffer_format(&text, "%u earlier arms", choices.count - TOLD_CHOICES);
    for (uint32_t i = MIN(choices.count, TOLD_CHOICES); i-- > 0;) {
        const State *after = &graph->states.items[choices.items[i]];
        buffer_add(&text, str_from(text.size ? ", then \"" : "\""));
        text_flatten(
            arm_label(value_field(state_restore(graph, after->parent).arms, after->parent_arm)),
            &text);
        buffer_add_char(&text, '"');
    }
    if (text.size) diag_note(diag, (Span){0}, "the player gets there by choosing %s", text.data);
    buffer_free(&text);
    LIST_FREE(choices);
}

/* The story variables that the choice reads itself or, if it reads none, those that have changed.
 */
static void describe_witness(const StateGraph *graph, const Site *site, Buffer *out) {
    const Program *program = &graph->vm->program;
    const Function *function = program->functions.items[site->function];
    bool *is_read = NEW_ARRAY(bool, program->globals.count);
    bool reads_any = false;
    for (uint32_t pc = 0; pc < function->code_size; pc++) {
        Span span = function->spans[pc];
        if (OPCODE_INFO[function->code[pc].op].x != X_GLOBAL || span.start < site->span.start ||
            span.end > site->span.end)
            continue;
        is_read[function->code[pc].x] = reads_any = true;
    }
    for (uint32_t i = 0, told = 0; i < program->globals.count && told <= TOLD_VARIABLES; i++) {
        const Global *global = &program->globals.items[i];
        Value value = value_field(*vm_globals(graph->vm), i);
        bool has_changed = !value_equal(value, program->constants.items[global->initial]);
        if (reads_any ? !is_read[i] : !has_changed && program->globals.count > TOLD_VARIABLES)
            continue;
        buffer_add(out, str_from(told ? ", " : "when "));
        buffer_format(out, told++ < TOLD_VARIABLES ? "%s = " : "...", global->name);
        if (told <= TOLD_VARIABLES) describe_value(program, global->shape, value, out);
    }
    memory_free(is_read);
}

static void report_stuck_choice(StateGraph *graph, uint32_t state) {
    const Site *site = state_site(graph, state);
    Diagnostic *diag = diag_report(graph->desc->diags, E5003, site->span,
                                   "the player can reach this choice with every arm hidden");
    if (!diag) return;
    Buffer witness = {0};
    describe_witness(graph, site, &witness);
    if (witness.size) diag_note(diag, (Span){0}, "%s", witness.data);
    buffer_free(&witness);
    state_note_route(graph, diag, state);
    diag_help(diag, "add an arm without a guard, or test before the choice that some arm is shown");
}

static void report_story_fault(Explorer *x) {
    StateGraph *graph = x->graph;
    graph->is_complete = false;
    Diagnostic *diag = vm_report_fault(graph->vm, graph->desc->diags, graph->vm->fault.span,
                                       "the story can fail: ");
    /* The arm just taken is part of the route, so it is told through a state that stands for here.
     */
    LIST_PUSH(graph->states, (State){.site = 0, .parent = x->from, .parent_arm = x->arm});
    state_note_route(graph, diag, graph->states.count - 1);
    graph->states.count--;
}

static void stop(Explorer *x, Span span, const char *reason) {
    Buffer question = {0};
    buffer_format(&question, "what can happen from here on, because %s", reason);
    if (!x->is_stopped) states_give_up(x->graph, span, question.data);
    buffer_free(&question);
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
    Value render = step_unpack(site, graph->fiber->value).render;
    uint32_t state = add_state(
        x, (State){.site = graph->fiber->operand,
                   .render =
                       value_is_some(render) ? (uint32_t)value_int(value_field(render, 0)) + 1 : 0,
                   .parent = x->from,
                   .parent_arm = x->arm,
                   .beginning = graph->states.items[x->from].beginning,
                   .globals = position.globals,
                   .stack = position.stack});
    if (x->linked_from.items[state] != x->from) LIST_PUSH(graph->edges, state);
    x->linked_from.items[state] = x->from;
    if (graph->states.count > graph->desc->state_cap)
        stop(x, site->span, "the story has more states than `[build] state-cap` allows");
}

/* Runs the fiber until it next waits. */
static void move_on(Explorer *x) {
    StateGraph *graph = x->graph;
    Vm *vm = graph->vm;
    FiberStatus status = fiber_run(vm, graph->fiber, STORY_BUDGET);
    runtime_discard_writes(graph->desc->runtime);
    x->steps += (uint64_t)(STORY_BUDGET - vm->fuel);
    if (status == FIBER_FAILED) report_story_fault(x);
    if (status == FIBER_FAILED && vm->fault.code == E4003) x->is_stopped = true;
    if (status != FIBER_STEP && status != FIBER_DRAW) return;
    const Site *site = &vm->program.sites.items[graph->fiber->operand];
    Position position;
    if (!take_position(x, &position)) {
        diag_report(
            graph->desc->diags, W5007, site->span,
            "the check stops here, because a value that the story holds is too large to store");
        graph->is_complete = false;
        x->is_stopped = true;
    } else if (status == FIBER_STEP) {
        arrive_at_step(x, site, position);
    } else if (!map_get(&x->seen_draws, map_pair(position.globals, position.stack))) {
        map_put(&x->seen_draws, map_pair(position.globals, position.stack), 1);
        LIST_PUSH(x->draws, position);
    }
    if (++x->moves > (uint64_t)graph->desc->state_cap * MOVES_PER_STATE + VALUE_LIMIT ||
        x->steps > STEP_LIMIT || x->stored > SNAPSHOT_BYTE_LIMIT) {
        stop(x, site->span, "trying every choice and draw takes too long");
    }
}

static void try_draws(Explorer *x) {
    StateGraph *graph = x->graph;
    for (uint32_t i = 0; i < x->draws.count; i++) {
        return_to(x, x->draws.items[i]);
        const Site *site = &graph->vm->program.sites.items[graph->fiber->operand];
        if (site->answer->size > VALUE_LIMIT) {
            states_give_up(graph, site->span,
                           "what follows this draw, because it has over 100,000 outcomes");
            continue;
        }
        for (uint64_t outcome = 0; outcome < site->answer->size && !x->is_stopped; outcome++) {
            return_to(x, x->draws.items[i]);
            fiber_answer(graph->fiber, shape_value(&graph->vm->heap, site->answer, outcome));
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

static void expand(Explorer *x, uint32_t state) {
    StateGraph *graph = x->graph;
    const Site *site = state_site(graph, state);
    Position position = {graph->states.items[state].globals, graph->states.items[state].stack};
    uint32_t first_edge = graph->edges.count;
    return_to(x, position);
    uint32_t arm_count =
        site->kind == SITE_SAY ? 1 : value_count(step_unpack(site, graph->fiber->value).arms);
    bool is_stuck = true;
    x->from = state;
    for (x->arm = 0; x->arm < arm_count && !x->is_stopped; x->arm++) {
        if (!is_stuck) return_to(x, position);
        Value arm = value_field(step_unpack(site, graph->fiber->value).arms, x->arm);
        if (site->kind == SITE_CHOICE && !arm_is_shown(arm)) continue;
        is_stuck = false;
        fiber_answer(graph->fiber, arm_answer(arm));
        move_on(x);
        try_draws(x);
    }
    close_edges(x, first_edge);
    if (is_stuck) report_stuck_choice(graph, state);
}

static void begin(Explorer *x, const Entry *entry) {
    StateGraph *graph = x->graph;
    Vm *vm = graph->vm;
    if (entry->arguments->size > VALUE_LIMIT) {
        states_give_up(graph, vm->program.functions.items[entry->function]->span,
                       "what this entry can do, because its arguments have over 100,000 values");
        return;
    }
    for (uint64_t i = 0; i < entry->arguments->size && !x->is_stopped; i++) {
        uint32_t first_edge = graph->edges.count;
        x->from = add_state(x, (State){.site = NO_SITE,
                                       .parent = NO_STATE,
                                       .beginning = graph->states.count,
                                       .stack = UINT32_MAX});
        Value arguments = shape_value(&vm->heap, entry->arguments, i);
        vm_reset_globals(vm);
        fiber_start(vm, graph->fiber, value_from_int(entry->function),
                    value_count(arguments) ? value_object(arguments)->items : NULL,
                    value_count(arguments));
        move_on(x);
        try_draws(x);
        close_edges(x, first_edge);
    }
}

void states_explore(StateGraph *graph) {
    Vm *vm = graph->vm;
    Explorer x = {.graph = graph, .clean_id = UINT32_MAX};
    graph->is_complete = true;
    graph->fiber = fiber_create(vm);
    vm->entered = graph->entered = NEW_ARRAY(bool, vm->program.functions.count);
    vm_add_root(vm, (Root){.owner = &x, .values = &x.clean_globals, .count = 1});
    LIST_EACH (entry, vm->program.entries) begin(&x, entry);
    for (uint32_t state = 0; state < graph->states.count && !x.is_stopped; state++) {
        if (graph->states.items[state].site != NO_SITE) expand(&x, state);
    }
    vm_remove_roots(vm, &x);
    vm->entered = NULL;
    LIST_FREE(x.draws);
    LIST_FREE(x.linked_from);
    buffer_free(&x.bytes);
}

void states_destroy(StateGraph *graph) {
    if (graph->fiber) fiber_destroy(graph->vm, graph->fiber);
    LIST_FREE(graph->states);
    LIST_FREE(graph->edges);
    interner_free(&graph->keys);
    interner_free(&graph->snapshots);
    memory_free(graph->entered);
}
