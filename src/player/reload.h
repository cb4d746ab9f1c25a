/* Moving a game that is being played into another build of it. The step goes across in a save, so
 * whatever survives a patch survives a reload. Nothing here knows how builds are made. */
#pragma once

#include "player/player.h"

/* What a run asks of whoever follows the author's edits. A built game has none. */
typedef struct Editing {
    /* `wake` may be NULL. Until `end`, any thread may call it to have `follow` called. */
    void (*begin)(struct Editing *editing, void (*wake)(void));
    /* It may replace the player. Returns the milliseconds until it should be called again, or
     * INFINITY. `now_ms` is any steady clock; INFINITY waits for nothing. */
    double (*follow)(struct Editing *editing, Player **player, double now_ms);
    void (*end)(struct Editing *editing);
    Diagnostics *diags; /* Of the build that is being played. */
} Editing;

/* The step that the author was on before an edit took it away. While the story is not moved, the
 * next build is given that step again. Zero it at first, and free `save` at last. */
typedef struct {
    Buffer save;
    bool is_lost;
    uint64_t revision; /* Of the session, as the reload left it. */
} Bookmark;

typedef struct {
    Runtime *runtime;
    Diagnostics *diags;
    Bookmark *bookmark;
    bool keeps_files; /* No file in the asset folder has changed. */
    bool keeps_music; /* No audio has. */
} ReloadDesc;

/* False for the moment between a story's last step and its end, which no save can hold. */
bool player_can_reload(const Player *player);
/* Replaces the player, whose window, GPU and sound device go to the new one. False if the new build
 * faults before it has anything to show: then its diagnostics say why, and the old one plays on. */
bool player_reload(Player **player, const ReloadDesc *desc);
/* Keeps the first of these errors over the game, whenever no other notice is there. With NULL, or
 * no errors, it is that of a file which could not be loaded, if any. */
void player_show_errors(Player *player, const Diagnostics *errors, bool are_new);
