#include "story/journal.h"

#include "story/align.h"
#include "story/anchor.h"
#include "story/portable.h"
#include "vm/text.h"

typedef struct {
    Decision decision;
    uint8_t kind;
    bool is_timeout;
    StableId id, label_id; /* Zero unless butai.ids had them. */
    uint64_t fingerprint;
    Str scene;
    Str answer; /* Portable. */
    Str label;
} Record;

void journal_free(Journal *journal) {
    interner_free(&journal->records);
    LIST_FREE(journal->order);
}

static StableId recorded_id(const CatalogEntry *entry) {
    return entry && entry->is_recorded ? entry->id : 0;
}

static void note(Journal *journal, Runtime *runtime, Decision decision, Value answer,
                 const MenuRow *row) {
    const Catalog *catalog = runtime_identify(runtime);
    const CatalogEntry *place = catalog_site(catalog, decision.site);
    Buffer out = {0}, part = {0};
    wire_add_number(&out, decision.site);
    wire_add_number(&out, decision.answer);
    wire_add_number(&out, place->kind);
    wire_add_number(&out, row && row->is_timeout);
    wire_add_number(&out, recorded_id(place));
    wire_add_number(&out, row ? recorded_id(catalog_text(catalog, row->label)) : 0);
    wire_add_word(&out, place->fingerprint);
    wire_add_str(&out, str_from(catalog->scenes.items[place->scene].name));
    portable_write(runtime, runtime->vm->program.sites.items[decision.site].answer, answer, &part);
    wire_add_str(&out, buffer_str(&part));
    buffer_truncate(&part, 0);
    if (row) text_flatten(row->label, &part);
    wire_add_str(&out, buffer_str(&part));
    LIST_PUSH(journal->order, interner_add(&journal->records, buffer_str(&out)));
    buffer_free(&out);
    buffer_free(&part);
}

static Record record_at(const Journal *journal, uint32_t index) {
    Wire wire = {.rest = journal->records.strings.items[journal->order.items[index]]};
    Record record = {.decision.site = (uint32_t)wire_number(&wire, UINT32_MAX)};
    record.decision.answer = wire_number(&wire, UINT64_MAX);
    record.kind = (uint8_t)wire_index(&wire, CATALOG_KIND_COUNT);
    record.is_timeout = wire_number(&wire, 1);
    record.id = wire_number(&wire, UINT64_MAX);
    record.label_id = wire_number(&wire, UINT64_MAX);
    record.fingerprint = wire_word(&wire);
    record.scene = wire_str(&wire);
    record.answer = wire_str(&wire);
    record.label = wire_str(&wire);
    return record;
}

void journal_note_choice(Journal *journal, const Story *story, uint32_t row) {
    const MenuRow *chosen = &story->menu.items[row];
    note(journal, story->runtime, (Decision){story->route.site, value_tag(chosen->answer)},
         chosen->answer, chosen);
}

void journal_note_draws(Journal *journal, const Story *story) {
    Vm *vm = story->runtime->vm;
    for (uint32_t i = journal->order.count - journal->inherited; i < story->route.decisions.count;
         i++) {
        Decision draw = story->route.decisions.items[i];
        Value outcome =
            shape_value(&vm->heap, vm->program.sites.items[draw.site].answer, draw.answer);
        note(journal, story->runtime, draw, outcome, NULL);
    }
}

void journal_write(const Journal *journal, Buffer *out) {
    /* Rollback leaves records behind that the route no longer has. */
    uint32_t *numbers = NEW_ARRAY(uint32_t, journal->records.strings.count + 1), written = 0;
    wire_add_number(out, journal->order.count);
    LIST_EACH (index, journal->order) {
        wire_add_number(out, numbers[*index]);
        if (numbers[*index]) continue;
        numbers[*index] = ++written;
        wire_add_str(out, journal->records.strings.items[*index]);
    }
    wire_add_number(out, journal->inherited);
    memory_free(numbers);
}

bool journal_read(Journal *journal, Str bytes) {
    Wire wire = {.rest = bytes};
    for (uint32_t count = wire_count(&wire); count && !wire.failed; count--) {
        uint32_t number = (uint32_t)wire_number(&wire, journal->records.strings.count);
        LIST_PUSH(journal->order,
                  number ? number - 1 : interner_add(&journal->records, wire_str(&wire)));
    }
    journal->inherited = (uint32_t)wire_number(&wire, journal->order.count);
    return !wire.failed;
}

Decision journal_decision(const Journal *journal, uint32_t index) {
    return record_at(journal, index).decision;
}

/* Takes the next record if it was made at this site. A numbered choice has no name to go by, so any
 * in the same scene will do that has the arm. */
static bool peek(const JournalCursor *cursor, uint32_t site, bool is_numbered, Record *record) {
    if (journal_is_spent(cursor)) return false;
    *record = record_at(cursor->journal, cursor->next);
    if (cursor->is_same_build) return record->decision.site == site;
    Catalog *catalog = runtime_identify(cursor->runtime);
    const CatalogEntry *place = catalog_site(catalog, site);
    if (place->kind != record->kind) return false;
    if (record->id && record->id == recorded_id(place)) return true;
    if (!is_numbered && record->fingerprint != place->fingerprint) return false;
    const CatalogScene *scene = catalog_find_scene(catalog, record->scene);
    return !scene || scene == &catalog->scenes.items[place->scene];
}

static bool read_answer(const JournalCursor *cursor, const Record *record, uint32_t site,
                        Value *answer) {
    return portable_read(cursor->runtime, record->answer,
                         cursor->runtime->vm->program.sites.items[site].answer, NULL,
                         answer) == PORTED_WHOLE;
}

bool journal_answer_draw(void *context, uint32_t site, uint64_t last, uint64_t *outcome) {
    JournalCursor *cursor = context;
    Record record;
    Value answer;
    if (!peek(cursor, site, false, &record) || !read_answer(cursor, &record, site, &answer))
        return false;
    *outcome = shape_index(cursor->runtime->vm->program.sites.items[site].answer, answer);
    cursor->next++;
    return *outcome <= last;
}

/* How well a row stands for the arm that was picked; zero if it cannot. An author names variants
 * and may reword labels freely, while in a numbered choice the names follow from the script. */
static float score_row(const JournalCursor *cursor, const Record *record, const Story *story,
                       Value arm, Value answer, bool has_answer) {
    if (arm_is_timeout(arm) != record->is_timeout) return 0;
    bool has_same_answer = has_answer && arm_answer(arm) == answer;
    if (cursor->is_same_build) return has_same_answer;
    Buffer label = {0};
    text_flatten(arm_label(arm), &label);
    StableId id = recorded_id(catalog_text(cursor->runtime->catalog, arm_label(arm)));
    float likeness = str_equal(buffer_str(&label), record->label) ? 2
                     : id && id == record->label_id
                         ? 1.5f
                         : words_likeness(buffer_str(&label), record->label);
    buffer_free(&label);
    if (!choice_is_numbered(story->fiber->value))
        return has_answer ? has_same_answer : likeness > 1 ? likeness : 0;
    if (likeness < (has_same_answer ? REWORDING_LIKENESS : MOVED_LIKENESS)) return 0;
    return likeness + (has_same_answer ? 0.2f : 0);
}

bool journal_answer_choice(JournalCursor *cursor, const Story *story, uint32_t *row) {
    Record record;
    uint32_t site = story->route.site;
    if (!peek(cursor, site, choice_is_numbered(story->fiber->value), &record)) return false;
    Value answer = 0, picked = VALUE_NONE;
    bool has_answer = read_answer(cursor, &record, site, &answer);
    float best = 0;
    /* Hidden arms take part, so that one which is merely like the picked one is not taken for it.
     */
    for (uint32_t i = 0; i < value_count(story->step.arms); i++) {
        Value arm = value_field(story->step.arms, i);
        float score = score_row(cursor, &record, story, arm, answer, has_answer);
        if (score < best || score == 0 || (score == best && arm_is_shown(picked))) continue;
        best = score;
        picked = arm;
    }
    for (*row = 0; picked && *row < story->menu.count; ++*row) {
        if (story->menu.items[*row].arm != picked) continue;
        cursor->next++;
        return true;
    }
    return false;
}
