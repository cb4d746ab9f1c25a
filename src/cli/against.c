/* It plays the old build along seeded routes that seek out every arm. A save that can resume by
 * names is safe whatever its route, and that is quick to tell; any other is made and loaded. */
#include "cli/against.h"

#include "base/fields.h"
#include "story/function_name.h"
#include "story/resume.h"
#include "story/save.h"
#include "vm/describe.h"

enum {
    IDLE_PLAYTHROUGHS = 12, /* In a row, that meet nothing new, after which it stops. */
    STEP_LIMIT = 2000000,
    /* Steps replayed by loads, and places compared by searches. Past the first, the last load's
     * verdict stands; past the second, a step whose id is gone is gone. */
    REPLAY_LIMIT = 10000000,
    SEARCH_LIMIT = 2000000,
    SEARCH_COST = 10, /* In steps, of each place that a load compares with the saved one. */
    VALUE_SAMPLES = 128,
};

typedef struct {
    Game *game, old;
    Catalog *catalog, *old_catalog;
    const CatalogEntry **counterparts; /* Of each old place, once `is_sought`. */
    bool *is_sought, *is_visited;
    const char **obstacles; /* To a save at each old site, if it is broken. */
    Map resumable, picks;   /* Call stacks that are safe, and how often each arm was taken. */
    Fiber *fiber;
    uint64_t steps, replayed, searched, news;
    uint64_t tried_key; /* What the last load stands for, and whether it succeeded. */
    bool tried_fits, has_misfit;
    Arena arena;
} Comparison;

static const CatalogEntry *counterpart(Comparison *c, const CatalogEntry *old) {
    size_t index = (size_t)(old - c->old_catalog->entries.items);
    if (!c->is_sought[index]) {
        const CatalogEntry *same = catalog_find(c->catalog, old->id);
        if (same && (!same->is_place || same->kind != old->kind)) same = NULL;
        bool is_sure = same && (same->is_recorded || same->fingerprint == old->fingerprint);
        if (!is_sure && c->searched < SEARCH_LIMIT) {
            c->searched += c->old_catalog->scenes.items[old->scene].count;
            Anchor anchor = anchor_of(c->old_catalog, old);
            same = anchor_find(c->catalog, &anchor);
        }
        c->counterparts[index] = same;
        c->is_sought[index] = true;
    }
    return c->counterparts[index];
}

/* Whether anchor_find_neighbour would find one, without searching the scene for it. */
static bool has_neighbour(Comparison *c, const CatalogEntry *old) {
    const CatalogScene *scene =
        catalog_find_scene(c->catalog, str_from(c->old_catalog->scenes.items[old->scene].name));
    for (Side side = SIDE_BEFORE; scene && side <= SIDE_AFTER; side++) {
        const CatalogEntry *near = old;
        for (int i = 0;
             i < ANCHOR_REACH && (near = catalog_next_place(c->old_catalog, near, side)) != NULL;
             i++) {
            const CatalogEntry *kept = counterpart(c, near);
            if (kept && kept->fingerprint == near->fingerprint &&
                catalog_is_shown_step(c->catalog, kept) &&
                &c->catalog->scenes.items[kept->scene] == scene)
                return true;
        }
    }
    return false;
}

static const char *find_obstacle(Comparison *c, const Story *story) {
    SavedPlaces places = {0};
    LIST_EACH (frame, story->fiber->frames) {
        const CatalogEntry *old = catalog_frame(c->old_catalog, frame);
        LIST_PUSH(places.found, counterpart(c, old));
        LIST_PUSH(places.anchors,
                  (Anchor){.scene = str_from(c->old_catalog->scenes.items[old->scene].name),
                           .source = old->source});
    }
    Buffer locals = {0};
    Arena scratch = {0};
    resume_write_locals(story, &locals);
    const char *obstacle =
        resume_read_locals(c->game->runtime, &places, buffer_str(&locals), c->fiber, &scratch);
    if (obstacle) obstacle = str_copy(&c->arena, str_from(obstacle));
    c->fiber->frames.count = 0;
    arena_destroy(&scratch);
    buffer_free(&locals);
    saved_places_free(&places);
    return obstacle;
}

static LoadStatus try_loading(Comparison *c, Playthrough *play) {
    Buffer file = {0}, message = {0};
    Playthrough *loaded = NULL;
    LoadStatus status = save_write(play, &(SaveDesc){0}, &file)
                            ? LOAD_RESTORED
                            : save_load(&(LoadDesc){.runtime = c->game->runtime}, buffer_str(&file),
                                        &loaded, &message);
    const CatalogEntry *place = catalog_site(c->old_catalog, play->story->route.site);
    c->replayed += play->story->steps_shown +
                   (uint64_t)SEARCH_COST * c->old_catalog->scenes.items[place->scene].count;
    playthrough_destroy(loaded);
    buffer_free(&file);
    buffer_free(&message);
    return status;
}

static void examine(Comparison *c, Playthrough *play) {
    const Story *story = play->story;
    uint32_t site = story->route.site;
    c->news += !c->is_visited[site];
    c->is_visited[site] = true;
    uint64_t callers = 0;
    LIST_EACH (frame, story->fiber->frames) {
        if (frame != &LIST_LAST(story->fiber->frames))
            callers = hash_mix(callers, (uintptr_t)frame->pc);
    }
    if (c->obstacles[site] || map_get(&c->resumable, hash_mix(callers, site))) return;
    const char *obstacle = find_obstacle(c, story);
    if (!obstacle) {
        map_put(&c->resumable, hash_mix(callers, site), 1);
        return;
    }
    /* Steps of one scene between the same two decisions stand or fall together, except that one
     * which is gone needs a neighbour. */
    const CatalogEntry *old = catalog_site(c->old_catalog, site);
    bool is_gone = !counterpart(c, old);
    uint64_t key = hash_mix(hash_mix(callers, story->site->function),
                            map_pair(story->route.decisions.count, is_gone));
    if ((key != c->tried_key || (is_gone && c->tried_fits)) && c->replayed < REPLAY_LIMIT)
        c->tried_fits = try_loading(c, play) < LOAD_OFFERED;
    c->tried_key = key;
    if (!c->tried_fits || (is_gone && !has_neighbour(c, old))) c->obstacles[site] = obstacle;
}

/* Half of the time, the arm that has been taken least. */
static uint32_t pick_row(Comparison *c, const Story *story, Random *random) {
    uint32_t start = (uint32_t)random_up_to(random, story->menu.count - 1), best = 0;
    bool seeks = random_up_to(random, 1);
    uint64_t fewest = UINT64_MAX, best_key = 0;
    for (uint32_t i = 0; i < story->menu.count; i++) {
        uint32_t row = (start + i) % story->menu.count;
        uint64_t key = map_pair(story->route.site, value_tag(story->menu.items[row].answer));
        uint64_t picks = seeks ? map_get(&c->picks, key) : 0;
        if (!story->menu.items[row].is_enabled || picks >= fewest) continue;
        fewest = picks;
        best = row;
        best_key = key;
    }
    map_put(&c->picks, best_key, map_get(&c->picks, best_key) + 1);
    return best;
}

static bool draw_at_random(void *random, uint32_t site, uint64_t last, uint64_t *outcome) {
    (void)site;
    *outcome = random_up_to(random, last);
    return true;
}

static void play_old(Comparison *c, const Entry *entry, uint64_t seed) {
    Vm *vm = c->old.runtime->vm;
    if (!shape_is_listable(entry->arguments)) return;
    Random random = random_seeded(seed);
    StoryDesc desc = {
        .entry = entry,
        .arguments =
            heap_freeze(&vm->heap, shape_value(&vm->heap, entry->arguments,
                                               random_up_to(&random, entry->arguments->size - 1))),
        .skips_renders = true,
        .is_played = true,
        .oracle = draw_at_random,
        .oracle_context = &random};
    Playthrough *play =
        playthrough_create(story_create(c->old.runtime, &desc), desc.arguments, 0, 0);
    Story *story = play->story;
    playthrough_note_step(play);
    c->tried_key = 0;
    for (uint64_t left = 4 * (uint64_t)vm->program.sites.count + 1000;
         playthrough_is_marked(play) && left; left--, c->steps++) {
        examine(c, play);
        if (story->status == STORY_AT_LINE)
            playthrough_advance(play);
        else
            playthrough_choose(play, pick_row(c, story, &random));
    }
    if (play->moments.count && !c->has_misfit) {
        playthrough_return(play, play->moments.count - 1);
        c->has_misfit = try_loading(c, play) >= LOAD_RESUMED;
    }
    playthrough_destroy(play);
    runtime_discard_writes(c->old.runtime);
}

/* Of a step that no playthrough met, it is known only whether it survives. */
static void examine_unvisited(Comparison *c) {
    LIST_EACH (place, c->old_catalog->entries) {
        if (!catalog_is_shown_step(c->old_catalog, place) || c->is_visited[place->site] ||
            counterpart(c, place))
            continue;
        if (!has_neighbour(c, place)) c->obstacles[place->site] = STEP_IS_GONE;
    }
}

/* Where today's sources come nearest to an old step. */
static Span nearest_span(Comparison *c, const CatalogEntry *old) {
    const Program *program = &c->game->runtime->vm->program;
    const CatalogEntry *place = counterpart(c, old);
    if (place) return place->span;
    const Function *scene =
        find_function_named(program, str_from(c->old_catalog->scenes.items[old->scene].name));
    if (!scene && program->entries.count)
        scene = program->functions.items[program->entries.items->function];
    return scene ? scene->span : (Span){0};
}

static void report_steps(Comparison *c, const CatalogEntry *first, const CatalogEntry *last,
                         uint32_t count, Map *reports) {
    Span span = nearest_span(c, first);
    Diagnostic *diag = map_get_pointer(reports, span.start);
    if (!diag) {
        diag = diag_report(&c->game->diags, W8580, span,
                           "saves of the old build would be sent back to an earlier point");
        if (diag) map_put_pointer(reports, span.start, diag);
    }
    Location from = sources_locate(&c->old.sources, first->span);
    const char *to = count == 1
                         ? ""
                         : str_format(&c->arena, " to %u (%u steps)",
                                      sources_locate(&c->old.sources, last->span).line, count);
    diag_note(diag, (Span){0}, "those made at the old %s:%u%s, in `%s`: %s", from.file, from.line,
              to, c->old_catalog->scenes.items[first->scene].name, c->obstacles[first->site]);
}

static void report_broken(Comparison *c) {
    Map reports = {0};
    const CatalogEntry *first = NULL, *last = NULL;
    uint32_t count = 0;
    LIST_EACH (place, c->old_catalog->entries) {
        if (!place->is_place || place->site == NO_SITE || !c->obstacles[place->site]) continue;
        if (first && (first->scene != place->scene ||
                      strcmp(c->obstacles[first->site], c->obstacles[place->site]) != 0)) {
            report_steps(c, first, last, count, &reports);
            count = 0;
        }
        if (!count++) first = place;
        last = place;
    }
    if (first) report_steps(c, first, last, count, &reports);
    map_free(&reports);
}

static const Global *find_global(const Program *program, const char *name) {
    const Global *found = NULL;
    LIST_EACH (global, program->globals) {
        if (strcmp(global->name, name) == 0) return global;
        if (str_equal(path_last_segment(str_from(global->name)), path_last_segment(str_from(name))))
            found = global;
    }
    return found;
}

/* Gives each old variable a value from across its range, and sees which do not carry over. */
static void try_values(Comparison *c, uint32_t sample) {
    Vm *old = c->old.runtime->vm, *vm = c->game->runtime->vm;
    vm_reset_globals(old);
    for (uint32_t i = 0; i < old->program.globals.count; i++) {
        const Shape *shape = old->program.globals.items[i].shape;
        if (shape_is_listable(shape))
            value_object(*vm_globals(old))->items[i] = shape_value(
                &old->heap, shape, (uint64_t)((Uint128)(shape->size - 1) * sample / VALUE_SAMPLES));
    }
    Buffer bytes = {0};
    IndexList lost = {0};
    resume_write_variables(c->old.runtime, &bytes);
    resume_read_variables(c->game->runtime, buffer_str(&bytes), &lost);
    LIST_EACH (index, lost) {
        const Global *global = &vm->program.globals.items[*index];
        const Global *was = find_global(&old->program, global->name);
        buffer_truncate(&bytes, 0);
        describe_value(&old->program, was->shape,
                       value_field(*vm_globals(old), (uint32_t)(was - old->program.globals.items)),
                       &bytes);
        buffer_add(&bytes, str_from("` would resume with `"));
        describe_value(&vm->program, global->shape, value_field(*vm_globals(vm), *index), &bytes);
        diag_report(&c->game->diags, W8581, global->span, "a save in which `%s` is `%s`",
                    global->name, bytes.data);
    }
    LIST_FREE(lost);
    buffer_free(&bytes);
}

static void report_renamed(Comparison *c) {
    const Program *old = &c->old.runtime->vm->program, *program = &c->game->runtime->vm->program;
    LIST(const Global *) gone = {0};
    LIST_EACH (global, old->globals) {
        if (!find_global(program, global->name)) LIST_PUSH(gone, global);
    }
    for (uint32_t i = 0; gone.count && i < program->globals.count; i++) {
        const Global *global = &program->globals.items[i];
        if (find_global(old, global->name)) continue;
        LIST_EACH (was, gone) {
            if (strcmp((*was)->shape->name, global->shape->name) != 0) continue;
            diag_report(
                &c->game->diags, W8581, global->span,
                "a save would resume with `%s` at its initial value, and without the old `%s`",
                global->name, (*was)->name);
            break;
        }
    }
    LIST_FREE(gone);
}

static void compare(Comparison *c) {
    Vm *vm = c->game->runtime->vm;
    const Program *old = &c->old.runtime->vm->program;
    c->catalog = runtime_identify(c->game->runtime);
    c->old_catalog = runtime_identify(c->old.runtime);
    c->counterparts = ARENA_ARRAY(&c->arena, const CatalogEntry *, c->old_catalog->entries.count);
    c->is_sought = ARENA_ARRAY(&c->arena, bool, c->old_catalog->entries.count);
    c->is_visited = ARENA_ARRAY(&c->arena, bool, old->sites.count);
    c->obstacles = ARENA_ARRAY(&c->arena, const char *, old->sites.count);
    c->fiber = fiber_create(vm);
    vm_reset_globals(vm);
    LIST_EACH (entry, old->entries) {
        c->steps = 0;
        for (uint64_t seed = 0, idle = 0; idle < IDLE_PLAYTHROUGHS && c->steps < STEP_LIMIT;
             seed++) {
            c->news = 0;
            play_old(c, entry, seed);
            idle = c->news ? 0 : idle + 1;
        }
    }
    examine_unvisited(c);
    report_broken(c);
    /* While routes fit, variables are worked out afresh and no saved value matters. */
    for (uint32_t sample = 0; c->has_misfit && sample <= VALUE_SAMPLES; sample++)
        try_values(c, sample);
    if (c->has_misfit) report_renamed(c);
    fiber_destroy(vm, c->fiber);
}

ExitStatus check_against(Game *game, const char *old_build) {
    Comparison c = {.game = game};
    ExitStatus status = game_open_built(&c.old, old_build);
    if (status == EXIT_OK && strcmp(c.old.project.name, game->project.name) != 0)
        diag_report(&game->diags, W8580, (Span){0},
                    "no save of the old build would load: the game was named `%s`, and is now `%s`",
                    c.old.project.name, game->project.name);
    else if (status == EXIT_OK)
        compare(&c);
    map_free(&c.resumable);
    map_free(&c.picks);
    arena_destroy(&c.arena);
    game_close(&c.old);
    return status;
}
