/* Finding and opening a game that `butai build` made. The shipped player has this too. */
#pragma once

#include "cli/command.h"
#include "story/runtime.h"

#define PACK_FILE_NAME "game.pack"
#define FONT_FOLDER_NAME "fonts"
#define PLAYER_FILE_NAME "game"

/* Whether the path is a built game's folder, its player or a pack, rather than a project. */
bool is_built_game(const char *path);
/* Takes any such path, a new Runtime and empty Sources. Prints why, if it fails. */
ExitStatus built_open(const char *path, Runtime *runtime, Sources *sources);
/* What `butai build` copies into every game: the folder `runtime`, beside the running program. */
const char *built_runtime_folder(Arena *arena);
