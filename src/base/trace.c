#include "base/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void trace_detail(const char *event, Str detail) {
    static bool has_looked;
    static FILE *file;
    if (!has_looked) {
        const char *path = getenv("BUTAI_TRACE");
        file = path && *path ? fopen(path, "a") : NULL;
        has_looked = true;
    }
    if (!file) return;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    fprintf(file, "%lld.%06ld %s %.*s\n", (long long)now.tv_sec, now.tv_nsec / 1000, event,
            STR_ARG(detail));
    fflush(file);
}
