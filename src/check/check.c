/* Chooses a checker, and draws the conclusions about what is never reached.
 *
 * Enumeration is exact and plain, and settles a small story at once. A larger one goes to the
 * symbolic checker, and back to enumeration, in full, only if that leaves something undecided. */
#include "check/states.h"
#include "check/symbolic/prove.h"
#include "check/waivers.h"

enum { QUICK_STATE_CAP = 2000 };

static void find_mentioned(const Program *program, bool *is_mentioned) {
    IndexList waiting = {0};
    LIST_EACH (entry, program->entries) LIST_PUSH(waiting, entry->function);
    LIST_EACH (function, program->functions) {
        if ((*function)->address_taken && (*function)->kind == KIND_SCENE)
            LIST_PUSH(waiting, (*function)->index);
    }
    while (waiting.count) {
        const Function *function = program->functions.items[LIST_POP(waiting)];
        if (is_mentioned[function->index] || function->kind != KIND_SCENE) continue;
        is_mentioned[function->index] = true;
        for (uint32_t pc = 0; pc < function->code_size; pc++) {
            if (OPCODE_INFO[function->code[pc].op].x == X_FUNCTION)
                LIST_PUSH(waiting, (uint32_t)function->code[pc].x);
        }
    }
    LIST_FREE(waiting);
}

static bool report_long_loop(const CheckDesc *desc, const bool *is_mentioned) {
    LIST_EACH (loop, desc->runtime->vm->program.counted_loops) {
        if (loop->laps <= LAP_LIMIT || !is_mentioned[loop->function]) continue;
        diag_help(
            diag_report(desc->diags, W5007, loop->span,
                        "the story is not checked, because this loop has over 1,048,576 laps"),
            "shorten it, or move the work into a `const fn`");
        return true;
    }
    return false;
}

/* `render` is a function plus one, or 0. */
static void require_keyframe(Findings *findings, const Site *site, uint32_t render) {
    Runtime *runtime = findings->desc->runtime;
    Map *verdicts = &findings->keyframes;
    if (!map_get(verdicts, render))
        map_put(verdicts, render,
                render && render_is_keyframe(&runtime->stage, value_from_int(render - 1)) ? 1 : 2);
    if (map_get(verdicts, render) == 1) return;
    Buffer name = {0};
    Diagnostic *diag =
        diag_report(findings->desc->diags, W5011, site->span, "%s has no keyframe",
                    site->kind == SITE_CHOICE ? "this choice" : "this first step of an entry");
    if (render)
        diag_label(diag, "%s depends on the screen before it",
                   render_name(&runtime->vm->program, render - 1, &name));
    diag_help(diag, "give it a render that ignores its argument and starts from `Screen::empty()`");
    buffer_free(&name);
}

static void check_visited_keyframes(const StateGraph *graph) {
    LIST_EACH (edge, graph->edges) {
        const Site *site = state_site(graph, edge->to);
        if (site->kind == SITE_CHOICE ||
            (graph->states.items[edge->from].site == NO_SITE && !site->passes))
            require_keyframe(graph->findings, site, graph->states.items[edge->to].render);
    }
}

/* A choice whose states were not all visited is judged by the renders that it names. */
static void check_named_keyframes(Findings *findings, bool all_visited) {
    const Program *program = &findings->desc->runtime->vm->program;
    LIST_EACH (named, program->named_renders) {
        const Site *site = &program->sites.items[named->site];
        if (site->kind == SITE_CHOICE &&
            !(all_visited && findings->steps[named->site] == REACH_SOMETIMES))
            require_keyframe(findings, site, named->function + 1);
    }
    LIST_EACH (site, program->sites) {
        if (site->kind == SITE_CHOICE && site->render_span.start == site->span.start)
            require_keyframe(findings, site, 0);
    }
}

static void rule_out_the_rest(uint8_t *reaches, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (reaches[i] == REACH_UNKNOWN) reaches[i] = REACH_NEVER;
    }
}

/* True if it visited every state. */
static bool enumerate(Findings *findings, uint32_t cap) {
    Vm *vm = findings->desc->runtime->vm;
    StateGraph graph = {.findings = findings, .vm = vm};
    states_explore(&graph, cap);
    if (!findings->wants_only_faults) {
        check_screens(&graph);
        check_endings(&graph);
        if (findings->desc->wants_keyframes) check_visited_keyframes(&graph);
    }
    states_destroy(&graph);
    if (graph.is_cut) return false;
    rule_out_the_rest(findings->steps, vm->program.sites.count);
    rule_out_the_rest(findings->scenes, vm->program.functions.count);
    return true;
}

/* True if enumeration had the last word. */
static bool decide(Findings *findings) {
    const CheckDesc *desc = findings->desc;
    if (desc->checker == CHECKER_ENUMERATING) return enumerate(findings, desc->state_cap);
    /* Even for the symbolic checker, this is what finds each entry's first steps. */
    uint32_t cap = desc->checker == CHECKER_SYMBOLIC ? 1 : MIN(desc->state_cap, QUICK_STATE_CAP);
    if (enumerate(findings, cap) && !findings->undecided.count) return true;
    findings->undecided.count = 0;
    prove_story(findings);
    if (!findings->undecided.count || desc->checker == CHECKER_SYMBOLIC || cap == desc->state_cap)
        return false;
    uint32_t questions = findings->undecided.count;
    bool finished = enumerate(findings, desc->state_cap) && findings->undecided.count == questions;
    findings->undecided.count = finished ? 0 : questions;
    return finished;
}

/* Saturating is made a fault, which either checker can find. A fault hides what lies beyond it, so
 * each round lets pass the counters found so far. */
static void check_saturation(Findings *findings) {
    Vm *vm = findings->desc->runtime->vm;
    Findings round = {.desc = findings->desc, .wants_only_faults = true};
    round.steps = arena_alloc(&round.arena, vm->program.sites.count);
    round.scenes = arena_alloc(&round.arena, vm->program.functions.count);
    Map allowed = {0};
    vm->may_saturate = &allowed;
    for (bool has_grown = true; has_grown;) {
        round.undecided.count = round.saturating.count = 0;
        decide(&round);
        LIST_EACH (start, round.saturating) map_put(&allowed, *start, 1);
        has_grown = round.saturating.count;
    }
    vm->may_saturate = NULL;
    LIST_EACH (question, round.undecided)
        leave_warning_undecided(findings, question->span, "%s", question->words);
    map_free(&allowed);
    arena_destroy(&round.arena);
}

/* Places in the source that may be reached. The instances of a generic scene share theirs. */
typedef struct {
    Map scenes, steps;
} Alive;

static bool is_in_live_scene(const Alive *alive, const Program *program, const Site *site) {
    return map_get(&alive->scenes, program->functions.items[site->function]->span.start) != 0;
}

static Alive find_alive(const Findings *findings, const bool *is_mentioned) {
    const Program *program = &findings->desc->runtime->vm->program;
    Alive alive = {0};
    for (uint32_t i = 0; i < program->functions.count; i++) {
        bool may_run = findings->scenes[i] != REACH_NEVER || findings->story_can_fail;
        if (may_run && is_mentioned[i])
            map_put(&alive.scenes, program->functions.items[i]->span.start, 1);
    }
    for (uint32_t i = 0; i < program->sites.count; i++) {
        bool may_show = findings->steps[i] != REACH_NEVER || findings->story_can_fail;
        if (may_show && is_mentioned[program->sites.items[i].function])
            map_put(&alive.steps, program->sites.items[i].span.start, 1);
    }
    return alive;
}

static void report_dead_code(const CheckDesc *desc, const Alive *alive, const bool *is_mentioned) {
    const Program *program = &desc->runtime->vm->program;
    LIST_EACH (each, program->functions) {
        const Function *scene = *each;
        if (scene->kind != KIND_SCENE || map_get(&alive->scenes, scene->span.start)) continue;
        Diagnostic *diag = diag_report(desc->diags, W5008, scene->span,
                                       "no entry leads to the scene `%s`", scene->name);
        diag_help(diag, is_mentioned[scene->index]
                            ? "it is called only where the story never gets to"
                            : "call it from another scene, or mark it `#[entry]`");
    }
    LIST_EACH (site, program->sites) {
        if (site->kind == SITE_DRAW || map_get(&alive->steps, site->span.start) ||
            !is_in_live_scene(alive, program, site))
            continue;
        diag_label(
            diag_report(desc->diags, W5009, site->span, "no playthrough can reach this step"),
            "the conditions on the way here never all hold");
    }
}

/* A broken render is worth knowing about before its scene is connected to the story. */
static void try_dead_renders(const CheckDesc *desc, const Alive *alive) {
    Stage *stage = &desc->runtime->stage;
    const Program *program = &stage->vm->program;
    Map sound = {0};
    LIST_EACH (named, program->named_renders) {
        const Site *site = &program->sites.items[named->site];
        if (map_get(&alive->steps, site->span.start) || map_get(&sound, named->function) ||
            desc->diags->overflowed)
            continue;
        Value screen;
        if (screen_enter_step(stage, stage->empty,
                              heap_some(&stage->vm->heap, value_from_int(named->function)),
                              &screen))
            map_put(&sound, named->function, 1);
        else
            report_render_fault(desc, site, named->function);
    }
    map_free(&sound);
}

bool check_story(const CheckDesc *desc) {
    Vm *vm = desc->runtime->vm;
    const Program *program = &vm->program;
    Findings findings = {.desc = desc};
    findings.steps = arena_alloc(&findings.arena, program->sites.count);
    vm->entered = findings.scenes = arena_alloc(&findings.arena, program->functions.count);
    bool *is_mentioned = ARENA_ARRAY(&findings.arena, bool, program->functions.count);
    find_mentioned(program, is_mentioned);
    waivers_begin(desc);
    bool is_checked = !report_long_loop(desc, is_mentioned);
    bool all_visited = is_checked && decide(&findings);
    vm->entered = NULL;
    if (desc->wants_saturation && !desc->diags->error_count && !findings.undecided.count)
        check_saturation(&findings);

    LIST_EACH (question, findings.undecided) {
        is_checked &= question->is_about_warning;
        diag_note(diag_report(desc->diags, W5006, question->span, "undecided: %s", question->words),
                  (Span){0}, "whatever else is reported is real");
    }
    Alive alive = find_alive(&findings, is_mentioned);
    report_dead_code(desc, &alive, is_mentioned);
    try_dead_renders(desc, &alive);
    if (desc->wants_keyframes) check_named_keyframes(&findings, all_visited);
    waivers_finish(&findings);
    map_free(&alive.scenes);
    map_free(&alive.steps);
    map_free(&findings.keyframes);
    arena_destroy(&findings.arena);
    return is_checked;
}
