/* Fine-grained reactivity, with the semantics of SolidJS. A watcher is a closure, what it read when
 * it last ran, and the watchers that the run made, which go when it runs again.
 *
 * Nothing subscribes to anything. As in Salsa, a watcher is out of date when asking one of its
 * sources again gives another answer, so a source is just a function, and whoever changes what lies
 * behind one only has to say that something has changed. */
#pragma once

#include "vm/vm.h"

typedef struct Reactor Reactor;
typedef struct Watcher Watcher;

/* It may allocate but not run bytecode. */
typedef Value ReactiveSource(void *context, Value key);
/* Takes a watcher's result, which stays rooted, with all that it holds, until the next. Watchers
 * that it makes belong to this run. */
typedef void WatcherApply(void *target, Value result);

enum {
    /* Each bounds the C stack or the work that a game's interface can ask for. */
    WATCHER_DEPTH_LIMIT = 256,
    WATCHER_LIMIT = 200000,
    FLUSH_PASS_LIMIT = 100,
    REACTION_BUDGET = 100 * EVALUATION_BUDGET,
};

/* Who gets the watchers that are made, and who depends on what is read. */
typedef struct {
    Watcher *owner, *listener;
} Tracking;

/* It must stay where it is. */
struct Reactor {
    Vm *vm;
    Watcher *root;
    double now; /* For timers, in milliseconds. */
    /* After a fault, which the Vm describes, no more bytecode is run. */
    bool has_failed;
    bool is_stale; /* Set it when a source may have changed. */
    /* Gives the result of a builtin that has paused. It may run other fibers. */
    Value (*answer_pause)(void *context);
    void *context;

    Fiber *fiber;
    Watcher *owner, *listener;
    LIST(Tracking) interrupted; /* By an effect, or by `untracked`. */
    LIST(Watcher *) timers;
    ValueList held;
    IndexList free_slots;
    uint32_t watcher_count;
    int64_t fuel;
};

/* Binds the builtins of signals, effects and timers. */
void reactor_init(Reactor *reactor, Vm *vm);
void reactor_destroy(Reactor *reactor);
/* Stops the interface with a fault, placed at the function `where` if it is one. */
void reactor_fail(Reactor *reactor, Value where, const char *format, ...) PRINTF_LIKE(3, 4);

/* Calls a handler, tracking nothing. What it makes belongs to `owner`. Unit after a fault. */
Value reactor_call(Reactor *reactor, Watcher *owner, Value callee, const Value *args,
                   uint32_t count);
/* Asks a source, on behalf of the watcher that is running. */
Value reactor_read(Reactor *reactor, ReactiveSource *source, void *context, Value key);
/* Fires the timers that are due, and runs watchers until none is out of date. */
void reactor_flush(Reactor *reactor);
/* When the next timer is due; INFINITY if there is none. */
double reactor_next_timer(const Reactor *reactor);

typedef struct {
    Value closure;
    const Value *argument; /* NULL if it takes none. */
    WatcherApply *apply;
    void *target;
} WatcherDesc;

/* Makes a watcher and runs it. Without a desc it is a scope, which only owns others. */
Watcher *watcher_create(Reactor *reactor, Watcher *owner, const WatcherDesc *desc);
void watcher_destroy(Watcher *watcher);
/* Destroys several children of one owner at once. */
void watcher_destroy_all(Watcher *const *watchers, uint32_t count);
/* While a scope is frozen, only the effects and timers within it run. */
void watcher_freeze(Watcher *scope, bool is_frozen);
/* Has `release(data)` called when the scope is destroyed. */
void watcher_on_destroy(Watcher *scope, void (*release)(void *data), void *data);
/* Keeps a value rooted for as long as a scope lasts, in place of the one before. */
void watcher_keep(Watcher *scope, Value value);

/* Like value_equal, except that texts of different lines differ, since they may be translated
 * differently, and that a signal equals only itself. */
bool values_are_same(Value a, Value b);
