/* A game's actors, and all that their tasks can do. A task sees nothing but chance, so it is run
 * once, down every outcome, and becomes a graph of deeds. The player and the checker both walk that
 * graph, and a task under way is only a place in it. */
#pragma once

#include "actor/orders.h"
#include "base/digraph.h"
#include "base/map.h"
#include "field/space.h"
#include "vm/vm.h"

enum { TALK_LEVEL = 1, TOUCH_LEVEL = 2, LEVEL_COUNT = 8, IDLE_LEVEL = LEVEL_COUNT };
enum { TICKS_PER_HOUR = 216000 };
enum { TASK_DEED_LIMIT = 100000, GAME_DEED_LIMIT = 1000000 };

#define NO_ACTOR UINT32_MAX
#define MYSELF (UINT32_MAX - 1)

/* The fields and variants of std/actor.kis. */
enum {
    ACTOR_MARK,
    ACTOR_NAME,
    ACTOR_BODY,
    ACTOR_IDLE,
    ACTOR_ON_TALK,
    ACTOR_ON_TOUCH,
    ACTOR_PAPER,
    ACTOR_INK,
    ACTOR_FIELDS
};
enum { BODY_NOBODY, BODY_WALKER, BODY_PLAYER, BODY_PARTY, BODY_MYSELF };

typedef enum {
    DEED_REQUEST,
    DEED_REQUEST_AND_WAIT,
    /* Actions, which take time. */
    DEED_WAIT,
    DEED_MOVE,
    DEED_WARP,
    DEED_GLIDE,
    DEED_TURN,
    DEED_FACE,
    DEED_HOP,
    DEED_POSE,
    DEED_PLAY_SOUND,
    DEED_START_SOUND,
    DEED_SAY,
    /* These are not in std. */
    DEED_DRAW,
    DEED_END,
} DeedKind;

/* A task, as a function, that is asked of an actor. */
typedef struct {
    uint32_t actor, level, task;
} Job;

typedef struct {
    OrderTag tag;
    Job job; /* Of a request. */
} Order;

typedef struct {
    DeedKind kind;
    uint32_t ticks; /* Of a draw: how many outcomes it has. */
    uint32_t next;  /* Of a draw: where they begin in `branches`. */
    bool has_offset;
    Vec3 offset;   /* Of a glide: for each tick. */
    Job job;       /* Of a request. An action's `actor` is its target, or NO_ACTOR. */
    uint32_t task; /* That it is part of. */
    Value subject;
    Span span;
} Deed;

/* Its deeds are consecutive, and in the same order in any build that has the same task. */
typedef struct {
    uint32_t first, count;
} Task;

typedef struct {
    Vm *vm;
    ValueList actors;
    uint32_t *by_name; /* The actors, in the order of their names' hashes. */
    Value twin;        /* An actor that has the name of another, or VALUE_NONE. */
    LIST(Deed) deeds;
    IndexList branches;
    ValueList subjects;  /* Only to root them. */
    Map tasks, outlines; /* By function. The second is for saves. */
} Repertoire;

bool program_has_tasks(const Program *program);
/* It finds the actors among the program's constants, and must stay where it is. */
void repertoire_init(Repertoire *repertoire, Vm *vm);
void repertoire_destroy(Repertoire *repertoire);

/* By the hash of their name. NO_ACTOR if there is none. */
uint32_t repertoire_find_actor(const Repertoire *repertoire, uint64_t name);

/* These three fail with a fault in the Vm. */

bool repertoire_read_order(const Repertoire *repertoire, Value value, Order *order);
/* From the first three fields of a record. Only a task may name MYSELF. */
bool repertoire_read_job(const Repertoire *repertoire, Value request, bool in_task, Job *job);
/* The first time, this runs bytecode and `deeds` moves. */
bool repertoire_task(Repertoire *repertoire, uint32_t function, Task *task);

/* The arcs between a task's deeds, which are counted from its first. Free them. */
ArcList task_arcs(const Repertoire *repertoire, Task task);

/* False if they have no such task. `field` is ACTOR_IDLE, ACTOR_ON_TALK or ACTOR_ON_TOUCH. */
static inline bool actor_habit(const Repertoire *repertoire, uint32_t actor, uint32_t field,
                               Job *job) {
    Value task = value_field(repertoire->actors.items[actor], field);
    uint32_t level = field == ACTOR_IDLE      ? IDLE_LEVEL
                     : field == ACTOR_ON_TALK ? TALK_LEVEL
                                              : TOUCH_LEVEL;
    *job = (Job){actor, level, (uint32_t)value_int(value_field(task, 0))};
    return value_is_some(task);
}

static inline Value actor_name(const Repertoire *repertoire, uint32_t actor) {
    return value_field(repertoire->actors.items[actor], ACTOR_NAME);
}

static inline bool deed_is_request(const Deed *deed) {
    return deed->kind <= DEED_REQUEST_AND_WAIT;
}

static inline bool deed_is_action(const Deed *deed) {
    return deed->kind >= DEED_WAIT && deed->kind < DEED_DRAW;
}

static inline bool deed_has_target(const Deed *deed) {
    return deed->kind == DEED_MOVE || deed->kind == DEED_WARP || deed->kind == DEED_TURN;
}

/* Its job, when it is `actor` who does the deed. */
static inline Job deed_job(const Deed *deed, uint32_t actor) {
    Job job = deed->job;
    if (job.actor == MYSELF) job.actor = actor;
    return job;
}

static inline uint32_t deed_outcomes(const Deed *deed) {
    return deed->kind == DEED_DRAW ? deed->ticks : deed->kind != DEED_END;
}

static inline uint32_t deed_after(const Repertoire *repertoire, const Deed *deed,
                                  uint32_t outcome) {
    return deed->kind == DEED_DRAW ? repertoire->branches.items[deed->next + outcome] : deed->next;
}

/* MYSELF, an index, or NO_ACTOR for any value that is no declared actor. */
uint32_t repertoire_actor_of(const Repertoire *repertoire, Value value);
bool value_is_actor(Value value);
