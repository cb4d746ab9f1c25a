/* Numbers as one diagram for each bit. Sums and comparisons then cost as much as their bits, where
 * listing what they come to would cost the product of their operands' ranges. */
#pragma once

#include "check/symbolic/encode.h"

enum { WORD_BITS = 36 };

/* In two's complement, least significant first. */
typedef struct {
    Bdd bits[WORD_BITS];
} Word;

/* NULL unless the term is a number that never fails, of variables that are all tracked. */
const Word *word_of(Slice *slice, const Term *term);
/* True if the term compares wide numbers; `*when` is then where it holds. */
bool words_compare(Slice *slice, const Term *term, Bdd *when);
/* Fills in the bits of a field that is given the term. False unless words can do that. */
bool words_assign(Slice *slice, const Field *field, const Term *term, Bdd *bits);
