#include "story/narrative.h"

#include <math.h>

#include "story/locale.h"
#include "story/typed_name.h"

/* An Arm is the showing above the row. A menu has at most its arms and CUE_LIMIT more. */
enum { ROW_BITS = 24 };
enum { VISIBILITY_HIDDEN = 1 };
enum { ENTRY_LINE, ENTRY_CHOSEN };

static Heap *heap_of(const Narrative *narrative) {
    return &narrative->runtime->vm->heap;
}

static bool is_at(const Narrative *narrative, StoryStatus status) {
    return narrative->story && narrative->story->status == status &&
           !narrative->story->step.minigame;
}

/* `spoken` is the text that the voice goes with, which a backlog may show otherwise. */
static Value make_line(const Narrative *narrative, HistoryEntry line, Value spoken) {
    return HEAP_RECORD(heap_of(narrative), 0, value_share(line.who), value_share(line.text),
                       locale_voice(narrative->runtime->locale, value_share(line.voice), spoken),
                       value_from_int(line.is_read));
}

Value narrative_words(const Narrative *narrative) {
    bool is_choice = is_at(narrative, STORY_AT_CHOICE);
    if (!is_choice && !is_at(narrative, STORY_AT_LINE)) return VALUE_NONE;
    Step step = narrative->story->step;
    if (is_choice && !value_is_some(step.text) && !value_is_some(step.who)) return VALUE_NONE;
    HistoryEntry line = {.who = step.who,
                         .text = step.text,
                         .voice = step.voice,
                         .is_read = narrative->session && session_is_read(narrative->session)};
    return heap_some(heap_of(narrative), make_line(narrative, line, step.text));
}

Value narrative_line(const Narrative *narrative) {
    return is_at(narrative, STORY_AT_LINE) ? narrative_words(narrative) : VALUE_NONE;
}

Value narrative_arm(const Narrative *narrative, uint32_t row) {
    return value_from_int((int64_t)((narrative->showing + 1) << ROW_BITS | row));
}

static bool is_listed(const Narrative *narrative, uint32_t row) {
    return narrative->is_exploring ? row == narrative->offered_row
                                   : !narrative->story->menu.items[row].is_timeout;
}

Value narrative_menu(const Narrative *narrative) {
    if (!is_at(narrative, STORY_AT_CHOICE)) return VALUE_NONE;
    const Story *story = narrative->story;
    Heap *heap = heap_of(narrative);
    Object *arms = heap_alloc(heap, OBJECT_RECORD, story->menu.count);
    for (uint32_t i = 0; i < story->menu.count; i++) {
        const MenuRow *row = &story->menu.items[i];
        if (!is_listed(narrative, i)) continue;
        Value arm = row->is_enabled ? heap_some(heap, narrative_arm(narrative, i)) : VALUE_NONE;
        arms->items[arms->count++] = HEAP_RECORD(heap, 0, value_share(row->label), arm);
    }
    MenuAlign align = narrative->is_exploring ? MENU_BOTTOM : story->menu_align;
    return heap_some(heap, HEAP_RECORD(heap, 0, value_from_object(arms), value_from_int(align)));
}

bool narrative_find_arm(const Narrative *narrative, Value arm, uint32_t *row) {
    *row = (uint32_t)(value_int(arm) & ((1 << ROW_BITS) - 1));
    return is_at(narrative, STORY_AT_CHOICE) && arm == narrative_arm(narrative, *row) &&
           *row < narrative->story->menu.count && narrative->story->menu.items[*row].is_enabled;
}

Value narrative_nth_arm(const Narrative *narrative, uint32_t index) {
    for (uint32_t i = 0; is_at(narrative, STORY_AT_CHOICE) && i < narrative->story->menu.count;
         i++) {
        const MenuRow *row = &narrative->story->menu.items[i];
        if (row->is_enabled && is_listed(narrative, i) && index-- == 0)
            return narrative_arm(narrative, i);
    }
    return VALUE_NONE;
}

Value narrative_hotspot(const Narrative *narrative, Value arm) {
    uint32_t row;
    if (!narrative_find_arm(narrative, arm, &row)) return VALUE_NONE;
    Value hotspot = arm_hotspot(narrative->story->menu.items[row].arm);
    return hotspot ? heap_some(heap_of(narrative), value_share(hotspot)) : VALUE_NONE;
}

Value narrative_screen_property(const Narrative *narrative, Property property) {
    const Stage *stage = &narrative->runtime->stage;
    return value_share(
        screen_get(stage, narrative->story ? narrative->story->screen : stage->empty, property));
}

static Value visibility(const Narrative *narrative, Property property) {
    return narrative->is_hidden ? value_from_int(VISIBILITY_HIDDEN)
                                : narrative_screen_property(narrative, property);
}

Value narrative_hud(const Narrative *narrative) {
    Heap *heap = heap_of(narrative);
    Value side = narrative_screen_property(narrative, PROPERTY_SIDE_IMAGE);
    return HEAP_RECORD(heap, 0, visibility(narrative, PROPERTY_TEXT_WINDOW),
                       visibility(narrative, PROPERTY_QUICK_MENU),
                       value_tag(side) == CONTENT_IMAGE ? heap_some(heap, value_field(side, 0))
                                                        : VALUE_NONE);
}

static uint32_t count_history(const Narrative *narrative) {
    return narrative->session && narrative->story ? session_history_count(narrative->session) : 0;
}

Value narrative_history(const Narrative *narrative) {
    Heap *heap = heap_of(narrative);
    uint32_t count = count_history(narrative);
    Object *entries = heap_alloc(heap, OBJECT_RECORD, count);
    for (; entries->count < count; entries->count++) {
        HistoryEntry entry = session_history(narrative->session, entries->count);
        entries->items[entries->count] =
            entry.is_chosen
                ? HEAP_RECORD(heap, ENTRY_CHOSEN, value_share(value_field(entry.text, 0)))
                : HEAP_RECORD(heap, ENTRY_LINE, make_line(narrative, entry, entry.shown));
    }
    return value_from_object(entries);
}

Value narrative_page(const Narrative *narrative) {
    uint32_t end = count_history(narrative);
    uint32_t start = end ? MIN(session_page_start(narrative->session), end) : 0;
    while (end > start && session_history(narrative->session, end - 1).is_aside) end--;
    if (end > start) {
        HistoryEntry last = session_history(narrative->session, end - 1);
        Value text = narrative->story->step.text;
        end -= !last.is_chosen && value_is_some(text) && value_equal(last.shown, text);
    }
    Object *lines = heap_alloc(heap_of(narrative), OBJECT_RECORD, end - start);
    for (uint32_t i = start; i < end; i++) {
        HistoryEntry entry = session_history(narrative->session, i);
        if (entry.is_chosen || entry.is_aside || !value_is_some(entry.shown)) continue;
        entry.text = entry.shown;
        lines->items[lines->count++] = make_line(narrative, entry, entry.shown);
    }
    return value_from_object(lines);
}

double narrative_time_limit_ms(const Narrative *narrative) {
    const Story *story = narrative->story;
    bool is_timed =
        is_at(narrative, STORY_AT_CHOICE) && story->menu.count && LIST_LAST(story->menu).is_timeout;
    return is_timed ? (double)arm_time_limit_ms(LIST_LAST(story->menu).arm) : INFINITY;
}

Value narrative_time_left(const Narrative *narrative) {
    if (isinf(narrative_time_limit_ms(narrative))) return VALUE_NONE;
    double ms = fmin(ceil(fmax(narrative->time_left_ms, 0) / 1000) * 1000, UINT32_MAX);
    Heap *heap = heap_of(narrative);
    return heap_some(heap, HEAP_RECORD(heap, 0, value_from_int((int64_t)ms)));
}

Value narrative_asked_name(const Narrative *narrative) {
    TypedName name;
    if (!is_at(narrative, STORY_AT_LINE) ||
        !text_asks_name(value_field(narrative->story->step.text, 0), &name))
        return VALUE_NONE;
    Heap *heap = heap_of(narrative);
    Str typed = runtime_typed_name(narrative->runtime, name.key);
    return heap_some(heap, typed.size ? heap_bytes(heap, OBJECT_STRING, typed)
                                      : value_share(name.initial));
}
