/* Real play: a Story with its backlog, rollback and saves. Only a Session commits what outlives a
 * playthrough: meta writes, read marks and seen sets.
 *
 * Whatever moves the story runs bytecode, so a builtin must not call it. Loading and starting
 * replace the Story: ask session_story again after each. */
#pragma once

#include "story/profile.h"
#include "story/story.h"

typedef struct Session Session;

enum { BACKLOG_LIMIT = 10000 };

typedef struct {
    Runtime *runtime;
    Profile *profile; /* NULL: there are no slots, and nothing counts as read. */
    uint32_t backlog; /* How many entries the history holds. */
} SessionDesc;

Session *session_create(const SessionDesc *desc);
/* Leaves the game first. Accepts NULL. */
void session_destroy(Session *session);

/* NULL while there is no game. Move it only through the functions here. */
Story *session_story(const Session *session);
/* Changes whenever the step or the history does. */
uint64_t session_revision(const Session *session);

/* How far a new game follows its guide, committing nothing, before it forgets the guide. */
typedef struct {
    uint64_t first_step; /* From 1. With zero it keeps the guide, and only begins. */
    /* Is called at each step before that one, with the row that is picked if it is a choice. */
    void (*pass_step)(void *context, uint32_t row);
    void *context;
} SessionLead;

/* `lead` may be NULL. */
void session_start(Session *session, const StoryDesc *desc, const SessionLead *lead);
/* Ends the game, after noting where it was for Continue. Autosave first if it is being quit. */
void session_leave(Session *session);
/* As story_advance and story_choose. They mark the step that is left as read. */
void session_advance(Session *session);
void session_choose(Session *session, uint32_t row);
/* Whether the current step had been read before. */
bool session_is_read(const Session *session);

typedef struct {
    bool is_chosen;         /* The label of a picked arm, which is in `text`. Otherwise a line. */
    Value who, text, voice; /* Options. `text` is the step's `history` if it has one. */
    Value shown;            /* The Option<Text> that the window, or a balloon, showed. */
    bool is_aside;          /* An actor's `mes`. */
    bool is_read;
} HistoryEntry;

/* Oldest first. The line on display is the last. Values last until bytecode next runs. */
uint32_t session_history_count(const Session *session);
HistoryEntry session_history(const Session *session, uint32_t index);
/* Logs an actor's line. Chatter is left out if the history has it already. */
void session_add_aside(Session *session, Value who, Value text, bool is_chatter);
/* The first entry of the page that the current step is on; see screen_breaks_page. */
uint32_t session_page_start(const Session *session);

/* These two go back to a step as it was entered: `previous_screen` is the one that came before it
 * then, not the one now on display. False, with nothing changed, if there is no such step. */

/* To the line, or the choice, of a history entry. */
bool session_rewind(Session *session, uint32_t index);
/* To the step before, passing over those that only wait for actors. */
bool session_roll_back(Session *session);
bool session_can_roll_back(const Session *session);

/* Live state, such as where a field's walkers are, is bytes that a session keeps without reading.
 */
typedef void LiveWriter(void *context, Buffer *out);
/* Call it as each step is entered. The writer is asked now, for rollback, and again for any save
 * that is made at this step. */
void session_note_live(Session *session, LiveWriter *writer, void *context);
/* After a load, as it was saved; after going back, as that step was entered. */
Str session_live(const Session *session);

typedef struct {
    int64_t time_ms; /* Since 1970, UTC. */
    Str thumbnail;   /* Any bytes, up to THUMBNAIL_LIMIT. They are copied. */
} SaveDesc;

enum { THUMBNAIL_LIMIT = 4 << 20 };

/* Returns at once. NULL, or why there is nothing to save; a slot out of range is ignored. A write
 * that fails later comes out of profile_take_problem. Autosave to profile_next_auto. */
const char *session_save(Session *session, Slot slot, const SaveDesc *desc);
/* The same as bytes, which replace the buffer's contents. */
const char *session_export(Session *session, const SaveDesc *desc, Buffer *save);

typedef enum {
    LOAD_RESTORED, /* The same build: from the snapshot. */
    LOAD_REPLAYED, /* Another build: along the route. */
    LOAD_RESUMED,  /* The route no longer fits: from the snapshot, by names. */
    LOAD_EARLIER,  /* At the last point that fits, as was allowed. */
    /* After these, nothing has changed. */
    LOAD_OFFERED, /* Only an earlier point fits: ask the player, and load again with consent. */
    LOAD_REFUSED,
} LoadStatus;

typedef struct {
    LoadStatus status;
    /* For the player, in English. Empty if there is nothing to tell. Lasts until the next load. */
    const char *message;
} LoadResult;

static inline bool load_succeeded(LoadResult result) {
    return result.status < LOAD_OFFERED;
}

/* Show the step as after a rewind. Continue is profile_latest and then this. */
LoadResult session_load(Session *session, Slot slot, bool accepts_earlier);
LoadResult session_import(Session *session, Str save, bool accepts_earlier);

/* Call it after each turn of the game loop, with or without a game. At most once a second, it has
 * the stores and the recovery slot written. Returns the milliseconds until it should be called
 * again, or INFINITY. `now_ms` is any steady clock; `time_ms` is as in SaveDesc. */
double session_persist(Session *session, double now_ms, int64_t time_ms);
