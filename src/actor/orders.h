/* What the story tells its actors. Nothing ever comes back, so the story does not depend on them,
 * and whoever only checks it or looks ahead need not listen. */
#pragma once

#include "vm/vm.h"

/* Matches `Order` in std/actor.kis. The first two hold an actor, a level and a task. */
typedef enum { ORDER_REQUEST, ORDER_REQUEST_AND_WAIT, ORDER_JOIN, ORDER_EXPLORE } OrderTag;

/* `take` may be NULL. It returns true, or the result of vm_fail. */
typedef struct {
    bool (*take)(void *context, Value order);
    void *context;
} OrderListener;

/* The listener is kept, and can be changed at any time. */
void actors_register_builtins(Vm *vm, OrderListener *listener);
