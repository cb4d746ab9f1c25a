/* Linear invariants of counters, after Michael Karr. They show that two ways through a stretch of
 * the story cannot end in one state, however differently the runs went before it. */
#pragma once

#include "check/symbolic/question.h"

enum { TALLY_LIMIT = 48 };

typedef struct {
    uint32_t of[TALLY_LIMIT]; /* By counter, modulo a prime. */
} Tally;

/* Two runs may be this far apart in their counters, from this node on. */
typedef struct {
    uint32_t since;
    Tally apart;
} Freedom;

typedef LIST(Freedom) Basis;

/* Zero it; it is filled when it is first needed. */
typedef struct {
    bool is_ready;
    IndexList counters;
    Map positions;                     /* By variable: its place among those, plus one. */
    uint32_t exact_until[TALLY_LIMIT]; /* The first node that may clamp or overwrite each. */
    Basis freedoms;                    /* Independent, and in order. */
} Invariants;

void invariants_destroy(Invariants *invariants);
/* For a comparison whose floor sets the part: whether the counters tell apart all the values that
 * it can have at the goal. If so, `query->compared` lists the counters that do. */
bool counters_explain(Invariants *invariants, Prover *prover, Query *query);
