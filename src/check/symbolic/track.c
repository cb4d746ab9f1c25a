#include "check/symbolic/track.h"

void track_destroy(Track *track) {
    LIST_FREE(track->values);
    route_free(&track->route);
    LIST_FREE(track->options);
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
    while (track->footprints.count > track->footprint_at[node]) {
        Footprint later = LIST_POP(track->footprints);
        track->footprint_at[later.node] = later.replaced;
    }
    while (track->changes.count > print.changes) {
        Change change = LIST_POP(track->changes);
        track->values.items[change.variable] = change.before;
    }
    track->route.decisions.count = print.decisions;
    track->options.count = print.options;
    track->route.arguments = print.arguments;
    memcpy(track->hashes, print.hashes, sizeof print.hashes);
    track->shown.count = print.shown;
}

static void add_footprint(Track *track, uint32_t node, uint32_t shown) {
    LIST_PUSH(track->footprints, (Footprint){node,
                                             track->changes.count,
                                             track->route.decisions.count,
                                             track->options.count,
                                             shown,
                                             track->footprint_at[node],
                                             track->route.arguments,
                                             {track->hashes[0], track->hashes[1]}});
    track->footprint_at[node] = track->footprints.count;
}

void track_pass(Track *track, const Model *model, uint32_t node) {
    if (!track->footprint_at[node] && can_be_floor(model, node))
        add_footprint(track, node, track->shown.count);
    if (model->nodes.items[node].kind == NODE_STEP)
        LIST_PUSH(track->shown, (Showing){node, track->changes.count, (uint32_t)track->hashes[0]});
}

void track_start_over(Track *track, const Model *model, uint32_t node) {
    add_footprint(track, node, track->shown.count - (model->nodes.items[node].kind == NODE_STEP));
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
        bool is_local = model->variables.items[change->variable].term->mentions & MENTIONS_LOCAL;
        if (after != change->before)
            track->hashes[is_local] += hash_variable(change->variable, after) -
                                       hash_variable(change->variable, change->before);
    }
}

void track_decide(Track *track, const Model *model, uint32_t option) {
    const Node *fork = &model->nodes.items[model->nodes.items[option].previous];
    uint64_t answer = model->nodes.items[option].answer;
    LIST_PUSH(track->options, option);
    Route *route = &track->route;
    if (fork->site == FORK_ENTRY)
        route->entry = &model->terms.vm->program.entries.items[answer];
    else if (fork->site == FORK_ARGUMENT)
        route->arguments += answer;
    else
        LIST_PUSH(route->decisions, (Decision){fork->site, answer});
    LIST_PUSH(track->shown, (Showing){.node = NO_NODE});
}

Route track_route(const Track *track, const Model *model, uint32_t node) {
    const Node *last = &model->nodes.items[node];
    Route route = route_copy(&track->route);
    route.site = last->kind == NODE_STEP || last->kind == NODE_GOAL ? last->site : ROUTE_OPEN;
    for (uint32_t i = track->shown.count; i-- > 0 && track->shown.items[i].node != NO_NODE;)
        route.visits += model->nodes.items[track->shown.items[i].node].site == route.site;
    return route;
}
