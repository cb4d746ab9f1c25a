#include "check/symbolic/part_facts.h"

const Term *known_value(const ScreenFacts *facts, uint32_t node, uint32_t part) {
    LIST_EACH (mending, facts->of_parts[part].mendings) {
        if (mending->node == node) return mending->assignment.term;
    }
    if (map_pair(node, part) == facts->stand_in_at && node) return facts->of_parts[part].stand_in;
    ValueList values = screen_sets_values(&facts->sets, node, part);
    return values.count == 1 ? term_constant(&facts->model->terms, values.items[0])
                             : map_get_pointer(&facts->formulas, map_pair(node, part));
}

static void add_parts(const ScreenFacts *facts, const Term *term, IndexList *parts) {
    uint64_t part =
        term->kind == TERM_VARIABLE ? map_get(&facts->sets.renders.by_variable, term->number) : 0;
    if (part && !list_holds(parts, (uint32_t)part - 1)) LIST_PUSH(*parts, (uint32_t)part - 1);
    for (uint32_t i = 0; i < term->count; i++) add_parts(facts, term->parts[i], parts);
}

static bool all_known(const ScreenFacts *facts, uint32_t node, const IndexList *parts) {
    /* The query's own writes cannot share a node with the model's. */
    if (facts->model->nodes.items[node].kind == NODE_ASSIGN) return false;
    LIST_EACH (part, *parts) {
        if (!known_value(facts, node, *part)) return false;
    }
    return true;
}

static void add_writes(ScreenFacts *facts, Query *query, uint32_t floor, uint32_t part,
                       IndexList *parts) {
    const Part *described = &facts->sets.renders.parts.items[part];
    uint32_t variable = described->variable->number;
    uint32_t end = window_end(facts->model, floor, query->goal);
    LIST_PUSH(query->writes, (ExtraWrite){floor, {variable, known_value(facts, floor, part)}});
    LIST_EACH (mending, facts->of_parts[part].mendings) {
        if (mending->node > floor && mending->node <= end) LIST_PUSH(query->writes, *mending);
    }
    for (uint32_t i = first_after(&described->writers, floor);
         i < described->writers.count && described->writers.items[i] <= end; i++) {
        uint32_t step = described->writers.items[i];
        const Term *term = known_value(facts, step, part);
        if (!term) term = screen_sets_term(&facts->sets, step, part);
        LIST_PUSH(query->writes, (ExtraWrite){step, {variable, term}});
        add_parts(facts, term, parts);
    }
}

uint32_t add_screen_writes(ScreenFacts *facts, Query *query, const Term *term) {
    IndexList parts = {0};
    add_parts(facts, term, &parts);
    uint32_t floor = facts->model->nodes.items[query->goal].previous;
    for (uint32_t known = UINT32_MAX; known != parts.count;) {
        known = parts.count;
        for (; floor && !all_known(facts, floor, &parts); facts->sets.prover->work--)
            floor = facts->model->nodes.items[floor].previous;
        query->writes.count = 0;
        for (uint32_t i = 0; i < known; i++)
            add_writes(facts, query, floor, parts.items[i], &parts);
    }
    LIST_FREE(parts);
    return floor;
}

static uint32_t next_writer(const IndexList *writers, uint32_t after) {
    uint32_t first = first_after(writers, after);
    return first < writers->count ? writers->items[first] : NO_NODE;
}

void explain(ScreenFacts *facts, uint32_t step, uint32_t part, IndexList variables,
             const Explanation *earlier) {
    Explanation explanation = {step, earlier ? earlier->lasts_until : NO_NODE, {0}};
    for (uint32_t i = 0; earlier && i < earlier->locals.count; i++)
        LIST_ADD(&facts->arena, explanation.locals, earlier->locals.items[i]);
    LIST_EACH (index, variables) {
        const Variable *variable = &facts->model->variables.items[*index];
        if (!is_in_state(facts->model, step, *index)) continue;
        explanation.lasts_until =
            MIN(explanation.lasts_until, next_writer(&variable->writers, step));
        if (variable->term->mentions & MENTIONS_LOCAL && !list_holds(&explanation.locals, *index))
            LIST_ADD(&facts->arena, explanation.locals, *index);
    }
    LIST_ADD(&facts->arena, facts->of_parts[part].explanations, explanation);
}

const Explanation *lasting_explanation(ScreenFacts *facts, uint32_t step, uint32_t part) {
    const Model *model = facts->model;
    PartFacts *known = &facts->of_parts[part];
    while (known->explanations.count &&
           !dominates(model, LIST_LAST(known->explanations).step, step))
        known->explanations.count--;
    if (!known->explanations.count) return NULL;
    const Explanation *explanation = &LIST_LAST(known->explanations);
    LIST_EACH (local, explanation->locals) {
        if (!is_in_state(model, step, *local)) return NULL;
    }
    return explanation->lasts_until > window_end(model, explanation->step, step) ? explanation
                                                                                 : NULL;
}

bool is_explained(ScreenFacts *facts, uint32_t step, uint32_t part) {
    const Explanation *explanation = lasting_explanation(facts, step, part);
    return explanation &&
           next_writer(&facts->sets.renders.parts.items[part].writers, explanation->step) >
               window_end(facts->model, explanation->step, step);
}

void make_stand_in(ScreenFacts *facts, uint32_t part) {
    Model *model = facts->model;
    const Part *described = &facts->sets.renders.parts.items[part];
    if (facts->of_parts[part].stand_in) return;
    const Term *stand_in = model_add_variable(model, 0, described->initial);
    Variable *added = &LIST_LAST(model->variables);
    added->has_domain = added->has_numbering = true;
    LIST_EACH (value, model->variables.items[described->variable->number].domain)
        variable_admit(added, *value);
    facts->of_parts[part].stand_in = stand_in;
}

void take_as_mended(ScreenFacts *facts, uint32_t step, uint32_t part, const Term *value) {
    const Term *variable = facts->sets.renders.parts.items[part].variable;
    LIST_ADD(&facts->arena, facts->of_parts[part].mendings,
             (ExtraWrite){step, {variable->number, value}});
    explain(facts, step, part, (IndexList){0}, NULL);
}
