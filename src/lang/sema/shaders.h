/* The part of `asset` that is particular to shaders. */
#pragma once

#include "lang/sema/checker.h"

/* Gives `ir`, whose type is a shader's, its value. A game's own file has been located. */
void resolve_shader(Checker *c, Ir *ir, const Asset *asset);
