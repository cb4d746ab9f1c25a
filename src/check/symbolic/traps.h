/* Loops with no way out. */
#pragma once

#include "check/symbolic/question.h"

/* Reports W5013 for each loop that some route enters and can never leave. */
void prove_loops_can_end(Prover *prover);

/* Whether the loop is left. Given a condition, it is as good to come to the head with that true. */
Query query_to_leave(Prover *prover, uint32_t head, IndexList exits, bool is_pessimist);
/* Widens that query up to so many times. False if every state at the head succeeds; otherwise
 * `trapped->states` are the others, if it is not NULL. A pessimist's are all that may be trapped,
 * and an optimist's are trapped for certain. */
bool find_trapped_states(Prover *prover, Query *leaving, int rounds, Query *trapped);
