/* The actors in the game loop: their lines and sounds, and the steps that wait for them. */
#pragma once

#include "actor/company.h"
#include "player/performance.h"

typedef struct Player Player;

/* What tasks are given for a step that nobody is really reading. */
enum { STEP_READING_TICKS = 2 * FIELD_TICKS_PER_SECOND };

/* How long a `mes` stays up. `voice` gets its recording's path, or nothing. */
uint32_t line_ticks(Assets *assets, Runtime *runtime, Value text, Str *voice);
uint32_t sound_ticks(Assets *assets, Locale *locale, Value sound);

void acting_init(Player *player);
/* Follows field_play_enter. */
void acting_enter(Player *player, Entrance entrance, bool follows_on);
/* False if the game has stopped on a fault. */
bool acting_tick(Player *player);
/* Runs what has been requested to its end, unheard, or for so many ticks. At a wait, it stops as
 * that returns. */
void acting_hurry(Player *player, uint32_t ticks);
/* How many can be run within a frame. */
uint32_t acting_frame_ticks(const Player *player);
/* Whether the story is at a `req_wait` or a `join()` that has yet to return. */
bool acting_holds_story(Player *player);
