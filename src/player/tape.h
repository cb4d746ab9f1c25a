/* The input of minigames, tick by tick, in a file. A take is one run of one minigame. */
#pragma once

#include "base/list.h"
#include "platform/input.h"

/* A button that is pressed is held too. */
typedef enum { BUTTON_UP, BUTTON_HELD, BUTTON_PRESSED } ButtonState;

/* All that a minigame is given on one tick. */
typedef struct {
    int32_t x, y;
    uint8_t buttons[BUTTON_COUNT];
} TickInput;

/* Ticks in a row that have the same input. */
typedef struct {
    uint32_t ticks;
    Str input; /* Encoded. */
} TapeRun;

typedef struct {
    Str id;
    LIST(TapeRun) runs;
    bool is_used;
} TapeTake;

typedef LIST(TapeTake) TapeTakeList;

/* A zeroed one records and replays nothing. */
typedef struct Tape {
    TapeTakeList replayed, recorded;
    const char *record_path;
    /* The take that is being replayed, if any, and how far. */
    const TapeTake *take;
    uint32_t run, tick;
    Buffer scratch;
    Arena arena;
} Tape;

/* Either path may be NULL. On failure the reason is added to `error`. Close it either way. */
bool tape_open(Tape *tape, const char *replay_path, const char *record_path, Buffer *error);
void tape_close(Tape *tape);

/* Replays the first take of that minigame that has not been used yet. */
void tape_begin_take(Tape *tape, Str id);
/* Replaces the input while the replayed take lasts, and records it. */
void tape_tick(Tape *tape, TickInput *input);
/* Writes all that has been recorded. On failure the reason is added to `error`. */
bool tape_save(Tape *tape, Buffer *error);
