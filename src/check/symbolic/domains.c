/* The values that each variable can hold, found only for those that some question needs. */

#include "base/sort.h"
#include "check/symbolic/model.h"

enum {
    DOMAIN_LIMIT = 16384,
    LISTED_SHAPE_LIMIT = 4096,
    COMBINATION_LIMIT = 1 << 20,
    WORK_LIMIT = 20000000,
    GROWTH_LIMIT = 3,
    FEW_PAIRS = 256,
};

typedef struct {
    Model *model;
    Arena *arena;
    Map *known; /* The results so far, by term. */
    int64_t work;
} Lister;

void variable_admit(Variable *variable, Value value) {
    if (map_get(&variable->positions, (uint64_t)value)) return;
    LIST_PUSH(variable->domain, value);
    map_put(&variable->positions, (uint64_t)value, variable->domain.count);
    variable->is_too_wide |= variable->domain.count > DOMAIN_LIMIT;
}

static void add_value(Lister *lister, Map *seen, ValueList *list, Value value) {
    if (map_get(seen, (uint64_t)value)) return;
    map_put(seen, (uint64_t)value, 1);
    LIST_ADD(lister->arena, *list, value);
}

static bool are_numbers(const ValueList *values) {
    LIST_EACH (value, *values) {
        if (!value_is_int(*value)) return false;
    }
    return true;
}

static bool list_combinations(Lister *lister, const Term *term, const ValueList **parts, Map *seen,
                              ValueList *list) {
    uint64_t combinations = 1;
    for (uint32_t i = 0; i < term->count; i++)
        combinations = MIN(combinations * parts[i]->count, COMBINATION_LIMIT + 1);
    Opcode op = term->instruction.op;
    /* Two wide operands nearly always compare both ways, and trying every pair is dear. */
    if (term->kind == TERM_APPLY && op >= OP_IF_EQ && op <= OP_IF_LE && combinations > FEW_PAIRS &&
        parts[0]->count > 1 && parts[1]->count > 1 && are_numbers(parts[0]) &&
        are_numbers(parts[1])) {
        for (int truth = 0; truth < 2; truth++)
            add_value(lister, seen, list, value_from_int(truth));
        return true;
    }
    lister->work -= (int64_t)combinations;
    if (combinations > COMBINATION_LIMIT || lister->work < 0) return false;
    Value *values = ARENA_ARRAY(lister->arena, Value, term->count);
    for (uint64_t combination = 0; combination < combinations; combination++) {
        uint64_t rest = combination;
        for (uint32_t i = 0; i < term->count; i++) {
            values[i] = parts[i]->items[rest % parts[i]->count];
            rest /= parts[i]->count;
        }
        add_value(lister, seen, list, term_combine(&lister->model->terms, term, values));
    }
    return true;
}

static const ValueList *list_values(Lister *lister, const Term *term) {
    Model *model = lister->model;
    if (term->kind == TERM_VARIABLE) {
        const Variable *variable = &model->variables.items[term->number];
        return variable->is_too_wide
                   ? NULL
                   : arena_copy(lister->arena, &variable->domain, sizeof(ValueList));
    }
    ValueList *list = map_get_pointer(lister->known, term->id);
    if (list) return list;
    const ValueList **parts = ARENA_ARRAY(lister->arena, const ValueList *, term->count);
    for (uint32_t i = 0; i < term->count; i++) {
        if ((parts[i] = list_values(lister, term->parts[i])) == NULL) return NULL;
    }
    list = ARENA_NEW(lister->arena, ValueList);
    Map seen = {0};
    bool listed = true;
    if (term->kind == TERM_CONSTANT) {
        add_value(lister, &seen, list, term->value);
    } else if (term->kind == TERM_SELECT) {
        LIST_EACH (index, *parts[0]) {
            bool is_valid = value_is_int(*index) && (uint64_t)value_int(*index) < term->count - 1;
            const ValueList *option =
                is_valid ? parts[value_int(*index) + 1] : &(ValueList){&model->terms.fault, 1, 1};
            LIST_EACH (value, *option) add_value(lister, &seen, list, *value);
        }
    } else {
        listed = list_combinations(lister, term, parts, &seen, list);
    }
    map_free(&seen);
    if (listed) map_put_pointer(lister->known, term->id, list);
    return listed ? list : NULL;
}

typedef struct {
    uint32_t variable;
    const Term *term;
    bool is_own;               /* It mentions no other variable. */
    uint32_t tried;            /* Then: how many of the variable's values it has been applied to. */
    uint32_t largest, growths; /* Of the texts that it has made. */
} Inflow;

typedef LIST(Inflow) InflowList;

static bool is_listed_by_shape(const Variable *variable) {
    return variable->shape && variable->shape->size <= LISTED_SHAPE_LIMIT;
}

/* Gathers the variables that have no domain yet and that flow into the first, and their sources. */
static void gather(Model *model, IndexList *group, InflowList *sources) {
    Map seen = {0};
    for (uint32_t next = 0; next < group->count; next++) {
        uint32_t index = group->items[next];
        Variable *variable = &model->variables.items[index];
        variable->has_domain = true;
        for (uint64_t i = 0; is_listed_by_shape(variable) && i < variable->shape->size; i++) {
            variable_admit(variable, value_intern(&model->terms, shape_value(&model->terms.vm->heap,
                                                                             variable->shape, i)));
        }
        if (is_listed_by_shape(variable)) continue;
        if (variable->shape) variable_admit(variable, variable->initial);
        LIST_EACH (writer, variable->writers) {
            LIST_EACH (assignment, model->nodes.items[*writer].assignments) {
                if (assignment->variable != index ||
                    map_get(&seen, map_pair(index + 1, assignment->term->id)))
                    continue;
                map_put(&seen, map_pair(index + 1, assignment->term->id), 1);
                IndexList inputs = {0};
                term_variables(assignment->term, &inputs);
                LIST_PUSH(*sources,
                          (Inflow){index, assignment->term,
                                   .is_own = inputs.count == 1 && inputs.items[0] == index});
                LIST_EACH (input, inputs) {
                    if (!model->variables.items[*input].has_domain) LIST_PUSH(*group, *input);
                    model->variables.items[*input].has_domain = true;
                }
                LIST_FREE(inputs);
            }
        }
    }
    map_free(&seen);
}

static uint32_t count_items(Value value) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < value_count(value); i++) count += count_items(value_field(value, i));
    return count;
}

/* A text that is made from itself has no last value, and each costs more than the one before. */
static void watch_growth(Variable *variable, Inflow *source, uint32_t first_new) {
    uint32_t largest = source->largest;
    for (uint32_t i = first_new; i < variable->domain.count; i++)
        source->largest = MAX(source->largest, count_items(variable->domain.items[i]));
    source->growths += source->largest > largest;
    variable->is_too_wide |= source->growths > GROWTH_LIMIT;
}

/* True if the variable's domain has changed. `values` has room for every variable. */
static bool apply_source(Lister *lister, Inflow *source, Value *values) {
    Model *model = lister->model;
    Variable *variable = &model->variables.items[source->variable];
    uint32_t before = variable->domain.count;
    const Vm *vm = model->terms.vm;
    uint64_t text_made = vm->text_made;
    if (variable->is_too_wide) return false;
    for (; source->is_own && source->tried < variable->domain.count && !variable->is_too_wide;
         source->tried++) {
        /* Texts grow by one generation a turn, so that their growth can be watched. */
        if (source->tried >= before && vm->text_made != text_made) break;
        values[source->variable] = variable->domain.items[source->tried];
        Value value = term_evaluate(&model->terms, source->term, values);
        if (value != model->terms.fault) variable_admit(variable, value);
    }
    if (source->is_own) return variable->domain.count != before;
    Arena arena = {0};
    Map known = {0};
    lister->arena = &arena;
    lister->known = &known;
    const ValueList *list = list_values(lister, source->term);
    /* A copy, since it may be this very domain. */
    const Value *items = list ? arena_copy(&arena, list->items, list->count * sizeof(Value)) : NULL;
    for (uint32_t i = 0; list && i < list->count; i++) {
        if (items[i] != model->terms.fault) variable_admit(variable, items[i]);
    }
    variable->is_too_wide |= !list;
    map_free(&known);
    arena_destroy(&arena);
    return variable->is_too_wide || variable->domain.count != before;
}

/* Numbers in order make comparisons and sums small as diagrams. */
static void sort_domain(Variable *variable) {
    if (!are_numbers(&variable->domain)) return;
    LIST_SORT(variable->domain, compare_i64);
    for (uint32_t i = 0; i < variable->domain.count; i++)
        map_put(&variable->positions, (uint64_t)variable->domain.items[i], i + 1);
}

bool variable_find_domain(Model *model, uint32_t variable) {
    if (model->variables.items[variable].has_domain)
        return !model->variables.items[variable].is_too_wide;
    IndexList group = {0};
    InflowList sources = {0};
    LIST_PUSH(group, variable);
    gather(model, &group, &sources);
    Lister lister = {.model = model, .work = WORK_LIMIT};
    Value *values = memory_resize(NULL, sources.count ? model->variables.count * sizeof(Value) : 0);
    for (bool changed = true; changed;) {
        changed = false;
        /* Last first: what flows into a variable is found after it. */
        for (uint32_t i = sources.count; i-- > 0;) {
            Variable *target = &model->variables.items[sources.items[i].variable];
            uint32_t known = target->domain.count;
            uint64_t text_made = model->terms.vm->text_made;
            changed |= apply_source(&lister, &sources.items[i], values);
            if (model->terms.vm->text_made != text_made)
                watch_growth(target, &sources.items[i], known);
        }
    }
    LIST_EACH (member, group) sort_domain(&model->variables.items[*member]);
    memory_free(values);
    LIST_FREE(group);
    LIST_FREE(sources);
    return !model->variables.items[variable].is_too_wide;
}

const ValueList *term_values(Model *model, const Term *term) {
    const ValueList *known = map_get_pointer(&model->term_values, term->id);
    if (known) return known;
    IndexList variables = {0};
    term_variables(term, &variables);
    LIST_EACH (variable, variables) variable_find_domain(model, *variable);
    LIST_FREE(variables);
    return list_values(&(Lister){model, &model->arena, &model->term_values, WORK_LIMIT}, term);
}
