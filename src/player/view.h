/* The standard game view: the stage, the text window and the choice menu, as an element tree. It
 * learns about the story only through its Narrative. */
#pragma once

#include "player/performance.h"
#include "story/narrative.h"
#include "ui/ui.h"

typedef struct {
    Ui ui;
    Narrative *narrative;
    bool is_hidden; /* By the player, to look at the picture. */

    Element *hud, *window, *panel, *page_scroll, *message, *waiting_sign, *plate, *name,
        *side_image;
    Element *menu_area, *menu, *cards, *ending;
    bool has_window, had_window; /* In this step and in the one before. */
    bool has_menu;
    bool hud_shows_window, hud_is_changing;
    int64_t japanese_lead; /* Lines shown that had kana, less those that had none. */
    double ended_at;
} View;

void view_init(View *view, const UiHost *host, Narrative *narrative);
void view_destroy(View *view);

/* Each replaces what was shown. After the first, `message` holds the step's text, laid out. */
void view_show_step(View *view);
void view_show_ending(View *view);
void view_show_error(View *view, const Diagnostic *failure);
/* The ending has been on show long enough that a click is not left over from reading. */
bool view_ending_is_settled(const View *view);

/* Brings fades, the reveal and the waiting sign up to the moment. Returns how many milliseconds it
 * is until they next change by themselves. */
double view_update(View *view, const Performance *performance, const FrameHud *hud);
