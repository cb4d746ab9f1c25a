/* The minigame of the step on display. It is live state: nothing of it is saved, so it starts over
 * whenever its step is entered. Without one, each of these does nothing. */
#pragma once

#include "draw/scene.h"
#include "player/player.h"

typedef struct Minigame Minigame;

void minigame_enter(Player *player);
void minigame_leave(Player *player);

/* Whether a press is the minigame's. Otherwise it is left to the interface and the bindings. */
bool minigame_take(Player *player, Ui *ui, const InputEvent *event);
/* While the game is the topmost mode. */
void minigame_pass_time(Player *player, double elapsed_ms);
/* Runs the ticks that are due, and returns the milliseconds until the next. That is 0 once it has
 * ended, and `row` is then the row of the story's menu to pick. */
double minigame_act(Player *player, uint32_t *row);

void minigame_paint(const Minigame *game, Canvas *canvas, const Scene *scene);
/* minigame_paint.c. Draws a list of `Sprite`s. */
void paint_sprites(Value sprites, Locale *locale, Canvas *canvas, const Scene *scene);
