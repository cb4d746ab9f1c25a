/* A route is enough to reach one step of a playthrough again: nothing else that happened on the way
 * was free to differ. It holds no values, and is valid for the program that it was made with. */
#pragma once

#include "vm/program.h"

/* One thing that the player or chance decided. */
typedef struct {
    uint32_t site;
    uint64_t answer; /* A choice's variant, or which of a draw's outcomes. */
} Decision;

/* As a final site: wherever the story stops after the last decision. */
#define ROUTE_OPEN UINT32_MAX
/* As a decision's site: not known, as in a route that was read from text. */
#define ANY_SITE UINT32_MAX

typedef struct {
    const Entry *entry;
    uint64_t arguments; /* Which value of the entry's tuple. */
    LIST(Decision) decisions;
    uint32_t site, visits;    /* The step, and how often it is shown after the last decision. */
    uint32_t expected_digest; /* Of a route that was read: see route_digest. */
} Route;

Route route_copy(const Route *route);
void route_free(Route *route);
/* Sums up where the decisions are made, so that text need not name each site and yet a route for
 * another version of the game is noticed. Never zero. */
uint32_t route_digest(const Route *route);

/* One word that is safe in a shell, such as `r1/Main/0/1.0.2/88-1/5f3a`. */
void route_format(const Program *program, const Route *route, Buffer *out);
/* Returns NULL, or why the text is not a route of this program. It ignores a schedule.
 * Free the route either way. */
const char *route_parse(const Program *program, Str text, Route *route);
