/* Ways to answer whether a node can be reached that go forward, with real values. They suit a
 * hub whose counters are wide but grow only by what its few laps can add, where going backward must
 * reckon with every value. */
#pragma once

#include "check/symbolic/witness.h"

/* By arithmetic, for a goal that tests several counters. */
Verdict answer_by_counting(Prover *prover, Query *query, Witness *witness);
/* By tours, so it never refutes. */
Verdict answer_by_playing(Prover *prover, Query *query, Witness *witness);
/* Visits the states of a slice one by one. */
Verdict answer_by_visiting(Prover *prover, Query *query, Witness *witness);
