/* The least and the greatest number that a variable or a term can be. A variable that can be most
 * numbers between two is numbered by its distance from the least, however many there are. */
#include "check/symbolic/model.h"
#include "vm/number.h"

/* Up to so many values, a list with gaps is kept as it is: knowing the gaps is worth more. */
enum { FEW_VALUES = 64 };
#define WIDEST ((int64_t)1 << 31)

static NumberRange hull(NumberRange a, NumberRange b) {
    return (NumberRange){MIN(a.low, b.low), MAX(a.high, b.high)};
}

static const NumberRange EMPTY = {INT64_MAX, INT64_MIN};

static bool is_modest(NumberRange interval) {
    return interval.low <= interval.high && interval.low >= -INTERVAL_LIMIT &&
           interval.high <= INTERVAL_LIMIT;
}

static bool span_values(const Model *model, const ValueList *values, NumberRange *interval) {
    *interval = EMPTY;
    LIST_EACH (value, *values) {
        if (*value == model->terms.fault) continue;
        if (!value_is_int(*value)) return false;
        *interval = hull(*interval, (NumberRange){value_int(*value), value_int(*value)});
    }
    return is_modest(*interval);
}

bool is_arithmetic(const Term *term) {
    Opcode op = term->instruction.op;
    return term->kind == TERM_APPLY &&
           (op == OP_ADD || op == OP_SUB || (op >= OP_ADD_X && op <= OP_CLAMP));
}

static NumberRange clamp_bounds(const Model *model, const Term *clamp) {
    const Value *bounds = &model->terms.vm->program.constants.items[clamp->instruction.x];
    return value_is_int(bounds[0]) && value_is_int(bounds[1])
               ? (NumberRange){value_int(bounds[0]), value_int(bounds[1])}
               : EMPTY;
}

static NumberRange result_of(Model *model, const Term *term) {
    Instruction in = term->instruction;
    if (in.op == OP_COUNT || in.op == OP_CLAMP) return clamp_bounds(model, term);
    NumberRange a;
    NumberRange b = {in.x, in.x};
    if (in.rep > REP_INT || !term_interval(model, term->parts[0], &a) ||
        (term->count > 1 && !term_interval(model, term->parts[1], &b)))
        return EMPTY;
    switch (in.op) {
    case OP_SUB: return (NumberRange){a.low - b.high, a.high - b.low};
    case OP_MUL_X:
        return __builtin_mul_overflow(a.low, in.x, &b.low) ||
                       __builtin_mul_overflow(a.high, in.x, &b.high)
                   ? EMPTY
                   : hull(b, (NumberRange){b.high, b.low});
    case OP_DIV_X: return (NumberRange){a.low / in.x, a.high / in.x};
    case OP_REM_X: return (NumberRange){a.low < 0 ? 1 - in.x : 0, in.x - 1};
    default: return (NumberRange){a.low + b.low, a.high + b.high};
    }
}

bool term_interval(Model *model, const Term *term, NumberRange *interval) {
    if (term->kind == TERM_VARIABLE && variable_find_numbering(model, term->number) &&
        model->variables.items[term->number].is_interval) {
        *interval = model->variables.items[term->number].interval;
        return true;
    }
    if (is_arithmetic(term)) return is_modest(*interval = result_of(model, term));
    if (term->kind != TERM_SELECT) {
        const ValueList *values = term_values(model, term);
        return values && span_values(model, values, interval);
    }
    *interval = EMPTY;
    for (uint32_t i = 1; i < term->count; i++) {
        NumberRange option;
        if (!term_interval(model, term->parts[i], &option)) return false;
        *interval = hull(*interval, option);
    }
    return true;
}

/* Locals in a loop are copied to one another in a circle, so copies are followed to their sources.
 */
static bool span_sources(Model *model, uint32_t local, NumberRange *interval) {
    LIST(const Term *) waiting = {0};
    Map seen = {0};
    bool is_known = true;
    *interval = EMPTY;
    LIST_PUSH(waiting, model->variables.items[local].term);
    while (waiting.count && is_known) {
        const Term *term = LIST_POP(waiting);
        if (map_get(&seen, term->id)) continue;
        map_put(&seen, term->id, 1);
        const Variable *copy =
            term->kind == TERM_VARIABLE ? &model->variables.items[term->number] : NULL;
        NumberRange source;
        if (term->kind == TERM_SELECT) {
            for (uint32_t i = 1; i < term->count; i++) LIST_PUSH(waiting, term->parts[i]);
        } else if (copy && !copy->shape && copy->is_too_wide) {
            LIST_EACH (writer, copy->writers) {
                LIST_EACH (assignment, model->nodes.items[*writer].assignments) {
                    if (assignment->variable == term->number) LIST_PUSH(waiting, assignment->term);
                }
            }
        } else if ((is_known = term_interval(model, term, &source))) {
            *interval = hull(*interval, source);
        }
    }
    LIST_FREE(waiting);
    map_free(&seen);
    return is_known;
}

bool variable_find_numbering(Model *model, uint32_t index) {
    Variable *variable = &model->variables.items[index];
    if (variable->has_numbering) return variable->is_interval || !variable->is_too_wide;
    variable->has_numbering = true;
    bool is_listed = variable_find_domain(model, index);
    const Shape *shape = variable->shape;
    NumberRange interval = EMPTY;
    if (is_listed ? !span_values(model, &variable->domain, &interval)
                  : !shape && !span_sources(model, index, &interval))
        return is_listed;
    if (!is_listed && shape && shape->kind == SHAPE_INT && shape->low >= -INTERVAL_LIMIT &&
        shape->high <= INTERVAL_LIMIT)
        interval = (NumberRange){(int64_t)shape->low, (int64_t)shape->high};
    variable->interval = interval;
    variable->is_interval = is_modest(interval) && interval.high - interval.low < WIDEST &&
                            (!is_listed || variable->domain.count > FEW_VALUES ||
                             variable->domain.count > interval.high - interval.low);
    return is_listed || variable->is_interval;
}
