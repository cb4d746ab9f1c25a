/* All that a program needs in order to run: a Vm with every builtin, the stage, and the values of
 * settings and meta fields. The compiler, the checker and the player share one. */
#pragma once

#include "base/map.h"
#include "stage/screen.h"

typedef struct {
    Vm *vm;
    Stage stage;
    /* What the story asked to persist, as handles and values in turn. Nothing is stored until
     * real play commits it; whatever only looks ahead, replays or checks discards it. */
    ValueList pending_writes;
    ValueList stored;
    Map stored_at; /* From the hash of a handle's name. */
} Runtime;

Runtime *runtime_create(void);
void runtime_destroy(Runtime *runtime);

/* The value of a `Setting` or a `Meta`. */
Value runtime_get(const Runtime *runtime, Value handle);
void runtime_set(Runtime *runtime, Value handle, Value value);
void runtime_commit_writes(Runtime *runtime);
void runtime_discard_writes(Runtime *runtime);

/* Whether `span` is that of an entry's `assume_args(...)`. */
bool is_precondition(const Vm *vm, Span span);
