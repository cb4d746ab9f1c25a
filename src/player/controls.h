/* From input events to what they do. The topmost mode has the first claim on each event; what it
 * leaves goes to the game's bindings. */
#pragma once

#include "platform/input.h"
#include "vm/heap.h"

typedef struct Player Player;

/* Matches `Action` in std/system/bindings.kis. */
typedef enum {
    ACTION_ADVANCE,
    ACTION_HOLD_SKIP,
    ACTION_TOGGLE_SKIP,
    ACTION_TOGGLE_AUTO,
    ACTION_HIDE_WINDOW,
    ACTION_QUICK_SAVE,
    ACTION_QUICK_LOAD,
    ACTION_BACK,
    ACTION_OPEN,
    ACTION_OPEN_IN_GAME,
    ACTION_ROLL_BACK,
} Action;

/* A zeroed one has nothing held. */
typedef struct {
    bool is_held[BUTTON_COUNT];
    /* A gamepad does not repeat by itself, as a keyboard does. */
    Button repeating;
    double repeats_at;
    bool has_pointer; /* The mouse was used last. */
    float pointer_x, pointer_y;
    bool was_closed; /* The last thing done was to close the window. */
} Controls;

void controls_take(Player *player, const InputEvent *event);
/* Repeats a held direction if it is time to, and returns when it next will be. */
double controls_repeat(Player *player);
/* Whether any button that is bound to the action is down. */
bool controls_hold(const Player *player, Action action);
/* The button as an `Input` of std/system/bindings.kis. */
Value controls_input(Heap *heap, Button button);
/* Tells a mode that has just come to the top where the pointer is. */
void controls_show_pointer(Player *player);
