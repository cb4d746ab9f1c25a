/* One timing of a game's actors: who moves after whom. With a route, it reproduces a deadlock. */
#pragma once

#include "actor/troupe.h"

/* What parts a route's text from its schedule's. */
#define SCHEDULE_MARK '+'

/* Their values are how they are spelt. */
typedef enum {
    MOVE_ORDER = 's', /* The story gives its next order. */
    MOVE_RUN = 'r',   /* An actor gets through their actions, and then the deed after those. */
    MOVE_BEGIN = 'b', /* Their task begins, so a request for it is no longer one with it. */
    MOVE_TALK = 't',
    MOVE_TOUCH = 'u',
} MoveKind;

typedef struct {
    MoveKind kind;
    uint32_t actor;
    uint32_t outcome; /* Of a draw. */
} Move;

typedef LIST(Move) Schedule;

/* Such as `s.s.r0.r1-2`. */
void schedule_format(const Schedule *schedule, Buffer *out);
bool schedule_parse(Str text, Schedule *schedule);

/* Makes any move but the story's. False if the rules do not allow it now. */
bool troupe_make_move(Troupe *troupe, Move move);
