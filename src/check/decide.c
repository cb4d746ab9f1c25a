/* Chooses a checker. Enumeration is exact and plain, and settles a small story at once. A larger
 * one goes to the symbolic checker, and back to enumeration, in full, only if that leaves something
 * undecided. */
#include "check/states.h"
#include "check/symbolic/prove.h"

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

bool decide_story(Findings *findings) {
    const CheckDesc *desc = findings->desc;
    if (desc->checker == CHECKER_ENUMERATING) return enumerate(findings, desc->state_cap);
    /* Even for the symbolic checker, this is what finds each entry's first steps. */
    uint32_t cap = desc->checker == CHECKER_SYMBOLIC ? 1 : MIN(desc->state_cap, QUICK_STATE_CAP);
    if (enumerate(findings, cap) && !findings->undecided.count) return true;
    findings->undecided.count = 0;
    prove_story(findings);
    if (!findings->undecided.count || desc->checker == CHECKER_SYMBOLIC || cap == desc->state_cap)
        return false;
    uint32_t questions = findings->undecided.count;
    bool finished = enumerate(findings, desc->state_cap) && findings->undecided.count == questions;
    findings->undecided.count = finished ? 0 : questions;
    return finished;
}
