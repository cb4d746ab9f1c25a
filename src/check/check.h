/* The proofs about a compiled story. */
#pragma once

#include "story/runtime.h"

/* What the shape of the code alone shows: E3005, E5001 and E5002. It is quick, and it accepts a
 * program that had errors. */
void check_termination(const Program *program, Diagnostics *diags);

typedef struct {
    Runtime *runtime;
    Diagnostics *diags;
    uint32_t state_cap, screen_cap;
    bool wants_keyframes;
} CheckDesc;

/* Visits every state of a program that has no errors, one by one: E5003 to W5009, W5011, and any
 * fault that the story or a render can meet. */
void check_by_enumeration(const CheckDesc *desc);
