#include "ui/reactive.h"

#include <math.h>
#include <stdio.h>

#include "story/system_builtins.h"

/* A slot of the reactor's rooted list. */
typedef uint32_t Held;

typedef struct {
    ReactiveSource *source;
    void *context;
    Held key, answer;
} Read;

typedef enum { WATCHER_SCOPE, WATCHER_VIEW, WATCHER_EFFECT, WATCHER_TIMER } WatcherKind;

struct Watcher {
    Reactor *reactor;
    WatcherKind kind;
    Watcher *owner;
    uint32_t depth;
    LIST(Watcher *) children;
    LIST(Read) reads;
    Held closure, argument, result;
    bool has_argument, is_frozen, is_doomed;
    WatcherApply *apply;
    void (*release)(void *data);
    void *target;
    double due;
};

static Held hold(Reactor *reactor, Value value) {
    if (!reactor->free_slots.count) {
        LIST_PUSH(reactor->free_slots, reactor->held.count);
        LIST_PUSH(reactor->held, VALUE_UNIT);
    }
    Held slot = LIST_POP(reactor->free_slots);
    reactor->held.items[slot] = value_share(value);
    return slot;
}

static void let_go(Reactor *reactor, Held slot) {
    reactor->held.items[slot] = VALUE_UNIT;
    LIST_PUSH(reactor->free_slots, slot);
}

static bool are_same(Value a, Value b, uint32_t depth, int64_t *work) {
    if (a == b) return true;
    if (value_is_int(a) || value_is_int(b) || !depth || --*work < 0) return false;
    const Object *left = value_object(a), *right = value_object(b);
    if (left->kind != right->kind || left->tag != right->tag || left->count != right->count ||
        left->line != right->line || left->kind == OBJECT_CELL)
        return false;
    if (!object_holds_values(left)) return memcmp(left->items, right->items, left->count) == 0;
    for (uint32_t i = 0; i < left->count; i++) {
        if (!are_same(left->items[i], right->items[i], depth - 1, work)) return false;
    }
    return true;
}

bool values_are_same(Value a, Value b) {
    /* What is too large to compare counts as changed, which costs only a run. */
    int64_t work = EVALUATION_BUDGET;
    return are_same(a, b, 100, &work);
}

void reactor_fail(Reactor *reactor, Value where, const char *format, ...) {
    if (reactor->has_failed) return;
    reactor->has_failed = true;
    Vm *vm = reactor->vm;
    vm->fault = (Fault){.code = E4014};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(vm->fault.message, sizeof vm->fault.message, format, arguments);
    va_end(arguments);
    Value pointer = value_is(where, OBJECT_CLOSURE) ? value_field(where, 0) : where;
    uint64_t index = (uint64_t)value_int(pointer);
    if (index && index < vm->program.functions.count && !vm->program.functions.items[index]->is_std)
        vm->fault.span = vm->program.functions.items[index]->span;
}

static Value run(Reactor *reactor, Value callee, const Value *args, uint32_t count) {
    if (reactor->fuel < 0) reactor_fail(reactor, callee, "the interface takes too long to update");
    if (reactor->has_failed) return VALUE_UNIT;
    Vm *vm = reactor->vm;
    Fiber *fiber = reactor->fiber;
    Watcher *owner = reactor->owner, *listener = reactor->listener;
    fiber_start(vm, fiber, callee, args, count);
    int64_t left = EVALUATION_BUDGET;
    while (fiber_run(vm, fiber, left) == FIBER_PAUSED && reactor->answer_pause) {
        left = vm->fuel - EVALUATION_BUDGET / 100;
        fiber_answer(fiber, reactor->answer_pause(reactor->context));
    }
    reactor->fuel -= EVALUATION_BUDGET - vm->fuel;
    reactor->interrupted.count = 0;
    reactor->owner = owner;
    reactor->listener = listener;
    if (fiber->status == FIBER_DONE) return value_share(fiber->value);
    if (fiber->status != FIBER_FAILED) reactor_fail(reactor, callee, "this cannot run here");
    reactor->has_failed = true;
    return VALUE_UNIT;
}

Value reactor_call(Reactor *reactor, Watcher *owner, Value callee, const Value *args,
                   uint32_t count) {
    Watcher *outer = reactor->owner, *listener = reactor->listener;
    reactor->owner = owner;
    reactor->listener = NULL;
    Value result = run(reactor, callee, args, count);
    reactor->owner = outer;
    reactor->listener = listener;
    reactor->is_stale = true;
    return result;
}

Value reactor_read(Reactor *reactor, ReactiveSource *source, void *context, Value key) {
    enum { RECENT = 8 }; /* Enough to keep a loop from recording the same few again and again. */
    Value answer = value_share(source(context, key));
    Watcher *listener = reactor->listener;
    if (!listener) return answer;
    for (uint32_t i = listener->reads.count; i-- > 0 && i + RECENT >= listener->reads.count;) {
        const Read *read = &listener->reads.items[i];
        if (read->source == source && reactor->held.items[read->key] == key) return answer;
    }
    LIST_PUSH(listener->reads, (Read){source, context, hold(reactor, key), hold(reactor, answer)});
    return answer;
}

static void free_watcher(Watcher *watcher);

static void forget_run(Watcher *watcher) {
    while (watcher->children.count) free_watcher(LIST_POP(watcher->children));
    LIST_EACH (read, watcher->reads) {
        let_go(watcher->reactor, read->key);
        let_go(watcher->reactor, read->answer);
    }
    watcher->reads.count = 0;
}

static void free_watcher(Watcher *watcher) {
    Reactor *reactor = watcher->reactor;
    forget_run(watcher);
    if (watcher->release) watcher->release(watcher->target);
    for (uint32_t i = reactor->timers.count; watcher->kind == WATCHER_TIMER && i-- > 0;) {
        if (reactor->timers.items[i] != watcher) continue;
        memmove(&reactor->timers.items[i], &reactor->timers.items[i + 1],
                (--reactor->timers.count - i) * sizeof(Watcher *));
        break;
    }
    let_go(reactor, watcher->closure);
    let_go(reactor, watcher->argument);
    let_go(reactor, watcher->result);
    LIST_FREE(watcher->children);
    LIST_FREE(watcher->reads);
    reactor->watcher_count--;
    memory_free(watcher);
}

void watcher_destroy_all(Watcher *const *watchers, uint32_t count) {
    if (!count) return;
    Watcher *owner = watchers[0]->owner;
    for (uint32_t i = 0; i < count; i++) watchers[i]->is_doomed = true;
    uint32_t kept = 0;
    LIST_EACH (child, owner->children) {
        if ((*child)->is_doomed)
            free_watcher(*child);
        else
            owner->children.items[kept++] = *child;
    }
    owner->children.count = kept;
}

void watcher_destroy(Watcher *watcher) {
    watcher_destroy_all(&watcher, 1);
}

static void rerun(Watcher *watcher) {
    Reactor *reactor = watcher->reactor;
    Watcher *owner = reactor->owner, *listener = reactor->listener;
    forget_run(watcher);
    reactor->owner = reactor->listener = watcher;
    Value argument = reactor->held.items[watcher->argument];
    Value result =
        run(reactor, reactor->held.items[watcher->closure], &argument, watcher->has_argument);
    reactor->listener = NULL;
    /* Applying may run bytecode while the elements still point into the result before. */
    Held before = watcher->result;
    watcher->result = hold(reactor, result);
    if (watcher->apply) watcher->apply(watcher->target, result);
    let_go(reactor, before);
    reactor->owner = owner;
    reactor->listener = listener;
}

static Watcher *add_watcher(Reactor *reactor, Watcher *owner, WatcherKind kind, Value closure) {
    Watcher *watcher = NEW(Watcher);
    *watcher = (Watcher){.reactor = reactor,
                         .kind = kind,
                         .owner = owner,
                         .depth = owner ? owner->depth + 1 : 0,
                         .closure = hold(reactor, closure),
                         .argument = hold(reactor, VALUE_UNIT),
                         .result = hold(reactor, VALUE_UNIT)};
    if (owner) LIST_PUSH(owner->children, watcher);
    if (watcher->depth > WATCHER_DEPTH_LIMIT)
        reactor_fail(reactor, closure, "the interface nests more than %d deep",
                     WATCHER_DEPTH_LIMIT);
    if (++reactor->watcher_count > WATCHER_LIMIT)
        reactor_fail(reactor, closure, "the interface has more than %d closures", WATCHER_LIMIT);
    return watcher;
}

Watcher *watcher_create(Reactor *reactor, Watcher *owner, const WatcherDesc *desc) {
    if (!desc) return add_watcher(reactor, owner, WATCHER_SCOPE, VALUE_UNIT);
    Watcher *watcher = add_watcher(reactor, owner, WATCHER_VIEW, desc->closure);
    watcher->apply = desc->apply;
    watcher->target = desc->target;
    watcher->has_argument = desc->argument != NULL;
    if (desc->argument) reactor->held.items[watcher->argument] = value_share(*desc->argument);
    rerun(watcher);
    return watcher;
}

void watcher_freeze(Watcher *scope, bool is_frozen) {
    scope->reactor->is_stale |= scope->is_frozen && !is_frozen;
    scope->is_frozen = is_frozen;
}

void watcher_on_destroy(Watcher *scope, void (*release)(void *data), void *data) {
    scope->release = release;
    scope->target = data;
}

void watcher_keep(Watcher *scope, Value value) {
    scope->reactor->held.items[scope->result] = value_share(value);
}

static bool is_out_of_date(const Watcher *watcher) {
    const Reactor *reactor = watcher->reactor;
    LIST_EACH (read, watcher->reads) {
        Value answer = read->source(read->context, reactor->held.items[read->key]);
        if (!values_are_same(answer, reactor->held.items[read->answer])) return true;
    }
    return false;
}

/* Owners go first, so that nothing runs which its owner was about to drop. Returns the last that
 * ran, or `last`. */
static Value refresh(Watcher *watcher, bool is_frozen, Value last) {
    is_frozen |= watcher->is_frozen;
    if ((!is_frozen || watcher->kind == WATCHER_EFFECT) && is_out_of_date(watcher)) {
        rerun(watcher);
        Value closure = watcher->reactor->held.items[watcher->closure];
        return value_is(closure, OBJECT_CLOSURE) ? value_field(closure, 0) : closure;
    }
    for (uint32_t i = 0; i < watcher->children.count; i++)
        last = refresh(watcher->children.items[i], is_frozen, last);
    return last;
}

static Watcher *earliest_timer(const Reactor *reactor) {
    Watcher *first = NULL;
    LIST_EACH (timer, reactor->timers) {
        if (!first || (*timer)->due < first->due) first = *timer;
    }
    return first;
}

double reactor_next_timer(const Reactor *reactor) {
    const Watcher *timer = reactor->has_failed ? NULL : earliest_timer(reactor);
    return timer ? timer->due : INFINITY;
}

void reactor_flush(Reactor *reactor) {
    while (reactor_next_timer(reactor) <= reactor->now) {
        Watcher *timer = earliest_timer(reactor);
        reactor_call(reactor, timer->owner, reactor->held.items[timer->closure], NULL, 0);
        watcher_destroy(timer);
    }
    Value last = VALUE_UNIT;
    for (uint32_t pass = 0; reactor->is_stale && !reactor->has_failed; pass++) {
        if (pass == FLUSH_PASS_LIMIT)
            reactor_fail(reactor, last, "signals keep changing one another, and never settle");
        reactor->is_stale = false;
        last = refresh(reactor->root, false, last);
    }
    reactor->fuel = REACTION_BUDGET;
}

static Value signal_source(void *context, Value signal) {
    (void)context;
    return value_field(signal, 0);
}

static bool new_signal(NativeCall *call) {
    Value initial = value_share(call->args[0]);
    call->result = heap_object(&call->vm->heap, OBJECT_CELL, 0, &initial, 1);
    return true;
}

static bool read_signal(NativeCall *call) {
    call->result = reactor_read(call->context, signal_source, NULL, call->args[0]);
    return true;
}

static bool write_signal(NativeCall *call) {
    if (!value_is(call->args[0], OBJECT_CELL)) return vm_fail(call->vm, E4014, "not a signal");
    value_object(call->args[0])->items[0] = value_share(call->args[1]);
    ((Reactor *)call->context)->is_stale = true;
    return true;
}

/* A constant is evaluated, and a render runs, with no owner. Only bad bytecode calls from there. */
static Watcher *add_owned(NativeCall *call, WatcherKind kind, Value closure) {
    Reactor *reactor = call->context;
    if (!reactor->owner) reactor_fail(reactor, closure, "this cannot run here");
    Watcher *watcher =
        reactor->has_failed ? NULL : add_watcher(reactor, reactor->owner, kind, closure);
    return reactor->has_failed ? NULL : watcher;
}

static void track_for(Reactor *reactor, Watcher *owner, Watcher *listener) {
    LIST_PUSH(reactor->interrupted, (Tracking){reactor->owner, reactor->listener});
    reactor->owner = owner;
    reactor->listener = listener;
}

static bool begin_effect(NativeCall *call) {
    Watcher *effect = add_owned(call, WATCHER_EFFECT, call->args[0]);
    if (effect) track_for(call->context, effect, effect);
    return effect != NULL;
}

static bool pause_tracking(NativeCall *call) {
    Reactor *reactor = call->context;
    track_for(reactor, reactor->owner, NULL);
    return true;
}

static bool resume_tracking(NativeCall *call) {
    Reactor *reactor = call->context;
    if (!reactor->interrupted.count) return true;
    Tracking outer = LIST_POP(reactor->interrupted);
    reactor->owner = outer.owner;
    reactor->listener = outer.listener;
    return true;
}

static bool after(NativeCall *call) {
    enum { TIMER_LIMIT = 1000 };
    Reactor *reactor = call->context;
    if (reactor->timers.count == TIMER_LIMIT)
        return vm_fail(call->vm, E4014, "more than %d timers are waiting", TIMER_LIMIT);
    Watcher *timer = add_owned(call, WATCHER_TIMER, call->args[1]);
    if (!timer) return false;
    /* Never at once, so that one which sets itself again lets time go on. */
    timer->due = reactor->now + fmax((double)value_int(value_field(call->args[0], 0)), 1);
    LIST_PUSH(reactor->timers, timer);
    return true;
}

void reactor_init(Reactor *reactor, Vm *vm) {
    static const BuiltinBinding BINDINGS[] = {
        {BUILTIN_NEW_SIGNAL, new_signal},
        {BUILTIN_READ_SIGNAL, read_signal},
        {BUILTIN_WRITE_SIGNAL, write_signal},
        {BUILTIN_BEGIN_EFFECT, begin_effect},
        {BUILTIN_PAUSE_TRACKING, pause_tracking},
        {BUILTIN_RESUME_TRACKING, resume_tracking},
        {BUILTIN_AFTER, after},
    };
    *reactor = (Reactor){.vm = vm, .fiber = fiber_create(vm), .fuel = REACTION_BUDGET};
    vm_add_root(vm, (Root){.owner = reactor, .list = &reactor->held});
    system_builtins_bind(vm, BINDINGS, COUNT_OF(BINDINGS), reactor);
    reactor->root = watcher_create(reactor, NULL, NULL);
}

void reactor_destroy(Reactor *reactor) {
    free_watcher(reactor->root);
    system_builtins_unbind(reactor->vm, reactor);
    vm_remove_roots(reactor->vm, reactor);
    fiber_destroy(reactor->vm, reactor->fiber);
    LIST_FREE(reactor->interrupted);
    LIST_FREE(reactor->timers);
    LIST_FREE(reactor->held);
    LIST_FREE(reactor->free_slots);
}
