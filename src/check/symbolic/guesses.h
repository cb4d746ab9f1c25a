/* Which variables a comparison should track, before any run has shown. */
#pragma once

#include "check/symbolic/question.h"

/* What is likely to tell the ways from the floor apart: what their branches test and write. */
void guess_variables(const Model *model, Query *query);
/* Counters are costly to follow from the start, so they are left until a run asks for them. */
void drop_wide_variables(Model *model, Query *query);
/* Over a long stretch most guesses are flags of one scene each. What explains a part all along is
 * written about as often as the part is, so this tries with those alone. */
bool is_refuted_by_habit(Prover *prover, Query *query);
