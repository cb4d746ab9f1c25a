/* One playthrough: the story's fiber, the screen that its renders have made, and the route taken.
 * It draws nothing and knows no clock. */
#pragma once

#include "base/random.h"
#include "story/runtime.h"
#include "story/step.h"

typedef enum {
    STORY_AT_LINE,
    STORY_AT_CHOICE,
    STORY_ENDED,  /* `result` is what the entry returned. */
    STORY_FAILED, /* The Vm's fault says why. */
} StoryStatus;

/* One thing that the player or chance decided. */
typedef struct {
    uint32_t site;
    Value answer;
} Decision;

/* Enough to reach the current step again: nothing else that happened is free to differ. */
typedef struct {
    const Entry *entry;
    Value arguments; /* A tuple. */
    LIST(Decision) decisions;
    uint32_t site, visits; /* The step, and how often it has been shown since the last decision. */
} Route;

typedef struct {
    Value label;
    Value answer;
    bool is_enabled; /* False for a row that the render added with `disabled_arm`. */
} MenuRow;

typedef enum { MENU_TOP, MENU_MIDDLE, MENU_BOTTOM } MenuAlign;

/* Everything here describes the current step, and stays valid and rooted until the next. */
typedef struct {
    Runtime *runtime;
    StoryStatus status;
    const Site *site;
    Step step;
    LIST(MenuRow) menu;
    MenuAlign menu_align;
    Route route;
    uint64_t steps_shown;
    /* Rooted together. */
    Value screen, previous_screen, result;

    Fiber *fiber;
    Random random;
    ValueList kept; /* Whatever in the route is an object. */
    struct SiteVisits *visits;
} Story;

typedef struct {
    const Entry *entry;
    Value arguments; /* A tuple of the entry's shape. */
    uint64_t seed;
} StoryDesc;

/* The entry of that name. Without one: the entry named `Main`, or the only one. NULL if none. */
const Entry *story_find_entry(const Program *program, const char *name);

/* Gives the story variables their initial values and runs to the first step. A Runtime has one
 * set of story variables, so it can run one Story at a time. */
Story *story_create(Runtime *runtime, const StoryDesc *desc);
void story_destroy(Story *story);

/* Moves on from a line. */
void story_advance(Story *story);
/* Picks an enabled row of the menu. */
void story_choose(Story *story, uint32_t row);
