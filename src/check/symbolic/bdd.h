/* Binary decision diagrams, after Randal Bryant. A Bdds lives for one question and frees nothing,
 * and it counts its work, so that a question can be given up at the same point on every machine. */
#pragma once

#include "base/list.h"

typedef uint32_t Bdd;
enum { BDD_FALSE, BDD_TRUE };
#define BDD_LEAF UINT32_MAX /* The level of those two. */

typedef struct {
    uint32_t level;
    Bdd low, high;
} BddNode;

typedef struct {
    BddNode *nodes;
    uint32_t count;
    Bdd *unique;
    struct BddMemo *memos;
    uint32_t mask;
    uint32_t pass, depth;
    /* Once it is negative, every result is meaningless. */
    int64_t work;
    Arena arena;
} Bdds;

void bdds_init(Bdds *bdds, int64_t work);
void bdds_destroy(Bdds *bdds);

Bdd bdd_node(Bdds *bdds, uint32_t level, Bdd low, Bdd high);
Bdd bdd_if(Bdds *bdds, Bdd condition, Bdd then, Bdd otherwise);

static inline Bdd bdd_and(Bdds *bdds, Bdd a, Bdd b) {
    return bdd_if(bdds, MIN(a, b), MAX(a, b), BDD_FALSE);
}

static inline Bdd bdd_or(Bdds *bdds, Bdd a, Bdd b) {
    return bdd_if(bdds, MIN(a, b), BDD_TRUE, MAX(a, b));
}

static inline Bdd bdd_not(Bdds *bdds, Bdd a) {
    return bdd_if(bdds, a, BDD_FALSE, BDD_TRUE);
}

#define BDD_KEEP UINT32_MAX
#define BDD_EITHER (UINT32_MAX - 1)

/* Replaces every level at once by a diagram, or keeps it, or lets it be either way. Levels from
 * `count` on are kept. */
Bdd bdd_replace(Bdds *bdds, Bdd bdd, const Bdd *by_level, uint32_t count);
bool bdd_holds(const Bdds *bdds, Bdd bdd, const bool *by_level);
/* Sets the levels on one way to true, low if it can. The diagram must not be false. */
void bdd_pick(const Bdds *bdds, Bdd bdd, bool *by_level);
