/* Evening out the counters of two runs. Where a choice does nothing but change counters, the runs
 * can take different arms, and each such pair of arms shifts their difference by a known amount. */
#pragma once

#include "check/symbolic/slice.h"

/* For each of the two runs, as in Steering. */
typedef struct {
    Map options[2];
} Detours;

/* The prover's runs ended apart in these variables. Adds detours, at forks that the track has
 * passed and that have none yet, which should bring them together. False if it finds none. */
bool plan_detours(const Slice *slice, IndexList differences, Detours *detours);
