/* The story's proofs in turn, and the conclusions about what is never reached. */
#include "check/actors/cast.h"
#include "check/states.h"
#include "check/waivers.h"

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

/* Saturating is made a fault, which either checker can find. A fault hides what lies beyond it, so
 * each round lets pass the counters found so far. */
static void check_saturation(Findings *findings) {
    Vm *vm = findings->desc->runtime->vm;
    Findings round = findings_create(findings->desc, true);
    Map allowed = {0};
    vm->may_saturate = &allowed;
    for (bool has_grown = true; has_grown;) {
        round.undecided.count = round.saturating.count = 0;
        decide_story(&round);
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
    Findings findings = findings_create(desc, false);
    Cast *cast = cast_create(desc);
    vm->entered = findings.scenes;
    bool *is_mentioned = ARENA_ARRAY(&findings.arena, bool, program->functions.count);
    find_mentioned(program, is_mentioned);
    waivers_begin(desc);
    bool is_checked = !report_long_loop(desc, is_mentioned);
    bool all_visited = is_checked && decide_story(&findings);
    vm->entered = NULL;
    cast_finish(cast, &findings);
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
