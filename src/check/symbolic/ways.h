/* The way by which a tour first came to each node. Where a tour comes back to a state that it has
 * been in, what it did in between is left out, so a way is far shorter than the wandering was. */
#pragma once

#include "check/symbolic/track.h"

typedef struct {
    uint32_t before; /* An index plus one, or 0 at the start. */
    uint32_t option;
} Turning;

/* Zero it. */
typedef struct {
    LIST(Turning) turnings;
    uint32_t *firsts; /* By node: the last turning before it plus two, or 0. */
    /* Of the tour that is being followed. */
    uint32_t latest, kept; /* Its last turning, and the last that some node needs; plus one. */
    uint32_t prints;       /* How many of the track's footprints have been seen. */
    Map visited;           /* By fork and state: `latest` then, plus one. */
} Ways;

void ways_destroy(Ways *ways);
/* Call these as a tour begins, takes each option, and ends. The last gives its whole way, if
 * `way` is not NULL. */
void ways_begin(Ways *ways, const Model *model);
void ways_take(Ways *ways, const Model *model, const Track *track, uint32_t option);
void ways_end(Ways *ways, const Track *track, IndexList *way);
/* Takes in the track as it stands, whatever moved it. */
void ways_adopt(Ways *ways, const Model *model, const Track *track);
/* False if no tour has been there. A way lists its options last first, and may be NULL. */
bool ways_find(const Ways *ways, uint32_t node, IndexList *way);
