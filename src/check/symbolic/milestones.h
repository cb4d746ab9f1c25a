/* A loop that holds a whole game may wait on hundreds of flags, too many to track at once. But most
 * such flags are milestones: values that stay once they are reached. Each is shown by itself to be
 * within the player's reach, given those shown before it, until the way out is. */
#pragma once

#include "check/symbolic/question.h"

/* True if the loop can be left from every state that a route brings to its head. */
bool milestones_lead_out(Prover *prover, uint32_t head, IndexList exits);
