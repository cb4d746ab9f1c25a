#include "check/symbolic/invariants.h"

#include "check/symbolic/demands.h"

/* What has no solution modulo a prime has none in integers. */
#define PRIME UINT32_C(2147483647)

enum { OUTCOME_LIMIT = 32, WINDOW_LIMIT = 20000 };

static uint32_t residue(int64_t number) {
    return (uint32_t)((number % PRIME + PRIME) % PRIME);
}

static uint32_t product(uint32_t a, uint32_t b) {
    return (uint32_t)((uint64_t)a * b % PRIME);
}

static uint32_t inverse(uint32_t a) {
    uint32_t result = 1;
    for (uint32_t power = PRIME - 2; power; power /= 2, a = product(a, a)) {
        if (power % 2) result = product(result, a);
    }
    return result;
}

static uint32_t pivot_of(const Tally *tally) {
    uint32_t at = 0;
    while (at < TALLY_LIMIT && !tally->of[at]) at++;
    return at;
}

/* Gaussian elimination: each member has a 1 at its pivot, where all later members have 0. */
static void basis_add(Basis *basis, Freedom added) {
    LIST_EACH (known, *basis) {
        uint32_t factor = added.apart.of[pivot_of(&known->apart)];
        for (uint32_t i = 0; factor && i < TALLY_LIMIT; i++)
            added.apart.of[i] =
                residue((int64_t)added.apart.of[i] - product(factor, known->apart.of[i]));
    }
    if (pivot_of(&added.apart) == TALLY_LIMIT) return;
    uint32_t scale = inverse(added.apart.of[pivot_of(&added.apart)]);
    for (uint32_t i = 0; i < TALLY_LIMIT; i++)
        added.apart.of[i] = product(added.apart.of[i], scale);
    LIST_PUSH(*basis, added);
}

/* Of one counter at a node: its value on one way there, and its bounds on all. */
typedef struct {
    int32_t example, least, most;
} Level;

static void pass_assignment(Invariants *v, const Model *model, uint32_t node, Assignment assignment,
                            Level *levels) {
    uint32_t position = (uint32_t)map_get(&v->positions, assignment.variable) - 1;
    const Shape *shape = model->variables.items[assignment.variable].shape;
    Level *level = &levels[position];
    int64_t change;
    if (is_increment(model, assignment, &change) && model->places[node].loop == NO_NODE &&
        level->least + change >= shape->low && level->most + change <= shape->high)
        *level = (Level){level->example + (int32_t)change, level->least + (int32_t)change,
                         level->most + (int32_t)change};
    else
        v->exact_until[position] = MIN(v->exact_until[position], outermost_head(model, node));
}

static void pass_join(Invariants *v, uint32_t node, Level *levels, const Level *other) {
    Freedom freedom = {.since = node};
    for (uint32_t i = 0; i < v->counters.count; i++) {
        freedom.apart.of[i] = residue((int64_t)levels[i].example - other[i].example);
        levels[i].least = MIN(levels[i].least, other[i].least);
        levels[i].most = MAX(levels[i].most, other[i].most);
    }
    if (v->freedoms.count < v->counters.count) basis_add(&v->freedoms, freedom);
}

static void find_invariants(Invariants *v, const Model *model) {
    Level start[TALLY_LIMIT] = {0};
    for (uint32_t i = 0; i < model->variables.count && v->counters.count < TALLY_LIMIT; i++) {
        if (!is_counter(model, i)) continue;
        int32_t initial = (int32_t)value_int(model->variables.items[i].initial);
        start[v->counters.count] = (Level){initial, initial, initial};
        v->exact_until[v->counters.count] = NO_NODE;
        LIST_PUSH(v->counters, i);
        map_put(&v->positions, i, v->counters.count);
    }
    Arena arena = {0};
    size_t size = v->counters.count * sizeof(Level);
    Level **after = ARENA_ARRAY(&arena, Level *, model->nodes.count);
    after[0] = start;
    for (uint32_t at = 1; at < model->nodes.count; at++) {
        const Node *node = &model->nodes.items[at];
        IndexList sources = sources_of(model, at);
        Level *before = after[at] = after[sources.items[0]];
        LIST_EACH (source, sources) {
            if (*source >= at || after[*source] == before) continue;
            if (after[at] == before) after[at] = arena_copy(&arena, before, size);
            pass_join(v, at, after[at], after[*source]);
        }
        for (uint32_t i = 0; node->kind == NODE_ASSIGN && i < node->assignments.count; i++) {
            if (!map_get(&v->positions, node->assignments.items[i].variable)) continue;
            if (after[at] == before) after[at] = arena_copy(&arena, before, size);
            pass_assignment(v, model, at, node->assignments.items[i], after[at]);
        }
    }
    arena_destroy(&arena);
    v->is_ready = true;
}

/* A weighted sum of the counters that is the same on every arrival at the floor, and that nothing
 * up to `end` changes but by counting. The free weights are arbitrary, so that it tells most apart.
 */
static Tally find_weights(const Invariants *v, uint32_t floor, uint32_t end) {
    Basis basis = {0};
    LIST_EACH (freedom, v->freedoms) {
        if (freedom->since <= floor) LIST_PUSH(basis, *freedom);
    }
    Tally weights = {0};
    for (uint32_t i = 0; i < v->counters.count; i++) {
        Freedom alone = {0};
        alone.apart.of[i] = 1;
        if (v->exact_until[i] <= end) basis_add(&basis, alone);
        weights.of[i] = (uint32_t)(hash_mix(i + 1, floor) % PRIME);
    }
    for (uint32_t row = basis.count; row-- > 0;) {
        const Tally *apart = &basis.items[row].apart;
        int64_t rest = 0;
        for (uint32_t i = pivot_of(apart) + 1; i < TALLY_LIMIT; i++)
            rest += product(apart->of[i], weights.of[i]);
        weights.of[pivot_of(apart)] = residue(-rest);
    }
    LIST_FREE(basis);
    return weights;
}

/* One way from the floor: what it has added to the sum, and the part's value. */
typedef struct {
    uint32_t sum;
    const Term *shown;
} Outcome;

typedef LIST(Outcome) OutcomeList;

typedef struct {
    const Invariants *invariants;
    const Model *model;
    Tally weights;
    Map writes; /* By node: the constant that the part becomes. */
    Arena arena;
} Follower;

/* False if there would be too many. */
static bool add_outcome(Follower *f, uint32_t node, OutcomeList *list, Outcome outcome) {
    const Node *n = &f->model->nodes.items[node];
    for (uint32_t i = 0; n->kind == NODE_ASSIGN && i < n->assignments.count; i++) {
        uint64_t position = map_get(&f->invariants->positions, n->assignments.items[i].variable);
        int64_t change;
        if (position && is_increment(f->model, n->assignments.items[i], &change))
            outcome.sum =
                (outcome.sum + product(residue(change), f->weights.of[position - 1])) % PRIME;
    }
    if (map_get(&f->writes, node)) outcome.shown = map_get_pointer(&f->writes, node);
    LIST_EACH (known, *list) {
        if (known->sum == outcome.sum && known->shown == outcome.shown) return true;
    }
    LIST_ADD(&f->arena, *list, outcome);
    return list->count <= OUTCOME_LIMIT;
}

/* No counter that has a weight changes in a loop, nor here does the part, so one pass is enough. */
static bool sums_tell_apart(Follower *f, uint32_t floor, uint32_t goal) {
    OutcomeList *after = ARENA_ARRAY(&f->arena, OutcomeList, goal - floor + 1);
    add_outcome(f, floor, &after[0], (Outcome){0});
    for (uint32_t at = floor + 1; at <= goal; at++) {
        IndexList sources = sources_of(f->model, at);
        LIST_EACH (source, sources) {
            for (uint32_t i = 0;
                 *source >= floor && *source < at && i < after[*source - floor].count; i++) {
                if (!add_outcome(f, at, &after[at - floor], after[*source - floor].items[i]))
                    return false;
            }
        }
    }
    LIST_EACH (one, after[goal - floor]) {
        LIST_EACH (other, after[goal - floor]) {
            if (one->sum == other->sum && one->shown != other->shown) return false;
        }
    }
    return true;
}

bool counters_explain(Invariants *invariants, Prover *prover, Query *query) {
    const Model *model = &prover->model;
    if (query->varying->kind != TERM_VARIABLE || query->goal - query->floor > WINDOW_LIMIT)
        return false;
    Follower f = {.invariants = invariants, .model = model};
    bool explains = true;
    LIST_EACH (write, query->writes) {
        uint32_t loop = model->places[write->node].loop;
        explains &= write->assignment.variable == query->varying->number &&
                    write->assignment.term->kind == TERM_CONSTANT &&
                    (loop == NO_NODE || loop <= query->floor);
        map_put_pointer(&f.writes, write->node, write->assignment.term);
    }
    if (explains) {
        if (!invariants->is_ready) find_invariants(invariants, model);
        f.weights = find_weights(invariants, window_end(model, 0, query->floor),
                                 window_end(model, 0, query->goal));
        prover->work -= query->goal - query->floor;
        explains =
            pivot_of(&f.weights) < TALLY_LIMIT && sums_tell_apart(&f, query->floor, query->goal);
    }
    for (uint32_t i = 0; explains && i < invariants->counters.count; i++) {
        if (f.weights.of[i]) LIST_PUSH(query->compared, invariants->counters.items[i]);
    }
    map_free(&f.writes);
    arena_destroy(&f.arena);
    return explains;
}

void invariants_destroy(Invariants *invariants) {
    LIST_FREE(invariants->counters);
    map_free(&invariants->positions);
    LIST_FREE(invariants->freedoms);
}
