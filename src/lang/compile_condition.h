/* The last stage of a compilation that has a Condition. */
#pragma once

#include "lang/codegen/codegen.h"
#include "lang/compile.h"

/* The game is compiled already, and without errors. */
void compile_condition(Codegen *codegen, Condition *condition);
