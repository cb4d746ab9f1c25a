/* What the operating system knows about the person at the machine. */
#pragma once

#include "base/memory.h"

/* The folder for one game's saves and settings, which it makes. NULL if there is no such place. */
const char *user_data_folder(Arena *arena, const char *game_name);
/* BCP 47 tags, the favourite first, and then NULL. */
const char *const *user_languages(Arena *arena);
