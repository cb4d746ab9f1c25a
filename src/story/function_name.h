/* Finding a function again in another build. The instances of a generic function share a path, as
 * do the closures of one function, so those are told apart by their code. */
#pragma once

#include "base/wire.h"
#include "vm/vm.h"

/* By its whole path or, if it has moved, by a last segment that only one function has. */
const Function *find_function_named(const Program *program, Str path);

void function_name_write(const Vm *vm, const Function *function, Buffer *out);
/* NULL if it is gone, or cannot be told from its namesakes. */
const Function *function_name_read(const Vm *vm, Wire *wire);
