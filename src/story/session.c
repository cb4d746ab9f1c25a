#include "story/session.h"

#include <math.h>

#include "sprite/recipe.h"
#include "story/save.h"

/* A crash loses at most this much, and the disk is not kept busy while the player skips. */
enum { PERSIST_INTERVAL_MS = 1000, WRITE_POLL_MS = 100 };

struct Session {
    SessionDesc desc;
    Playthrough *play;
    uint64_t revision, recovered_revision;
    bool is_read;
    double persisted_at;
    int64_t time_ms; /* As last given. */
    Buffer message;
    LiveWriter *write_live;
    void *live_context;
    uint64_t live_revision; /* The one that the writer speaks for. */
};

Session *session_create(const SessionDesc *desc) {
    Session *session = NEW(Session);
    *session = (Session){.desc = *desc, .persisted_at = NAN};
    session->desc.backlog = MIN(desc->backlog, BACKLOG_LIMIT);
    return session;
}

void session_destroy(Session *session) {
    if (!session) return;
    session_leave(session);
    buffer_free(&session->message);
    memory_free(session);
}

Story *session_story(const Session *session) {
    return session->play ? session->play->story : NULL;
}

uint64_t session_revision(const Session *session) {
    return session->revision;
}

static StableId step_id(const Session *session, uint32_t site) {
    return catalog_site(runtime_identify(session->desc.runtime), site)->id;
}

static bool has_read(const Session *session, uint32_t site) {
    /* A first launch shows its first line without waiting for the ids. */
    return session->desc.profile && profile_has_read_any(session->desc.profile) &&
           profile_has_read(session->desc.profile, step_id(session, site));
}

/* A property or a cue has its asset within a few records. */
static void mark_assets(Profile *profile, Value value, int depth) {
    enum { WIDEST = 8 };
    if (value_is(value, OBJECT_ASSET)) profile_mark_seen(profile, recipe_image(value_str(value)));
    for (uint32_t i = 0; depth && i < MIN(value_count(value), WIDEST); i++)
        mark_assets(profile, value_field(value, i), depth - 1);
}

static void mark_seen(Profile *profile, const Story *story, bool only_changes) {
    enum { DEPTH = 3 };
    Value owners = screen_owners(story->screen), cues = screen_cues(story->screen);
    bool has_changed = !only_changes || owners != screen_owners(story->previous_screen);
    for (uint32_t i = 0; has_changed && i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        for (uint32_t p = 0; p < owner_property_count(owner); p++) {
            Property property = key_property(owner_key_at(owner, p));
            if (property == PROPERTY_IMAGE || property == PROPERTY_SIDE_IMAGE ||
                property == PROPERTY_MOVIE || property == PROPERTY_TRACK)
                mark_assets(profile, owner_value_at(owner, p), DEPTH);
        }
    }
    for (uint32_t i = 0; i < value_count(cues); i++) {
        if (value_tag(value_field(cues, i)) == CUE_PLAY)
            mark_assets(profile, value_field(cues, i), DEPTH);
    }
}

static void arrive(Session *session, bool by_playing) {
    const Story *story = session->play->story;
    session->revision++;
    if (story->status == STORY_FAILED)
        runtime_discard_writes(story->runtime);
    else
        runtime_commit_writes(story->runtime);
    if (!story_is_at_step(story)) return;
    session->is_read = story->is_passing || has_read(session, story->route.site);
    if (session->desc.profile) mark_seen(session->desc.profile, story, by_playing);
}

static void write_recovery(Session *session) {
    Buffer save = {0};
    session->recovered_revision = session->revision;
    if (!session_export(session, &(SaveDesc){.time_ms = session->time_ms}, &save))
        profile_write_slot(session->desc.profile, (Slot){SLOT_RECOVERY, 0}, &save);
    buffer_free(&save);
}

static bool needs_recovery(const Session *session) {
    return session->desc.profile && session->play &&
           session->recovered_revision != session->revision;
}

void session_leave(Session *session) {
    if (needs_recovery(session)) write_recovery(session);
    playthrough_destroy(session->play);
    session->play = NULL;
    session->revision++;
}

static void follow_guide(Playthrough *play, const SessionLead *lead) {
    Story *story = play->story;
    for (uint32_t row = 0;
         story->steps_shown < lead->first_step && story_look_onward(story, &row) == GUIDE_ONWARD;) {
        lead->pass_step(lead->context, row);
        if (story->status == STORY_AT_LINE)
            playthrough_advance(play);
        else
            playthrough_choose(play, row);
    }
    story->guide = NULL;
    play->first_kept = 0;
    runtime_discard_writes(story->runtime);
}

void session_start(Session *session, const StoryDesc *desc, const SessionLead *lead) {
    uint64_t first_step = lead ? lead->first_step : 0;
    Runtime *runtime = session->desc.runtime;
    const Route *guide = desc->guide;
    Value arguments =
        guide ? shape_value(&runtime->vm->heap, guide->entry->arguments, guide->arguments)
              : desc->arguments;
    heap_freeze(&runtime->vm->heap, arguments);
    StoryDesc played = *desc;
    played.is_played = true;
    session_leave(session);
    runtime_forget_typed_names(runtime);
    Playthrough *play = session->play = playthrough_create(
        story_create(runtime, &played), arguments, desc->seed, session->desc.backlog);
    if (guide) play->first_kept = first_step - MIN(first_step, playthrough_span(play->backlog));
    playthrough_note_step(play);
    if (guide && first_step) follow_guide(play, lead);
    arrive(session, false);
}

static void mark_read(const Session *session) {
    const Story *story = session->play->story;
    if (session->desc.profile && !story->is_passing)
        profile_mark_read(session->desc.profile, step_id(session, story->route.site));
}

void session_advance(Session *session) {
    mark_read(session);
    playthrough_advance(session->play);
    arrive(session, true);
}

void session_choose(Session *session, uint32_t row) {
    mark_read(session);
    playthrough_choose(session->play, row);
    arrive(session, true);
}

bool session_is_read(const Session *session) {
    return session->play && session->is_read;
}

uint32_t session_history_count(const Session *session) {
    const Playthrough *play = session->play;
    return play ? (uint32_t)(playthrough_end_entry(play) - playthrough_first_entry(play)) : 0;
}

HistoryEntry session_history(const Session *session, uint32_t index) {
    if (index >= session_history_count(session)) return (HistoryEntry){0};
    const Playthrough *play = session->play;
    uint64_t entry = playthrough_first_entry(play) + index;
    const Moment *moment = &play->moments.items[playthrough_moment_of(play, entry)];
    const Value *words = moment->words;
    bool is_read = has_read(session, moment->site);
    uint64_t aside = entry - moment->first_entry - value_is_some(words[MOMENT_TEXT]);
    if (aside < value_count(words[MOMENT_ASIDES]) / 2) {
        Heap *heap = &session->desc.runtime->vm->heap;
        Value who = value_field(words[MOMENT_ASIDES], 2 * (uint32_t)aside);
        Value text = heap_some(heap, value_field(words[MOMENT_ASIDES], 2 * (uint32_t)aside + 1));
        return (HistoryEntry){.who = heap_some(heap, who),
                              .text = text,
                              .shown = text,
                              .is_aside = true,
                              .is_read = is_read};
    }
    if (entry > moment->first_entry || !value_is_some(words[MOMENT_TEXT]))
        return (HistoryEntry){.is_chosen = true,
                              .text = words[MOMENT_CHOSEN],
                              .shown = words[MOMENT_CHOSEN],
                              .is_read = is_read};
    return (HistoryEntry){
        .who = words[MOMENT_WHO],
        .text = words[value_is_some(words[MOMENT_HISTORY]) ? MOMENT_HISTORY : MOMENT_TEXT],
        .voice = words[MOMENT_VOICE],
        .shown = words[MOMENT_TEXT],
        .is_read = is_read};
}

static bool has_aside(const Playthrough *play, Value who, Value text) {
    for (uint32_t i = play->oldest; i < play->moments.count; i++) {
        Value asides = play->moments.items[i].words[MOMENT_ASIDES];
        for (uint32_t at = 0; at < value_count(asides); at += 2) {
            if (value_equal(value_field(asides, at + 1), text) &&
                value_equal(value_field(asides, at), who))
                return true;
        }
    }
    return false;
}

void session_add_aside(Session *session, Value who, Value text, bool is_chatter) {
    if (!playthrough_is_marked(session->play) ||
        (is_chatter && has_aside(session->play, who, text)))
        return;
    playthrough_add_aside(session->play, who, text);
    session->live_revision += session->live_revision == session->revision;
    session->revision++;
}

uint32_t session_page_start(const Session *session) {
    const Playthrough *play = session->play;
    if (!play || !play->moments.count) return 0;
    uint32_t moment = play->moments.count - 1;
    while (moment > play->oldest && !play->moments.items[moment].breaks_page) moment--;
    uint64_t first = playthrough_first_entry(play);
    return (uint32_t)(MAX(play->moments.items[moment].first_entry, first) - first);
}

static bool go_back(Session *session, uint32_t moment) {
    playthrough_return(session->play, moment);
    arrive(session, false);
    return true;
}

bool session_rewind(Session *session, uint32_t index) {
    const Playthrough *play = session->play;
    return index < session_history_count(session) &&
           go_back(session, playthrough_moment_of(play, playthrough_first_entry(play) + index));
}

/* One more than the moment to roll back to. A wait would only run out and bring the player back. */
static uint32_t find_step_before(const Playthrough *play) {
    const Site *sites = play->story->runtime->vm->program.sites.items;
    uint32_t end = play->moments.count - playthrough_is_marked(play);
    while (end > play->oldest && sites[play->moments.items[end - 1].site].waits) end--;
    return end;
}

bool session_can_roll_back(const Session *session) {
    return session->play && find_step_before(session->play) > session->play->oldest;
}

bool session_roll_back(Session *session) {
    return session_can_roll_back(session) && go_back(session, find_step_before(session->play) - 1);
}

void session_note_live(Session *session, LiveWriter *writer, void *context) {
    Playthrough *play = session->play;
    session->write_live = writer;
    session->live_context = context;
    session->live_revision = session->revision;
    if (!playthrough_is_marked(play) || LIST_LAST(play->moments).words[MOMENT_LIVE]) return;
    Buffer live = {0};
    writer(context, &live);
    playthrough_set_live(play, play->moments.count - 1, buffer_str(&live));
    buffer_free(&live);
}

Str session_live(const Session *session) {
    return playthrough_live(session->play);
}

const char *session_export(Session *session, const SaveDesc *desc, Buffer *save) {
    if (session->play && session->write_live && session->live_revision == session->revision) {
        buffer_truncate(&session->play->live, 0);
        session->write_live(session->live_context, &session->play->live);
    }
    return session->play ? save_write(session->play, desc, save) : "there is no game in progress";
}

const char *session_save(Session *session, Slot slot, const SaveDesc *desc) {
    Profile *profile = session->desc.profile;
    if (!profile || !profile_has_slot(profile, slot)) return NULL;
    Buffer save = {0}, copy = {0};
    const char *problem = session_export(session, desc, &save);
    if (!problem) {
        /* The read marks and unlocks go first, so that no save is ever ahead of them. */
        profile_store(profile);
        buffer_add(&copy, buffer_str(&save));
        profile_write_slot(profile, slot, &save);
        profile_write_slot(profile, (Slot){SLOT_RECOVERY, 0}, &copy);
        session->recovered_revision = session->revision;
    }
    buffer_free(&save);
    return problem;
}

LoadResult session_import(Session *session, Str save, bool accepts_earlier) {
    const SessionDesc *desc = &session->desc;
    Playthrough *loaded;
    buffer_truncate(&session->message, 0);
    LoadStatus status =
        save_load(&(LoadDesc){desc->runtime, desc->profile, desc->backlog, accepts_earlier}, save,
                  &loaded, &session->message);
    if (loaded) {
        playthrough_destroy(session->play);
        session->play = loaded;
        arrive(session, false);
    }
    return (LoadResult){status, buffer_str(&session->message).data};
}

LoadResult session_load(Session *session, Slot slot, bool accepts_earlier) {
    Buffer save = {0};
    const char *problem = session->desc.profile
                              ? profile_read_slot(session->desc.profile, slot, &save)
                              : "there is none";
    LoadResult result = {LOAD_REFUSED, NULL};
    if (problem) {
        buffer_truncate(&session->message, 0);
        buffer_format(&session->message, LOAD_REFUSAL, problem);
        result.message = session->message.data;
    } else {
        result = session_import(session, buffer_str(&save), accepts_earlier);
    }
    buffer_free(&save);
    return result;
}

double session_persist(Session *session, double now_ms, int64_t time_ms) {
    Profile *profile = session->desc.profile;
    session->time_ms = time_ms;
    if (!profile) return INFINITY;
    /* Nothing is written while the first frame is on its way. */
    if (isnan(session->persisted_at)) session->persisted_at = now_ms;
    if (needs_recovery(session) || profile_has_changes(profile)) {
        double wait = session->persisted_at + PERSIST_INTERVAL_MS - now_ms;
        if (wait > 0) return wait;
        session->persisted_at = now_ms;
        profile_store(profile);
        if (needs_recovery(session)) write_recovery(session);
    }
    /* To learn of a write that fails. */
    return profile_is_writing(profile) ? (double)WRITE_POLL_MS : (double)INFINITY;
}
