/* The questions about screens: whether a render can fail, and whether one state can show two. */
#pragma once

#include "check/symbolic/question.h"

void prove_screens(Prover *prover);
