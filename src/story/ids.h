/* butai.ids, which records the id of each entry of the catalog with the words that it then had.
 * Aligning those with today's words carries ids across edits. An entry that is new gets an id made
 * from its scene and words, so every machine agrees on it before the file does. */
#pragma once

#include "story/runtime.h"

#define IDS_FILE_NAME "butai.ids"

/* Rewrites the project's butai.ids, if that changes it. Returns NULL, or why it could not. */
const char *ids_update(Runtime *runtime);
/* Attaches to the program what a built game needs in place of the file. */
void ids_attach(Runtime *runtime);

/* For runtime_identify. */
void ids_assign(Runtime *runtime);
