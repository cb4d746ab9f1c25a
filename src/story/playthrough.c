#include "story/playthrough.h"

/* Steps that are kept beyond the backlog, so that it stays full while the player rolls back. */
enum { SPARE_MOMENTS = 100, VALUES_PER_MOMENT = MARK_VALUE_COUNT + MOMENT_WORD_COUNT };

uint64_t playthrough_span(uint32_t backlog) {
    return 4 * ((uint64_t)backlog + SPARE_MOMENTS);
}

Playthrough *playthrough_create(Story *story, Value arguments, uint64_t seed, uint32_t backlog) {
    Playthrough *play = NEW(Playthrough);
    *play = (Playthrough){.story = story, .arguments = arguments, .seed = seed, .backlog = backlog};
    vm_add_root(story->runtime->vm, (Root){.owner = play, .list = &play->rooted});
    return play;
}

static void forget_from(Playthrough *play, uint32_t moment) {
    while (play->moments.count > moment) buffer_free(&LIST_POP(play->moments).mark.fiber);
    play->rooted.count = moment * VALUES_PER_MOMENT;
    play->oldest = MIN(play->oldest, moment);
}

void playthrough_destroy(Playthrough *play) {
    if (!play) return;
    vm_remove_roots(play->story->runtime->vm, play);
    story_destroy(play->story);
    journal_free(&play->journal);
    forget_from(play, 0);
    buffer_free(&play->live);
    LIST_FREE(play->moments);
    LIST_FREE(play->rooted);
    memory_free(play);
}

static uint64_t entry_after(const Moment *moment) {
    return moment->first_entry + value_is_some(moment->words[MOMENT_TEXT]) +
           value_count(moment->words[MOMENT_ASIDES]) / 2 +
           value_is_some(moment->words[MOMENT_CHOSEN]);
}

uint64_t playthrough_end_entry(const Playthrough *play) {
    return play->moments.count ? entry_after(&LIST_LAST(play->moments)) : 0;
}

uint64_t playthrough_first_entry(const Playthrough *play) {
    uint64_t end = playthrough_end_entry(play);
    return end ? MAX(play->moments.items[play->oldest].first_entry, end - MIN(end, play->backlog))
               : 0;
}

uint32_t playthrough_moment_of(const Playthrough *play, uint64_t entry) {
    uint32_t low = play->oldest;
    for (uint32_t high = play->moments.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (play->moments.items[middle].first_entry <= entry)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void forget_oldest(Playthrough *play) {
    uint64_t end = playthrough_end_entry(play);
    while (play->moments.count - play->oldest > playthrough_span(play->backlog) ||
           (play->oldest + 1 < play->moments.count &&
            end - play->moments.items[play->oldest + 1].first_entry >=
                (uint64_t)play->backlog + SPARE_MOMENTS))
        buffer_free(&play->moments.items[play->oldest++].mark.fiber);
    if (play->oldest < play->moments.count / 2) return;
    play->moments.count -= play->oldest;
    play->rooted.count = play->moments.count * VALUES_PER_MOMENT;
    memmove(play->moments.items, play->moments.items + play->oldest,
            play->moments.count * sizeof(Moment));
    memmove(play->rooted.items, play->rooted.items + (size_t)play->oldest * VALUES_PER_MOMENT,
            play->rooted.count * sizeof(Value));
    play->oldest = 0;
}

void playthrough_note_step(Playthrough *play) {
    Story *story = play->story;
    buffer_truncate(&play->live, 0);
    journal_note_draws(&play->journal, story);
    if (story->steps_shown < play->first_kept || !story_is_at_step(story) || story->is_passing)
        return;
    Step step = story->step;
    Moment moment = {.words = {step.who, step.text, step.history, step.voice},
                     .site = story->route.site,
                     .first_entry = playthrough_end_entry(play),
                     .breaks_page = screen_breaks_page(&story->runtime->stage,
                                                       story->previous_screen, story->screen)};
    if (!story_mark(story, &moment.mark)) {
        buffer_free(&moment.mark.fiber);
        forget_from(play, 0);
        return;
    }
    LIST_PUSH(play->moments, moment);
    for (int i = 0; i < MARK_VALUE_COUNT; i++) LIST_PUSH(play->rooted, moment.mark.values[i]);
    for (int i = 0; i < MOMENT_WORD_COUNT; i++)
        LIST_PUSH(play->rooted, value_share(moment.words[i]));
    forget_oldest(play);
}

bool playthrough_is_marked(const Playthrough *play) {
    const Story *story = play->story;
    return play->moments.count && story_is_at_step(story) && !story->is_passing &&
           LIST_LAST(play->moments).mark.steps_shown == story->steps_shown;
}

static void set_word(Playthrough *play, uint32_t moment, uint32_t word, Value value) {
    play->moments.items[moment].words[word] = value;
    play->rooted.items[moment * VALUES_PER_MOMENT + MARK_VALUE_COUNT + word] = value;
}

void playthrough_set_asides(Playthrough *play, uint32_t moment, Value asides) {
    set_word(play, moment, MOMENT_ASIDES, asides);
}

void playthrough_number_entries(Playthrough *play) {
    for (uint32_t i = play->oldest + 1; i < play->moments.count; i++)
        play->moments.items[i].first_entry = entry_after(&play->moments.items[i - 1]);
}

void playthrough_add_aside(Playthrough *play, Value who, Value text) {
    Value earlier = LIST_LAST(play->moments).words[MOMENT_ASIDES];
    uint32_t count = value_count(earlier), kept = MIN(count, 2 * play->backlog);
    Object *asides = heap_alloc(&play->story->runtime->vm->heap, OBJECT_RECORD, kept + 2);
    for (uint32_t i = count - kept; i < count; i++)
        asides->items[asides->count++] = value_field(earlier, i);
    asides->items[asides->count++] = value_share(who);
    asides->items[asides->count++] = value_share(text);
    playthrough_set_asides(play, play->moments.count - 1, value_from_object(asides));
}

void playthrough_set_live(Playthrough *play, uint32_t moment, Str live) {
    /* A conversation is many steps in which nobody moves. */
    Value value =
        moment > play->oldest ? play->moments.items[moment - 1].words[MOMENT_LIVE] : VALUE_NONE;
    if (!str_equal(value_str(value), live))
        value = live.size ? heap_bytes(&play->story->runtime->vm->heap, OBJECT_STRING, live)
                          : VALUE_NONE;
    set_word(play, moment, MOMENT_LIVE, value);
}

Str playthrough_live(const Playthrough *play) {
    return play->live.size || !playthrough_is_marked(play)
               ? buffer_str(&play->live)
               : value_str(LIST_LAST(play->moments).words[MOMENT_LIVE]);
}

void playthrough_advance(Playthrough *play) {
    story_advance(play->story);
    playthrough_note_step(play);
}

void playthrough_choose(Playthrough *play, uint32_t row) {
    Story *story = play->story;
    const MenuRow *chosen = &story->menu.items[row];
    if (playthrough_is_marked(play) && !chosen->is_timeout && !story->step.minigame)
        LIST_LAST(play->rooted) = LIST_LAST(play->moments).words[MOMENT_CHOSEN] =
            heap_some(&story->runtime->vm->heap, value_share(chosen->label));
    journal_note_choice(&play->journal, story, row);
    story_choose(story, row);
    playthrough_note_step(play);
}

void playthrough_return(Playthrough *play, uint32_t moment) {
    forget_from(play, moment + 1);
    buffer_truncate(&play->live, 0);
    Moment *last = &LIST_LAST(play->moments);
    last->words[MOMENT_CHOSEN] = last->words[MOMENT_ASIDES] = VALUE_NONE;
    play->journal.order.count = play->journal.inherited + last->mark.decisions;
    story_return(play->story, &last->mark);
}
