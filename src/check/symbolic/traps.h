/* Loops with no way out. */
#pragma once

#include "check/symbolic/question.h"

/* Reports W5013 for each loop that some route enters and can never leave. */
void prove_loops_can_end(Prover *prover);
