/* The builtins that belong to the language itself. */
#pragma once

#include "vm/vm.h"

void builtins_register(Vm *vm);
/* True for ARITH_OK; otherwise fails the running fiber. */
bool builtins_check_arithmetic(Vm *vm, ArithStatus status, Rep rep);
