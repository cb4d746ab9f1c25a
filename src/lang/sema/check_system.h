/* What the checker of bodies asks of check_system.c. */
#pragma once

#include "lang/sema/checker.h"
#include "lang/sema/system.h"

/* A call of `nav::start`, whose first argument decides the types of the others. */
Ir *check_nav_start(Checker *c, const Expr *expr, Ir *callee);
/* `standard::customized(s)` is a call of the game's `standard` function, or else just `s`. */
Ir *lower_customized(Checker *c, Ir *call);
