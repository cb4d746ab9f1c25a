/* The symbolic checker: the verdicts of enumeration, without visiting states one by one.
 * docs/architecture.md tells how. */
#pragma once

#include "check/reports.h"

/* Reports each fault that it can confirm, settles which steps and scenes are reached, and leaves
 * the remaining questions in `findings`. */
void prove_story(Findings *findings);
