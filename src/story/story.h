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
    const Route *guide;
    bool has_strayed, skips_renders;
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

typedef enum {
    GUIDE_ONWARD,  /* It moved to the next step. */
    GUIDE_ARRIVED, /* It did not move: this is where the route ends, be it in a fault. */
    GUIDE_LOST,    /* The route does not fit this game. */
} GuideStatus;

bool story_has_arrived(const Story *story);
/* Takes one step along the guide. */
GuideStatus story_follow(Story *story);
