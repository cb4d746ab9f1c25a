/* All that a player keeps of one game, in one folder: settings, meta fields, read marks, seen sets
 * and save slots. Changes show at once. A thread of the profile's own writes them, atomically, so
 * no call here but profile_flush waits for the disk to sync. */
#pragma once

#include "story/catalog.h"
#include "story/runtime.h"

typedef struct Profile Profile;

/* The first three match `SaveSlot` in std::system::saves. */
typedef enum {
    SLOT_MANUAL,
    SLOT_QUICK,
    SLOT_AUTO,
    SLOT_RECOVERY, /* Follows the game in progress, for Continue. */
} SlotKind;

typedef struct {
    SlotKind kind;
    uint32_t index;
} Slot;

typedef struct {
    int64_t time_ms; /* Since 1970, UTC. */
    Value who, text; /* Each an Option<Text>, with this build's line ids. */
    Str thumbnail;   /* As it was given; may be empty. */
    /* Why the file cannot be loaded, or NULL. With it, the rest is empty. */
    const char *problem;
} SlotInfo;

typedef struct {
    Runtime *runtime;
    const char *folder; /* Made on the first write. NULL keeps everything in memory. */
    uint32_t manual_slots, auto_slots;
} ProfileDesc;

/* Gives the runtime's settings and meta fields their stored values, so open it before `main` runs,
 * and set the slot counts afterwards. It never fails: see profile_take_problem. */
Profile *profile_open(const ProfileDesc *desc);
/* Writes what is left and waits for it. Accepts NULL. */
void profile_close(Profile *profile);
void profile_set_slot_counts(Profile *profile, uint32_t manual_slots, uint32_t auto_slots);

/* Hands whatever has changed in the stores to the writer. session_persist calls it. */
void profile_store(Profile *profile);
bool profile_has_changes(const Profile *profile);
bool profile_is_writing(Profile *profile);
/* Stores, and waits until all is on disk. */
void profile_flush(Profile *profile);
/* A sentence for the player about a file that could not be read or written, or NULL. It lasts
 * until the next call. */
const char *profile_take_problem(Profile *profile);
/* Changes whenever a slot or a seen set does. Settings and meta fields have `Runtime.revision`. */
uint64_t profile_revision(const Profile *profile);

/* The engine's own settings, such as the language. Empty if never set. */
Str profile_option(const Profile *profile, const char *name);
void profile_set_option(Profile *profile, const char *name, Str value);

bool profile_has_read(const Profile *profile, StableId step);
bool profile_has_read_any(const Profile *profile);
void profile_mark_read(Profile *profile, StableId step);
/* Images, sounds and videos, by their paths. A Session marks those of the story. */
bool profile_has_seen(const Profile *profile, Str path);
void profile_mark_seen(Profile *profile, Str path);

/* NULL if the slot is empty or out of range. Valid, and rooted, until that slot changes. */
const SlotInfo *profile_slot(Profile *profile, Slot slot);
void profile_delete(Profile *profile, Slot slot);
/* What Continue loads: the sound save that was written last. False if there is none. */
bool profile_latest(Profile *profile, Slot *latest);
/* They are used in turn. Out of range if the game has none. */
Slot profile_next_auto(Profile *profile);

/* For Session. Writing takes over the buffer, which holds a sealed save. */
void profile_write_slot(Profile *profile, Slot slot, Buffer *save);
const char *profile_read_slot(Profile *profile, Slot slot, Buffer *save);
bool profile_has_slot(const Profile *profile, Slot slot);
