/* Runs the story a few steps ahead, down every arm of every choice, and leaves no trace: the
 * playthrough, its variables, its random draws and all that persists are as they were. */
#pragma once

#include "story/story.h"

enum { FORESIGHT_STEPS = 8 };

/* The values last until it returns, and it must not run bytecode. It returns how much work it did,
 * in objects visited, which counts against the walk's budget. */
typedef uint32_t StepVisitor(void *context, const Step *step, Value screen);

/* Visits the steps that can follow the story's, nearest first, for at most a millisecond or two.
 * Without a story, those are the first steps of the default entry. It may collect the heap. */
void foresee(Runtime *runtime, const Story *story, StepVisitor *visit, void *context);
