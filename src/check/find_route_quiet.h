/* Findings for a search for routes. The faults that it meets on the way are for `check` to report.
 */
#pragma once

#include "check/find_route.h"
#include "check/reports.h"

/* It points into itself, so it must stay where it was begun. */
typedef struct {
    Diagnostics unheard;
    CheckDesc desc;
    Findings findings;
} QuietFindings;

static inline Findings *quiet_begin(QuietFindings *quiet, const RouteSearch *search) {
    quiet->unheard = (Diagnostics){.sources = search->sources};
    quiet->desc = (CheckDesc){.runtime = search->runtime, .diags = &quiet->unheard};
    quiet->findings = findings_create(&quiet->desc, false);
    return &quiet->findings;
}

static inline void quiet_end(QuietFindings *quiet) {
    runtime_discard_writes(quiet->desc.runtime);
    arena_destroy(&quiet->findings.arena);
    diag_destroy(&quiet->unheard);
}
