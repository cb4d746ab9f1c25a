/* The graph of a route or two. Only their last steps are compared, so only those are stored. */
#include "check/states.h"
#include "story/story.h"
#include "vm/snapshot.h"

enum { NEARBY_STATES = 20000 };

static void add_step(StateGraph *graph, const Story *story, uint32_t *decided, uint32_t to) {
    uint32_t from = graph->states.count - 1;
    uint32_t trail = 0;
    while (*decided < story->route.decisions.count)
        trail = trail_add(graph, (Trail){story->route.decisions.items[(*decided)++], trail});
    graph->states.items[from].first_edge = graph->edges.count;
    graph->states.items[from].edge_count = 1;
    if (to == NO_STATE) {
        to = graph->states.count;
        Value render = step_unpack(story->site, story->fiber->value).render;
        LIST_PUSH(graph->states, (State){.site = story->route.site,
                                         .render = render_number(render),
                                         .way_in = graph->edges.count});
    }
    LIST_PUSH(graph->edges, (Edge){from, to, trail});
}

static uint32_t identify_state(StateGraph *graph, const Story *story) {
    Buffer bytes = {0};
    buffer_format(&bytes, "%llu ", (unsigned long long)story->route.arguments);
    snapshot_value(graph->vm, *vm_globals(graph->vm), SNAPSHOT_WITHOUT_LINES, &bytes);
    snapshot_fiber(graph->vm, story->fiber, SNAPSHOT_WITHOUT_LINES, &bytes);
    uint32_t id = interner_add(&graph->snapshots, buffer_str(&bytes));
    buffer_free(&bytes);
    return id;
}

/* Adds the route's states. It ends in `meeting`, if that is the state that it arrives in. */
static bool add_route(StateGraph *graph, const Route *route, uint32_t meeting, bool goes_on) {
    const CheckDesc *desc = graph->findings->desc;
    LIST_PUSH(graph->states,
              (State){.site = NO_SITE, .way_in = NO_EDGE, .beginning = graph->beginnings.count});
    LIST_PUSH(graph->beginnings, (Route){.entry = route->entry, .arguments = route->arguments});
    Story *story = story_create(desc->runtime, &(StoryDesc){.guide = route, .skips_renders = true});
    bool meets = false;
    uint32_t decided = 0;
    GuideStatus status = GUIDE_ONWARD;
    for (; status == GUIDE_ONWARD; status = story_follow(story)) {
        if (story->fiber->status != FIBER_STEP) continue;
        graph->findings->steps[story->route.site] = REACH_SOMETIMES;
        meets = story_has_arrived(story) && identify_state(graph, story) == 0;
        add_step(graph, story, &decided, meets ? meeting : NO_STATE);
    }
    if (goes_on && status == GUIDE_ARRIVED)
        states_explore_beyond(graph, story->fiber, NEARBY_STATES);
    Diagnostic *diag = NULL;
    if (story->status == STORY_FAILED)
        diag = story->fiber->status == FIBER_STEP ? report_stuck_choice(desc, story->site)
                                                  : report_story_fault(graph->findings);
    Route taken = route_copy(&story->route);
    if (story->fiber->status != FIBER_STEP) taken.site = ROUTE_OPEN;
    story_destroy(story);
    tell_route(desc, diag, "the player gets there", &taken);
    route_free(&taken);
    runtime_discard_writes(desc->runtime);
    return status == GUIDE_ARRIVED && (meeting == NO_STATE || meets);
}

bool confirm_routes(Findings *findings, const Route *routes, uint32_t count) {
    StateGraph graph = {.findings = findings, .vm = findings->desc->runtime->vm};
    bool confirmed = add_route(&graph, &routes[0], NO_STATE, false);
    if (count > 1)
        confirmed = confirmed && add_route(&graph, &routes[1], graph.states.count - 1, false);
    if (!findings->wants_only_faults) check_screens(&graph);
    states_destroy(&graph);
    return confirmed;
}

void confirm_beyond(Findings *findings, const Route *route) {
    StateGraph graph = {.findings = findings, .vm = findings->desc->runtime->vm};
    /* It is not meant to see everything. */
    uint32_t questions = findings->undecided.count;
    add_route(&graph, route, NO_STATE, true);
    check_screens(&graph);
    findings->undecided.count = questions;
    states_destroy(&graph);
}
