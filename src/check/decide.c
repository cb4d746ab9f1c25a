/* Chooses a checker. Enumeration is exact and plain, and settles a small story at once. A larger
 * one goes to the symbolic checker, and back to enumeration, in full, only if that leaves something
 * undecided. A short story can be slow for either and quick for the other, so there each first has
 * a brief turn. */
#include "check/states.h"
#include "check/symbolic/prove.h"

enum { BRIEF_STATE_CAP = 50000 };

static void rule_out_the_rest(uint8_t *reaches, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (reaches[i] == REACH_UNKNOWN) reaches[i] = REACH_NEVER;
    }
}

/* True if it visited every state. */
static bool enumerate(Findings *findings, uint32_t cap) {
    Vm *vm = findings->desc->runtime->vm;
    StateGraph graph = {.findings = findings, .vm = vm};
    states_explore(&graph, cap);
    if (!findings->wants_only_faults) {
        check_screens(&graph);
        check_endings(&graph);
        if (findings->desc->wants_keyframes) check_visited_keyframes(&graph);
    }
    states_destroy(&graph);
    if (graph.is_cut) return false;
    rule_out_the_rest(findings->steps, vm->program.sites.count);
    rule_out_the_rest(findings->scenes, vm->program.functions.count);
    return true;
}

/* True if that leaves nothing undecided. Otherwise the questions are left for the next turn. */
static bool settle_by_enumeration(Findings *findings, uint32_t cap) {
    findings->undecided.count = 0;
    bool is_settled = enumerate(findings, cap) && !findings->undecided.count;
    findings->undecided.count = 0;
    return is_settled;
}

bool decide_story(Findings *findings) {
    const CheckDesc *desc = findings->desc;
    if (desc->checker == CHECKER_ENUMERATING) return enumerate(findings, desc->state_cap);
    /* Even for the symbolic checker, this is what finds each entry's first steps. */
    uint32_t cap = desc->checker == CHECKER_SYMBOLIC ? 1 : MIN(desc->state_cap, QUICK_STATE_CAP);
    if (settle_by_enumeration(findings, cap)) return true;
    bool may_enumerate = desc->checker != CHECKER_SYMBOLIC && cap < desc->state_cap;
    if (prove_story(findings, may_enumerate)) {
        if (settle_by_enumeration(findings, MIN(desc->state_cap, BRIEF_STATE_CAP))) return true;
        prove_story(findings, false);
    }
    if (!findings->undecided.count || !may_enumerate) return false;
    uint32_t questions = findings->undecided.count;
    bool finished = enumerate(findings, desc->state_cap) && findings->undecided.count == questions;
    findings->undecided.count = finished ? 0 : questions;
    return finished;
}
