/* A slice's variables as bits, and its terms as diagrams over them. */
#pragma once

#include "check/symbolic/slice.h"

/* A value that a term can have, and when. */
typedef struct {
    Value value;
    Bdd when;
} Outcome;

typedef LIST(Outcome) OutcomeList;

static inline const Variable *variable_of(const Slice *slice, const Field *field) {
    return &slice->prover->model.variables.items[field->variable];
}

static inline uint32_t bits_for(uint32_t count) {
    return count > 1 ? 32 - (uint32_t)__builtin_clz(count - 1) : 0;
}

static inline bool bit_of(const Field *field, uint32_t position, uint32_t bit) {
    return position >> (field->bit_count - 1 - bit) & 1;
}

void give_level(Slice *slice, Field *field, uint32_t bit);
/* Indexes come first, and then counters, with their bits interleaved. The rest follow in the order
 * of their first writes, which puts a guard beside what it guards. */
void order_levels(Slice *slice);
/* For bdd_replace: BDD_KEEP at every level. */
Bdd *unchanged_levels(Slice *slice);
Bdd field_is(Slice *slice, const Field *field, uint32_t position);
/* Not every setting of a field's bits spells a value. */
Bdd field_is_below(Slice *slice, const Field *field, uint32_t count);
/* NULL if the term mentions a variable that is not tracked. */
const OutcomeList *outcomes_of(Slice *slice, const Term *term);
Bdd when_it_may_be(Slice *slice, const Term *term, bool truth);
/* What each bit of the variable becomes. */
const Bdd *assigned_bits(Slice *slice, const Field *field, const Term *term);
