#include "story/story.h"

#include <assert.h>

#include "story/portable.h"
#include "vm/snapshot.h"

typedef struct SiteVisits {
    uint32_t epoch; /* The story's when the count was last raised. */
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
    story->epoch++;
    story->trail_start = story->trail.count;
    fiber_answer(story->fiber, value);
}

static const Decision *next_guided(const Story *story) {
    uint32_t made = story->route.decisions.count;
    return story->guide && made < story->guide->decisions.count
               ? &story->guide->decisions.items[made]
               : NULL;
}

static uint64_t read_unlock(Runtime *runtime, const Site *site) {
    Value value =
        runtime_get_written(runtime, runtime->vm->program.constants.items[site->meta - 1]);
    /* Nothing ties a pack's handle to its site, and only a value of the shape can be written. */
    Buffer bytes = {0};
    bool fits = portable_write(runtime, site->answer, value, &bytes);
    buffer_free(&bytes);
    return fits ? shape_index(site->answer, value) : 0;
}

/* Chance is consulted even when the answer is given, so that later draws come out the same. */
static void draw(Story *story, const Site *site) {
    Runtime *runtime = story->runtime;
    const Shape *shape = site->answer;
    /* The widest `Int` has one value more than a shape's size can say. */
    uint64_t last =
        shape->kind == SHAPE_INT ? (uint64_t)(shape->high - shape->low) : shape->size - 1;
    const Decision *guided = next_guided(story);
    story->has_strayed |= guided && guided->answer > last;
    uint64_t outcome = site->meta && story->is_played ? read_unlock(runtime, site)
                                                      : random_up_to(&story->random, last);
    if (guided) outcome = guided->answer;
    if (story->oracle)
        story->has_strayed |=
            !story->oracle(story->oracle_context, story->fiber->operand, last, &outcome);
    outcome = MIN(outcome, last);
    answer(story, outcome, shape_value(&runtime->vm->heap, shape, outcome));
}

static void insert_row(Story *story, uint32_t at, MenuRow row) {
    LIST_PUSH(story->menu, row);
    at = MIN(at, story->menu.count - 1);
    memmove(story->menu.items + at + 1, story->menu.items + at,
            (story->menu.count - 1 - at) * sizeof row);
    story->menu.items[at] = row;
}

static bool build_menu(Story *story) {
    MenuRow timeout = {0};
    story->menu_align = MENU_MIDDLE;
    for (uint32_t i = 0; i < value_count(story->step.arms); i++) {
        Value arm = value_field(story->step.arms, i);
        if (!arm_is_shown(arm)) continue;
        MenuRow row = {arm_label(arm), arm_answer(arm), arm, true, arm_is_timeout(arm)};
        if (row.is_timeout)
            timeout = row;
        else
            LIST_PUSH(story->menu, row);
    }
    if (!story->menu.count && !timeout.is_timeout)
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
    if (timeout.is_timeout) LIST_PUSH(story->menu, timeout);
    return true;
}

static uint32_t count_visit(Story *story, uint32_t site) {
    SiteVisits *visits = &story->visits[site];
    if (visits->epoch != story->epoch) *visits = (SiteVisits){story->epoch, 0};
    return ++visits->count;
}

static void visit(Story *story) {
    uint32_t site = story->route.site = story->fiber->operand;
    story->site = &story->runtime->vm->program.sites.items[site];
    story->route.visits = count_visit(story, site);
    VisitRun *run = story->trail.count > story->trail_start ? &LIST_LAST(story->trail) : NULL;
    if (run && run->site + run->count == site)
        run->count++;
    else
        LIST_PUSH(story->trail, (VisitRun){site, 1});
}

/* What a passing step scheduled stays on the screen, to be played with the next step's. */
static bool render_step(Story *story, bool follows_passing) {
    Stage *stage = &story->runtime->stage;
    Value render = story->steps_shown < story->first_drawn ? VALUE_NONE : story->step.render;
    Value screen = story->unrendered = value_share(story->screen);
    bool is_drawn = follows_passing
                        ? !value_is_some(render) ||
                              vm_call(stage->vm, value_field(render, 0), &story->screen, 1, &screen)
                        : screen_enter_step(stage, screen, render, &screen);
    if (!is_drawn && story->render_faults) {
        vm_report_fault(stage->vm, story->render_faults, story->site->span,
                        "this step's render fails: ");
        return follows_passing ||
               screen_enter_step(stage, story->screen, VALUE_NONE, &story->screen);
    }
    if (is_drawn) story->screen = screen;
    return is_drawn;
}

static StoryStatus open_step(Story *story) {
    if (story->site->kind == SITE_SAY) return STORY_AT_LINE;
    return build_menu(story) ? STORY_AT_CHOICE : STORY_FAILED;
}

static bool guide_ends_here(const Story *story) {
    const Route *guide = story->guide;
    return guide && !next_guided(story) && guide->site == story->route.site &&
           guide->visits == story->route.visits;
}

static bool keep_order(void *context, Value order) {
    Story *story = context;
    LIST_PUSH(story->orders, order);
    return true;
}

static FiberStatus run_through_draws(Story *story, int64_t *budget) {
    Vm *vm = story->runtime->vm;
    OrderListener *listener = &story->runtime->listener, before = *listener;
    if (story->is_played) *listener = (OrderListener){keep_order, story};
    FiberStatus status = fiber_run(vm, story->fiber, *budget);
    while (status == FIBER_DRAW) {
        draw(story, &vm->program.sites.items[story->fiber->operand]);
        status = fiber_run(vm, story->fiber, vm->fuel);
    }
    *budget = vm->fuel;
    *listener = before;
    /* A stretch of steps without renders runs no instruction that would collect. */
    if (heap_wants_collection(&vm->heap)) vm_collect(vm);
    return status;
}

static void finish(Story *story, FiberStatus status, bool follows_passing) {
    story->is_passing =
        status == FIBER_DONE && follows_passing && value_count(screen_cues(story->screen));
    story->status = story->is_passing      ? STORY_AT_LINE
                    : status == FIBER_DONE ? STORY_ENDED
                                           : STORY_FAILED;
    story->result = status == FIBER_DONE ? story->fiber->value : VALUE_UNIT;
    story->step = (Step){0};
}

void story_run(Story *story) {
    /* Charged for each passing step, so that a loop of nothing else ends as soon as others do. */
    enum { PASSING_COST = 100 };
    Vm *vm = story->runtime->vm;
    story->menu.count = story->orders.count = 0;
    int64_t budget = STORY_BUDGET;
    for (bool follows_passing = false;; follows_passing = true, budget -= PASSING_COST) {
        FiberStatus status = run_through_draws(story, &budget);
        if (status != FIBER_STEP) {
            finish(story, status, follows_passing);
            return;
        }
        visit(story);
        story->step = step_unpack(story->site, story->fiber->value);
        if (!follows_passing) story->previous_screen = story->screen;
        bool passes = story->is_played && !site_stops_play(story->site) && !guide_ends_here(story);
        story->steps_shown += !passes;
        story->status = render_step(story, follows_passing) ? open_step(story) : STORY_FAILED;
        if (story->status == STORY_FAILED) {
            vm->fault.origin = story->site->span;
            if (!vm->fault.span.start) vm->fault.span = story->site->span;
        }
        if (!passes || story->status != STORY_AT_LINE) return;
        fiber_answer(story->fiber, VALUE_UNIT);
    }
}

Story *story_create_empty(Runtime *runtime, const StoryDesc *desc) {
    Vm *vm = runtime->vm;
    const Route *guide = desc->guide;
    Story *story = NEW(Story);
    *story =
        (Story){.runtime = runtime,
                .status = STORY_FAILED,
                .route.entry = guide ? guide->entry : desc->entry,
                .route.arguments =
                    guide ? guide->arguments : shape_index(desc->entry->arguments, desc->arguments),
                .guide = guide,
                .is_played = desc->is_played,
                .oracle = desc->oracle,
                .oracle_context = desc->oracle_context,
                .render_faults = desc->render_faults,
                .first_drawn = desc->skips_renders ? UINT64_MAX : desc->first_drawn,
                .screen = runtime->stage.empty,
                .previous_screen = runtime->stage.empty,
                .fiber = fiber_create(vm),
                .random = random_seeded(desc->seed),
                .visits = NEW_ARRAY(SiteVisits, vm->program.sites.count)};
    vm_add_root(vm, (Root){.owner = story, .values = &story->screen, .count = 4});
    vm_add_root(vm, (Root){.owner = story, .list = &story->orders});
    return story;
}

Story *story_create(Runtime *runtime, const StoryDesc *desc) {
    Vm *vm = runtime->vm;
    Story *story = story_create_empty(runtime, desc);
    const Entry *entry = story->route.entry;
    Value arguments = desc->guide ? shape_value(&vm->heap, entry->arguments, desc->guide->arguments)
                                  : desc->arguments;
    fiber_start_entry(vm, story->fiber, entry, arguments);
    story_run(story);
    return story;
}

bool story_mark(Story *story, StoryMark *mark) {
    Vm *vm = story->runtime->vm;
    if (!story_is_at_step(story) || story->is_passing) return false;
    buffer_truncate(&mark->fiber, 0);
    *mark = (StoryMark){.values = {value_share(*vm_globals(vm)), value_share(story->screen),
                                   value_share(story->previous_screen), story->unrendered},
                        .fiber = mark->fiber,
                        .random = story->random,
                        .steps_shown = story->steps_shown,
                        .decisions = story->route.decisions.count,
                        .runs = story->trail.count,
                        .last_run_count = LIST_LAST(story->trail).count,
                        .first_run = story->trail_start};
    return snapshot_story_fiber(vm, story->fiber, &mark->fiber);
}

bool story_return(Story *story, const StoryMark *mark) {
    Vm *vm = story->runtime->vm;
    story->status = STORY_FAILED;
    story->menu.count = story->orders.count = 0;
    story->is_passing = false;
    if (!restore_story_fiber(vm, buffer_str(&mark->fiber), story->fiber) ||
        story->fiber->status != FIBER_STEP)
        return false;
    *vm_globals(vm) = mark->values[MARK_VARIABLES];
    story->screen = mark->values[MARK_SCREEN];
    story->previous_screen = mark->values[MARK_PREVIOUS_SCREEN];
    story->unrendered = mark->values[MARK_UNRENDERED];
    story->random = mark->random;
    story->steps_shown = mark->steps_shown;
    story->route.decisions.count = mark->decisions;
    story->trail.count = mark->runs;
    LIST_LAST(story->trail).count = mark->last_run_count;
    story->trail_start = mark->first_run;
    story->epoch++;
    for (uint32_t i = story->trail_start; i < story->trail.count; i++) {
        VisitRun run = story->trail.items[i];
        while (run.count--) story->route.visits = count_visit(story, run.site++);
    }
    story->route.site = story->fiber->operand;
    story->site = &vm->program.sites.items[story->route.site];
    story->step = step_unpack(story->site, story->fiber->value);
    story->status = open_step(story);
    return story->status != STORY_FAILED;
}

void story_destroy(Story *story) {
    if (!story) return;
    vm_remove_roots(story->runtime->vm, story);
    fiber_destroy(story->runtime->vm, story->fiber);
    LIST_FREE(story->menu);
    LIST_FREE(story->orders);
    LIST_FREE(story->trail);
    route_free(&story->route);
    memory_free(story->visits);
    memory_free(story);
}

void story_advance(Story *story) {
    assert(story->status == STORY_AT_LINE);
    if (story->is_passing) {
        story->orders.count = 0;
        finish(story, FIBER_DONE, false);
        return;
    }
    fiber_answer(story->fiber, VALUE_UNIT);
    story_run(story);
}

void story_choose(Story *story, uint32_t row) {
    assert(story->status == STORY_AT_CHOICE && row < story->menu.count &&
           story->menu.items[row].is_enabled);
    Value chosen = story->menu.items[row].answer;
    answer(story, value_tag(chosen), chosen);
    story_run(story);
}

bool story_has_arrived(const Story *story) {
    const Route *guide = story->guide;
    if (next_guided(story)) return false;
    if (guide->site == ROUTE_OPEN) return story->status != STORY_AT_LINE;
    return story->route.site == guide->site && story->route.visits == guide->visits &&
           story->status != STORY_ENDED;
}

GuideStatus story_look_onward(const Story *story, uint32_t *row) {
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
    if (story->status == STORY_AT_LINE && story->route.visits <= LAP_LIMIT) return GUIDE_ONWARD;
    const Decision *decision = next_guided(story);
    for (*row = 0; decision && story->status == STORY_AT_CHOICE && *row < story->menu.count;
         ++*row) {
        const MenuRow *offered = &story->menu.items[*row];
        if (offered->is_enabled && value_tag(offered->answer) == decision->answer)
            return GUIDE_ONWARD;
    }
    return GUIDE_LOST;
}

GuideStatus story_follow(Story *story) {
    uint32_t row = 0;
    GuideStatus status = story_look_onward(story, &row);
    if (status != GUIDE_ONWARD) return status;
    if (story->status == STORY_AT_LINE)
        story_advance(story);
    else
        story_choose(story, row);
    return status;
}
