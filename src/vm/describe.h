/* Values as people read them. */
#pragma once

#include "vm/program.h"

/* Appends the value as Kagari source would spell it, cutting it short if it is enormous. */
void describe_value(const Program *program, const Shape *shape, Value value, Buffer *out);
