/* The report shows only what was played, so no arrow on a chart is one that no player can take. The
 * routes of a cover come first, then seeded playthroughs, which also try each arm that is left. */

#include "base/fields.h"
#include "base/sort.h"
#include "cli/place.h"
#include "cli/report/report.h"
#include "story/catalog.h"
#include "vm/describe.h"
#include "vm/text.h"

enum {
    PATIENCE = 40,              /* Playthroughs in a row that show nothing new. */
    FREE_STEP_BUDGET = 2000000, /* For all of them together. */
    DETOUR_STEPS = 200,         /* With nothing new, before a detour is given up. */
};

/* What a playthrough has left behind it. */
typedef struct {
    uint32_t picture; /* Of the last step that a player sees. */
    RouteEnd seen;    /* That step. */
    uint32_t from;    /* The last charted step that was left, or NO_SITE. */
    uint32_t arm;     /* By which, as in a Link. */
} Wake;

typedef struct {
    Report *report;
    Map scenes, arms, endings;
    Random random;
    uint64_t steps, finds;
    Wake wake;
    bool has_staged; /* Since the last step that a player sees. */
    Buffer text;
} Surveyor;

static const char *flatten(Surveyor *s, Value text) {
    buffer_truncate(&s->text, 0);
    text_flatten(text, &s->text);
    return str_copy(&s->report->arena, buffer_str(&s->text));
}

static uint32_t find_scene(Surveyor *s, uint32_t site) {
    Report *r = s->report;
    const Catalog *catalog = runtime_catalog(r->game->runtime);
    uint32_t number = catalog_site(catalog, site)->scene;
    if (!map_get(&s->scenes, number)) {
        const char *name =
            sources_written_name(&r->game->sources, catalog->scenes.items[number].name);
        LIST_ADD(&r->arena, r->scenes, (ReportScene){.name = name, .first_site = site});
        map_put(&s->scenes, number, r->scenes.count);
    }
    return (uint32_t)map_get(&s->scenes, number) - 1;
}

static void meet_step(Surveyor *s, const Story *story, ReportStep *step) {
    const Step *shown = &story->step;
    step->is_reached = true;
    step->is_charted = site_stops_play(story->site);
    if (step->is_charted) step->scene = find_scene(s, story->route.site);
    step->who = value_is_some(shown->who) ? flatten(s, value_field(shown->who, 0)) : "";
    step->words = value_is_some(shown->text) ? flatten(s, value_field(shown->text, 0)) : "";
    step->word_count = count_words(s->report->counter, str_from(step->words));
}

static void note_step(Surveyor *s, const Story *story) {
    Report *r = s->report;
    ReportStep *step = &r->steps[story->route.site];
    if (!step->is_reached) meet_step(s, story, step);
    step->is_start |= step->is_charted && s->wake.from == NO_SITE;
    /* No player sees the screen of a step that only stages. */
    s->has_staged |= !step->is_charted;
    if (!step->is_charted) return;
    bool is_same = s->wake.picture && !s->has_staged &&
                   screen_owners(story->screen) == screen_owners(story->previous_screen);
    uint32_t known = r->picture_count, picture = is_same ? s->wake.picture : picture_of(r, story);
    s->has_staged = false;
    s->wake.seen = (RouteEnd){story->route.decisions.count, story->route.site, story->route.visits};
    ReportScene *scene = &r->scenes.items[step->scene];
    if (picture > known ||
        (picture && !step->picture && (picture != s->wake.picture || !scene->picture)))
        LIST_ADD(&r->arena, scene->shots, (Shot){story->route.site, picture, picture > known});
    s->finds += picture > known;
    if (!step->picture) step->picture = picture;
    if (!scene->picture) scene->picture = picture;
    s->wake.picture = picture;
}

/* A story that returns nothing has an ending for each scene that it can end in. */
static const char *name_ending(Surveyor *s, const Story *story, uint32_t last) {
    Report *r = s->report;
    const Shape *shape = story->route.entry->result;
    buffer_truncate(&s->text, 0);
    if (shape->size > 1)
        describe_value(&story->runtime->vm->program, shape, story->result, &s->text);
    const char *name = buffer_str(&s->text).data;
    bool is_bare = shape->kind == SHAPE_ENUM && !strpbrk(name, "({");
    if (is_bare) name = path_last_segment(str_from(name)).data;
    /* A screenplay gives these two when its writer has named no ending. */
    if (*name && !(is_bare && (strcmp(name, "None") == 0 || strcmp(name, "End") == 0)))
        return sources_written_name(&r->game->sources, name);
    buffer_truncate(&s->text, 0);
    buffer_format(&s->text, "The end of %s", r->scenes.items[r->steps[last].scene].name);
    return s->text.data;
}

/* False past the limit. */
static bool note_ending(Surveyor *s, const Story *story, uint32_t last, uint32_t *number) {
    Report *r = s->report;
    Str name = str_from(name_ending(s, story, last));
    uint64_t key = hash_bytes(name);
    if (!map_get(&s->endings, key)) {
        r->has_more_endings |= r->endings.count == ENDING_LIMIT;
        if (r->has_more_endings) return false;
        LIST_ADD(&r->arena, r->endings, (ReportEnding){.name = str_copy(&r->arena, name)});
        map_put(&s->endings, key, r->endings.count);
    }
    *number = (uint32_t)map_get(&s->endings, key) - 1;
    ReportEnding *ending = &r->endings.items[*number];
    if (ending->route.entry && ending->route.decisions.count <= story->route.decisions.count)
        return true;
    route_free(&ending->route);
    ending->route = route_copy(&story->route);
    ending->picture = s->wake.picture;
    ending->last_seen = s->wake.seen;
    return true;
}

/* Its number plus one. */
static uint32_t find_arm(Surveyor *s, const Story *story, const MenuRow *row) {
    Report *r = s->report;
    uint64_t key = map_pair(story->route.site, value_tag(row->answer));
    if (!map_get(&s->arms, key)) {
        LIST_ADD(
            &r->arena, r->arms,
            (ReportArm){.label = row->is_timeout ? "(time runs out)" : flatten(s, row->label)});
        map_put(&s->arms, key, r->arms.count);
    }
    return (uint32_t)map_get(&s->arms, key);
}

static uint32_t times_taken(Surveyor *s, const Story *story, uint32_t row) {
    if (!story->menu.items[row].is_enabled) return UINT32_MAX;
    uint32_t arm = find_arm(s, story, &story->menu.items[row]);
    return s->report->arms.items[arm - 1].times_taken;
}

static void note_link(Surveyor *s, uint32_t from, Link link) {
    Report *r = s->report;
    LIST_EACH (known, r->steps[from].links) {
        if (known->to == link.to && known->ends == link.ends && known->arm == link.arm) return;
    }
    s->finds++;
    LIST_ADD(&r->arena, r->steps[from].links, link);
    if (link.ends) return;
    r->steps[link.to].ways_in++;
    uint32_t scene = r->steps[link.to].scene, origin = r->steps[from].scene;
    if (scene != origin)
        LIST_ADD(&r->arena, r->scenes.items[scene].arrivals, (Arrival){origin, link.to});
}

/* `row` is that of the menu, if there is one. */
static void move_on(Surveyor *s, Story *story, uint32_t row) {
    Wake *wake = &s->wake;
    if (site_stops_play(story->site)) wake->from = story->route.site, wake->arm = 0;
    uint32_t from = wake->from;
    s->steps++;
    if (story->status == STORY_AT_CHOICE) {
        /* The first visit numbers the arms in the order of the menu. */
        for (uint32_t i = 0; i < story->menu.count && !s->report->steps[from].links.count; i++)
            times_taken(s, story, i);
        wake->arm = find_arm(s, story, &story->menu.items[row]);
        s->report->arms.items[wake->arm - 1].times_taken++;
        story_choose(story, row);
    } else {
        story_advance(story);
    }
    Link link = {story->route.site, story->status == STORY_ENDED, wake->arm};
    if (story_is_at_step(story)) note_step(s, story);
    if (from == NO_SITE) return;
    if (link.ends ? note_ending(s, story, from, &link.to)
                  : story_is_at_step(story) && site_stops_play(story->site))
        note_link(s, from, link);
}

static uint32_t pick_row(Surveyor *s, const Story *story) {
    uint32_t picked = 0, enabled = 0;
    for (uint32_t row = 0; story->status == STORY_AT_CHOICE && row < story->menu.count; row++) {
        if (story->menu.items[row].is_enabled && !random_up_to(&s->random, enabled++)) picked = row;
    }
    return picked;
}

/* To the end, or until that many steps in a row have shown nothing new. */
static void wander(Surveyor *s, Story *story, uint64_t patience, bool makes_detours);

static void try_other_arms(Surveyor *s, Story *story) {
    Vm *vm = story->runtime->vm;
    const Route *guide = story->guide;
    Wake wake = s->wake;
    for (uint32_t row = 0; story->status == STORY_AT_CHOICE && row < story->menu.count; row++) {
        StoryMark mark = {0};
        if (times_taken(s, story, row) == 0 && story_mark(story, &mark)) {
            vm_add_root(vm,
                        (Root){.owner = &mark, .values = mark.values, .count = MARK_VALUE_COUNT});
            story->guide = NULL;
            move_on(s, story, row);
            wander(s, story, DETOUR_STEPS, false);
            story_return(story, &mark);
            story->guide = guide;
            s->wake = wake;
            vm_remove_roots(vm, &mark);
        }
        buffer_free(&mark.fiber);
    }
}

static void wander(Surveyor *s, Story *story, uint64_t patience, bool makes_detours) {
    /* A drifting screen is new for ever. */
    uint64_t limit = s->steps + FREE_STEP_BUDGET;
    for (uint64_t idle = 0; story_is_at_step(story) && idle < patience && s->steps < limit;) {
        uint64_t finds = s->finds;
        if (makes_detours) try_other_arms(s, story);
        move_on(s, story, pick_row(s, story));
        idle = s->finds == finds ? idle + 1 : 0;
    }
}

static void play(Surveyor *s, StoryDesc desc, bool makes_detours) {
    Runtime *runtime = s->report->game->runtime;
    desc.seed = random_next(&s->random);
    Story *story = story_create(runtime, &desc);
    s->wake = (Wake){.from = NO_SITE};
    if (story_is_at_step(story)) note_step(s, story);
    for (uint32_t row = 0; desc.guide && story_look_onward(story, &row) == GUIDE_ONWARD;) {
        if (makes_detours) try_other_arms(s, story);
        move_on(s, story, row);
    }
    story->guide = NULL;
    wander(s, story, 2 * (uint64_t)runtime->vm->program.sites.count + DETOUR_STEPS, makes_detours);
    story_destroy(story);
    runtime_discard_writes(runtime);
}

static void play_freely(Surveyor *s, const Cover *cover) {
    Heap *heap = &s->report->game->runtime->vm->heap;
    uint64_t limit = s->steps + FREE_STEP_BUDGET;
    for (uint32_t i = 0, misses = 0; misses < PATIENCE && s->steps < limit; i++) {
        const Route *like = &cover->routes.items[i % cover->routes.count];
        uint64_t finds = s->finds;
        play(s,
             (StoryDesc){.entry = like->entry,
                         .arguments = shape_value(heap, like->entry->arguments, like->arguments)},
             true);
        misses = s->finds == finds ? misses + 1 : 0;
    }
}

static int compare_links(const void *left, const void *right) {
    uint64_t a = map_pair(((const Link *)left)->arm, ((const Link *)left)->to);
    uint64_t b = map_pair(((const Link *)right)->arm, ((const Link *)right)->to);
    return a != b ? (a > b) - (a < b) : ((const Link *)left)->ends - ((const Link *)right)->ends;
}

static void sum_up(Report *r) {
    const Program *program = &r->game->runtime->vm->program;
    for (uint32_t site = 0; site < program->sites.count; site++) {
        const ReportStep *step = &r->steps[site];
        const Site *place = &program->sites.items[site];
        if (!step->is_reached) {
            if (place->kind != SITE_DRAW && !program->functions.items[place->function]->is_std)
                LIST_ADD(&r->arena, r->missed, site);
            continue;
        }
        if (!step->is_charted) continue;
        LIST_SORT(step->links, compare_links);
        ReportScene *scene = &r->scenes.items[step->scene];
        LIST_ADD(&r->arena, scene->steps, site);
        scene->lines += *step->words != '\0';
        scene->words += step->word_count;
        scene->choices += place->kind == SITE_CHOICE;
    }
}

void report_survey(Report *r) {
    Surveyor s = {.report = r, .random = random_seeded(1)};
    r->steps = ARENA_ARRAY(&r->arena, ReportStep, r->game->runtime->vm->program.sites.count);
    RouteSearch search = game_route_search(r->game);
    Cover cover = find_cover(&search);
    r->is_complete = cover.is_complete;
    /* Detours come second, so that scenes are met in the order of a whole playthrough. */
    for (int pass = 0; pass < 2; pass++) {
        LIST_EACH (route, cover.routes) play(&s, (StoryDesc){.guide = route}, pass);
    }
    if (cover.routes.count) play_freely(&s, &cover);
    sum_up(r);
    cover_free(&cover);
    Map *maps[] = {&s.scenes, &s.arms, &s.endings};
    for (size_t i = 0; i < COUNT_OF(maps); i++) map_free(maps[i]);
    buffer_free(&s.text);
}
