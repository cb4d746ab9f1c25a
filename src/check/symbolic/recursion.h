/* How deep to write out the scenes that call themselves. */
#pragma once

#include "check/symbolic/question.h"

/* Builds the prover's model, with each recursion as deep as the story can take it, within limits.
 * False if there is an obstacle. Destroy the prover either way. */
bool prover_init(Prover *prover, Findings *findings, const Wanted *wanted);
/* For a prover with an open cut: tries to go on recursing until the story fails, and reports that.
 */
bool report_endless_recursion(Prover *prover);
