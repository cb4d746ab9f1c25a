#include "check/symbolic/steer.h"

enum { HOPS_PER_NODE = 6, FIELDS_PER_NODE = 4 };
enum { BLAMED_LIMIT = 16, NODES_PER_NODE = 40, SPARE_NODES = 200000, APPROACH_ATTEMPTS = 6 };

typedef struct {
    Prover *prover;
    uint32_t start;
    uint32_t goal; /* May be NO_NODE. */
    bool wants_any_step;
    uint32_t first, last; /* To leave these nodes is to have missed the goal. */
    const Slice *slice;   /* May be NULL. */
    Steering steering;
    Chooser chooser;        /* May be zero. */
    uint32_t wanders_until; /* Up to this node it chooses at random, by `salt`. */
    uint64_t salt;
    uint32_t at;
    int64_t left; /* In nodes. */
    Map visits;   /* To each fork. */
    uint32_t recent[BLAMED_LIMIT];
    uint32_t recent_count;
} Run;

static const SliceNode *sliced(const Run *run, uint32_t node) {
    return run->slice ? slice_find(run->slice, node) : NULL;
}

static bool is_true(const Run *run, const Term *term, bool truth) {
    return term_evaluate(&run->prover->model.terms, term, run->prover->track.values.items) ==
           value_from_int(truth);
}

static bool holds(const Run *run, uint32_t assumption) {
    const Node *node = &run->prover->model.nodes.items[assumption];
    return is_true(run, node->term, node->truth);
}

/* How soon the current state joined the node's set, if it did. */
static uint64_t rank(const Run *run, const SliceNode *node) {
    uint32_t low = 0;
    for (uint32_t high = node->history.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (bdd_holds(&run->slice->bdds, node->history.items[middle].states, run->steering.target))
            high = middle;
        else
            low = middle + 1;
    }
    return low < node->history.count ? node->history.items[low].time : OPTION_REFUSED;
}

/* Where the slice has no view, heads for the goal or else an ending, and wanders if that has led
 * back here. Both runs of a comparison choose alike, so that they differ no more than they must. */
static uint64_t cost_of(const Run *run, uint32_t option, uint64_t visits) {
    const Model *model = &run->prover->model;
    uint32_t fork = model->nodes.items[option].previous;
    if (run->chooser.cost)
        return run->chooser.cost(run->chooser.context, option, run->prover->track.values.items);
    if (sliced(run, option)) return rank(run, sliced(run, option));
    const Map *detour = run->steering.detour;
    bool is_on_the_way = run->goal != NO_NODE && dominates(model, option, run->goal);
    if (!visits && (is_on_the_way || (detour && map_get(detour, fork) == option))) return 0;
    if (visits || fork < run->wanders_until)
        return 1 + hash_mix(visits + run->salt, option) % UINT32_MAX;
    return 1 + (uint64_t)model->places[option].distance;
}

static uint32_t pick_option(Run *run, uint32_t fork) {
    const Model *model = &run->prover->model;
    const uint32_t *options = successors_of(model, fork);
    if (!run->chooser.cost && sliced(run, options[0])) {
        slice_encode(run->slice, run->prover->track.values.items, run->steering.target);
        run->left -= run->slice->fields.count / FIELDS_PER_NODE;
    }
    /* Outside a loop it cannot come back. */
    bool counts = model->places[fork].loop != NO_NODE && !run->chooser.cost;
    uint64_t visits = counts ? map_get(&run->visits, fork) : 0;
    if (counts) map_put(&run->visits, fork, visits + 1);
    uint32_t best = NO_NODE;
    uint64_t best_cost = OPTION_REFUSED;
    for (uint32_t i = 0; i < model->places[fork].successor_count; i++) {
        uint64_t cost = cost_of(run, options[i], visits);
        if (cost >= best_cost || !holds(run, options[i])) continue;
        best = options[i];
        best_cost = cost;
    }
    return best;
}

static uint32_t next_node(Run *run, uint32_t at) {
    const Model *model = &run->prover->model;
    const Node *node = &model->nodes.items[at];
    const uint32_t *successors = successors_of(model, at);
    uint32_t count = model->places[at].successor_count;
    if (!count || node->kind > NODE_BRANCH) return count ? successors[0] : NO_NODE;
    uint32_t next = node->kind == NODE_FORK ? pick_option(run, at) : NO_NODE;
    for (uint32_t i = 0; node->kind == NODE_BRANCH && i < count && next == NO_NODE; i++) {
        if (holds(run, successors[i])) next = successors[i];
    }
    if (next == NO_NODE) return next;
    /* The way out of a choice with no arms is no decision. */
    if (node->kind == NODE_FORK && model->nodes.items[next].truth)
        track_decide(&run->prover->track, model, next);
    if (node->kind == NODE_FORK && run->chooser.take) run->chooser.take(run->chooser.context, next);
    if (!sliced(run, next)) run->recent[run->recent_count++ % BLAMED_LIMIT] = next;
    return next;
}

static bool has_arrived(const Run *run) {
    const Slice *slice = run->slice;
    if (!slice || run->chooser.cost)
        return !run->chooser.accepts ||
               run->chooser.accepts(run->chooser.context, run->prover->track.values.items);
    slice_encode(slice, run->prover->track.values.items, run->steering.target);
    return bdd_holds(&slice->bdds, slice->goal, run->steering.target) &&
           is_true(run, slice->query->condition, true);
}

static bool run_to_goal(Run *run) {
    Model *model = &run->prover->model;
    Track *track = &run->prover->track;
    Findings *findings = run->prover->findings;
    /* However little work is left, it may go straight through. */
    int64_t length = run->last - run->first;
    int64_t per_node = 1 + (run->slice ? run->slice->fields.count / FIELDS_PER_NODE : 0);
    int64_t allowed = 2 * MAX(run->prover->work, 0) + MIN(per_node, NODES_PER_NODE) * length;
    if (!run->chooser.is_patient) allowed = MIN(allowed, length * NODES_PER_NODE + SPARE_NODES);
    /* A query's own writes may be at any node. */
    bool may_hop = !run->slice || !run->slice->query->writes.count;
    run->left = allowed;
    int64_t hopped = 0;
    bool arrives = false;
    hops_begin_run(&run->prover->hops, model);
    for (uint32_t at = run->start; at >= run->first && at <= run->last && run->left > 0;
         at = next_node(run, at), run->left--) {
        if (may_hop) {
            at = hops_take(&run->prover->hops, model, at, run->goal, track->values.items, &hopped);
            run->left -= hopped / HOPS_PER_NODE;
            hopped %= HOPS_PER_NODE;
        }
        const Node *node = &model->nodes.items[run->at = at];
        const SliceNode *extra = sliced(run, at);
        track_pass(track, model, at);
        if (node->kind == NODE_STEP) {
            run->prover->steps_found += findings->steps[node->site] != REACH_SOMETIMES;
            findings->steps[node->site] = REACH_SOMETIMES;
        }
        if (node->kind == NODE_ENTER) findings->scenes[node->site] = REACH_SOMETIMES;
        arrives =
            run->wants_any_step ? node->kind == NODE_STEP : at == run->goal && has_arrived(run);
        if (arrives) break;
        if (node->kind == NODE_ASSIGN)
            track_assign(track, model, node->assignments.items, node->assignments.count);
        /* What the query adds is never at the same node as the model's own assignments. */
        else if (extra)
            track_assign(track, model, extra->assignments.items, extra->assignments.count);
    }
    run->prover->work -= (allowed - run->left) / 2;
    map_free(&run->visits);
    return arrives;
}

static bool run_from_start(Run *run) {
    track_rewind(&run->prover->track, &run->prover->model, run->start);
    return run_to_goal(run);
}

/* After a miss it backs up, further each time, and takes other ways as far as it had got. */
bool approach(Prover *prover, uint32_t node) {
    const Model *model = &prover->model;
    const Track *track = &prover->track;
    Run run = {.prover = prover, .start = node, .goal = node, .last = window_end(model, 0, node)};
    while (!track_has_passed(track, run.start)) run.start = model->nodes.items[run.start].previous;
    for (uint32_t attempt = 0; !run_from_start(&run); attempt++) {
        if (attempt == APPROACH_ATTEMPTS) return false;
        uint32_t back = MIN(8u << 2 * attempt, track->footprints.count);
        run.start = track->footprints.items[track->footprints.count - back].node;
        run.wanders_until = run.at;
        run.salt = hash_mix(run.salt + 1, node);
    }
    return true;
}

static Run run_through(const Slice *slice) {
    const Query *query = slice->query;
    return (Run){.prover = slice->prover,
                 .start = query->floor,
                 .goal = query->goal,
                 .first = query->floor,
                 .last = window_end(&slice->prover->model, query->floor, query->goal),
                 .slice = slice};
}

bool steer_slice_by_cost(const Slice *slice, Chooser chooser) {
    Run run = run_through(slice);
    run.chooser = chooser;
    return run_from_start(&run);
}

bool steer(const Slice *slice, Steering steering) {
    Run run = run_through(slice);
    run.steering = steering;
    if (run_from_start(&run)) return true;
    for (uint32_t i = 0; steering.blamed && i < MIN(run.recent_count, BLAMED_LIMIT); i++)
        LIST_PUSH(*steering.blamed, run.recent[i]);
    return false;
}

uint32_t steer_to_next_step(Prover *prover, uint32_t node) {
    Run run = {.prover = prover,
               .start = node,
               .goal = NO_NODE,
               .wants_any_step = true,
               .last = prover->model.nodes.count};
    return run_to_goal(&run) ? run.at : NO_NODE;
}

bool steer_by_cost(Prover *prover, uint32_t start, uint32_t goal, Chooser chooser) {
    const Model *model = &prover->model;
    return run_from_start(
        &(Run){.prover = prover,
               .start = start,
               .goal = goal,
               .first = goal == NO_NODE ? 0 : start,
               .last = goal == NO_NODE ? model->nodes.count : window_end(model, start, goal),
               .chooser = chooser});
}
