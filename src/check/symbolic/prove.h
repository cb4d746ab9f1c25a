/* The symbolic checker: the verdicts of enumeration, without visiting states one by one.
 * docs/architecture.md tells how. */
#pragma once

#include "check/reports.h"

/* Reports each fault that it can confirm, settles which steps and scenes are reached, and leaves
 * the remaining questions in `findings`. With `is_brief` it spends little on a short story, and
 * returns true if that was too little. */
bool prove_story(Findings *findings, bool is_brief);
