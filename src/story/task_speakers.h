/* Who says the lines of each task, as far as the code shows without being run. */
#pragma once

#include "story/sketch.h"

/* By function: the name of the only actor who runs it, or VALUE_NONE. NULL if there are no tasks.
 * Free it. */
Value *find_task_speakers(Sketcher *sketcher);
