#include "story/save.h"

#include "story/function_name.h"
#include "story/portable.h"
#include "story/resume.h"
#include "story/seal.h"
#include "vm/snapshot.h"

static void write_random(Random random, Buffer *out) {
    wire_add_word(out, random.state[0]);
    wire_add_word(out, random.state[1]);
}

static Random read_random(Wire *wire) {
    Random random = {{wire_word(wire)}};
    random.state[1] = wire_word(wire);
    /* The generator would give zero for ever. */
    if (!random.state[0] && !random.state[1]) wire_fail(wire);
    return random;
}

static bool write_snapshot(const Story *story, const StoryMark *mark, Buffer *out) {
    Buffer bytes = {0};
    bool is_stored = true;
    for (int i = 0; i < MARK_VALUE_COUNT && is_stored; i++) {
        buffer_truncate(&bytes, 0);
        is_stored =
            snapshot_value(story->runtime->vm, mark->values[i], SNAPSHOT_WITH_LINES, &bytes);
        wire_add_str(out, buffer_str(&bytes));
    }
    buffer_free(&bytes);
    wire_add_str(out, buffer_str(&mark->fiber));
    write_random(mark->random, out);
    wire_add_number(out, mark->steps_shown);
    wire_add_number(out, mark->decisions);
    for (uint32_t i = mark->first_run; i < mark->runs; i++) {
        wire_add_number(out, story->trail.items[i].site);
        wire_add_number(out,
                        i + 1 < mark->runs ? story->trail.items[i].count : mark->last_run_count);
    }
    return is_stored;
}

bool save_restore_snapshot(const Save *save, const Journal *journal, Story *story) {
    /* Of visits since the last decision: going back to a mark counts them all. */
    enum { VISIT_LIMIT = 1 << 27 };
    Vm *vm = story->runtime->vm;
    Wire wire = {.rest = save->parts[PART_SNAPSHOT]};
    StoryMark mark = {0};
    for (int i = 0; i < MARK_VALUE_COUNT; i++) {
        if (!restore_value(vm, wire_str(&wire), &mark.values[i])) return false;
        value_share(mark.values[i]);
        /* The engine takes the fields of a screen for granted. */
        if (value_count(mark.values[i]) !=
                (i == MARK_VARIABLES ? vm->program.globals.count : SCREEN_FIELD_COUNT) ||
            !value_is(mark.values[i], i == MARK_VARIABLES ? OBJECT_RECORD : OBJECT_ANNOTATED))
            return false;
    }
    buffer_add(&mark.fiber, wire_str(&wire));
    mark.random = read_random(&wire);
    mark.steps_shown = wire_number(&wire, save->position.steps_shown);
    mark.decisions = (uint32_t)wire_number(&wire, journal->order.count - journal->inherited);
    for (uint32_t i = 0; i < mark.decisions; i++) {
        LIST_PUSH(story->route.decisions, journal_decision(journal, journal->inherited + i));
        if (LIST_LAST(story->route.decisions).site >= vm->program.sites.count) wire_fail(&wire);
    }
    for (uint32_t visits = 0; wire.rest.size; visits += mark.last_run_count) {
        uint32_t site = wire_index(&wire, vm->program.sites.count);
        mark.last_run_count =
            (uint32_t)wire_number(&wire, MIN(vm->program.sites.count - site, VISIT_LIMIT - visits));
        LIST_PUSH(story->trail, (VisitRun){site, mark.last_run_count});
    }
    mark.runs = story->trail.count;
    bool is_restored = !wire.failed && mark.runs && story_return(story, &mark);
    buffer_free(&mark.fiber);
    return is_restored;
}

static void write_position(const Playthrough *play, Buffer *out) {
    wire_add_word(out, runtime_build_hash(play->story->runtime));
    wire_add_number(out, play->seed);
    wire_add_number(out, play->story->steps_shown);
    wire_add_number(out, play->story->route.visits);
    write_random(play->story->random, out);
}

static bool read_position(Str bytes, SavePosition *position) {
    Wire wire = {.rest = bytes};
    position->build_hash = wire_word(&wire);
    position->seed = wire_number(&wire, UINT64_MAX);
    position->steps_shown = wire_number(&wire, INT64_MAX);
    position->visits = (uint32_t)wire_number(&wire, UINT32_MAX);
    position->random = read_random(&wire);
    return !wire.failed;
}

static void write_live(const Playthrough *play, Buffer *out) {
    enum { PAST_SIZE_LIMIT = 1 << 20 };
    wire_add_str(out, playthrough_live(play));
    Value later = VALUE_NONE;
    for (uint32_t i = play->moments.count; i-- > play->oldest && out->size < PAST_SIZE_LIMIT;) {
        Value live = play->moments.items[i].words[MOMENT_LIVE];
        wire_add_number(out, live != later);
        if (live != later) wire_add_str(out, value_str(live));
        later = live;
    }
}

static void write_asides(const Playthrough *play, Buffer *out) {
    Buffer bytes = {0};
    size_t needed = 0;
    for (uint32_t i = play->moments.count; i-- > play->oldest;) {
        Value asides = play->moments.items[i].words[MOMENT_ASIDES];
        buffer_truncate(&bytes, 0);
        if (asides &&
            !snapshot_value(play->story->runtime->vm, asides, SNAPSHOT_WITH_LINES, &bytes))
            break;
        wire_add_str(out, buffer_str(&bytes));
        if (asides) needed = out->size;
    }
    buffer_truncate(out, needed);
    buffer_free(&bytes);
}

static void restore_asides(const Save *save, Playthrough *play) {
    Wire wire = {.rest = save->parts[PART_ASIDES]};
    for (uint32_t i = play->moments.count; wire.rest.size && i-- > play->oldest;) {
        Str bytes = wire_str(&wire);
        Value asides;
        if (bytes.size && restore_value(play->story->runtime->vm, bytes, &asides))
            playthrough_set_asides(play, i, value_share(asides));
    }
    playthrough_number_entries(play);
}

void save_restore_live(const Save *save, Playthrough *play, bool with_past) {
    if (with_past) restore_asides(save, play);
    Wire wire = {.rest = save->parts[PART_LIVE]};
    buffer_add(&play->live, wire_str(&wire));
    Str live = {0};
    for (uint32_t i = play->moments.count; with_past && wire.rest.size && i-- > play->oldest;) {
        if (wire_number(&wire, 1)) live = wire_str(&wire);
        playthrough_set_live(play, i, live);
    }
}

static bool write_part(Playthrough *play, const SaveDesc *desc, SavePart part, Buffer *out) {
    const Story *story = play->story;
    Runtime *runtime = story->runtime;
    const Entry *entry = story->route.entry;
    switch (part) {
    case PART_TIME: wire_add_signed(out, desc->time_ms); break;
    case PART_WHO: portable_write_loose(runtime, story->step.who, out); break;
    case PART_TEXT: portable_write_loose(runtime, story->step.text, out); break;
    case PART_THUMBNAIL:
        if (desc->thumbnail.size <= THUMBNAIL_LIMIT) buffer_add(out, desc->thumbnail);
        break;
    case PART_NAMES:
        LIST_EACH (name, runtime->typed_names) {
            wire_add_str(out, str_from(name->key));
            wire_add_str(out, str_from(name->text));
        }
        break;
    case PART_ENTRY:
        buffer_add(out, str_from(runtime->vm->program.functions.items[entry->function]->name));
        break;
    case PART_ARGUMENTS: return portable_write(runtime, entry->arguments, play->arguments, out);
    case PART_JOURNAL: journal_write(&play->journal, out); break;
    case PART_POSITION: write_position(play, out); break;
    case PART_SNAPSHOT: return write_snapshot(story, &play->moments.items[play->oldest].mark, out);
    case PART_PLACES: resume_write_places(story, out); break;
    case PART_LOCALS: resume_write_locals(story, out); break;
    case PART_VARIABLES: resume_write_variables(runtime, out); break;
    case PART_LIVE: write_live(play, out); break;
    case PART_ASIDES: write_asides(play, out); break;
    default: resume_write_screen(story, out);
    }
    return true;
}

const char *save_write(Playthrough *play, const SaveDesc *desc, Buffer *file) {
    static const char too_large[] = "the state of the story is too large to save";
    if (!story_is_at_step(play->story) || play->story->is_passing) return "the story is over";
    if (!playthrough_is_marked(play)) return too_large;
    /* A built game's hash comes with its ids. */
    runtime_identify(play->story->runtime);
    Buffer contents = {0}, bytes = {0};
    bool is_whole = true;
    for (SavePart part = 0; part < PART_COUNT && is_whole; part++) {
        buffer_truncate(&bytes, 0);
        is_whole = write_part(play, desc, part, &bytes);
        wire_add_str(&contents, buffer_str(&bytes));
    }
    seal_close(&play->story->runtime->vm->program, SEALED_SAVE, buffer_str(&contents), file);
    buffer_free(&contents);
    buffer_free(&bytes);
    return is_whole && file->size <= SEALED_SIZE_LIMIT ? NULL : too_large;
}

const char *save_open(const Program *program, Str file, Save *save) {
    *save = (Save){0};
    SealStatus status = seal_open(program, SEALED_SAVE, file, &save->contents);
    if (status != SEAL_SOUND) return seal_problem(status);
    Wire wire = {.rest = buffer_str(&save->contents)};
    for (SavePart part = 0; part < PART_COUNT; part++) {
        if (part < PART_LIVE || wire.rest.size) save->parts[part] = wire_str(&wire);
    }
    save->time_ms = wire_signed(&(Wire){.rest = save->parts[PART_TIME]});
    return !wire.failed && read_position(save->parts[PART_POSITION], &save->position)
               ? NULL
               : seal_problem(SEAL_DAMAGED);
}

void save_restore_names(const Save *save, Runtime *runtime) {
    enum { NAME_COUNT_LIMIT = 1000 };
    runtime_forget_typed_names(runtime);
    Wire wire = {.rest = save->parts[PART_NAMES]};
    for (int count = 0; wire.rest.size && count < NAME_COUNT_LIMIT; count++) {
        Str key = wire_str(&wire);
        runtime_set_typed_name(runtime, key, wire_str(&wire));
    }
}

bool save_find_start(const Save *save, Runtime *runtime, StoryDesc *desc) {
    Program *program = &runtime->vm->program;
    const Function *function = find_function_named(program, save->parts[PART_ENTRY]);
    /* The only entry is the same one, whatever it is now called. */
    *desc = (StoryDesc){.entry = program->entries.count == 1 ? program->entries.items : NULL,
                        .seed = save->position.seed,
                        .is_played = true};
    LIST_EACH (entry, program->entries) {
        if (function && entry->function == function->index) desc->entry = entry;
    }
    if (!desc->entry) return false;
    const Shape *shape = desc->entry->arguments;
    /* A new parameter takes its type's first value. */
    bool is_listable = shape_is_listable(shape);
    Value first = is_listable ? shape_value(&runtime->vm->heap, shape, 0) : 0;
    if (portable_read(runtime, save->parts[PART_ARGUMENTS], shape, is_listable ? &first : NULL,
                      &desc->arguments) == PORTED_NOT)
        return false;
    heap_freeze(&runtime->vm->heap, desc->arguments);
    return true;
}
