/* What the checkers find, and the words for it. Both report a fault only on meeting it in the real
 * VM, so they share every message. */
#pragma once

#include "check/check.h"
#include "story/route.h"

typedef enum { REACH_UNKNOWN, REACH_SOMETIMES, REACH_NEVER } Reach;

typedef struct {
    Span span;
    const char *words;
    bool is_about_warning; /* Whatever the answer is, it is no error. */
} Question;

/* Faults go straight to the diagnostics. This holds what can be judged only at the end. */
typedef struct {
    const CheckDesc *desc;
    uint8_t *steps, *scenes; /* A Reach for each site, and for each function. */
    bool wants_only_faults;
    bool story_can_fail; /* Then a step may be dead only because of the fault. */
    LIST(Question) undecided;
    IndexList saturating; /* The starts of the updates that have been seen to saturate. */
    uint8_t *merged;      /* By site: whether a W5004 has been found there. */
    Map keyframes;        /* For each render plus one: 1 if it is a keyframe, 2 if not. */
    Arena arena;
} Findings;

/* Destroy its arena. */
Findings findings_create(const CheckDesc *desc, bool wants_only_faults);

static inline void tell_progress(const Findings *findings, const char *task, uint32_t done,
                                 uint32_t total) {
    if (findings->desc->on_progress) findings->desc->on_progress(task, done, total);
}

void leave_undecided(Findings *findings, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
#define leave_warning_undecided(findings, ...)                                                     \
    (leave_undecided(findings, __VA_ARGS__),                                                       \
     LIST_LAST((findings)->undecided).is_about_warning = true)

/* Attaches a route, and a note of its last choices that begins with `lead`. It replays the route,
 * so the Vm's story variables change. */
void tell_route(const CheckDesc *desc, Diagnostic *diag, const char *lead, const Route *route);

/* These describe the state that the Vm is in, or the fault that it has just met. */
Diagnostic *report_stuck_choice(const CheckDesc *desc, const Site *site);
Diagnostic *report_no_ending(const CheckDesc *desc, const Site *site);
Diagnostic *report_story_fault(Findings *findings);
Diagnostic *report_render_fault(const CheckDesc *desc, const Site *site, uint32_t render);

const char *render_name(const Program *program, uint32_t render, Buffer *space);
