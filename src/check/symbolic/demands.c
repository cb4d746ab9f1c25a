#include "check/symbolic/demands.h"

enum { NARROW_RANGE = 16, SEARCH_LIMIT = 400, LARGEST_NUMBER = 1 << 24, LARGEST_TERM = 64 };

static bool is_number(const Model *model, uint32_t variable) {
    const Shape *shape = model->variables.items[variable].shape;
    return shape && shape->kind == SHAPE_INT && shape->low >= -LARGEST_NUMBER &&
           shape->high <= LARGEST_NUMBER;
}

bool is_counter(const Model *model, uint32_t variable) {
    return is_number(model, variable) &&
           model->variables.items[variable].shape->size > NARROW_RANGE;
}

static bool add_counter(Demands *demands, uint32_t variable, int64_t sign, Sum *sum) {
    uint32_t at = 0;
    while (at < demands->counter_count && demands->counters[at] != variable) at++;
    if (at == demands->counter_count &&
        (at == COUNTER_LIMIT || !is_counter(demands->model, variable)))
        return false;
    demands->counters[at] = variable;
    demands->counter_count = MAX(demands->counter_count, at + 1);
    sum->factors[at] += sign;
    return true;
}

static bool add_number(int64_t number, int64_t sign, Sum *sum) {
    if (number < -LARGEST_NUMBER || number > LARGEST_NUMBER) return false;
    sum->constant += sign * number;
    return true;
}

/* False if the term is no sum. */
static bool add_term(Demands *demands, const Term *term, int64_t sign, Sum *sum) {
    Instruction in = term->instruction;
    if (term->kind == TERM_VARIABLE) return add_counter(demands, term->number, sign, sum);
    if (term->kind == TERM_CONSTANT)
        return value_is_int(term->value) && add_number(value_int(term->value), sign, sum);
    if (term->kind != TERM_APPLY || in.rep != REP_INT || term->size > LARGEST_TERM ||
        (in.op != OP_ADD && in.op != OP_SUB && in.op != OP_ADD_X) ||
        !add_term(demands, term->parts[0], sign, sum))
        return false;
    return in.op == OP_ADD_X
               ? add_number(in.x, sign, sum)
               : add_term(demands, term->parts[1], in.op == OP_SUB ? -sign : sign, sum);
}

bool counts_by(const Model *model, Assignment assignment, int64_t *change) {
    const Term *term = assignment.term;
    *change = 0;
    if (term->kind != TERM_APPLY || term->instruction.op != OP_COUNT ||
        !is_number(model, assignment.variable))
        return false;
    Demands alone; /* Clearing its sums, which go unused, would be most of the cost. */
    alone.model = model;
    alone.counters[0] = assignment.variable;
    alone.counter_count = 1;
    Sum sum = {0};
    bool is_one = add_term(&alone, term->parts[0], 1, &sum) && alone.counter_count == 1 &&
                  sum.factors[0] == 1;
    *change = sum.constant;
    return is_one;
}

static bool lasts_until_goal(const Demands *demands, const Sum *sum, uint32_t node) {
    uint32_t end = window_end(demands->model, node, demands->goal);
    for (uint32_t i = 0; i < demands->counter_count; i++) {
        const IndexList *writers = &demands->model->variables.items[demands->counters[i]].writers;
        uint32_t first = first_after(writers, node - 1);
        if (sum->factors[i] && first < writers->count && writers->items[first] <= end) return false;
    }
    return true;
}

/* Demands that `sign` times the left side minus the right is at least `margin`. */
static void demand_order(Demands *demands, uint32_t node, const Term *test, int64_t sign,
                         int64_t margin) {
    Demands extended = *demands;
    Sum sum = {.constant = -margin};
    if (demands->count == DEMAND_LIMIT || !add_term(&extended, test->parts[0], sign, &sum) ||
        !(test->count == 2 ? add_term(&extended, test->parts[1], -sign, &sum)
                           : add_number(test->instruction.number, -sign, &sum)) ||
        !lasts_until_goal(&extended, &sum, node))
        return;
    extended.sums[extended.count++] = sum;
    *demands = extended;
}

static void demand_comparison(Demands *demands, uint32_t node, const Term *test, bool truth) {
    Opcode op = test->instruction.op;
    if (op == OP_IF_LT || op == OP_IF_LT_N || op == OP_IF_GE_N) {
        bool is_less = truth != (op == OP_IF_GE_N);
        demand_order(demands, node, test, is_less ? -1 : 1, is_less);
    } else if (op == OP_IF_LE) {
        demand_order(demands, node, test, truth ? -1 : 1, !truth);
    } else if (truth ? op == OP_IF_EQ || op == OP_IF_EQ_N : op == OP_IF_NE || op == OP_IF_NE_N) {
        demand_order(demands, node, test, 1, 0);
        demand_order(demands, node, test, -1, 0);
    }
}

/* The test of an earlier loop is left out, since it comes true only as the loop ends. */
static void add_wish(Demands *demands, uint32_t node, const Term *term, bool truth) {
    const Model *model = demands->model;
    Wishes *wishes = &demands->wishes;
    uint32_t loop = model->places[model->nodes.items[node].previous].loop;
    if (term->mentions != MENTIONS_MUTABLE || wishes->count == COUNT_OF(wishes->tests) ||
        (loop != NO_NODE && model->places[loop].loop_end < demands->goal))
        return;
    wishes->tests[wishes->count].term = term;
    wishes->tests[wishes->count++].truth = truth;
}

static void demand_guards(Demands *demands, uint32_t node, uint32_t floor, int *effort);
static void demand_truth(Demands *demands, uint32_t node, const Term *term, bool truth,
                         int *effort);

/* Here, anything but zero counts as true. */
static bool cannot_be(const Term *term, bool truth) {
    return term->kind == TERM_CONSTANT && (term->value != value_from_int(0)) != truth;
}

/* `a && b && c` as a value is a local that only one of the ways into a join can make true. */
static void demand_of_local(Demands *demands, uint32_t node, const Term *local, bool truth,
                            int *effort) {
    const Model *model = demands->model;
    const Term *only = NULL;
    uint32_t place = 0;
    LIST_EACH (writer, model->variables.items[local->number].writers) {
        LIST_EACH (assignment, model->nodes.items[*writer].assignments) {
            if (assignment->variable != local->number || cannot_be(assignment->term, truth))
                continue;
            if (only || *writer >= node) return;
            only = assignment->term;
            place = *writer;
        }
    }
    /* In a loop, the value could be left from an earlier lap. */
    if (!only || model->places[place].loop != NO_NODE) return;
    demand_truth(demands, place, only, truth, effort);
    uint32_t shared = place;
    while (!dominates(model, shared, node)) shared = model->nodes.items[shared].previous;
    demand_guards(demands, place, shared, effort);
}

static void demand_truth(Demands *demands, uint32_t node, const Term *term, bool truth,
                         int *effort) {
    Instruction in = term->instruction;
    if (--*effort < 0) return;
    if (term->kind == TERM_VARIABLE && term->mentions == MENTIONS_LOCAL) {
        demand_of_local(demands, node, term, truth, effort);
    } else if (term->kind == TERM_SELECT && term->count == 3) {
        for (int side = 0; side < 2; side++) {
            if (!cannot_be(term->parts[2 - side], truth)) continue;
            demand_truth(demands, node, term->parts[0], side, effort);
            demand_truth(demands, node, term->parts[1 + side], truth, effort);
        }
    } else if (term->kind == TERM_APPLY) {
        if ((in.op == OP_IF_EQ_N || in.op == OP_IF_NE_N) && !in.number)
            demand_truth(demands, node, term->parts[0], truth == (in.op == OP_IF_NE_N), effort);
        else
            add_wish(demands, node, term, truth);
        demand_comparison(demands, node, term, truth);
    } else {
        add_wish(demands, node, term, truth);
    }
}

static void demand_guards(Demands *demands, uint32_t node, uint32_t floor, int *effort) {
    const Node *nodes = demands->model->nodes.items;
    for (; node > floor && --*effort > 0; node = nodes[node].previous) {
        if (nodes[node].kind == NODE_ASSUME)
            demand_truth(demands, node, nodes[node].term, nodes[node].truth, effort);
    }
}

Demands demands_of(const Model *model, uint32_t goal) {
    Demands demands = {.model = model, .goal = goal};
    demand_guards(&demands, goal, 0, &(int){SEARCH_LIMIT});
    return demands;
}

Demands demands_since_fork(const Model *model, uint32_t goal) {
    Demands demands = {.model = model, .goal = goal};
    uint32_t fork = goal;
    for (int left = SEARCH_LIMIT; left && fork && model->nodes.items[fork].kind != NODE_FORK;
         left--)
        fork = model->nodes.items[fork].previous;
    demand_guards(&demands, goal, fork, &(int){SEARCH_LIMIT});
    return demands;
}
