/* From input events to actions. The interface has the first claim on each event; what it leaves
 * goes to the bindings. */
#pragma once

#include "platform/input.h"
#include "ui/ui.h"

typedef enum {
    ACTION_NONE,
    ACTION_ADVANCE,
    ACTION_HOLD_SKIP,
    ACTION_HIDE_WINDOW,
    ACTION_BACK,
    ACTION_FULLSCREEN,
} Action;

/* A zeroed one has nothing held. */
typedef struct {
    bool is_held[BUTTON_COUNT];
} Controls;

/* The event's position is in design pixels. */
Action controls_take(Controls *controls, Ui *ui, const InputEvent *event);
/* Whether any button that is bound to the action is down. */
bool controls_hold(const Controls *controls, Action action);
