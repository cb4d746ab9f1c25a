#include "check/symbolic/forward.h"

#include "check/symbolic/demands.h"
#include "check/symbolic/steer.h"
#include "check/symbolic/tours.h"

enum { FIRST_WINDOW = 200, WINDOW_GROWTH = 8, SHARES = 6, RUNS_PER_SHARE = 8 };
enum { WORK_PER_STATE = 4, VISITED_BYTES_LIMIT = 48 << 20, BYTES_PER_STATE = 56 };

static Verdict arrive(Prover *prover, const Query *query, Witness *witness) {
    if (witness->routes)
        witness->routes[0] = track_route(&prover->track, &prover->model, query->goal);
    return VERDICT_POSSIBLE;
}

Verdict answer_by_counting(Prover *prover, Query *query, Witness *witness) {
    Verdict verdict = count_toward(prover, query->goal);
    return verdict == VERDICT_POSSIBLE ? arrive(prover, query, witness) : verdict;
}

/* Short runs from a little before the goal are cheap, so they come first, with a share each. */
Verdict answer_by_playing(Prover *prover, Query *query, Witness *witness) {
    Destination destination = {.node = query->goal};
    int64_t share = prover->work / SHARES;
    bool arrives = false;
    for (uint32_t window = FIRST_WINDOW;
         !arrives && window < MIN(query->goal / 2, share / RUNS_PER_SHARE);
         window *= WINDOW_GROWTH) {
        int64_t reserve = work_allow(prover, share);
        destination.start = floor_before(&prover->model, query->goal, query->goal - window);
        uint32_t span =
            window_end(&prover->model, destination.start, query->goal) - destination.start;
        arrives = destination.start && span < share / RUNS_PER_SHARE &&
                  span < window * WINDOW_GROWTH && approach(prover, destination.start) &&
                  tour_to(prover, destination);
        prover->work += reserve;
    }
    destination.start = 0;
    return arrives || tour_to(prover, destination) ? arrive(prover, query, witness)
                                                   : VERDICT_UNDECIDED;
}

/* A node of the slice with the values of its variables, and the visit that first led there. */
typedef struct {
    uint32_t before, node;
} Visit;

typedef struct {
    const Slice *slice;
    Model *model;
    Value *values; /* By variable; only the slice's count. */
    Value *key;    /* The node's index, then the slice's variables. */
    Interner states;
    LIST(Visit) visits; /* By state. */
    IndexList way;      /* The nodes from the goal back to the start. */
    /* A loop whose test is not tracked yet can add to a text without end. */
    uint64_t text_limit;
    bool is_swamped;
} Visitor;

static bool is_tracked(const Slice *slice, const Term *term) {
    bool is = term->kind != TERM_VARIABLE || slice_field(slice, term->number);
    for (uint32_t i = 0; i < term->count && is; i++) is = is_tracked(slice, term->parts[i]);
    return is;
}

static void add_visit(Visitor *v, uint32_t before, uint32_t node) {
    v->key[0] = node;
    Str key = {(const char *)v->key, (v->slice->fields.count + 1) * sizeof(Value)};
    if (interner_add(&v->states, key) == v->visits.count)
        LIST_PUSH(v->visits, (Visit){before, node});
    v->slice->prover->work -= WORK_PER_STATE + v->slice->fields.count / 4;
}

static bool is_open(const Visitor *v, const SliceNode *node) {
    const Node *test = &v->model->nodes.items[node->node];
    return test->kind != NODE_ASSUME || !is_tracked(v->slice, test->term) ||
           term_evaluate(&v->model->terms, test->term, v->values) == value_from_int(test->truth);
}

static void load_key(Visitor *v) {
    for (uint32_t i = 0; i < v->slice->fields.count; i++)
        v->values[v->slice->fields.items[i].variable] = v->key[i + 1];
}

/* False if it cannot tell what some variable becomes. */
static bool pass_node(Visitor *v, const SliceNode *node) {
    LIST_EACH (assignment, node->assignments) {
        const Field *field = slice_field(v->slice, assignment->variable);
        if (!field) continue;
        if (!is_tracked(v->slice, assignment->term)) return false;
        v->key[field - v->slice->fields.items + 1] =
            term_evaluate(&v->model->terms, assignment->term, v->values);
    }
    load_key(v);
    return true;
}

/* Breadth first. Only the nodes at which the way forks or joins are stored. */
static Verdict visit_all(Visitor *v) {
    const Slice *slice = v->slice;
    for (uint32_t i = 0; i < slice->fields.count; i++)
        v->key[i + 1] = v->model->variables.items[slice->fields.items[i].variable].initial;
    add_visit(v, 0, 0);
    const Vm *vm = v->model->terms.vm;
    for (uint32_t state = 0; state < v->visits.count; state++) {
        v->is_swamped = vm->text_made > v->text_limit;
        uint64_t bytes = v->visits.count * (BYTES_PER_STATE + slice->fields.count * sizeof(Value));
        if (slice->prover->work <= 0 || v->is_swamped || bytes > VISITED_BYTES_LIMIT)
            return VERDICT_UNDECIDED;
        memcpy(v->key, v->states.strings.items[state].data, v->states.strings.items[state].size);
        load_key(v);
        const SliceNode *node = &slice->nodes.items[v->visits.items[state].node];
        for (bool goes_on = true; goes_on; slice->prover->work--) {
            if (node->node == slice->query->goal) {
                for (; state; state = v->visits.items[state].before)
                    LIST_PUSH(v->way, slice->nodes.items[v->visits.items[state].node].node);
                return VERDICT_POSSIBLE;
            }
            if (!pass_node(v, node)) return VERDICT_UNDECIDED;
            const SliceNode *from = node;
            goes_on = false;
            LIST_EACH (successor, from->successors) {
                const SliceNode *next = &slice->nodes.items[*successor];
                if (!is_open(v, next)) continue;
                goes_on = from->successors.count == 1 && next->predecessors.count == 1 &&
                          v->model->nodes.items[next->node].kind != NODE_ASSUME;
                if (goes_on)
                    node = next;
                else
                    add_visit(v, state, *successor);
            }
        }
    }
    return VERDICT_IMPOSSIBLE;
}

/* Takes the options that the way took, and elsewhere heads for an ending. */
static uint64_t cost_by_way(void *context, uint32_t option, const Value *values) {
    Visitor *v = context;
    const Node *nodes = v->model->nodes.items;
    (void)values;
    if (!slice_find(v->slice, option)) return 1 + (uint64_t)v->model->places[option].distance;
    while (v->way.count && (nodes[LIST_LAST(v->way)].kind != NODE_ASSUME ||
                            nodes[nodes[LIST_LAST(v->way)].previous].kind != NODE_FORK))
        v->way.count--;
    return v->way.count && LIST_LAST(v->way) == option ? 0 : OPTION_REFUSED;
}

static void take_from_way(void *context, uint32_t option) {
    Visitor *v = context;
    if (slice_find(v->slice, option)) v->way.count--;
}

Verdict answer_by_visiting(Prover *prover, Query *query, Witness *witness) {
    Verdict verdict = VERDICT_POSSIBLE;
    bool arrives = false;
    Value *values = NEW_ARRAY(Value, prover->model.variables.count);
    query->takes_weak_guards = query->needs_no_domains = true;
    for (bool goes_on = true; goes_on;) {
        Slice slice;
        slice_build(&slice, prover, query);
        Visitor v = {.slice = &slice,
                     .model = &prover->model,
                     .values = values,
                     .key = ARENA_ARRAY(&slice.arena, Value, slice.fields.count + 1),
                     .text_limit = prover->model.terms.vm->text_made + MAX(prover->work, 0)};
        verdict = visit_all(&v);
        arrives = verdict == VERDICT_POSSIBLE &&
                  steer_by_cost(prover, 0, query->goal,
                                (Chooser){cost_by_way, &v, .take = take_from_way});
        goes_on = track_guards(&slice, query) && !arrives &&
                  (verdict == VERDICT_POSSIBLE || v.is_swamped);
        /* With more work, it may yet get through. */
        if (v.is_swamped && !goes_on) prover->work = 0;
        interner_free(&v.states);
        LIST_FREE(v.visits);
        LIST_FREE(v.way);
        slice_destroy(&slice);
    }
    memory_free(values);
    return arrives                         ? arrive(prover, query, witness)
           : verdict == VERDICT_IMPOSSIBLE ? verdict
                                           : VERDICT_UNDECIDED;
}
