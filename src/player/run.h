/* The ways to drive a Player. Unless it finishes or crashes, each adds the reason to `error`.
 */
#pragma once

#include "player/reload.h"
#include "player/script.h"

/* In a window, in real time, until it is closed. `editing` may be NULL. `advice`, unless it is
 * NULL, follows the reason why there is no window. */
RunStatus window_run(const PlayerDesc *game, Editing *editing, const char *advice, Buffer *error);

typedef struct {
    const Script *script;
    const char *folder; /* For what it writes. */
    bool writes_audio;
    Editing *editing; /* May be NULL. */
} HeadlessDesc;

/* With no display, sound device or clock: the script supplies the input and the time. */
RunStatus headless_run(const PlayerDesc *game, const HeadlessDesc *desc, Buffer *error);

typedef struct {
    const char *path;
    double ms; /* After the step begins; INFINITY for once it has settled. */
} ShotDesc;

/* Saves a picture of the first step. It saves nothing if the step cannot be entered. */
RunStatus shot_run(const PlayerDesc *game, const ShotDesc *desc, Buffer *error);
