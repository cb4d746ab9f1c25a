/* The checker that simply tries everything. It is exact up to its caps, and plain enough to serve
 * as the judge of any cleverer one. This file draws the conclusions about what is never reached. */
#include "check/states.h"

enum { LAP_LIMIT = 1 << 20 };

typedef struct {
    const CheckDesc *desc;
    const Program *program;
    StateGraph graph;
    bool *is_mentioned; /* By function: some chain of calls from an entry names it. */
    /* Places in the source. The instances of a generic scene share theirs. */
    Map live_scenes, shown_steps;
} Checker;

static void find_mentioned(Checker *c) {
    const Program *program = c->program;
    IndexList waiting = {0};
    LIST_EACH (entry, program->entries) LIST_PUSH(waiting, entry->function);
    LIST_EACH (function, program->functions) {
        if ((*function)->address_taken && (*function)->kind == KIND_SCENE)
            LIST_PUSH(waiting, (*function)->index);
    }
    while (waiting.count) {
        const Function *function = program->functions.items[LIST_POP(waiting)];
        if (c->is_mentioned[function->index] || function->kind != KIND_SCENE) continue;
        c->is_mentioned[function->index] = true;
        for (uint32_t pc = 0; pc < function->code_size; pc++) {
            if (OPCODE_INFO[function->code[pc].op].x == X_FUNCTION)
                LIST_PUSH(waiting, (uint32_t)function->code[pc].x);
        }
    }
    LIST_FREE(waiting);
}

static bool report_long_loop(const Checker *c) {
    LIST_EACH (loop, c->program->counted_loops) {
        if (loop->laps <= LAP_LIMIT || !c->is_mentioned[loop->function]) continue;
        diag_help(
            diag_report(c->desc->diags, W5007, loop->span,
                        "the story is not checked, because this loop has over 1,048,576 laps"),
            "shorten it, or move the work into a `const fn`");
        return true;
    }
    return false;
}

static void note_what_is_reached(Checker *c) {
    const StateGraph *graph = &c->graph;
    LIST_EACH (each, c->program->functions) {
        const Function *function = *each;
        bool may_run =
            graph->is_complete ? graph->entered[function->index] : c->is_mentioned[function->index];
        if (may_run) map_put(&c->live_scenes, function->span.start, 1);
    }
    for (uint32_t state = 0; state < graph->states.count; state++) {
        if (graph->states.items[state].site != NO_SITE)
            map_put(&c->shown_steps, state_site(graph, state)->span.start, 1);
    }
}

static bool is_in_live_scene(const Checker *c, const Site *site) {
    return map_get(&c->live_scenes, c->program->functions.items[site->function]->span.start) != 0;
}

static bool is_dead(const Checker *c, const Site *site) {
    return c->graph.is_complete ? !map_get(&c->shown_steps, site->span.start)
                                : !is_in_live_scene(c, site);
}

static void report_dead_code(const Checker *c) {
    LIST_EACH (each, c->program->functions) {
        const Function *scene = *each;
        if (scene->kind != KIND_SCENE || map_get(&c->live_scenes, scene->span.start)) continue;
        Diagnostic *diag = diag_report(c->desc->diags, W5008, scene->span,
                                       "no entry leads to the scene `%s`", scene->name);
        diag_help(diag, c->is_mentioned[scene->index]
                            ? "it is called only where the story never gets to"
                            : "call it from another scene, or mark it `#[entry]`");
    }
    LIST_EACH (site, c->program->sites) {
        if (site->kind == SITE_DRAW || !is_dead(c, site) || !is_in_live_scene(c, site)) continue;
        diag_label(
            diag_report(c->desc->diags, W5009, site->span, "no playthrough can reach this step"),
            "the conditions on the way here never all hold");
    }
}

/* A broken render is worth knowing about before its scene is connected to the story. */
static void try_dead_renders(const Checker *c) {
    Stage *stage = &c->desc->runtime->stage;
    Map sound = {0};
    LIST_EACH (named, c->program->named_renders) {
        const Site *site = &c->program->sites.items[named->site];
        if (!is_dead(c, site) || map_get(&sound, named->function) || c->desc->diags->overflowed)
            continue;
        Value screen;
        if (screen_enter_step(stage, stage->empty,
                              heap_some(&stage->vm->heap, value_from_int(named->function)),
                              &screen))
            map_put(&sound, named->function, 1);
        else
            report_render_fault(c->desc, site, named->function);
    }
    map_free(&sound);
}

/* `verdicts` remembers, for each render plus one, 1 if it is a keyframe and 2 if not. */
static void require_keyframe(const Checker *c, Map *verdicts, const Site *site, uint32_t render) {
    if (!map_get(verdicts, render))
        map_put(verdicts, render,
                render && render_is_keyframe(&c->desc->runtime->stage, value_from_int(render - 1))
                    ? 1
                    : 2);
    if (map_get(verdicts, render) == 1) return;
    Buffer name = {0};
    Diagnostic *diag =
        diag_report(c->desc->diags, W5011, site->span, "%s has no keyframe",
                    site->kind == SITE_CHOICE ? "this choice" : "this first step of an entry");
    if (render)
        diag_label(diag, "%s depends on the screen before it",
                   render_name(c->program, render - 1, &name));
    diag_help(diag, "give it a render that ignores its argument and starts from `Screen::empty()`");
    buffer_free(&name);
}

static void check_keyframes(const Checker *c) {
    const StateGraph *graph = &c->graph;
    Map verdicts = {0};
    for (uint32_t index = 0; index < graph->states.count; index++) {
        const State *state = &graph->states.items[index];
        if (state->site == NO_SITE) continue;
        bool is_first = graph->states.items[state->parent].site == NO_SITE;
        if (is_first || state_site(graph, index)->kind == SITE_CHOICE)
            require_keyframe(c, &verdicts, state_site(graph, index), state->render);
    }
    /* A choice that was not reached is judged by the renders that it names. */
    LIST_EACH (named, c->program->named_renders) {
        const Site *site = &c->program->sites.items[named->site];
        if (site->kind == SITE_CHOICE && !map_get(&c->shown_steps, site->span.start))
            require_keyframe(c, &verdicts, site, named->function + 1);
    }
    LIST_EACH (site, c->program->sites) {
        if (site->kind == SITE_CHOICE && site->render_span.start == site->span.start)
            require_keyframe(c, &verdicts, site, 0);
    }
    map_free(&verdicts);
}

void check_by_enumeration(const CheckDesc *desc) {
    Vm *vm = desc->runtime->vm;
    Checker checker = {.desc = desc,
                       .program = &vm->program,
                       .graph = {.desc = desc, .vm = vm},
                       .is_mentioned = NEW_ARRAY(bool, vm->program.functions.count)};
    find_mentioned(&checker);
    if (!report_long_loop(&checker)) {
        states_explore(&checker.graph);
        check_screens(&checker.graph);
    }
    note_what_is_reached(&checker);
    report_dead_code(&checker);
    try_dead_renders(&checker);
    if (desc->wants_keyframes) check_keyframes(&checker);
    states_destroy(&checker.graph);
    map_free(&checker.live_scenes);
    map_free(&checker.shown_steps);
    memory_free(checker.is_mentioned);
}
