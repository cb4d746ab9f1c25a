#include "check/symbolic/options.h"

enum { REACH = 100 }; /* In dominators. */
enum { FLAG_LIMIT = 16 };

static bool is_option(const Model *model, uint32_t node) {
    return node && model->nodes.items[node].kind == NODE_ASSUME &&
           model->nodes.items[model->nodes.items[node].previous].kind == NODE_FORK;
}

/* The option that a node is put down to, or 0. What follows a loop is not the doing of its exit. */
static uint32_t option_behind(const Model *model, uint32_t node) {
    uint32_t at = node;
    for (int left = REACH; at && !is_option(model, at); left--) {
        if (!left) return 0;
        at = model->nodes.items[at].previous;
    }
    uint32_t loop = model->places[at].loop;
    return loop == NO_NODE || node <= model->places[loop].loop_end ? at : 0;
}

static void add_gains(Options *options, const Model *model, uint32_t writer) {
    LIST_EACH (assignment, model->nodes.items[writer].assignments) {
        Gain gain = {.counter = assignment->variable};
        uint32_t option =
            counts_by(model, *assignment, &gain.change) ? option_behind(model, writer) : 0;
        if (option) LIST_ADD(&options->arena, promise_of(options, option)->gains, gain);
    }
}

static void add_flags(Options *options, const Model *model, uint32_t writer) {
    LIST_EACH (assignment, model->nodes.items[writer].assignments) {
        const Variable *flag = &model->variables.items[assignment->variable];
        uint32_t option =
            flag->shape && flag->shape->size == 2 && assignment->term->kind == TERM_CONSTANT
                ? option_behind(model, writer)
                : 0;
        if (option) LIST_ADD(&options->arena, promise_of(options, option)->flags, *assignment);
    }
}

static void mark_closer(Options *options, uint32_t option, uint32_t head) {
    if (option > head && !promise_of(options, option)->closes)
        promise_of(options, option)->closes = head;
}

/* Marks the options that set the one variable of a test so that it passes. */
static void mark_passers(Options *options, Model *model, const Node *test, uint32_t head,
                         Value *values) {
    IndexList tested = {0};
    term_variables(test->term, &tested);
    uint32_t variable = tested.count == 1 ? tested.items[0] : NO_NODE;
    LIST_FREE(tested);
    if (variable == NO_NODE) return;
    const IndexList *writers = &model->variables.items[variable].writers;
    for (uint32_t i = first_after(writers, head);
         i < writers->count && writers->items[i] <= model->places[head].loop_end; i++) {
        LIST_EACH (assignment, model->nodes.items[writers->items[i]].assignments) {
            if (assignment->variable != variable || assignment->term->kind != TERM_CONSTANT)
                continue;
            values[variable] = assignment->term->value;
            if (term_evaluate(&model->terms, test->term, values) == value_from_int(test->truth))
                mark_closer(options, option_behind(model, writers->items[i]), head);
        }
    }
}

static void mark_closers(Options *options, Model *model, uint32_t head, Value *values) {
    IndexList exits = {0};
    find_exits(model, head, &exits);
    LIST_EACH (exit, exits) {
        uint32_t at = *exit;
        for (int left = REACH; left && at > head && !is_option(model, at); left--) {
            const Node *node = &model->nodes.items[at];
            if (node->kind == NODE_ASSUME) mark_passers(options, model, node, head, values);
            at = node->previous;
        }
        if (is_option(model, at)) mark_closer(options, at, head);
    }
    LIST_FREE(exits);
}

Options options_find(Model *model) {
    Options options = {0};
    uint32_t count = model->nodes.count;
    options.counts = ARENA_ARRAY(&options.arena, uint32_t, count + 1);
    for (uint32_t at = 0; at < count; at++)
        options.counts[at + 1] = options.counts[at] + is_option(model, at);
    options.promises = ARENA_ARRAY(&options.arena, Promise, options.counts[count]);
    Value *values = NEW_ARRAY(Value, model->variables.count);
    for (uint32_t at = 0; at < count; at++) {
        if (model->nodes.items[at].kind == NODE_ASSIGN) {
            add_gains(&options, model, at);
            add_flags(&options, model, at);
        }
        if (model->places[at].loop_end) mark_closers(&options, model, at, values);
    }
    memory_free(values);
    return options;
}

uint32_t wishes_met(const Wishes *wishes, Model *model, Value *values, const Promise *promise) {
    Value before[FLAG_LIMIT];
    uint32_t changed = promise ? MIN(promise->flags.count, FLAG_LIMIT) : 0;
    for (uint32_t i = 0; i < changed; i++) {
        before[i] = values[promise->flags.items[i].variable];
        values[promise->flags.items[i].variable] = promise->flags.items[i].term->value;
    }
    uint32_t met = 0;
    for (uint32_t i = 0; i < wishes->count; i++) {
        Value value = term_evaluate(&model->terms, wishes->tests[i].term, values);
        met += (value != value_from_int(0)) == wishes->tests[i].truth;
    }
    while (changed--) values[promise->flags.items[changed].variable] = before[changed];
    return met;
}
