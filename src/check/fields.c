/* Each state of the story is staged as the player would stage it, on the screen that its shortest
 * route gives. That is its only screen, unless W5004 or `may_vary` says otherwise. In a story with
 * too many states, each exploration that those leave out is tried on one route. */
#include "check/fields.h"

#include "check/states.h"
#include "stage/field_play.h"
#include "story/exploration.h"
#include "story/story.h"
#include "vm/text.h"

enum { FIELD_STATE_CAP = 50000, REPLAYED_STEP_LIMIT = 200000 };

typedef struct {
    const RouteSearch *search;
    CheckDesc desc;
    FieldPlay play;
    Map staged;        /* Steps with their screens and arms. */
    Map reachable;     /* From a start and a goal: 1 if it is, 2 if not. */
    bool *is_explored; /* By site. */
    uint64_t replayed; /* Steps. */
    Waypoints way;
    ValueList screens; /* By state. */
} Surveyor;

static bool can_reach(Surveyor *s, Vec3 from, const Goal *goal) {
    const double numbers[] = {from.x,     from.y,     from.z,    goal->at.x,
                              goal->at.y, goal->at.z, goal->kind};
    uint64_t key =
        hash_mix(hash_bytes((Str){(const char *)numbers, sizeof numbers}), s->play.terrain->hash);
    key = hash_mix(key, (uintptr_t)goal->area);
    if (!map_get(&s->reachable, key))
        map_put(&s->reachable, key,
                2 - path_find(&s->play.terrain->surface, from, goal, PATH_THOROUGH, &s->way));
    return map_get(&s->reachable, key) == 1;
}

static Diagnostic *check_trigger(Surveyor *s, const Site *site, Value arm, Value trigger,
                                 Vec3 from) {
    Buffer words = {0};
    Goal goal;
    Diagnostic *diag = NULL;
    if (!field_play_goal(&s->play, trigger, &goal, &words)) {
        diag =
            diag_report(s->desc.diags, E8405, site->span, "a trigger is missing: %s", words.data);
    } else if (!can_reach(s, from, &goal)) {
        text_flatten(arm_label(arm), &words);
        diag = diag_report(s->desc.diags, E8406, site->span, "the player cannot walk to `%s`",
                           buffer_str(&words).data);
        Vec3 end = s->way.count ? LIST_LAST(s->way) : from;
        diag_label(diag, "it is at (%g, %g, %g), and the nearest that they get is (%g, %g, %g)",
                   goal.at.x, goal.at.y, goal.at.z, end.x, end.y, end.z);
    }
    buffer_free(&words);
    return diag;
}

static Diagnostic *check_exploration(Surveyor *s, const Site *site, Value choice) {
    const Member *walker = field_play_player(&s->play);
    if (!walker || !walker->is_placed) {
        Diagnostic *diag = diag_report(s->desc.diags, E8405, site->span, "there is %s to explore",
                                       s->play.terrain ? "nobody on the field" : "no field");
        diag_help(diag,
                  s->play.terrain
                      ? "in a render, `place` a walker and pass them to `s.field().set_player`"
                      : "in a render, give `s.field().change` a map");
        return diag;
    }
    Value arms = value_field(choice, CHOICE_ARMS_FIELD);
    Diagnostic *diag = NULL;
    for (uint32_t i = 0; i < value_count(arms) && !diag; i++) {
        Value arm = value_field(arms, i);
        if (arm_is_shown(arm) && !arm_is_timeout(arm))
            diag = check_trigger(s, site, arm, value_field(choice_triggers(choice), i),
                                 walker->body.at);
    }
    return diag;
}

/* `choice` is VALUE_NONE unless the step is an exploration. Returns a new report, if any. */
static Diagnostic *check_step(Surveyor *s, const Site *site, Value before, Value screen,
                              Value choice) {
    Stage *stage = s->play.stage;
    if (!choice && !screen_get(stage, screen, PROPERTY_FIELD)) return NULL;
    uint64_t key = hash_mix(hash_mix(value_hash(before), value_hash(screen)),
                            value_hash(choice) + site->span.start);
    if (map_get(&s->staged, key)) return NULL;
    map_put(&s->staged, key, 1);
    Timeline *timeline =
        timeline_create(&(TimelineDesc){.stage = stage, .before = before, .screen = screen});
    timeline_finish(timeline, 0);
    field_play_enter(&s->play, timeline);
    field_play_finish(&s->play, 0);
    Diagnostic *diag = NULL;
    /* A walker who is stranded stays so at every later step, which is one mistake. */
    uint64_t problem = hash_bytes(buffer_str(&s->play.problem));
    if (s->play.problem.size && !map_get(&s->staged, problem)) {
        map_put(&s->staged, problem, 1);
        diag = diag_report(s->desc.diags, E8407, site->render_span, "%s", s->play.problem.data);
        diag_note(diag, (Span){0},
                  "walkers stay in the cast when the map changes, until they are removed");
    } else if (choice && !s->play.problem.size) {
        diag = check_exploration(s, site, choice);
    }
    field_play_reset(&s->play);
    timeline_destroy(timeline);
    return diag;
}

static Story *play_along(Surveyor *s, const Route *route, bool skips_renders) {
    Story *story =
        story_create(s->desc.runtime, &(StoryDesc){.guide = route, .skips_renders = skips_renders});
    while (story_follow(story) == GUIDE_ONWARD) s->replayed++;
    return story;
}

/* A state does not hold its step's value, so the way there is played. Once that has taken long, it
 * is done only for a screen or a set of shown arms that is new, and VALUE_NONE is given for others.
 */
static Value find_choice(Surveyor *s, const StateGraph *graph, const State *state, Value screen) {
    uint64_t key = hash_mix(value_hash(screen), state->site);
    for (uint32_t i = 0; i < state->edge_count; i++) {
        Trail trail = {.before = graph->edges.items[state->first_edge + i].trail};
        while (trail.before) trail = graph->trails.items[trail.before - 1];
        key = hash_mix(key, trail.decision.answer);
    }
    if (map_get(&s->staged, key) && s->replayed > REPLAYED_STEP_LIMIT) return VALUE_NONE;
    map_put(&s->staged, key, 1);
    IndexList edges = {0};
    for (; state->site != NO_SITE;
         state = &graph->states.items[graph->edges.items[state->way_in].from])
        LIST_PUSH(edges, state->way_in);
    Route route = route_along(graph, &edges);
    Story *story = play_along(s, &route, true);
    Value choice = story->status == STORY_AT_CHOICE ? story->fiber->value : VALUE_NONE;
    story_destroy(story);
    route_free(&route);
    LIST_FREE(edges);
    return choice;
}

static void check_states(Surveyor *s, StateGraph *graph) {
    Vm *vm = graph->vm;
    Stage *stage = s->play.stage;
    for (uint32_t i = 0; i < graph->states.count; i++) {
        State state = graph->states.items[i];
        if (state.site == NO_SITE) {
            LIST_PUSH(s->screens, stage->empty);
            continue;
        }
        const Site *site = state_site(graph, i);
        Value before = s->screens.items[graph->edges.items[state.way_in].from], screen;
        Value render =
            state.render ? heap_some(&vm->heap, value_from_int(state.render - 1)) : VALUE_NONE;
        if (!screen_enter_step(stage, before, render, &screen)) screen = before;
        LIST_PUSH(s->screens, value_share(screen));
        s->is_explored[state.site] = true;
        Value choice = site->explores ? find_choice(s, graph, &state, screen) : VALUE_NONE;
        Diagnostic *diag =
            choice || state.render ? check_step(s, site, before, screen, choice) : NULL;
        if (diag) tell_shortest_route(graph, diag, state.way_in);
    }
}

static void check_on_a_route(Surveyor *s, uint32_t index) {
    Runtime *runtime = s->desc.runtime;
    bool *wanted = NEW_ARRAY(bool, runtime->vm->program.sites.count);
    wanted[index] = true;
    Route route = {0};
    SearchResult result = find_route(s->search, wanted, NULL, &route);
    if (result == SEARCH_FOUND) {
        Story *story = play_along(s, &route, false);
        Diagnostic *diag = story->status == STORY_AT_CHOICE
                               ? check_step(s, story->site, story->previous_screen, story->screen,
                                            story->fiber->value)
                               : NULL;
        story_destroy(story);
        if (diag) tell_route(&s->desc, diag, "the player gets there", &route);
    } else if (result == SEARCH_UNDECIDED) {
        diag_report(s->desc.diags, W5006, runtime->vm->program.sites.items[index].span,
                    "undecided: whether the player can walk to these triggers");
    }
    route_free(&route);
    memory_free(wanted);
}

static bool has_fields(const Program *program) {
    LIST_EACH (site, program->sites) {
        if (site->explores) return true;
    }
    return program_has_maps(program);
}

void check_fields(const RouteSearch *search, Diagnostics *diags) {
    Runtime *runtime = search->runtime;
    Vm *vm = runtime->vm;
    const Program *program = &vm->program;
    if (!has_fields(program)) return;
    Surveyor s = {.search = search,
                  .desc = {.runtime = runtime, .diags = diags},
                  .play.stage = &runtime->stage};
    Findings findings = findings_create(&s.desc, true);
    s.is_explored = ARENA_ARRAY(&findings.arena, bool, program->sites.count);
    vm_add_root(vm, (Root){.owner = &s, .list = &s.screens});
    StateGraph graph = {.findings = &findings, .vm = vm};
    states_explore(&graph, MIN(search->state_cap, FIELD_STATE_CAP));
    check_states(&s, &graph);
    states_destroy(&graph);
    for (uint32_t i = 0; graph.is_cut && i < program->sites.count; i++) {
        if (program->sites.items[i].explores && !s.is_explored[i]) check_on_a_route(&s, i);
    }
    runtime_discard_writes(runtime);
    vm_remove_roots(vm, &s);
    field_play_free(&s.play);
    map_free(&s.staged);
    map_free(&s.reachable);
    LIST_FREE(s.way);
    LIST_FREE(s.screens);
    arena_destroy(&findings.arena);
}
