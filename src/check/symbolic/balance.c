#include "check/symbolic/balance.h"

#include <stdlib.h>

#include "check/symbolic/demands.h"

enum { ARM_LIMIT = 8, ARM_LENGTH = 400, TERM_LIMIT = 8, SEARCH_LIMIT = 200000, KIND_LIMIT = 4096 };

/* So much of each of a few counters, in the order of their variables. Unused terms are zero. */
typedef struct {
    uint32_t count;
    struct {
        uint32_t variable;
        int32_t amount;
    } terms[TERM_LIMIT];
} Shift;

static bool shift_add(Shift *shift, uint32_t variable, int64_t amount) {
    uint32_t at = 0;
    while (at < shift->count && shift->terms[at].variable < variable) at++;
    bool is_new = at == shift->count || shift->terms[at].variable != variable;
    if (!is_new) amount += shift->terms[at].amount;
    if (amount != (int32_t)amount || (is_new && shift->count == TERM_LIMIT)) return false;
    Shift sum = {.count = at};
    memcpy(sum.terms, shift->terms, at * sizeof *sum.terms);
    if (amount) {
        sum.terms[at].variable = variable;
        sum.terms[sum.count++].amount = (int32_t)amount;
    }
    for (at += !is_new; at < shift->count; at++) sum.terms[sum.count++] = shift->terms[at];
    *shift = sum;
    return true;
}

static bool shift_combine(Shift *shift, const Shift *other, int sign) {
    for (uint32_t i = 0; i < other->count; i++) {
        if (!shift_add(shift, other->terms[i].variable, (int64_t)sign * other->terms[i].amount))
            return false;
    }
    return true;
}

static uint64_t shift_size(const Shift *shift) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < shift->count; i++) size += (uint64_t)llabs(shift->terms[i].amount);
    return size;
}

static uint64_t shift_key(const Shift *shift) {
    return hash_bytes((Str){(const char *)shift, sizeof *shift});
}

/* What an option does up to where it meets the others. NO_NODE if that is more than to count. */
static uint32_t follow_arm(const Slice *slice, uint32_t option, Shift *shift) {
    const Model *model = &slice->prover->model;
    if (model->nodes.items[option].term != model->terms.truth) return NO_NODE;
    uint32_t at = option;
    for (int left = ARM_LENGTH; dominates(model, option, at); left--) {
        const Node *node = &model->nodes.items[at];
        if (!left || !model->places[at].successor_count) return NO_NODE;
        for (uint32_t i = 0; node->kind == NODE_ASSIGN && i < node->assignments.count; i++) {
            Assignment assignment = node->assignments.items[i];
            int64_t change;
            if (is_in_state(model, slice->query->goal, assignment.variable) &&
                !(is_increment(model, assignment, &change) &&
                  shift_add(shift, assignment.variable, change)))
                return NO_NODE;
        }
        /* Of a branch, the side that ends the story is a check for a fault. */
        at = successors_of(model, at)[model->places[at].successor_count - 1];
    }
    return at;
}

typedef struct {
    uint32_t fork, options[2];
} Offer;

/* All the places at which the runs can part to the same effect. */
typedef struct {
    Shift shift;
    LIST(Offer) offers;
} Kind;

typedef struct {
    Shift left;
    uint32_t before, kind;
} Position;

typedef struct {
    LIST(Kind) kinds;
    Map kind_numbers;
    Map by_variable; /* An IndexList of the kinds that change it. */
    LIST(Position) positions;
    Map seen;
    Arena arena;
} Planner;

static void add_offer(Planner *p, const Shift *shift, Offer offer) {
    uint64_t key = shift_key(shift);
    if (!shift->count || (!map_get(&p->kind_numbers, key) && p->kinds.count == KIND_LIMIT)) return;
    if (!map_get(&p->kind_numbers, key)) {
        for (uint32_t i = 0; i < shift->count; i++) {
            IndexList *kinds = map_get_pointer(&p->by_variable, shift->terms[i].variable);
            if (!kinds) kinds = ARENA_NEW(&p->arena, IndexList);
            map_put_pointer(&p->by_variable, shift->terms[i].variable, kinds);
            LIST_ADD(&p->arena, *kinds, p->kinds.count);
        }
        LIST_ADD(&p->arena, p->kinds, (Kind){.shift = *shift});
        map_put(&p->kind_numbers, key, p->kinds.count);
    }
    LIST_ADD(&p->arena, p->kinds.items[map_get(&p->kind_numbers, key) - 1].offers, offer);
}

static void add_offers(Planner *p, const Slice *slice, uint32_t fork) {
    const Model *model = &slice->prover->model;
    const uint32_t *options = successors_of(model, fork);
    uint32_t count = MIN(model->places[fork].successor_count, ARM_LIMIT);
    Shift shifts[ARM_LIMIT] = {0};
    uint32_t ends[ARM_LIMIT];
    if (slice_find(slice, options[0])) return;
    for (uint32_t i = 0; i < count; i++) ends[i] = follow_arm(slice, options[i], &shifts[i]);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < count && ends[i] != NO_NODE; j++) {
            Shift shift = shifts[i];
            if (ends[j] == ends[i] && shift_combine(&shift, &shifts[j], -1))
                add_offer(p, &shift, (Offer){fork, {options[i], options[j]}});
        }
    }
}

static uint32_t uses_of(const Planner *p, uint32_t position, uint32_t kind) {
    uint32_t uses = 0;
    for (; position; position = p->positions.items[position].before)
        uses += p->positions.items[position].kind == kind;
    return uses;
}

/* Breadth first. The order of the shifts is free, so each is made to work on the first counter that
 * is still apart. Returns the position at which nothing is left, or 0. */
static uint32_t search(Planner *p, Shift start, int64_t *work) {
    uint64_t largest = 0;
    LIST_EACH (kind, p->kinds) largest = MAX(largest, shift_size(&kind->shift));
    LIST_ADD(&p->arena, p->positions, (Position){.left = start});
    for (uint32_t next = 0, tries = 0; next < p->positions.count && tries < SEARCH_LIMIT; next++) {
        const IndexList *kinds =
            map_get_pointer(&p->by_variable, p->positions.items[next].left.terms[0].variable);
        for (uint32_t i = 0; kinds && i < kinds->count; i++, tries++, --*work) {
            const Kind *kind = &p->kinds.items[kinds->items[i]];
            Shift left = p->positions.items[next].left;
            if (!shift_combine(&left, &kind->shift, 1) ||
                shift_size(&left) > shift_size(&start) + largest ||
                map_get(&p->seen, shift_key(&left)) ||
                uses_of(p, next, kinds->items[i]) == kind->offers.count)
                continue;
            map_put(&p->seen, shift_key(&left), 1);
            LIST_ADD(&p->arena, p->positions, (Position){left, next, kinds->items[i]});
            if (!left.count) return p->positions.count - 1;
        }
    }
    return 0;
}

/* The latest forks are taken, since the fewest guards can then notice. */
static void take_offers(Planner *p, uint32_t position, Detours *detours) {
    for (; position; position = p->positions.items[position].before) {
        Kind *kind = &p->kinds.items[p->positions.items[position].kind];
        while (kind->offers.count) {
            Offer offer = LIST_POP(kind->offers);
            if (map_get(&detours->options[0], offer.fork)) continue;
            for (int i = 0; i < 2; i++) map_put(&detours->options[i], offer.fork, offer.options[i]);
            break;
        }
    }
}

bool plan_detours(const Slice *slice, IndexList differences, Detours *detours) {
    Prover *prover = slice->prover;
    const Track *track = &prover->track;
    Shift apart = {0};
    LIST_EACH (variable, differences) {
        if (!is_counter(&prover->model, *variable) ||
            !shift_add(&apart, *variable,
                       value_int(prover->run_values[0].items[*variable]) -
                           value_int(prover->run_values[1].items[*variable])))
            return false;
    }
    Planner p = {0};
    for (uint32_t i = track->footprint_at[slice->query->floor] - 1; i < track->footprints.count;
         i++) {
        uint32_t node = track->footprints.items[i].node;
        if (prover->model.nodes.items[node].kind == NODE_FORK &&
            !map_get(&detours->options[0], node))
            add_offers(&p, slice, node);
    }
    uint32_t end = search(&p, apart, &prover->work);
    take_offers(&p, end, detours);
    map_free(&p.kind_numbers);
    map_free(&p.by_variable);
    map_free(&p.seen);
    arena_destroy(&p.arena);
    return end;
}
