/* Each part of the screen is asked about by itself, and only where it can have several values.
 * Showing it to be a function of some variables at one step settles every later step until the
 * part or one of those variables is written. */
#include "check/symbolic/merges.h"

#include "check/symbolic/demands.h"
#include "check/symbolic/invariants.h"
#include "check/symbolic/screen_sets.h"

enum {
    NARROW_DOMAIN = 16,
    ONE_VALUE_WORK = 50000,
    VARIABLES_PER_OPTION = 4,
    SCANNED_PER_OPTION = 2000,
    SCANNED_FOR_COPIES = 12
};

/* At `step`, the part is a function of `variables`, or is taken to be after a report. */
typedef struct {
    uint32_t step;
    IndexList variables;
} Explanation;

typedef struct {
    LIST(Explanation) explanations; /* The later ones are the nearer. */
    LIST(ExtraWrite) mendings;      /* As if each reported merge had set the part. */
} PartFacts;

typedef struct {
    Prover *prover;
    Model *model;
    ScreenSets sets;
    Invariants invariants;
    PartFacts *facts;
    Map varied;  /* By screen: the parts that have several values in it. */
    Map settled; /* By site and code: faults of renders that have been reported or given up on. */
    Arena arena;
} Merges;

static const Term *value_if_single(const Merges *m, uint32_t node, uint32_t part) {
    LIST_EACH (mending, m->facts[part].mendings) {
        if (mending->node == node) return mending->assignment.term;
    }
    ValueList values = screen_sets_values(&m->sets, node, part);
    return values.count == 1 ? term_constant(&m->model->terms, values.items[0]) : NULL;
}

static void add_parts(const Merges *m, const Term *term, IndexList *parts) {
    uint64_t part =
        term->kind == TERM_VARIABLE ? map_get(&m->sets.renders.by_variable, term->number) : 0;
    if (part && !list_holds(parts, (uint32_t)part - 1)) LIST_PUSH(*parts, (uint32_t)part - 1);
    for (uint32_t i = 0; i < term->count; i++) add_parts(m, term->parts[i], parts);
}

static bool all_single(const Merges *m, uint32_t node, const IndexList *parts) {
    /* The query's own writes cannot share a node with the model's. */
    if (m->model->nodes.items[node].kind == NODE_ASSIGN) return false;
    LIST_EACH (part, *parts) {
        if (!value_if_single(m, node, *part)) return false;
    }
    return true;
}

static void add_writes(Merges *m, Query *query, uint32_t floor, uint32_t part, IndexList *parts) {
    const Part *described = &m->sets.renders.parts.items[part];
    uint32_t variable = described->variable->number;
    uint32_t end = window_end(m->model, floor, query->goal);
    LIST_PUSH(query->writes, (ExtraWrite){floor, {variable, value_if_single(m, floor, part)}});
    LIST_EACH (mending, m->facts[part].mendings) {
        if (mending->node > floor && mending->node <= end) LIST_PUSH(query->writes, *mending);
    }
    for (uint32_t i = first_after(&described->writers, floor);
         i < described->writers.count && described->writers.items[i] <= end; i++) {
        uint32_t step = described->writers.items[i];
        const Term *term = value_if_single(m, step, part);
        if (!term) term = screen_sets_term(&m->sets, step, part);
        LIST_PUSH(query->writes, (ExtraWrite){step, {variable, term}});
        add_parts(m, term, parts);
    }
}

/* Gives the query the writes of the parts in `term`, back to the nearest dominator after which each
 * has only one value. Returns that dominator. */
static uint32_t add_screen_writes(Merges *m, Query *query, const Term *term) {
    IndexList parts = {0};
    add_parts(m, term, &parts);
    uint32_t floor = m->model->nodes.items[query->goal].previous;
    for (uint32_t known = UINT32_MAX; known != parts.count;) {
        known = parts.count;
        for (; floor && !all_single(m, floor, &parts); m->prover->work--)
            floor = m->model->nodes.items[floor].previous;
        query->writes.count = 0;
        for (uint32_t i = 0; i < known; i++) add_writes(m, query, floor, parts.items[i], &parts);
    }
    LIST_FREE(parts);
    return floor;
}

static void track_written_under(const Merges *m, Query *query, uint32_t option) {
    const Model *model = m->model;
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
static void track_copies(const Merges *m, Query *query, uint32_t branch) {
    const Model *model = m->model;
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

/* What is likely to tell the ways apart: what their branches test, and what they write. */
static void guess_variables(const Merges *m, Query *query, uint32_t floor) {
    const Model *model = m->model;
    Map seen = {0};
    LIST_EACH (write, query->writes) {
        for (uint32_t guard = model->places[write->node].guard;
             guard != NO_NODE && guard > floor && !map_get(&seen, guard);
             guard = model->places[model->nodes.items[guard].previous].guard) {
            const Node *node = &model->nodes.items[guard];
            map_put(&seen, guard, 1);
            if (node->kind != NODE_ASSUME) continue;
            query_track(query, node->term);
            track_copies(m, query, guard);
            for (uint32_t i = 0; i < model->places[node->previous].successor_count &&
                                 !map_get(&seen, map_pair(1, node->previous));
                 i++) {
                track_written_under(m, query, successors_of(model, node->previous)[i]);
            }
            map_put(&seen, map_pair(1, node->previous), 1);
        }
    }
    map_free(&seen);
}

/* Counters are costly to follow from the start, so they are left until a run asks for them. */
static void drop_wide_variables(const Merges *m, Query *query) {
    uint32_t kept = 0;
    LIST_EACH (variable, query->tracked) {
        if (variable_find_domain(m->model, *variable) &&
            m->model->variables.items[*variable].domain.count <= NARROW_DOMAIN)
            query->tracked.items[kept++] = *variable;
    }
    query->tracked.count = kept;
}

static void explain(Merges *m, uint32_t step, uint32_t part, const IndexList *variables) {
    Explanation explanation = {.step = step};
    LIST_EACH (variable, *variables) {
        if (is_in_state(m->model, step, *variable))
            LIST_ADD(&m->arena, explanation.variables, *variable);
    }
    LIST_ADD(&m->arena, m->facts[part].explanations, explanation);
}

static bool is_written_within(const IndexList *writers, uint32_t after, uint32_t end) {
    uint32_t first = first_after(writers, after);
    return first < writers->count && writers->items[first] <= end;
}

static bool is_explained(Merges *m, uint32_t step, uint32_t part) {
    const Model *model = m->model;
    PartFacts *facts = &m->facts[part];
    while (facts->explanations.count &&
           !dominates(model, LIST_LAST(facts->explanations).step, step))
        facts->explanations.count--;
    if (!facts->explanations.count) return false;
    const Explanation *explanation = &LIST_LAST(facts->explanations);
    uint32_t end = window_end(model, explanation->step, step);
    LIST_EACH (variable, explanation->variables) {
        if (!is_in_state(model, step, *variable) ||
            is_written_within(&model->variables.items[*variable].writers, explanation->step, end))
            return false;
    }
    return !is_written_within(&m->sets.renders.parts.items[part].writers, explanation->step, end);
}

static void take_as_mended(Merges *m, uint32_t step, uint32_t part, Value value) {
    const Term *variable = m->sets.renders.parts.items[part].variable;
    LIST_ADD(&m->arena, m->facts[part].mendings,
             (ExtraWrite){step, {variable->number, term_constant(&m->model->terms, value)}});
    explain(m, step, part, &(IndexList){0});
}

static const Site *site_of(const Merges *m, uint32_t step) {
    return &m->model->terms.vm->program.sites.items[m->model->nodes.items[step].site];
}

static void give_up_on_part(Merges *m, uint32_t step, uint32_t part) {
    Buffer name = {0};
    screen_name_part(&m->prover->findings->desc->runtime->stage,
                     m->sets.renders.parts.items[part].address, &name);
    leave_warning_undecided(m->prover->findings, site_of(m, step)->span,
                            "whether %s here depends on the way that led here", name.data);
    buffer_free(&name);
    explain(m, step, part, &(IndexList){0});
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
    bool has_one = query_is_refuted(m->prover, query);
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
           (query->floor && query_is_refuted(m->prover, query));
}

static void ask_about_part(Merges *m, uint32_t step, uint32_t part) {
    const Term *shown = screen_sets_term(&m->sets, step, part);
    Query query = {.goal = step, .condition = m->model->terms.truth, .varying = shown};
    query.floor = add_screen_writes(m, &query, shown);
    Verdict verdict = VERDICT_IMPOSSIBLE;
    query_track(&query, shown);
    /* With no writes, it follows from the step's own render, which is part of the state. */
    if (query.writes.count) {
        guess_variables(m, &query, query.floor);
        LIST_EACH (write, query.writes) query_track(&query, write->assignment.term);
        if (!is_refuted_at_once(m, &query)) {
            drop_wide_variables(m, &query);
            verdict = query_confirm(m->prover, &query);
        }
    }
    if (verdict == VERDICT_IMPOSSIBLE)
        explain(m, step, part, query.writes.count ? &query.compared : &query.tracked);
    else if (verdict == VERDICT_POSSIBLE)
        take_as_mended(m, step, part,
                       term_evaluate(&m->model->terms, shown, m->prover->run_values[0].items));
    else
        give_up_on_part(m, step, part);
    query_free(&query);
}

static void ask_about_failure(Merges *m, uint32_t step, const Term *fault, Value code) {
    uint64_t key = map_pair(m->model->nodes.items[step].site, (uint32_t)value_int(code));
    if (map_get(&m->settled, key)) return;
    Query query = {.goal = step, .condition = term_equals(&m->model->terms, fault, code)};
    add_screen_writes(m, &query, query.condition);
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
    IndexList *parts = map_get_pointer(&m->varied, m->sets.after[step]);
    if (parts) return parts;
    parts = ARENA_NEW(&m->arena, IndexList);
    map_put_pointer(&m->varied, m->sets.after[step], parts);
    screen_sets_list_varied(&m->sets, step, &m->arena, parts);
    return parts;
}

static bool may_be_shown(const Merges *m, uint32_t step) {
    const Node *node = &m->model->nodes.items[step];
    return node->kind == NODE_STEP && m->sets.after[step] &&
           m->prover->findings->steps[node->site] != REACH_NEVER;
}

void prove_screens(Prover *prover) {
    Merges m = {.prover = prover, .model = &prover->model};
    if (screen_sets_find(&m.sets, prover)) {
        m.facts = ARENA_ARRAY(&m.arena, PartFacts, m.sets.renders.parts.count);
        /* Before any merge is taken as mended, which would hide the screens that it can show. */
        for (uint32_t step = 0; step < m.model->nodes.count; step++) {
            if (!may_be_shown(&m, step) ||
                m.model->nodes.items[step].term == m.model->terms.falsehood)
                continue;
            const Term *fault = screen_sets_term(&m.sets, step, RENDER_FAILS);
            ask_about_failures(&m, step, fault, fault);
        }
        for (uint32_t step = 0; step < m.model->nodes.count; step++) {
            if (!may_be_shown(&m, step) || !site_stops_play(site_of(&m, step))) continue;
            LIST_EACH (part, *varied_parts(&m, step)) {
                if (!is_explained(&m, step, *part)) ask_about_part(&m, step, *part);
            }
        }
    }
    screen_sets_destroy(&m.sets);
    invariants_destroy(&m.invariants);
    map_free(&m.varied);
    map_free(&m.settled);
    arena_destroy(&m.arena);
}
