#include "check/symbolic/sample.h"

#include "check/states.h"
#include "story/story.h"

enum { FRUITLESS_RUNS = 3, RUN_LIMIT = 200, STEPS_PER_SITE = 4, SPARE_STEPS = 2000 };

/* What is known of an arm, in the order of preference. */
enum { ARM_UNTRIED, ARM_TRIED, ARM_BEFORE_FAULT };

static uint32_t pick_row(const Story *story, Random *random, Map *arms) {
    uint32_t start = (uint32_t)random_up_to(random, story->menu.count - 1);
    uint32_t best = start;
    uint64_t best_key = 0;
    for (uint32_t i = 0; i < story->menu.count; i++) {
        uint32_t row = (start + i) % story->menu.count;
        uint64_t key = map_pair(story->route.site, value_tag(story->menu.items[row].answer));
        if (i && map_get(arms, key) >= map_get(arms, best_key)) continue;
        best = row;
        best_key = key;
    }
    if (map_get(arms, best_key) == ARM_UNTRIED) map_put(arms, best_key, ARM_TRIED);
    return best;
}

/* Otherwise a few faults would cut every run short. True if the arm was not yet known for it. */
static bool avoid_last_arm(const Program *program, const Route *route, Map *arms) {
    for (uint32_t i = route->decisions.count; i-- > 0;) {
        Decision decision = route->decisions.items[i];
        uint64_t key = map_pair(decision.site, (uint32_t)decision.answer);
        if (program->sites.items[decision.site].kind != SITE_CHOICE ||
            map_get(arms, key) == ARM_BEFORE_FAULT)
            continue;
        map_put(arms, key, ARM_BEFORE_FAULT);
        return true;
    }
    return false;
}

/* True if it found out something new. */
static bool play_at_random(Findings *findings, const Entry *entry, Random *random, Map *arms) {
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
            story_choose(story, pick_row(story, random, arms));
    }
    Route route = route_copy(&story->route);
    bool has_failed = story->status == STORY_FAILED;
    story_destroy(story);
    runtime_discard_writes(runtime);
    route.site = ROUTE_OPEN;
    if (has_failed) {
        confirm_routes(findings, &route, 1);
        is_fruitful |= avoid_last_arm(&runtime->vm->program, &route, arms);
    }
    route_free(&route);
    return is_fruitful;
}

void sample_story(Findings *findings) {
    Random random = random_seeded(1);
    Map arms = {0};
    LIST_EACH (entry, findings->desc->runtime->vm->program.entries) {
        bool can_start = entry->arguments->size && entry->arguments->size < SHAPE_UNLISTABLE - 1;
        for (int run = 0, fruitless = 0; can_start && run < RUN_LIMIT && fruitless < FRUITLESS_RUNS;
             run++) {
            fruitless = play_at_random(findings, entry, &random, &arms) ? 0 : fruitless + 1;
        }
    }
    map_free(&arms);
}
