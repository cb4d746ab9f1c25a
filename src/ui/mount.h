/* Turns the `Element` values of std::ui into an element tree, and keeps it in step with them. Each
 * closure becomes a watcher that changes only its own part of the tree. */
#pragma once

#include "ui/ui.h"

/* These two match the enums in std/ui/element.kis. */
typedef enum {
    NODE_COLUMN,
    NODE_ROW,
    NODE_LAYER,
    NODE_EACH,
    NODE_SHOW,
    NODE_EACH_PLACED,
    NODE_SCROLL,
    NODE_TEXT,
    NODE_IMAGE,
    NODE_MESSAGE,
    NODE_GAME_SCREEN,
    NODE_OVER_WINDOW,
    NODE_SIDE_IMAGE,
    NODE_COUNTDOWN,
    NODE_BUTTON,
    NODE_SLIDER,
    NODE_TEXT_INPUT,
    NODE_COUNT,
} NodeKind;

/* clang-format off */
typedef enum {
    MOD_WIDTH, MOD_HEIGHT, MOD_MIN_WIDTH, MOD_MAX_WIDTH, MOD_MIN_HEIGHT, MOD_MAX_HEIGHT,
    MOD_PADDING, MOD_GAP, MOD_ALIGN, MOD_GROW,
    MOD_BACKGROUND, MOD_WINDOW_GLASS, MOD_ACCENT, MOD_OPACITY, MOD_FADE_IN, MOD_FOLLOW,
    MOD_SHIFT, MOD_MAX_LINES, MOD_CLIP, MOD_WAITING_SIGN,
    MOD_FOCUS_ORDER, MOD_NO_FOCUS, MOD_FOCUS_FIRST, MOD_SPATIAL_FOCUS, MOD_MODAL, MOD_FROM_END,
    MOD_ON_INPUT, MOD_ON_BACK, MOD_ON_FOCUS,
} ModifierKind;
/* clang-format on */

/* Runs a component once and mounts its result as the Ui's whole content. With `is_wrapped`, the
 * result is one of the structs, such as `Overlay`, that hold an element. The watchers belong to the
 * Ui's scope, which must be destroyed before the Ui is. */
void mount_component(Ui *ui, Value component, const Value *argument, bool is_wrapped);

/* For mount_list.c. Adds a group that holds what a closure returns: a `Placed` within a layer, and
 * otherwise an `Element`. */
Watcher *mount_slot(Element *parent, Watcher *owner, Value closure, const Value *argument);
/* For mount.c. Keeps a child of `holder` for each item of a list. */
void mount_list(Element *holder, Value items, Value make_item);
