/* Finding files within a folder, the same way on every file system. */
#pragma once

#include "base/file.h"

/* Whether the file exists and is below the folder once all links are followed. */
bool folder_holds(Arena *arena, const char *folder, const char *file);
/* A normalised relative path as the folder spells it, whatever its letter case and Unicode
 * normalisation. NULL if nothing is there. */
const char *folder_find(Arena *arena, const char *folder, const char *path);
/* The regular files at any depth below `path`, as sorted paths within the folder. Names that begin
 * with a dot are left out, and so are links that lead out of the folder. */
NameList folder_files(Arena *arena, const char *folder, const char *path);
