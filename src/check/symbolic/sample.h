/* Showing steps to be reachable by playing, which is cheaper than asking. */
#pragma once

#include "check/reports.h"

/* Plays seeded playthroughs for as long as they show new steps, and reports the faults met. */
void sample_story(Findings *findings);
