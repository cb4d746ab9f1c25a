/* A comparison that is refuted shows a part of the screen to follow from some variables. Spelling
 * out how lets the next comparison start there, however long the part has gone without a reset. */
#pragma once

#include "check/symbolic/slice.h"

/* After a refutation: `varying` as a term of as few variables as will do, or NULL if it would be
 * large. The other fields are marked as needless either way. */
const Term *find_formula(Slice *slice);
