/* The one run through the model, with real values. It remembers its way, so it can be taken back to
 * where it first met a node. Questions come in the order of the story, and each goes on from near
 * where the last left off, rather than from the start. */
#pragma once

#include "check/symbolic/model.h"

/* The lengths of the track's lists on first reaching a node. */
typedef struct {
    uint32_t node, changes, decisions, options, shown;
    uint32_t replaced; /* An earlier footprint at the node, plus one; see track_start_over. */
    uint64_t arguments, hashes[2];
} Footprint;

typedef struct {
    uint32_t variable;
    Value before;
} Change;

/* A step that was passed, or NO_NODE for a decision. */
typedef struct {
    uint32_t node;
    uint32_t changes; /* How many came before it. */
    uint32_t state;   /* Part of the story variables' hash. */
} Showing;

typedef LIST(Showing) ShowingList;

typedef struct {
    ValueList values; /* By variable. */
    /* Of how the story variables differ from their first values, and of how the others do. */
    uint64_t hashes[2];
    Route route;       /* Without its final step. */
    IndexList options; /* The nodes of those decisions, and of the entry and its arguments. */
    LIST(Footprint) footprints;
    uint32_t *footprint_at; /* By node: an index plus one, or 0. */
    LIST(Change) changes;
    ShowingList shown;
} Track;

void track_destroy(Track *track);
/* Goes back to just before the first arrival at a node that it has passed, or to the start. */
void track_rewind(Track *track, const Model *model, uint32_t node);
/* Makes this arrival at the node, rather than the first, the one to go back to. */
void track_start_over(Track *track, const Model *model, uint32_t node);
/* Notes an arrival at a node. */
void track_pass(Track *track, const Model *model, uint32_t node);
void track_assign(Track *track, Model *model, const Assignment *assignments, uint32_t count);
void track_decide(Track *track, const Model *model, uint32_t option);
/* The way so far, to the node at which it stands. Free it. */
Route track_route(const Track *track, const Model *model, uint32_t node);

/* What a variable adds to a hash of the state, which is a sum so that it can follow each change. */
static inline uint64_t hash_variable(uint32_t variable, Value value) {
    return hash_mix(hash_mix(0, variable),
                    value_is_int(value) ? (uint64_t)value : value_hash(value));
}

static inline bool track_has_passed(const Track *track, uint32_t node) {
    return !node || (track->footprint_at && track->footprint_at[node]);
}
