/* Where a game's system code begins. */
#pragma once

#include "vm/program.h"

/* The game's own `fn main`, or else `std::standard::system`. NULL if the program was compiled
 * without either. */
const Function *program_main(const Program *program);
