/* Checks .asd files, and what renders do with them. */
#pragma once

#include "sprite/library.h"

/* Call it after the story's proofs, which leave in the library the uses that they saw. */
void check_sprites(SpriteLibrary *library, AsdSettings settings, Diagnostics *diags);
