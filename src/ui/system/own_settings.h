/* What the settings page shows of the game's own settings, for those who translate it. */
#pragma once

#include "vm/program.h"

typedef LIST(Str) TitleList;

/* The words that the page makes up for the function, if it is such a setting. */
TitleList system_setting_titles(const Function *function, Arena *arena);
