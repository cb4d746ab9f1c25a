/* What can be told of a value from the instructions that compute it, without running them. */
#pragma once

#include "story/catalog.h"

/* Zero it and set `catalog`. */
typedef struct {
    Catalog *catalog;
    const Function *function;
    bool *is_target; /* Of each of its instructions; filled on first use. */
    Map blanks;      /* From a line id to its first blank and their count. */
} Sketcher;

/* The value of a register on reaching `pc`, frozen, with VALUE_NONE for any part that is not known
 * and the catalog's blank in such a hole of a text. It adds those to the catalog's `blanks`. */
Value sketch_register(Sketcher *sketcher, const Function *function, uint32_t pc, uint32_t reg);
/* The same for the text that the LINE instruction at `pc` makes. */
Value sketch_text(Sketcher *sketcher, const Function *function, uint32_t pc);
void sketcher_free(Sketcher *sketcher);
