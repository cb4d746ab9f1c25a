#include "check/symbolic/forward.h"

#include "base/random.h"
#include "check/symbolic/steer.h"

enum { STRONGEST_TASTE = 6, WORK_PER_STATE = 4 };

static Verdict arrive(Prover *prover, const Query *query, Witness *witness) {
    if (witness->routes)
        witness->routes[0] = track_route(&prover->track, &prover->model, query->goal);
    return VERDICT_POSSIBLE;
}

typedef struct {
    bool *leads_to_goal;
    uint64_t tastes;
    Random random;
} Player;

/* Each option is liked from 1 to 64 times as well as the least liked. */
static uint64_t cost_by_taste(void *context, uint32_t option, const Value *values) {
    Player *player = context;
    (void)values;
    if (!player->leads_to_goal[option]) return OPTION_REFUSED;
    uint64_t liking = (hash_mix(player->tastes, option) >> 32) % (STRONGEST_TASTE + 1);
    return random_up_to(&player->random, UINT32_MAX) >> liking;
}

Verdict answer_by_playing(Prover *prover, Query *query, Witness *witness) {
    Player player = {find_ways_to(&prover->model, query->goal), 0,
                     random_seeded((uint64_t)prover->work)};
    bool arrives = false;
    for (prover->work -= query->goal / 4; !arrives && prover->work > 0; prover->work--) {
        player.tastes = random_next(&player.random);
        arrives = steer_by_cost(prover, query->goal, (Chooser){cost_by_taste, &player});
    }
    memory_free(player.leads_to_goal);
    return arrives ? arrive(prover, query, witness) : VERDICT_UNDECIDED;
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
        if (slice->prover->work <= 0 || v->is_swamped) return VERDICT_UNDECIDED;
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
    /* One decision is asked about once for each of its options, so it is dropped at the last. */
    while (v->way.count && (nodes[LIST_LAST(v->way)].kind != NODE_ASSUME ||
                            nodes[nodes[LIST_LAST(v->way)].previous].kind != NODE_FORK))
        v->way.count--;
    uint64_t cost = v->way.count && LIST_LAST(v->way) == option ? 0 : OPTION_REFUSED;
    const Placement *fork = &v->model->places[nodes[option].previous];
    if (v->way.count &&
        option == v->model->successors.items[fork->first_successor + fork->successor_count - 1])
        v->way.count--;
    return cost;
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
                  steer_by_cost(prover, query->goal, (Chooser){cost_by_way, &v});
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
