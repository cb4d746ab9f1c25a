/* Short runs from one state often meet again, above all in a hub where two errands can be done in
 * either order. To look for that costs the same however many counters the state holds. */
#pragma once

#include "check/symbolic/witness.h"

/* For a comparison. It never refutes. */
Verdict answer_by_colliding(Prover *prover, Query *query, Witness *witness);
