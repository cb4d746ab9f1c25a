/* All that a program needs in order to run: a Vm with every builtin, the stage, and the values of
 * settings and meta fields. The compiler, the checker and the player share one. */
#pragma once

#include "actor/orders.h"
#include "base/map.h"
#include "stage/screen.h"

typedef struct {
    char *key, *text;
} GivenName;

typedef struct {
    Vm *vm;
    Stage stage;
    struct Locale *locale;
    OrderListener listener;
    /* What the story asked to persist, as handles and values in turn. Nothing is stored until
     * real play commits it; whatever only looks ahead, replays or checks discards it. */
    ValueList pending_writes;
    ValueList stored;
    Map stored_at;               /* From the hash of a handle's name. */
    LIST(GivenName) typed_names; /* Of the playthrough. */
    uint64_t revision;           /* Changes when a stored value or a typed name does. */
    const char *ids_path;        /* Of butai.ids; NULL in a built game. */
    uint64_t build_hash;         /* Zero until it is asked for. */
    struct Catalog *catalog;     /* Made on first use. */
} Runtime;

Runtime *runtime_create(void);
void runtime_destroy(Runtime *runtime);

/* Says which game this is, for saves, and where its sources are. It reads nothing. */
void runtime_set_project(Runtime *runtime, const char *name, const char *folder);
/* Call these only once the program is complete. The second gives the entries their ids. */
struct Catalog *runtime_catalog(Runtime *runtime);
struct Catalog *runtime_identify(Runtime *runtime);
/* Equal for two programs only if each can take the other's snapshots. */
uint64_t runtime_build_hash(Runtime *runtime);

/* The value of a `Setting` or a `Meta`. */
Value runtime_get(const Runtime *runtime, Value handle);
void runtime_set(Runtime *runtime, Value handle, Value value);
/* The same by the path of its static. Finding gives NULL while it has its default. */
const Value *runtime_find_stored(const Runtime *runtime, Str name);
void runtime_store(Runtime *runtime, Str name, Value value);
/* What a `Meta` will hold once the pending writes are committed. */
Value runtime_get_written(const Runtime *runtime, Value handle);
void runtime_commit_writes(Runtime *runtime);
void runtime_discard_writes(Runtime *runtime);

/* Empty until the player has typed one. */
Str runtime_typed_name(const Runtime *runtime, Str key);
/* Drops control characters, outer spaces and whatever is past TYPED_NAME_LIMIT. */
void runtime_set_typed_name(Runtime *runtime, Str key, Str text);
void runtime_forget_typed_names(Runtime *runtime);

/* Whether `span` is that of an entry's `assume_args(...)`. */
bool is_precondition(const Vm *vm, Span span);
