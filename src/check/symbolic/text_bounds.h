/* Putting a text together fails if it is too large, or has a mark twice. Asking about each one
 * would mean listing every number that it can show, so bounds on the pieces clear most at once. */
#pragma once

#include "check/symbolic/model.h"

/* A call of one of the `narrative::text` builtins whose arguments are not all known. */
typedef struct {
    const Term *term;
    uint64_t call; /* Its function and instruction. */
    Span span;
    bool may_be_too_large;
    /* If it must be asked about, a bit for each piece of a `concat` that bears on the answer. The
     * last stands for all the rest, and for the arguments of any other call. */
    uint64_t doubted_pieces;
} BuiltText;

typedef LIST(BuiltText) BuiltTexts;

static inline uint64_t piece_bit(uint32_t piece) {
    return (uint64_t)1 << MIN(piece, 63);
}

/* Sets the last two fields of each. The model's nodes must have been placed. */
void judge_texts(Model *model, BuiltTexts texts);
