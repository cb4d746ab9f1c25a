/* W5010. Story variables, locals, parameters and results are the nodes of a graph in which an edge
 * means "may flow into". A variable matters if it can reach the sink: a condition, a step, a meta
 * write or an ending. Whatever passes through a function pointer is taken to matter. */

#include "base/sort.h"
#include "lang/sema/checker.h"

enum { NOWHERE, SINK };

typedef struct {
    Influence *graph;
    uint32_t result; /* Where `return` sends its value. */
} Tracer;

static uint32_t node_create(Influence *graph) {
    return SINK + ++graph->node_count;
}

/* Slot 0 is a variable itself or a function's result; its parameters follow. */
static uint32_t item_node(Influence *graph, const Def *def, uint32_t slot) {
    uint64_t key = map_pair(def->id, slot);
    if (!map_get(&graph->nodes, key)) map_put(&graph->nodes, key, node_create(graph));
    return (uint32_t)map_get(&graph->nodes, key);
}

static uint32_t local_node(Influence *graph, Local *local) {
    while (local->captured_from) local = local->captured_from;
    if (!local->influence_node) local->influence_node = node_create(graph);
    return local->influence_node;
}

static void connect(Influence *graph, uint32_t from, uint32_t to) {
    if (from != NOWHERE && to != NOWHERE && from != to)
        LIST_PUSH(graph->edges, (InfluenceEdge){from, to});
}

static void bind(Influence *graph, uint32_t source, const Pat *pattern) {
    LIST_EACH (local, pattern->locals) {
        connect(graph, source, local_node(graph, *local));
        if ((*local)->type->kind == TYPE_REFERENCE)
            connect(graph, local_node(graph, *local), source);
    }
}

/* The variable that a place or a reference belongs to. */
static uint32_t owner_node(Influence *graph, const Ir *ir) {
    while (ir_is_projection(ir) || ir->kind == IR_DEREF || ir->kind == IR_BORROW ||
           (ir->kind == IR_CALL && ir->count > 1)) {
        ir = ir->operands[ir->kind == IR_CALL];
    }
    return ir->kind == IR_GLOBAL  ? item_node(graph, ir->item.def, 0)
           : ir->kind == IR_LOCAL ? local_node(graph, ir->local)
                                  : SINK;
}

static void trace(Tracer *t, const Ir *ir, uint32_t to);

static void trace_call(Tracer *t, const Ir *call, uint32_t to) {
    const Ir *callee = call->operands[0];
    bool is_pure = callee->type->detail == KIND_CONST;
    const Def *def = callee->kind == IR_FUNCTION && !is_pure && !callee->item.def->is_std
                         ? callee->item.def
                         : NULL;
    uint32_t mixed = is_pure ? node_create(t->graph) : SINK;
    connect(t->graph, def ? item_node(t->graph, def, 0) : is_pure ? mixed : NOWHERE, to);
    for (uint32_t i = def != NULL; i < call->count; i++) {
        const Ir *argument = call->operands[i];
        uint32_t parameter = def ? item_node(t->graph, def, i) : mixed;
        trace(t, argument, parameter);
        if (argument->type->kind == TYPE_REFERENCE && argument->type->detail && parameter != SINK)
            connect(t->graph, parameter, owner_node(t->graph, argument));
    }
}

static void trace(Tracer *t, const Ir *ir, uint32_t to) {
    Influence *graph = t->graph;
    if (ir->kind == IR_FUNCTION && ir->type->detail >= KIND_INSTANT)
        connect(graph, item_node(graph, ir->item.def, 0), SINK);
    if (ir_is_constant(ir) && ir->kind != IR_RECORD) return;
    uint32_t first = to; /* Where the first operand goes; the others go to `to`. */
    switch (ir->kind) {
    case IR_GLOBAL:
    case IR_LOCAL: connect(graph, owner_node(graph, ir), to); return;
    case IR_CALL: trace_call(t, ir, to); return;
    case IR_BLOCK:
        for (uint32_t i = 0; i < ir->count; i++)
            trace(t, ir->operands[i], i + 1 < ir->count ? NOWHERE : to);
        return;
    case IR_LET:
        first = node_create(graph);
        bind(graph, first, ir->pattern);
        break;
    case IR_FOR:
        first = NOWHERE;
        to = node_create(graph);
        bind(graph, to, ir->pattern);
        break;
    case IR_IF:
    case IR_MATCH: first = SINK; break;
    case IR_ARM: to = SINK; break;
    case IR_OPERATOR:
        if ((ir->op == OPERATOR_AND || ir->op == OPERATOR_OR) &&
            ir->operands[1]->flags & IR_HAS_EFFECTS)
            first = SINK;
        break;
    case IR_ASSIGN:
    case IR_COMPOUND: first = to = owner_node(graph, ir->operands[0]); break;
    case IR_STEP:
    case IR_BREAK: first = SINK; break;
    case IR_LOOP: first = NOWHERE; break;
    case IR_RETURN: first = t->result; break;
    default: break;
    }
    for (uint32_t i = 0; i < ir->count; i++) trace(t, ir->operands[i], i ? to : first);
}

void trace_influence(Checker *c, Routine *routine) {
    Influence *graph = &c->sema->influence;
    bool is_item = !routine->outer;
    Tracer tracer = {graph, is_item && !(c->def->attributes & ATTRIBUTE_ENTRY)
                                ? item_node(graph, c->def, 0)
                                : SINK};
    for (uint32_t i = 0; is_item && i < routine->parameters.count; i++)
        bind(graph, item_node(graph, c->def, i + 1), routine->parameters.items[i]);
    trace(&tracer, routine->body, tracer.result);
}

static int compare_targets(const void *left, const void *right) {
    const InfluenceEdge *a = left;
    const InfluenceEdge *b = right;
    return (a->to > b->to) - (a->to < b->to);
}

static bool *reach_sink(Influence *graph) {
    uint32_t count = SINK + graph->node_count + 1;
    bool *matters = NEW_ARRAY(bool, count);
    uint32_t *first_edge = NEW_ARRAY(uint32_t, count);
    LIST_SORT(graph->edges, compare_targets);
    for (uint32_t i = graph->edges.count; i-- > 0;) first_edge[graph->edges.items[i].to] = i;
    IndexList waiting = {0};
    LIST_PUSH(waiting, SINK);
    while (waiting.count) {
        uint32_t node = LIST_POP(waiting);
        for (uint32_t i = first_edge[node];
             i < graph->edges.count && graph->edges.items[i].to == node; i++) {
            uint32_t from = graph->edges.items[i].from;
            if (!matters[from]) LIST_PUSH(waiting, from);
            matters[from] = true;
        }
    }
    LIST_FREE(waiting);
    memory_free(first_edge);
    return matters;
}

void sema_report_idle_variables(Sema *sema) {
    Names *names = sema->types->names;
    LIST_EACH (def, names->defs) {
        if ((*def)->attributes & ATTRIBUTE_SHOWN)
            connect(&sema->influence, item_node(&sema->influence, *def, 0), SINK);
    }
    bool *matters = reach_sink(&sema->influence);
    LIST_EACH (each, names->defs) {
        const Def *def = *each;
        if (def->kind != DEF_STATIC || !def->item->is_mut ||
            matters[map_get(&sema->influence.nodes, map_pair(def->id, 0))])
            continue;
        diag_help(diag_report(names->diags, W5010, def->name.span,
                              "the story variable `%s` never affects anything",
                              def_name(names, def)),
                  "test it in a condition or show it in a step, or else remove it");
    }
    memory_free(matters);
}
