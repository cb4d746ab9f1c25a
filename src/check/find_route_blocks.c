/* Why there is no route: the first test on each way that never lets the player by. */
#include "check/find_route_quiet.h"
#include "check/symbolic/recursion.h"

enum { QUESTION_LIMIT = 64, BLOCK_LIMIT = 8 };

typedef struct {
    Prover prover;
    Blocks blocks;
    int questions;
} Blamer;

static void add_block(Blamer *b, const Node *branch) {
    const Program *program = &b->prover.model.terms.vm->program;
    bool is_arm = branch->kind == NODE_FORK;
    Block block = {is_arm ? program->sites.items[branch->site].span : branch->span, is_arm};
    LIST_EACH (known, b->blocks) {
        if (known->span.start == block.span.start) return;
    }
    if (block.span.start && b->blocks.count < BLOCK_LIMIT) LIST_PUSH(b->blocks, block);
}

/* No route passes the node. Goes up to the last branch that one does reach. */
static void blame(Blamer *b, uint32_t dead) {
    const Node *nodes = b->prover.model.nodes.items;
    for (; dead && nodes[dead].previous && b->questions < QUESTION_LIMIT;
         dead = nodes[dead].previous) {
        const Node *branch = &nodes[nodes[dead].previous];
        if (branch->kind > NODE_BRANCH) continue;
        b->questions++;
        Verdict verdict = ask_whether_reached(&b->prover, nodes[dead].previous, NULL);
        if (verdict == VERDICT_IMPOSSIBLE) continue;
        if (verdict == VERDICT_UNDECIDED || branch->site >= FORK_ENTRY) return;
        if (nodes[dead].kind == NODE_ASSUME) add_block(b, branch);
        for (uint32_t i = 0; nodes[dead].kind == NODE_JOIN && i < nodes[dead].sources.count; i++)
            blame(b, nodes[dead].sources.items[i]);
        return;
    }
}

Blocks find_blocks(const RouteSearch *search, const bool *sites, const Map *spots,
                   const Function *condition) {
    QuietFindings quiet;
    Findings *findings = quiet_begin(&quiet, search);
    Blamer b = {0};
    bool is_built = prover_init(&b.prover, findings, &(Wanted){sites, spots, condition});
    for (uint32_t at = 0; is_built && at < b.prover.model.nodes.count; at++) {
        if (b.prover.model.nodes.items[at].kind == NODE_GOAL) blame(&b, at);
    }
    prover_destroy(&b.prover);
    quiet_end(&quiet);
    return b.blocks;
}
