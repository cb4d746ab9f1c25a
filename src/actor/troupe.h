/* What each actor has been asked to do, and the rules of requests. It knows no time: the player's
 * ticks, a replayed schedule and the checker's search all move it through these functions. */
#pragma once

#include "actor/repertoire.h"
#include "base/random.h"

/* A task that is waiting or under way. */
typedef struct {
    uint32_t deed;    /* The one that it is doing, or does next. */
    uint32_t ticks;   /* Left of that action; 0 until it has begun it. */
    uint32_t ticket;  /* Tells it from the actor's other errands, past and present. */
    uint32_t awaited; /* The ticket that its `req_wait` is waiting for, or 0. */
    uint32_t below;   /* The actor's next errand, or 0. */
    uint8_t level;
    bool has_begun;
} Errand;

typedef struct {
    bool joins;
    uint32_t actor, ticket; /* Of a `req_wait`. */
} StoryWait;

typedef struct {
    Repertoire *repertoire;
    /* By actor: the errand that runs, or 0. The rest are below it by level, and then by age. */
    uint32_t *tops;
    LIST(Errand) errands; /* The first is not used. */
    uint32_t spare;       /* Errands that are over, linked by `below`. */
    uint32_t last_ticket;
    uint32_t requested; /* How many errands are not idle ones. */
    StoryWait story;
} Troupe;

void troupe_init(Troupe *troupe, Repertoire *repertoire);
void troupe_destroy(Troupe *troupe);
/* These two leave `tops` to the caller. */
void troupe_forget(Troupe *troupe);
void troupe_copy_errands(const Troupe *from, Troupe *to);
/* Puts an errand below another of the actor's, or on top if that is 0. Returns its number. */
uint32_t troupe_insert(Troupe *troupe, uint32_t actor, uint32_t above, Errand errand);

/* These fail with a fault in the Vm. They may move `errands`. */

/* Begins a game, in which everyone is idle. */
bool troupe_start(Troupe *troupe);
/* Gives the errand's ticket, or 0. */
uint32_t troupe_request(Troupe *troupe, Job job);
bool troupe_obey(Troupe *troupe, Order order);
/* Has an actor who can move do their next deed, in no time. */
bool troupe_step(Troupe *troupe, uint32_t actor, uint32_t outcome);

/* From 1 for the errand that runs; 0 once it is over. */
uint32_t troupe_position(const Troupe *troupe, uint32_t actor, uint32_t ticket);
/* These two also end a wait that is over. */
bool troupe_errand_waits(Troupe *troupe, uint32_t actor, Errand *errand);
bool troupe_story_waits(Troupe *troupe);
/* While the story waits, an idle task stops short of a request, or `join` might never return. */
bool troupe_can_move(Troupe *troupe, uint32_t actor);
/* Whether there are requested tasks, and none of them can move. */
bool troupe_is_stuck(Troupe *troupe);

/* Whether the story would still be waiting after far more deeds than any task that ends has. */
bool troupe_runs_for_ever(const Troupe *troupe);
/* Lets whoever can go on do so, in no time, but for idlers. Only the lasting waits are left. */
void troupe_run_down(Troupe *troupe, Random *random);

/* NULL if they have nothing to do. */
static inline Errand *troupe_top(const Troupe *troupe, uint32_t actor) {
    return troupe->tops[actor] ? &troupe->errands.items[troupe->tops[actor]] : NULL;
}

static inline const Deed *errand_deed(const Troupe *troupe, const Errand *errand) {
    return &troupe->repertoire->deeds.items[errand->deed];
}

#define EACH_ERRAND(errand, troupe, actor)                                                         \
    for (Errand *errand = troupe_top(troupe, actor); errand;                                       \
         errand = errand->below ? &(troupe)->errands.items[errand->below] : NULL)

/* troupe_describe.c */

/* E8201, with a note for each who waits. `story` is where the story does, or empty. The troupe
 * is of no further use. */
Diagnostic *troupe_report_deadlock(Troupe *troupe, Diagnostics *diags, Span story);
/* A line for each errand of the first few busy actors. */
void troupe_describe(Troupe *troupe, Sources *sources, Buffer *out);
