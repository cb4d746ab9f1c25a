/* The model as a whole: its story variables, and the entries that start it. */
#include "base/digraph.h"
#include "check/symbolic/builder.h"

enum { LEAF_LIMIT = 100000 }; /* Variables in one story variable. */

const Term *model_add_variable(Model *model, uint32_t mentions, Value initial) {
    const Term *term = term_make(
        &model->terms,
        (Term){.kind = TERM_VARIABLE, .number = model->variables.count, .mentions = mentions});
    LIST_PUSH(model->variables, (Variable){.term = term,
                                           .initial = value_intern(&model->terms, initial),
                                           .birth = model->nodes.count});
    return term;
}

/* Each part of a struct, a tuple or an array is a variable of its own. */
static const Term *split_global(Builder *b, const Shape *shape, Value initial) {
    bool splits =
        shape->kind == SHAPE_TUPLE || shape->kind == SHAPE_STRUCT || shape->kind == SHAPE_ARRAY;
    if (!splits || !value_count(initial) ||
        b->model->variables.count + value_count(initial) > LEAF_LIMIT) {
        const Term *variable = model_add_variable(b->model, MENTIONS_MUTABLE, initial);
        LIST_LAST(b->model->variables).shape = shape;
        return variable;
    }
    const Term **parts = ARENA_ARRAY(&b->scratch, const Term *, value_count(initial));
    for (uint32_t i = 0; i < value_count(initial); i++) {
        parts[i] =
            split_global(b, shape->element ? shape->element : shape->variants->fields[i].shape,
                         value_field(initial, i));
    }
    return term_make(b->terms,
                     (Term){.kind = TERM_RECORD, .parts = parts, .count = value_count(initial)});
}

/* `weight` is what each further value adds to the number of the argument tuple. */
static const Term *choose_argument(Builder *b, uint32_t *node, const Shape *shape,
                                   uint64_t weight) {
    const Term *variable = model_add_variable(b->model, 0, 0);
    uint32_t fork = fork_add(b, *node, FORK_ARGUMENT);
    IndexList sources = {0};
    for (uint64_t i = 0; i < shape->size; i++) {
        uint32_t option = option_add(b, fork, b->terms->truth, i * weight);
        assign(b, &option, &(uint32_t){0}, variable,
               term_constant(b->terms, shape_value(&b->terms->vm->heap, shape, i)));
        LIST_ADD(&b->model->arena, sources, option);
    }
    *node = node_add(b, NODE_JOIN, NO_NODE);
    LIST_LAST(b->model->nodes).sources = sources;
    return variable;
}

static void translate_entry(Builder *b, uint32_t index) {
    const Entry *entry = &b->program->entries.items[index];
    Activation a = {.function = b->program->functions.items[entry->function],
                    .context = hash_mix(0, index)};
    a.flow.registers = ARENA_ARRAY(&b->scratch, const Term *, a.function->register_count);
    uint32_t node = option_add(b, 0, b->terms->truth, index);
    uint64_t weight = entry->arguments->size;
    for (uint32_t i = 0; i < a.function->arity && weight; i++) {
        const Shape *shape = entry->arguments->variants->fields[i].shape;
        if (shape->size > OUTCOME_LIMIT || entry->arguments->size >= SHAPE_UNLISTABLE - 1) {
            refuse(b, &a, "an argument of this entry has over 4,096 values");
            return;
        }
        weight /= shape->size;
        a.flow.registers[i] = choose_argument(b, &node, shape, weight);
    }
    if (!weight) return;
    inline_call(b, &a, &node);
    if (node != NO_NODE) node_add(b, NODE_END, node);
}

static uint32_t *find_circles(const Program *program) {
    ArcList calls = {0};
    LIST_EACH (function, program->functions) {
        for (uint32_t pc = 0; (*function)->kind >= KIND_INSTANT && pc < (*function)->code_size;
             pc++) {
            Instruction in = (*function)->code[pc];
            if (in.op == OP_CALL || in.op == OP_TAIL_CALL)
                LIST_PUSH(calls, (Arc){(*function)->index, (uint32_t)in.x});
        }
    }
    uint32_t *circles = digraph_components(program->functions.count, &calls);
    LIST_FREE(calls);
    return circles;
}

/* Gives the texts that it has no test for. */
static BuiltTexts translate_story(Model *model, Vm *vm, const Wanted *wanted, const Map *depths,
                                  const Map *doubted_pieces) {
    *model = (Model){0};
    terms_init(&model->terms, vm);
    const Program *program = &vm->program;
    uint32_t *circles = find_circles(program);
    Builder b = {.model = model,
                 .terms = &model->terms,
                 .program = program,
                 .wanted = wanted,
                 .depths = depths,
                 .circles = circles,
                 .doubted_pieces = doubted_pieces};
    b.globals = ARENA_ARRAY(&b.scratch, const Term *, program->globals.count);
    for (uint32_t i = 0; i < program->globals.count; i++) {
        b.globals[i] = split_global(&b, program->globals.items[i].shape,
                                    program->constants.items[program->globals.items[i].initial]);
    }
    fork_add(&b, NO_NODE, FORK_ENTRY);
    for (uint32_t i = 0; i < program->entries.count && !model->obstacle; i++)
        translate_entry(&b, i);
    memory_free(circles);
    map_free(&b.traits);
    arena_destroy(&b.scratch);
    if (!model->obstacle) model_place_nodes(model);
    return b.texts;
}

/* Which texts need a test is known only from the whole model, so the rare story that has any is
 * translated again. */
bool model_build(Model *model, Vm *vm, const Wanted *wanted, const Map *depths) {
    Map doubted = {0};
    Span growing = {0};
    BuiltTexts texts = translate_story(model, vm, wanted, depths, &doubted);
    if (!model->obstacle) judge_texts(model, texts);
    LIST_EACH (text, texts) {
        if (text->may_be_too_large && !growing.start) growing = text->span;
        if (text->doubted_pieces)
            map_put(&doubted, text->call, map_get(&doubted, text->call) | text->doubted_pieces);
    }
    LIST_FREE(texts);
    if (doubted.count) {
        model_destroy(model);
        texts = translate_story(model, vm, wanted, depths, &doubted);
        LIST_FREE(texts);
    }
    model->growing_text = growing;
    map_free(&doubted);
    return !model->obstacle;
}

void model_destroy(Model *model) {
    LIST_EACH (variable, model->variables) {
        LIST_FREE(variable->domain);
        map_free(&variable->positions);
    }
    LIST_FREE(model->nodes);
    LIST_FREE(model->variables);
    LIST_FREE(model->successors);
    LIST_FREE(model->frontiers);
    map_free(&model->term_values);
    terms_destroy(&model->terms);
    arena_destroy(&model->arena);
}
