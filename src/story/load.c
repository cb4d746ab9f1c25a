/* Loading tries, in turn: the snapshot, if the build is the same; the route; the state by names; a
 * step beside one that is gone; and the last point that fits. */
#include "story/resume.h"
#include "story/save.h"
#include "story/seal.h"

typedef struct {
    const LoadDesc *desc;
    Runtime *runtime;
    Save save;
    Journal journal;
    StoryDesc start;
    SavedPlaces places;
    JournalCursor cursor;
    Arena arena;
} Loader;

/* Step numbers, from 1, that a replay without renders found; zero for none. */
typedef struct {
    uint64_t exact;     /* The saved step, by way of the same calls. */
    uint64_t same_step; /* The saved step, by way of others. */
    uint64_t beside[2]; /* By Side, if it is gone. */
    uint64_t last_fitting;
    LIST(uint64_t) rendered_at;
    ValueList renders;
} Survey;

static StoryDesc guided_start(Loader *l, bool is_same_build) {
    l->cursor = (JournalCursor){l->runtime, &l->journal, 0, is_same_build};
    StoryDesc desc = l->start;
    desc.oracle = journal_answer_draw;
    desc.oracle_context = &l->cursor;
    return desc;
}

static Playthrough *begin_playthrough(const Loader *l, Story *story) {
    return playthrough_create(story, l->start.arguments, l->start.seed, l->desc->backlog);
}

/* Follows the journal to that step. Gives the playthrough, or destroys it and gives NULL. */
static Playthrough *follow(Loader *l, Playthrough *play, uint64_t step) {
    Story *story = play->story;
    playthrough_note_step(play);
    for (uint32_t row; story->steps_shown < step && !story->has_strayed;) {
        if (story->status == STORY_AT_LINE)
            playthrough_advance(play);
        else if (story->status == STORY_AT_CHOICE && journal_answer_choice(&l->cursor, story, &row))
            playthrough_choose(play, row);
        else
            break;
    }
    story->oracle = NULL;
    story->has_strayed = false;
    if (story->steps_shown == step && playthrough_is_marked(play)) return play;
    playthrough_destroy(play);
    return NULL;
}

static Playthrough *restore(Loader *l) {
    StoryDesc desc = guided_start(l, true);
    Playthrough *play = begin_playthrough(l, story_create_empty(l->runtime, &desc));
    Story *story = play->story;
    uint64_t step = l->save.position.steps_shown;
    if (!save_restore_snapshot(&l->save, &l->journal, story) ||
        step - story->steps_shown > playthrough_span(BACKLOG_LIMIT)) {
        playthrough_destroy(play);
        return NULL;
    }
    journal_read(&play->journal, l->save.parts[PART_JOURNAL]);
    l->cursor.next = play->journal.order.count =
        l->journal.inherited + story->route.decisions.count;
    return follow(l, play, step);
}

static void note_arrivals(const Loader *l, const Story *story, const CatalogEntry *const beside[2],
                          Survey *survey) {
    const CatalogEntry *place = LIST_LAST(l->places.found);
    uint32_t site = story->route.site, visits = story->route.visits,
             wanted = l->save.position.visits;
    if (place && place->site == site && visits == wanted)
        *(story_has_callers(story, &l->places) ? &survey->exact : &survey->same_step) =
            story->steps_shown;
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        if (beside[side] && beside[side]->site == site && visits <= wanted)
            survey->beside[side] = story->steps_shown;
    }
}

/* Past its last decision that fits, a player is taken only as far as they are known to have been:
 * to a line that they have read, or into the scene of the save. */
static bool is_known_ground(const Loader *l, const Story *story, const CatalogScene **home) {
    const Catalog *catalog = l->runtime->catalog;
    const CatalogEntry *place = catalog_site(catalog, story->route.site);
    if (&catalog->scenes.items[place->scene] == *home && journal_is_spent(&l->cursor)) {
        *home = NULL;
        return true;
    }
    return *home && l->desc->profile && profile_has_read(l->desc->profile, place->id);
}

static Survey take_survey(Loader *l) {
    /* Lines with no decision among them can go on for ever. */
    enum { SPARE_STEPS = 100000, STEP_LIMIT = 50000000 };
    uint64_t most_steps = 2 * (MIN(l->save.position.steps_shown, STEP_LIMIT / 2) +
                               l->runtime->vm->program.sites.count) +
                          SPARE_STEPS;
    Catalog *catalog = runtime_identify(l->runtime);
    const Anchor *anchor = &LIST_LAST(l->places.anchors);
    const CatalogScene *home = catalog_find_scene(catalog, anchor->scene);
    const CatalogEntry *beside[2] = {0};
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER && !LIST_LAST(l->places.found); side++)
        beside[side] = anchor_find_neighbour(catalog, anchor, side);
    StoryDesc desc = guided_start(l, false);
    desc.skips_renders = true;
    Story *story = story_create(l->runtime, &desc);
    Survey survey = {.last_fitting = story_is_at_step(story)};
    for (uint32_t decided = 0, row; story_is_at_step(story) && !story->has_strayed;) {
        Value render = value_field(story->step.render, 0);
        if (value_is_some(story->step.render) && value_is_int(render)) {
            LIST_PUSH(survey.rendered_at, story->steps_shown);
            LIST_PUSH(survey.renders, render);
        }
        bool is_spent = journal_is_spent(&l->cursor),
             is_at_choice = story->status == STORY_AT_CHOICE;
        if (is_known_ground(l, story, &home) || decided != l->cursor.next ||
            (is_at_choice && !is_spent))
            survey.last_fitting = story->steps_shown;
        decided = l->cursor.next;
        if (is_spent) note_arrivals(l, story, beside, &survey);
        if (survey.exact || story->steps_shown > most_steps) break;
        if (!is_at_choice)
            story_advance(story);
        else if (journal_answer_choice(&l->cursor, story, &row))
            story_choose(story, row);
        else
            break;
    }
    story_destroy(story);
    return survey;
}

/* The last step before `step` whose render needs no earlier screen, or else the first. */
static uint64_t find_keyframe(Stage *stage, const Survey *survey, uint64_t step) {
    Map tried = {0};
    uint64_t found = 0;
    for (uint32_t i = survey->renders.count; i-- > 0 && !found;) {
        Value render = survey->renders.items[i];
        if (survey->rendered_at.items[i] >= step || map_get(&tried, (uint64_t)render)) continue;
        map_put(&tried, (uint64_t)render, 1);
        if (render_is_keyframe(stage, render)) found = survey->rendered_at.items[i];
    }
    map_free(&tried);
    return found;
}

static Playthrough *replay(Loader *l, const Survey *survey, uint64_t step) {
    if (!step) return NULL;
    uint64_t first_kept = step - MIN(step, playthrough_span(l->desc->backlog));
    StoryDesc desc = guided_start(l, false);
    desc.first_drawn = find_keyframe(&l->runtime->stage, survey, first_kept);
    Playthrough *play = begin_playthrough(l, story_create(l->runtime, &desc));
    play->first_kept = first_kept;
    play = follow(l, play, step);
    if (play) play->first_kept = 0;
    return play;
}

static Playthrough *resume(Loader *l, bool renders) {
    Playthrough *play = begin_playthrough(l, story_create_empty(l->runtime, &l->start));
    Story *story = play->story;
    resume_read_variables(l->runtime, l->save.parts[PART_VARIABLES], NULL);
    if (!resume_read_locals(l->runtime, &l->places, l->save.parts[PART_LOCALS], story->fiber,
                            &l->arena)) {
        story->screen = resume_read_screen(l->runtime, l->save.parts[PART_SCREEN]);
        story->random = l->save.position.random;
        story->steps_shown = MAX(l->save.position.steps_shown, 1) - 1;
        story->first_drawn = renders ? 0 : UINT64_MAX;
        story_run(story);
        story->first_drawn = 0;
        journal_read(&play->journal, l->save.parts[PART_JOURNAL]);
        play->journal.inherited = play->journal.order.count;
        playthrough_note_step(play);
    }
    if (playthrough_is_marked(play)) return play;
    playthrough_destroy(play);
    return NULL;
}

static LoadStatus load_into_other_build(Loader *l, const Survey *survey, Playthrough **play,
                                        Buffer *message) {
    if ((*play = replay(l, survey, survey->exact)) != NULL) return LOAD_REPLAYED;
    /* Today's render may need something on the screen that the saved one lacks. */
    if ((*play = resume(l, true)) != NULL || (*play = resume(l, false)) != NULL)
        return LOAD_RESUMED;
    if ((*play = replay(l, survey, survey->same_step)) != NULL) return LOAD_REPLAYED;
    if ((*play = replay(l, survey, survey->beside[SIDE_AFTER])) != NULL ||
        (*play = replay(l, survey, survey->beside[SIDE_BEFORE])) != NULL) {
        buffer_format(message,
                      "The line that was saved is no longer in the story, so the game goes "
                      "on from the one next to it.");
        return LOAD_REPLAYED;
    }
    buffer_format(message,
                  "The story has changed since this game was saved, and the place where it "
                  "was saved can no longer be reached.");
    if ((*play = replay(l, survey, survey->last_fitting)) == NULL) return LOAD_REFUSED;
    const CatalogEntry *place = catalog_site(l->runtime->catalog, (*play)->story->route.site);
    buffer_format(message, " The last point that still fits is %s",
                  survey->last_fitting == 1 ? "the beginning" : "earlier");
    if (place->kind == CATALOG_LINE && !place->blank_count)
        buffer_format(message, ", at \"%s\"", place->source.data);
    buffer_add_char(message, '.');
    if (l->desc->accepts_earlier) return LOAD_EARLIER;
    playthrough_destroy(*play);
    *play = NULL;
    return LOAD_OFFERED;
}

static LoadStatus refuse(Buffer *message, const char *problem) {
    buffer_format(message, LOAD_REFUSAL, problem);
    return LOAD_REFUSED;
}

static LoadStatus load(Loader *l, Str file, Playthrough **play, Buffer *message) {
    const char *problem = save_open(&l->runtime->vm->program, file, &l->save);
    if (problem) return refuse(message, problem);
    if (!journal_read(&l->journal, l->save.parts[PART_JOURNAL]))
        return refuse(message, seal_problem(SEAL_DAMAGED));
    if (!save_find_start(&l->save, l->runtime, &l->start))
        return refuse(message, "the game no longer has the story that it was saved in");
    runtime_identify(l->runtime);
    if (l->save.position.build_hash == runtime_build_hash(l->runtime) &&
        (*play = restore(l)) != NULL)
        return LOAD_RESTORED;
    if (!resume_read_places(l->runtime, l->save.parts[PART_PLACES], &l->places))
        return refuse(message, seal_problem(SEAL_DAMAGED));
    Survey survey = take_survey(l);
    LoadStatus status = load_into_other_build(l, &survey, play, message);
    LIST_FREE(survey.rendered_at);
    LIST_FREE(survey.renders);
    return status;
}

LoadStatus save_load(const LoadDesc *desc, Str file, Playthrough **loaded, Buffer *message) {
    Runtime *runtime = desc->runtime;
    Vm *vm = runtime->vm;
    Value variables = value_share(*vm_globals(vm));
    Fault fault = vm->fault;
    Loader loader = {.desc = desc, .runtime = runtime};
    vm_add_root(vm, (Root){.owner = &loader, .values = &variables, .count = 1});
    *loaded = NULL;
    LoadStatus status = load(&loader, file, loaded, message);
    if (*loaded && status != LOAD_EARLIER)
        save_restore_live(&loader.save, *loaded, status == LOAD_RESTORED);
    if (*loaded)
        save_restore_names(&loader.save, runtime);
    else
        *vm_globals(vm) = variables;
    vm->fault = fault;
    runtime_discard_writes(runtime);
    vm_remove_roots(vm, &loader);
    buffer_free(&loader.save.contents);
    journal_free(&loader.journal);
    saved_places_free(&loader.places);
    arena_destroy(&loader.arena);
    return status;
}
