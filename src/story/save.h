/* A save: the route, for another build to replay; a snapshot, for this one; and the state by names,
 * for a build that the route no longer fits. */
#pragma once

#include "story/playthrough.h"
#include "story/session.h"

/* In the order of the file, where each is a string. A reader ignores any after those it knows. */
typedef enum {
    PART_TIME,
    PART_WHO, /* These two are loose portable values. */
    PART_TEXT,
    PART_THUMBNAIL,
    PART_NAMES,     /* Keys and typed names in turn. */
    PART_ENTRY,     /* Its path. */
    PART_ARGUMENTS, /* Portable. */
    PART_JOURNAL,
    PART_POSITION, /* See SavePosition. */
    PART_SNAPSHOT, /* Of the oldest step that can be rolled back to. */
    PART_PLACES,   /* These four are described in resume.h. */
    PART_LOCALS,
    PART_VARIABLES,
    PART_SCREEN,
    PART_LIVE, /* As it is, then as each step was entered, latest first. Older saves end before it.
                */
    PART_ASIDES, /* Of each step, latest first. */
    PART_COUNT,
} SavePart;

typedef struct {
    uint64_t build_hash, seed, steps_shown;
    uint32_t visits;
    Random random;
} SavePosition;

typedef struct {
    Buffer contents;
    Str parts[PART_COUNT];
    int64_t time_ms;
    SavePosition position;
} Save;

/* Both return NULL, or why they cannot. */

/* Replaces the buffer's contents with the sealed file. */
const char *save_write(Playthrough *play, const SaveDesc *desc, Buffer *file);
/* Free `contents` whether or not this succeeds. */
const char *save_open(const Program *program, Str file, Save *save);

/* Puts an empty story at the save's snapshot. `journal` is the save's. False if it is not sound. */
bool save_restore_snapshot(const Save *save, const Journal *journal, Story *story);
void save_restore_names(const Save *save, Runtime *runtime);
/* `with_past` if the moments are the very ones that were saved. */
void save_restore_live(const Save *save, Playthrough *play, bool with_past);
/* Fills in the entry, its arguments and the seed. False if this build has no such start. */
bool save_find_start(const Save *save, Runtime *runtime, StoryDesc *desc);

/* load.c */

#define LOAD_REFUSAL "This save cannot be loaded: %s."

typedef struct {
    Runtime *runtime;
    const Profile *profile; /* For its read marks; may be NULL. */
    uint32_t backlog;
    bool accepts_earlier;
} LoadDesc;

/* On success the story variables are those of the new playthrough, and otherwise as they were.
 * It appends what there is to tell the player. */
LoadStatus save_load(const LoadDesc *desc, Str file, Playthrough **loaded, Buffer *message);
