/* Every way that a segment can go, whatever its variables hold. */
#pragma once

#include "sprite/sprite.h"

/* A place whose `file` is NULL means that there is no such thing, or that the file was too
 * intricate to tell. */
typedef struct {
    bool declares_loop; /* Before its first wait. */
    AsdPlace spin;      /* A loop that it cannot leave, and that has no wait. */
    AsdPlace homeless;  /* A loop from which it can reach neither `home` nor an end. */
    AsdPlace endless;   /* A loop, if it has no way to end by itself. */
} Exploration;

/* `label` is NULL for the top of the file. Problems on the way go to the host's observer. */
Exploration sprite_explore(const SpriteHost *host, SpriteImage *image, const AsdLabel *label,
                           CelRect window);
/* The first field of that, remembered. */
bool sprite_declares_loop(SpriteLibrary *library, SpriteImage *image, const AsdLabel *label);
