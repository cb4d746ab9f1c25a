/* The functions of a program: one for each item and set of generic arguments that is used. */
#include "lang/codegen/signals.h"
#include "lang/types/lower.h"

/* A generic function that calls itself with ever new arguments must be stopped somewhere. */
enum { INSTANCE_DEPTH_LIMIT = 128, GENERIC_INSTANCE_LIMIT = 100000 };
/* A signal function is compiled inside its caller, on the C stack. */
enum { SIGNAL_DEPTH_LIMIT = 100 };

static bool is_value(const Def *def) {
    return def->kind == DEF_CONST || def->kind == DEF_STATIC;
}

uint32_t signature_number(Codegen *codegen, const Type *type) {
    return type_make(codegen->types, (Type){.kind = TYPE_POINTER,
                                            .detail = type->detail,
                                            .count = type->count,
                                            .parts = type->parts})
        ->id;
}

static uint32_t declare_function(Codegen *codegen, Function function, Type *type,
                                 const LocalList *captures) {
    Program *program = &codegen->vm->program;
    if (type_is_function(type)) {
        uint32_t count = type->count - 1;
        function.arity = count + (captures ? captures->count : 0);
        uint8_t *parameters = arena_alloc(&program->arena, function.arity);
        for (uint32_t i = 0; i < function.arity; i++)
            parameters[i] =
                (uint8_t)type_rep(i < count ? type->parts[i] : captures->items[i - count]->type);
        function.parameters = parameters;
        function.result = type_rep(type_result(type));
        if (!function.arity)
            function.result_shape = type_shape(codegen->types, &program->arena, type_result(type));
        function.kind = type->detail;
        function.signature = signature_number(codegen, type);
    }
    function.name = str_copy(&program->arena, str_from(function.name));
    return program_add_function(program, function);
}

/* Every one takes an input, so that any can be the body of an `Sf`. */
uint32_t declare_signal_function(Codegen *codegen, Function function, const Routine *routine) {
    Types *types = codegen->types;
    uint32_t count = MAX(routine->type->count, 2) + 1;
    Type **parts = ARENA_ARRAY(types->arena, Type *, count);
    parts[0] = type_known(types, KNOWN_SF, (Type *[]){types->unit, types->unit});
    parts[1] = types->unit;
    memcpy(parts + count - routine->type->count, routine->type->parts,
           routine->type->count * sizeof *parts);
    function.is_closure = true;
    return declare_function(
        codegen, function,
        type_make(types, (Type){.kind = TYPE_POINTER, .count = count, .parts = parts}),
        &routine->captures);
}

static bool may_instantiate(Codegen *codegen, const Instance *instance) {
    if (!instance->arguments->count) return true;
    if (codegen->generic_instances > GENERIC_INSTANCE_LIMIT) return false;
    if (instance->depth <= INSTANCE_DEPTH_LIMIT &&
        ++codegen->generic_instances <= GENERIC_INSTANCE_LIMIT)
        return true;
    codegen->generic_instances = GENERIC_INSTANCE_LIMIT + 1;
    diag_help(diag_report(codegen->diags, E2040, instance->wanted_at,
                          "`%s` is used with ever more generic arguments",
                          def_name(codegen->types->names, instance->def)),
              "each set of arguments is compiled separately, so a generic function cannot keep "
              "calling itself with new ones");
    return false;
}

Instance *instance_get(Codegen *codegen, Def *def, Type *arguments, Span wanted_at) {
    uint64_t key = map_pair(def->id, arguments->id);
    Instance *instance = map_get_pointer(&codegen->instances, key);
    if (instance) return instance;
    Types *types = codegen->types;
    instance = ARENA_NEW(types->arena, Instance);
    *instance = (Instance){.def = def,
                           .arguments = arguments,
                           .wanted_at = wanted_at,
                           .depth = codegen->current ? codegen->current->depth + 1 : 0};
    map_put_pointer(&codegen->instances, key, instance);
    map_put(&codegen->instantiated, def->id, 1);

    Type *type = type_substitute(
        types, is_value(def) ? def_type(types, def) : sema_signature(types, def), arguments->parts);
    check_overgrowth(types, wanted_at);
    if (def->attributes & ATTRIBUTE_SIGNAL && type->kind != TYPE_ERROR) {
        instance->signal = ARENA_NEW(types->arena, Signal);
        Type *input =
            type->count == 2 ? type->parts[0] : type_tuple(types, type->parts, type->count - 1);
        type = type_known(types, KNOWN_SF, (Type *[]){input, type_result(type)});
    }
    if (is_value(def) || instance->signal)
        type = type_make(types, (Type){.kind = TYPE_POINTER, .count = 1, .parts = &(Type *){type}});
    Function function = {
        .name = def_path(types->names, def), .span = def->name.span, .is_std = def->is_std};
    instance->function = declare_function(codegen, function, type, NULL);
    if (is_value(def)) {
        instance->constant = constant_add(codegen, codegen->vm->unset);
        map_put_pointer(&codegen->by_constant, instance->constant, instance);
        LIST_PUSH(codegen->constants, instance);
        LIST_PUSH(codegen->vm->program.declared,
                  (DeclaredConstant){instance->constant, def->name.span});
    }
    if (!may_instantiate(codegen, instance)) return instance;
    if (def_function_kind(def) >= KIND_INSTANT)
        LIST_PUSH(codegen->story_jobs, (Job){instance, NULL});
    else
        LIST_PUSH(codegen->plain_jobs, (Job){instance, NULL});
    return instance;
}

uint32_t closure_function(Codegen *codegen, Routine *closure) {
    if (closure->function) return closure->function - 1;
    const Function *home = codegen->vm->program.functions.items[codegen->current->function];
    Function function = {.name = str_format(codegen->types->arena, "%s::{closure}", home->name),
                         .span = closure->span,
                         .is_std = home->is_std,
                         .is_closure = true,
                         .address_taken = true};
    if (closure->is_signal) {
        closure->signal = ARENA_NEW(codegen->types->arena, Signal);
        emit_signal(codegen, closure, function, closure->signal);
        closure->function = closure->signal->tick + 1;
        return closure->signal->tick;
    }
    uint32_t index = declare_function(codegen, function, closure->type, &closure->captures);
    closure->function = index + 1;
    if (routine_is_story(closure))
        LIST_PUSH(codegen->story_jobs, (Job){codegen->current, closure});
    else
        emit_routine(codegen, closure, index, NULL);
    return index;
}

static Body body_begin(Codegen *codegen) {
    Body body = {.arena = codegen->spare_tree};
    codegen->spare_tree = (Arena){0};
    return body;
}

/* One arena serves body after body, so the trees stay in the cache. */
static void body_end(Codegen *codegen, Body *body, bool is_still_needed) {
    if (is_still_needed) {
        LIST_PUSH(codegen->kept_trees, body->arena);
        return;
    }
    arena_reset(&body->arena);
    arena_destroy(&codegen->spare_tree);
    codegen->spare_tree = body->arena;
}

void codegen_check_template(Codegen *codegen, Def *def) {
    uint32_t errors = codegen->diags->error_count;
    Body body = body_begin(codegen);
    sema_check(codegen->sema, def, NULL, &body);
    body_end(codegen, &body, false);
    if (codegen->diags->error_count != errors) map_put(&codegen->broken_templates, def->id, 1);
}

static void compile_signal(Codegen *codegen, Instance *instance, const Body *body) {
    const Function *maker = codegen->vm->program.functions.items[instance->function];
    Function tick = {.name = str_format(codegen->types->arena, "%s::{tick}", maker->name),
                     .span = maker->span,
                     .is_std = maker->is_std};
    instance->signal->progress = PROGRESS_UNDERWAY;
    if (body->is_sound) {
        emit_signal(codegen, body->routine, tick, instance->signal);
        emit_signal_maker(codegen, instance, tick.span);
    }
    instance->signal->progress = PROGRESS_DONE;
}

static void compile_instance(Codegen *codegen, Instance *instance) {
    if (map_get(&codegen->broken_templates, instance->def->id)) return;
    if (instance->signal && instance->signal->progress) return;
    Diagnostics *diags = codegen->diags;
    uint32_t reports = diags->list.count;
    uint32_t jobs = codegen->story_jobs.count;
    Body body = body_begin(codegen);
    sema_check(codegen->sema, instance->def,
               instance->arguments->count ? instance->arguments->parts : NULL, &body);
    for (uint32_t i = reports; i < diags->list.count && instance->arguments->count; i++) {
        diag_note(diags->list.items[i], instance->wanted_at,
                  "with the generic arguments `%s` that are chosen here",
                  type_name(codegen->types, instance->arguments));
    }
    if (instance->signal)
        compile_signal(codegen, instance, &body);
    else if (body.is_sound)
        emit_routine(codegen, body.routine, instance->function, NULL);
    bool has_waiting_closure = false;
    for (uint32_t i = jobs; i < codegen->story_jobs.count; i++)
        has_waiting_closure |= codegen->story_jobs.items[i].closure != NULL;
    body_end(codegen, &body, has_waiting_closure);
}

static void run_job(Codegen *codegen, Job job) {
    Instance *outer = codegen->current;
    codegen->current = job.instance;
    if (job.closure)
        emit_routine(codegen, job.closure, job.closure->function - 1, NULL);
    else
        compile_instance(codegen, job.instance);
    codegen->current = outer;
}

const Signal *signal_of_call(Codegen *codegen, const Ir *call) {
    const Ir *callee = call->operands[0];
    Instance *instance =
        instance_get(codegen, callee->item.def, callee->item.arguments, callee->span);
    const Signal *signal = instance->signal;
    if (!signal || codegen->generic_instances > GENERIC_INSTANCE_LIMIT) return NULL;
    if (signal->progress == PROGRESS_UNDERWAY || codegen->signal_depth == SIGNAL_DEPTH_LIMIT) {
        diag_help(diag_report(codegen->diags, E8303, call->span,
                              "the signal function `%s` calls itself, or calls nest over %d deep",
                              def_name(codegen->types->names, callee->item.def),
                              SIGNAL_DEPTH_LIMIT),
                  "to start over, name a `const fn` that gives an `Sf` in `switch`");
        return NULL;
    }
    codegen->signal_depth++;
    run_job(codegen, (Job){instance, NULL});
    codegen->signal_depth--;
    return signal->tick ? signal : NULL;
}

void compile_plain_jobs(Codegen *codegen) {
    while (codegen->plain_jobs.count) run_job(codegen, LIST_POP(codegen->plain_jobs));
}

void codegen_finish(Codegen *codegen) {
    compile_plain_jobs(codegen);
    /* In source order, so that sites and lines are numbered in it. Jobs add to the lists. */
    for (uint32_t i = 0; i < codegen->story_jobs.count; i++) {
        run_job(codegen, codegen->story_jobs.items[i]);
        compile_plain_jobs(codegen);
    }
    for (uint32_t i = 0; i < codegen->constants.count; i++)
        evaluate_constant(codegen, codegen->constants.items[i]);
}

static bool evaluate_body(void *context, Body *body, Value *value) {
    return fold(context, body->routine->body, value) == FOLD_DONE;
}

void codegen_init(Codegen *codegen, Sema *sema) {
    *codegen =
        (Codegen){.sema = sema, .types = sema->types, .vm = sema->vm, .diags = sema->types->diags};
    codegen->scratch = program_add_function(&sema->vm->program,
                                            (Function){.name = "{constant}", .is_closure = true});
    sema->evaluate = evaluate_body;
    sema->context = codegen;
}

void codegen_destroy(Codegen *codegen) {
    map_free(&codegen->instances);
    map_free(&codegen->by_constant);
    map_free(&codegen->instantiated);
    map_free(&codegen->broken_templates);
    map_free(&codegen->bounds);
    map_free(&codegen->tabulated);
    map_free(&codegen->work_resets);
    LIST_FREE(codegen->plain_jobs);
    LIST_FREE(codegen->story_jobs);
    LIST_FREE(codegen->constants);
    LIST_EACH (tree, codegen->kept_trees) arena_destroy(tree);
    LIST_FREE(codegen->kept_trees);
    arena_destroy(&codegen->spare_tree);
}
