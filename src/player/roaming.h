/* The field in the game loop: its fixed ticks, and the player's walk through an `explore!` step. */
#pragma once

#include "platform/input.h"
#include "player/acting.h"

/* A row of the menu, while it is being walked to rather than shown, or an actor with a talk task.
 */
typedef struct {
    uint32_t row, actor; /* One is NO_ROW, or the other NO_ACTOR. */
    Value trigger;
    bool was_met;
} Lure;

/* Zero it, then call roaming_init. */
typedef struct {
    FieldPlay field;
    Company company;
    bool is_hurrying;
    Timeline *passed;     /* Of the last step that was caught up with, until one is shown. */
    uint64_t ticks;       /* Of this step. */
    uint64_t next_survey; /* The tick at which to see again that every arm can be walked to. */
    LIST(Lure) lures;
    const Lure *bound_for; /* What the player clicked on. */
    const Lure *offered;
    uint32_t tapped; /* Controls pressed since the last tick, a bit each. */
    bool has_fired;
} Roaming;

void roaming_init(Player *player);
void roaming_destroy(Roaming *roaming);
/* Call it once the step has its timeline. */
void roaming_enter(Player *player, Entrance entrance, bool follows_on);
/* Carries out what is left of a step that has been finished. With `at_once`, every walk ends. */
void roaming_finish(Player *player, bool at_once);
/* Runs the ticks that are due on the step's clock. */
void roaming_update(Player *player);
/* Fills in the field of a frame that was just sampled. */
void roaming_show(Player *player, StageFrame *frame);
/* How long it is until a tick may change the picture. */
double roaming_still_ms(Player *player);

/* These two return whether the exploration has a use for the input. */
bool roaming_press(Player *player, const InputEvent *event);
bool roaming_click(Player *player);
