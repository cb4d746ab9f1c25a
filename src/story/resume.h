/* A waiting story by names: where each of its frames is, its live locals, its variables and its
 * screen. Another build goes on from this when the route no longer fits. */
#pragma once

#include "story/anchor.h"
#include "story/story.h"

/* Each is a part of a save. The story must be at a step. */
void resume_write_places(const Story *story, Buffer *out);
void resume_write_locals(const Story *story, Buffer *out);
void resume_write_variables(Runtime *runtime, Buffer *out);
void resume_write_screen(const Story *story, Buffer *out);

/* Where the frames were, outermost first, and where they are in this build. */
typedef struct {
    LIST(Anchor) anchors;
    LIST(const CatalogEntry *) found; /* NULL for one that is gone. */
} SavedPlaces;

/* Free them whether or not this succeeds. */
bool resume_read_places(Runtime *runtime, Str bytes, SavedPlaces *places);
void saved_places_free(SavedPlaces *places);
/* Whether the story's frames, but for the last, are at those places. */
bool story_has_callers(const Story *story, const SavedPlaces *places);

#define STEP_IS_GONE "the saved step is gone"

/* Readies a fiber to evaluate the saved step again. Returns NULL, or what stands in the way, which
 * lasts as long as the arena. Set the story variables first. */
const char *resume_read_locals(Runtime *runtime, const SavedPlaces *places, Str bytes, Fiber *fiber,
                               Arena *arena);
/* Sets every story variable. `lost`, unless it is NULL, gets the indices of those whose saved value
 * did not carry over whole. */
void resume_read_variables(Runtime *runtime, Str bytes, IndexList *lost);
/* Without the parts whose assets are gone. Not rooted. */
Value resume_read_screen(Runtime *runtime, Str bytes);
