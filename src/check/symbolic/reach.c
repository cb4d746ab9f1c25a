/* Works backward from the goal through a slice, with sets of states as diagrams. */
#include <stdlib.h>

#include "check/symbolic/slice.h"

enum {
    QUESTION_WORK = 30000000,

    WIDE_BITS = 3,      /* From here up a variable is taken for a counter. */
    LEVEL_LIMIT = 4000, /* The diagram operations recurse once for each. */
};

/* A value that a term can have, and when. */
typedef struct {
    Value value;
    Bdd when;
} Outcome;

typedef LIST(Outcome) OutcomeList;

static const Variable *variable_of(const Slice *slice, const Field *field) {
    return &slice->prover->model.variables.items[field->variable];
}

static uint32_t bits_for(uint32_t count) {
    return count > 1 ? 32 - (uint32_t)__builtin_clz(count - 1) : 0;
}

static bool bit_of(const Field *field, uint32_t position, uint32_t bit) {
    return position >> (field->bit_count - 1 - bit) & 1;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void give_level(Slice *slice, Field *field, uint32_t bit) {
    field->levels[bit] = slice->level_count;
    slice->level_count += 1 + field->has_twin;
}

/* Counters come first, with their bits interleaved. The rest follow in the order of their first
 * writes, which puts a guard beside what it guards. */
static void order_levels(Slice *slice) {
    const Query *query = slice->query;
    uint64_t *keys = ARENA_ARRAY(&slice->arena, uint64_t, slice->fields.count);
    uint32_t widest = 0;
    for (uint32_t i = 0; i < slice->fields.count; i++) {
        Field *field = &slice->fields.items[i];
        const Variable *variable = variable_of(slice, field);
        field->bit_count = bits_for(variable->domain.count);
        field->levels = ARENA_ARRAY(&slice->arena, uint32_t, field->bit_count);
        field->has_twin =
            query->varying && is_in_state(&slice->prover->model, query->goal, field->variable);
        widest = MAX(widest, field->bit_count);
        keys[i] = map_pair(variable->writers.count ? variable->writers.items[0] : NO_NODE, i);
    }
    for (uint32_t weight = widest; weight > 0; weight--) {
        LIST_EACH (field, slice->fields) {
            if (field->bit_count >= MAX(weight, WIDE_BITS))
                give_level(slice, field, field->bit_count - weight);
        }
    }
    qsort(keys, slice->fields.count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < slice->fields.count; i++) {
        Field *field = &slice->fields.items[(uint32_t)keys[i]];
        for (uint32_t bit = 0; field->bit_count < WIDE_BITS && bit < field->bit_count; bit++)
            give_level(slice, field, bit);
    }
}

static Bdd field_is(Slice *slice, const Field *field, uint32_t position) {
    Bdd bdd = BDD_TRUE;
    for (uint32_t bit = field->bit_count; bit-- > 0;) {
        bool is_set = bit_of(field, position, bit);
        bdd = bdd_node(&slice->bdds, field->levels[bit], is_set ? BDD_FALSE : bdd,
                       is_set ? bdd : BDD_FALSE);
    }
    return bdd;
}

typedef struct {
    Slice *slice;
    OutcomeList *list;
    Map positions;
} Collector;

static void collect(Collector *collector, Value value, Bdd when) {
    if (when == BDD_FALSE) return;
    uint64_t known = map_get(&collector->positions, (uint64_t)value);
    if (known) {
        Outcome *outcome = &collector->list->items[known - 1];
        outcome->when = bdd_or(&collector->slice->bdds, outcome->when, when);
        return;
    }
    LIST_ADD(&collector->slice->arena, *collector->list, (Outcome){value, when});
    map_put(&collector->positions, (uint64_t)value, collector->list->count);
}

static void combine(Collector *collector, const Term *term, const OutcomeList **parts,
                    Value *values, uint32_t part, Bdd when) {
    Slice *slice = collector->slice;
    if (when == BDD_FALSE || --slice->bdds.work < 0) return;
    if (part == term->count) {
        collect(collector, term_combine(&slice->prover->model.terms, term, values), when);
        return;
    }
    LIST_EACH (outcome, *parts[part]) {
        values[part] = outcome->value;
        combine(collector, term, parts, values, part + 1,
                bdd_and(&slice->bdds, when, outcome->when));
    }
}

static void select_outcomes(Collector *collector, const Term *term, const OutcomeList **parts) {
    Slice *slice = collector->slice;
    LIST_EACH (index, *parts[0]) {
        if (!value_is_int(index->value) || (uint64_t)value_int(index->value) >= term->count - 1) {
            collect(collector, slice->prover->model.terms.fault, index->when);
            continue;
        }
        LIST_EACH (option, *parts[value_int(index->value) + 1])
            collect(collector, option->value, bdd_and(&slice->bdds, index->when, option->when));
    }
}

/* NULL if the term mentions a variable that is not tracked. */
static const OutcomeList *outcomes_of(Slice *slice, const Term *term) {
    static const OutcomeList unknown = {0};
    const OutcomeList *known = map_get_pointer(&slice->outcomes, term->id);
    if (known) return known == &unknown ? NULL : known;
    map_put_pointer(&slice->outcomes, term->id, &unknown);
    const Field *field = term->kind == TERM_VARIABLE ? slice_field(slice, term->number) : NULL;
    if ((term->kind == TERM_VARIABLE && !field) ||
        (term->count > LEVEL_LIMIT && term->kind != TERM_SELECT))
        return NULL;
    const OutcomeList **parts = ARENA_ARRAY(&slice->arena, const OutcomeList *, term->count);
    for (uint32_t i = 0; i < term->count; i++) {
        if ((parts[i] = outcomes_of(slice, term->parts[i])) == NULL) return NULL;
    }
    Collector collector = {slice, ARENA_NEW(&slice->arena, OutcomeList), {0}};
    if (field) {
        const ValueList *domain = &variable_of(slice, field)->domain;
        for (uint32_t i = 0; i < domain->count; i++)
            LIST_ADD(&slice->arena, *collector.list,
                     (Outcome){domain->items[i], field_is(slice, field, i)});
        slice->bdds.work -= domain->count;
    } else if (term->kind == TERM_CONSTANT) {
        LIST_ADD(&slice->arena, *collector.list, (Outcome){term->value, BDD_TRUE});
    } else if (term->kind == TERM_SELECT) {
        select_outcomes(&collector, term, parts);
    } else {
        combine(&collector, term, parts, ARENA_ARRAY(&slice->arena, Value, term->count), 0,
                BDD_TRUE);
    }
    map_free(&collector.positions);
    map_put_pointer(&slice->outcomes, term->id, collector.list);
    return collector.list;
}

static Bdd when_it_may_be(Slice *slice, const Term *term, bool truth) {
    const OutcomeList *outcomes = outcomes_of(slice, term);
    if (!outcomes) return BDD_TRUE;
    LIST_EACH (outcome, *outcomes) {
        if (outcome->value == value_from_int(truth)) return outcome->when;
    }
    return BDD_FALSE;
}

/* What each bit of the variable becomes. */
static const Bdd *assigned_bits(Slice *slice, const Field *field, const Term *term) {
    uint64_t key = map_pair(field->variable + 1, term->id);
    Bdd *bits = map_get_pointer(&slice->outcomes, key);
    if (bits) return bits;
    bits = ARENA_ARRAY(&slice->arena, Bdd, field->bit_count);
    map_put_pointer(&slice->outcomes, key, bits);
    const OutcomeList *outcomes = outcomes_of(slice, term);
    for (uint32_t bit = 0; bit < field->bit_count; bit++)
        bits[bit] = outcomes ? BDD_FALSE : BDD_EITHER;
    for (uint32_t i = 0; outcomes && i < outcomes->count; i++) {
        /* A value outside the domain arises only in states that never occur. */
        uint64_t position =
            map_get(&variable_of(slice, field)->positions, (uint64_t)outcomes->items[i].value);
        for (uint32_t bit = 0; position && bit < field->bit_count; bit++) {
            if (bit_of(field, (uint32_t)position - 1, bit))
                bits[bit] = bdd_or(&slice->bdds, bits[bit], outcomes->items[i].when);
        }
    }
    return bits;
}

/* `changes` is BDD_KEEP at every level, before and after. */
static Bdd states_before(Slice *slice, const SliceNode *node, Bdd after, Bdd *changes) {
    const Node *original = &slice->prover->model.nodes.items[node->node];
    uint32_t count = 0;
    for (int undoing = 0; undoing < 2 && node->assignments.count; undoing++) {
        LIST_EACH (assignment, node->assignments) {
            const Field *field = slice_field(slice, assignment->variable);
            const Bdd *bits = field ? assigned_bits(slice, field, assignment->term) : NULL;
            for (uint32_t bit = 0; bits && bit < field->bit_count; bit++) {
                changes[field->levels[bit]] = undoing ? BDD_KEEP : bits[bit];
                count = MAX(count, field->levels[bit] + 1);
            }
        }
        if (!undoing) after = bdd_replace(&slice->bdds, after, changes, count);
    }
    return original->kind == NODE_ASSUME
               ? bdd_and(&slice->bdds, after,
                         when_it_may_be(slice, original->term, original->truth))
               : after;
}

static Bdd current_states(const SliceNode *node) {
    return node->history.count ? LIST_LAST(node->history).states : BDD_FALSE;
}

static Bdd imported_states(Slice *slice) {
    const Query *query = slice->query;
    Bdd *made = ARENA_ARRAY(&slice->arena, Bdd, query->states.count + 2);
    made[BDD_TRUE] = BDD_TRUE;
    for (uint32_t i = 0; i < query->states.count; i++) {
        BitTest test = query->states.items[i];
        uint32_t level = slice_field(slice, test.variable)->levels[test.bit];
        made[i + 2] = bdd_if(&slice->bdds, bdd_node(&slice->bdds, level, BDD_FALSE, BDD_TRUE),
                             made[test.high], made[test.low]);
    }
    return made[query->states.count + 1];
}

/* For a comparison, the goal copies the state into the twins and the outcome into `varying`. */
static Bdd goal_states(Slice *slice, const OutcomeList *varying) {
    Bdds *bdds = &slice->bdds;
    Bdd goal = when_it_may_be(slice, slice->query->condition, true);
    if (!varying) return bdd_and(bdds, goal, imported_states(slice));
    slice->varying.bit_count = bits_for(varying->count);
    slice->varying.levels = ARENA_ARRAY(&slice->arena, uint32_t, slice->varying.bit_count);
    for (uint32_t bit = 0; bit < slice->varying.bit_count; bit++)
        give_level(slice, &slice->varying, bit);
    Bdd named = BDD_FALSE;
    for (uint32_t i = 0; i < varying->count; i++)
        named = bdd_or(bdds, named,
                       bdd_and(bdds, varying->items[i].when, field_is(slice, &slice->varying, i)));
    LIST_EACH (field, slice->fields) {
        for (uint32_t bit = 0; field->has_twin && bit < field->bit_count; bit++) {
            Bdd twin = bdd_node(bdds, field->levels[bit] + 1, BDD_FALSE, BDD_TRUE);
            named =
                bdd_and(bdds, named, bdd_node(bdds, field->levels[bit], bdd_not(bdds, twin), twin));
        }
    }
    return bdd_and(bdds, goal, named);
}

static Bdd *unchanged_levels(Slice *slice) {
    return memset(ARENA_ARRAY(&slice->arena, Bdd, slice->level_count), 0xFF,
                  slice->level_count * sizeof(Bdd));
}

/* Later nodes first, going back to the end of a loop whenever its head has gained states. */
static void spread_backward(Slice *slice) {
    Bdd *changes = unchanged_levels(slice);
    uint32_t time = 0;
    slice_find(slice, slice->query->goal)->is_stale = true;
    LIST_EACH (exit, slice->query->exits)
        slice_find(slice, *exit)->is_stale = slice_find(slice, *exit)->is_exit = true;
    for (uint32_t next = slice->nodes.count; next > 0 && --slice->bdds.work >= 0;) {
        SliceNode *node = &slice->nodes.items[--next];
        if (!node->is_stale) continue;
        node->is_stale = false;
        Bdd after = node->is_exit ? BDD_TRUE : BDD_FALSE;
        LIST_EACH (successor, node->successors)
            after = bdd_or(&slice->bdds, after, current_states(&slice->nodes.items[*successor]));
        Bdd states = states_before(slice, node, after, changes);
        if (node->node == slice->query->goal) states = bdd_or(&slice->bdds, states, slice->goal);
        if (states == current_states(node)) continue;
        LIST_ADD(&slice->arena, node->history, (Growth){states, time++});
        LIST_EACH (predecessor, node->predecessors) {
            slice->nodes.items[*predecessor].is_stale = true;
            next = MAX(next, *predecessor + 1);
        }
    }
}

/* Not every setting of a field's bits spells a value. */
static Bdd field_is_below(Slice *slice, const Field *field, uint32_t count) {
    Bdd below = count >> field->bit_count ? BDD_TRUE : BDD_FALSE;
    for (uint32_t bit = field->bit_count; below != BDD_TRUE && bit-- > 0;) {
        bool is_set = bit_of(field, count, bit);
        below = bdd_node(&slice->bdds, field->levels[bit], is_set ? BDD_TRUE : below,
                         is_set ? below : BDD_FALSE);
    }
    return below;
}

/* What can hold at the goal, in terms of the twins and `varying` alone. */
static Bdd possible_from_start(Slice *slice) {
    Bdd *start = unchanged_levels(slice);
    uint32_t floor = slice->query->floor;
    uint32_t latest = floor ? window_end(&slice->prover->model, 0, floor) : 0;
    Bdd states = current_states(&slice->nodes.items[0]);
    Bdd *known = unchanged_levels(slice);
    Bdd valid = BDD_TRUE;
    LIST_EACH (field, slice->fields) {
        const Variable *variable = variable_of(slice, field);
        bool is_untouched = variable->shape && !first_after(&variable->writers, latest);
        uint64_t position =
            is_untouched ? map_get(&variable->positions, (uint64_t)variable->initial) : 0;
        if (!position && floor && variable->shape)
            valid =
                bdd_and(&slice->bdds, valid, field_is_below(slice, field, variable->domain.count));
        for (uint32_t bit = 0; bit < field->bit_count; bit++) {
            start[field->levels[bit]] = BDD_EITHER;
            if (position) known[field->levels[bit]] = bit_of(field, (uint32_t)position - 1, bit);
        }
    }
    states =
        bdd_and(&slice->bdds, valid, bdd_replace(&slice->bdds, states, known, slice->level_count));
    slice->is_certain = states == valid;
    return bdd_replace(&slice->bdds, states, start, slice->level_count);
}

static bool find_overlap(Slice *slice, Bdd possible, uint32_t outcome_count, bool *targets[2]) {
    Bdds *bdds = &slice->bdds;
    const Field *field = &slice->varying;
    Bdd *fixed = unchanged_levels(slice);
    Bdd *states = ARENA_ARRAY(&slice->arena, Bdd, outcome_count);
    for (uint32_t second = 0; second < outcome_count; second++) {
        for (uint32_t bit = 0; bit < field->bit_count; bit++)
            fixed[field->levels[bit]] = bit_of(field, second, bit);
        states[second] = bdd_replace(bdds, possible, fixed, slice->level_count);
        for (uint32_t first = 0; first < second; first++) {
            Bdd both = bdd_and(bdds, states[first], states[second]);
            if (both == BDD_FALSE) continue;
            for (int i = 0; i < 2; i++) {
                bdd_pick(bdds, both, targets[i]);
                for (uint32_t bit = 0; bit < field->bit_count; bit++)
                    targets[i][field->levels[bit]] = bit_of(field, i ? second : first, bit);
            }
            return true;
        }
    }
    return false;
}

Verdict slice_solve(Slice *slice, bool *targets[2]) {
    int64_t budget = MIN(slice->prover->work, QUESTION_WORK);
    bdds_init(&slice->bdds, budget);
    order_levels(slice);
    if (slice->level_count > LEVEL_LIMIT) return VERDICT_UNDECIDED;
    const OutcomeList *varying =
        slice->query->varying ? outcomes_of(slice, slice->query->varying) : NULL;
    if (slice->query->varying && !varying) return VERDICT_UNDECIDED;
    slice->goal = goal_states(slice, varying);
    spread_backward(slice);
    Bdd possible = possible_from_start(slice);
    for (int i = 0; i < 2; i++) targets[i] = ARENA_ARRAY(&slice->arena, bool, slice->level_count);
    bool found =
        varying ? find_overlap(slice, possible, varying->count, targets) : possible != BDD_FALSE;
    slice->prover->work -= budget - MAX(slice->bdds.work, 0);
    return slice->bdds.work < 0 ? VERDICT_UNDECIDED : found ? VERDICT_POSSIBLE : VERDICT_IMPOSSIBLE;
}

static uint32_t export_node(const Slice *slice, Bdd bdd, const BitTest *by_level, Map *done,
                            Query *query) {
    if (bdd <= BDD_TRUE || map_get(done, bdd))
        return bdd <= BDD_TRUE ? bdd : (uint32_t)map_get(done, bdd);
    BddNode node = slice->bdds.nodes.items[bdd];
    BitTest test = by_level[node.level];
    test.low = export_node(slice, node.low, by_level, done, query);
    test.high = export_node(slice, node.high, by_level, done, query);
    LIST_PUSH(query->states, test);
    map_put(done, bdd, query->states.count + 1);
    return query->states.count + 1;
}

bool slice_export_others(Slice *slice, Query *query) {
    Bdds *bdds = &slice->bdds;
    BitTest *by_level = ARENA_ARRAY(&slice->arena, BitTest, slice->level_count);
    Bdd others = bdd_not(bdds, current_states(slice_find(slice, slice->query->goal)));
    LIST_EACH (field, slice->fields) {
        others = bdd_and(bdds, others,
                         field_is_below(slice, field, variable_of(slice, field)->domain.count));
        for (uint32_t bit = 0; bit < field->bit_count; bit++)
            by_level[field->levels[bit]] = (BitTest){.variable = field->variable, .bit = bit};
    }
    if (bdds->work < 0) return false;
    Map done = {0};
    query->states.count = 0;
    export_node(slice, others, by_level, &done, query);
    map_free(&done);
    return others != BDD_FALSE;
}

void slice_encode(const Slice *slice, const Value *values, bool *levels) {
    LIST_EACH (field, slice->fields) {
        uint64_t position =
            MAX(map_get(&variable_of(slice, field)->positions, (uint64_t)values[field->variable]),
                1) -
            1;
        for (uint32_t bit = 0; bit < field->bit_count; bit++)
            levels[field->levels[bit]] = bit_of(field, (uint32_t)position, bit);
    }
}
