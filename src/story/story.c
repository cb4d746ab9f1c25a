#include "story/story.h"

#include <assert.h>

typedef struct SiteVisits {
    uint32_t decisions; /* How many the route had when the count was last raised. */
    uint32_t count;
} SiteVisits;

const Entry *story_find_entry(const Program *program, const char *name) {
    if (!name && program->entries.count == 1) return program->entries.items;
    Str wanted = str_from(name ? name : "Main");
    const Entry *found = NULL;
    uint32_t matches = 0;
    LIST_EACH (entry, program->entries) {
        const Function *function = program->functions.items[entry->function];
        if (str_is(wanted, function->name)) return entry;
        if (!str_is(wanted, function_short_name(function))) continue;
        found = entry;
        matches++;
    }
    return matches == 1 ? found : NULL;
}

static void answer(Story *story, uint64_t decided, Value value) {
    LIST_PUSH(story->route.decisions, (Decision){story->fiber->operand, decided});
    fiber_answer(story->fiber, value);
}

static const Decision *next_guided(const Story *story) {
    uint32_t made = story->route.decisions.count;
    return story->guide && made < story->guide->decisions.count
               ? &story->guide->decisions.items[made]
               : NULL;
}

static void draw(Story *story, const Shape *shape) {
    /* The widest `Int` has one value more than a shape's size can say. */
    uint64_t last =
        shape->kind == SHAPE_INT ? (uint64_t)(shape->high - shape->low) : shape->size - 1;
    const Decision *guided = next_guided(story);
    story->has_strayed |= guided && guided->answer > last;
    uint64_t outcome = guided ? MIN(guided->answer, last) : random_up_to(&story->random, last);
    answer(story, outcome, shape_value(&story->runtime->vm->heap, shape, outcome));
}

static void insert_row(Story *story, uint32_t at, MenuRow row) {
    LIST_PUSH(story->menu, row);
    at = MIN(at, story->menu.count - 1);
    memmove(story->menu.items + at + 1, story->menu.items + at,
            (story->menu.count - 1 - at) * sizeof row);
    story->menu.items[at] = row;
}

static bool build_menu(Story *story) {
    for (uint32_t i = 0; i < value_count(story->step.arms); i++) {
        Value arm = value_field(story->step.arms, i);
        if (arm_is_shown(arm))
            LIST_PUSH(story->menu, (MenuRow){arm_label(arm), arm_answer(arm), true});
    }
    if (!story->menu.count)
        return vm_fail(story->runtime->vm, E5003, "every arm of this choice is hidden");
    Value cues = screen_cues(story->screen);
    for (uint32_t i = 0; i < value_count(cues); i++) {
        Value cue = value_field(cues, i);
        if (value_tag(cue) == CUE_ALIGN_MENU)
            story->menu_align = MIN(value_tag(value_field(cue, 0)), MENU_BOTTOM);
        if (value_tag(cue) == CUE_DISABLED_ARM)
            insert_row(story, (uint32_t)value_int(value_field(cue, 0)),
                       (MenuRow){.label = value_field(cue, 1)});
    }
    return true;
}

static void count_visit(Story *story) {
    Route *route = &story->route;
    route->site = story->fiber->operand;
    SiteVisits *visits = &story->visits[route->site];
    if (visits->decisions != route->decisions.count)
        *visits = (SiteVisits){route->decisions.count, 0};
    route->visits = ++visits->count;
    story->steps_shown++;
}

static bool enter_step(Story *story) {
    Vm *vm = story->runtime->vm;
    story->site = &vm->program.sites.items[story->fiber->operand];
    story->step = step_unpack(story->site, story->fiber->value);
    story->previous_screen = story->screen;
    story->menu_align = MENU_MIDDLE;
    count_visit(story);
    Value screen;
    bool entered =
        screen_enter_step(&story->runtime->stage, story->screen,
                          story->skips_renders ? VALUE_NONE : story->step.render, &screen);
    if (entered) story->screen = screen;
    if (entered && (story->site->kind == SITE_SAY || build_menu(story))) return true;
    vm->fault.origin = story->site->span;
    if (!vm->fault.span.start) vm->fault.span = story->site->span;
    return false;
}

static void run_to_step(Story *story) {
    Vm *vm = story->runtime->vm;
    story->menu.count = 0;
    FiberStatus status = fiber_run(vm, story->fiber, STORY_BUDGET);
    while (status == FIBER_DRAW) {
        draw(story, vm->program.sites.items[story->fiber->operand].answer);
        status = fiber_run(vm, story->fiber, vm->fuel);
    }
    /* A stretch of steps without renders runs no instruction that would collect. */
    if (heap_wants_collection(&vm->heap)) vm_collect(vm);
    if (status == FIBER_STEP && enter_step(story)) {
        story->status = story->site->kind == SITE_SAY ? STORY_AT_LINE : STORY_AT_CHOICE;
        return;
    }
    story->status = status == FIBER_DONE ? STORY_ENDED : STORY_FAILED;
    story->result = status == FIBER_DONE ? story->fiber->value : VALUE_UNIT;
    if (status != FIBER_STEP) story->step = (Step){0};
}

Story *story_create(Runtime *runtime, const StoryDesc *desc) {
    Vm *vm = runtime->vm;
    const Entry *entry = desc->guide ? desc->guide->entry : desc->entry;
    Value arguments = desc->guide ? shape_value(&vm->heap, entry->arguments, desc->guide->arguments)
                                  : desc->arguments;
    Story *story = NEW(Story);
    *story =
        (Story){.runtime = runtime,
                .route = {.entry = entry, .arguments = shape_index(entry->arguments, arguments)},
                .guide = desc->guide,
                .skips_renders = desc->skips_renders,
                .screen = runtime->stage.empty,
                .previous_screen = runtime->stage.empty,
                .fiber = fiber_create(vm),
                .random = random_seeded(desc->seed),
                .visits = NEW_ARRAY(SiteVisits, vm->program.sites.count)};

    vm_add_root(vm, (Root){.owner = story, .values = &story->screen, .count = 3});

    fiber_start_entry(vm, story->fiber, entry, arguments);
    run_to_step(story);
    return story;
}

void story_destroy(Story *story) {
    if (!story) return;
    vm_remove_roots(story->runtime->vm, story);
    fiber_destroy(story->runtime->vm, story->fiber);
    LIST_FREE(story->menu);
    route_free(&story->route);
    memory_free(story->visits);
    memory_free(story);
}

void story_advance(Story *story) {
    assert(story->status == STORY_AT_LINE);
    fiber_answer(story->fiber, VALUE_UNIT);
    run_to_step(story);
}

void story_choose(Story *story, uint32_t row) {
    assert(story->status == STORY_AT_CHOICE && row < story->menu.count &&
           story->menu.items[row].is_enabled);
    Value chosen = story->menu.items[row].answer;
    answer(story, value_tag(chosen), chosen);
    run_to_step(story);
}

bool story_has_arrived(const Story *story) {
    const Route *guide = story->guide;
    if (next_guided(story)) return false;
    if (guide->site == ROUTE_OPEN) return story->status != STORY_AT_LINE;
    return story->route.site == guide->site && story->route.visits == guide->visits &&
           story->status != STORY_ENDED;
}

GuideStatus story_follow(Story *story) {
    const Route *guide = story->guide;
    if (story->has_strayed || story->route.decisions.count > guide->decisions.count)
        return GUIDE_LOST;
    if (story_has_arrived(story)) {
        return route_digest(&story->route) ==
                       (guide->expected_digest ? guide->expected_digest : route_digest(guide))
                   ? GUIDE_ARRIVED
                   : GUIDE_LOST;
    }
    /* Lines with no decision among them can go on for ever, and then so would this. */
    if (story->status == STORY_AT_LINE && story->route.visits <= LAP_LIMIT) {
        story_advance(story);
        return GUIDE_ONWARD;
    }
    const Decision *decision = next_guided(story);
    for (uint32_t row = 0; decision && row < story->menu.count; row++) {
        if (!story->menu.items[row].is_enabled ||
            value_tag(story->menu.items[row].answer) != decision->answer)
            continue;
        story_choose(story, row);
        return GUIDE_ONWARD;
    }
    return GUIDE_LOST;
}
