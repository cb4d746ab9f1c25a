#include "check/symbolic/track.h"

void track_destroy(Track *track) {
    LIST_FREE(track->values);
    route_free(&track->route);
    LIST_FREE(track->footprints);
    memory_free(track->footprint_at);
    LIST_FREE(track->changes);
    LIST_FREE(track->shown);
}

void track_rewind(Track *track, const Model *model, uint32_t node) {
    if (!track->footprint_at) track->footprint_at = NEW_ARRAY(uint32_t, model->nodes.count);
    /* The parts of the screen become variables only as they are met. */
    while (track->values.count < model->variables.count)
        LIST_PUSH(track->values, model->variables.items[track->values.count].initial);
    if (!track->footprint_at[node]) return;
    Footprint print = track->footprints.items[track->footprint_at[node] - 1];
    while (track->footprint_at[node]) track->footprint_at[LIST_POP(track->footprints).node] = 0;
    while (track->changes.count > print.changes) {
        Change change = LIST_POP(track->changes);
        track->values.items[change.variable] = change.before;
    }
    track->route.decisions.count = print.decisions;
    track->route.arguments = print.arguments;
    track->shown.count = print.shown;
}

void track_pass(Track *track, const Model *model, uint32_t node) {
    if (!track->footprint_at[node] && can_be_floor(model, node)) {
        LIST_PUSH(track->footprints,
                  (Footprint){node, track->changes.count, track->route.decisions.count,
                              track->shown.count, track->route.arguments});
        track->footprint_at[node] = track->footprints.count;
    }
    if (model->nodes.items[node].kind == NODE_STEP)
        LIST_PUSH(track->shown, model->nodes.items[node].site);
}

/* The new values wait in the log until all are worked out. */
void track_assign(Track *track, Model *model, const Assignment *assignments, uint32_t count) {
    Value *values = track->values.items;
    for (uint32_t i = 0; i < count; i++) {
        LIST_PUSH(track->changes,
                  (Change){assignments[i].variable,
                           term_evaluate(&model->terms, assignments[i].term, values)});
    }
    for (uint32_t i = track->changes.count - count; i < track->changes.count; i++) {
        Change *change = &track->changes.items[i];
        Value after = change->before;
        change->before = values[change->variable];
        values[change->variable] = after;
    }
}

void track_decide(Track *track, const Model *model, const Node *fork, uint64_t answer) {
    Route *route = &track->route;
    if (fork->site == FORK_ENTRY)
        route->entry = &model->terms.vm->program.entries.items[answer];
    else if (fork->site == FORK_ARGUMENT)
        route->arguments += answer;
    else
        LIST_PUSH(route->decisions, (Decision){fork->site, answer});
    LIST_PUSH(track->shown, NO_NODE);
}

Route track_route(const Track *track, const Model *model, uint32_t node) {
    const Node *last = &model->nodes.items[node];
    Route route = route_copy(&track->route);
    route.site = last->kind == NODE_STEP || last->kind == NODE_GOAL ? last->site : ROUTE_OPEN;
    for (uint32_t i = track->shown.count; i-- > 0 && track->shown.items[i] != NO_NODE;)
        route.visits += track->shown.items[i] == route.site;
    return route;
}
