/* The story must always come to its next step, and a task to its next action. Every branch is taken
 * to be possible, so this needs only the control-flow graph. */
#include "check/check.h"
#include "vm/flow.h"

typedef struct {
    uint32_t to;
    Span span;
} Call;

typedef LIST(Call) CallList;

/* The nodes of the call graph are the functions and, after them, one for each signature that
 * pointers are called through, which leads to every function that such a pointer could hold. */
typedef struct {
    CallList calls;
    bool may_skip_steps; /* It can return without having shown a step. */
    IndexList callers;
} Node;

typedef struct {
    const Program *program;
    Diagnostics *diags;
    Node *nodes;
    uint32_t node_count;
    Map signatures;
    /* Scratch space for walking one function. */
    IndexList waiting;
    uint32_t *seen; /* By instruction: the last walk that reached it. */
    uint32_t walk;
} Graph;

static const Function *function_of(const Graph *graph, uint32_t node) {
    return node < graph->program->functions.count ? graph->program->functions.items[node] : NULL;
}

static bool must_wait(const Function *function) {
    return function->kind == KIND_SCENE || function->kind == KIND_TASK;
}

/* The story function, task or signature that an instruction calls, if any. */
static bool find_callee(const Graph *graph, Instruction in, uint32_t *node) {
    if (in.op == OP_CALL_VALUE) {
        *node = (uint32_t)map_get(&graph->signatures, (uint32_t)in.x);
        return *node != 0;
    }
    *node = (uint32_t)in.x;
    return (in.op == OP_CALL || in.op == OP_TAIL_CALL) &&
           function_of(graph, *node)->kind >= KIND_TASK;
}

/* Each task of std ends in the builtin that stops it, which takes no time only for `req`. */
static bool is_action(const Function *function) {
    return function->kind == KIND_TASK && function->is_std &&
           strcmp(function_short_name(function), "task_req") != 0;
}

static void visit(Graph *graph, uint32_t pc, uint32_t first, uint32_t last) {
    if (pc < first || pc > last || graph->seen[pc] == graph->walk) return;
    graph->seen[pc] = graph->walk;
    LIST_PUSH(graph->waiting, pc);
}

/* Walks from `first` without passing a step or leaving first..=last. Afterwards `seen` marks what
 * was reached. True if that includes a return. */
static bool walk_without_steps(Graph *graph, const Function *function, uint32_t first,
                               uint32_t last, CallList *calls) {

    graph->walk++;
    bool returns = false;
    for (visit(graph, first, first, last); graph->waiting.count;) {
        uint32_t pc = LIST_POP(graph->waiting);
        Instruction in = function->code[pc];
        uint32_t callee;
        if (find_callee(graph, in, &callee)) {
            if (calls) LIST_PUSH(*calls, (Call){callee, function->spans[pc]});
            /* A task may not recurse even after an action, so all of its calls are wanted. */
            if (!graph->nodes[callee].may_skip_steps && !(calls && function->kind == KIND_TASK))
                continue;
        }
        returns |= in.op == OP_RETURN || in.op == OP_TAIL_CALL;
        bool waits = (in.op == OP_STEP && !graph->program->sites.items[in.x].passes) ||
                     (in.op == OP_NATIVE && is_action(function));
        if (!waits && instruction_continues(in)) visit(graph, pc + 1, first, last);
        if (instruction_jumps(in)) visit(graph, pc + in.x, first, last);
    }
    return returns;
}

static void build_graph(Graph *graph) {
    const Program *program = graph->program;
    uint32_t longest = 0;
    graph->nodes = NEW_ARRAY(Node, 2 * program->functions.count);
    LIST_EACH (function, program->functions) {
        graph->nodes[graph->node_count++].may_skip_steps = !must_wait(*function);
        longest = MAX(longest, (*function)->code_size);
    }
    graph->seen = NEW_ARRAY(uint32_t, longest);
    LIST_EACH (each, program->functions) {
        const Function *function = *each;
        if (function->kind < KIND_TASK || !function->address_taken) continue;
        if (!map_get(&graph->signatures, function->signature)) {
            map_put(&graph->signatures, function->signature, graph->node_count);
            graph->nodes[graph->node_count++].may_skip_steps = !must_wait(function);
        }
        uint32_t signature = (uint32_t)map_get(&graph->signatures, function->signature);
        LIST_PUSH(graph->nodes[signature].calls, (Call){function->index, function->span});
        LIST_PUSH(graph->nodes[function->index].callers, signature);
    }
    LIST_EACH (each, program->functions) {
        const Function *function = *each;
        for (uint32_t pc = 0, callee; pc < function->code_size && must_wait(function); pc++) {
            if (find_callee(graph, function->code[pc], &callee))
                LIST_PUSH(graph->nodes[callee].callers, function->index);
        }
    }
}

/* Starts from "every scene shows a step" and takes that back wherever it proves false. */
static void find_stepless_scenes(Graph *graph) {
    IndexList doubted = {0};
    bool *is_doubted = NEW_ARRAY(bool, graph->node_count);
    for (uint32_t i = graph->program->functions.count; i-- > 0;) LIST_PUSH(doubted, i);
    /* First in, first out: a scene that calls many is walked once a round, not once for each. */
    for (uint32_t next = 0; next < doubted.count; next++) {
        uint32_t index = doubted.items[next];
        Node *node = &graph->nodes[index];
        const Function *function = function_of(graph, index);
        is_doubted[index] = false;
        if (node->may_skip_steps ||
            (function && !walk_without_steps(graph, function, 0, function->code_size - 1, NULL)))
            continue;
        node->may_skip_steps = true;
        LIST_EACH (caller, node->callers) {
            if (!is_doubted[*caller]) LIST_PUSH(doubted, *caller);
            is_doubted[*caller] = true;
        }
    }
    LIST_FREE(doubted);
    memory_free(is_doubted);
}

static void check_loops(Graph *graph, const Function *scene) {
    for (uint32_t pc = 0; pc < scene->code_size; pc++) {
        if (scene->code[pc].op != OP_LOOP) continue;
        walk_without_steps(graph, scene, pc + scene->code[pc].x, pc, NULL);
        if (graph->seen[pc] != graph->walk) continue;
        if (scene->kind == KIND_TASK) {
            diag_help(diag_report(graph->diags, E8202, scene->spans[pc],
                                  "this loop can go round without blocking"),
                      "put an action such as `wait_ticks(1)` on every path through it, or use "
                      "`for`; `req` takes no time");
            continue;
        }
        Diagnostic *diag = diag_report(graph->diags, E5001, scene->spans[pc],
                                       "this loop can go round without showing a step");
        diag_help(diag, "put a step on every path through it, or use `for`; a call counts only if "
                        "the scene always shows one");
    }
}

static void report_cycle(Graph *graph, const IndexList *path, uint32_t repeated, Span closing) {
    Buffer names = {0};
    const Function *first = NULL;
    uint32_t at = path->count - 1;
    while (path->items[at] != repeated) at--;
    for (; at < path->count; at++) {
        const Function *function = function_of(graph, path->items[at]);
        if (!first) first = function;
        if (names.size < 200)
            buffer_format(&names, "%s -> ", function ? function->name : "(a pointer)");
    }
    if (!first) first = function_of(graph, 0);
    bool is_scene = first->kind == KIND_SCENE;
    Diagnostic *diag =
        diag_report(graph->diags, is_scene ? E5002 : E3005, closing,
                    is_scene ? "the scene `%s` can call itself again without showing a step"
                    : first->kind == KIND_TASK ? "the task `%s` can call itself"
                                               : "the instant procedure `%s` can call itself",
                    first->name);
    diag_note(diag, (Span){0}, "the cycle is %s%s", buffer_str(&names).data,
              function_of(graph, repeated) ? first->name : "(a pointer)");
    diag_help(diag,
              is_scene ? "show a step before the call" : "only scenes and `const fn`s can recurse");
    buffer_free(&names);
}

/* Depth first, with a stack of its own: a chain of scenes can be as long as the game. */
static void find_cycles(Graph *graph) {
    uint32_t *followed = NEW_ARRAY(uint32_t, graph->node_count);
    enum { FRESH, ON_PATH, FINISHED } *state = memory_alloc(graph->node_count * sizeof *state);
    IndexList path = {0};
    for (uint32_t root = 0; root < graph->node_count; root++) {
        if (state[root] == FRESH) LIST_PUSH(path, root);
        while (path.count) {
            uint32_t index = LIST_LAST(path);
            const CallList *calls = &graph->nodes[index].calls;
            state[index] = followed[index] < calls->count ? ON_PATH : FINISHED;
            if (state[index] == FINISHED) {
                path.count--;
                continue;
            }
            Call call = calls->items[followed[index]++];
            if (state[call.to] == FRESH) LIST_PUSH(path, call.to);
            if (state[call.to] != ON_PATH) continue;
            /* Through a pointer, the place to show is the call of that pointer. */
            uint32_t caller = function_of(graph, index) ? index : path.items[path.count - 2];
            report_cycle(graph, &path, call.to,
                         graph->nodes[caller].calls.items[followed[caller] - 1].span);
        }
    }
    LIST_FREE(path);
    memory_free(followed);
    memory_free(state);
}

void check_termination(const Program *program, Diagnostics *diags) {
    Graph graph = {.program = program, .diags = diags};
    build_graph(&graph);
    find_stepless_scenes(&graph);
    LIST_EACH (each, program->functions) {
        const Function *function = *each;
        if (function->kind < KIND_TASK) continue;
        walk_without_steps(&graph, function, 0, function->code_size - 1,
                           &graph.nodes[function->index].calls);
        if (must_wait(function)) check_loops(&graph, function);
    }
    find_cycles(&graph);
    for (Node *node = graph.nodes; node < graph.nodes + graph.node_count; node++) {
        LIST_FREE(node->calls);
        LIST_FREE(node->callers);
    }
    memory_free(graph.nodes);
    LIST_FREE(graph.waiting);
    memory_free(graph.seen);
    map_free(&graph.signatures);
}
