/* Private: what the parts of a Player ask of each other. */
#pragma once

#include "player/player.h"

enum { SILENCE_FADE_MS = 400 };

/* player.c */
/* Shows what has gone wrong, in English, under a summary if the game is in Japanese. */
void player_complain(Player *player, const char *japanese, const char *details);
void player_toggle_fullscreen(Player *player);
/* Stops the game on the Vm's fault. */
void player_report_fault(Player *player);
void player_crash(Player *player, const Diagnostic *failure);
/* Fills `frame` as the step is now. */
void player_sample_frame(Player *player);

/* play.c: the story's side of the game loop. */
void play_serve(Player *player, Request request);
/* Whether the game is the topmost mode, and nothing modal stands in it. */
bool play_has_input(const Player *player);
void play_pass_time(Player *player, double elapsed_ms);
/* Does what skipping, auto mode or a time limit has made due. Returns the milliseconds until it
 * next has anything to do, which is 0 if it did something. */
double play_act(Player *player);

/* moment.c: what the game's own elements show. */
void moment_enter_step(Player *player, bool follows_on);
/* Returns the milliseconds until that next changes by itself. */
double moment_update(Player *player);

/* catch_up.c: for a SessionLead, with the Player as its context. */
void catch_up_pass_step(void *context, uint32_t row);

/* saving.c */
int64_t saving_time_ms(const Player *player);
/* Gets the picture for a save ready, once the step is at rest. */
void saving_prepare(Player *player);
/* Tells the player if it fails. */
bool saving_save(Player *player, Slot slot);
void saving_autosave(Player *player);

/* hearing.c: the system's sounds, and reading aloud. */
void hearing_connect(SystemDevices *devices);
/* For a UiContext, with the Player as its context. */
void hearing_play_sound(void *context, Value sound);
void hearing_announce(void *context, const Element *control);
/* Follows the volumes, and whether there is a game. */
void hearing_update(Player *player);
void hearing_read_step(Player *player);
void hearing_read_line(Player *player, Value who, Value text);
