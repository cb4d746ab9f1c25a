/* The game system as a whole: where it begins, and the graph of its modes. */
#pragma once

#include "lang/sema/sema.h"

/* The root's `fn main`, whatever its signature. NULL if it has none. */
Def *find_main(Types *types);
/* The root's function `standard`, if it takes or returns a `Standard`. */
Def *find_customizer(Types *types);
/* Reports either of them if its signature is wrong. */
void check_system_signatures(Types *types);
/* W6001, E6002, E6003 and W6004. The game must be free of errors. */
void check_modes(Sema *sema);
