/* The questions about the story itself. Random playthroughs show most steps to be reachable, so
 * only the rare and the dead ones are asked about. */
#include "check/symbolic/prove.h"

#include "check/states.h"
#include "check/symbolic/merges.h"
#include "check/symbolic/traps.h"
#include "story/story.h"

enum { FRUITLESS_RUNS = 3, RUN_LIMIT = 64, STEPS_PER_SITE = 4, SPARE_STEPS = 2000 };

static uint32_t pick_row(const Story *story, Random *random, Map *taken) {
    /* An arm that has never been taken goes first; otherwise any will do. */
    uint32_t start = (uint32_t)random_up_to(random, story->menu.count - 1);
    for (uint32_t i = 0; i < story->menu.count; i++) {
        uint32_t row = (start + i) % story->menu.count;
        uint64_t key = map_pair(story->route.site, value_tag(story->menu.items[row].answer));
        if (map_get(taken, key)) continue;
        map_put(taken, key, 1);
        return row;
    }
    return start;
}

/* True if it showed a step for the first time. */
static bool play_at_random(Findings *findings, const Entry *entry, Random *random, Map *taken) {
    Runtime *runtime = findings->desc->runtime;
    Value arguments = shape_value(&runtime->vm->heap, entry->arguments,
                                  random_up_to(random, entry->arguments->size - 1));
    Story *story = story_create(runtime, &(StoryDesc){.entry = entry,
                                                      .arguments = arguments,
                                                      .seed = random_next(random),
                                                      .skips_renders = true});
    uint64_t limit = (uint64_t)runtime->vm->program.sites.count * STEPS_PER_SITE + SPARE_STEPS;
    bool is_fruitful = false;
    while (story->status <= STORY_AT_CHOICE && story->steps_shown < limit) {
        is_fruitful |= findings->steps[story->route.site] != REACH_SOMETIMES;
        findings->steps[story->route.site] = REACH_SOMETIMES;
        if (story->status == STORY_AT_LINE)
            story_advance(story);
        else
            story_choose(story, pick_row(story, random, taken));
    }
    Route route = route_copy(&story->route);
    bool has_failed = story->status == STORY_FAILED;
    story_destroy(story);
    runtime_discard_writes(runtime);
    route.site = ROUTE_OPEN;
    if (has_failed) confirm_routes(findings, &route, 1);
    route_free(&route);
    return is_fruitful;
}

static void sample(Findings *findings) {
    Random random = random_seeded(1);
    Map taken = {0};
    LIST_EACH (entry, findings->desc->runtime->vm->program.entries) {
        bool can_start = entry->arguments->size && entry->arguments->size < SHAPE_UNLISTABLE - 1;
        for (int run = 0, fruitless = 0; can_start && run < RUN_LIMIT && fruitless < FRUITLESS_RUNS;
             run++) {
            fruitless = play_at_random(findings, entry, &random, &taken) ? 0 : fruitless + 1;
        }
    }
    map_free(&taken);
}

static bool can_hold(Model *model, const Node *assumption) {
    const ValueList *values = term_values(model, assumption->term);
    for (uint32_t i = 0; values && i < values->count; i++) {
        if (values->items[i] == value_from_int(assumption->truth)) return true;
    }
    return !values;
}

static Verdict ask_whether_reached(Prover *prover, uint32_t node) {
    Model *model = &prover->model;
    const Node *previous = &model->nodes.items[model->nodes.items[node].previous];
    if (previous->kind == NODE_ASSUME && !can_hold(model, previous)) return VERDICT_IMPOSSIBLE;
    Query query = {.goal = node, .condition = model->terms.truth};
    Route routes[2];
    /* Only a fault has something to report; otherwise the run through the model is proof enough. */
    bool is_fault = model->nodes.items[node].kind == NODE_FAULT;
    Verdict verdict =
        is_fault ? query_confirm(prover, &query) : query_answer(prover, &query, routes);
    if (!is_fault && verdict == VERDICT_POSSIBLE) route_free(routes);
    query_free(&query);
    return verdict;
}

/* False if the model leaves out some of what the story can do. */
static bool rule_out_cuts(Prover *prover) {
    for (uint32_t at = 0; at < prover->model.nodes.count; at++) {
        const Node *node = &prover->model.nodes.items[at];
        if (node->kind != NODE_CUT || ask_whether_reached(prover, at) == VERDICT_IMPOSSIBLE)
            continue;
        leave_undecided(
            prover->findings, node->span,
            "what can happen after this call, because it may recurse too deeply to follow");
        return false;
    }
    return true;
}

static void ask_about_faults(Prover *prover) {
    Map settled = {0};
    for (uint32_t at = 0; at < prover->model.nodes.count; at++) {
        const Node *node = &prover->model.nodes.items[at];
        if (node->kind != NODE_FAULT || map_get(&settled, node->span.start)) continue;
        Verdict verdict = ask_whether_reached(prover, at);
        if (verdict != VERDICT_IMPOSSIBLE && !is_precondition(prover->model.terms.vm, node->span))
            map_put(&settled, node->span.start, 1);
        if (verdict != VERDICT_UNDECIDED) continue;
        bool is_choice =
            prover->model.nodes.items[prover->model.nodes.items[node->previous].previous].kind ==
            NODE_FORK;
        leave_undecided(prover->findings, node->span,
                        is_choice ? "whether this choice can be reached with every arm hidden"
                                  : "whether this can fail");
    }
    map_free(&settled);
}

/* A node that a dead one dominates is dead, and one that an undecided one does is not asked about.
 */
static void ask_about_dead_code(Prover *prover) {
    const Model *model = &prover->model;
    Findings *findings = prover->findings;
    const Program *program = &model->terms.vm->program;
    uint8_t *verdicts = NEW_ARRAY(uint8_t, model->nodes.count);
    Map doubtful = {0};
    verdicts[0] = VERDICT_POSSIBLE;
    for (uint32_t at = 1; at < model->nodes.count; at++) {
        const Node *node = &model->nodes.items[at];
        verdicts[at] = verdicts[node->previous];
        if (node->kind != NODE_STEP && node->kind != NODE_ENTER) continue;
        bool is_step = node->kind == NODE_STEP;
        if ((is_step ? findings->steps : findings->scenes)[node->site] == REACH_SOMETIMES) continue;
        if (verdicts[at] == VERDICT_POSSIBLE &&
            (verdicts[at] = (uint8_t)ask_whether_reached(prover, at)) == VERDICT_UNDECIDED) {
            leave_undecided(findings,
                            is_step ? program->sites.items[node->site].span
                                    : program->functions.items[node->site]->span,
                            "whether this %s can be reached", is_step ? "step" : "scene");
        }
        if (verdicts[at] == VERDICT_UNDECIDED) map_put(&doubtful, map_pair(is_step, node->site), 1);
    }
    for (uint32_t site = 0; site < program->sites.count; site++) {
        if (findings->steps[site] == REACH_UNKNOWN && !map_get(&doubtful, map_pair(true, site)))
            findings->steps[site] = REACH_NEVER;
    }
    for (uint32_t scene = 0; scene < program->functions.count; scene++) {
        if (findings->scenes[scene] == REACH_UNKNOWN && !map_get(&doubtful, map_pair(false, scene)))
            findings->scenes[scene] = REACH_NEVER;
    }
    map_free(&doubtful);
    memory_free(verdicts);
}

void prove_story(Findings *findings) {
    Prover prover;
    sample(findings);
    if (prover_init(&prover, findings, NULL)) {
        bool is_whole = rule_out_cuts(&prover);
        ask_about_faults(&prover);
        if (!findings->wants_only_faults) {
            if (is_whole && !findings->story_can_fail) ask_about_dead_code(&prover);
            prove_screens(&prover);
            if (is_whole && !findings->desc->diags->error_count) prove_loops_can_end(&prover);
        }
    } else {
        leave_undecided(findings, prover.model.obstacle_span,
                        "what the story can do from here on, because %s", prover.model.obstacle);
    }
    prover_destroy(&prover);
}
