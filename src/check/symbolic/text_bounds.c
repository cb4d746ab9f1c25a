#include "check/symbolic/text_bounds.h"

#include "base/sort.h"
#include "vm/number.h"
#include "vm/text.h"

enum {
    TOO_LARGE = TEXT_SIZE_LIMIT + 1,
    TOO_DEEP = TEXT_DEPTH_LIMIT + 1,
    MARK_WORDS = 4,
    /* Writes gone over again in later laps. After that, what still grows is taken to be endless. */
    REPEAT_LIMIT = 2000000,
};

/* Holds for every text that a value is, or has inside it. */
typedef struct {
    uint32_t size, depth;
    uint32_t piece_depth; /* The depth of a `concat` of it, whether or not it is in a hole. */
    uint16_t may_repeat_mark;
    uint16_t is_partial; /* Some piece could not be measured, and is left out. */
    uint64_t marks[MARK_WORDS];
} Bound;

typedef struct {
    uint32_t node;
    Assignment assignment;
} Write;

typedef struct {
    Model *model;
    Bound *variables; /* As far as the writes have been followed. */
    bool *is_followed;
    LIST(Write) writes;
    Map fixed; /* By term: bounds that do not depend on those of the variables. */
    int64_t repeats_left;
    Arena arena;
} Bounds;

static const Bound NUMBER = {.size = INTEGER_DIGITS, .piece_depth = 2};
static const Bound UNKNOWN = {.is_partial = true};

static Bound either(Bound a, Bound b) {
    Bound both = {MAX(a.size, b.size), MAX(a.depth, b.depth), MAX(a.piece_depth, b.piece_depth),
                  .is_partial = a.is_partial || b.is_partial};
    for (int i = 0; i < MARK_WORDS; i++) both.marks[i] = a.marks[i] | b.marks[i];
    return both;
}

/* A constant does not say which of its records are texts, so all of it counts. */
static void measure(Value value, uint32_t depth, Bound *bound) {
    bound->size += value_count(value) ? 1 : (uint32_t)text_walk(value, &(TextVisitor){0});
    bound->depth = MAX(bound->depth, depth);
    bound->piece_depth = bound->depth + 2;
    int mark = text_effect_mark(value);
    if (mark >= 0) bound->marks[mark / 64] |= (uint64_t)1 << mark % 64;
    if (bound->size >= TOO_LARGE || depth >= TOO_DEEP) *bound = UNKNOWN;
    for (uint32_t i = 0; i < value_count(value) && !bound->is_partial; i++)
        measure(value_field(value, i), depth + 1, bound);
}

static Bound bound_of_values(const Value *values, uint32_t count) {
    Bound all = {0};
    for (uint32_t i = 0; i < count; i++) {
        Bound one = {0};
        measure(values[i], 0, &one);
        all = either(all, one);
    }
    return all;
}

static bool is_call_of(const Bounds *s, const Term *term, const char *name) {
    return term->kind == TERM_APPLY && term->instruction.op == OP_NATIVE &&
           strcmp(s->model->terms.vm->natives.items[term->instruction.x].name, name) == 0;
}

typedef enum {
    MADE_AS_NUMBER,
    MADE_AS_VARIABLE,
    MADE_OF_PARTS, /* It holds no text that its parts do not. */
    MADE_AS_HOLE,
    MADE_AS_RUBY,
    MADE_AS_EFFECT,
    MADE_AS_CONCAT,
    MADE_FROM_TABLE, /* An item of a constant. */
    MADE_OTHERWISE,  /* Then its values are listed. */
} Making;

static bool gives_integer(const Term *term) {
    Rep rep = term->instruction.rep;
    bool is_call = OPCODE_INFO[term->instruction.op].a == USE_CALL;
    return rep != REP_DECIMAL && rep != REP_RAT && !(is_call && rep == REP_DATA);
}

static Making making_of(const Bounds *s, const Term *term) {
    Opcode op = term->instruction.op;
    if (term->kind == TERM_VARIABLE) {
        const Shape *shape = s->model->variables.items[term->number].shape;
        return shape && shape_is_listable(shape) ? MADE_AS_NUMBER : MADE_AS_VARIABLE;
    }
    if (term->kind == TERM_CONSTANT) return MADE_OTHERWISE;
    if (term->kind != TERM_APPLY) return MADE_OF_PARTS;
    if (op == OP_INDEX && term->parts[0]->kind == TERM_CONSTANT) return MADE_FROM_TABLE;
    if (op == OP_FIELD && !term->instruction.x && term->parts[0]->boxed &&
        gives_integer(term->parts[0]))
        return MADE_AS_NUMBER;
    if (op == OP_FIELD || op == OP_INDEX || op == OP_SET_INDEX || op == OP_REPEAT)
        return MADE_OF_PARTS;
    if (!term->boxed && gives_integer(term)) return MADE_AS_NUMBER;
    if (is_call_of(s, term, "narrative::text::to_text")) return MADE_AS_HOLE;
    if (is_call_of(s, term, "narrative::text::concat") && term->parts[0]->kind == TERM_RECORD)
        return MADE_AS_CONCAT;
    if (is_call_of(s, term, "narrative::text::effect") && term->parts[1]->kind == TERM_CONSTANT)
        return MADE_AS_EFFECT;
    return is_call_of(s, term, "narrative::text::ruby") ||
                   is_call_of(s, term, "narrative::text::mono_ruby")
               ? MADE_AS_RUBY
               : MADE_OTHERWISE;
}

static Bound fixed_bound(Bounds *s, const Term *term, bool of_items) {
    uint64_t key = map_pair(of_items, term->id);
    if (map_get(&s->fixed, key)) return *(Bound *)map_get_pointer(&s->fixed, key);
    Bound bound = UNKNOWN;
    const ValueList *values;
    if (of_items)
        bound = bound_of_values(value_object(term->value)->items, value_count(term->value));
    else if (term->kind == TERM_CONSTANT)
        bound = bound_of_values(&term->value, 1);
    else if ((values = term_values(s->model, term)) != NULL)
        bound = bound_of_values(values->items, values->count);
    map_put_pointer(&s->fixed, key, arena_copy(&s->arena, &bound, sizeof bound));
    return bound;
}

static void add_marks(Bound *text, const uint64_t marks[MARK_WORDS]) {
    for (int i = 0; i < MARK_WORDS; i++) {
        text->may_repeat_mark |= (text->marks[i] & marks[i]) != 0;
        text->marks[i] |= marks[i];
    }
}

static Bound bound_of(Bounds *s, const Term *term);

static Bound bound_of_concat(Bounds *s, const Term *pieces) {
    Bound text = {.size = 1};
    for (uint32_t i = 0; i < pieces->count; i++) {
        Bound piece = bound_of(s, pieces->parts[i]);
        text.size = MIN(text.size + piece.size, TOO_LARGE);
        text.depth = MAX(text.depth, piece.piece_depth);
        text.is_partial |= piece.is_partial;
        add_marks(&text, piece.marks);
    }
    text.piece_depth = MAX(text.depth, MIN(text.depth, TEXT_SPLICE_DEPTH) + 2);
    return text;
}

static Bound bound_of_wrapping(Bounds *s, const Term *term, Making making) {
    Bound text = bound_of(s, term->parts[0]);
    text.size = MIN(text.size + 1, TOO_LARGE);
    text.depth = MIN(text.depth + 1, TOO_DEEP);
    text.may_repeat_mark = false;
    if (making != MADE_AS_HOLE) text.piece_depth = MIN(text.depth + 2, TOO_DEEP);
    if (making == MADE_AS_EFFECT) add_marks(&text, fixed_bound(s, term->parts[1], false).marks);
    return text;
}

static Bound bound_of(Bounds *s, const Term *term) {
    Making making = making_of(s, term);
    Bound bound = {0};
    switch (making) {
    case MADE_AS_NUMBER: return NUMBER;
    case MADE_AS_VARIABLE: return s->variables[term->number];
    case MADE_OF_PARTS:
        for (uint32_t i = term->kind == TERM_SELECT; i < term->count; i++)
            bound = either(bound, bound_of(s, term->parts[i]));
        return bound;
    case MADE_AS_CONCAT: return bound_of_concat(s, term->parts[0]);
    case MADE_FROM_TABLE: return fixed_bound(s, term->parts[0], true);
    case MADE_OTHERWISE: return fixed_bound(s, term, false);
    default: return bound_of_wrapping(s, term, making);
    }
}

/* Adds the writes of the variables on whose bounds that of the term depends. */
static void follow(Bounds *s, const Term *term) {
    Making making = making_of(s, term);
    if (making == MADE_AS_NUMBER || making >= MADE_FROM_TABLE) return;
    for (uint32_t i = term->kind == TERM_SELECT; i < term->count; i++) follow(s, term->parts[i]);
    if (making != MADE_AS_VARIABLE || s->is_followed[term->number]) return;
    const Variable *variable = &s->model->variables.items[term->number];
    s->is_followed[term->number] = true;
    s->variables[term->number] = bound_of_values(&variable->initial, 1);
    LIST_EACH (writer, variable->writers) {
        LIST_EACH (assignment, s->model->nodes.items[*writer].assignments) {
            if (assignment->variable == term->number)
                LIST_PUSH(s->writes, (Write){*writer, *assignment});
        }
    }
}

static int compare_writes(const void *a, const void *b) {
    const Write *x = a, *y = b;
    return x->node != y->node ? compare_u32(&x->node, &y->node)
                              : compare_u32(&x->assignment.variable, &y->assignment.variable);
}

/* The passes below give the birth of the oldest variable whose bound they raised, or NO_NODE. */
static uint32_t pass_write(Bounds *s, Assignment write) {
    Bound *bound = &s->variables[write.variable];
    Bound raised = either(*bound, bound_of(s, write.term));
    if (memcmp(&raised, bound, sizeof raised) == 0) return NO_NODE;
    if (s->repeats_left < 0 && raised.size > bound->size) raised.size = TOO_LARGE;
    *bound = raised;
    return s->model->variables.items[write.variable].birth;
}

static uint32_t pass_writes(Bounds *s, uint32_t first, uint32_t end, uint32_t within);

/* The counter of a `for` has another value in each lap. */
static bool has_lap(Model *model, uint32_t head, uint32_t lap) {
    uint32_t counter = model->nodes.items[head].site;
    return !counter || !variable_find_domain(model, counter - 1) ||
           lap < model->variables.items[counter - 1].domain.count;
}

static uint32_t pass_loop(Bounds *s, uint32_t first, uint32_t end, uint32_t head) {
    uint32_t oldest = NO_NODE;
    for (uint32_t lap = 1;; lap++, s->repeats_left -= end - first) {
        /* What is declared inside starts afresh. */
        for (uint32_t i = first; i < end; i++) {
            uint32_t variable = s->writes.items[i].assignment.variable;
            if (s->model->variables.items[variable].birth > head)
                s->variables[variable] = (Bound){0};
        }
        uint32_t raised = pass_writes(s, first, end, head);
        oldest = MIN(oldest, raised);
        if (raised > head || !has_lap(s->model, head, lap)) return oldest;
    }
}

/* The writes from `first` to before `end` are in the loop that has the head `within`. */
static uint32_t pass_writes(Bounds *s, uint32_t first, uint32_t end, uint32_t within) {
    const Placement *places = s->model->places;
    uint32_t oldest = NO_NODE;
    for (uint32_t next; first < end; first = next) {
        uint32_t head = places[s->writes.items[first].node].loop;
        while (head != within && places[head].outer_loop != within) head = places[head].outer_loop;
        next = first + 1;
        while (head != within && next < end && s->writes.items[next].node <= places[head].loop_end)
            next++;
        uint32_t raised = head == within ? pass_write(s, s->writes.items[first].assignment)
                                         : pass_loop(s, first, next, head);
        oldest = MIN(oldest, raised);
    }
    return oldest;
}

/* Leaving out the pieces with no mark keeps the counters that they show out of the question. */
static uint64_t find_marked_pieces(Bounds *s, const Term *text) {
    uint64_t marked = piece_bit(UINT32_MAX);
    for (uint32_t i = 0; making_of(s, text) == MADE_AS_CONCAT && i < text->parts[0]->count; i++) {
        Bound piece = bound_of(s, text->parts[0]->parts[i]);
        if (memcmp(piece.marks, NUMBER.marks, sizeof piece.marks) != 0) marked |= piece_bit(i);
    }
    return marked;
}

/* A variable's bound is raised by each write in program order, and by each lap of a loop. */
void judge_texts(Model *model, BuiltTexts texts) {
    if (!texts.count) return;
    Bounds s = {.model = model, .repeats_left = REPEAT_LIMIT};
    s.variables = ARENA_ARRAY(&s.arena, Bound, model->variables.count);
    s.is_followed = ARENA_ARRAY(&s.arena, bool, model->variables.count);
    LIST_EACH (text, texts) follow(&s, text->term);
    for (uint32_t i = 0; i < s.writes.count; i++) follow(&s, s.writes.items[i].assignment.term);
    LIST_SORT(s.writes, compare_writes);
    pass_writes(&s, 0, s.writes.count, NO_NODE);
    LIST_EACH (text, texts) {
        Bound bound = bound_of(&s, text->term);
        text->may_be_too_large = bound.size >= TOO_LARGE || bound.depth >= TOO_DEEP;
        /* A list of the builtin's results bounds only those that did not fail. */
        bool is_listed = making_of(&s, text->term) == MADE_OTHERWISE;
        text->doubted_pieces = bound.is_partial || is_listed ? UINT64_MAX
                               : bound.may_repeat_mark       ? find_marked_pieces(&s, text->term)
                                                             : 0;
    }
    LIST_FREE(s.writes);
    map_free(&s.fixed);
    arena_destroy(&s.arena);
}
