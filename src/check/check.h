/* The proofs about a compiled story. */
#pragma once

#include "story/runtime.h"

/* What the shape of the code alone shows: E3005, E5001 and E5002. It is quick, and it accepts a
 * program that had errors. */
void check_termination(const Program *program, Diagnostics *diags);

typedef enum {
    CHECKER_AUTOMATIC, /* Whichever can decide. */
    CHECKER_ENUMERATING,
    CHECKER_SYMBOLIC,
} CheckerKind;

typedef struct {
    Runtime *runtime;
    Diagnostics *diags;
    uint32_t state_cap, screen_cap;
    bool wants_keyframes, wants_saturation;
    CheckerKind checker;
    /* If given, it is called often, with what is being done and how far that has got. */
    void (*on_progress)(const char *task, uint32_t done, uint32_t total);
} CheckDesc;

/* Proves a program that has no errors: E5003 to W5016, and any fault that the story or a
 * render can meet. False if something that could be an error is left unproved. */
bool check_story(const CheckDesc *desc);
