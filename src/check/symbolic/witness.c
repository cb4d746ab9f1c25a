#include "check/symbolic/witness.h"

#include "check/symbolic/balance.h"
#include "check/symbolic/steer.h"

enum { DIFFERENCES_TAKEN = 8, BALANCING_ROUNDS = 3 };

/* The variables of the state in which the two runs ended differently, the latest first. */
static void list_differences(const Prover *prover, uint32_t goal, IndexList *differences) {
    differences->count = 0;
    for (uint32_t i = prover->model.variables.count; i-- > 0;) {
        if (prover->run_values[0].items[i] != prover->run_values[1].items[i] &&
            is_in_state(&prover->model, goal, i))
            LIST_PUSH(*differences, i);
    }
}

/* The steps since the compared part took the value that it has on the track, the latest first. Only
 * in a loop can those lie after the goal, and only they are listed. */
static void list_suspects(const Prover *prover, const Query *query, ShowingList *suspects) {
    suspects->count = 0;
    const Track *track = &prover->track;
    ExtraWrite first = query->writes.items[0];
    uint32_t end = window_end(&prover->model, first.node, query->goal);
    uint32_t changes = track->changes.count;
    for (uint32_t i = track->shown.count; end > query->goal && i-- > 0;) {
        Showing step = track->shown.items[i];
        if (step.node == NO_NODE) continue;
        if (step.node <= first.node || step.node > end) return;
        if (step.node > query->goal) LIST_PUSH(*suspects, step);
        while (changes > step.changes) {
            Change change = track->changes.items[--changes];
            if (change.variable == first.assignment.variable &&
                change.before != track->values.items[change.variable])
                return;
        }
    }
}

void witness_keep_run(Prover *prover, Query *query, Witness *witness, int i) {
    const Track *track = &prover->track;
    witness->routes[i] = track_route(track, &prover->model, query->goal);
    list_suspects(prover, query, &query->suspects[i]);
    LIST_RESERVE(prover->run_values[i], track->values.count + 1);
    memcpy(prover->run_values[i].items, track->values.items, track->values.count * sizeof(Value));
}

static bool run_pair(const Slice *slice, Query *query, Witness *witness, Detours *detours) {
    for (int i = 0; i < 2; i++) {
        route_free(&witness->routes[i]);
        if (!steer(slice, (Steering){witness->targets[i], &detours->options[i], &witness->blamed}))
            return false;
        witness_keep_run(slice->prover, query, witness, i);
    }
    return true;
}

/* Two runs that end in different states show which variables the comparison was missing. If those
 * are counters, evening them out on the way is far cheaper than tracking them. */
static bool find_pair(const Slice *slice, Query *query, Witness *witness) {
    Detours detours = {0};
    IndexList differences = {0};
    bool found = false;
    for (int round = 0; run_pair(slice, query, witness, &detours); round++) {
        list_differences(slice->prover, query->goal, &differences);
        found = !differences.count;
        if (found || round == BALANCING_ROUNDS || !plan_detours(slice, differences, &detours))
            break;
    }
    for (uint32_t i = 0, taken = 0; i < differences.count && taken < DIFFERENCES_TAKEN; i++) {
        taken += track_if_new(slice, query, differences.items[i]);
        witness->has_widened |= taken;
    }
    for (int i = 0; i < 2; i++) {
        map_free(&detours.options[i]);
        if (!found) route_free(&witness->routes[i]);
    }
    LIST_FREE(differences);
    return found;
}

bool witness_find(const Slice *slice, Query *query, Witness *witness) {
    witness->blamed.count = 0;
    if (query->varying) return find_pair(slice, query, witness);
    if (!steer(slice, (Steering){.target = witness->targets[0], .blamed = &witness->blamed}))
        return false;
    if (witness->routes)
        witness->routes[0] = track_route(&slice->prover->track, &slice->prover->model, query->goal);
    return true;
}
