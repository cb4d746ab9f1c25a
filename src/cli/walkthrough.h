/* A route as instructions for a person. */
#pragma once

#include "cli/game.h"

typedef enum { TURN_START, TURN_CHOICE, TURN_DRAW, TURN_ARRIVAL } TurnKind;

typedef struct {
    TurnKind kind;
    Span span;
    uint32_t site;     /* Of any but the start. */
    const char *words; /* Such as `choose 2, "Climb the tower"`. */
} Turn;

typedef struct {
    LIST(Turn) turns;
    IndexList shown; /* The site of each step, in order. */
} Walkthrough;

/* The route must fit the game. */
Walkthrough walk_through(Game *game, const Route *route, Arena *arena);
