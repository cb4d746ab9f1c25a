/* The actors in play: their tasks run a tick at a time, and their actions move a field's walkers.
 * An action is given its length as it begins, which is why each one finishes. */
#pragma once

#include "actor/troupe.h"
#include "base/random.h"
#include "stage/field_play.h"

/* What only the game around them can do. Each gives how many ticks that lasts. */
typedef struct {
    uint32_t (*say)(void *context, uint32_t actor, const Deed *deed);
    uint32_t (*play_sound)(void *context, Value sound);
    void *context;
} CompanyHost;

typedef struct {
    uint32_t member; /* Of the field, plus one; 0 if they have no body on it. */
    uint32_t ticket; /* Of the errand that had the last tick. */
    bool is_walking;
    bool is_absent; /* They are bound to a body that is not there, so they do not idle. */
    bool is_touched;
} Performer;

typedef struct {
    Repertoire repertoire;
    Troupe troupe;
    Performer *performers; /* By actor. */
    FieldPlay *field;
    CompanyHost host;
    Random random;
    /* Whom the player has gone up to through an arm of `explore!`. They do not wander off. */
    OwnerId addressed;
    bool has_strays; /* Someone may be where they could not have walked to. */
} Company;

/* It must stay where it is. */
void company_init(Company *company, FieldPlay *field, CompanyHost host);
void company_destroy(Company *company);

/* These fail with a fault in the Vm. */

typedef struct {
    const ValueList *orders;
    bool follows_on; /* From the last step. Otherwise everyone starts afresh, */
    uint64_t seed;
    Str live; /* or as company_write left them, which is after the orders. */
} CompanyEntrance;

/* Follows field_play_enter. */
bool company_enter(Company *company, const CompanyEntrance *entrance);
bool company_start(Company *company, uint64_t seed);
/* Follows field_play_tick. */
bool company_tick(Company *company);

/* How many ticks are sure to show nothing new, or UINT32_MAX if ticks would change nothing. */
uint32_t company_quiet_ticks(Company *company);
/* Requests the actor's ACTOR_ON_TALK or ACTOR_ON_TOUCH task, if they have one. */
bool company_prompt(Company *company, uint32_t actor, uint32_t habit);
/* Prompts whoever has just come into contact with the player. */
bool company_feel(Company *company, const Member *player);
/* Ends the lines that are being said. False if there are none. */
bool company_dismiss_lines(Company *company);
/* For a line of this many bytes of UTF-8, of which scripts that are slower to read take more. */
static inline uint32_t reading_ticks(size_t size) {
    return (uint32_t)(70 + 3 * MIN(size, 1000));
}

/* NULL unless they are standing on the field. */
static inline Member *company_member(const Company *company, uint32_t actor) {
    uint32_t number = company->performers[actor].member;
    Member *member = number ? &company->field->members.items[number - 1] : NULL;
    return member && member->is_placed ? member : NULL;
}

/* The action that they are in the middle of, or NULL. */
static inline const Deed *company_action(const Company *company, uint32_t actor) {
    const Errand *top = troupe_top(&company->troupe, actor);
    bool rests =
        top && top->level == IDLE_LEVEL && company->performers[actor].ticket != top->ticket;
    return top && top->ticks && !rests ? errand_deed(&company->troupe, top) : NULL;
}

/* actions.c */
/* Returns how many ticks it takes. */
uint32_t company_begin_action(Company *company, uint32_t actor, const Deed *deed);
/* Follows field_play_show, and gives its figures their poses and hops. */
void company_show(const Company *company, double lag);

/* company_save.c. The bytes hold the field's live state too, and are untrusted. */
/* The context is the Company. */
void company_write(void *context, Buffer *out);
/* Follows field_play_enter and company_start. False if everyone is left idle. */
bool company_read(Company *company, Str bytes);
