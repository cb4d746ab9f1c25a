/* A file seen as memory. Pages are read as they are touched, so a file of any size opens at once.
 */
#pragma once

#include "base/str.h"

/* Returns NULL, or the reason. The file may be renamed or removed meanwhile, but not cut short. */
const char *mapping_open(const char *path, Str *bytes);
/* Lets go of the memory behind part of a mapping. It can still be read, from the file. */
void mapping_release(Str part);
/* Accepts an empty one. */
void mapping_close(Str bytes);
