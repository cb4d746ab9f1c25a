/* Playthroughs that take the least-taken arms show most steps. The checkers find ways to the rest,
 * and each of those is played on in the same manner. Then the routes that add nothing go. */
#include "check/find_route_hunt.h"
#include "story/story.h"

enum {
    PATIENCE = 2, /* Playthroughs in a row that show nothing new, before the checkers take over. */
    /* A playthrough is given up after this many steps, for each site, with nothing new. */
    IDLE_STEPS_PER_SITE = 2,
    SPARE_IDLE_STEPS = 200,
    /* A route has to fit in one argument of a command, which Linux limits to 128 KiB. */
    DECISION_LIMIT = 40000,
};

typedef struct {
    Route route;
    IndexList shown; /* Its sites, once each. */
} Playthrough;

typedef struct {
    Hunt hunt;
    LIST(Playthrough) kept;
    Map times_taken; /* By site and answer. */
    Random random;
    uint32_t *last_shown_in, playthrough; /* By site; they are numbered from 1. */
} Coverer;

static void take_rarest_arm(Coverer *c, Story *story) {
    uint64_t least = UINT64_MAX, least_key = 0;
    uint32_t chosen = 0, ties = 0;
    for (uint32_t row = 0; row < story->menu.count; row++) {
        uint64_t key = map_pair(story->route.site, value_tag(story->menu.items[row].answer));
        uint64_t times = map_get(&c->times_taken, key);
        if (times > least) continue;
        ties = times < least ? 0 : ties + 1;
        if (ties && random_up_to(&c->random, ties)) continue;
        least = times;
        least_key = key;
        chosen = row;
    }
    map_put(&c->times_taken, least_key, least + 1);
    story_choose(story, chosen);
}

/* True if no earlier route shows the step. */
static bool note_step(Coverer *c, Playthrough *run, uint32_t site) {
    if (c->last_shown_in[site] != c->playthrough) LIST_PUSH(run->shown, site);
    c->last_shown_in[site] = c->playthrough;
    bool is_new = c->hunt.wanted[site];
    hunt_strike_off(&c->hunt, site);
    return is_new;
}

/* Keeps it if it shows a new step: whole if it ends, and otherwise up to the last such step. */
static bool play(Coverer *c, StoryDesc desc) {
    Runtime *runtime = c->hunt.search->runtime;
    uint64_t idle_limit =
        (uint64_t)runtime->vm->program.sites.count * IDLE_STEPS_PER_SITE + SPARE_IDLE_STEPS;
    desc.seed = random_next(&c->random);
    desc.skips_renders = true;
    Story *story = story_create(runtime, &desc);
    Playthrough run = {0};
    Route at_last_new = {0}; /* Only its counts and its step are used. */
    uint32_t shown_by_then = 0;
    bool is_guided = desc.guide != NULL;
    c->playthrough++;
    for (uint64_t idle = 0; story->fiber->status == FIBER_STEP && idle < idle_limit;) {
        /* A choice with no arms counts only where it was asked for: another way may have some. */
        bool is_stuck = story->status == STORY_FAILED;
        if ((is_guided || !is_stuck) && note_step(c, &run, story->route.site)) {
            at_last_new = story->route;
            shown_by_then = run.shown.count;
            idle = 0;
        }
        bool is_asked_for = is_guided && desc.guide->site != ROUTE_OPEN;
        if (is_stuck || (!is_asked_for && story->route.decisions.count >= DECISION_LIMIT)) break;
        if (is_guided && (is_guided = story_follow(story) == GUIDE_ONWARD)) continue;
        idle++;
        if (story->status == STORY_AT_LINE)
            story_advance(story);
        else
            take_rarest_arm(c, story);
    }
    run.route = route_copy(&story->route);
    run.route.site = ROUTE_OPEN;
    if (story->status != STORY_ENDED) {
        run.route.decisions.count = at_last_new.decisions.count;
        run.route.site = at_last_new.site;
        run.route.visits = at_last_new.visits;
        run.shown.count = shown_by_then;
    }
    story_destroy(story);
    runtime_discard_writes(runtime);
    if (shown_by_then) {
        LIST_PUSH(c->kept, run);
        return true;
    }
    route_free(&run.route);
    LIST_FREE(run.shown);
    return false;
}

static void play_along(Hunt *hunt, const Route *route) {
    play(hunt->context, (StoryDesc){.guide = route});
}

static void play_freely(Coverer *c, const Entry *entry) {
    const Shape *shape = entry->arguments;
    if (!shape_is_listable(shape)) return;
    for (uint32_t misses = 0; misses < PATIENCE && c->hunt.wanted_count;) {
        Value arguments = shape_value(&c->hunt.search->runtime->vm->heap, shape,
                                      random_up_to(&c->random, shape->size - 1));
        misses = play(c, (StoryDesc){.entry = entry, .arguments = arguments}) ? 0 : misses + 1;
    }
}

/* Later routes were made for rare steps and cover common ones in passing, so the earliest are
 * the first to be tried without. */
static void keep_needed(Coverer *c, uint32_t site_count, Cover *cover) {
    uint32_t *showings = NEW_ARRAY(uint32_t, site_count);
    LIST_EACH (run, c->kept) {
        LIST_EACH (site, run->shown) showings[*site]++;
    }
    LIST_EACH (run, c->kept) {
        bool is_needed = false;
        LIST_EACH (site, run->shown) is_needed |= showings[*site] == 1;
        if (is_needed) {
            LIST_PUSH(cover->routes, run->route);
        } else {
            LIST_EACH (site, run->shown) showings[*site]--;
            route_free(&run->route);
        }
        LIST_FREE(run->shown);
    }
    memory_free(showings);
}

Cover find_cover(const RouteSearch *search) {
    const Program *program = &search->runtime->vm->program;
    uint32_t count = program->sites.count;
    Coverer c = {.hunt = {search, NEW_ARRAY(bool, count), 0, NULL, play_along, &c, true},
                 .random = random_seeded(1),
                 .last_shown_in = NEW_ARRAY(uint32_t, count)};
    for (uint32_t site = 0; site < count; site++) {
        SiteKind kind = program->sites.items[site].kind;
        c.hunt.wanted_count += c.hunt.wanted[site] = kind == SITE_SAY || kind == SITE_CHOICE;
    }
    LIST_EACH (entry, program->entries) play_freely(&c, entry);
    Cover cover = {.is_complete = hunt_run(&c.hunt) != SEARCH_UNDECIDED};
    keep_needed(&c, count, &cover);
    for (uint32_t site = 0; site < count; site++) {
        if (c.hunt.wanted[site]) LIST_PUSH(cover.missed, site);
    }
    LIST_FREE(c.kept);
    map_free(&c.times_taken);
    memory_free(c.last_shown_in);
    memory_free(c.hunt.wanted);
    return cover;
}

void cover_free(Cover *cover) {
    LIST_EACH (route, cover->routes) route_free(route);
    LIST_FREE(cover->routes);
    LIST_FREE(cover->missed);
}
