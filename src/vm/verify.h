/* The bytecode verifier. Code that passes cannot leave its function, name anything that does not
 * exist, read a register that some path leaves unset or of another type, loop without spending
 * its budget, or call what its kind may not. */
#pragma once

#include "vm/vm.h"

/* Registers times instructions: it bounds the memory of verifying and of liveness. */
#define FUNCTION_AREA_LIMIT ((uint64_t)1 << 32)

/* On failure, appends the reason to `problem`. */
bool verify_function(const Vm *vm, const Function *function, Buffer *problem);
