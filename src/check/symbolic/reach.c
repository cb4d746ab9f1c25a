/* Works backward from the goal through a slice, with sets of states as diagrams. */
#include "check/symbolic/encode.h"
#include "check/symbolic/formula.h"

/* `changes` is BDD_KEEP at every level, before and after. */
static Bdd states_before(Slice *slice, const SliceNode *node, Bdd after, Bdd *changes) {
    const Node *original = &slice->prover->model.nodes.items[node->node];
    uint32_t count = 0;
    for (int undoing = 0; undoing < 2 && node->assignments.count; undoing++) {
        LIST_EACH (assignment, node->assignments) {
            const Field *field = slice_field(slice, assignment->variable);
            const Bdd *bits = field ? assigned_bits(slice, field, assignment->term) : NULL;
            for (uint32_t bit = 0; bits && bit < field->bit_count; bit++) {
                changes[field->levels[bit]] = undoing ? BDD_KEEP : bits[bit];
                count = MAX(count, field->levels[bit] + 1);
            }
        }
        if (!undoing) after = bdd_replace(&slice->bdds, after, changes, count);
    }
    return original->kind == NODE_ASSUME
               ? bdd_and(&slice->bdds, after,
                         when_it_may_be(slice, original->term, original->truth))
               : after;
}

static Bdd current_states(const SliceNode *node) {
    return node->history.count ? LIST_LAST(node->history).states : BDD_FALSE;
}

static Bdd imported_states(Slice *slice) {
    const Query *query = slice->query;
    Bdd *made = ARENA_ARRAY(&slice->arena, Bdd, query->states.count + 2);
    made[BDD_TRUE] = BDD_TRUE;
    for (uint32_t i = 0; i < query->states.count; i++) {
        BitTest test = query->states.items[i];
        uint32_t level = slice_field(slice, test.variable)->levels[test.bit];
        made[i + 2] = bdd_if(&slice->bdds, bdd_node(&slice->bdds, level, BDD_FALSE, BDD_TRUE),
                             made[test.high], made[test.low]);
    }
    return made[query->states.count + 1];
}

/* For a comparison, the goal copies the state into the twins and the outcome into `varying`. */
static Bdd goal_states(Slice *slice, const OutcomeList *varying) {
    Bdds *bdds = &slice->bdds;
    Bdd goal = when_it_may_be(slice, slice->query->condition, true);
    if (!varying) return bdd_and(bdds, goal, imported_states(slice));
    slice->outcome_count = varying->count;
    slice->varying.bit_count = bits_for(varying->count);
    slice->varying.levels = ARENA_ARRAY(&slice->arena, uint32_t, slice->varying.bit_count);
    for (uint32_t bit = 0; bit < slice->varying.bit_count; bit++)
        give_level(slice, &slice->varying, bit);
    Bdd named = BDD_FALSE;
    for (uint32_t i = 0; i < varying->count; i++)
        named = bdd_or(bdds, named,
                       bdd_and(bdds, varying->items[i].when, field_is(slice, &slice->varying, i)));
    LIST_EACH (field, slice->fields) {
        for (uint32_t bit = 0; field->has_twin && bit < field->bit_count; bit++) {
            Bdd twin = bdd_node(bdds, field->levels[bit] + 1, BDD_FALSE, BDD_TRUE);
            named =
                bdd_and(bdds, named, bdd_node(bdds, field->levels[bit], bdd_not(bdds, twin), twin));
        }
    }
    return bdd_and(bdds, goal, named);
}

/* The story has no faults when a pessimist is asked, so a way into one is never taken. */
static bool ends_in_fault(const Model *model, uint32_t node) {
    return model->places[node].successor_count &&
           model->nodes.items[successors_of(model, node)[0]].kind == NODE_FAULT;
}

/* The player can take a way that is known to be open; failing that, any of the others may be
 * forced. */
static Bdd surely_before_branch(Slice *slice, const SliceNode *branch) {
    const Model *model = &slice->prover->model;
    Bdds *bdds = &slice->bdds;
    Bdd chosen = BDD_FALSE;
    Bdd forced = BDD_TRUE;
    LIST_EACH (successor, branch->successors) {
        const SliceNode *way = &slice->nodes.items[*successor];
        const Node *test = &model->nodes.items[way->node];
        if (ends_in_fault(model, way->node)) continue;
        if (outcomes_of(slice, test->term)) chosen = bdd_or(bdds, chosen, current_states(way));
        forced = bdd_if(bdds, when_it_may_be(slice, test->term, test->truth),
                        bdd_and(bdds, forced, current_states(way)), forced);
    }
    return bdd_or(bdds, chosen, forced);
}

static Bdd states_after(Slice *slice, const SliceNode *node) {
    if (node->is_exit) return BDD_TRUE;
    const Model *model = &slice->prover->model;
    if (slice->query->is_pessimist && model->nodes.items[node->node].kind <= NODE_BRANCH &&
        slice_find(slice, successors_of(model, node->node)[0]))
        return surely_before_branch(slice, node);
    Bdd after = BDD_FALSE;
    LIST_EACH (successor, node->successors)
        after = bdd_or(&slice->bdds, after, current_states(&slice->nodes.items[*successor]));
    return after;
}

/* Later nodes first, going back to the end of a loop whenever its head has gained states. */
static void spread_backward(Slice *slice) {
    Bdd *changes = unchanged_levels(slice);
    uint32_t time = 0;
    slice_find(slice, slice->query->goal)->is_stale = true;
    LIST_EACH (exit, slice->query->exits)
        slice_find(slice, *exit)->is_stale = slice_find(slice, *exit)->is_exit = true;
    for (uint32_t next = slice->nodes.count; next > 0 && --slice->bdds.work >= 0;) {
        SliceNode *node = &slice->nodes.items[--next];
        if (!node->is_stale) continue;
        node->is_stale = false;
        Bdd states = states_before(slice, node, states_after(slice, node), changes);
        if (node->node == slice->query->goal) states = bdd_or(&slice->bdds, states, slice->goal);
        if (states == current_states(node)) continue;
        LIST_ADD(&slice->arena, node->history, (Growth){states, time++});
        LIST_EACH (predecessor, node->predecessors) {
            slice->nodes.items[*predecessor].is_stale = true;
            next = MAX(next, *predecessor + 1);
        }
    }
}

/* The combinations that a projection allows at the floor, of those of its variables that are
 * tracked.
 */
static Bdd projected_states(Slice *slice, const Projection *projection) {
    const Field *fields[GROUP_LIMIT];
    bool is_tracked = false;
    for (uint32_t i = 0; i < projection->count; i++)
        is_tracked |= (fields[i] = slice_field(slice, projection->variables[i])) != NULL;
    if (!is_tracked) return BDD_TRUE;
    Bdd states = BDD_FALSE;
    Map seen = {0};
    slice->bdds.work -= projection->combinations / 16;
    for (uint32_t combination = 0; combination < projection->combinations; combination++) {
        if (!can_occur(projection, slice->query->floor, combination)) continue;
        uint32_t positions[GROUP_LIMIT];
        uint64_t key = 0;
        for (uint32_t i = 0, rest = combination; i < projection->count;
             rest /= projection->sizes[i++]) {
            positions[i] = fields[i] ? rest % projection->sizes[i] : 0;
            key = key * projection->sizes[i] + positions[i];
        }
        if (map_get(&seen, key)) continue;
        map_put(&seen, key, 1);
        Bdd state = BDD_TRUE;
        for (uint32_t i = 0; i < projection->count; i++) {
            if (fields[i])
                state = bdd_and(&slice->bdds, state, field_is(slice, fields[i], positions[i]));
        }
        states = bdd_or(&slice->bdds, states, state);
    }
    map_free(&seen);
    return states;
}

/* What can hold at the goal, in terms of the twins and `varying` alone. */
static Bdd possible_from_start(Slice *slice) {
    Bdd *start = unchanged_levels(slice);
    uint32_t floor = slice->query->floor;
    uint32_t latest = floor ? window_end(&slice->prover->model, 0, floor) : 0;
    Bdd states = current_states(&slice->nodes.items[0]);
    Bdd *known = unchanged_levels(slice);
    Bdd valid = BDD_TRUE;
    LIST_EACH (field, slice->fields) {
        const Variable *variable = variable_of(slice, field);
        bool is_written = first_after(&variable->writers, latest);
        bool is_untouched = variable->shape && !is_written;
        uint32_t position = is_untouched ? position_of(variable, variable->initial) : 0;
        if (is_written && floor && field->bit_count)
            valid = bdd_and(&slice->bdds, valid,
                            field_is_below(slice, field, count_positions(variable)));
        for (uint32_t bit = 0; bit < field->bit_count; bit++) {
            start[field->levels[bit]] = BDD_EITHER;
            if (position) known[field->levels[bit]] = bit_of(field, position - 1, bit);
        }
    }
    LIST_EACH (projection, slice->prover->projections) {
        if (floor && states != BDD_FALSE && projection->after)
            states = bdd_and(&slice->bdds, states, projected_states(slice, projection));
    }
    states =
        bdd_and(&slice->bdds, valid, bdd_replace(&slice->bdds, states, known, slice->level_count));

    return bdd_replace(&slice->bdds, states, start, slice->level_count);
}

static bool find_targets(Slice *slice, Bdd possible, bool *targets[2]) {
    for (int i = 0; i < 2; i++) targets[i] = ARENA_ARRAY(&slice->arena, bool, slice->level_count);
    if (!slice->query->varying) return possible != BDD_FALSE;
    uint32_t outcome_count = slice->outcome_count;
    Bdds *bdds = &slice->bdds;
    const Field *field = &slice->varying;
    Bdd *fixed = unchanged_levels(slice);
    Bdd *states = slice->by_outcome = ARENA_ARRAY(&slice->arena, Bdd, outcome_count);
    for (uint32_t second = 0; second < outcome_count; second++) {
        for (uint32_t bit = 0; bit < field->bit_count; bit++)
            fixed[field->levels[bit]] = bit_of(field, second, bit);
        states[second] = bdd_replace(bdds, possible, fixed, slice->level_count);
        for (uint32_t first = 0; first < second; first++) {
            Bdd both = bdd_and(bdds, states[first], states[second]);
            if (both == BDD_FALSE) continue;
            for (int i = 0; i < 2; i++) {
                bdd_pick(bdds, both, targets[i]);
                for (uint32_t bit = 0; bit < field->bit_count; bit++)
                    targets[i][field->levels[bit]] = bit_of(field, i ? second : first, bit);
            }
            return true;
        }
    }
    return false;
}

Verdict slice_solve(Slice *slice, bool *targets[2]) {
    int64_t budget = MAX(slice->prover->work, 0);
    bdds_init(&slice->bdds, budget);
    order_levels(slice);

    const OutcomeList *varying =
        slice->query->varying ? outcomes_of(slice, slice->query->varying) : NULL;
    if (slice->query->varying && !varying) return VERDICT_UNDECIDED;
    slice->goal = goal_states(slice, varying);
    spread_backward(slice);
    bool found = find_targets(slice, possible_from_start(slice), targets);
    Verdict verdict = slice->bdds.work < 0 ? VERDICT_UNDECIDED
                      : found              ? VERDICT_POSSIBLE
                                           : VERDICT_IMPOSSIBLE;
    if (verdict == VERDICT_IMPOSSIBLE && varying && slice->query->formula)
        *slice->query->formula = find_formula(slice);
    slice->prover->work -= budget - MAX(slice->bdds.work, 0);
    return verdict;
}

bool slice_solve_from(Slice *slice, const Value *values, bool *targets[2]) {
    bool *levels = ARENA_ARRAY(&slice->arena, bool, slice->level_count);
    Bdd *known = unchanged_levels(slice);
    slice_encode(slice, values, levels);
    LIST_EACH (field, slice->fields) {
        for (uint32_t bit = 0; bit < field->bit_count; bit++)
            known[field->levels[bit]] = levels[field->levels[bit]];
    }
    Bdd possible = bdd_replace(&slice->bdds, current_states(&slice->nodes.items[0]), known,
                               slice->level_count);
    return find_targets(slice, possible, targets) && slice->bdds.work >= 0;
}

static uint32_t export_node(const Slice *slice, Bdd bdd, const BitTest *by_level, Map *done,
                            Query *query) {
    if (bdd <= BDD_TRUE || map_get(done, bdd))
        return bdd <= BDD_TRUE ? bdd : (uint32_t)map_get(done, bdd);
    BddNode node = slice->bdds.nodes[bdd];
    BitTest test = by_level[node.level];
    test.low = export_node(slice, node.low, by_level, done, query);
    test.high = export_node(slice, node.high, by_level, done, query);
    LIST_PUSH(query->states, test);
    map_put(done, bdd, query->states.count + 1);
    return query->states.count + 1;
}

bool slice_export_others(Slice *slice, Query *query) {
    Bdds *bdds = &slice->bdds;
    BitTest *by_level = ARENA_ARRAY(&slice->arena, BitTest, slice->level_count);
    Bdd others = bdd_not(bdds, current_states(slice_find(slice, slice->query->goal)));
    LIST_EACH (field, slice->fields) {
        others = bdd_and(bdds, others,
                         field_is_below(slice, field, count_positions(variable_of(slice, field))));
        for (uint32_t bit = 0; bit < field->bit_count; bit++)
            by_level[field->levels[bit]] = (BitTest){.variable = field->variable, .bit = bit};
    }
    if (bdds->work < 0) return slice->query->is_pessimist;
    Map done = {0};
    query->states.count = 0;
    export_node(slice, others, by_level, &done, query);
    map_free(&done);
    return others != BDD_FALSE;
}
