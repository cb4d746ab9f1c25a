/* The screens that each state can show, found by spreading them along the state graph. */
#include "check/states.h"
#include "check/writers_terms.h"

#define NO_ARRIVAL UINT32_MAX

enum {
    SCREEN_LIMIT = 1000000,   /* Different screens in the whole game. */
    ARRIVAL_LIMIT = 20000000, /* Summed over every attempt. */
    ENDLESS_RUN_LIMIT = 4,    /* Of one render at one step: each uses up a whole budget. */
};

/* One screen that a state shows, and the first way that it got there. */
typedef struct {
    uint32_t state, screen;
    uint32_t from, edge; /* The arrival before it, and the way from there. */
    uint32_t sibling;    /* The state's previous arrival. */
    bool is_passed_on;   /* See report_merges. */
} Arrival;

typedef struct {
    uint32_t first, last, count;
} Shown;

typedef struct {
    StateGraph *graph;
    const CheckDesc *desc;
    Stage *stage;
    ValueList screens;
    Map by_hash;
    Map rendered; /* From a render and a screen to the result. */
    Map ignored;  /* Renders that are taken to do nothing, after E5005. */
    Map failed;   /* By a render, a screen and a step. */
    Map endless;  /* By a render and a step: on how many screens it never ended. */
    LIST(Arrival) arrivals;
    Shown *shown; /* By state. */
    uint64_t work;
    bool is_weighing; /* Then what may vary keeps its value. */
} Spreader;

static uint32_t intern_screen(Spreader *s, Value screen) {
    if (s->stage->variations.count && !s->is_weighing)
        screen = screen_blur_varying(s->stage, screen);
    uint64_t key = value_hash(screen);
    for (uint64_t found; (found = map_get(&s->by_hash, key)) != 0; key++) {
        if (value_equal(s->screens.items[found - 1], screen)) return (uint32_t)found - 1;
    }
    /* Entering a step with no render leaves only the logical part. */
    screen_enter_step(s->stage, screen, VALUE_NONE, &screen);
    LIST_PUSH(s->screens, screen);
    map_put(&s->by_hash, key, s->screens.count);
    return s->screens.count - 1;
}

/* Adds the route that leads to the arrival `from` and then along `edge`. */
static void tell_way(Spreader *s, Diagnostic *diag, const char *lead, uint32_t from,
                     uint32_t edge) {
    if (!diag) return;
    IndexList edges = {0};
    LIST_PUSH(edges, edge);
    for (Arrival at = s->arrivals.items[from]; at.from != NO_ARRIVAL;
         at = s->arrivals.items[at.from])
        LIST_PUSH(edges, at.edge);
    Route route = route_along(s->graph, &edges);
    tell_route(s->desc, diag, lead, &route);
    route_free(&route);
    LIST_FREE(edges);
}

/* What is shown at the end of `edge` after the arrival `from`. A render that fails changes nothing.
 */
static uint32_t show(Spreader *s, uint32_t from, uint32_t edge) {
    uint32_t state = s->graph->edges.items[edge].to;
    uint32_t screen = s->arrivals.items[from].screen;
    uint32_t render = s->graph->states.items[state].render;
    if (!render || map_get(&s->ignored, render)) return screen;
    uint64_t known = map_get(&s->rendered, map_pair(render, screen));
    if (known) return (uint32_t)known - 1;
    Vm *vm = s->graph->vm;
    uint64_t use = map_pair(render, s->graph->states.items[state].site);
    uint64_t attempt = hash_mix(hash_mix(0, use), screen);
    if (map_get(&s->failed, attempt) || map_get(&s->endless, use) == ENDLESS_RUN_LIMIT)
        return screen;
    Value after;
    if (!screen_enter_step(s->stage, s->screens.items[screen],
                           heap_some(&vm->heap, value_from_int(render - 1)), &after)) {
        map_put(&s->failed, attempt, 1);
        if (vm->fault.code == E4003) map_put(&s->endless, use, map_get(&s->endless, use) + 1);
        tell_way(s, report_render_fault(s->desc, state_site(s->graph, state), render - 1),
                 "the player gets there", from, edge);
        return screen;
    }
    uint32_t result = intern_screen(s, after);
    map_put(&s->rendered, map_pair(render, screen), result + 1);
    return result;
}

static uint32_t find_arrival(const Spreader *s, uint32_t state, uint32_t screen) {
    uint32_t at = s->shown[state].count ? s->shown[state].last : NO_ARRIVAL;
    while (at != NO_ARRIVAL && s->arrivals.items[at].screen != screen)
        at = s->arrivals.items[at].sibling;
    return at;
}

static void add_arrival(Spreader *s, uint32_t state, uint32_t screen, uint32_t from,
                        uint32_t edge) {
    Shown *shown = &s->shown[state];
    LIST_PUSH(s->arrivals, (Arrival){state, screen, from, edge,
                                     .sibling = shown->count ? shown->last : NO_ARRIVAL});
    shown->last = s->arrivals.count - 1;
    if (!shown->count++) shown->first = shown->last;
}

/* The state whose render keeps making new screens on the way to `arrival`: the latest that would
 * change its own result again or, failing that, the latest that changed anything. */
static uint32_t find_culprit(Spreader *s, uint32_t arrival) {
    uint32_t latest = NO_STATE;
    for (Arrival at; (at = s->arrivals.items[arrival]).from != NO_ARRIVAL; arrival = at.from) {
        if (at.screen == s->arrivals.items[at.from].screen) continue;
        if (show(s, arrival, at.edge) != at.screen) return at.state;
        if (latest == NO_STATE) latest = at.state;
    }
    return latest;
}

static void report_overflow(Spreader *s, uint32_t crowded, uint32_t culprit) {
    const Program *program = &s->graph->vm->program;
    uint32_t render = s->graph->states.items[culprit].render;
    const Site *site = state_site(s->graph, culprit);
    Buffer name = {0};
    Diagnostic *diag =
        diag_report(s->desc->diags, E5005, site->render_span, "%s keeps making new screens",
                    render_name(program, render - 1, &name));
    diag_note(diag, state_site(s->graph, crowded)->span,
              "one state of the story can show over %u screens here", s->desc->screen_cap);
    if (!program->functions.items[render - 1]->is_closure)
        diag_note(diag, program->functions.items[render - 1]->span, "the render is defined here");
    diag_help(diag, "set values outright (`change(point(640, 80))`) rather than from the old ones, "
                    "or put a keyframe on the way");
    buffer_free(&name);
    tell_way(s, diag, "the player gets there", LIST_LAST(s->arrivals).from,
             LIST_LAST(s->arrivals).edge);
    map_put(&s->ignored, render, 1);
}

typedef enum { SPREAD_DONE, SPREAD_AGAIN, SPREAD_TOO_LARGE } SpreadResult;

static SpreadResult spread(Spreader *s) {
    const StateGraph *graph = s->graph;
    s->arrivals.count = 0;
    memset(s->shown, 0, graph->states.count * sizeof *s->shown);
    for (uint32_t state = 0; state < graph->states.count; state++) {
        if (graph->states.items[state].site == NO_SITE)
            add_arrival(s, state, intern_screen(s, s->stage->empty), NO_ARRIVAL, NO_EDGE);
    }
    for (uint32_t next = 0; next < s->arrivals.count; next++) {
        State source = graph->states.items[s->arrivals.items[next].state];
        for (uint32_t edge = source.first_edge; edge < source.first_edge + source.edge_count;
             edge++) {
            uint32_t state = graph->edges.items[edge].to;
            uint32_t screen = show(s, next, edge);
            if (find_arrival(s, state, screen) != NO_ARRIVAL) continue;
            if (s->is_weighing && s->shown[state].count) {
                uint32_t first = s->arrivals.items[s->shown[state].first].screen;
                screens_weigh_varying(s->stage, s->screens.items[first], s->screens.items[screen]);
                continue;
            }
            add_arrival(s, state, screen, next, edge);
            if (s->is_weighing) continue;
            if (++s->work > ARRIVAL_LIMIT || s->screens.count > SCREEN_LIMIT)
                return SPREAD_TOO_LARGE;
            if (s->shown[state].count <= s->desc->screen_cap) continue;
            /* The newest screen may be the untouched one, but then the one before it is not. */
            uint32_t culprit = find_culprit(s, s->shown[state].last);
            if (culprit == NO_STATE) culprit = find_culprit(s, LIST_LAST(s->arrivals).sibling);
            report_overflow(s, state, culprit);
            return SPREAD_AGAIN;
        }
    }
    return SPREAD_DONE;
}

/* Tells which render gave `part` the value that it has after the arrival `from`. */
static void note_responsible(Spreader *s, Diagnostic *diag, const char *route, uint32_t from,
                             ScreenPart part) {
    Arrival at = s->arrivals.items[from];
    Buffer value = {0};
    Buffer name = {0};
    screen_describe_value(s->stage, s->screens.items[at.screen], part, &value);
    while (at.from != NO_ARRIVAL &&
           screens_agree_on(s->stage, s->screens.items[at.screen],
                            s->screens.items[s->arrivals.items[at.from].screen], part)) {
        at = s->arrivals.items[at.from];
    }
    if (at.from == NO_ARRIVAL) {
        diag_note(diag, (Span){0}, "%s, no render has changed it: %s", route, value.data);
    } else if (!note_writers_command(s->stage, diag, route,
                                     state_site(s->graph, at.state)->render_span,
                                     s->screens.items[at.screen], part)) {
        diag_note(
            diag, state_site(s->graph, at.state)->render_span, "%s, %s made it %s", route,
            render_name(&s->graph->vm->program, s->graph->states.items[at.state].render - 1, &name),
            value.data);
    }
    buffer_free(&value);
    buffer_free(&name);
}

static void offer_fixes(Stage *stage, Diagnostic *diag, Value first, Value second,
                        ScreenPart part) {
    Buffer statement = {0};
    bool first_varies = value_is_varying(screen_part_value(stage, first, part));
    screen_spell_setting(stage, first_varies ? second : first, part, &statement);
    diag_help(diag, "to settle just that, put `%s` in this step's render", statement.data);
    diag_offer_staging(diag, statement.data);
    diag_help(diag, "if more is left over, make the render a keyframe that starts from "
                    "`Screen::empty()`");
    diag_help(diag,
              "if it is meant, record the way in a story variable, and choose the render by that");
    buffer_truncate(&statement, 0);
    if (screen_spell_waiver(stage, part, &statement)) {
        diag_help(diag, "if either will do, put `%s` in this step's render", statement.data);
        diag_offer_staging(diag, statement.data);
    }
    buffer_free(&statement);
}

static void report_merge(Spreader *s, Arrival established, uint32_t second, uint32_t edge) {
    uint32_t state = established.state;
    uint32_t first = established.from;
    s->graph->findings->merged[s->graph->states.items[state].site] = true;
    Diagnostic *diag = diag_report(s->desc->diags, W5004, state_site(s->graph, state)->span,
                                   "what this step shows depends on the way that led here");
    if (!diag) return;
    uint32_t before[] = {s->arrivals.items[first].screen, s->arrivals.items[second].screen};
    uint32_t after[] = {established.screen, show(s, second, edge)};
    const Value *screens = s->screens.items;
    ScreenPart part = screen_find_difference(s->stage, screens[after[0]], screens[after[1]]);
    Buffer difference = {0};
    screen_name_part(s->stage, part, &difference);
    for (int i = 0; i < 2; i++) {
        buffer_add(&difference, str_from(i ? " or " : ": "));
        screen_describe_value(s->stage, screens[after[i]], part, &difference);
    }
    diag_label(diag, "%s", difference.data);
    buffer_free(&difference);
    ScreenPart shown = part;
    /* The step's own render may have carried the difference over from some other part. */
    if (screens_agree_on(s->stage, screens[before[0]], screens[before[1]], part))
        part = screen_find_difference(s->stage, screens[before[0]], screens[before[1]]);
    note_responsible(s, diag, "one way", first, part);

    note_responsible(s, diag, "another way", second, part);
    tell_way(s, diag, "the player goes the first way", first, established.edge);
    tell_way(s, diag, "the player goes the second way", second, edge);
    if (!explain_merge_to_writer(s->stage, diag, state_site(s->graph, state)->span,
                                 screens[after[0]], screens[after[1]], shown))
        offer_fixes(s->stage, diag, screens[after[0]], screens[after[1]], shown);
}

/* Whether all that is shown at the end of edge `a` can also be shown at the end of edge `b`. */
static bool leads_to_subset(Spreader *s, uint32_t a, uint32_t b) {
    const Edge *edges = s->graph->edges.items;
    for (uint32_t x = s->shown[edges[a].from].last; x != NO_ARRIVAL;
         x = s->arrivals.items[x].sibling) {
        uint32_t wanted = show(s, x, a);
        uint32_t y = s->shown[edges[b].from].last;
        while (y != NO_ARRIVAL && show(s, y, b) != wanted) y = s->arrivals.items[y].sibling;
        if (y == NO_ARRIVAL) return false;
    }
    return true;
}

static bool is_passing(const StateGraph *graph, uint32_t state) {
    return graph->states.items[state].site != NO_SITE && !site_stops_play(state_site(graph, state));
}

static void mark_passed_on(Spreader *s) {
    const StateGraph *graph = s->graph;
    IndexList waiting = {0};
    for (uint32_t state = 0; state < graph->states.count; state++) {
        if (s->shown[state].count && !is_passing(graph, state))
            LIST_PUSH(waiting, s->shown[state].first);
    }
    while (waiting.count) {
        uint32_t at = LIST_POP(waiting);
        if (at == NO_ARRIVAL || s->arrivals.items[at].is_passed_on) continue;
        s->arrivals.items[at].is_passed_on = true;
        State source = graph->states.items[s->arrivals.items[at].state];
        for (uint32_t edge = source.first_edge; edge < source.first_edge + source.edge_count;
             edge++) {
            uint32_t state = graph->edges.items[edge].to;
            if (is_passing(graph, state))
                LIST_PUSH(waiting, find_arrival(s, state, show(s, at, edge)));
        }
    }
    LIST_FREE(waiting);
}

/* An arrival that is passed on along the edge, and does not lead to the screen. */
static uint32_t find_dissent(Spreader *s, uint32_t edge, uint32_t screen) {
    Shown source = s->shown[s->graph->edges.items[edge].from];
    uint32_t at = source.count ? source.last : NO_ARRIVAL;
    while (at != NO_ARRIVAL && (!s->arrivals.items[at].is_passed_on || show(s, at, edge) == screen))
        at = s->arrivals.items[at].sibling;
    return at;
}

/* A difference would be seen at every step after the merge that causes it. So each state passes on
 * only the first screen that reached it, as if the merge were mended, and a merge is where two of
 * those disagree. A step that play does not stop at is only part of the next one's staging, and
 * passes on all that it is given. With `strict`, two ways that bring the very same screens do not
 * count: they only chose different ones to pass on. Returns whether it found any. */
static bool report_merges(Spreader *s, bool strict) {
    const StateGraph *graph = s->graph;
    bool found = false;
    Map reported = {0};
    for (uint32_t edge = 0; edge < graph->edges.count; edge++) {
        uint32_t state = graph->edges.items[edge].to;
        if (s->shown[state].count < 2 || is_passing(graph, state) ||
            map_get(&reported, graph->states.items[state].site))
            continue;
        Arrival first = s->arrivals.items[s->shown[state].first];
        uint32_t second = find_dissent(s, edge, first.screen);
        if (second == NO_ARRIVAL) continue;
        if (strict && edge != first.edge && leads_to_subset(s, edge, first.edge) &&
            leads_to_subset(s, first.edge, edge))
            continue;
        map_put(&reported, graph->states.items[state].site, 1);
        report_merge(s, first, second, edge);
        found = true;
    }
    map_free(&reported);
    return found;
}

/* Finds the calls of `may_vary` that are needed. If a part can have two values in some state, it
 * has them where two first screens meet, so one screen for each state is enough. */
static void weigh_variations(Spreader *s) {
    s->is_weighing = true;
    map_free(&s->rendered);
    spread(s);
}

void check_screens(StateGraph *graph) {
    Spreader s = {.graph = graph,
                  .desc = graph->findings->desc,
                  .stage = &graph->findings->desc->runtime->stage,
                  .shown = NEW_ARRAY(Shown, graph->states.count)};
    vm_add_root(graph->vm, (Root){.owner = &s, .list = &s.screens});
    SpreadResult result = spread(&s);
    while (result == SPREAD_AGAIN) result = spread(&s);
    if (result == SPREAD_TOO_LARGE) {
        leave_undecided(
            graph->findings, state_site(graph, LIST_LAST(s.arrivals).state)->span,
            "which screens the steps from here on can show, because there are too many");
    }
    mark_passed_on(&s);
    /* Loops within loops can feed every way into a merge with all of its screens. */
    if (!report_merges(&s, true)) report_merges(&s, false);
    if (s.stage->variations.count) weigh_variations(&s);
    vm_remove_roots(graph->vm, &s);
    LIST_FREE(s.screens);
    LIST_FREE(s.arrivals);
    map_free(&s.by_hash);
    map_free(&s.rendered);
    map_free(&s.ignored);
    map_free(&s.failed);
    map_free(&s.endless);
    memory_free(s.shown);
}
