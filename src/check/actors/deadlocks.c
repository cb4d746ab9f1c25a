#include "check/actors/deadlocks.h"

#include "check/actors/order_flow.h"
#include "check/actors/rehearsal.h"
#include "check/states.h"
#include "story/story.h"

enum {
    GLANCE_STATES = 3000, /* For one order, in a first search that finds most deadlocks. */
    CONE_WORK = 300000000,
    GAME_WORK = 3 * CONE_WORK,
    STORY_WORK = 20, /* For each instruction, each time that the story is gone through. */
    ROUND_LIMIT = 100,
    REPORT_LIMIT = 20,
};

typedef enum { CONE_IS_SAFE, CONE_IS_REPORTED, CONE_IS_UNDECIDED } ConeVerdict;

typedef struct {
    Findings *findings;
    Repertoire *repertoire;
    int64_t work_left, story_work;
} Proof;

/* The orders along a route, up to the one that leads to the deadlock. */
typedef struct {
    Monitor *monitor;
    OrderList orders;
    IndexList sets;
    uint32_t set;
} Approach;

static bool note_order(void *context, Value value) {
    Approach *approach = context;
    Order order;
    if (approach->set == DEADLOCKED ||
        !repertoire_read_order(approach->monitor->timings.strider.troupe.repertoire, value, &order))
        return true;
    LIST_PUSH(approach->orders, order);
    LIST_PUSH(approach->sets, approach->set);
    approach->set = monitor_follow(approach->monitor, approach->set, order);
    return true;
}

static void follow_route(Runtime *runtime, const Route *route, Approach *approach) {
    runtime->listener = (OrderListener){note_order, approach};
    Story *story = story_create(runtime, &(StoryDesc){.guide = route, .skips_renders = true});
    while (approach->set != DEADLOCKED && story_follow(story) == GUIDE_ONWARD) continue;
    story_destroy(story);
    runtime->listener = (OrderListener){0};
    runtime_discard_writes(runtime);
}

static void add_schedule(Diagnostic *diag, const Schedule *schedule) {
    Buffer text = {0};
    buffer_format(&text, "%s%c", LIST_LAST(diag->routes), SCHEDULE_MARK);
    schedule_format(schedule, &text);
    LIST_LAST(diag->routes) = buffer_finish(&text, &diag->owner->arena);
}

/* It is reported only once the whole troupe has been brought there. */
static bool report(const Proof *proof, Monitor *monitor, const Route *route, Span last_order) {
    const CheckDesc *desc = proof->findings->desc;
    Approach approach = {.monitor = monitor, .set = monitor->start};
    StrideList strides = {0};
    Schedule schedule = {0};
    Troupe troupe;
    troupe_init(&troupe, proof->repertoire);
    follow_route(desc->runtime, route, &approach);
    if (approach.set == DEADLOCKED)
        timings_trace(&monitor->timings, &approach.orders, &approach.sets, &strides);
    bool is_real =
        approach.set == DEADLOCKED && troupe_start(&troupe) &&
        rehearse(&troupe, monitor->timings.strider.cone, &approach.orders, &strides, &schedule);
    Diagnostic *diag = is_real ? troupe_report_deadlock(&troupe, desc->diags, last_order) : NULL;
    tell_route(desc, diag, "the player gets there", route);
    if (diag) add_schedule(diag, &schedule);
    troupe_destroy(&troupe);
    LIST_FREE(schedule);
    LIST_FREE(strides);
    LIST_FREE(approach.orders);
    LIST_FREE(approach.sets);
    return is_real;
}

/* Goes through the story until that shows a deadlock, which gives `route`, or teaches the monitor
 * nothing new. */
static ConeVerdict search_story(Proof *proof, Monitor *monitor, Route *route, Span *last_order) {
    const CheckDesc *outer = proof->findings->desc;
    Diagnostics faults = {.sources = outer->diags->sources};
    CheckDesc desc = *outer;
    desc.diags = &faults;
    desc.state_cap = MIN(outer->state_cap, QUICK_STATE_CAP);
    ConeVerdict verdict = CONE_IS_UNDECIDED;
    for (int round = 0; round < ROUND_LIMIT && proof->work_left > 0; round++) {
        Findings findings = findings_create(&desc, true);
        decide_story(&findings);
        bool is_decided = !findings.undecided.count;
        arena_destroy(&findings.arena);
        proof->work_left -= proof->story_work;
        if (faults.list.count) break;
        if (monitor_has_learnt(monitor)) continue;
        if (is_decided) verdict = CONE_IS_SAFE;
        if (is_decided || desc.state_cap == outer->state_cap) break;
        desc.state_cap = outer->state_cap;
    }
    const Diagnostic *fault = faults.list.count ? *faults.list.items : NULL;
    if (fault && fault->routes.count &&
        !route_parse(&desc.runtime->vm->program, str_from(*fault->routes.items), route)) {
        verdict = CONE_IS_REPORTED;
        *last_order = fault->span;
    }
    diag_destroy(&faults);
    return verdict;
}

/* For a deadlock of idle tasks, which needs nothing of the story but that it starts. */
static ConeVerdict find_any_start(const Proof *proof, Route *route) {
    const Program *program = &proof->repertoire->vm->program;
    *route = (Route){.entry = program->entries.items, .site = ROUTE_OPEN};
    return program->entries.count ? CONE_IS_REPORTED : CONE_IS_SAFE;
}

/* A route that was read from text does not name the sites of its decisions. */
static void complete_route(Runtime *runtime, Route *route) {
    Story *story = story_create(runtime, &(StoryDesc){.guide = route, .skips_renders = true});
    while (story_follow(story) == GUIDE_ONWARD) continue;
    Route taken = route_copy(&story->route);
    if (!story_is_at_step(story)) taken.site = ROUTE_OPEN;
    story_destroy(story);
    route_free(route);
    *route = taken;
}

static ConeVerdict try_cone(Proof *proof, const Cone *cone, uint32_t state_cap, bool *is_cut) {
    Monitor monitor;
    int64_t work = MIN(proof->work_left, CONE_WORK);
    monitor_init(&monitor, proof->repertoire, cone, state_cap, work);
    monitor_enter_story(&monitor);
    Route route = {0};
    Span last_order = {0};
    ConeVerdict verdict = monitor.start == DEADLOCKED ? find_any_start(proof, &route)
                          : monitor.direct ? search_story(proof, &monitor, &route, &last_order)
                                           : CONE_IS_SAFE;
    monitor_leave_story(&monitor);
    proof->work_left -= work - monitor.timings.strider.work_left;
    *is_cut = verdict == CONE_IS_SAFE && monitor.timings.is_cut;
    if (verdict == CONE_IS_REPORTED) {
        complete_route(proof->findings->desc->runtime, &route);
        if (!report(proof, &monitor, &route, last_order)) verdict = CONE_IS_UNDECIDED;
    }
    route_free(&route);
    monitor_destroy(&monitor);
    return *is_cut ? CONE_IS_UNDECIDED : verdict;
}

static bool is_plainly_safe(Proof *proof, const OrderFlow *flow, const Cone *cone) {
    Monitor monitor;
    int64_t work = MIN(proof->work_left, CONE_WORK / 10);
    monitor_init(&monitor, proof->repertoire, cone, GLANCE_STATES, work);
    bool is_safe = order_flow_is_safe(flow, &monitor);
    proof->work_left -= work - monitor.timings.strider.work_left;
    monitor_destroy(&monitor);
    return is_safe;
}

static ConeVerdict decide_cone(Proof *proof, const OrderFlow *flow, const Cone *cone) {
    if (proof->work_left <= 0) return CONE_IS_UNDECIDED;
    if (is_plainly_safe(proof, flow, cone)) return CONE_IS_SAFE;
    bool is_cut = false;
    ConeVerdict verdict = try_cone(proof, cone, GLANCE_STATES, &is_cut);
    return is_cut ? try_cone(proof, cone, UINT32_MAX, &is_cut) : verdict;
}

void prove_no_deadlock(Findings *findings, Repertoire *repertoire, const OrderList *orders) {
    Proof proof = {findings, repertoire, GAME_WORK, 0};
    const Diagnostics *diags = findings->desc->diags;
    Span some_task = {0};
    LIST_EACH (function, repertoire->vm->program.functions) {
        if ((*function)->kind >= KIND_INSTANT)
            proof.story_work += (int64_t)STORY_WORK * (*function)->code_size;
        if ((*function)->kind == KIND_TASK && !(*function)->is_std) some_task = (*function)->span;
    }
    ConeList cones = {0};
    Span doubt = cones_find(repertoire, orders, &cones) ? (Span){0} : some_task;
    OrderFlow flow = {0};
    if (cones.count) order_flow_init(&flow, repertoire);
    for (uint32_t i = 0; i < cones.count && diags->error_count < REPORT_LIMIT; i++) {
        tell_progress(findings, "trying the actors' timings", i, cones.count);
        if (decide_cone(&proof, &flow, &cones.items[i]) == CONE_IS_UNDECIDED && !doubt.start)
            doubt = cones.items[i].span;
    }
    /* A deadlock in one cone can keep another's from being confirmed. */
    if (doubt.start && !diags->error_count)
        leave_undecided(findings, doubt,
                        "whether this task and those that it deals with can deadlock, because they "
                        "have too many timings");
    order_flow_destroy(&flow);
    cones_free(&cones);
}
