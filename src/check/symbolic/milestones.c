#include "check/symbolic/milestones.h"

#include "check/symbolic/demands.h"
#include "check/symbolic/traps.h"

enum {
    ALL_WORK = 30000000,
    MILESTONE_WORK = 1000000,
    MILESTONE_ROUNDS = 4,
    FEW_WRITERS = 32,
    BLOCK_LIMIT = 400
};

typedef struct {
    uint32_t variable;
    Value value;
    uint32_t tried_at;    /* The time of the last attempt, or 0. */
    IndexList waiting_on; /* The variables that it tracked. */
} Milestone;

typedef struct {
    Prover *prover;
    Model *model;
    uint32_t head;
    IndexList exits;
    LIST(Milestone) milestones;
    /* By variable. */
    NumberRange *assumed;
    uint32_t *changed_at;
    Value *values;
    uint32_t time;
    Map counted; /* The nodes whose gains some milestone has been credited with. */
} Climb;

static const Term *written_at(const Model *model, uint32_t writer, uint32_t variable) {
    LIST_EACH (assignment, model->nodes.items[writer].assignments) {
        if (assignment->variable == variable) return assignment->term;
    }
    return NULL;
}

static IndexList writers_in_loop(const Climb *c, uint32_t variable) {
    const IndexList *all = &c->model->variables.items[variable].writers;
    if (!all->items) return (IndexList){0};
    uint32_t first = first_after(all, c->head);
    return (IndexList){all->items + first,
                       first_after(all, c->model->places[c->head].loop_end) - first, 0};
}

static bool keeps_value(Climb *c, uint32_t writer, uint32_t variable, Value value) {
    Model *model = c->model;
    const Term *term = written_at(model, writer, variable);
    Query query = {.goal = writer,
                   .condition =
                       term_equals(&model->terms, model->variables.items[variable].term, value),
                   .floor = c->head};
    query_track(&query, term);
    c->values[variable] = value;
    bool keeps = query.tracked.count <= list_holds(&query.tracked, variable) &&
                 term_evaluate(&model->terms, term, c->values) == value;
    /* Otherwise its tests must keep it from running. */
    keeps = keeps || query_is_refuted(c->prover, &query, MILESTONE_ROUNDS);
    query_free(&query);
    return keeps;
}

static bool add_if_it_stays(Climb *c, uint32_t variable, Value value) {
    IndexList writers = writers_in_loop(c, variable);
    LIST_EACH (writer, writers) {
        if (!keeps_value(c, *writer, variable, value)) return false;
    }
    LIST_PUSH(c->milestones, (Milestone){.variable = variable, .value = value});
    return true;
}

/* The likeliest is whatever is written last, or the bound that a counter heads for. */
static void find_milestone(Climb *c, uint32_t variable) {
    const Shape *shape = c->model->variables.items[variable].shape;
    IndexList writers = writers_in_loop(c, variable);
    for (uint32_t i = writers.count; shape && i-- > 0 && i + FEW_WRITERS >= writers.count;) {
        const Term *term = written_at(c->model, writers.items[i], variable);
        int64_t change;
        if (counts_by(c->model, (Assignment){variable, term}, &change)) {
            add_if_it_stays(c, variable,
                            value_from_int((int64_t)(change < 0 ? shape->low : shape->high)));
            return;
        }
        if (term->kind == TERM_CONSTANT && value_is_int(term->value) &&
            add_if_it_stays(c, variable, term->value))
            return;
    }
}

static bool only_rises(const Model *model, uint32_t counter) {
    LIST_EACH (writer, model->variables.items[counter].writers) {
        int64_t change;
        if (!counts_by(model, (Assignment){counter, written_at(model, *writer, counter)},
                       &change) ||
            change < 0)
            return false;
    }
    return true;
}

static NumberRange first_assumption(const Climb *c, uint32_t index) {
    const Variable *variable = &c->model->variables.items[index];
    return writers_in_loop(c, index).count && only_rises(c->model, index)
               ? (NumberRange){value_int(variable->initial), (int64_t)variable->shape->high}
               : NOT_ASSUMED;
}

static void raise_bound(Climb *c, uint32_t counter, int64_t gain) {
    NumberRange *range = &c->assumed[counter];
    if (!is_assumed(*range)) return;
    range->low = MIN(range->low + gain, range->high);
    c->changed_at[counter] = c->time;
}

/* The one node that gives the variable that value; 0 if there may be more. */
static uint32_t only_giver(const Model *model, const Milestone *milestone) {
    const Variable *variable = &model->variables.items[milestone->variable];
    uint32_t giver = 0;
    LIST_EACH (writer, variable->writers) {
        const Term *term = written_at(model, *writer, milestone->variable);
        if (term->kind == TERM_CONSTANT && term->value != milestone->value) continue;
        if (giver) return 0;
        giver = *writer;
    }
    return variable->initial == milestone->value ? 0 : giver;
}

/* Whoever has passed a milestone has had the gains that lie on one straight stretch with it. That
 * is how a count of finished quests is known to keep up with them. */
static void credit_gains(Climb *c, const Milestone *milestone) {
    const Model *model = c->model;
    uint32_t at = only_giver(model, milestone);
    for (int left = BLOCK_LIMIT; at && left && model->nodes.items[at].kind != NODE_JOIN &&
                                 model->nodes.items[at].kind != NODE_ASSUME;
         left--)
        at = model->nodes.items[at].previous;
    for (int left = 2 * BLOCK_LIMIT; at && left; left--) {
        const Node *node = &model->nodes.items[at];
        for (uint32_t i = 0;
             node->kind == NODE_ASSIGN && !map_get(&c->counted, at) && i < node->assignments.count;
             i++) {
            int64_t gain;
            if (counts_by(model, node->assignments.items[i], &gain) && gain > 0)
                raise_bound(c, node->assignments.items[i].variable, gain);
        }
        map_put(&c->counted, at, 1);
        at = model->places[at].successor_count == 1 ? successors_of(model, at)[0] : 0;
        if (model->nodes.items[at].kind == NODE_JOIN) break;
    }
}

static bool is_worth_trying(const Climb *c, const Milestone *milestone) {
    NumberRange range = c->assumed[milestone->variable];
    if (is_assumed(range) && range.low == range.high) return false;
    LIST_EACH (variable, milestone->waiting_on) {
        if (c->changed_at[*variable] > milestone->tried_at) return true;
    }
    return !milestone->tried_at;
}

static bool try_to_reach(Climb *c, Milestone *milestone) {
    Model *model = c->model;
    NumberRange *range = &c->assumed[milestone->variable];
    NumberRange before = *range;
    *range = NOT_ASSUMED;
    Query query = query_to_leave(c->prover, c->head, c->exits, true);
    query.condition = term_equals(&model->terms, model->variables.items[milestone->variable].term,
                                  milestone->value);
    query.assumed = c->assumed;
    int64_t reserve = work_allow(c->prover, MILESTONE_WORK);
    bool is_reached = !find_trapped_states(c->prover, &query, MILESTONE_ROUNDS, NULL);
    c->prover->work += reserve;
    milestone->tried_at = ++c->time;
    LIST_FREE(milestone->waiting_on);
    milestone->waiting_on = query.tracked;
    query.tracked = (IndexList){0};
    query_free(&query);
    int64_t number = value_int(milestone->value);
    *range = is_reached ? (NumberRange){number, number} : before;
    if (!is_reached) return false;
    c->changed_at[milestone->variable] = c->time;
    credit_gains(c, milestone);
    return true;
}

bool milestones_lead_out(Prover *prover, uint32_t head, IndexList exits) {
    Model *model = &prover->model;
    uint32_t count = model->variables.count;
    Climb c = {prover,
               model,
               head,
               exits,
               .assumed = NEW_ARRAY(NumberRange, count),
               .changed_at = NEW_ARRAY(uint32_t, count),
               .values = NEW_ARRAY(Value, count)};
    int64_t reserve = work_allow(prover, ALL_WORK);
    for (uint32_t variable = 0; variable < count; variable++) {
        c.assumed[variable] = first_assumption(&c, variable);
        if (prover->work > 0) find_milestone(&c, variable);
    }
    prover->work -= count;
    for (bool has_climbed = true; has_climbed;) {
        has_climbed = false;
        LIST_EACH (milestone, c.milestones)
            has_climbed |=
                --prover->work > 0 && is_worth_trying(&c, milestone) && try_to_reach(&c, milestone);
    }
    prover->work += reserve;
    Query leaving = query_to_leave(prover, head, exits, true);
    leaving.assumed = c.assumed;
    reserve = work_allow(prover, MILESTONE_WORK);
    bool leads_out = c.time && !find_trapped_states(prover, &leaving, INT32_MAX, NULL);
    prover->work += reserve;
    query_free(&leaving);
    LIST_EACH (milestone, c.milestones) LIST_FREE(milestone->waiting_on);
    LIST_FREE(c.milestones);
    memory_free(c.assumed);
    memory_free(c.changed_at);
    memory_free(c.values);
    map_free(&c.counted);
    return leads_out;
}
