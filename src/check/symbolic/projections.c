#include "check/symbolic/projections.h"

#include <stdlib.h>

#include "base/sort.h"

enum { COMBINATION_LIMIT = 1 << 14, FOUND_LIMIT = 16, CANDIDATE_LIMIT = 256, WORK_PER_RENT = 4 };

typedef struct {
    Model *model;
    Projection *projection;
    Value *values;
    uint8_t *made; /* The set that is being filled. */
    Map results;   /* By what a node does and the set that it is given: the next set, plus one. */
    Map unions;
    int64_t work;
} Projector;

enum { MENTIONS_MEMBER = 1, MENTIONS_OTHER = 2 };

static uint32_t place_in_group(const Projection *projection, uint32_t variable) {
    uint32_t at = 0;
    while (at < projection->count && projection->variables[at] != variable) at++;
    return at;
}

static int mentions_of(Projector *p, const Term *term) {
    int mentions = 0;
    if (term->kind == TERM_VARIABLE)
        mentions = place_in_group(p->projection, term->number) < p->projection->count
                       ? MENTIONS_MEMBER
                       : MENTIONS_OTHER;
    for (uint32_t i = 0; i < term->count && !(mentions & MENTIONS_OTHER); i++, p->work--)
        mentions |= mentions_of(p, term->parts[i]);
    return mentions;
}

static size_t set_size(const Projector *p) {
    return (p->projection->combinations + 7) / 8;
}

static uint32_t finish_set(Projector *p) {
    uint32_t set = interner_add(&p->projection->sets, (Str){(char *)p->made, set_size(p)});
    memset(p->made, 0, set_size(p));
    p->work -= (int64_t)set_size(p);
    return set;
}

/* Adds what the values become, from the group's variable `next` on. `terms` holds what each is
 * given: itself if nothing, and NULL if that may be anything. */
static void add_results(Projector *p, const Term *const *terms, uint32_t next,
                        uint32_t combination) {
    p->work--;
    if (!next--) {
        p->made[combination / 8] |= (uint8_t)(1 << combination % 8);
        return;
    }
    uint32_t size = p->projection->sizes[next];
    uint32_t position =
        terms[next] ? position_of(&p->model->variables.items[p->projection->variables[next]],
                                  term_evaluate(&p->model->terms, terms[next], p->values))
                    : 0;
    for (uint32_t i = position ? position - 1 : 0; i < (terms[next] ? position : size); i++)
        add_results(p, terms, next, combination * size + i);
}

static uint32_t transform(Projector *p, uint32_t set, const Node *test, const Term *const *terms) {
    const Projection *projection = p->projection;
    const char *bits = projection->sets.strings.items[set].data;
    for (uint32_t combination = 0; combination < projection->combinations && p->work > 0;
         combination++) {
        if (!(bits[combination / 8] >> combination % 8 & 1)) continue;
        for (uint32_t i = 0, rest = combination; i < projection->count;
             rest /= projection->sizes[i++])
            p->values[projection->variables[i]] = value_at(
                &p->model->variables.items[projection->variables[i]], rest % projection->sizes[i]);
        if (!test ||
            term_evaluate(&p->model->terms, test->term, p->values) == value_from_int(test->truth))
            add_results(p, terms, projection->count, 0);
    }
    return finish_set(p);
}

static uint32_t set_after(Projector *p, const Node *node, uint32_t set) {
    const Projection *projection = p->projection;
    bool tests = node->kind == NODE_ASSUME && mentions_of(p, node->term) == MENTIONS_MEMBER;
    if (!set || (!tests && node->kind != NODE_ASSIGN)) return set;
    const Term *terms[GROUP_LIMIT];
    for (uint32_t i = 0; i < projection->count; i++)
        terms[i] = p->model->variables.items[projection->variables[i]].term;
    uint64_t key = tests ? hash_mix(0, map_pair(node->term->id, node->truth)) : 0;
    for (uint32_t i = 0; !tests && i < node->assignments.count; i++) {
        Assignment assignment = node->assignments.items[i];
        uint32_t place = place_in_group(projection, assignment.variable);
        if (place == projection->count) continue;
        terms[place] = mentions_of(p, assignment.term) & MENTIONS_OTHER ? NULL : assignment.term;
        key = hash_mix(hash_mix(key, 2 + place), terms[place] ? terms[place]->id : UINT32_MAX);
    }
    if (!key) return set;
    key = hash_mix(key, set);
    if (!map_get(&p->results, key))
        map_put(&p->results, key, 1 + (uint64_t)transform(p, set, tests ? node : NULL, terms));
    return (uint32_t)map_get(&p->results, key) - 1;
}

static uint32_t unite(Projector *p, uint32_t a, uint32_t b) {
    if (a == b || !a || !b) return MAX(a, b);
    if (!map_get(&p->unions, map_pair(a, b))) {
        const Str *sets = p->projection->sets.strings.items;
        for (size_t i = 0; i < set_size(p); i++)
            p->made[i] = (uint8_t)(sets[a].data[i] | sets[b].data[i]);
        map_put(&p->unions, map_pair(a, b), finish_set(p));
    }
    return (uint32_t)map_get(&p->unions, map_pair(a, b));
}

/* In program order, going back to the head of a loop whenever its end has gained combinations. */
static void project(Model *model, Projection *projection) {
    Projector p = {model, projection, NEW_ARRAY(Value, model->variables.count),
                   .work = projection->rent * WORK_PER_RENT};
    p.made = NEW_ARRAY(uint8_t, set_size(&p));
    uint32_t *after = NEW_ARRAY(uint32_t, model->nodes.count);
    const Term *terms[GROUP_LIMIT];
    finish_set(&p); /* The empty one is set 0. */
    for (uint32_t i = 0; i < projection->count; i++) {
        const Variable *variable = &model->variables.items[projection->variables[i]];
        terms[i] = term_constant(&model->terms, variable->initial);
    }
    add_results(&p, terms, projection->count, 0);
    after[0] = finish_set(&p);
    for (uint32_t at = 1; at < model->nodes.count && --p.work > 0; at++) {
        IndexList sources = sources_of(model, at);
        uint32_t before = 0;
        LIST_EACH (source, sources) before = unite(&p, before, after[*source]);
        after[at] = set_after(&p, &model->nodes.items[at], before);
        uint32_t next = model->places[at].successor_count ? successors_of(model, at)[0] : NO_NODE;
        if (next <= at && unite(&p, after[next], after[at]) != after[next]) at = next - 1;
    }
    if (p.work > 0) {
        projection->after = after;
    } else {
        memory_free(after);
        interner_free(&projection->sets);
    }
    memory_free(p.values);
    memory_free(p.made);
    map_free(&p.results);
    map_free(&p.unions);
}

/* False if there are too many to combine. */
static bool make_group(Model *model, IndexList variables, Projection *group) {
    uint64_t combinations = 1;
    LIST_EACH (variable, variables) {
        if (!model->variables.items[*variable].shape) continue;
        combinations *= count_positions(&model->variables.items[*variable]);
        if (group->count == GROUP_LIMIT || combinations > COMBINATION_LIMIT) return false;
        group->variables[group->count++] = *variable;
    }
    qsort(group->variables, group->count, sizeof(uint32_t), compare_u32);
    for (uint32_t i = 0; i < group->count; i++)
        group->sizes[i] = count_positions(&model->variables.items[group->variables[i]]);
    group->combinations = (uint32_t)combinations;
    return group->count > 0;
}

void projections_pay(Projections *projections, Model *model, IndexList variables, int64_t rent) {
    Projection group = {.price = model->nodes.count};
    if (!make_group(model, variables, &group)) return;
    Projection *known = NULL;
    uint32_t found = 0;
    LIST_EACH (each, *projections) {
        found += each->after != NULL;
        if (each->count == group.count &&
            memcmp(each->variables, group.variables, sizeof group.variables) == 0)
            known = each;
    }
    if (!known && projections->count == CANDIDATE_LIMIT) return;
    if (!known) LIST_PUSH(*projections, group);
    if (!known) known = &LIST_LAST(*projections);
    known->rent += rent;
    if (known->after || known->rent < known->price || found == FOUND_LIMIT) return;
    project(model, known);
    known->price = 4 * known->rent;
}

void projections_destroy(Projections *projections) {
    LIST_EACH (projection, *projections) {
        memory_free(projection->after);
        interner_free(&projection->sets);
    }
    LIST_FREE(*projections);
}
