/* What can fill the blanks of a text. Values are followed back through the bytecode to the
 * constants, variables and draws that they come from. Conditions are ignored, so a value that is
 * listed may never occur. */
#pragma once

#include "story/catalog.h"

typedef struct Fillings Fillings;

Fillings *fillings_create(const Catalog *catalog);
void fillings_destroy(Fillings *fillings);

/* Frozen texts, some of them the catalog's with blanks of their own, and the longest numbers. Empty
 * if nothing is known. `index` counts the entry's blanks. */
ValueList fillings_of(Fillings *fillings, const CatalogEntry *entry, uint32_t index);
