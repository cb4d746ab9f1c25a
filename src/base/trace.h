/* A log of when things happen, for measuring the player. If the environment variable BUTAI_TRACE
 * names a file, each event adds a line to it: seconds on the system's monotonic clock, the event,
 * and any detail. Otherwise these do nothing. For the main thread only. */
#pragma once

#include "base/str.h"

void trace_detail(const char *event, Str detail);

static inline void trace(const char *event) {
    trace_detail(event, (Str){"", 0});
}
