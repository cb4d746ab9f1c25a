/* The strings by which staging names a part of an asset. They are typed as texts, but no player
 * reads them. */
#pragma once

#include "vm/program.h"

/* Adds the hash of each spot and area of the game's maps, and of each label of an .asd file that
 * its code starts. */
void find_asset_keys(const Program *program, Map *keys);
