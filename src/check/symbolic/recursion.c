#include "check/symbolic/recursion.h"

#include "check/states.h"
#include "story/story.h"

enum {
    DEEPEST = 64,          /* Calls from one place on the stack. */
    NODE_BUDGET = 1500000, /* A larger model is not deepened. */
    DEEPENING_WORK = 150000000,
    WORK_PER_NODE = 10, /* Of building one. */
    LONGEST_LAP = 24,   /* Decisions between one call of a scene and the next. */
};

typedef struct {
    Map depths;
    Map shut; /* By context: the last round that showed the cut not to be reached, plus one. */
    uint32_t round;
    int64_t work;
} Deepener;

/* Opens each cut that can be reached, twice as far for one that repeats itself. False if none grew.
 * What is opened may lead to one that was shut, so with `is_final` those are asked about again. */
static bool deepen(Prover *prover, Deepener *d, bool is_final) {
    bool grew = false;
    bool is_too_deep = false;
    int64_t work = prover->work;
    for (uint32_t at = 0; at < prover->model.nodes.count && !is_too_deep; at++) {
        const Node *cut = &prover->model.nodes.items[at];
        if (cut->kind != NODE_CUT) continue;
        uint64_t shut = map_get(&d->shut, cut->context);
        if (is_final ? shut > d->round : shut) continue;
        if (ask_whether_reached(prover, at, NULL) == VERDICT_IMPOSSIBLE) {
            map_put(&d->shut, cut->context, d->round + 1);
            continue;
        }
        is_too_deep = cut->site + 1 >= DEEPEST || map_get(&d->depths, cut->context);
        if (is_too_deep || !prover->open_cut) prover->open_cut = at;
        map_put(&d->depths, cut->context, cut->site + 1);
        grew = true;
    }
    d->work -= work - prover->work;
    return grew && !is_too_deep;
}

bool prover_init(Prover *prover, Findings *findings, const Wanted *wanted) {
    Deepener d = {.work = DEEPENING_WORK};
    bool is_built = prover_build(prover, findings, wanted, &d.depths);
    while (is_built &&
           (deepen(prover, &d, false) || (!prover->open_cut && deepen(prover, &d, true))) &&
           prover->model.nodes.count < NODE_BUDGET && d.work > 0) {
        Prover deeper;
        bool fits = prover_build(&deeper, findings, wanted, &d.depths);
        prover_destroy(fits ? prover : &deeper);
        if (!fits) break;
        *prover = deeper;
        d.round++;
        d.work -= (int64_t)prover->model.nodes.count * WORK_PER_NODE;
    }
    map_free(&d.depths);
    map_free(&d.shut);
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
