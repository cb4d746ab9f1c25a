/* The running story as a game view sees it: what to show, and what the player may do about it.
 * It gives away no story variable. Values stay valid until the story next moves.
 *
 * Commands only leave a request, which the game loop takes up. So a handler may give one in the
 * middle of a tree walk, and a builtin, which must not run bytecode, may give one too. */
#pragma once

#include "story/story.h"

/* Each is an Option. Without `who` it is narration. */
typedef struct {
    Value who, text, voice;
} NarrativeLine;

/* Names one arm of one showing of a choice, so that a stale one selects nothing. Zero is none. */
typedef uint64_t Arm;

typedef struct {
    Value text;
    Arm arm; /* Zero for a disabled row. */
} MenuArm;

typedef struct {
    uint32_t count; /* Of rows; narrative_menu_arm gives each. */
    MenuAlign align;
    NarrativeLine line; /* Shown along with the menu. */
} NarrativeMenu;

/* As on the logical screen: where the step's fades will end. */
typedef struct {
    bool shows_text_window, shows_quick_menu;
    Value side_image; /* An asset, or VALUE_NONE. */
} HudState;

typedef enum { PLAY_NORMAL, PLAY_SKIP } PlayMode;
typedef enum { REQUEST_NONE, REQUEST_ADVANCE, REQUEST_SELECT } RequestKind;

typedef struct {
    RequestKind kind;
    uint32_t row; /* An enabled row of the current menu. */
} NarrativeRequest;

/* Zero it, then set `story`. */
typedef struct {
    const Story *story;
    PlayMode mode;
    NarrativeRequest request;
} Narrative;

/* False unless the story is at a line. */
bool narrative_line(const Narrative *narrative, NarrativeLine *line);
/* False unless the story is at a choice. */
bool narrative_menu(const Narrative *narrative, NarrativeMenu *menu);
MenuArm narrative_menu_arm(const Narrative *narrative, uint32_t row);
/* The line, or else the one that comes with the menu; all None if there is neither. */
NarrativeLine narrative_words(const Narrative *narrative);
HudState narrative_hud(const Narrative *narrative);
PlayMode narrative_mode(const Narrative *narrative);

void narrative_set_mode(Narrative *narrative, PlayMode mode);
/* Like a click on the text. */
void narrative_advance(Narrative *narrative);
void narrative_select(Narrative *narrative, Arm arm);

/* For the game loop: gives the latest request, and forgets it. */
NarrativeRequest narrative_take_request(Narrative *narrative);
