#include "story/profile.h"

#include <stdio.h>

#include "sprite/recipe.h"
#include "story/save.h"
#include "story/store.h"

static const StoreKind SETTINGS = {"settings.dat", "Setting", "settings", SEALED_SETTINGS};
static const StoreKind META = {"meta.dat", "Meta", "unlocks and read lines", SEALED_META};
#define NEXT_AUTO "next-auto"

/* What is known of a slot's file. */
typedef struct {
    char file_name[32];
    bool is_known, is_empty;
    SlotInfo info;
    Buffer bytes; /* The thumbnail, or the problem. */
} SlotFile;

struct Profile {
    ProfileDesc desc;
    FileQueue files;
    Store settings, meta;
    LIST(SlotFile *) slots;
    Map by_slot;
    uint64_t revision, stored_revision; /* The second is the runtime's. */
    bool has_read_any;
    Buffer problem, taken_problem;
    Arena arena;
};

Profile *profile_open(const ProfileDesc *desc) {
    Profile *profile = NEW(Profile);
    profile->desc = *desc;
    if (desc->folder) profile->files.folder = str_copy(&profile->arena, str_from(desc->folder));
    store_open(&profile->settings, &SETTINGS, desc->runtime, &profile->files, &profile->problem);
    store_open(&profile->meta, &META, desc->runtime, &profile->files, &profile->problem);
    profile->stored_revision = desc->runtime->revision;
    profile->has_read_any = profile->meta.marks.size > 0;
    return profile;
}

void profile_close(Profile *profile) {
    if (!profile) return;
    profile_flush(profile);
    file_queue_destroy(&profile->files);
    store_destroy(&profile->settings);
    store_destroy(&profile->meta);
    vm_remove_roots(profile->desc.runtime->vm, profile);
    LIST_EACH (slot, profile->slots) buffer_free(&(*slot)->bytes);
    LIST_FREE(profile->slots);
    map_free(&profile->by_slot);
    buffer_free(&profile->problem);
    buffer_free(&profile->taken_problem);
    arena_destroy(&profile->arena);
    memory_free(profile);
}

void profile_set_slot_counts(Profile *profile, uint32_t manual_slots, uint32_t auto_slots) {
    profile->desc.manual_slots = manual_slots;
    profile->desc.auto_slots = auto_slots;
    profile->revision++;
}

static void note_failure(Profile *profile, const char *name, const char *reason) {
    const char *what = "saved game";
    Store *stores[] = {&profile->settings, &profile->meta};
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        if (strcmp(name, stores[i]->kind->file_name) != 0) continue;
        what = stores[i]->kind->description;
        /* So that it is tried again with the next change, or on closing. */
        stores[i]->written_hash = 0;
    }
    LIST_EACH (slot, profile->slots) (*slot)->is_known &= strcmp(name, (*slot)->file_name) != 0;
    profile->revision++;
    if (!profile->problem.size)
        buffer_format(&profile->problem,
                      "Your %s could not be written to %s: %s. What was there before is intact.",
                      what, profile->files.folder, reason);
}

static void collect(Profile *profile) {
    Buffer name = {0}, reason = {0};
    while (file_queue_collect(&profile->files, &name, &reason)) {
        note_failure(profile, name.data, reason.data);
        buffer_free(&name);
        buffer_free(&reason);
    }
}

void profile_store(Profile *profile) {
    collect(profile);
    profile->stored_revision = profile->desc.runtime->revision;
    store_write(&profile->settings, &profile->files);
    store_write(&profile->meta, &profile->files);
}

bool profile_has_changes(const Profile *profile) {
    return profile->stored_revision != profile->desc.runtime->revision ||
           profile->settings.has_changes || profile->meta.has_changes;
}

bool profile_is_writing(Profile *profile) {
    collect(profile);
    return file_queue_is_busy(&profile->files);
}

void profile_flush(Profile *profile) {
    profile_store(profile);
    file_queue_wait(&profile->files);
    collect(profile);
}

const char *profile_take_problem(Profile *profile) {
    collect(profile);
    buffer_free(&profile->taken_problem);
    profile->taken_problem = profile->problem;
    profile->problem = (Buffer){0};
    return profile->taken_problem.data;
}

uint64_t profile_revision(const Profile *profile) {
    return profile->revision;
}

Str profile_option(const Profile *profile, const char *name) {
    return store_option(&profile->settings, str_from(name));
}

void profile_set_option(Profile *profile, const char *name, Str value) {
    store_set_option(&profile->settings, str_from(name), value);
}

bool profile_has_read(const Profile *profile, StableId step) {
    return map_get(&profile->meta.has_mark, step);
}

bool profile_has_read_any(const Profile *profile) {
    return profile->has_read_any;
}

void profile_mark_read(Profile *profile, StableId step) {
    profile->has_read_any = true;
    store_add_mark(&profile->meta, step);
}

/* No id has the top bit. */
static uint64_t seen_mark(Str path) {
    path = recipe_image(path);
    return hash_bytes(path) | (uint64_t)1 << 63;
}

bool profile_has_seen(const Profile *profile, Str path) {
    return map_get(&profile->meta.has_mark, seen_mark(path));
}

void profile_mark_seen(Profile *profile, Str path) {
    profile->revision += store_add_mark(&profile->meta, seen_mark(path));
}

bool profile_has_slot(const Profile *profile, Slot slot) {
    if (slot.kind == SLOT_MANUAL) return slot.index < profile->desc.manual_slots;
    return slot.kind == SLOT_AUTO ? slot.index < profile->desc.auto_slots
                                  : slot.kind <= SLOT_RECOVERY;
}

static SlotFile *slot_file(Profile *profile, Slot slot) {
    static const char *const stems[] = {"manual", "quick", "auto", "recovery"};
    bool is_numbered = slot.kind == SLOT_MANUAL || slot.kind == SLOT_AUTO;
    uint64_t key = map_pair(slot.kind, is_numbered ? slot.index : 0);
    SlotFile *file = map_get_pointer(&profile->by_slot, key);
    if (file) return file;
    file = ARENA_NEW(&profile->arena, SlotFile);
    if (is_numbered)
        snprintf(file->file_name, sizeof file->file_name, "%s-%u.save", stems[slot.kind],
                 slot.index);
    else
        snprintf(file->file_name, sizeof file->file_name, "%s.save", stems[slot.kind]);
    map_put_pointer(&profile->by_slot, key, file);
    LIST_PUSH(profile->slots, file);
    vm_add_root(profile->desc.runtime->vm,
                (Root){.owner = profile, .values = &file->info.who, .count = 2});
    return file;
}

const char *profile_read_slot(Profile *profile, Slot slot, Buffer *save) {
    if (!profile_has_slot(profile, slot)) return FILE_QUEUE_ABSENT;
    return file_queue_read(&profile->files, slot_file(profile, slot)->file_name, SEALED_SIZE_LIMIT,
                           save);
}

static Value read_words(Runtime *runtime, Str bytes) {
    Value words;
    return portable_read_loose(runtime, bytes, &words) ? value_share(words) : VALUE_NONE;
}

static void read_info(Profile *profile, Slot slot, SlotFile *file) {
    Runtime *runtime = profile->desc.runtime;
    Buffer bytes = {0};
    Save save = {0};
    const char *problem = profile_read_slot(profile, slot, &bytes);
    file->is_known = true;
    file->is_empty = problem == FILE_QUEUE_ABSENT;
    if (!problem) problem = save_open(&runtime->vm->program, buffer_str(&bytes), &save);
    buffer_truncate(&file->bytes, 0);
    buffer_add(&file->bytes, problem ? str_from(problem) : save.parts[PART_THUMBNAIL]);
    file->info = problem ? (SlotInfo){.problem = file->bytes.data}
                         : (SlotInfo){save.time_ms, read_words(runtime, save.parts[PART_WHO]),
                                      read_words(runtime, save.parts[PART_TEXT]),
                                      buffer_str(&file->bytes), NULL};
    buffer_free(&save.contents);
    buffer_free(&bytes);
}

const SlotInfo *profile_slot(Profile *profile, Slot slot) {
    if (!profile_has_slot(profile, slot)) return NULL;
    SlotFile *file = slot_file(profile, slot);
    if (!file->is_known) read_info(profile, slot, file);
    return file->is_empty ? NULL : &file->info;
}

Slot profile_next_auto(Profile *profile) {
    uint64_t index =
        wire_number(&(Wire){.rest = store_option(&profile->meta, str_from(NEXT_AUTO))}, UINT32_MAX);
    return (Slot){SLOT_AUTO, index < profile->desc.auto_slots ? (uint32_t)index : 0};
}

void profile_write_slot(Profile *profile, Slot slot, Buffer *save) {
    if (!profile_has_slot(profile, slot)) return;
    SlotFile *file = slot_file(profile, slot);
    file_queue_put(&profile->files, file->file_name, save);
    file->is_known = false;
    profile->revision++;
    if (slot.kind != SLOT_AUTO || !save) return;
    Buffer next = {0};
    wire_add_number(&next, (uint64_t)slot.index + 1);
    store_set_option(&profile->meta, str_from(NEXT_AUTO), buffer_str(&next));
    buffer_free(&next);
}

void profile_delete(Profile *profile, Slot slot) {
    profile_write_slot(profile, slot, NULL);
}

static bool is_sound(Profile *profile, Slot slot) {
    Buffer bytes = {0};
    Save save = {0};
    bool opens = !profile_read_slot(profile, slot, &bytes) &&
                 !save_open(&profile->desc.runtime->vm->program, buffer_str(&bytes), &save);
    buffer_free(&save.contents);
    buffer_free(&bytes);
    return opens;
}

bool profile_latest(Profile *profile, Slot *latest) {
    enum { SEARCH_LIMIT = 1000 };
    /* Every save is written there too, so the others matter only if it has been lost. */
    *latest = (Slot){SLOT_RECOVERY, 0};
    if (is_sound(profile, *latest)) return true;
    const SlotInfo *best = NULL;
    for (SlotKind kind = SLOT_MANUAL; kind <= SLOT_AUTO; kind++) {
        for (Slot slot = {kind, 0}; slot.index < (kind == SLOT_QUICK ? 1 : SEARCH_LIMIT) &&
                                    profile_has_slot(profile, slot);
             slot.index++) {
            const SlotInfo *info = profile_slot(profile, slot);
            if (!info || info->problem || (best && info->time_ms < best->time_ms)) continue;
            best = info;
            *latest = slot;
        }
    }
    return best != NULL;
}
