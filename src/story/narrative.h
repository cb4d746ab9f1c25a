/* The running story as a game view sees it, in the values of std/narrative/running.kis. It gives
 * away no story variable. Like any fresh value, each result lasts until bytecode next runs. */
#pragma once

#include "story/session.h"

/* Matches `PlayMode`. */
typedef enum { PLAY_NORMAL, PLAY_AUTO, PLAY_SKIP } PlayMode;

/* Zero it, then set `runtime`. */
typedef struct {
    Runtime *runtime;
    const Story *story;     /* NULL while there is no game. */
    const Session *session; /* Without one, there is no history. */
    /* Counts the steps put on display, so that an `Arm` of an earlier one selects nothing. */
    uint64_t showing;
    PlayMode mode;
    bool is_hidden;      /* By the player, to look at the picture. */
    double time_left_ms; /* INFINITY unless the story is at a timed choice. */
    /* The menu is being walked through on a field, and shows only the row that is in reach. */
    bool is_exploring;
    uint32_t offered_row;
} Narrative;

#define NO_ROW UINT32_MAX

/* Each gives the result of the method of that name. */
Value narrative_line(const Narrative *narrative);
Value narrative_words(const Narrative *narrative);
Value narrative_menu(const Narrative *narrative);
Value narrative_hud(const Narrative *narrative);
Value narrative_history(const Narrative *narrative);
Value narrative_page(const Narrative *narrative);
Value narrative_time_left(const Narrative *narrative);
Value narrative_asked_name(const Narrative *narrative);
Value narrative_hotspot(const Narrative *narrative, Value arm);

/* A property of the logical screen as a whole, such as one of the Hud's. */
Value narrative_screen_property(const Narrative *narrative, Property property);
/* INFINITY unless the story is at a timed choice. Its last row is the one that time picks. */
double narrative_time_limit_ms(const Narrative *narrative);
Value narrative_arm(const Narrative *narrative, uint32_t row);
/* The row of the menu that an `Arm` stands for. False if it is none of this menu's. */
bool narrative_find_arm(const Narrative *narrative, Value arm, uint32_t *row);
/* The `Arm` of an enabled row, counting only those from 0; VALUE_NONE past the last. */
Value narrative_nth_arm(const Narrative *narrative, uint32_t index);
