#pragma once

#include "check/symbolic/question.h"

/* Settles each step's and scene's Reach, or leaves a question about it. */
void ask_about_dead_code(Prover *prover);
