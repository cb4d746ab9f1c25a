/* The actors of `butai play`. Their ticks take no real time, and their lines are printed. */
#pragma once

#include "cli/game.h"
#include "story/session.h"

typedef struct PlayActors PlayActors;

typedef struct {
    Game *game;
    Session *session;  /* May be NULL. */
    const char *route; /* May be NULL. If it has a schedule, that decides who moves. */
    bool is_loaded, as_json, prints_lines, lists_events;
} PlayActorsDesc;

/* Gives NULL for a game without tasks, and the functions below accept that. */
ExitStatus play_actors_create(const PlayActorsDesc *desc, PlayActors **created);
void play_actors_destroy(PlayActors *actors);

/* For each step that the story gets to, and for its end. If it waits there, this runs the event. */
ExitStatus play_actors_enter(PlayActors *actors, const Story *story);
/* Gives whatever runs meanwhile the time that a step takes to read. */
ExitStatus play_actors_linger(PlayActors *actors);
/* Fails if a schedule has not been used up. */
ExitStatus play_actors_finish(const PlayActors *actors);
