/* Ways to answer a question that go back from its goal with diagrams. */
#pragma once

#include "check/symbolic/witness.h"

/* Most goals are settled by what comes shortly before them. Looking there keeps the cost of a
 * question from growing with the story. */
Verdict answer_nearby(Prover *prover, Query *query, Witness *witness);
/* From the start, by the goal's last test alone or with one other. It only refutes. */
Verdict answer_by_few(Prover *prover, Query *query, Witness *witness);
/* Widens the slice until it refutes the goal or steers a run there. */
Verdict answer_from_start(Prover *prover, Query *query, Witness *witness);
