/* Why a file was refused, in words for the game's author. */
#pragma once

#include "base/memory.h"

typedef struct {
    char text[200]; /* A clause, such as "the PNG image is cut short". */
} Problem;

/* Returns false, so that a decoder can report and fail in one statement. */
bool problem_set(Problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
