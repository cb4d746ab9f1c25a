/* Which values a few story variables can have together after each node, judging by those alone. A
 * story tends to lean on one fact again and again, such as that two flags are never both set. With
 * this, a question that needs the fact does not go back to the start for it. */
#pragma once

#include "check/symbolic/model.h"

enum { GROUP_LIMIT = 6 };

typedef struct Projection {
    uint32_t variables[GROUP_LIMIT], count;
    /* A combination is numbered by its variables' positions, the first being the lowest digit. */
    uint32_t sizes[GROUP_LIMIT], combinations;
    int64_t rent,
        price;       /* The work that it would have saved so far, and must before it is tried. */
    uint32_t *after; /* By node, a set; NULL until it has been worth finding. */
    Interner sets;   /* Each has a bit for each combination. */
} Projection;

typedef LIST(Projection) Projections;

void projections_destroy(Projections *projections);
/* Notes that a question about these variables took so much work, and finds their projection once
 * that has come to what it costs. */
void projections_pay(Projections *projections, Model *model, IndexList variables, int64_t rent);

static inline bool can_occur(const Projection *projection, uint32_t node, uint32_t combination) {
    return projection->sets.strings.items[projection->after[node]].data[combination / 8] >>
               combination % 8 &
           1;
}
