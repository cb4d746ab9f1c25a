/* One playthrough: the story's fiber, the screen that its renders have made, and the route taken.
 * It draws nothing and knows no clock. */
#pragma once

#include "base/random.h"
#include "story/route.h"
#include "story/runtime.h"
#include "story/step.h"

typedef enum {
    STORY_AT_LINE,
    STORY_AT_CHOICE,
    STORY_ENDED,  /* `result` is what the entry returned. */
    STORY_FAILED, /* The Vm's fault says why. */
} StoryStatus;

typedef struct {
    Value label;
    Value answer;
    Value arm;       /* For arm_hotspot and arm_time_limit_ms. VALUE_NONE in a disabled row. */
    bool is_enabled; /* False for a row that the render added with `disabled_arm`. */
    bool is_timeout; /* Not shown: it is picked when time runs out. Only the last row can be. */
} MenuRow;

typedef enum { MENU_TOP, MENU_MIDDLE, MENU_BOTTOM } MenuAlign;

/* Sites that were visited one after another, and have consecutive numbers. */
typedef struct {
    uint32_t site, count;
} VisitRun;

/* Answers a draw in place of chance, with an outcome of at most `last`. False if it cannot. */
typedef bool DrawOracle(void *context, uint32_t site, uint64_t last, uint64_t *outcome);

/* Everything here describes the current step, and stays valid and rooted until the next. */
typedef struct {
    Runtime *runtime;
    StoryStatus status;
    const Site *site;
    Step step;
    LIST(MenuRow) menu;
    MenuAlign menu_align;
    ValueList orders; /* What it has told its actors since the last step. */
    Route route;
    uint64_t steps_shown;
    /* The story is over but for staging that no step has shown. This step, which has no words and
     * is not counted, shows it: advance once its timeline ends. */
    bool is_passing;
    /* Rooted together. `unrendered` is what the step's own render was given. */
    Value screen, previous_screen, unrendered, result;

    Fiber *fiber;
    Random random;
    const Route *guide;
    DrawOracle *oracle;
    void *oracle_context;
    Diagnostics *render_faults;
    bool has_strayed, is_played;
    uint64_t first_drawn; /* No render runs before this step's. */
    /* Every visit so far. Those since the last decision begin at `trail_start`, and `visits`
     * counts them by site. */
    LIST(VisitRun) trail;
    uint32_t trail_start, epoch;
    struct SiteVisits *visits;
} Story;

typedef struct {
    const Entry *entry;
    Value arguments; /* A tuple of the entry's shape. */
    uint64_t seed;
    /* A route to follow, instead of the first two. Its draws are used until they run out. It must
     * outlive the story. */
    const Route *guide;
    bool skips_renders; /* For whoever needs the story alone: the screen then stays empty. */
    /* As for a player: it runs on through passing steps, reads meta fields and keeps its orders.
     * Otherwise it stops at every step, and a read is as random as a draw. */
    bool is_played;
    uint64_t first_drawn; /* The same until this step, counted from 1. */
    DrawOracle *oracle;   /* If it fails, the story has strayed. */
    void *oracle_context;
    /* If given, a render that fails is reported here and changes nothing, as the checker has it.
     * Otherwise the story fails with it. */
    Diagnostics *render_faults;
} StoryDesc;

/* The entry of that name. Without one: the entry named `Main`, or the only one. NULL if none. */
const Entry *story_find_entry(const Program *program, const char *name);

/* Gives the story variables their initial values and runs to the first step. A Runtime has one
 * set of story variables, so it can run one Story at a time. */
Story *story_create(Runtime *runtime, const StoryDesc *desc);
/* Runs nothing and leaves the story variables alone: follow it with story_return or story_run. */
Story *story_create_empty(Runtime *runtime, const StoryDesc *desc);
void story_destroy(Story *story);

static inline bool story_is_at_step(const Story *story) {
    return story->status == STORY_AT_LINE || story->status == STORY_AT_CHOICE;
}

/* This step has no words, and is none to the player: advance once the actors let the story go on.
 */
static inline bool story_awaits_actors(const Story *story) {
    return story->status == STORY_AT_LINE && !story->is_passing && story->site->waits;
}

/* Runs a fiber that is ready as far as its next step. */
void story_run(Story *story);

/* Moves on from a line. */
void story_advance(Story *story);
/* Picks an enabled row of the menu. */
void story_choose(Story *story, uint32_t row);

enum { MARK_VARIABLES, MARK_SCREEN, MARK_PREVIOUS_SCREEN, MARK_UNRENDERED, MARK_VALUE_COUNT };

/* A step to come back to. Zero it at first, keep `values` rooted, and free `fiber` at last. */
typedef struct {
    Value values[MARK_VALUE_COUNT];
    Buffer fiber;
    Random random;
    uint64_t steps_shown;
    uint32_t decisions;                       /* How many the route had. */
    uint32_t runs, last_run_count, first_run; /* Of the trail. */
} StoryMark;

/* False unless the story is at a step, other than a passing one, whose state can be stored. */
bool story_mark(Story *story, StoryMark *mark);
/* Goes back to an earlier step of this playthrough, running no bytecode. It fails only on a mark
 * that story_mark did not make, and then so has the story. */
bool story_return(Story *story, const StoryMark *mark);

typedef enum {
    GUIDE_ONWARD,  /* It moved to the next step. */
    GUIDE_ARRIVED, /* It did not move: this is where the route ends, be it in a fault. */
    GUIDE_LOST,    /* The route does not fit this game. */
} GuideStatus;

bool story_has_arrived(const Story *story);
/* Decides as story_follow does, but does not move. At a choice, it gives the row to pick. */
GuideStatus story_look_onward(const Story *story, uint32_t *row);
/* Takes one step along the guide. */
GuideStatus story_follow(Story *story);
