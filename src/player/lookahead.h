/* While the player reads, gets ready what the next steps can need: images, sounds and pipelines.
 * It changes when work is done, and never what is seen or heard. */
#pragma once

#include "draw/renderer.h"
#include "player/assets.h"
#include "story/locale.h"
#include "story/story.h"

typedef struct {
    Runtime *runtime;
    const Story *story; /* NULL before a playthrough: then its opening is made ready. */
    Renderer *renderer;
    Assets *assets;
    Locale *locale; /* May be NULL. */
} LookaheadDesc;

/* Call it once for each step, after the step's first picture. It runs bytecode. */
void look_ahead(const LookaheadDesc *desc);
