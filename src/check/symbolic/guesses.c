#include "check/symbolic/guesses.h"

enum {
    NARROW_DOMAIN = 16,
    MANY_WRITES = 16,
    VARIABLES_PER_OPTION = 4,
    SCANNED_PER_OPTION = 2000,
    SCANNED_FOR_COPIES = 12
};

static void track_written_under(const Model *model, Query *query, uint32_t option) {
    Placement place = model->places[option];
    uint32_t limit = query->tracked.count + VARIABLES_PER_OPTION;
    for (uint32_t order = place.order;
         order < MIN(place.order_end, place.order + SCANNED_PER_OPTION); order++) {
        const Node *node = &model->nodes.items[model->by_order[order]];
        for (uint32_t i = 0; node->kind == NODE_ASSIGN && i < node->assignments.count &&
                             query->tracked.count < limit;
             i++) {
            uint32_t variable = node->assignments.items[i].variable;
            if (is_in_state(model, query->goal, variable))
                query_track(query, model->variables.items[variable].term);
        }
    }
}

/* As in `let way = choice!{...}; WAY = way; match way {...}`. */
static void track_copies(const Model *model, Query *query, uint32_t branch) {
    for (uint32_t at = branch, left = SCANNED_FOR_COPIES; at && left;
         at = model->nodes.items[at].previous, left--) {
        if (model->nodes.items[at].kind != NODE_ASSIGN) continue;
        LIST_EACH (assignment, model->nodes.items[at].assignments) {
            if (assignment->term->kind == TERM_VARIABLE &&
                list_holds(&query->tracked, assignment->term->number))
                query_track(query, model->variables.items[assignment->variable].term);
        }
    }
}

void guess_variables(const Model *model, Query *query) {
    Map seen = {0};
    LIST_EACH (write, query->writes) {
        for (uint32_t guard = model->places[write->node].guard;
             guard != NO_NODE && guard > query->floor && !map_get(&seen, guard);
             guard = model->places[model->nodes.items[guard].previous].guard) {
            const Node *node = &model->nodes.items[guard];
            map_put(&seen, guard, 1);
            if (node->kind != NODE_ASSUME) continue;
            query_track(query, node->term);
            track_copies(model, query, guard);
            for (uint32_t i = 0; i < model->places[node->previous].successor_count &&
                                 !map_get(&seen, map_pair(1, node->previous));
                 i++) {
                track_written_under(model, query, successors_of(model, node->previous)[i]);
            }
            map_put(&seen, map_pair(1, node->previous), 1);
        }
    }
    map_free(&seen);
}

void drop_wide_variables(Model *model, Query *query) {
    uint32_t kept = 0;
    LIST_EACH (variable, query->tracked) {
        if (variable_find_domain(model, *variable) &&
            model->variables.items[*variable].domain.count <= NARROW_DOMAIN)
            query->tracked.items[kept++] = *variable;
    }
    query->tracked.count = kept;
}

bool is_refuted_by_habit(Prover *prover, Query *query) {
    if (query->writes.count < MANY_WRITES) return false;
    IndexList guessed = query->tracked;
    query->tracked = (IndexList){0};
    LIST_EACH (variable, guessed) {
        if (prover->model.variables.items[*variable].writers.count >=
            query->writes.count / MANY_WRITES * 2)
            LIST_PUSH(query->tracked, *variable);
    }
    bool is_refuted = query->tracked.count < guessed.count && query_is_refuted(prover, query, 1);
    LIST_FREE(query->tracked);
    query->tracked = guessed;
    return is_refuted;
}
