/* The proofs about fields: every spot that a render names exists, and the player can walk to every
 * trigger. */
#pragma once

#include "check/find_route.h"

/* For a story that check_story found no errors in. It costs nothing without fields. */
void check_fields(const RouteSearch *search, Diagnostics *diags);
