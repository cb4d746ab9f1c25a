#include "check/symbolic/bdd.h"

#include "base/map.h"

enum { FIRST_SIZE = 256, NODE_LIMIT = 6000000, MEMO_MASK_LIMIT = (1 << 17) - 1 };
/* Of the recursion, which takes a level at a time. */
enum { DEPTH_LIMIT = 4000 };

/* For a replacement, `c` is BDD_KEEP and `b` tells one from another. */
typedef struct BddMemo {
    Bdd a, b, c, result;
} BddMemo;

static uint32_t hash_three(uint32_t a, uint32_t b, uint32_t c) {
    return (uint32_t)(hash_mix(map_pair(a, b) * 0x9E3779B97F4A7C15u, c) >> 20);
}

/* A slot holds a node and, above it, a few bits of its hash. Those spare most probes a look at the
 * node, which is seldom in the cache. */
enum { NODE_BITS = 23, NODE_MASK = (1 << NODE_BITS) - 1 };
_Static_assert(NODE_LIMIT <= (int)NODE_MASK, "a slot must hold any node");

/* Its slot, or the empty one where it belongs, which `*tag` is for. */
static Bdd *find_node(const Bdds *bdds, BddNode node, uint32_t *tag) {
    uint32_t at = hash_three(node.level, node.low, node.high);
    for (*tag = at & ~(uint32_t)NODE_MASK;; at++) {
        Bdd *slot = &bdds->unique[at & bdds->mask];
        if (!*slot) return slot;
        if ((*slot ^ *tag) > NODE_MASK) continue;
        const BddNode *known = &bdds->nodes[*slot & NODE_MASK];
        if (known->level == node.level && known->low == node.low && known->high == node.high)
            return slot;
    }
}

/* An arena gives large tables huge pages, which matters where every look is a random one. */
static void resize(Bdds *bdds, uint32_t size) {
    Arena old = bdds->arena;
    bdds->arena = (Arena){0};
    BddNode *nodes = arena_take(&bdds->arena, sizeof(BddNode) * size / 4 * 3);
    for (Bdd bdd = 0; bdd < bdds->count; bdd++)
        nodes[bdd] = bdd > BDD_TRUE ? bdds->nodes[bdd] : (BddNode){.level = BDD_LEAF};
    arena_destroy(&old);
    bdds->nodes = nodes;
    bdds->mask = size - 1;
    bdds->unique = ARENA_ARRAY(&bdds->arena, Bdd, size);
    bdds->memos = ARENA_ARRAY(&bdds->arena, BddMemo, (bdds->mask & MEMO_MASK_LIMIT) + 1);
    for (Bdd bdd = BDD_TRUE + 1; bdd < bdds->count; bdd++) {
        uint32_t tag;
        Bdd *slot = find_node(bdds, bdds->nodes[bdd], &tag);
        *slot = tag | bdd;
    }
}

void bdds_init(Bdds *bdds, int64_t work) {
    *bdds = (Bdds){.count = BDD_TRUE + 1, .work = work};
    resize(bdds, FIRST_SIZE);
}

void bdds_destroy(Bdds *bdds) {
    arena_destroy(&bdds->arena);
    *bdds = (Bdds){0};
}

Bdd bdd_node(Bdds *bdds, uint32_t level, Bdd low, Bdd high) {
    if (low == high) return low;
    BddNode node = {level, low, high};
    uint32_t tag;
    Bdd *slot = find_node(bdds, node, &tag);
    if (*slot) return *slot & NODE_MASK;
    if (bdds->count >= NODE_LIMIT) {
        bdds->work = -1;
        return BDD_FALSE;
    }
    Bdd added = bdds->count;
    *slot = tag | added;
    bdds->nodes[bdds->count++] = node;
    if (bdds->count > bdds->mask / 4 * 3) resize(bdds, (bdds->mask + 1) * 2);
    return added;
}

static BddMemo *memo_for(const Bdds *bdds, Bdd a, Bdd b, Bdd c) {
    return &bdds->memos[hash_three(a, b, c) & bdds->mask & MEMO_MASK_LIMIT];
}

/* False once the work has run out. Otherwise the caller takes the depth back. */
static bool descend(Bdds *bdds) {
    if (bdds->depth == DEPTH_LIMIT) bdds->work = -1;
    if (--bdds->work < 0) return false;
    bdds->depth++;
    return true;
}

static BddNode split(const Bdds *bdds, Bdd bdd, uint32_t level) {
    return bdds->nodes[bdd].level == level ? bdds->nodes[bdd] : (BddNode){level, bdd, bdd};
}

Bdd bdd_if(Bdds *bdds, Bdd condition, Bdd then, Bdd otherwise) {
    if (then == condition) then = BDD_TRUE;
    if (otherwise == condition) otherwise = BDD_FALSE;
    if (condition == BDD_TRUE || then == otherwise) return then;
    if (condition == BDD_FALSE) return otherwise;
    if (then == BDD_TRUE && otherwise == BDD_FALSE) return condition;
    const BddMemo *memo = memo_for(bdds, condition, then, otherwise);
    if (memo->a == condition && memo->b == then && memo->c == otherwise) return memo->result;
    if (!descend(bdds)) return BDD_FALSE;
    const BddNode *nodes = bdds->nodes;
    uint32_t level = MIN(nodes[condition].level, MIN(nodes[then].level, nodes[otherwise].level));
    BddNode c = split(bdds, condition, level);
    BddNode t = split(bdds, then, level);
    BddNode o = split(bdds, otherwise, level);
    Bdd low = bdd_if(bdds, c.low, t.low, o.low);
    Bdd result = bdd_node(bdds, level, low, bdd_if(bdds, c.high, t.high, o.high));
    bdds->depth--;
    *memo_for(bdds, condition, then, otherwise) = (BddMemo){condition, then, otherwise, result};
    return result;
}

static Bdd replace(Bdds *bdds, Bdd bdd, const Bdd *by_level, uint32_t count) {
    BddNode node = bdds->nodes[bdd];
    if (node.level >= count) return bdd;
    const BddMemo *memo = memo_for(bdds, bdd, bdds->pass, BDD_KEEP);
    if (memo->a == bdd && memo->b == bdds->pass && memo->c == BDD_KEEP) return memo->result;
    if (!descend(bdds)) return BDD_FALSE;
    Bdd by = by_level[node.level];
    Bdd low = by == BDD_TRUE ? BDD_FALSE : replace(bdds, node.low, by_level, count);
    Bdd high = by == BDD_FALSE ? BDD_FALSE : replace(bdds, node.high, by_level, count);
    Bdd result =
        by == BDD_EITHER
            ? bdd_or(bdds, low, high)
            : bdd_if(bdds, by == BDD_KEEP ? bdd_node(bdds, node.level, BDD_FALSE, BDD_TRUE) : by,
                     high, low);
    bdds->depth--;
    *memo_for(bdds, bdd, bdds->pass, BDD_KEEP) = (BddMemo){bdd, bdds->pass, BDD_KEEP, result};
    return result;
}

Bdd bdd_replace(Bdds *bdds, Bdd bdd, const Bdd *by_level, uint32_t count) {
    bdds->pass++;
    return replace(bdds, bdd, by_level, count);
}

bool bdd_holds(const Bdds *bdds, Bdd bdd, const bool *by_level) {
    while (bdd > BDD_TRUE) {
        BddNode node = bdds->nodes[bdd];
        bdd = by_level[node.level] ? node.high : node.low;
    }
    return bdd == BDD_TRUE;
}

void bdd_pick(const Bdds *bdds, Bdd bdd, bool *by_level) {
    while (bdd > BDD_TRUE) {
        BddNode node = bdds->nodes[bdd];
        by_level[node.level] = node.low == BDD_FALSE;
        bdd = by_level[node.level] ? node.high : node.low;
    }
}
