#include "check/symbolic/sample.h"

#include "check/states.h"
#include "story/story.h"

enum { FRUITLESS_RUNS = 3, RUN_LIMIT = 200, STEPS_PER_SITE = 4, SPARE_STEPS = 2000 };
/* Roughly what it costs to ask about a step instead: so many steps played or, in a long story, a
 * part of a whole run, since the answer takes a run through the step's chapter. */
enum { STEPS_PER_QUESTION = 300, QUESTIONS_PER_RUN = 32 };

/* What is known of an arm, in the order of preference. */
enum { ARM_UNTRIED, ARM_TRIED, ARM_BEFORE_FAULT };

/* By site. Arms beyond these share a place, which costs only some coverage. */
typedef uint8_t Arms[8];

static uint8_t *known_of(Arms *arms, uint32_t site, uint64_t answer) {
    return &arms[site][answer % sizeof(Arms)];
}

static uint32_t pick_row(const Story *story, Random *random, Arms *arms) {
    uint32_t start = (uint32_t)random_up_to(random, story->menu.count - 1);
    uint32_t best = start;
    uint8_t *least = known_of(arms, story->route.site, value_tag(story->menu.items[start].answer));
    for (uint32_t i = 1; i < story->menu.count; i++) {
        uint32_t row = (start + i) % story->menu.count;
        uint8_t *known =
            known_of(arms, story->route.site, value_tag(story->menu.items[row].answer));
        if (*known >= *least) continue;
        best = row;
        least = known;
    }
    *least = MAX(*least, ARM_TRIED);
    return best;
}

/* Otherwise a few faults would cut every run short. True if the arm was not yet known for it. */
static bool avoid_last_arm(const Program *program, const Route *route, Arms *arms) {
    for (uint32_t i = route->decisions.count; i-- > 0;) {
        Decision decision = route->decisions.items[i];
        uint8_t *known = known_of(arms, decision.site, decision.answer);
        if (program->sites.items[decision.site].kind != SITE_CHOICE || *known == ARM_BEFORE_FAULT)
            continue;
        *known = ARM_BEFORE_FAULT;
        return true;
    }
    return false;
}

/* True if what it found out was worth the time. */
static bool play_at_random(Findings *findings, const Entry *entry, Random *random, Arms *arms) {
    Runtime *runtime = findings->desc->runtime;
    Value arguments = shape_value(&runtime->vm->heap, entry->arguments,
                                  random_up_to(random, entry->arguments->size - 1));
    Story *story = story_create(runtime, &(StoryDesc){.entry = entry,
                                                      .arguments = arguments,
                                                      .seed = random_next(random),
                                                      .skips_renders = true});
    uint64_t limit = (uint64_t)runtime->vm->program.sites.count * STEPS_PER_SITE + SPARE_STEPS;
    uint64_t discovered = 0;
    while (story->status <= STORY_AT_CHOICE && story->steps_shown < limit) {
        discovered += findings->steps[story->route.site] != REACH_SOMETIMES;
        findings->steps[story->route.site] = REACH_SOMETIMES;
        if (story->status == STORY_AT_LINE)
            story_advance(story);
        else
            story_choose(story, pick_row(story, random, arms));
    }
    bool is_fruitful = discovered > MIN(story->steps_shown / STEPS_PER_QUESTION, QUESTIONS_PER_RUN);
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
    Arms *arms = NEW_ARRAY(Arms, findings->desc->runtime->vm->program.sites.count);
    LIST_EACH (entry, findings->desc->runtime->vm->program.entries) {
        bool can_start = entry->arguments->size && entry->arguments->size < SHAPE_UNLISTABLE - 1;
        for (int run = 0, fruitless = 0; can_start && run < RUN_LIMIT && fruitless < FRUITLESS_RUNS;
             run++) {
            fruitless = play_at_random(findings, entry, &random, arms) ? 0 : fruitless + 1;
        }
    }
    memory_free(arms);
}
