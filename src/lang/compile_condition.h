/* The two extra stages of a compilation that has a Condition. */
#pragma once

#include "lang/codegen/codegen.h"
#include "lang/compile.h"

/* The condition as a function, or NULL after a report. It may bring new symbols, so this comes
 * before the stages that size their tables by those. */
const Item *parse_condition(Names *names, Condition *condition);
/* The game is compiled already, and without errors. */
void compile_condition(Codegen *codegen, Condition *condition, const Item *item);
