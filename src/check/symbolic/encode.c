#include "check/symbolic/encode.h"

#include <stdlib.h>

#include "base/sort.h"
#include "check/symbolic/words.h"

enum { OPERAND_LIMIT = 4000 }; /* `combine` recurses once for each. */
enum { LISTED_BITS = 17 };     /* A wider variable is known only through words. */
enum { WIDE_BITS = 3 };        /* From here up a variable is taken for a counter. */

void give_level(Slice *slice, Field *field, uint32_t bit) {
    field->levels[bit] = slice->level_count;
    slice->level_count += 1 + field->has_twin;
}

void order_levels(Slice *slice) {
    const Query *query = slice->query;
    uint64_t *keys = ARENA_ARRAY(&slice->arena, uint64_t, slice->fields.count);
    uint32_t widest = 0;
    for (uint32_t i = 0; i < slice->fields.count; i++) {
        Field *field = &slice->fields.items[i];
        const Variable *variable = variable_of(slice, field);
        field->bit_count = bits_for(count_positions(variable));
        field->levels = ARENA_ARRAY(&slice->arena, uint32_t, field->bit_count);
        field->has_twin =
            query->varying && is_in_state(&slice->prover->model, query->goal, field->variable);
        widest = MAX(widest, field->bit_count);
        keys[i] = map_pair(variable->writers.count ? variable->writers.items[0] : NO_NODE, i);
    }
    LIST_EACH (field, slice->fields) {
        for (uint32_t bit = 0; field->is_index && bit < field->bit_count; bit++)
            give_level(slice, field, bit);
    }
    for (uint32_t weight = widest; weight > 0; weight--) {
        LIST_EACH (field, slice->fields) {
            if (!field->is_index && field->bit_count >= MAX(weight, WIDE_BITS))
                give_level(slice, field, field->bit_count - weight);
        }
    }
    qsort(keys, slice->fields.count, sizeof *keys, compare_u64);
    for (uint32_t i = 0; i < slice->fields.count; i++) {
        Field *field = &slice->fields.items[(uint32_t)keys[i]];
        for (uint32_t bit = 0;
             !field->is_index && field->bit_count < WIDE_BITS && bit < field->bit_count; bit++)
            give_level(slice, field, bit);
    }
}

Bdd *unchanged_levels(Slice *slice) {
    return memset(ARENA_ARRAY(&slice->arena, Bdd, slice->level_count), 0xFF,
                  slice->level_count * sizeof(Bdd));
}

Bdd field_is(Slice *slice, const Field *field, uint32_t position) {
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

/* The one value that the query's assumptions leave a variable, or a test of its order. */
static const OutcomeList *assumed_outcome(Slice *slice, const Term *term) {
    Opcode op = term->instruction.op;
    bool is_order = term->kind == TERM_APPLY &&
                    (op == OP_IF_LT || op == OP_IF_LE || op == OP_IF_LT_N || op == OP_IF_GE_N);
    const Term *const *operands = is_order ? term->parts : &term;
    Value ends[2][2] = {0};
    int ranges = 0;
    for (uint32_t i = 0; i < (is_order ? term->count : 1); i++) {
        NumberRange range = operands[i]->kind == TERM_VARIABLE
                                ? slice->query->assumed[operands[i]->number]
                                : NOT_ASSUMED;
        if (!is_assumed(range) && operands[i]->kind != TERM_CONSTANT) return NULL;
        ranges += range.low < range.high;
        ends[0][i] = is_assumed(range) ? value_from_int(range.low) : operands[i]->value;
        ends[1][i] = is_assumed(range) ? value_from_int(range.high) : operands[i]->value;
    }
    for (int end = 0; is_order && end < 2; end++)
        ends[end][0] = term_combine(&slice->prover->model.terms, term, ends[end]);
    if (ranges > 1 || ends[0][0] != ends[1][0]) return NULL;
    OutcomeList *list = ARENA_NEW(&slice->arena, OutcomeList);
    LIST_ADD(&slice->arena, *list, (Outcome){ends[0][0], BDD_TRUE});
    return list;
}

/* Of a test that words can decide; otherwise NULL. */
static const OutcomeList *test_outcomes(Slice *slice, const Term *term) {
    Bdd when = BDD_FALSE;
    bool never_fails = term->kind == TERM_FAULTS && is_arithmetic(term->parts[0]) &&
                       word_of(slice, term->parts[0]);
    if (!never_fails && !words_compare(slice, term, &when)) return NULL;
    OutcomeList *list = ARENA_NEW(&slice->arena, OutcomeList);
    if (when != BDD_TRUE)
        LIST_ADD(&slice->arena, *list,
                 (Outcome){value_from_int(false), bdd_not(&slice->bdds, when)});
    if (when != BDD_FALSE) LIST_ADD(&slice->arena, *list, (Outcome){value_from_int(true), when});
    return list;
}

const OutcomeList *outcomes_of(Slice *slice, const Term *term) {
    static const OutcomeList unknown = {0};
    const OutcomeList *known = map_get_pointer(&slice->outcomes, term->id);
    if (known) return known == &unknown ? NULL : known;
    map_put_pointer(&slice->outcomes, term->id, &unknown);
    const Field *field = term->kind == TERM_VARIABLE ? slice_field(slice, term->number) : NULL;
    const OutcomeList *tested = slice->query->assumed ? assumed_outcome(slice, term) : NULL;
    if (!tested) tested = test_outcomes(slice, term);
    if (tested) {
        map_put_pointer(&slice->outcomes, term->id, tested);
        return tested;
    }
    if ((term->kind == TERM_VARIABLE && (!field || field->bit_count > LISTED_BITS)) ||
        (term->count > OPERAND_LIMIT && term->kind != TERM_SELECT))
        return NULL;
    const OutcomeList **parts = ARENA_ARRAY(&slice->arena, const OutcomeList *, term->count);
    for (uint32_t i = 0; i < term->count; i++) {
        if ((parts[i] = outcomes_of(slice, term->parts[i])) == NULL) return NULL;
    }
    Collector collector = {slice, ARENA_NEW(&slice->arena, OutcomeList), {0}};
    if (field) {
        const Variable *variable = variable_of(slice, field);
        for (uint32_t i = 0; i < count_positions(variable) && --slice->bdds.work >= 0; i++)
            LIST_ADD(&slice->arena, *collector.list,
                     (Outcome){value_at(variable, i), field_is(slice, field, i)});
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

Bdd when_it_may_be(Slice *slice, const Term *term, bool truth) {
    const OutcomeList *outcomes = outcomes_of(slice, term);
    if (!outcomes) return BDD_TRUE;
    LIST_EACH (outcome, *outcomes) {
        if (outcome->value == value_from_int(truth)) return outcome->when;
    }
    return BDD_FALSE;
}

const Bdd *assigned_bits(Slice *slice, const Field *field, const Term *term) {
    uint64_t key = map_pair(field->variable + 1, term->id);
    Bdd *bits = map_get_pointer(&slice->outcomes, key);
    if (bits) return bits;
    bits = ARENA_ARRAY(&slice->arena, Bdd, field->bit_count);
    map_put_pointer(&slice->outcomes, key, bits);
    if (words_assign(slice, field, term, bits)) return bits;
    const OutcomeList *outcomes = outcomes_of(slice, term);
    /* "Either" would be for the best. */
    if (!outcomes && slice->query->is_pessimist) slice->bdds.work = -1;
    for (uint32_t bit = 0; bit < field->bit_count; bit++)
        bits[bit] = outcomes ? BDD_FALSE : BDD_EITHER;
    for (uint32_t i = 0; outcomes && i < outcomes->count; i++) {
        /* A value outside the domain arises only in states that never occur. */
        uint32_t position = position_of(variable_of(slice, field), outcomes->items[i].value);
        for (uint32_t bit = 0; position && bit < field->bit_count; bit++) {
            if (bit_of(field, position - 1, bit))
                bits[bit] = bdd_or(&slice->bdds, bits[bit], outcomes->items[i].when);
        }
    }
    return bits;
}

Bdd field_is_below(Slice *slice, const Field *field, uint32_t count) {
    Bdd below = count >> field->bit_count ? BDD_TRUE : BDD_FALSE;
    for (uint32_t bit = field->bit_count; below != BDD_TRUE && bit-- > 0;) {
        bool is_set = bit_of(field, count, bit);
        below = bdd_node(&slice->bdds, field->levels[bit], is_set ? BDD_TRUE : below,
                         is_set ? below : BDD_FALSE);
    }
    return below;
}

void slice_encode(const Slice *slice, const Value *values, bool *levels) {
    LIST_EACH (field, slice->fields) {
        uint32_t position =
            MAX(position_of(variable_of(slice, field), values[field->variable]), 1) - 1;
        for (uint32_t bit = 0; bit < field->bit_count; bit++)
            levels[field->levels[bit]] = bit_of(field, position, bit);
    }
}
