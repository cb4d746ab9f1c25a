/* One of the two files that outlive playthroughs: the settings, or the meta file. Each holds the
 * values of its kind of static, the engine's options, and a set of marks. Whatever today's build
 * does not know is kept, since the player may go back to one that does. So is whatever
 * another running copy of the game has written, unless this one has changed the same thing. */
#pragma once

#include "story/file_queue.h"
#include "story/named_values.h"
#include "story/seal.h"

typedef struct {
    const char *file_name, *type_name;
    const char *description; /* For the player. */
    SealedKind sealed;
} StoreKind;

typedef struct {
    Buffer value;
    bool is_ours; /* Set by this copy of the game. */
} StoreOption;

typedef struct {
    const StoreKind *kind;
    Runtime *runtime;
    LIST(const Function *) statics;
    Buffer contents; /* As read; `values` borrows from it. */
    NamedValues values;
    Map restored; /* By name, the hash of each value that is still as it was on opening. */
    Interner option_names;
    LIST(StoreOption) options;
    Buffer marks; /* Words, in the order that they came. */
    Map has_mark;
    uint64_t written_hash;
    bool has_changes;  /* To the options or the marks. */
    bool is_read_only; /* The file is not this game's to replace. */
} Store;

/* Gives the runtime the stored values. If the file cannot be used, it appends a sentence. */
void store_open(Store *store, const StoreKind *kind, Runtime *runtime, FileQueue *files,
                Buffer *problem);
void store_destroy(Store *store);
/* Queues the file unless it would be the same. */
void store_write(Store *store, FileQueue *files);

Str store_option(const Store *store, Str name);
void store_set_option(Store *store, Str name, Str value);
/* False if it was there already. */
bool store_add_mark(Store *store, uint64_t mark);
