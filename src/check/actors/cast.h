/* The proofs about actors: E8201, E8203 and E8204. They cost nothing in a game without tasks. */
#pragma once

#include "check/reports.h"

typedef struct Cast Cast;

/* Checks the actors and their tasks, and begins to listen for the orders that the story can give.
 */
Cast *cast_create(const CheckDesc *desc);
/* Once the story has been gone through: proves that no wait lasts for ever, and frees the cast. */
void cast_finish(Cast *cast, Findings *findings);
