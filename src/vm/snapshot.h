/* Values and waiting fibers as bytes. Equal states give equal bytes: dead registers are left out,
 * and variables that references point to are numbered in the order met. So a snapshot serves both
 * to restore a state and to recognise it. It is valid only for the program that made it. */
#pragma once

#include "vm/vm.h"

typedef enum { SNAPSHOT_WITH_LINES, SNAPSHOT_WITHOUT_LINES } SnapshotLines;

/* These append to `out`. They fail on a value too deep or too large to store. */
bool snapshot_value(Vm *vm, Value value, SnapshotLines lines, Buffer *out);
/* The fiber waits at a step, a draw or a task's action. Story variables are not included. */
bool snapshot_fiber(Vm *vm, const Fiber *fiber, SnapshotLines lines, Buffer *out);

/* For a story that may be saved: it also keeps what the step's own expression read, since another
 * build of the game evaluates that again. Read it back with restore_story_fiber. */
bool snapshot_story_fiber(Vm *vm, const Fiber *fiber, Buffer *out);

/* Whether an object that was read from outside is safe to give the interpreter. */
bool object_is_well_formed(const Object *object);

/* These fail on bytes that the functions above could not have written. */
bool restore_value(Vm *vm, Str bytes, Value *value);
bool restore_fiber(Vm *vm, Str bytes, Fiber *fiber);
bool restore_story_fiber(Vm *vm, Str bytes, Fiber *fiber);
