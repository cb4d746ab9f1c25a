#include "check/symbolic/recursion.h"

#include "check/states.h"
#include "story/story.h"

enum {
    DEEPEST = 64,          /* Copies of one scene on the stack. */
    NODE_BUDGET = 1500000, /* A deeper model is tried only if it is expected to fit. */
    LONGEST_LAP = 24,      /* Decisions between one call of a scene and the next. */
};

/* Doubles the depth of each scene that can be called where the model stops. False if none grew. */
static bool deepen(Prover *prover, Map *depths) {
    Map seen = {0};
    bool grew = false;
    for (uint32_t at = 0; at < prover->model.nodes.count; at++) {
        const Node *cut = &prover->model.nodes.items[at];
        if (cut->kind != NODE_CUT || map_get(&seen, cut->site) ||
            ask_whether_reached(prover, at, NULL) == VERDICT_IMPOSSIBLE)
            continue;
        map_put(&seen, cut->site, 1);
        if (!prover->open_cut) prover->open_cut = at;
        uint32_t depth = recursion_depth(depths, cut->site);
        if (depth >= DEEPEST) continue;
        map_put(depths, cut->site, 2 * (uint64_t)depth);
        grew = true;
    }
    map_free(&seen);
    return grew;
}

bool prover_init(Prover *prover, Findings *findings, const Wanted *wanted) {
    Map depths = {0};
    bool is_built = prover_build(prover, findings, wanted, &depths);
    while (is_built && deepen(prover, &depths) && prover->model.nodes.count < NODE_BUDGET / 2) {
        Prover deeper;
        bool fits = prover_build(&deeper, findings, wanted, &depths);
        prover_destroy(fits ? prover : &deeper);
        if (!fits) break;
        *prover = deeper;
    }
    map_free(&depths);
    return is_built;
}

/* Whether making the last `lap` decisions again and again ends in a fault. */
static bool fails_on_repeating(Findings *findings, const Route *start, uint32_t lap) {
    Runtime *runtime = findings->desc->runtime;
    Route guide = route_copy(start);
    for (uint32_t i = 0; i < lap * runtime->vm->depth_limit; i++)
        LIST_PUSH(guide.decisions, guide.decisions.items[guide.decisions.count - lap]);
    Story *story = story_create(runtime, &(StoryDesc){.guide = &guide, .skips_renders = true});
    while (story_follow(story) == GUIDE_ONWARD) continue;
    bool fails = story->status == STORY_FAILED && story->fiber->status == FIBER_FAILED;
    Route taken = route_copy(&story->route);
    taken.site = ROUTE_OPEN;
    story_destroy(story);
    runtime_discard_writes(runtime);
    fails = fails && confirm_routes(findings, &taken, 1);
    route_free(&guide);
    route_free(&taken);
    return fails;
}

bool report_endless_recursion(Prover *prover) {
    Route route;
    if (ask_whether_reached(prover, prover->open_cut, &route) != VERDICT_POSSIBLE) return false;
    bool fails = false;
    for (uint32_t lap = 0; lap <= MIN(LONGEST_LAP, route.decisions.count) && !fails; lap++)
        fails = fails_on_repeating(prover->findings, &route, lap);
    route_free(&route);
    return fails;
}
