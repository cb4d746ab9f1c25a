/* Each part of the screen is asked about by itself, and only where it can have several values.
 * Showing it to be a function of some variables at one step settles every later step until the
 * part or one of those variables is written. */
#include "check/symbolic/merges.h"

#include "check/symbolic/demands.h"
#include "check/symbolic/guesses.h"
#include "check/symbolic/invariants.h"
#include "check/symbolic/part_facts.h"

enum {
    FRESH_START_LIMIT = 8,
    REFERRAL_LIMIT = 100,
    /* Of a part: too few to be worth a formula, and enough for one at the head of their loop. */
    FEW_WRITES = 3,
    MANY_WRITES = 16,
    ONE_VALUE_WORK = 400000,
    SHORT_TURN_WORK = 500000,
};

typedef struct {
    Prover *prover;
    Model *model;
    ScreenFacts facts;
    Invariants invariants;
    Map tried_heads; /* By loop and part. */
    Map referred;    /* By step and part: those that were asked about out of turn. */
    Map reported;    /* By site and part: the value that it was taken to be mended to. */
    Map varied;      /* By screen: the parts that have several values in it. */
    Map settled; /* By site and code: faults of renders that have been reported or given up on. */
} Merges;

static const Site *site_of(const Merges *m, uint32_t step) {
    return &m->model->terms.vm->program.sites.items[m->model->nodes.items[step].site];
}

static void give_up_on_part(Merges *m, uint32_t step, uint32_t part) {
    Buffer name = {0};
    screen_name_part(&m->prover->findings->desc->runtime->stage,
                     m->facts.sets.renders.parts.items[part].address, &name);
    leave_warning_undecided(m->prover->findings, site_of(m, step)->span,
                            "whether %s here depends on the way that led here", name.data);
    buffer_free(&name);
    explain(&m->facts, step, part, (IndexList){0}, NULL);
}

/* Whether it always has the value that was last written. That needs no second run, which is dear
 * where numbers are wide. */
static bool has_one_value(Merges *m, Query *query) {
    Terms *terms = &m->model->terms;
    const Term *shown = query->varying;
    const Term *last = LIST_LAST(query->writes).assignment.term;
    if (last->kind != TERM_CONSTANT) return false;
    int64_t reserve = work_allow(m->prover, ONE_VALUE_WORK);
    query->varying = NULL;
    query->condition =
        term_if(terms, term_equals(terms, shown, last->value), terms->falsehood, terms->truth);
    bool has_one = query_is_refuted(m->prover, query, 1);
    m->prover->work += reserve;
    query->varying = shown;
    query->condition = terms->truth;
    query->compared.count = 0;
    return has_one;
}

static bool is_refuted_at_once(Merges *m, Query *query) {
    bool involves_counter = false;
    LIST_EACH (variable, query->tracked) involves_counter |= is_counter(m->model, *variable);
    return (involves_counter &&
            (counters_explain(&m->invariants, m->prover, query) || has_one_value(m, query))) ||
           is_refuted_by_habit(m->prover, query) ||
           (query->floor && query_is_refuted(m->prover, query, 1));
}

/* `formula` must outlive it. */
static Query compare(Merges *m, uint32_t node, const Term *shown, const Term **formula) {
    Query query = {.goal = node, .condition = m->model->terms.truth, .varying = shown};
    query.floor = add_screen_writes(&m->facts, &query, shown);
    query_track(&query, shown);
    if (!query.writes.count) return query;
    guess_variables(m->model, &query);
    LIST_EACH (write, query.writes) query_track(&query, write->assignment.term);
    if (query.writes.count > FEW_WRITES ||
        query.writes.items[0].assignment.term->kind != TERM_CONSTANT)
        query.formula = formula;
    return query;
}

/* Otherwise each question within a long loop would have to go round it all. */
static void explain_loops(Merges *m, uint32_t head, uint32_t floor, uint32_t part) {
    if (head == NO_NODE || head <= floor || map_get(&m->tried_heads, map_pair(head, part))) return;
    map_put(&m->tried_heads, map_pair(head, part), 1);
    explain_loops(m, m->model->places[head].outer_loop, floor, part);
    const Part *described = &m->facts.sets.renders.parts.items[part];
    uint32_t writes = first_after(&described->writers, m->model->places[head].loop_end) -
                      first_after(&described->writers, head);
    if (writes < MANY_WRITES || known_value(&m->facts, head, part)) return;
    const Term *formula = NULL;
    Query query = compare(m, head, described->variable, &formula);
    if (is_refuted_at_once(m, &query) && formula)
        map_put_pointer(&m->facts.formulas, map_pair(head, part), formula);
    query_free(&query);
}

/* Of the two just compared. To favour one that nothing has set would bring a report at each later
 * place that sets it. */
static const Term *likelier_value(Merges *m, const Term *shown, uint32_t part) {
    Terms *terms = &m->model->terms;
    Value value = term_evaluate(terms, shown, m->prover->run_values[0].items);
    if (value == m->facts.sets.renders.parts.items[part].initial)
        value = term_evaluate(terms, shown, m->prover->run_values[1].items);
    return term_constant(terms, value);
}

/* The value that the part is taken to have, if the step's site has been reported; otherwise NULL.
 */
static const Term *earlier_mending(Merges *m, uint32_t step, uint32_t part) {
    uint32_t site = m->model->nodes.items[step].site;
    const Term *value = map_get_pointer(&m->reported, map_pair(site, part));
    if (value || !m->prover->findings->merged[site]) return value;
    ValueList values = screen_sets_values(&m->facts.sets, step, part);
    bool is_unset = values.items[0] == m->facts.sets.renders.parts.items[part].initial;
    return term_constant(&m->model->terms, values.items[is_unset]);
}

static void mend(Merges *m, uint32_t step, uint32_t part, const Term *value) {
    map_put_pointer(&m->reported, map_pair(m->model->nodes.items[step].site, part), value);
    take_as_mended(&m->facts, step, part, value);
}

static uint32_t count_variables(const Term *term) {
    IndexList variables = {0};
    term_variables(term, &variables);
    uint32_t count = variables.count;
    LIST_FREE(variables);
    return count;
}

/* Not knowing the state at its floor, a formula can need a flag for "not yet changed since", and
 * the next one a second. Going back to the start gets rid of those. */
static void keep_formula(Merges *m, Query *query, uint32_t part) {
    uint32_t before = count_variables(query->writes.items[0].assignment.term);
    if (count_variables(*query->formula) > MAX(before, 1) &&
        m->facts.of_parts[part].fresh_starts++ < FRESH_START_LIMIT) {
        const Term *longer = *query->formula;
        query->floor = 0;
        if (!query_is_refuted(m->prover, query, 1) || !*query->formula) *query->formula = longer;
    }
    map_put_pointer(&m->facts.formulas, map_pair(query->goal, part), *query->formula);
    query->compared.count = 0;
    term_variables(*query->formula, &query->compared);
}

/* Goes back no further than an explanation that has no formula. */
static bool extend_explanation(Merges *m, uint32_t step, uint32_t part, const Term *shown) {
    const Explanation *lasting = lasting_explanation(&m->facts, step, part);
    if (!lasting || known_value(&m->facts, lasting->step, part)) return false;
    Explanation earlier = *lasting;
    m->facts.stand_in_at = map_pair(earlier.step, part);
    make_stand_in(&m->facts, part);
    const Term *unused = NULL;
    Query query = compare(m, step, shown, &unused);
    m->facts.stand_in_at = 0;
    bool extends =
        query.floor == earlier.step && query.writes.count && is_refuted_at_once(m, &query);
    if (extends) explain(&m->facts, step, part, query.compared, &earlier);
    query_free(&query);
    return extends;
}

/* To refute with every variable that was guessed can be dear, so before that is tried in earnest,
 * the other methods have a short turn. Without `routes` the site has been reported already, which
 * covers every call of its scene and every part, so what is not soon refuted is taken as possible.
 */
static Verdict answer_comparison(Merges *m, Query *query, Route *routes) {
    Prover *prover = m->prover;
    int64_t reserve = work_allow(prover, SHORT_TURN_WORK);
    bool is_refuted = is_refuted_at_once(m, query);
    bool is_dear = prover->work <= 0;
    prover->work += reserve;
    if (is_refuted || !routes) return is_refuted ? VERDICT_IMPOSSIBLE : VERDICT_POSSIBLE;
    IndexList guessed = {0};
    uint32_t floor = query->floor;
    LIST_EACH (variable, query->tracked) LIST_PUSH(guessed, *variable);
    drop_wide_variables(m->model, query);
    Verdict verdict = VERDICT_UNDECIDED;
    if (is_dear) {
        reserve = work_allow(prover, (int64_t)4 * SHORT_TURN_WORK);
        verdict = query_answer(prover, query, routes);
        prover->work += reserve;
    }
    if (is_dear && verdict == VERDICT_UNDECIDED) {
        IndexList narrow = query->tracked;
        query->tracked = guessed;
        query->floor = floor;
        if (is_refuted_at_once(m, query)) verdict = VERDICT_IMPOSSIBLE;
        guessed = query->tracked;
        query->tracked = narrow;
    }
    LIST_FREE(guessed);
    return verdict == VERDICT_UNDECIDED ? query_answer(prover, query, routes) : verdict;
}

/* Settles the step, unless `suspects` is given and it finds some to put there. */
static void ask_about_part(Merges *m, uint32_t step, uint32_t part, ShowingList *suspects) {
    const Term *shown = screen_sets_term(&m->facts.sets, step, part);
    const Term *formula = NULL;
    const Term *mended = earlier_mending(m, step, part);
    Query sketch = {.goal = step};
    if (m->model->places[step].loop != NO_NODE)
        explain_loops(m, m->model->places[step].loop, add_screen_writes(&m->facts, &sketch, shown),
                      part);
    query_free(&sketch);
    if (extend_explanation(m, step, part, shown)) return;
    Query query = compare(m, step, shown, &formula);
    Route routes[2];
    /* With no writes, it follows from the step's own render, which is part of the state. */
    Verdict verdict = query.writes.count ? answer_comparison(m, &query, mended ? NULL : routes)
                                         : VERDICT_IMPOSSIBLE;
    if (!mended && verdict == VERDICT_POSSIBLE && suspects &&
        query.suspects[0].count + query.suspects[1].count) {
        for (int i = 0; i < 2; i++) {
            route_free(&routes[i]);
            suspects[i] = query.suspects[i];
            query.suspects[i] = (ShowingList){0};
        }
        query_free(&query);
        return;
    }
    if (!mended) verdict = confirm_verdict(m->prover, verdict, routes, 2);
    if (verdict == VERDICT_IMPOSSIBLE && formula) keep_formula(m, &query, part);
    if (verdict == VERDICT_IMPOSSIBLE) {
        explain(&m->facts, step, part, query.writes.count ? query.compared : query.tracked, NULL);
    } else if (verdict == VERDICT_POSSIBLE) {
        mend(m, step, part, mended ? mended : likelier_value(m, shown, part));
    } else {
        give_up_on_part(m, step, part);
    }
    query_free(&query);
}

static bool needs_asking(Merges *m, uint32_t step, uint32_t part) {
    return site_stops_play(site_of(m, step)) &&
           screen_sets_values(&m->facts.sets, step, part).count > 1 &&
           !is_explained(&m->facts, step, part);
}

/* Reports and mends a merge that the first lap of the loop round both steps is enough to show. */
static bool mend_in_first_lap(Merges *m, uint32_t step, uint32_t suspect, uint32_t part) {
    uint32_t head = m->model->places[suspect].loop;
    while (head != NO_NODE && head > step) head = m->model->places[head].outer_loop;
    if (head == NO_NODE || map_get(&m->referred, map_pair(suspect, part))) return false;
    map_put(&m->referred, map_pair(suspect, part), 1);
    const Term *shown = screen_sets_term(&m->facts.sets, suspect, part);
    Query query = compare(m, suspect, shown, NULL);
    query.unlapped = head;
    drop_wide_variables(m->model, &query);
    bool is_found = query.writes.count && query_confirm(m->prover, &query) == VERDICT_POSSIBLE;
    if (is_found) mend(m, suspect, part, likelier_value(m, shown, part));
    query_free(&query);
    return is_found;
}

/* The cause is likeliest where no lap is needed to show it, and then where the routes had met
 * before. */
static bool mend_a_cause(Merges *m, uint32_t step, uint32_t part, const ShowingList suspects[2]) {
    const PartFacts *facts = &m->facts.of_parts[part];
    for (int run = 0; run < 2; run++) {
        for (uint32_t i = suspects[run].count; i-- > 0;) {
            uint32_t suspect = suspects[run].items[i].node;
            if (needs_asking(m, suspect, part) && mend_in_first_lap(m, step, suspect, part))
                return true;
        }
    }
    uint32_t shared = 0;
    while (shared < MIN(suspects[0].count, suspects[1].count) &&
           suspects[0].items[shared].node == suspects[1].items[shared].node &&
           suspects[0].items[shared].state == suspects[1].items[shared].state)
        shared++;
    uint32_t mendings = facts->mendings.count;
    while (shared-- > 0 && facts->mendings.count == mendings) {
        uint32_t suspect = suspects[0].items[shared].node;
        if (needs_asking(m, suspect, part)) ask_about_part(m, suspect, part, NULL);
    }
    return facts->mendings.count > mendings;
}

/* A loop carries a leftover round to steps that come before its cause. So the steps that the routes
 * passed are tried first, out of turn, and if that mends any, the question is put again. */
static void settle_part(Merges *m, uint32_t step, uint32_t part) {
    for (int left = REFERRAL_LIMIT;; left--) {
        ShowingList suspects[2] = {0};
        ask_about_part(m, step, part, left > 0 ? suspects : NULL);
        if (!suspects[0].count && !suspects[1].count) return;
        if (!mend_a_cause(m, step, part, suspects)) left = 0;
        for (int i = 0; i < 2; i++) LIST_FREE(suspects[i]);
    }
}

static void ask_about_failure(Merges *m, uint32_t step, const Term *fault, Value code) {
    uint64_t key = map_pair(m->model->nodes.items[step].site, (uint32_t)value_int(code));
    if (map_get(&m->settled, key)) return;
    Query query = {.goal = step, .condition = term_equals(&m->model->terms, fault, code)};
    add_screen_writes(&m->facts, &query, query.condition);
    Verdict verdict = query_confirm(m->prover, &query);
    if (verdict == VERDICT_UNDECIDED)
        leave_undecided(m->prover->findings, site_of(m, step)->span,
                        "whether this step's render can fail");
    if (verdict != VERDICT_IMPOSSIBLE) map_put(&m->settled, key, 1);
    query_free(&query);
}

/* `outcome` is one of the cases that `fault` selects from. */
static void ask_about_failures(Merges *m, uint32_t step, const Term *fault, const Term *outcome) {
    if (outcome->kind == TERM_CONSTANT && value_int(outcome->value))
        ask_about_failure(m, step, fault, outcome->value);
    for (uint32_t i = 1; i < outcome->count; i++)
        ask_about_failures(m, step, fault, outcome->parts[i]);
}

static const IndexList *varied_parts(Merges *m, uint32_t step) {
    IndexList *parts = map_get_pointer(&m->varied, m->facts.sets.after[step]);
    if (parts) return parts;
    parts = ARENA_NEW(&m->facts.arena, IndexList);
    map_put_pointer(&m->varied, m->facts.sets.after[step], parts);
    screen_sets_list_varied(&m->facts.sets, step, &m->facts.arena, parts);
    return parts;
}

static bool may_be_shown(const Merges *m, uint32_t step) {
    const Node *node = &m->model->nodes.items[step];
    return node->kind == NODE_STEP && m->facts.sets.after[step] &&
           m->prover->findings->steps[node->site] != REACH_NEVER;
}

void prove_screens(Prover *prover) {
    Merges m = {.prover = prover, .model = &prover->model, .facts.model = &prover->model};
    if (screen_sets_find(&m.facts.sets, prover)) {
        m.facts.of_parts = ARENA_ARRAY(&m.facts.arena, PartFacts, m.facts.sets.renders.parts.count);
        /* Before any merge is taken as mended, which would hide the screens that it can show. */
        for (uint32_t step = 0; step < m.model->nodes.count; step++) {
            if (!may_be_shown(&m, step) ||
                m.model->nodes.items[step].term == m.model->terms.falsehood)
                continue;
            const Term *fault = screen_sets_term(&m.facts.sets, step, RENDER_FAILS);
            ask_about_failures(&m, step, fault, fault);
        }
        for (uint32_t step = 0; step < m.model->nodes.count; step++) {
            if (!may_be_shown(&m, step)) continue;
            LIST_EACH (part, *varied_parts(&m, step)) {
                if (needs_asking(&m, step, *part)) settle_part(&m, step, *part);
            }
        }
    }
    screen_sets_destroy(&m.facts.sets);
    invariants_destroy(&m.invariants);
    map_free(&m.facts.formulas);
    map_free(&m.tried_heads);
    map_free(&m.referred);
    map_free(&m.reported);
    map_free(&m.varied);
    map_free(&m.settled);
    arena_destroy(&m.facts.arena);
}
