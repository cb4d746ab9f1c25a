/* A condition over several counters can be too much for the prover although many playthroughs meet
 * it. This is a random walk among the routes that reach the step: it can find one, but never prove
 * that there is none. */
#include "check/find_route_hunt.h"
#include "story/story.h"

enum { TRY_LIMIT = 2000, STEP_LIMIT = 20000000, SPARE_DECISIONS = 100 };

/* The arm that `model` takes at this point, except once in `odds`, or if it is not shown. */
static uint32_t pick_row(const Story *story, const Route *model, Random *random, uint64_t odds) {
    uint32_t made = story->route.decisions.count;
    bool imitates = made < model->decisions.count && random_up_to(random, odds - 1);
    for (uint32_t row = 0; imitates && row < story->menu.count; row++) {
        if (value_tag(story->menu.items[row].answer) == model->decisions.items[made].answer)
            return row;
    }
    return (uint32_t)random_up_to(random, story->menu.count - 1);
}

/* If the variation reaches a wanted step, it replaces `model`. True if the condition holds there.
 */
static bool play_variation(const Hunt *hunt, Route *model, Random *random, int64_t *steps_left) {
    Runtime *runtime = hunt->search->runtime;
    /* Anything from every choice to one in a thousand. */
    uint64_t odds = (uint64_t)1 << random_up_to(random, 10);
    Value arguments = shape_value(&runtime->vm->heap, model->entry->arguments, model->arguments);
    Story *story = story_create(runtime, &(StoryDesc){.entry = model->entry,
                                                      .arguments = arguments,
                                                      .seed = random_next(random),
                                                      .skips_renders = true});
    Route at_wanted = {0}; /* Only its counts and its step are used. */
    bool holds = false;
    while (story->status <= STORY_AT_CHOICE && --*steps_left > 0 &&
           story->route.decisions.count <= model->decisions.count + SPARE_DECISIONS) {
        if (hunt->wanted[story->route.site]) {
            at_wanted = story->route;
            holds = hunt_condition_holds(hunt);
            if (holds) break;
        }
        if (story->status == STORY_AT_LINE)
            story_advance(story);
        else
            story_choose(story, pick_row(story, model, random, odds));
    }
    if (at_wanted.entry) {
        route_free(model);
        at_wanted.decisions.items = story->route.decisions.items;
        *model = route_copy(&at_wanted);
    }
    story_destroy(story);
    runtime_discard_writes(runtime);
    return holds;
}

void hunt_vary_route(Hunt *hunt, const Route *route) {
    Route model = route_copy(route);
    Random random = random_seeded(1);
    int64_t steps_left = STEP_LIMIT;
    for (int i = 0; i < TRY_LIMIT && steps_left > 0 && hunt->wanted_count; i++) {
        if (play_variation(hunt, &model, &random, &steps_left)) hunt->try_route(hunt, &model);
    }
    route_free(&model);
}
