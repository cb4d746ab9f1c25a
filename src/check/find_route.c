/* A short enumeration goes first, because its routes are the shortest. Then comes the prover. What
 * that leaves undecided is tried by varying a route, and last by enumeration in full. */
#include "check/find_route_hunt.h"
#include "check/find_route_quiet.h"
#include "check/states.h"
#include "check/symbolic/recursion.h"
#include "check/symbolic/steer.h"
#include "check/symbolic/tour_account.h"
#include "story/story.h"
#include "vm/snapshot.h"

enum { SHORT_STATE_CAP = 5000 };
/* A question adds a route for one step, so a cover gives tours more than the work that they save.
 */
enum { TOURS_PER_QUESTION = 8 };

bool hunt_condition_holds(const Hunt *hunt) {
    Value result;
    return !hunt->condition || (vm_call(hunt->search->runtime->vm,
                                        value_from_int(hunt->condition->index), NULL, 0, &result) &&
                                result == value_from_int(true));
}

static bool is_wanted_state(const Hunt *hunt, const StateGraph *graph, const State *state) {
    if (state->site == NO_SITE || !hunt->wanted[state->site]) return false;
    if (heap_wants_collection(&graph->vm->heap)) vm_collect(graph->vm);
    restore_value(graph->vm, graph->snapshots.strings.items[state->globals], vm_globals(graph->vm));
    return hunt_condition_holds(hunt);
}

static SearchResult enumerate(Hunt *hunt, Findings *findings, uint32_t cap) {
    StateGraph graph = {.findings = findings, .vm = hunt->search->runtime->vm};
    states_explore(&graph, cap);
    bool is_exact = !graph.is_cut;
    IndexList way = {0};
    LIST_EACH (state, graph.states) {
        if (!is_wanted_state(hunt, &graph, state)) continue;
        way.count = 0;
        for (const State *at = state; at->way_in != NO_EDGE;
             at = &graph.states.items[graph.edges.items[at->way_in].from])
            LIST_PUSH(way, at->way_in);
        Route route = route_along(&graph, &way);
        hunt->try_route(hunt, &route);
        route_free(&route);
        is_exact &= !hunt->wanted[state->site];
    }
    LIST_FREE(way);
    states_destroy(&graph);
    return !hunt->wanted_count ? SEARCH_FOUND : is_exact ? SEARCH_EXHAUSTED : SEARCH_UNDECIDED;
}

/* Tours are to look only for what is still wanted. */
static void mark_unwanted(const Hunt *hunt, Prover *prover) {
    for (uint32_t site = 0; site < prover->model.terms.vm->program.sites.count; site++) {
        if (!hunt->wanted[site]) prover->findings->steps[site] = REACH_SOMETIMES;
    }
}

static void offer_tour(void *hunt, Prover *prover) {
    Route route = track_route(&prover->track, &prover->model, 0);
    ((Hunt *)hunt)->try_route(hunt, &route);
    route_free(&route);
    mark_unwanted(hunt, prover);
}

/* A route that is found goes to the hunt. */
static Verdict ask(Prover *prover, uint32_t node, Hunt *hunt, TourAccount *account) {
    Route route;
    int64_t work = prover->work;
    Verdict verdict = ask_whether_reached(prover, node, &route);
    if (verdict != VERDICT_POSSIBLE) return verdict;
    hunt->try_route(hunt, &route);
    route_free(&route);
    if (hunt->wants_all && hunt->wanted_count) {
        mark_unwanted(hunt, prover);
        tour_account_earn(account,
                          MAX(work - prover->work, TOURS_PER_QUESTION * account->tour_cost));
        tour_account_spend(account, prover);
    }
    return verdict;
}

/* The model stops short of the story at a recursion that was cut, and where the condition itself
 * faults. */
static bool model_is_whole(Prover *prover) {
    for (uint32_t at = 0; at < prover->model.nodes.count; at++) {
        const Node *node = &prover->model.nodes.items[at];
        if (node->kind == NODE_FAULT && node->truth &&
            ask_whether_reached(prover, at, NULL) != VERDICT_IMPOSSIBLE)
            return false;
    }
    return !prover->open_cut;
}

static SearchResult ask_about_each_place(Hunt *hunt, Prover *prover) {
    const Model *model = &prover->model;
    NodeKind asked = hunt->condition ? NODE_GOAL : NODE_STEP;
    SearchResult result = SEARCH_UNCALLED;
    bool *is_dead = NEW_ARRAY(bool, model->nodes.count);
    IndexList doubtful = {0};
    mark_unwanted(hunt, prover);
    TourAccount account = tour_account_open(prover);
    account.on_find = offer_tour;
    account.context = hunt;
    if (hunt->wants_all) tour_account_spend(&account, prover);
    for (uint32_t at = 1; at < model->nodes.count && hunt->wanted_count; at++) {
        const Node *node = &model->nodes.items[at];
        is_dead[at] = is_dead[node->previous];
        if ((node->kind != NODE_STEP && node->kind != asked) || !hunt->wanted[node->site]) continue;
        result = SEARCH_REFUTED;
        if (node->kind != asked || is_dead[at]) continue;
        is_dead[at] = ask(prover, at, hunt, &account) == VERDICT_IMPOSSIBLE;
        if (!is_dead[at]) LIST_PUSH(doubtful, node->site);
    }
    LIST_EACH (site, doubtful) {
        if (hunt->wanted[*site]) result = SEARCH_UNDECIDED;
    }
    LIST_FREE(doubtful);
    memory_free(is_dead);
    if (!hunt->wanted_count) return SEARCH_FOUND;
    return result == SEARCH_UNDECIDED || model_is_whole(prover) ? result : SEARCH_UNDECIDED;
}

static SearchResult prove(Hunt *hunt, Findings *findings) {
    Prover prover;
    Wanted goals = {hunt->wanted, NULL, hunt->condition};
    SearchResult result = prover_init(&prover, findings, hunt->condition ? &goals : NULL)
                              ? ask_about_each_place(hunt, &prover)
                              : SEARCH_UNDECIDED;
    prover_destroy(&prover);
    return result;
}

static SearchResult vary(Hunt *hunt) {
    Route plain;
    if (find_route(hunt->search, hunt->wanted, NULL, &plain) == SEARCH_FOUND)
        hunt_vary_route(hunt, &plain);
    route_free(&plain);
    return hunt->wanted_count ? SEARCH_UNDECIDED : SEARCH_FOUND;
}

SearchResult hunt_run(Hunt *hunt) {
    if (!hunt->wanted_count) return SEARCH_FOUND;
    const RouteSearch *search = hunt->search;
    QuietFindings quiet;
    Findings *findings = quiet_begin(&quiet, search);
    SearchResult result = enumerate(hunt, findings, MIN(search->state_cap, SHORT_STATE_CAP));
    if (result == SEARCH_UNDECIDED) result = prove(hunt, findings);
    if (result == SEARCH_UNDECIDED && hunt->condition) result = vary(hunt);
    if (result == SEARCH_UNDECIDED && search->state_cap > SHORT_STATE_CAP)
        result = enumerate(hunt, findings, search->state_cap);
    quiet_end(&quiet);
    return result;
}

/* Keeps the route as far as the first step on it that will do. */
static void keep_if_it_arrives(Hunt *hunt, const Route *route) {
    Runtime *runtime = hunt->search->runtime;
    Story *story = story_create(runtime, &(StoryDesc){.guide = route, .skips_renders = true});
    bool arrives;
    do {
        arrives = story->fiber->status == FIBER_STEP && hunt->wanted[story->route.site] &&
                  hunt_condition_holds(hunt);
    } while (!arrives && story_follow(story) == GUIDE_ONWARD);
    if (arrives) *(Route *)hunt->context = route_copy(&story->route);
    for (uint32_t site = 0; arrives && hunt->wanted_count; site++) hunt_strike_off(hunt, site);
    story_destroy(story);
}

SearchResult find_route(const RouteSearch *search, const bool *sites, const Function *condition,
                        Route *route) {
    uint32_t count = search->runtime->vm->program.sites.count;
    Hunt hunt = {search, NEW_ARRAY(bool, count), 0, condition, keep_if_it_arrives, route, false};
    for (uint32_t site = 0; site < count; site++)
        hunt.wanted_count += hunt.wanted[site] = sites[site];
    *route = (Route){0};
    SearchResult result = hunt.wanted_count ? hunt_run(&hunt) : SEARCH_UNCALLED;
    memory_free(hunt.wanted);
    return result;
}

static Route route_to_next_step(Prover *prover, uint32_t goal) {
    const Model *model = &prover->model;
    const Site *sites = model->terms.vm->program.sites.items;
    uint32_t step = steer_to_next_step(prover, goal);
    while (step != NO_NODE && !site_stops_play(&sites[model->nodes.items[step].site]) &&
           model->places[step].successor_count)
        step = steer_to_next_step(prover, successors_of(model, step)[0]);
    return track_route(&prover->track, model, step == NO_NODE ? 0 : step);
}

static SearchResult ask_about_each_spot(Prover *prover, Route *route) {
    SearchResult result = SEARCH_UNCALLED;
    for (uint32_t at = 0; at < prover->model.nodes.count; at++) {
        if (prover->model.nodes.items[at].kind != NODE_GOAL) continue;
        Verdict verdict = ask_whether_reached(prover, at, NULL);
        if (verdict == VERDICT_POSSIBLE) {
            *route = route_to_next_step(prover, at);
            return SEARCH_FOUND;
        }
        if (result != SEARCH_UNDECIDED)
            result = verdict == VERDICT_UNDECIDED ? SEARCH_UNDECIDED : SEARCH_REFUTED;
    }
    return model_is_whole(prover) ? result : SEARCH_UNDECIDED;
}

/* Only the prover sees what lies between steps. */
SearchResult find_route_through(const RouteSearch *search, const Map *spots,
                                const Function *condition, Route *route) {
    QuietFindings quiet;
    Findings *findings = quiet_begin(&quiet, search);
    Prover prover;
    *route = (Route){0};
    SearchResult result = prover_init(&prover, findings, &(Wanted){NULL, spots, condition})
                              ? ask_about_each_spot(&prover, route)
                              : SEARCH_UNDECIDED;
    prover_destroy(&prover);
    quiet_end(&quiet);
    return result;
}
