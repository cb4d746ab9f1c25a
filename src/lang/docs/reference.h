/* The reference of the standard library, as Markdown made from its declarations and comments. */
#pragma once

#include "base/embedded.h"
#include "base/list.h"

/* Every page begins with it. */
#define REFERENCE_NOTICE "<!-- Written by `butai doc` from the comments in std/. -->\n\n"

typedef LIST(EmbeddedFile) PageList;

/* An index, and a page for each module that a game can name. All of it is in the arena. */
PageList reference_pages(Arena *arena);
