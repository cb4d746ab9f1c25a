#include "check/symbolic/formula.h"

#include "base/sort.h"
#include "check/symbolic/encode.h"

enum { CASE_LIMIT = 256, OUTCOME_LIMIT = 64, FEW_FIELDS = 2 };

/* Frees the sets of a field, unless that makes two of them overlap. */
static bool try_to_forget(Slice *slice, const Field *field, Bdd *states, Bdd *levels) {
    Bdds *bdds = &slice->bdds;
    Bdd freed[OUTCOME_LIMIT];
    Bdd all = BDD_FALSE;
    bool overlaps = false;
    for (uint32_t bit = 0; bit < field->bit_count; bit++)
        levels[field->levels[bit] + 1] = BDD_EITHER;
    for (uint32_t i = 0; i < slice->outcome_count && !overlaps; i++) {
        freed[i] = bdd_replace(bdds, states[i], levels, slice->level_count);
        overlaps = bdd_and(bdds, all, freed[i]) != BDD_FALSE;
        all = bdd_or(bdds, all, freed[i]);
    }
    for (uint32_t bit = 0; bit < field->bit_count; bit++) levels[field->levels[bit] + 1] = BDD_KEEP;
    if (!overlaps) memcpy(states, freed, slice->outcome_count * sizeof(Bdd));
    return !overlaps;
}

typedef struct {
    Slice *slice;
    const Bdd *states;
    IndexList fields;
    bool *levels;
} Table;

/* NULL if the settings so far occur in no state. */
static const Term *tabulate(Table *table, uint32_t next) {
    Slice *slice = table->slice;
    Terms *terms = &slice->prover->model.terms;
    for (uint32_t i = 0; next == table->fields.count && i < slice->outcome_count; i++) {
        if (bdd_holds(&slice->bdds, table->states[i], table->levels))
            return term_constant(terms, outcomes_of(slice, slice->query->varying)->items[i].value);
    }
    if (next == table->fields.count) return NULL;
    const Field *field = &slice->fields.items[table->fields.items[next]];
    const Variable *variable = variable_of(slice, field);
    const Term *term = NULL;
    for (uint32_t position = 0; position < count_positions(variable); position++) {
        for (uint32_t bit = 0; bit < field->bit_count; bit++)
            table->levels[field->levels[bit] + 1] = bit_of(field, position, bit);
        const Term *here = tabulate(table, next + 1);
        if (here && term)
            here = term_if(terms, term_equals(terms, variable->term, value_at(variable, position)),
                           here, term);
        if (here) term = here;
    }
    return term;
}

/* Tries to forget each field in turn, and lists those that remain. Gives the product of their
 * sizes, or else one more than the limit. */
static uint64_t keep_needed(Table *table, const uint64_t *order, uint32_t count, bool is_reversed) {
    Slice *slice = table->slice;
    Bdd *states = arena_copy(&slice->arena, slice->by_outcome, slice->outcome_count * sizeof(Bdd));
    Bdd *levels = unchanged_levels(slice);
    uint64_t cases = 1;
    table->states = states;
    table->fields.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = (uint32_t)order[is_reversed ? count - 1 - i : i];
        Field *field = &slice->fields.items[index];
        field->is_needless = try_to_forget(slice, field, states, levels) && slice->bdds.work >= 0;
        if (field->is_needless) continue;
        cases = MIN(cases * count_positions(variable_of(slice, field)), CASE_LIMIT + 1);
        LIST_ADD(&slice->arena, table->fields, index);
    }
    return cases;
}

const Term *find_formula(Slice *slice) {
    if (slice->outcome_count > OUTCOME_LIMIT) return NULL;
    LIST(uint64_t) order = {0};
    for (uint32_t i = 0; i < slice->fields.count; i++) {
        const Field *field = &slice->fields.items[i];
        if (field->has_twin)
            LIST_ADD(&slice->arena, order, map_pair(variable_of(slice, field)->writers.count, i));
    }
    LIST_SORT(order, compare_u64);
    Table table = {.slice = slice, .levels = ARENA_ARRAY(&slice->arena, bool, slice->level_count)};
    /* A variable that is often written is the likelier to go on explaining the part. If it takes
     * many, then those that are seldom written make an explanation that lasts. */
    uint64_t cases = keep_needed(&table, order.items, order.count, false);
    if (table.fields.count > FEW_FIELDS)
        cases = keep_needed(&table, order.items, order.count, true);
    return slice->bdds.work < 0 || cases > CASE_LIMIT ? NULL : tabulate(&table, 0);
}
